import type { FieldChange } from '../analysis/history/changes';
import { tableLines } from '../base/text';
import { clip, counted, formatCount } from '../base/words';
import type { HistoryEntry, ObjectHistory } from '../service/operations/history';
import { linesOf, page } from './lines';
import { clockNamer, fileNamer } from './places';

const MAX_CHANGES = 8;

const RESULTS: Record<number, string | undefined> = {
  400: 'bad request',
  401: 'unauthorized',
  403: 'forbidden',
  404: 'not found',
  409: 'conflict',
  422: 'invalid',
  429: 'too many requests',
  504: 'timed out',
};

function objectTitle({ resource, group, name, namespace }: ObjectHistory): string {
  return clip(`${resource}${group ? `.${group}` : ''}/${name}${namespace ? ` in ${namespace}` : ''}`, 300);
}

function changeText({ path, from, to }: FieldChange): string {
  const shown = (value: string): string => clip(value, 80) || '""';
  if (to === undefined) return `${clip(path)} changed`;
  if (to === null) return `${clip(path)} removed${from ? `, was ${shown(from)}` : ''}`;
  return `${clip(path)}: ${typeof from === 'string' ? `${shown(from)} → ` : ''}${shown(to)}`;
}

/** What happened with its result, and then a line for each field. */
export function entryLines(entry: HistoryEntry, clockOf: (stamp: string) => string): string[] {
  const { what, status, count, end, changes } = entry;
  const result = status === null ? '' : `: ${status}${status < 400 ? '' : ` ${RESULTS[status] ?? 'failed'}`}`;
  const repeats = count > 1 ? `, ${formatCount(count)} times until ${clockOf(end)}` : '';
  const more = (changes?.length ?? 0) - MAX_CHANGES;
  return linesOf(
    `${what}${result}${changes?.length === 0 ? ', with no change' : ''}${repeats}`,
    changes?.slice(0, MAX_CHANGES).map(changeText),
    more > 0 && `and ${counted(more, 'more field')}`,
  );
}

export function historyText(history: ObjectHistory): string {
  const [nameOf, clockOf] = [fileNamer(history.files), historyClock(history)];
  const rows = history.history.flatMap((entry) => {
    const { start, file, line, who, count, query } = entry;
    const all = query && `all ${formatCount(count)} with: filter '${clip(query, 2000).replaceAll("'", "'\\''")}'`;
    return linesOf(entryLines(entry, clockOf), all).map((text, i) =>
      i === 0 ? [clockOf(start), `${nameOf(file)}:${line}`, who, text] : ['', '', '', `  ${text}`],
    );
  });
  return page(objectTitle(history), tableLines(rows), history.note);
}

export function historyClock({ history }: ObjectHistory): (stamp: string) => string {
  const times = history.flatMap(({ start, end }) => [start, end]);
  return clockNamer(times, true);
}
