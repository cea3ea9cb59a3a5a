// Keeps the open documents' diagnostics and views in step with their inputs.
import { isDeepStrictEqual } from 'node:util';
import type { Connection, Diagnostic } from 'vscode-languageserver';
import type { AnalysisResult } from '../service/result';
import { maskedAnswer } from '../service/masked-answer';
import type { Client } from './client';
import { comparedAt } from './comparison';
import type { Doc } from './doc';
import { diagnosticsOf } from './features/diagnostics';
import { isUserError } from './guard';
import type { ResolvedIncident } from './incidents';
import { listingFor, type ProblemListing } from './listing';
import { isWhole, type Notifications } from './protocol';
import { specOf } from './selection';
import type { Workspace } from './workspace';

const POLL_MS = 500;
/** Looking at the files, and reading what they have gained, may take this share of the time at most. */
const POLLING_SHARE = 0.2;
/** An edit in the middle needs a new reading, which waits until typing pauses. */
const TYPING_MS = 200;

interface OpenDocument {
  readonly uri: string;
  /** If it is only watched: the comparison or page that it is read for. It then gets no diagnostics. */
  readonly watcher?: string;
  incident?: ResolvedIncident;
  /** What the last publication depended on: the result or an error's message, and the listing's key. */
  published?: [AnalysisResult | string, string];
  isEdited?: boolean;
  /** Whether a check has begun since it was last asked for. */
  isChecked?: boolean;
  /** The check that is under way. */
  work?: Promise<void>;
  /** The diagnostics that the editor has, unless an edit has moved them since. */
  sent?: Diagnostic[];
}

export class Publisher {
  /** In the order in which they were opened. */
  private readonly open = new Map<string, OpenDocument>();
  private watched: OpenDocument[] = [];
  private quietAt = 0;
  private inFront = '';

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
    private readonly client: Client,
  ) {
    setTimeout(() => void this.poll(), POLL_MS).unref();
  }

  opened(uri: string): void {
    this.open.set(uri, { uri });
    this.update();
  }

  setWatched(uris: readonly string[]): void {
    const known = (uri: string, watcher: string): OpenDocument | undefined =>
      this.watched.find((document) => document.uri === uri && document.watcher === watcher);
    this.watched = uris.flatMap((watcher) =>
      (comparedAt(watcher) ?? [watcher]).map((uri) => known(uri, watcher) ?? { uri, watcher }),
    );
    this.startDue();
  }

  setInFront(uri: string): void {
    if (this.inFront === uri) return;
    this.inFront = uri;
    this.update();
  }

  /** Publishes a view again, because it now shows other records of the same analysis. */
  moved(uri: string): void {
    Object.assign(this.open.get(uri) ?? {}, { published: undefined });
    this.update();
  }

  closed(uri: string): void {
    this.open.delete(uri);
    this.workspace.tails.close(uri);
    void this.connection.sendDiagnostics({ uri, diagnostics: [] });
    this.update();
  }

  edited(uri: string, isAppend: boolean): void {
    Object.assign(this.open.get(uri) ?? {}, { isEdited: true });
    if (isAppend) return this.update();
    for (const document of this.open.values()) document.sent = undefined;
    this.quietAt = Date.now() + TYPING_MS;
    setTimeout(() => this.update(), TYPING_MS + 5);
  }

  /** Checks every document again. Unchanged documents get no new diagnostics. */
  update(): void {
    for (const document of this.all) document.isChecked = false;
    this.startDue();
  }

  listingFor(doc: Doc): ProblemListing {
    return listingFor(doc, [...this.open.keys()], this.inFront, this.workspace);
  }

  private get all(): OpenDocument[] {
    return [...this.open.values(), ...this.watched];
  }

  private startDue(): void {
    for (const document of Date.now() >= this.quietAt ? this.all : []) {
      if (document.isChecked || document.work) continue;
      document.isChecked = true;
      document.work = this.publish(document).finally(() => {
        document.work = undefined;
        this.startDue();
      });
    }
  }

  private async publish(document: OpenDocument): Promise<void> {
    const { workspace } = this;
    const { uri } = document;
    try {
      document.incident = await workspace.resolve(uri);
      // Where a problem is listed depends on what the view in front holds now.
      const front = uri !== this.inFront && this.open.has(this.inFront) ? specOf(this.inFront) : undefined;
      if (front && isWhole(front)) await workspace.read(this.inFront, {}, () => undefined).catch(() => undefined);
      await workspace.read(uri, {}, (doc) => {
        const listing = this.listingFor(doc);
        const diagnose = (): Diagnostic[] => maskedAnswer(diagnosticsOf(doc, listing));
        this.send(document, [doc.result, document.watcher ?? listing.key], diagnose);
      });
    } catch (error) {
      const { message, stack } = error as Error;
      if (!isUserError(error)) this.connection.console.error(`Diagnostics failed: ${stack}`);
      this.send(document, [message, ''], () => []);
    }
  }

  private send(document: OpenDocument, state: NonNullable<OpenDocument['published']>, make: () => Diagnostic[]): void {
    const { connection, client } = this;
    const { uri, watcher } = document;
    if (!this.all.includes(document) || state.every((part, i) => part === document.published?.[i])) return;
    if (watcher !== undefined) {
      document.published = state;
      return this.announce(watcher);
    }
    const diagnostics = make();
    const isStale = document.published !== undefined && document.published[0] !== state[0] && !document.isEdited;
    [document.published, document.isEdited] = [state, false];
    // The list can be megabytes, so our extension, which has its own notification, is not sent the same one twice.
    if (!client.isOurs || !isDeepStrictEqual(diagnostics, document.sent))
      void connection.sendDiagnostics({ uri, diagnostics: client.diagnostics(diagnostics) });
    // A view's diagnostics are always sent again, since replacing its text can move them.
    document.sent = specOf(uri) ? undefined : diagnostics;
    if (client.isOurs) this.announce(uri);
    if (isStale) client.refresh();
  }

  private announce(uri: string): void {
    void this.connection.sendNotification('klogLens/analysed', { uri } satisfies Notifications['analysed']);
  }

  private async poll(): Promise<void> {
    const started = Date.now();
    const incidents = this.all.flatMap(({ incident }) => incident ?? []);
    const hasChanged = await this.workspace
      .refresh(incidents)
      .catch(({ stack }: Error) => this.connection.console.error(`Looking for changes failed: ${stack}`));
    if (hasChanged) {
      const idle = this.all.filter(({ work }) => !work);
      this.update();
      await Promise.all(idle.flatMap(({ work }) => work ?? []));
    }
    this.workspace.collect(incidents);
    setTimeout(() => void this.poll(), Math.max(POLL_MS, (Date.now() - started) / POLLING_SHARE)).unref();
  }
}
