// The extension's side of the tables: request statistics, and an object's history.
import { CancellationTokenSource, Disposable, Uri, window, type ExtensionContext, type WebviewPanel } from 'vscode';
import type { StatisticsOptions, Table } from '../../server/src/lsp/protocol';
import type { Commands } from './commands/register';
import type { CurrentLog } from './current';
import { nameOf } from './names';
import { originOf, Panels, type Origin } from './panels';
import { activeLogEditor, cursorOf, show } from './places';
import type { Server } from './server';
import type { FromPage, Topic, ToPage } from './table/messages';
import { openView, specOf } from './views';

type Subject = Origin & Topic;

const BODY = `<div id="options" hidden>
  <span id="by" role="group" aria-label="Group by">Group by</span>
  <input id="where" aria-label="Query" placeholder="Only requests that match a query, such as verb:list" spellcheck="false">
</div>
<p id="note" role="status"></p>
<main><table><thead><tr id="head"></tr></thead><tbody id="rows"></tbody></table></main>`;

function attach(server: Server, panel: WebviewPanel, { uri, viewColumn, incident, object }: Subject): Disposable {
  const post = (message: ToPage): void => void panel.webview.postMessage(message);
  let rows: Table['rows'] = [];
  let asking: CancellationTokenSource | undefined;

  async function ask({ by, where, sort }: StatisticsOptions): Promise<void> {
    asking?.cancel();
    const { token } = (asking = new CancellationTokenSource());
    const answer = object
      ? server.ask('history', { uri, object }, token)
      : server.ask('statistics', { uri, by, where, sort }, token);
    const table = await answer.catch((error: Error) => error.message);
    if (token.isCancellationRequested) return;
    rows = typeof table === 'string' ? [] : table.rows;
    post(typeof table === 'string' ? { type: 'problem', text: table } : { type: 'table', table });
  }

  async function open(row: number): Promise<void> {
    const { query, record } = rows.at(row) ?? {};
    if (query) await openView(server, { spec: { ...incident, query } }, { viewColumn, preview: true });
    else if (record !== undefined)
      await show(await server.ask('locate', { uri, record }), { viewColumn, preserveFocus: true });
  }

  return Disposable.from(
    server.watch(uri),
    panel.webview.onDidReceiveMessage((message: FromPage) =>
      message.type === 'ask'
        ? ask(message)
        : open(message.row).catch((error: Error) => post({ type: 'problem', text: error.message })),
    ),
    server.onAnalysed((changed) => changed === uri && post({ type: 'stale' })),
    { dispose: () => asking?.cancel() },
  );
}

export function tableCommands(context: ExtensionContext, server: Server, current: CurrentLog): Commands {
  const panels = new Panels<Subject>(context, {
    name: 'table',
    body: BODY,
    titleOf: ({ object, incident }) =>
      object ? `History: ${object}` : `Requests: ${nameOf(Uri.parse(incident.sources[0]))}`,
    keyOf: ({ incident, object, where }) => JSON.stringify([incident, object, where]),
    attach: (panel, subject) => attach(server, panel, subject),
  });
  return {
    async showStatistics(): Promise<void> {
      const { uri } = current;
      await panels.show({ ...(await originOf(server, uri)), where: specOf(Uri.parse(uri)).query ?? '' });
    },

    async showHistory(): Promise<void> {
      const [editor, origin] = [activeLogEditor(), await originOf(server, current.uri)];
      const object =
        (editor && (await server.ask('cursor', cursorOf(editor)))?.objectName) ??
        (await window.showInputBox({
          title: 'Show History of an Object',
          prompt: 'The record at the cursor names no object',
          placeHolder: 'pods/cart -n shop',
        }));
      if (object) await panels.show({ ...origin, object, where: '' });
    },
  };
}
