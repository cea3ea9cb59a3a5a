// The extension's side of the tables: request statistics, an object's history, messages, and a survey of runs.
import { CancellationTokenSource, commands, Disposable, Uri, ViewColumn, window, type WebviewPanel } from 'vscode';
import { rangeText, wholeOf, type Table, type TableOptions, type TableRow } from '../../server/src/lsp/protocol';
import { currentUri } from './current';
import { originOf, showPage, type Origin, type PageKind } from './panels';
import { activeLogEditor, chosenIn, cursorOf } from './places';
import { keyOf, pageUriOf, specOf, titleOf } from './scope';
import { ask, watch } from './server';
import { Survey } from './survey';
import { isValid, type FromPage, type ToPage, type Topic } from './table/messages';
import { openView, showRecord } from './views';
import { showError } from './workbench';

type Subject = Origin & Topic;

const surveys = new WeakMap<WebviewPanel, Survey>();

const BODY = `<div id="by" role="group" aria-label="Group by" hidden><span>Group by</span></div>
<div id="bar">
  <input id="where" aria-label="Query" placeholder="Query, such as severity:error" spellcheck="false" hidden>
  <p id="note" role="status"></p>
  <button id="untick" class="secondary" hidden></button>
  <button id="action" hidden></button>
  <button id="again" class="secondary" hidden>Survey again</button>
</div>
<p id="warning" role="alert"></p>
<main><table><thead><tr id="head"></tr></thead><tbody id="rows"></tbody></table><div id="sections"></div></main>`;

function attach(panel: WebviewPanel, subject: Subject): Disposable {
  const { viewColumn, incident, object, kind } = subject;
  const uri = pageUriOf(incident);
  const post = (message: ToPage): void => void panel.webview.postMessage(message);
  const outdate = (): void => post({ type: 'stale' });
  const survey = kind === 'survey' ? new Survey(incident.sources, outdate) : undefined;
  let shown: Table | undefined;
  let asking: CancellationTokenSource | undefined;
  let where = subject.where;

  function tableOf({ by, sort }: TableOptions, { token }: CancellationTokenSource): Promise<Table> {
    if (survey) return survey.get();
    if (kind === 'messages') return ask('messages', { uri, where }, token);
    return object ? ask('history', { uri, object }, token) : ask('statistics', { uri, by, where, sort }, token);
  }

  async function update(options: TableOptions): Promise<void> {
    asking?.cancel();
    const request = (asking = new CancellationTokenSource());
    ({ where } = options);
    const table = await tableOf(options, request).catch((error: Error) => error.message);
    if (request.token.isCancellationRequested) return;
    shown = typeof table === 'string' ? undefined : table;
    post(typeof table === 'string' ? { type: 'problem', text: table } : { type: 'table', table });
  }

  /** A survey needs the full width, so its rows open as tabs in the same group. */
  async function open(row: TableRow | undefined): Promise<void> {
    if (row?.incident) await commands.executeCommand('klogLens.openIncident', row.incident, [], ViewColumn.Active);
    else if (row?.view) await openView({ spec: { ...wholeOf(incident), ...row.view } }, { viewColumn, preview: true });
    else if (row?.record !== undefined)
      await showRecord({ uri, record: row.record }, { viewColumn, preserveFocus: true });
  }

  async function act(ticks: string[]): Promise<void> {
    const { kind: action, sources } = shown?.action ?? {};
    if (action === 'compare') {
      const runs = ticks.filter((tick) => shown?.rows.some((row) => row.tick === tick));
      await commands.executeCommand('klogLens.compare', runs[0], runs, ViewColumn.Active);
    } else if (action === 'hide') {
      // The search served only to find the rows, so it is dropped. The query of the table's view still applies.
      const kept = where.includes(subject.where) ? subject.where : '';
      const query = `-template:${ticks.filter((tick) => /^\w+$/.test(tick)).join()} ${kept}`.trim();
      const title = `without ${ticks.length === 1 ? 'a message' : `${ticks.length} messages`}`;
      await openView({ spec: { ...wholeOf(incident), query, title } }, { viewColumn, preview: true });
    } else if (sources) {
      await commands.executeCommand('klogLens.merge', sources[0], sources);
      await showPage(TABLE, { ...subject, incident: { ...incident, sources } });
      panel.dispose();
    }
  }

  async function answer(message: FromPage): Promise<void> {
    if (message.type === 'ask') await update(message);
    else if (message.type === 'again') survey?.renew();
    else if (message.type === 'open') await open(shown?.rows.at(message.row));
    else await act(message.ticks);
  }

  if (survey) surveys.set(panel, survey);
  return Disposable.from(
    survey ?? watch(uri, outdate),
    panel.webview.onDidReceiveMessage((sent: FromPage) => isValid(sent) && answer(sent).catch(showError)),
    { dispose: () => asking?.cancel() },
  );
}

function tableTitleOf({ kind, object, incident }: Subject): string {
  const range = rangeText(incident);
  if (object) return `History: ${object}${range && ` (${range})`}`;
  return `${kind === 'survey' ? 'Survey' : kind ? 'Messages' : 'Requests'}: ${titleOf(incident)}`;
}

export const TABLE: PageKind<Subject> = {
  name: 'table',
  body: BODY,
  titleOf: tableTitleOf,
  keyOf: ({ incident, kind, object, where }) => JSON.stringify([keyOf(incident), kind, object, where]),
  standsAlone: ({ kind }) => kind === 'survey',
  attach,
};

async function showOfView(kind?: Topic['kind']): Promise<void> {
  const uri = currentUri();
  await showPage(TABLE, { ...(await originOf(uri)), kind, where: specOf(Uri.parse(uri)).query ?? '' });
}

export const tableCommands = {
  showStatistics: () => showOfView(),
  showMessages: () => showOfView('messages'),

  async survey(clicked?: Uri, selected?: unknown): Promise<void> {
    const dialog = { title: 'Survey the runs in a folder', canSelectFolders: true, canSelectFiles: false };
    const sources = chosenIn(clicked, selected) ?? (await window.showOpenDialog(dialog))?.map(String);
    const known = sources && (await showPage(TABLE, { incident: { sources }, kind: 'survey', where: '' }));
    if (known) surveys.get(known)?.renew();
  },

  async showHistory(): Promise<void> {
    const [editor, origin] = [activeLogEditor(), await originOf(currentUri())];
    const object =
      (editor && (await ask('cursor', cursorOf(editor)))?.objectName) ??
      (await window.showInputBox({
        title: 'Show History of an Object',
        prompt: 'The record at the cursor names no object',
        placeHolder: 'pods shop/cart',
      }));
    if (object) await showPage(TABLE, { ...origin, object, where: '' });
  },
};
