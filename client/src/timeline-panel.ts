// The extension's side of the timeline: it passes windows from the server to the page, and clicks back to the log.
import { Disposable, Uri, window, workspace, type ExtensionContext, type TextEditor, type WebviewPanel } from 'vscode';
import type { ViewSpec } from '../../server/src/lsp/protocol';
import type { Commands } from './commands/register';
import type { CurrentLog } from './current';
import { LANGUAGE, nameOf } from './names';
import { originOf, Panels, type Origin } from './panels';
import { cursorOf, show } from './places';
import type { Server } from './server';
import { isFromPage, type FromPage, type ToPage } from './timeline/messages';
import { incidentOf, openView } from './views';

const KEYS =
  'Arrows select a call, and Enter goes to its line. Wheel or +/− zooms, drag or Shift+←/→ pans, Shift+drag selects a range.';
const BODY = `<h1 id="verdict"></h1>
<nav>
  <ul id="legend" aria-label="Legend"></ul>
  <button id="whole" title="0">Whole log</button>
  <button id="open" title="F. Shift and drag to select a range.">Open range as a view</button>
</nav>
<main id="lanes"><canvas id="chart" tabindex="0" role="application" aria-label="Timeline" aria-describedby="keys"></canvas><div id="tip" hidden></div></main>
<section id="call" aria-live="polite"></section>
<p id="keys" title="${KEYS}">${KEYS}</p>`;

/** All that is asked of this view, the verdict too, is about that time alone. */
function windowOf(from: number, to: number): Pick<ViewSpec, 'since' | 'until' | 'title'> {
  const [since, until] = [Math.floor(from), Math.ceil(to)].map((time) => new Date(time).toISOString().slice(5, -1));
  return { since, until, title: `${since.slice(6, 14)} to ${until.slice(6, 14)}` };
}

function attach(server: Server, panel: WebviewPanel, subject: Origin): Disposable {
  const { incident, viewColumn } = subject;
  let { uri } = subject;
  const post = (message: ToPage): void => void panel.webview.postMessage(message);

  async function answer(message: FromPage): Promise<void> {
    if (message.type === 'ready') {
      const { verdict, span, gone } = await server.ask('summary', { uri });
      post({ type: 'log', verdict: gone ? `${gone}. ${verdict}` : verdict, span });
    } else if (message.type === 'window')
      post({
        type: 'content',
        content: await server.ask('timeline', { uri, from: message.from, to: message.to, pixels: message.pixels }),
      });
    else if (message.type === 'range')
      await openView(server, { spec: { ...incident, ...windowOf(message.from, message.to) } }, { viewColumn });
    else if (message.type === 'describe')
      post({ type: 'call', call: await server.ask('waterfall', { uri, record: message.record }) });
    else {
      post({ type: 'call', call: await server.ask('waterfall', { uri, record: message.record }) });
      await show(await server.ask('locate', { uri, record: message.record }), {
        preserveFocus: !message.takesFocus,
        viewColumn,
      });
    }
  }

  const isOfIncident = async (other: string): Promise<boolean> =>
    other === uri || JSON.stringify(await incidentOf(server, other).catch(() => '')) === JSON.stringify(incident);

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
  return Disposable.from(
    server.watch(uri),
    panel.webview.onDidReceiveMessage((message: unknown) => isFromPage(message) && answer(message).catch(report)),
    // A change without a kind comes from new text, or from a tab that is being restored.
    window.onDidChangeTextEditorSelection(({ textEditor, kind }) => kind && followCursor(textEditor).catch(report)),
    server.onAnalysed(async (changed) => (await isOfIncident(changed)) && answer({ type: 'ready' }).catch(report)),
    workspace.onDidCloseTextDocument(({ uri: closed }) => {
      if (closed.scheme === 'untitled' && closed.toString() === uri) panel.dispose();
    }),
  );
}

export function timelineCommands(context: ExtensionContext, server: Server, current: CurrentLog): Commands {
  const panels = new Panels<Origin>(context, {
    name: 'timeline',
    body: BODY,
    titleOf: ({ incident }) => `Timeline: ${nameOf(Uri.parse(incident.sources[0]))}`,
    keyOf: ({ incident }) => JSON.stringify(incident),
    attach: (panel, subject) => attach(server, panel, subject),
  });
  return {
    openTimeline: async () => panels.show(await originOf(server, current.uri)),
  };
}
