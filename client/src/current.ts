import { commands, EventEmitter, type ExtensionContext, type TextDocument, window } from 'vscode';
import type { Summary } from '../../server/src/lsp/protocol';
import { LANGUAGE } from './names';
import { activeLogEditor } from './places';
import type { Server } from './server';

export interface Shown {
  document: TextDocument;
  /** Or why the document could not be analysed. */
  summary: Summary | string;
}

/** The log that the user is looking at. It stays while the focus is in the timeline or the findings. */
export class CurrentLog {
  shown: Shown | undefined;
  private readonly changed = new EventEmitter<Shown | undefined>();
  readonly onChange = this.changed.event;
  private latest = 0;

  constructor(
    context: ExtensionContext,
    private readonly server: Server,
  ) {
    const refresh = (): void => void this.refresh();
    context.subscriptions.push(
      this.changed,
      window.onDidChangeActiveTextEditor(refresh),
      window.onDidChangeVisibleTextEditors(refresh),
      server.onAnalysed(refresh),
    );
  }

  private async refresh(): Promise<void> {
    const visible = window.visibleTextEditors
      .map(({ document }) => document)
      .filter(({ languageId }) => languageId === LANGUAGE);
    const document =
      activeLogEditor()?.document ?? visible.find((own) => own === this.shown?.document) ?? visible.at(0);
    const turn = ++this.latest;
    const summary =
      document &&
      (await this.server.ask('summary', { uri: document.uri.toString() }).catch((error: Error) => error.message));
    if (turn !== this.latest) return;
    this.shown = document && summary !== undefined ? { document, summary } : undefined;
    if (document) void commands.executeCommand('setContext', 'klogLens.hasSeenLog', true);
    this.changed.fire(this.shown);
  }
}
