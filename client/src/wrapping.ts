import { commands, window, workspace, type ExtensionContext, type TextDocument } from 'vscode';
import type { CurrentLog } from './current';

/** A log that was pasted as one line is wrapped, once. */
export function wrapFlattened(context: ExtensionContext, current: CurrentLog): void {
  const wrapped = new WeakSet<TextDocument>();
  context.subscriptions.push(
    current.onChange((shown) => {
      if (!shown?.document || typeof shown.summary === 'string') return;
      const { document, summary } = shown;
      if (!summary.isFlattened || wrapped.has(document) || window.activeTextEditor?.document !== document) return;
      wrapped.add(document);
      if (workspace.getConfiguration('editor', document).get('wordWrap') === 'off')
        void commands.executeCommand('editor.action.toggleWordWrap');
    }),
  );
}
