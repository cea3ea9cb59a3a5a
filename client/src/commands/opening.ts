// Commands that open a log, or several, in some form.
import { commands, FileType, languages, Uri, ViewColumn, window, workspace } from 'vscode';
import { COMPARISON_SCHEME, VIEW_SCHEME } from '../../../server/src/lsp/protocol';
import { openIncident, partOf } from '../incidents';
import { isLog, LANGUAGE, nameOf, SAMPLE } from '../names';
import { activeTabUri, chosenIn, cursorOf, freeColumn, logEditor, revealCursor, tabsInFront } from '../places';
import { specOf } from '../scope';
import { openView } from '../views';
import { context, setContextKey, withoutIcons } from '../workbench';

const MERGEABLE_NAME = /log|audit|\.(?:txt|gz|jsonl?|csv)$/i;

/** The other open logs and the files beside this one, or any file through a dialog. */
async function pickOthers(title: string, first: Uri, canPickMany: boolean): Promise<Uri[]> {
  const folder = Uri.joinPath(first, '..');
  const entries = first.scheme === 'file' ? await workspace.fs.readDirectory(folder) : [];
  const beside = entries
    .filter(([name, type]) => type & FileType.File && MERGEABLE_NAME.test(name))
    .map(([name]) => Uri.joinPath(folder, name));
  const open = workspace.textDocuments.filter(isLog).flatMap(({ uri }) => specOf(uri).sources);
  const uris = [...new Set([...open, ...beside.map(String)])]
    .filter((uri) => uri !== first.toString())
    .map((uri) => Uri.parse(uri));
  const browse = { label: '$(folder-opened) Browse…', description: '', uri: first };
  const items = [
    ...uris.map((uri) => ({
      label: withoutIcons(nameOf(uri)),
      description: withoutIcons(workspace.asRelativePath(Uri.joinPath(uri, '..'))),
      uri,
    })),
    browse,
  ];
  const picked = [(await window.showQuickPick(items, { title, canPickMany })) ?? []].flat();
  const browsed = picked.includes(browse)
    ? await window.showOpenDialog({ title, defaultUri: folder, canSelectMany: canPickMany })
    : [];
  return [...picked.filter((item) => item !== browse).map(({ uri }) => uri), ...(browsed ?? [])];
}

/** On Windows and Linux one dialog cannot pick both a folder and a file. */
async function pickIncident(): Promise<Uri[]> {
  const title = 'Open as Incident';
  const items = [
    { label: '$(folder-opened) A folder…', canSelectFolders: true, canSelectFiles: false },
    { label: '$(file-zip) An archive or a file…', canSelectFolders: false, canSelectFiles: true },
  ];
  const picked = await window.showQuickPick(items, { title });
  return (picked && (await window.showOpenDialog({ ...picked, title }))) ?? [];
}

/**
 * A group that is empty or shows a document. The active one will not do: the walkthrough may take the focus back.
 * VS Code gives its own pages, such as the walkthrough, a tab without an `input`.
 */
function besideWalkthrough(): ViewColumn {
  const { activeTabGroup, all } = window.tabGroups;
  const group = [activeTabGroup, ...all].find(({ activeTab }) => !activeTab || activeTab.input !== undefined);
  return group?.viewColumn ?? ViewColumn.Beside;
}

/** Two files of one name are told apart by the last folder that differs. */
function distinctNames(...uris: [Uri, Uri]): string[] {
  const [a, b] = uris.map(({ path }) => path.split('/').reverse());
  const at = a.findIndex((part, i) => part !== b[i]);
  return [a, b].map((parts) => (at > 0 ? `${parts[at]} ${parts[0]}` : parts[0]));
}

/** The files that a menu passed, or else the sources of the log in front. */
function sourcesOf(clicked?: Uri | string, selected?: unknown): string[] {
  if (Array.isArray(selected) && selected.length > 0) return selected.map(String);
  return specOf(clicked instanceof Uri ? clicked : (activeTabUri() ?? logEditor().document.uri)).sources;
}

async function stepSlice(direction: 1 | -1): Promise<void> {
  // A slice that is still being read has no editor yet.
  const spec = specOf(
    [activeTabUri(), ...tabsInFront()].find((uri) => uri?.scheme === VIEW_SCHEME) ?? logEditor().document.uri,
  );
  await openView({ spec: { ...spec, slice: Math.max(0, (spec.slice ?? 0) + direction) } }, { preview: true });
}

export const openingCommands = {
  openManual: () =>
    commands.executeCommand('markdown.showPreview', Uri.joinPath(context.extensionUri, 'dist/manual/README.md')),
  nextSlice: () => stepSlice(1),
  previousSlice: () => stepSlice(-1),
  openSample: () =>
    commands.executeCommand('vscode.open', Uri.joinPath(context.extensionUri, SAMPLE), besideWalkthrough()),
  async follow(clicked?: Uri): Promise<void> {
    const { query, title } = specOf(clicked ?? activeTabUri() ?? logEditor().document.uri);
    await openView({ spec: { sources: sourcesOf(clicked), query, title: query && title, follow: true } });
  },

  async openAsLog(clicked?: Uri): Promise<void> {
    const editor = clicked instanceof Uri ? await window.showTextDocument(clicked) : window.activeTextEditor;
    if (editor) await languages.setTextDocumentLanguage(editor.document, LANGUAGE);
  },

  async openCleanView(): Promise<void> {
    const editor = logEditor();
    await openView({ spec: { ...partOf(editor.document.uri), follow: undefined }, near: cursorOf(editor) });
  },

  async openIncident(clicked?: Uri | string, selected?: unknown, viewColumn?: ViewColumn): Promise<void> {
    const chosen = chosenIn(clicked, selected) ?? (await pickIncident());
    const sources = chosen.map((uri) => String(uri).replace(/\/$/, ''));
    if (sources.length === 0 || !(await openIncident({ sources, title: 'incident' }, true, viewColumn))) return;
    await setContextKey('hasSeenLog', true);
    // An editor that loses the focus drops the refresh of its lenses, and would keep those of the log alone.
    await commands.executeCommand('klogLens.findings.focus', { preserveFocus: true });
    revealCursor(window.activeTextEditor);
  },

  async openLargeLog(clicked?: Uri): Promise<void> {
    const known = [clicked, activeTabUri()].find(
      (uri) => uri instanceof Uri && uri.scheme === 'file' && (uri === clicked || MERGEABLE_NAME.test(nameOf(uri))),
    );
    const uri = known ?? (await window.showOpenDialog({ title: 'Open Large Log' }))?.[0];
    if (uri) await openView({ spec: { sources: [uri.toString()] } });
  },

  async merge(clicked?: Uri | string, selected?: unknown): Promise<void> {
    const sources = sourcesOf(clicked, selected);
    const isChosen = Array.isArray(selected) && selected.length > 1;
    const others = isChosen ? [] : await pickOthers('Merge with…', Uri.parse(sources[0]), true);
    if (isChosen || others.length > 0)
      await openIncident({ sources: [...new Set([...sources, ...others.map(String)])] });
  },

  async compare(clicked?: Uri | string, selected?: unknown, viewColumn = freeColumn()): Promise<void> {
    const sources = sourcesOf(clicked, selected).map((source) => Uri.parse(source));
    const other =
      Array.isArray(selected) && sources.length > 1
        ? sources[1]
        : (await pickOthers('Compare with…', sources[0], false)).at(0);
    if (!other) return;
    const query = JSON.stringify({ a: sources[0].toString(), b: other.toString() });
    const path = `/${distinctNames(sources[0], other).join(' ↔ ')} (comparison)`;
    const comparison = Uri.from({ scheme: COMPARISON_SCHEME, path, query });
    await commands.executeCommand('vscode.open', comparison, { preview: false, viewColumn });
  },
};
