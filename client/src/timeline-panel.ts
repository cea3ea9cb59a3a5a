// The extension's side of the timeline: it passes windows from the server to the page, and clicks back to the log.
import { randomBytes } from 'node:crypto';
import {
  commands,
  Disposable,
  Uri,
  ViewColumn,
  window,
  workspace,
  type ExtensionContext,
  type TextEditor,
  type Webview,
  type WebviewPanel,
} from 'vscode';
import { LANGUAGE } from './names';
import { cursorOf, show } from './places';
import type { Server } from './server';
import { isFromPage, type FromPage, type ToPage } from './timeline/messages';
import { openView, specOf } from './views';

const panels = new Map<string, WebviewPanel>();

/** The tabs of one incident share one timeline. */
async function incidentKeyOf(server: Server, uri: string): Promise<string> {
  const { roots } = await server.ask('summary', { uri });
  return JSON.stringify([roots, specOf(Uri.parse(uri)).follow]);
}

function pageOf(webview: Webview, root: Uri): string {
  const nonce = randomBytes(16).toString('base64');
  const [script, style] = ['timeline.js', 'timeline.css'].map((name) =>
    webview.asWebviewUri(Uri.joinPath(root, name)).toString(),
  );
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
<link rel="stylesheet" href="${style}">
<title>Timeline</title>
</head>
<body>
<h1 id="verdict"></h1>
<nav>
  <ul id="legend" aria-label="Legend"></ul>
  <button id="whole" title="0">Whole log</button>
  <button id="open" title="F. Shift and drag to select a range.">Open range as a view</button>
</nav>
<main><canvas id="chart" tabindex="0" role="application" aria-label="Timeline" aria-describedby="keys"></canvas><div id="tip" hidden></div></main>
<section id="call" aria-live="polite"></section>
<p id="keys">Scroll or +/− zooms, drag or Shift+←/→ pans, Shift+drag selects a range. Arrow keys select a call, and Enter goes to its line.</p>
<script nonce="${nonce}" src="${script}"></script>
</body>
</html>`;
}

function rangeQuery(from: number, to: number): string {
  const [after, before] = [Math.floor(from), Math.ceil(to)].map((time) => new Date(time).toISOString().slice(5, -1));
  return `after:${after} before:${before}`;
}

export async function openTimeline(context: ExtensionContext, server: Server, shown: string): Promise<void> {
  const key = await incidentKeyOf(server, shown);
  const known = panels.get(key);
  if (known) return known.reveal();
  const [sources, isFollowed] = JSON.parse(key) as [string[], boolean | null];
  const follow = isFollowed ?? undefined;
  const viewColumn = window.activeTextEditor?.viewColumn;
  let uri = shown;
  const root = Uri.joinPath(context.extensionUri, 'dist');
  // Time runs across, so the timeline goes below the log, at its full width.
  const isAlone = window.tabGroups.all.length === 1;
  if (isAlone)
    await commands.executeCommand('vscode.setEditorLayout', { orientation: 1, groups: [{ size: 0.3 }, { size: 0.7 }] });
  const title = `Timeline: ${Uri.parse(sources[0]).path.replace(/^.*\//, '')}`;
  const panel = window.createWebviewPanel('klogLens.timeline', title, isAlone ? ViewColumn.Two : ViewColumn.Beside, {
    enableScripts: true,
    localResourceRoots: [root],
  });
  panels.set(key, panel);
  const post = (message: ToPage): void => void panel.webview.postMessage(message);

  async function answer(message: FromPage): Promise<void> {
    if (message.type === 'ready') {
      const { verdict, span } = await server.ask('summary', { uri });
      post({ type: 'log', verdict, span });
    } else if (message.type === 'window')
      post({
        type: 'content',
        content: await server.ask('timeline', { uri, from: message.from, to: message.to, pixels: message.pixels }),
      });
    else if (message.type === 'range')
      await openView(
        server,
        { spec: { sources, follow, query: rangeQuery(message.from, message.to) } },
        { viewColumn },
      );
    else {
      post({ type: 'call', call: await server.ask('waterfall', { uri, record: message.record }) });
      await show(await server.ask('locate', { uri, record: message.record }), {
        preserveFocus: !message.takesFocus,
        viewColumn,
      });
    }
  }

  const isOfIncident = async (other: string): Promise<boolean> =>
    other === uri || (await incidentKeyOf(server, other).catch(() => '')) === key;

  async function followCursor(moved: TextEditor): Promise<void> {
    if (moved.document.languageId !== LANGUAGE || panel.active) return;
    const at = cursorOf(moved);
    if (!(await isOfIncident(at.uri))) return;
    uri = at.uri;
    const cursor = await server.ask('cursor', at);
    if (cursor) post({ type: 'cursor', time: cursor.time });
    if (cursor?.isCall) post({ type: 'call', call: await server.ask('waterfall', { uri, record: cursor.record }) });
  }

  const report = (error: unknown): void => post({ type: 'problem', text: (error as Error).message });
  const listeners = Disposable.from(
    panel.webview.onDidReceiveMessage((message: unknown) => isFromPage(message) && answer(message).catch(report)),
    window.onDidChangeTextEditorSelection(({ textEditor }) => followCursor(textEditor).catch(report)),
    server.onAnalysed(async (changed) => (await isOfIncident(changed)) && answer({ type: 'ready' }).catch(report)),
    workspace.onDidCloseTextDocument(({ uri: closed }) => {
      if (closed.scheme === 'untitled' && closed.toString() === uri) panel.dispose();
    }),
  );
  panel.onDidDispose(() => {
    panels.delete(key);
    listeners.dispose();
  });
  panel.webview.html = pageOf(panel.webview, root);
}
