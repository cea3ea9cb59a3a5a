// Keeps the open documents' diagnostics and views in step with their inputs.
import { isDeepStrictEqual } from 'node:util';
import type { Connection, Diagnostic } from 'vscode-languageserver';
import type { Doc } from './doc';
import { diagnosticsOf } from './features/diagnostics';
import { FileInput, type Input } from './inputs';
import type { Notifications } from './protocol';
import { specOf } from './selection';
import type { Workspace } from './workspace';

const POLL_MS = 500;
/** An edit in the middle needs a new reading, which waits until typing pauses. */
const TYPING_MS = 200;

interface OpenDocument {
  /** The inputs and the state of them that were last published, or are being. */
  inputs: Input[];
  stamp: string;
  isBusy: boolean;
  /** The diagnostics that the editor has, unless an edit has moved them since. */
  sent?: Diagnostic[];
}

export class Publisher {
  private readonly open = new Map<string, OpenDocument>();
  private quietAt = 0;

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
    private readonly onPublished: (uri: string) => void,
  ) {
    setInterval(() => this.poll(), POLL_MS).unref();
  }

  opened(uri: string): void {
    this.open.set(uri, { inputs: [], stamp: '', isBusy: false });
    this.update();
  }

  closed(uri: string): void {
    this.open.delete(uri);
    void this.connection.sendDiagnostics({ uri, diagnostics: [] });
    this.update();
  }

  edited(isAppend: boolean): void {
    if (isAppend) return this.update();
    for (const document of this.open.values()) document.sent = undefined;
    this.quietAt = Date.now() + TYPING_MS;
    setTimeout(() => this.update(), TYPING_MS + 5);
  }

  update(): void {
    for (const [uri, document] of this.open) {
      if (!document.isBusy && Date.now() >= this.quietAt && document.stamp !== this.stampOf(uri, document))
        void this.publish(uri, document);
    }
  }

  /** Changes when an input does, and when the editor opens or closes one of them. */
  private stampOf(uri: string, { inputs }: OpenDocument): string {
    const { library } = this.workspace;
    const uris = new Set([...(specOf(uri)?.sources ?? [uri]), ...inputs.map((input) => input.uri)]);
    return `${library.stampOf(inputs)} ${[...uris].map((own) => library.isOpen(own)).join()}`;
  }

  private async publish(uri: string, document: OpenDocument): Promise<void> {
    const { workspace, connection } = this;
    document.isBusy = true;
    document.inputs = this.ownInputsOf(uri);
    const doc = await workspace.doc(uri).catch(() => undefined);
    if (doc) document.inputs = [...doc.result.inputs];
    // A source that was opened or closed meanwhile was read from the wrong place.
    const isCurrent = this.ownInputsOf(uri).every((input, i) => input === document.inputs[i]);
    document.stamp = isCurrent ? this.stampOf(uri, document) : '';
    document.isBusy = false;
    if (this.open.get(uri) !== document) return;
    const diagnostics = doc ? this.diagnosticsOf(doc) : [];
    // The protocol takes only the whole list, which can be megabytes. Our own client hears of an analysis anyway.
    if (!workspace.hasViews || !isDeepStrictEqual(diagnostics, document.sent))
      void connection.sendDiagnostics({ uri, diagnostics });
    // A view's text is replaced after this, which can move them.
    document.sent = specOf(uri) ? undefined : diagnostics;
    if (workspace.hasViews)
      void connection.sendNotification('klogLens/analysed', { uri } satisfies Notifications['analysed']);
    this.onPublished(uri);
  }

  private diagnosticsOf(doc: Doc): Diagnostic[] {
    try {
      return diagnosticsOf(doc, (record) => this.workspace.isListedElsewhere(doc, record));
    } catch (error) {
      this.connection.console.error(`Diagnostics failed: ${(error as Error).stack}`);
      return [];
    }
  }

  private ownInputsOf(uri: string): Input[] {
    try {
      return this.workspace.ownInputsOf(uri);
    } catch {
      // A view of a buffer that has gone: its text says so.
      return [];
    }
  }

  private poll(): void {
    for (const [uri, { inputs }] of this.open) {
      for (const input of inputs) if (input instanceof FileInput) input.refresh(specOf(uri)?.follow === true);
    }
    this.update();
    this.workspace.collect(new Set([...this.open.values()].flatMap(({ inputs }) => inputs)));
  }
}
