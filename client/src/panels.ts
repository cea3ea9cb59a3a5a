// Webview pages. There is one for each subject, and it comes back after a reload.
import { randomBytes } from 'node:crypto';
import {
  commands,
  EventEmitter,
  Uri,
  ViewColumn,
  window,
  type Disposable,
  type TextEditor,
  type WebviewPanel,
} from 'vscode';
import type { Scope } from '../../server/src/lsp/protocol';
import { addPage } from './incidents';
import { activeLogEditor, isOurPage, revealCursor, visibleLogs } from './places';
import { pageUriOf } from './scope';
import { ask } from './server';
import { context, subscribe } from './workbench';

/** What a page is about, and the group of the log that it was opened from. */
export interface Origin {
  incident: Scope;
  viewColumn?: ViewColumn;
}

/** In pixels. A log needs its tab, breadcrumbs and ten lines. */
const LOG_HEIGHT = 270;
const PAGE_HEIGHT = 330;

/** The open pages, by their kind's name and their subject's key. One that stands alone has no URI. */
const pages = new Map<string, { panel: WebviewPanel; uri?: string }>();
const activePageChanged = new EventEmitter<void>();
export const onActivePageChange = activePageChanged.event;

/** What the page that has the focus is about. */
export function activePageUri(): string | undefined {
  return [...pages.values()].find(({ panel }) => panel.active)?.uri;
}

export async function originOf(uri: string): Promise<Origin> {
  return { incident: await ask('scope', { uri }), viewColumn: activeLogEditor()?.viewColumn };
}

async function heightOfGroups(): Promise<number> {
  const layout = await commands.executeCommand<{ groups: { size: number }[] }>('vscode.getEditorLayout');
  return layout.groups.reduce((sum, { size }) => sum + size, 0);
}

async function closePanelIfCramped(): Promise<void> {
  if ((await heightOfGroups()) < LOG_HEIGHT + PAGE_HEIGHT) await commands.executeCommand('workbench.action.closePanel');
}

async function splitBelow(): Promise<void> {
  const split = (logShare: number): Thenable<unknown> =>
    commands.executeCommand('vscode.setEditorLayout', {
      orientation: 1,
      groups: [{ size: logShare }, { size: 1 - logShare }],
    });
  // The editor reports heights only for groups that lie above each other.
  await split(0.5);
  await closePanelIfCramped();
  await split(Math.min(0.5, Math.max(0.35, LOG_HEIGHT / (await heightOfGroups()))));
}

/** Pages are wide, so they share one group below the log. */
async function placeBelow(editor: TextEditor | undefined): Promise<ViewColumn> {
  if (!editor) return ViewColumn.Active;
  const shared = window.tabGroups.all.find(
    ({ tabs, viewColumn }) => viewColumn !== editor.viewColumn && tabs.some(isOurPage),
  );
  if (shared) {
    await closePanelIfCramped();
    return shared.viewColumn;
  }
  if (window.tabGroups.all.length === 1) {
    await splitBelow();
    return ViewColumn.Two;
  }
  await window.showTextDocument(editor.document, editor.viewColumn);
  await commands.executeCommand('workbench.action.newGroupBelow');
  // Another page, such as the walkthrough, may take the focus back, so the new group is not always the active one.
  // Groups are listed in the order in which they were made.
  return window.tabGroups.all.findLast(({ tabs }) => tabs.length === 0)?.viewColumn ?? ViewColumn.Active;
}

/** `Subject` is JSON: all that is needed to make the page again. */
export interface PageKind<Subject> {
  /** The bundles are `dist/NAME.js` and `.css`, and the manifest needs `onWebviewPanel:klogLens.NAME`. */
  name: string;
  /** Fixed markup. What comes from a log is posted to the page. */
  body: string;
  titleOf(subject: Subject): string;
  /** Subjects with one key share a page. */
  keyOf(subject: Subject): string;
  /** Whether the page covers many incidents, and so opens without a log beside it. */
  standsAlone?(subject: Subject): boolean;
  /** Answers the page's messages until the result is disposed. */
  attach(panel: WebviewPanel, subject: Subject): Disposable;
}

export function restorePages<Subject extends Origin>(kind: PageKind<Subject>): void {
  function deserializeWebviewPanel(panel: WebviewPanel, state?: { subject?: Subject }): Promise<void> {
    const subject = state?.subject;
    // A tab that is restored behind another is unknown until it is shown, so its page may have been opened again.
    if (subject && !pages.has(kind.name + kind.keyOf(subject))) adopt(kind, panel, subject);
    else panel.dispose();
    return Promise.resolve();
  }
  subscribe(window.registerWebviewPanelSerializer(`klogLens.${kind.name}`, { deserializeWebviewPanel }));
}

/** Returns the page only if it was open already. */
export async function showPage<S extends Origin>(kind: PageKind<S>, subject: S): Promise<WebviewPanel | undefined> {
  const known = pages.get(kind.name + kind.keyOf(subject))?.panel;
  known?.reveal();
  if (known) return known;
  const logs = kind.standsAlone?.(subject) ? [] : visibleLogs();
  const editor = logs.find(({ viewColumn }) => viewColumn === subject.viewColumn) ?? logs.at(0);
  const column = await placeBelow(editor);
  revealCursor(editor);
  adopt(kind, window.createWebviewPanel(`klogLens.${kind.name}`, kind.titleOf(subject), column), subject);
  return undefined;
}

function adopt<Subject extends Origin>(kind: PageKind<Subject>, panel: WebviewPanel, subject: Subject): void {
  const key = kind.name + kind.keyOf(subject);
  const attached = kind.attach(panel, subject);
  const uri = kind.standsAlone?.(subject) ? undefined : pageUriOf(subject.incident);
  pages.set(key, { panel, uri });
  if (uri) void addPage(subject.incident, panel.title);
  activePageChanged.fire();
  panel.onDidChangeViewState(() => activePageChanged.fire());
  panel.onDidDispose(() => {
    pages.delete(key);
    attached.dispose();
    activePageChanged.fire();
  });
  load(kind, panel, subject);
}

function load<Subject>({ name, body }: PageKind<Subject>, { webview }: WebviewPanel, subject: Subject): void {
  const root = Uri.joinPath(context.extensionUri, 'dist');
  const nonce = randomBytes(16).toString('base64');
  const [script, style] = ['js', 'css'].map((type) =>
    String(webview.asWebviewUri(Uri.joinPath(root, `${name}.${type}`))),
  );
  webview.options = { enableScripts: true, localResourceRoots: [root] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
<link rel="stylesheet" href="${style}">
<title>${name}</title>
</head>
<body data-subject="${encodeURIComponent(JSON.stringify(subject))}">
${body}
<script nonce="${nonce}" src="${script}"></script>
</body>
</html>`;
}
