// From a URI to its document, and from a record to the place where the user should see it.
import QuickLRU from 'quick-lru';
import type { Location } from 'vscode-languageserver';
import { UnreadableInputError } from '../base/errors';
import { DEFAULT_SETTINGS } from '../base/settings';
import { pauseIfDue, runCooperatively, type TaskOptions } from '../base/tasks';
import type { Input } from '../service/input';
import type { AnalysisResult } from '../service/result';
import { Service } from '../service/service';
import type { Client } from './client';
import { SourceDoc, type Doc, type DocContext } from './doc';
import { Incidents, type ResolvedIncident } from './incidents';
import { Inputs, nameOfUri, normalized } from './inputs';
import { bundleAround } from './neighbours';
import { changesOnDisk } from './notes';
import { isTail, isWithin, wholeOf, type Scope, type ViewSpec } from './protocol';
import { Selection, selectionOf, specOf, viewUri } from './selection';
import { Tails } from './tails';
import { ViewDoc } from './view-doc';

/** From here VS Code shows a file without colours or folding, so its records are shown in slices. */
const LARGE_BYTES = 20 * 2 ** 20;
/** QuickLRU keeps between this many entries and twice as many. */
const CACHED_VIEWS = { maxSize: 8 };

function scopeFrom({ roots }: ResolvedIncident, { follow, began, since, until }: Partial<ViewSpec> = {}): Scope {
  return { sources: roots, follow, began, since, until };
}

export class Workspace {
  readonly inputs = new Inputs();
  readonly incidents = new Incidents(this.inputs);
  readonly service = new Service(DEFAULT_SETTINGS);
  readonly tails = new Tails();
  /** The URIs of the folders that the editor has open. */
  folders: string[] = [];
  private readonly selections = new QuickLRU<string, Selection>(CACHED_VIEWS);
  private readonly views = new QuickLRU<string, ViewDoc>(CACHED_VIEWS);

  /** `onChange` is called when a reading finds that files have changed. */
  constructor(
    readonly client: Client,
    private readonly onChange: () => void,
  ) {}

  /** Runs `use` on the document as it is now. Like `Service.read`, it must not be called from within `use`. */
  async read<T>(uri: string, options: TaskOptions, use: (doc: Doc) => T | Promise<T>): Promise<T> {
    const spec = specOf(uri);
    const incident = await this.resolve(uri, options);
    return this.service.read(incident, options, async (whole) => {
      const result = await runCooperatively(whole.within(spec ?? {}), options);
      await runCooperatively(result.judge(), { signal: options.signal });
      const context = this.contextOf(result, incident, spec);
      if (spec?.isPage) return use(new ViewDoc(uri, spec, new Selection(context, new Set(), new Uint32Array())));
      if (spec && isTail(spec)) return use(this.view(spec, await this.tails.select(uri, context, spec, options), uri));
      if (spec && spec.member === undefined)
        return use(this.view(spec, await this.select(context, spec, options), uri));
      const { sources, skippedFiles } = result.incident;
      const name = spec?.member ?? nameOfUri(uri);
      const source = spec
        ? sources.findIndex((member) => member.name === name)
        : result.provenance.map(({ input }) => input).indexOf(this.inputs.get(uri));
      if (source < 0)
        throw new UnreadableInputError(name, skippedFiles.find((file) => file.name === name)?.problem ?? 'it is gone');
      return use(new SourceDoc(context, source, uri));
    });
  }

  /** Like `read`, but first checks the files for changes instead of waiting for the next poll. */
  async readAfresh<T>(uri: string, options: TaskOptions, use: (doc: Doc) => T | Promise<T>): Promise<T> {
    if (await this.refresh([await this.resolve(uri, options)])) this.onChange();
    return this.read(uri, options, use);
  }

  resolve(uri: string, options: TaskOptions = {}): Promise<ResolvedIncident> {
    return this.incidents.resolve(specOf(uri) ?? { sources: [uri] }, options);
  }

  /** The record in this document, in another slice of it, or else in its source. */
  async locate(doc: Doc, record: number, from = 0, to = from): Promise<Location> {
    let home: Doc | undefined;
    if (doc.has(record) && !(doc instanceof SourceDoc && this.needsSlices(doc))) home = doc;
    else if (doc instanceof ViewDoc && !doc.spec.isPage) home = await this.sliceWith(doc.context, doc.spec, record);
    if (!home) return this.locateInSource(doc.context, record, from, to);
    return { uri: home.uri, range: home.place(record).rangeOf(from, to) };
  }

  /**
   * The record's own line, unless its file is too large for that. A file shows its whole incident as it is now, so a range
   * and a followed log lead to their own views.
   */
  async locateInSource(context: DocContext, record: number, from = 0, to = from): Promise<Location> {
    const { scope } = context;
    const source = SourceDoc.of(context, record);
    const spec =
      scope.follow || scope.since || scope.until
        ? wholeOf(scope)
        : this.needsSlices(source) && { sources: [context.inputUriOf(source.sourceIndex)] };
    const home = (spec && (await this.sliceWith(context, spec, record))) || source;
    return { uri: home.uri, range: home.place(record).rangeOf(from, to) };
  }

  /** The records of all of a view's slices. For the end of a followed file, those before it too. */
  async recordsAround(doc: Doc): Promise<Iterable<number>> {
    return doc instanceof ViewDoc ? (await this.select(doc.context, doc.spec, {})).records : doc.recordsIn();
  }

  /**
   * What to offer as an incident, unless the document is in one already: the folder around it, or a file that is a dump of
   * many logs. A workspace's root is never offered, since it holds more than logs.
   */
  async bundleAround({ uri, result }: Doc): Promise<string | undefined> {
    if (this.incidents.openedAround(normalized(uri))) return undefined;
    if (new Set(result.incident.streams.map(({ stream }) => stream.section).filter(Boolean)).size > 1) return uri;
    const bundle = await bundleAround(uri);
    return bundle && !this.folders.some((folder) => isWithin(folder, bundle)) ? bundle : undefined;
  }

  async scopeOf(uri: string, options: TaskOptions): Promise<Scope> {
    return scopeFrom(await this.resolve(uri, options), specOf(uri));
  }

  /** The view as it was last made, if that was of this result. */
  viewOf(uri: string, result: AnalysisResult): ViewDoc | undefined {
    const view = this.views.peek(normalized(uri));
    return view?.result === result ? view : undefined;
  }

  view(spec: ViewSpec, selection: Selection, uri = viewUri(spec)): ViewDoc {
    const known = this.views.get(normalized(uri));
    const view = known?.selection === selection ? known : new ViewDoc(uri, spec, selection);
    this.views.set(normalized(uri), view);
    return view;
  }

  needsSlices({ context, source, sourceIndex }: SourceDoc): boolean {
    const isInEditor = this.inputs.buffers.has(normalized(context.inputUriOf(sourceIndex)));
    return this.client.isOurs && !isInEditor && source.bytes.size > LARGE_BYTES;
  }

  /** Looks at the files and folders of these incidents again. True if any has changed. */
  async refresh(incidents: readonly ResolvedIncident[]): Promise<boolean> {
    let hasChanged = await this.incidents.relist([...new Set(incidents.flatMap(({ roots }) => roots))]);
    for (const input of new Set(incidents.flatMap(({ inputs }) => inputs))) {
      await pauseIfDue();
      // A file that grows all the time would otherwise outdate every reading of a large incident before it ends.
      if (!this.service.isReading(input) && input.refresh()) hasChanged = true;
    }
    return hasChanged;
  }

  /** Releases all that the open documents do not need. */
  collect(incidents: readonly ResolvedIncident[]): void {
    const { inputs } = this;
    inputs.collect(new Set(incidents.flatMap((incident) => incident.inputs)));
    this.incidents.keepOnly(new Set(incidents.flatMap(({ roots }) => roots)));
    const isDropped = (input: Input): boolean => !inputs.holds(input);
    const isOfDropped = ({ result }: Selection | ViewDoc): boolean =>
      result.provenance.some(({ input }) => isDropped(input));
    this.service.forget(isDropped);
    this.tails.forget(isOfDropped);
    for (const cache of [this.selections, this.views])
      for (const [key, cached] of [...cache]) if (isOfDropped(cached)) cache.delete(key);
  }

  private contextOf(result: AnalysisResult, incident: ResolvedIncident, spec?: ViewSpec): DocContext {
    const { offeredAuditLogs, inputs } = incident;
    const inputUriOf = (source: number): string => this.inputs.uriOf(result.provenance[source].input);
    const uriOf = (source: number): string =>
      result.provenance[source].isPacked && this.client.isOurs
        ? viewUri({ sources: [inputUriOf(source)], member: result.incident.sources[source].name })
        : inputUriOf(source);
    const changes = changesOnDisk(inputs, result, spec?.began);
    return { result, scope: scopeFrom(incident, spec), offeredAuditLogs, changesOnDisk: changes, uriOf, inputUriOf };
  }

  private async sliceWith(context: DocContext, spec: ViewSpec, record: number): Promise<ViewDoc | undefined> {
    const selection = await this.select(context, spec, {});
    const slice = selection.sliceOf(record);
    return slice === undefined ? undefined : this.view(selection.specOfSlice(spec, slice), selection);
  }

  private async select(context: DocContext, spec: ViewSpec, options: TaskOptions): Promise<Selection> {
    const { sources, query, follow, since, until, began } = spec;
    const key = JSON.stringify([sources.map(normalized), query, spec.context, follow, since, until, began]);
    const known = this.selections.get(key);
    const selection = known?.result === context.result ? known : await selectionOf(context, spec, options);
    this.selections.set(key, selection);
    return selection;
  }
}
