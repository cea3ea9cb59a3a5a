// The status bar: the verdict, and the time that the selection spans.
import { StatusBarAlignment, type StatusBarItem, type TextEditor, ThemeColor, window } from 'vscode';
import type { Summary } from '../../server/src/lsp/protocol';
import { onShown } from './current';
import { isLog } from './names';
import { plain } from './places';
import { ask } from './server';
import { statusItem, subscribe, withoutIcons } from './workbench';

/** The editor cuts an item at 40% of the window without an ellipsis. This much fits at 1,280 pixels. */
const MAX_VERDICT_CHARACTERS = 74;
const LOOKS: Record<Summary['status'], [icon: string, colour?: string]> = {
  failing: ['error', 'error'],
  unclear: ['question', 'warning'],
  recovered: ['warning'],
  healthy: ['pass'],
};

function shortened(text: string): string {
  if (text.length <= MAX_VERDICT_CHARACTERS) return text;
  return `${text.slice(0, MAX_VERDICT_CHARACTERS).replace(/\W? \S{0,20}$/, '')}…`;
}

/** Hides the item if there is no text. */
function update(item: StatusBarItem, icon: string, text?: string | null): void {
  item.text = `$(${icon}) ${withoutIcons(text ?? '')}`;
  item[text ? 'show' : 'hide']();
}

export function showStatus(): void {
  const verdict = statusItem('verdict', 'Verdict');
  verdict.command = 'klogLens.showFindings';
  const span = statusItem('span', 'Time Selected', 101, StatusBarAlignment.Right);
  span.tooltip = 'The time from the first selected record to the last';
  const gone = statusItem('gone', 'File Gone', 1);
  gone.tooltip = 'What you see was read before';
  gone.backgroundColor = new ThemeColor('statusBarItem.warningBackground');

  async function showSpan(editor: TextEditor | undefined): Promise<void> {
    if (!editor || !isLog(editor.document) || editor.selection.isEmpty) return span.hide();
    const { selection, document } = editor;
    const range = { start: plain(selection.start), end: plain(selection.end) };
    const text = await ask('timeSpanned', { uri: document.uri.toString(), range }).catch(() => null);
    if (selection.isEqual(editor.selection)) update(span, 'watch', text);
  }

  subscribe(
    window.onDidChangeTextEditorSelection(({ textEditor }) => showSpan(textEditor)),
    window.onDidChangeActiveTextEditor(showSpan),
    onShown(({ summary, problem = '' }) => {
      const [icon, colour] = summary ? LOOKS[summary.status] : ['circle-slash'];
      verdict.backgroundColor = colour ? new ThemeColor(`statusBarItem.${colour}Background`) : undefined;
      verdict.tooltip = summary?.verdict ?? problem;
      update(gone, 'warning', summary?.gone);
      update(verdict, icon, shortened(summary?.headline ?? problem));
    }),
  );
}
