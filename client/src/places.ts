// Finds the editor's tabs and logs, and opens the server's locations in them.
import {
  commands,
  Range,
  type Tab,
  TabInputText,
  TabInputWebview,
  TextEditorRevealType,
  type TextDocument,
  type TextDocumentShowOptions,
  type TextEditor,
  Uri,
  ViewColumn,
  window,
  workspace,
} from 'vscode';
import type { Location, Range as PlainRange, Position } from 'vscode-languageclient';
import { isLog } from './names';

export function uriOfTab(tab: Tab | undefined): Uri | undefined {
  return tab?.input instanceof TabInputText ? tab.input.uri : undefined;
}

/** Above 50 MB an extension gets no document, so a large file is found through its tab. */
export function activeTabUri(): Uri | undefined {
  return uriOfTab(window.tabGroups.activeTabGroup.activeTab);
}

export function openTabs(): Tab[] {
  return window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

export function tabOf(uri: Uri): Tab | undefined {
  return openTabs().find((tab) => uriOfTab(tab)?.toString() === uri.toString());
}

/** The documents of the text tabs that are in front of their groups, whether or not they have been read yet. */
export function tabsInFront(): Uri[] {
  return window.tabGroups.all.flatMap(({ activeTab }) => uriOfTab(activeTab) ?? []);
}

export function isOurPage(tab: Tab | undefined): boolean {
  return tab?.input instanceof TabInputWebview && tab.input.viewType.includes('klogLens.');
}

/** A tab's title is its URI's, so a view gets a new title only as a new tab. */
export async function replaceTab(old: Uri, uri: Uri): Promise<void> {
  const viewColumn = tabOf(old)?.group.viewColumn;
  if (viewColumn !== undefined)
    await commands.executeCommand('vscode.open', uri, { viewColumn, preview: false, preserveFocus: true });
  const left = tabOf(old);
  if (left) await window.tabGroups.close(left, true);
}

export function openDocumentOf(uri: Uri): TextDocument | undefined {
  return workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

export function editorsOf(document: TextDocument | undefined): TextEditor[] {
  return window.visibleTextEditors.filter((editor) => editor.document === document);
}

export function visibleLogs(): TextEditor[] {
  return window.visibleTextEditors.filter(({ document }) => isLog(document));
}

export function activeLogEditor(): TextEditor | undefined {
  const editor = window.activeTextEditor;
  return editor && isLog(editor.document) ? editor : undefined;
}

/** The log that a command acts on: the one in focus, or else one that is in sight. */
export function logEditor(): TextEditor {
  const editor = activeLogEditor() ?? visibleLogs().at(0);
  if (!editor) throw new Error('Open a Kubernetes log first.');
  return editor;
}

export function plain({ line, character }: Position): Position {
  return { line, character };
}

export function cursorOf(editor = logEditor()): { uri: string; position: Position } {
  return { uri: editor.document.uri.toString(), position: plain(editor.selection.active) };
}

export function rangeOf({ start, end }: PlainRange): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

/** Keeps the cursor visible in a log that has just lost room to a page or the panel. */
export function revealCursor(editor: TextEditor | undefined): void {
  editor?.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport);
}

/** A group that shows none of our pages, so that a document does not cover the page that led to it. */
export function freeColumn(wanted?: ViewColumn): ViewColumn {
  const { activeTabGroup, all } = window.tabGroups;
  const groups = [...all.filter(({ viewColumn }) => viewColumn === wanted), activeTabGroup, ...all];
  return groups.find(({ activeTab }) => !isOurPage(activeTab))?.viewColumn ?? ViewColumn.Beside;
}

/**
 * `vscode.open` also reaches into files too large for extensions, and lets a view close with its tab.
 * Only with `ViewColumn.Active` does it cover a page.
 */
export async function show({ uri, range }: Location, options: TextDocumentShowOptions = {}): Promise<void> {
  const target = Uri.parse(uri);
  const viewColumn =
    options.viewColumn === ViewColumn.Active
      ? options.viewColumn
      : (editorsOf(openDocumentOf(target)).at(0)?.viewColumn ?? freeColumn(options.viewColumn));
  await commands.executeCommand('vscode.open', target, { ...options, viewColumn, selection: rangeOf(range) });
}

/** The files that a menu passed to a command. */
export function chosenIn(clicked?: Uri | string, selected?: unknown): string[] | undefined {
  if (Array.isArray(selected) && selected.length > 0) return selected.map(String);
  return clicked ? [clicked.toString()] : undefined;
}
