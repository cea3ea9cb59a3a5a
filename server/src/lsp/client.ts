// Adapts answers to the capabilities that the client has declared.
import {
  MarkupKind,
  type ClientCapabilities,
  type Connection,
  type Diagnostic,
  type DocumentSymbol,
  type FoldingRange,
  type SymbolInformation,
  type WorkDoneProgressServerReporter,
} from 'vscode-languageserver';
import type { TaskOptions } from '../base/tasks';

/** Work that ends sooner shows no progress. */
const QUIET_MS = 300;

function flattened(uri: string, symbols: DocumentSymbol[], containerName?: string): SymbolInformation[] {
  return symbols.flatMap(({ name, kind, range, children = [] }) => [
    { name, kind, location: { uri, range }, containerName },
    ...flattened(uri, children, name),
  ]);
}

export class Client {
  capabilities: ClientCapabilities = {};
  /** Whether the client is our extension, which has views and commands. */
  isOurs = false;

  constructor(private readonly connection: Connection) {}

  /** Whether it can ask the user to pick a place, and go there. */
  get canJump(): boolean {
    return this.capabilities.window?.showDocument?.support === true;
  }

  /** The formats come in the order that the client prefers. */
  get hoverFormat(): MarkupKind {
    return this.capabilities.textDocument?.hover?.contentFormat?.[0] ?? MarkupKind.PlainText;
  }

  symbols(uri: string, symbols: DocumentSymbol[]): DocumentSymbol[] | SymbolInformation[] {
    const canNest = this.capabilities.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport;
    return canNest ? symbols : flattened(uri, symbols);
  }

  /** `ranges` come with the most useful first. */
  folds(ranges: FoldingRange[]): FoldingRange[] {
    // VS Code's client library declares 5,000 whatever the editor's setting is, and our language raises that.
    return this.isOurs ? ranges : ranges.slice(0, this.capabilities.textDocument?.foldingRange?.rangeLimit);
  }

  diagnostics(diagnostics: Diagnostic[]): Diagnostic[] {
    return !this.isOurs && this.capabilities.textDocument?.publishDiagnostics?.relatedInformation
      ? diagnostics
      : diagnostics.map((diagnostic) => ({ ...diagnostic, relatedInformation: undefined }));
  }

  /** Shows progress if the work lasts and the client can. The user can cancel it there too. */
  async withProgress<T>(title: string, signal: AbortSignal, work: (task: TaskOptions) => Promise<T>): Promise<T> {
    const cancelled = new AbortController();
    const showsAt = Date.now() + QUIET_MS;
    let reporter: Promise<WorkDoneProgressServerReporter | undefined> | undefined;
    let shown = -1;
    const begin = async (): Promise<WorkDoneProgressServerReporter> => {
      const progress = await this.connection.window.createWorkDoneProgress();
      progress.token.onCancellationRequested(() => cancelled.abort());
      progress.begin(title, 0, undefined, true);
      return progress;
    };
    const onProgress = (done: number): void => {
      const percentage = Math.floor(done * 100);
      if (Date.now() < showsAt || percentage <= shown) return;
      shown = percentage;
      reporter ??= begin().catch(() => undefined);
      void reporter.then((progress) => progress?.report(percentage, `${percentage}%`));
    };
    try {
      return await work({ signal: AbortSignal.any([signal, cancelled.signal]), onProgress });
    } finally {
      void reporter?.then((progress) => progress?.done());
    }
  }

  /** An editor asks again by itself only when a document's own text changes. */
  refresh(): void {
    for (const feature of ['codeLens', 'semanticTokens', 'inlayHint', 'foldingRange'] as const)
      if (this.capabilities.workspace?.[feature]?.refreshSupport)
        this.connection.sendRequest(`workspace/${feature}/refresh`).catch(() => undefined);
  }
}
