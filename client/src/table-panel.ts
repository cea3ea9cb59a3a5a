// The extension's side of the tables: request statistics, an object's history, messages, and a survey of runs.
import {
  CancellationTokenSource,
  commands,
  Disposable,
  Uri,
  window,
  type CancellationToken,
  type ExtensionContext,
  type WebviewPanel,
} from 'vscode';
import type { StatisticsOptions, Table, TableRow } from '../../server/src/lsp/protocol';
import type { Commands } from './commands/register';
import type { CurrentLog } from './current';
import { nameOf, withoutLinks } from './names';
import { originOf, Panels, type Origin } from './panels';
import { activeLogEditor, cursorOf, show } from './places';
import type { Server } from './server';
import { isFromPage, type FromPage, type ToPage, type Topic } from './table/messages';
import { openView, specOf } from './views';

type Subject = Origin & Topic;

const BODY = `<div id="options" hidden>
  <span id="by" role="group" aria-label="Group by">Group by</span>
  <input id="where" aria-label="Query" placeholder="Only what matches a query, such as verb:list or severity:error" spellcheck="false">
</div>
<p id="status"><span id="note" role="status"></span> <button id="action" hidden></button></p>
<main><table><thead><tr id="head"></tr></thead><tbody id="rows"></tbody></table><div id="sections"></div></main>`;

function attach(
  server: Server,
  panel: WebviewPanel,
  subject: Subject,
  showAnew: (subject: Subject) => Promise<void>,
): Disposable {
  const { uri, viewColumn, incident, object, kind } = subject;
  const post = (message: ToPage): void => void panel.webview.postMessage(message);
  let shown: Table | undefined;
  let asking: CancellationTokenSource | undefined;
  let where = subject.where;

  async function tableOf({ by, sort }: StatisticsOptions, token: CancellationToken): Promise<Table> {
    if (kind === 'messages') return server.ask('messages', { uri, where }, token);
    if (kind !== 'survey')
      return object
        ? server.ask('history', { uri, object }, token)
        : server.ask('statistics', { uri, by, where, sort }, token);
    // A page that was hidden asks again, and a survey can take minutes.
    const table =
      shown ?? (await server.askAtLength('Klog Lens is surveying', 'survey', { sources: incident.sources }));
    if (!table) throw new Error('The survey was cancelled.');
    return table;
  }

  async function ask(options: StatisticsOptions): Promise<void> {
    asking?.cancel();
    const { token } = (asking = new CancellationTokenSource());
    ({ where } = options);
    const table = await tableOf(options, token).catch((error: Error) => error.message);
    if (token.isCancellationRequested) return;
    shown = typeof table === 'string' ? undefined : table;
    post(typeof table === 'string' ? { type: 'problem', text: table } : { type: 'table', table });
  }

  async function open(row: TableRow | undefined): Promise<void> {
    if (row?.incident) await commands.executeCommand('klogLens.openIncident', row.incident);
    else if (row?.view) await openView(server, { spec: { ...incident, ...row.view } }, { viewColumn, preview: true });
    else if (row?.record !== undefined)
      await show(await server.ask('locate', { uri, record: row.record }), { viewColumn, preserveFocus: true });
  }

  async function act(ticks: string[]): Promise<void> {
    const { kind: action, sources } = shown?.action ?? {};
    if (action === 'compare') await commands.executeCommand('klogLens.compare', ticks[0], ticks);
    else if (action === 'hide') {
      const spec = {
        ...incident,
        query: `-template:${ticks.join()} ${where}`.trim(),
        title: `without ${ticks.length === 1 ? 'a message' : `${ticks.length} messages`}`,
      };
      await openView(server, { spec }, { viewColumn, preview: true });
    } else if (sources) {
      await commands.executeCommand('klogLens.merge', sources[0], sources);
      await showAnew({ ...subject, incident: { ...incident, sources } });
      panel.dispose();
    }
  }

  async function answer(message: FromPage): Promise<void> {
    if (message.type === 'ask') await ask(message);
    else if (message.type === 'open') await open(shown?.rows.at(message.row));
    else await act(message.rows.flatMap((row) => shown?.rows.at(row)?.tick ?? []));
  }

  return Disposable.from(
    ...(kind === 'survey' ? [] : [server.watch(uri)]),
    panel.webview.onDidReceiveMessage(
      (message: unknown) =>
        isFromPage(message) &&
        answer(message).catch((error: Error) => window.showErrorMessage(withoutLinks(error.message))),
    ),
    server.onAnalysed((changed) => changed === uri && post({ type: 'stale' })),
    { dispose: () => asking?.cancel() },
  );
}

function titleOf({ kind, object, incident: { sources } }: Subject): string {
  const name = `${nameOf(Uri.parse(sources[0]))}${sources.length > 1 ? ` + ${sources.length - 1} more` : ''}`;
  return object ? `History: ${object}` : `${kind === 'survey' ? 'Survey' : kind ? 'Messages' : 'Requests'}: ${name}`;
}

export function tableCommands(context: ExtensionContext, server: Server, current: CurrentLog): Commands {
  const panels: Panels<Subject> = new Panels<Subject>(context, {
    name: 'table',
    body: BODY,
    titleOf,
    keyOf: ({ incident, kind, object, where }) => JSON.stringify([incident, kind, object, where]),
    attach: (panel, subject) => attach(server, panel, subject, (own) => panels.show(own)),
  });
  async function showOfView(kind?: Topic['kind']): Promise<void> {
    const { uri } = current;
    await panels.show({ ...(await originOf(server, uri)), kind, where: specOf(Uri.parse(uri)).query ?? '' });
  }
  return {
    showStatistics: () => showOfView(),
    showMessages: () => showOfView('messages'),
    async survey(clicked?: Uri, selected?: unknown): Promise<void> {
      const given = Array.isArray(selected) && selected.length > 0 ? selected : clicked && [clicked];
      const picked =
        given ??
        (await window.showOpenDialog({
          title: 'Survey the runs in a folder',
          canSelectFolders: true,
          canSelectFiles: false,
        }));
      if (picked) await panels.show({ uri: '', incident: { sources: picked.map(String) }, kind: 'survey', where: '' });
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
