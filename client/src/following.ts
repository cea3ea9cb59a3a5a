// A followed view keeps its end in sight, until the cursor or the scroll bar leaves the end.
import {
  Selection,
  TextEditorSelectionChangeKind,
  window,
  workspace,
  type Position,
  type Range,
  type TextDocument,
  type TextEditor,
} from 'vscode';
import { isTail } from '../../server/src/lsp/protocol';
import { editorsOf } from './places';
import { specOf } from './scope';
import { ask } from './server';
import { statusItem, subscribe } from './workbench';

interface Tail {
  isCursorAway: boolean;
  isScrolledAway: boolean;
  firstLine: string;
}

function isHeld({ isCursorAway, isScrolledAway }: Tail): boolean {
  return isCursorAway || isScrolledAway;
}

function revealEnd(editor: TextEditor): Range {
  const { range } = editor.document.lineAt(editor.document.lineCount - 1);
  editor.revealRange(range);
  return range;
}

/** Where we last put the cursor. The text may have grown by the time the editor reports the move. */
const placed = new WeakMap<TextEditor, Position>();

function goToEnd(editor: TextEditor): void {
  const { end } = revealEnd(editor);
  placed.set(editor, end);
  editor.selection = new Selection(end, end);
}

export function resumeFollowing(): void {
  if (window.activeTextEditor) goToEnd(window.activeTextEditor);
}

export function followViews(): void {
  const tails = new WeakMap<TextDocument, Tail>();
  /** The first line in sight, by editor. */
  const tops = new WeakMap<TextEditor, number>();
  const status = statusItem('follow', 'Follow', 1);
  status.command = 'klogLens.resumeFollowing';

  function tailOf(document: TextDocument): Tail | undefined {
    if (isTail(specOf(document.uri)) && !tails.has(document))
      tails.set(document, { isCursorAway: false, isScrolledAway: false, firstLine: document.lineAt(0).text });
    return tails.get(document);
  }

  function showStatus(): void {
    const tail = window.activeTextEditor && tailOf(window.activeTextEditor.document);
    if (!tail) return status.hide();
    status.text = isHeld(tail) ? '$(debug-pause) Held' : '$(eye) Following';
    status.tooltip = isHeld(tail)
      ? 'Click, or go to the end, to follow again'
      : 'Move the cursor or scroll up to hold the view';
    status.show();
  }

  function change(document: TextDocument, changes: Partial<Tail>): void {
    const tail = tailOf(document);
    if (!tail || isHeld(tail) === isHeld(Object.assign(tail, changes))) return;
    // Without a server the view does not change, so there is nothing to hold.
    void ask('hold', { uri: document.uri.toString(), isHeld: isHeld(tail) }).catch(() => undefined);
    showStatus();
  }

  function isFollowing(document: TextDocument): boolean {
    const tail = tailOf(document);
    return tail !== undefined && !isHeld(tail);
  }

  subscribe(
    window.onDidChangeActiveTextEditor(showStatus),
    window.onDidChangeVisibleTextEditors((editors) => {
      for (const editor of editors) if (!tops.has(editor) && isFollowing(editor.document)) goToEnd(editor);
    }),
    // A change without a kind comes from new text.
    window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      const { document, selection } = textEditor;
      const isCursorAway = !selection.isEmpty || selection.active.line < document.lineCount - 1;
      const isOurs =
        kind === TextEditorSelectionChangeKind.Command &&
        selection.isEmpty &&
        placed.get(textEditor)?.isEqual(selection.active);
      if (kind) placed.delete(textEditor);
      if (isOurs && isCursorAway) goToEnd(textEditor);
      else if (kind) change(document, { isCursorAway });
    }),
    window.onDidChangeTextEditorVisibleRanges(({ textEditor, visibleRanges }) => {
      const { document } = textEditor;
      const [top, bottom] = [visibleRanges.at(0)?.start.line ?? 0, visibleRanges.at(-1)?.end.line ?? 0];
      if (bottom >= document.lineCount - 1) change(document, { isScrolledAway: false });
      else if (top < (tops.get(textEditor) ?? 0)) change(document, { isScrolledAway: true });
      // A panel or a lens has pushed the end out of sight.
      else if (isFollowing(document)) revealEnd(textEditor);
      tops.set(textEditor, top);
    }),
    workspace.onDidChangeTextDocument(({ document }) => {
      const firstLine = tailOf(document) && document.lineAt(0).text;
      // Dropping the first records scrolls the view as a user would. A cursor that was moved meanwhile still holds it.
      if (firstLine !== tailOf(document)?.firstLine) change(document, { firstLine, isScrolledAway: false });
      // The cursor stays at the end by itself. Setting it could undo a click that is on its way here.
      if (isFollowing(document)) editorsOf(document).forEach(revealEnd);
    }),
  );
}
