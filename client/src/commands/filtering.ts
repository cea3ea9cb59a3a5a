import { type QuickPickItem, QuickPickItemKind, window } from 'vscode';
import { wholeOf, type TreeRow } from '../../../server/src/lsp/protocol';
import { currentUri, shown } from '../current';
import { partOf } from '../incidents';
import { cursorOf, logEditor } from '../places';
import { specOf } from '../scope';
import { ask } from '../server';
import { openView } from '../views';
import { context, say, setting, withoutIcons, withoutLinks } from '../workbench';

type QueryItem = QuickPickItem & { query?: string };

/** The key of the stored queries, the latest first. */
const RECENT = 'recentQueries';
const MAX_RECENT = 10;
/** The ready-made queries, with their titles. */
const PRESETS = new Map([
  ['-is:noise', 'Hide noise'],
  ['is:problem', 'Problems only'],
  ['is:slow', 'Slow calls'],
  ['is:failed', 'Failed calls'],
  ['took>=1s', 'Calls of a second or more'],
]);

/** A query that ends in a key without its value. */
function isUnfinished(query: string): boolean {
  return /[:=]$/.test(query);
}

function pickQuery(uri: string, recent: string[], initial: string): Promise<string | undefined> {
  const offers: QueryItem[] = [
    { label: 'ready', kind: QuickPickItemKind.Separator },
    ...Array.from(PRESETS, ([query, label]) => ({ label, description: query, query })),
    { label: 'recent', kind: QuickPickItemKind.Separator },
    ...recent.map((query) => ({ label: withoutIcons(query), query })),
  ];
  const pick = window.createQuickPick<QueryItem>();
  Object.assign(pick, {
    title: 'Filter Log',
    placeholder: 'text  /regex/  severity:error  took>=1s  cause:etcd  client:kubelet  after:01:15  -is:noise',
    items: offers,
    matchOnDescription: true,
  });
  const check = async (query: string): Promise<boolean> => {
    const { problem, completions } = await ask('checkQuery', { uri, query });
    // A row's detail is cut at the edge. The prompt wraps, but older editors have none.
    const hasPrompt = 'prompt' in pick;
    if (hasPrompt && pick.value === query) Object.assign(pick, { prompt: withoutLinks(withoutIcons(problem ?? '')) });
    const typed = {
      label: `${problem && !isUnfinished(query) ? '$(error) ' : ''}${withoutIcons(query)}`,
      query,
      alwaysShow: true,
      detail: problem && !hasPrompt ? withoutIcons(problem) : undefined,
    };
    const completed = [
      { label: 'in this log', kind: QuickPickItemKind.Separator },
      ...completions
        .filter((offered) => offered !== query)
        .map((offered) => ({ label: withoutIcons(offered), query: offered, alwaysShow: true })),
    ];
    if (pick.value === query) pick.items = query.trim() ? [typed, ...completed, ...offers] : [...offers, ...completed];
    return problem === null;
  };
  return new Promise((resolve) => {
    // The editor reports a pick by its index, which is wrong if the list was replaced meanwhile.
    // It has the list for a query once that query's row becomes active.
    let listedFor = '';
    pick.onDidChangeActive(([active]) => active === pick.items[0] && (listedFor = active.query ?? ''));
    pick.onDidChangeValue(check);
    pick.onDidAccept(async () => {
      // Enter can come before the list has caught up with what was typed.
      const isCaughtUp = !pick.value.trim() || listedFor === pick.value;
      const query = (isCaughtUp && pick.selectedItems.at(0)?.query) || pick.value;
      if (query && query !== pick.value && isUnfinished(query)) return void (pick.value = query);
      if (!query || !(await check(query))) return;
      resolve(query);
      pick.hide();
    });
    pick.onDidHide(() => {
      resolve(undefined);
      pick.dispose();
    });
    pick.value = initial;
    pick.show();
    if (!initial) void check('');
  });
}

async function filter(given?: string): Promise<void> {
  const editor = logEditor();
  const { uri } = editor.document;
  const recent = context.globalState.get<string[]>(RECENT, []);
  const query = typeof given === 'string' ? given : await pickQuery(uri.toString(), recent, specOf(uri).query ?? '');
  if (!query) return;
  const title = PRESETS.get(query)?.toLowerCase();
  if (!title) await context.globalState.update(RECENT, [...new Set([query, ...recent])].slice(0, MAX_RECENT));
  const spec = { ...partOf(uri), query, title, context: setting('filterContext', 0) };
  await openView({ spec, near: cursorOf(editor) }, { viewColumn: editor.viewColumn });
}

async function filterBy(key: 'client' | 'object' | 'auditId', name: string): Promise<void> {
  const query = (await ask('cursor', cursorOf()))?.[key];
  if (query) await filter(query);
  else say(`This record names no ${name}.`);
}

export const filterCommands = {
  filter,
  async filterByFinding({ query }: TreeRow): Promise<void> {
    const scope = await ask('scope', { uri: shown.uri ?? currentUri() });
    await openView({ spec: { ...wholeOf(scope), query } }, { viewColumn: window.visibleTextEditors.at(0)?.viewColumn });
  },
  filterByClient: () => filterBy('client', 'client'),
  filterByObject: () => filterBy('object', 'object'),
  filterByAuditId: () => filterBy('auditId', 'audit-id'),
};
