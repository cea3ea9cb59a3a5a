// From a URI to its document, and from a record to the place where the user should see it.
import type { Location } from 'vscode-languageserver';
import type { TaskOptions } from '../disk/tasks';
import type { IndexedSource } from '../incident/indexed-source';
import { type Doc, SourceDoc } from './doc';
import { FileInput, type Input } from './inputs';
import { AnalysisCache, type AnalysisResult, normalized } from './library';
import { type AuditLogs, auditLogsOf } from './neighbours';
import type { ViewSpec } from './protocol';
import { type Selection, selectionOf, specOf, viewUri } from './selection';
import { ViewDoc } from './view-doc';

/** From here VS Code shows a file without colours or folding, so its records are shown in slices. */
const LARGE_BYTES = 20 * 2 ** 20;
const MAX_CACHED_VIEWS = 8;

function remember<T>(cache: Map<string, T>, key: string, value: T): T {
  cache.delete(key);
  if (cache.size >= MAX_CACHED_VIEWS) cache.delete([...cache.keys()][0]);
  cache.set(key, value);
  return value;
}

export class Workspace {
  readonly library = new AnalysisCache();
  /** Only our own extension can open views. */
  hasViews = false;
  private readonly auditLogs = new WeakMap<Input, { part: IndexedSource | undefined; logs: Promise<AuditLogs> }>();
  private readonly selections = new Map<string, Selection>();
  private readonly views = new Map<string, ViewDoc>();

  /** The document's own inputs, then the audit logs that belong to it. */
  async inputsOf(uri: string): Promise<Input[]> {
    const spec = specOf(uri);
    const inputs = this.ownInputsOf(uri);
    if (inputs.length > 1 || spec?.follow) return inputs;
    const { joined } = await this.auditLogsOf(inputs[0]);
    const others = joined.map((other) => this.library.input(other));
    const readable = await Promise.all(others.map((other) => other.part().then(Boolean, () => false)));
    return [...inputs, ...others.filter((_, i) => readable[i])];
  }

  ownInputsOf(uri: string): Input[] {
    const spec = specOf(uri);
    return (spec?.sources ?? [uri]).map((source) => this.library.input(source, spec?.follow));
  }

  async doc(uri: string, options: TaskOptions = {}): Promise<Doc> {
    const spec = specOf(uri);
    return this.library.holding(this.ownInputsOf(uri), options.signal, async () => {
      const inputs = await this.inputsOf(uri);
      const offered = spec ? [] : (await this.auditLogsOf(inputs[0])).offered;
      for (;;) {
        const reading = await this.library.read(inputs, options.signal);
        if (!spec) return new SourceDoc(reading, inputs[0], offered);
        const selection = await this.select(reading, spec, options);
        if (reading.stamp === this.library.stampOf(inputs)) return this.view(spec, selection, uri);
      }
    });
  }

  /** A view must not list the problems of an open log a second time. */
  isListedElsewhere(doc: Doc, record: number): boolean {
    return doc instanceof ViewDoc && this.library.isOpen(doc.result.inputOf(record).uri);
  }

  /** The record in this document, in another slice of it, or else in its source. */
  async locate(doc: Doc, record: number, from = 0, to = from): Promise<Location> {
    const slice = doc instanceof ViewDoc && !doc.has(record) ? doc.selection.sliceOf(record) : undefined;
    const isHere = doc.has(record) && (doc instanceof ViewDoc || !this.needsSlices(doc.result.inputOf(record)));
    const home = isHere
      ? doc
      : doc instanceof ViewDoc && slice !== undefined
        ? this.view({ ...doc.spec, slice }, doc.selection)
        : await this.homeOf(doc.result, record);
    return { uri: home.uri, range: home.place(record).rangeOf(from, to) };
  }

  /** Forgets the views of logs that have been let go. */
  collect(needed: ReadonlySet<Input>): void {
    this.library.collect(needed);
    for (const cache of [this.selections, this.views]) {
      for (const [key, { result }] of cache)
        if (result.stamp !== this.library.stampOf(result.inputs)) cache.delete(key);
    }
  }

  view(spec: ViewSpec, selection: Selection, uri = viewUri(spec)): ViewDoc {
    const known = this.views.get(normalized(uri));
    return remember(
      this.views,
      normalized(uri),
      known?.selection === selection ? known : new ViewDoc(uri, spec, selection),
    );
  }

  needsSlices(input: Input): boolean {
    return this.hasViews && input instanceof FileInput && (input.isSpooled || input.size > LARGE_BYTES);
  }

  private async homeOf(reading: AnalysisResult, record: number): Promise<Doc> {
    const input = reading.inputOf(record);
    if (!this.needsSlices(input)) return new SourceDoc(reading, input);
    const spec = {
      sources: (input === reading.inputs[0] && this.auditLogs.has(input) ? [input] : reading.inputs).map(
        ({ uri }) => uri,
      ),
    };
    const selection = await this.select(reading, spec, {});
    return this.view({ ...spec, slice: selection.slices > 1 ? selection.sliceOf(record) : undefined }, selection);
  }

  private async select(reading: AnalysisResult, spec: ViewSpec, options: TaskOptions): Promise<Selection> {
    const key = JSON.stringify([spec.sources.map(normalized), spec.query, spec.context, spec.follow]);
    const known = this.selections.get(key);
    return remember(
      this.selections,
      key,
      known?.result === reading ? known : await selectionOf(reading, spec, options),
    );
  }

  /** They are looked for again when the input has other content, and not when it only grows. */
  private async auditLogsOf(input: Input): Promise<AuditLogs> {
    const part = await input.part().catch(() => undefined);
    let known = this.auditLogs.get(input);
    if (!known || known.part !== part)
      this.auditLogs.set(input, (known = { part, logs: auditLogsOf(this.library, input, part) }));
    return known.logs;
  }
}
