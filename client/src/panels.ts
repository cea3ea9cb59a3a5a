// Webview pages. There is one for each subject, and it comes back after a reload.
import { randomBytes } from 'node:crypto';
import {
  commands,
  TextEditorRevealType,
  Uri,
  ViewColumn,
  window,
  type Disposable,
  type ExtensionContext,
  type TextEditor,
  type Webview,
  type WebviewPanel,
} from 'vscode';
import { isOurPage } from './places';
import type { Server } from './server';
import { incidentOf, type WholeIncident } from './views';

/** The document that a page was opened from, that document's group, and its incident. */
export interface Origin {
  uri: string;
  viewColumn?: ViewColumn;
  incident: WholeIncident;
}

function editorOf(uri: string): TextEditor | undefined {
  return window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri);
}

export async function originOf(server: Server, uri: string): Promise<Origin> {
  return { uri, viewColumn: editorOf(uri)?.viewColumn, incident: await incidentOf(server, uri) };
}

/** Pages are wide, so they share one group below the log. */
async function placeBelow(editor: TextEditor | undefined): Promise<ViewColumn> {
  const shared = window.tabGroups.all.find(
    ({ tabs, viewColumn }) => viewColumn !== editor?.viewColumn && tabs.some(isOurPage),
  );
  if (shared) return shared.viewColumn;
  if (!editor && window.tabGroups.all.length === 1) return ViewColumn.One;
  if (window.tabGroups.all.length === 1) {
    await commands.executeCommand('vscode.setEditorLayout', { orientation: 1, groups: [{ size: 0.3 }, { size: 0.7 }] });
    return ViewColumn.Two;
  }
  if (editor) await window.showTextDocument(editor.document, editor.viewColumn);
  await commands.executeCommand('workbench.action.newGroupBelow');
  // Another page, such as the walkthrough, may take the focus back, so the new group is not always the active one.
  // Groups are listed in the order in which they were made.
  return window.tabGroups.all.findLast(({ tabs }) => tabs.length === 0)?.viewColumn ?? ViewColumn.Active;
}

/** `Subject` is JSON: all that is needed to make the page again. */
interface PageKind<Subject> {
  /** The bundles are `dist/NAME.js` and `.css`, and the manifest needs `onWebviewPanel:klogLens.NAME`. */
  name: string;
  /** Fixed markup. What comes from a log is posted to the page. */
  body: string;
  titleOf(subject: Subject): string;
  /** Subjects with one key share a page. */
  keyOf(subject: Subject): string;
  /** Answers the page's messages until the result is disposed. */
  attach(panel: WebviewPanel, subject: Subject): Disposable;
}

export class Panels<Subject extends Origin> {
  private readonly open = new Map<string, WebviewPanel>();
  private readonly root: Uri;

  constructor(
    context: ExtensionContext,
    private readonly kind: PageKind<Subject>,
  ) {
    this.root = Uri.joinPath(context.extensionUri, 'dist');
    context.subscriptions.push(
      window.registerWebviewPanelSerializer(`klogLens.${kind.name}`, {
        deserializeWebviewPanel: (panel, state: { subject?: Subject } | undefined) => {
          // A tab that is restored behind another is unknown until it is shown, so its page may have been opened again.
          if (state?.subject && !this.open.has(kind.keyOf(state.subject))) this.adopt(panel, state.subject);
          else panel.dispose();
          return Promise.resolve();
        },
      }),
    );
  }

  async show(subject: Subject): Promise<void> {
    const { kind } = this;
    const known = this.open.get(kind.keyOf(subject));
    if (known) return known.reveal();
    const editor = editorOf(subject.uri);
    const column = await placeBelow(editor);
    // The log has less room now.
    editor?.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport);
    this.adopt(window.createWebviewPanel(`klogLens.${kind.name}`, kind.titleOf(subject), column), subject);
  }

  private adopt(panel: WebviewPanel, subject: Subject): void {
    const key = this.kind.keyOf(subject);
    const attached = this.kind.attach(panel, subject);
    this.open.set(key, panel);
    panel.onDidDispose(() => {
      this.open.delete(key);
      attached.dispose();
    });
    panel.webview.options = { enableScripts: true, localResourceRoots: [this.root] };
    panel.webview.html = this.htmlOf(panel.webview, subject);
  }

  private htmlOf(webview: Webview, subject: Subject): string {
    const { name, body } = this.kind;
    const nonce = randomBytes(16).toString('base64');
    const [script, style] = ['js', 'css'].map((type) =>
      webview.asWebviewUri(Uri.joinPath(this.root, `${name}.${type}`)).toString(),
    );
    return `<!DOCTYPE html>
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
}
