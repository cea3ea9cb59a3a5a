import { commands, window, workspace, type TextDocument } from 'vscode';
import { onShown } from './current';

/** A log that was pasted as one line is wrapped, once. */
export function wrapFlattened(): void {
  const wrapped = new WeakSet<TextDocument>();
  onShown(({ document, summary }) => {
    if (!document || !summary?.isFlattened || wrapped.has(document)) return;
    if (window.activeTextEditor?.document !== document) return;
    wrapped.add(document);
    if (workspace.getConfiguration('editor', document).get('wordWrap') === 'off')
      void commands.executeCommand('editor.action.toggleWordWrap');
  });
}
