// Scrolls a definition into view. The editor reveals only its start, which an inlay hint can then push out of sight.
import { window, type Location, type TextEditor } from 'vscode';
import type { Middleware } from 'vscode-languageclient/node';
import { subscribe } from './workbench';

/** The time that the editor needs to lay out new summaries. */
const LAYOUT_MS = 100;

export function revealDefinitions(): Middleware {
  let target: Location | undefined;

  function reveal(editor: TextEditor | undefined, at = target): boolean {
    if (!at || editor?.document.uri.toString() !== at.uri.toString() || !at.range.contains(editor.selection))
      return false;
    editor.revealRange(at.range);
    return true;
  }

  subscribe(window.onDidChangeTextEditorSelection(({ textEditor }) => reveal(textEditor)));
  return {
    async provideDefinition(document, position, token, next) {
      return (target = (await next(document, position, token)) as Location | undefined);
    },
    async provideInlayHints(document, range, token, next) {
      const hints = await next(document, range, token);
      const at = target;
      const isThere = at?.uri.toString() === document.uri.toString() && range.contains(at.range.start);
      // Once is enough: scrolling sideways asks for the summaries again.
      if (isThere && !token.isCancellationRequested)
        setTimeout(() => reveal(window.activeTextEditor, at) && (target = undefined), LAYOUT_MS);
      return hints;
    },
  };
}
