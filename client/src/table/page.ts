// A table whose rows open in the log: its options, its ticks and its keys.
import type { Sort, Table, TableOptions } from '../../../server/src/lsp/protocol';
import { connectToHost, element, part } from '../page-host';
import { barsOf, milestonesOf } from './bring-ups';
import type { FromPage, ToPage, Topic } from './messages';
import { cellOf, headOf, sortedRows } from './rows';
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

const host = connectToHost<FromPage, TableOptions & { subject: Topic; ticks: string[] }>();
const { subject, by = ['client', 'verb'], where = subject?.where ?? '', sort } = host.saved;
const isStatistics = !subject?.kind && !subject?.object;
const options: TableOptions = { by, where, sort };
const query = part('where') as HTMLInputElement;
/** Keyed by each row's `tick`, not its index, so that the ticks outlast a search. */
const ticked = new Set(host.saved.ticks);
let isStale = false;
let shown: Table | undefined;

function ask(changes: Partial<TableOptions> = {}): void {
  host.save(Object.assign(options, changes));
  document.body.ariaBusy = 'true';
  host.post({ type: 'ask', ...options });
}

/** Statistics may have more groups than are shown, so the server sorts those. */
function sortBy(chosen: Sort): void {
  if (isStatistics) return ask({ sort: chosen });
  host.save(Object.assign(options, { sort: chosen }));
  showRows();
}

function checkbox(checked: boolean, onChange: (isChecked: boolean) => void): HTMLInputElement {
  const box = Object.assign(document.createElement('input'), { type: 'checkbox', checked });
  box.addEventListener('change', () => onChange(box.checked));
  return box;
}

/** Columns come in the order in which they were ticked. */
function choiceOf(dimension: string): HTMLElement {
  const box = checkbox(by.includes(dimension), (isChecked) => {
    const others = options.by.filter((other) => other !== dimension);
    const kept = options.sort?.key === dimension ? undefined : options.sort;
    ask({ by: isChecked ? [...others, dimension] : others, sort: kept });
  });
  return element('label', '', box, dimension);
}

function showTicks(): void {
  const { action } = shown ?? {};
  const { size } = ticked;
  host.save({ ticks: [...ticked] });
  Object.assign(part('untick'), { hidden: size === 0, textContent: `Untick ${size}` });
  Object.assign(part('action'), {
    hidden: !action,
    textContent: action?.title,
    disabled: !action || size < action.ticks[0] || size > action.ticks[1],
  });
}

function tickOf(tick: string, row: number): HTMLElement {
  const box = checkbox(ticked.has(tick), (isChecked) => {
    ticked[isChecked ? 'add' : 'delete'](tick);
    showTicks();
  });
  const cell = element('td', 'tick', Object.assign(box, { ariaLabel: `Tick row ${row + 1}`, tabIndex: -1 }));
  cell.addEventListener('click', (event) => event.stopPropagation());
  return cell;
}

function showRows(): void {
  const controls = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('th button, tbody tr')];
  const focused = controls().indexOf(document.activeElement as HTMLElement);
  const table = shown?.rows.length ? shown : undefined;
  for (const id of ['head', 'rows']) part(id).replaceChildren();
  showTicks();
  if (!table) return;
  const { columns, rows } = table;
  const order = options.sort ?? table.sort;
  if (rows[0].tick) part('head').append(element('th', 'tick'));
  part('head').append(...columns.map((column) => headOf(column, order, sortBy)));
  for (const [place, row] of sortedRows(table, order).entries()) {
    const { cells, tick } = rows[row];
    const made = element('tr', '', ...cells.map((cell, i) => cellOf(cell, columns[i])));
    if (tick) made.prepend(tickOf(tick, place));
    made.tabIndex = place === 0 ? 0 : -1;
    made.addEventListener('click', () => host.post({ type: 'open', row }));
    part('rows').append(made);
  }
  if (focused >= 0 && document.hasFocus()) controls().at(focused)?.focus({ preventScroll: true });
}

function showAnswer(table: Table | undefined, problem?: string): void {
  shown = table;
  // A survey has all of its rows, so a run that is not among them is gone.
  if (table && subject?.kind === 'survey')
    for (const tick of ticked) if (!table.rows.some((row) => row.tick === tick)) ticked.delete(tick);
  part('note').textContent = table?.note ?? '';
  part('warning').textContent = problem ?? table?.warning ?? '';
  part('warning').className = problem ? 'error' : 'warning';
  const lists = (table?.sections ?? []).flatMap(({ title, items }) => [
    element('h2', '', title),
    element('ul', '', ...items.map((item) => element('li', '', item))),
  ]);
  const bringUps = table?.bringUps;
  part('sections').replaceChildren(...(bringUps ? [...barsOf(bringUps), ...lists, ...milestonesOf(bringUps)] : lists));
  showRows();
}

addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  // Asking again cancels the pending request, so a log that grows quickly would never get an answer.
  if (data.type === 'stale') return void (document.body.ariaBusy === 'true' ? (isStale = true) : ask());
  document.body.ariaBusy = 'false';
  if (data.type === 'table') showAnswer(data.table);
  else showAnswer(undefined, data.text);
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
  const sibling = event.key === 'ArrowDown' ? 'nextElementSibling' : 'previousElementSibling';
  const next = row ? row[sibling] : part('rows').firstElementChild;
  (next as HTMLElement | null)?.focus();
  event.preventDefault();
});
query.addEventListener('change', () => ask({ where: query.value.trim() }));
query.value = where;
part('by').append(...DIMENSIONS.map(choiceOf));
part('by').hidden = !isStatistics;
query.hidden = !isStatistics && subject?.kind !== 'messages';
part('again').hidden = subject?.kind !== 'survey';
part('again').addEventListener('click', () => host.post({ type: 'again' }));
part('action').addEventListener('click', () => host.post({ type: 'act', ticks: [...ticked] }));
part('untick').addEventListener('click', () => {
  ticked.clear();
  showRows();
});
ask();
