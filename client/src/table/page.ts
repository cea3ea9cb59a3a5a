// A table whose rows open in the log. The server groups and sorts, and log text goes in as text nodes only.
import type { StatisticsOptions, Table, TableRow } from '../../../server/src/lsp/protocol';
import { connectToHost, element, part } from '../page-host';
import type { FromPage, ToPage, Topic } from './messages';
import './style.css';

const DIMENSIONS = [
  'client',
  'user',
  'verb',
  'resource',
  'subresource',
  'namespace',
  'name',
  'status',
  'priority',
  'cause',
  'node',
  'time',
];

const host = connectToHost<FromPage, StatisticsOptions & { subject: Topic }>();
const { subject, by = ['client', 'verb'], where = subject?.where ?? '', sort } = host.saved;
const options: StatisticsOptions = { by, where, sort };
const query = part('where') as HTMLInputElement;
const button = part('action') as HTMLButtonElement;
let isStale = false;
let action: Table['action'];
/** By what the rows add to the action, so that the ticks outlast a new table. */
const ticked = new Set<string>();
let ticks: (string | undefined)[] = [];

function ask(changes: Partial<StatisticsOptions> = {}): void {
  host.save(Object.assign(options, changes));
  document.body.ariaBusy = 'true';
  host.post({ type: 'ask', ...options });
}

/** Columns come in the order in which they were ticked. */
function choiceOf(dimension: string): HTMLElement {
  const box = Object.assign(document.createElement('input'), { type: 'checkbox', checked: by.includes(dimension) });
  box.addEventListener('change', () =>
    ask({
      by: [...options.by.filter((own) => own !== dimension), ...(box.checked ? [dimension] : [])],
      sort: options.sort?.key === dimension ? undefined : options.sort,
    }),
  );
  return element('label', '', box, dimension);
}

function headOf({ title, isNumeric = false, sortKey: key }: Table['columns'][number]): HTMLElement {
  const head = element('th', isNumeric ? 'numeric' : '', key ? element('button', '', title) : title);
  if (!key) return head;
  const wasDescending = options.sort?.key === key ? options.sort.isDescending : undefined;
  if (wasDescending !== undefined) head.ariaSort = wasDescending ? 'descending' : 'ascending';
  head.addEventListener('click', () => ask({ sort: { key, isDescending: !(wasDescending ?? !isNumeric) } }));
  return head;
}

function tickedRows(): number[] {
  return Array.from(ticked, (tick) => ticks.indexOf(tick)).filter((row) => row >= 0);
}

function showAction(): void {
  const { length } = tickedRows();
  Object.assign(button, {
    hidden: !action,
    textContent: action?.title,
    disabled: !action || length < action.ticks[0] || length > action.ticks[1],
  });
}

function tickOf(tick: string, name: string): HTMLElement {
  const box = Object.assign(document.createElement('input'), {
    type: 'checkbox',
    checked: ticked.has(tick),
    ariaLabel: `Tick ${name}`,
    tabIndex: -1,
  });
  const cell = element('td', '', box);
  cell.addEventListener('click', (event) => event.stopPropagation());
  box.addEventListener('change', () => {
    ticked[box.checked ? 'add' : 'delete'](tick);
    showAction();
  });
  return cell;
}

/** The lines after a cell's first say more of the same, and are fainter. */
function cellOf(
  text: string,
  { isNumeric, isSparkline }: Table['columns'][number],
  bar: NonNullable<TableRow['bars']>[number] | undefined,
): HTMLElement {
  const [first, ...rest] = text.split('\n');
  const cell = element(
    'td',
    isNumeric ? 'numeric' : isSparkline ? 'sparkline' : '',
    first,
    ...rest.map((line) => element('div', subject?.kind ? 'faint' : '', line)),
  );
  if (!bar) return cell;
  const drawn = element('div', 'bar');
  drawn.style.width = `${bar.size * 100}%`;
  cell.classList.toggle('outlier', bar.standsOut);
  cell.append(drawn);
  return cell;
}

function rowOf({ cells, isMarked, bars, tick }: TableRow, row: number, { columns }: Table): HTMLElement {
  const made = element(
    'tr',
    isMarked ? 'failed' : '',
    ...(tick ? [tickOf(tick, cells[0])] : []),
    ...cells.map((text, i) => cellOf(text, columns[i], bars?.[i])),
  );
  made.tabIndex = row === 0 ? 0 : -1;
  made.addEventListener('click', () => host.post({ type: 'open', row }));
  return made;
}

function showTable(table: Table): void {
  const controls = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('th button, tbody tr')];
  const focused = controls().indexOf(document.activeElement as HTMLElement);
  part('note').textContent = table.note;
  [action, ticks] = [table.action, table.rows.map(({ tick }) => tick)];
  showAction();
  const columns = [...(ticks[0] ? [{ title: '' }] : []), ...table.columns];
  part('head').replaceChildren(...(table.rows.length > 0 ? columns.map(headOf) : []));
  part('sections').replaceChildren(
    ...(table.sections ?? []).flatMap(({ title, items }) => [
      element('h2', '', title),
      element('ul', '', ...items.map((item) => element('li', '', item))),
    ]),
  );
  part('rows').replaceChildren(...table.rows.map((row, i) => rowOf(row, i, table)));
  if (focused >= 0 && document.hasFocus()) controls().at(focused)?.focus({ preventScroll: true });
}

addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  // A log that grows faster than it is counted would never get an answer.
  if (data.type === 'stale') return void (document.body.ariaBusy === 'true' ? (isStale = true) : ask());
  document.body.ariaBusy = 'false';
  showTable(data.type === 'table' ? data.table : { columns: [], rows: [], note: data.text });
  if (isStale) ask();
  isStale = false;
});
addEventListener('keydown', (event) => {
  const row = event.target instanceof HTMLTableRowElement ? event.target : undefined;
  if (event.key === 'Enter') row?.click();
  if (event.key === ' ' && row) {
    row.querySelector('input')?.click();
    event.preventDefault();
  }
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  const next = row
    ? event.key === 'ArrowDown'
      ? row.nextElementSibling
      : row.previousElementSibling
    : part('rows').firstElementChild;
  (next as HTMLElement | null)?.focus();
  event.preventDefault();
});
query.addEventListener('change', () => ask({ where: query.value.trim() }));
query.value = where;
part('by').append(...DIMENSIONS.map(choiceOf));
part('options').hidden = subject?.object !== undefined || subject?.kind === 'survey';
part('by').hidden = subject?.kind !== undefined;
button.addEventListener('click', () => host.post({ type: 'act', rows: tickedRows() }));
ask();
