// The extension's side of the timeline: it passes windows from the server to the page, and clicks back to the log.
import { Disposable, window, workspace, type TextEditor, type WebviewPanel } from 'vscode';
import { wholeOf } from '../../server/src/lsp/protocol';
import { currentUri } from './current';
import { isLog } from './names';
import { originOf, showPage, type Origin, type PageKind } from './panels';
import { cursorOf } from './places';
import { keyOf, pageUriOf, titleOf } from './scope';
import { ask, watch } from './server';
import { isValid, type FromPage, type ToPage } from './timeline/messages';
import { openView, shareScope, showRecord } from './views';

const BODY = `<header>
  <h1 id="verdict"></h1>
  <button id="out" title="Zoom out (−)" aria-label="Zoom out">−</button>
  <button id="in" title="Zoom in (+)" aria-label="Zoom in">+</button>
  <button id="whole" title="Show all of the time (0)">Fit</button>
  <button id="open" title="A view with a verdict of its own (F). Shift and drag to select a range."></button>
</header>
<main id="lanes"><canvas id="chart" tabindex="0" role="application" aria-label="Timeline" aria-describedby="keys"></canvas><div id="tip" hidden></div></main>
<footer>
  <section id="call" aria-live="polite"></section>
  <ul id="legend" aria-label="Legend"></ul>
  <p id="keys">Click a call, or use the arrows, for its steps. Ctrl+wheel zooms, drag pans, Shift+drag selects a range.</p>
</footer>`;

function attach(panel: WebviewPanel, { incident, viewColumn }: Origin): Disposable {
  const uri = pageUriOf(incident);
  const post = (message: ToPage): void => void panel.webview.postMessage(message);
  const describe = async (record: number): Promise<void> =>
    post({ type: 'call', call: await ask('waterfall', { uri, record }) });

  async function answer(message: FromPage): Promise<void> {
    if (message.type === 'ready') {
      const { headline, verdict, span, gone } = await ask('summary', { uri });
      post({ type: 'log', headline: gone ? `${gone}. ${headline}` : headline, verdict, span });
    } else if (message.type === 'window') {
      const { from, to, pixels } = message;
      post({ type: 'content', content: await ask('timeline', { uri, from, to, pixels }) });
    } else if (message.type === 'range') {
      const times = [Math.floor(message.from), Math.ceil(message.to)];
      const [since, until] = times.map((time) => new Date(time).toISOString().slice(5, -1));
      await openView({ spec: wholeOf({ ...incident, since, until }) }, { viewColumn });
    } else await describe(message.record);
    if (message.type === 'select')
      await showRecord({ uri, record: message.record }, { preserveFocus: !message.takesFocus, viewColumn });
  }

  async function followCursor(moved: TextEditor): Promise<void> {
    if (!isLog(moved.document) || panel.active) return;
    const at = cursorOf(moved);
    const cursor = (await shareScope(uri, at.uri)) && (await ask('cursor', at));
    if (!cursor) return;
    post({ type: 'cursor', time: cursor.time });
    if (cursor.isCall) await describe(cursor.record);
  }

  const report = (error: unknown): void => post({ type: 'problem', text: (error as Error).message });
  return Disposable.from(
    watch(uri, () => answer({ type: 'ready' }).catch(report)),
    panel.webview.onDidReceiveMessage((sent: FromPage) => isValid(sent) && answer(sent).catch(report)),
    // A change without a kind comes from new text, or from a tab that is being restored.
    window.onDidChangeTextEditorSelection(({ textEditor, kind }) => kind && followCursor(textEditor).catch(report)),
    workspace.onDidCloseTextDocument(({ uri: closed }) => {
      if (closed.scheme === 'untitled' && closed.toString() === incident.sources.join()) panel.dispose();
    }),
  );
}

export const TIMELINE: PageKind<Origin> = {
  name: 'timeline',
  body: BODY,
  titleOf: ({ incident }) => `Timeline: ${titleOf(incident)}`,
  keyOf: ({ incident }) => keyOf(incident),
  attach,
};

export async function openTimeline(): Promise<void> {
  await showPage(TIMELINE, await originOf(currentUri()));
}
