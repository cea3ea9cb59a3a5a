// Statistics and an object's history, as the tables that the extension shows.
import type { Analysis } from '../../analysis/analysis';
import { historyOf, objectNameOf } from '../../analysis/history/history';
import { whyNoMatch } from '../../analysis/query/advice';
import { parseQuery } from '../../analysis/query/query';
import { DIMENSIONS, statisticsOf, type Dimension, type Group } from '../../analysis/requests/statistics';
import { capitalized, counted, listed } from '../../base/words';
import { entryLines, historyEntryOf, historyNote } from '../../report/history';
import { keyText, MEASURE_TITLES, MEASURES, measuresOf, measureText, noteOn, queryOf } from '../../report/statistics';
import type { AnalysisResult } from '../../service/result';
import type { StatisticsOptions, Table } from '../protocol';

const MAX_ROWS = 1000;

function orderBy({ key, isDescending }: NonNullable<StatisticsOptions['sort']>): (a: Group, b: Group) => number {
  const measure = key === 'time' ? 'start' : MEASURES.find((own) => own === key);
  const textOf = (group: Group): string => keyText(group, key as Dimension);
  return (a, b) =>
    (isDescending ? -1 : 1) * (measure ? (a[measure] ?? -1) - (b[measure] ?? -1) : textOf(a).localeCompare(textOf(b)));
}

export function* statisticsTable(
  { analysis, recordsOfFinding }: AnalysisResult,
  { by: asked, where, sort }: StatisticsOptions,
): Generator<number, Table> {
  const by = asked.flatMap((name) => DIMENSIONS.filter((known) => known === name));
  const statistics = yield* statisticsOf(analysis, {
    by,
    where: where ? parseQuery(where)(analysis, recordsOfFinding) : undefined,
  });
  const { groups } = statistics;
  const measures = measuresOf(statistics);
  if (sort) groups.sort(orderBy(sort));
  const hint = where && groups.length === 0 ? yield* whyNoMatch(analysis, recordsOfFinding, where) : '';
  const left = groups.length - MAX_ROWS;
  return {
    columns: [
      ...by.map((sortKey) => ({ title: capitalized(sortKey), sortKey })),
      ...measures.map((sortKey) => ({ title: MEASURE_TITLES[sortKey], sortKey, isNumeric: true })),
    ],
    rows: groups.slice(0, MAX_ROWS).map((group) => ({
      cells: [...by.map((own) => keyText(group, own)), ...measures.map((own) => measureText(group, own))],
      query: `${queryOf(statistics, group)} ${where}`.trim(),
      hasFailed: group.failed > 0,
    })),
    note: [noteOn(statistics), hint, left > 0 && `Not shown: the last ${counted(left, 'group')} in this order.`]
      .filter(Boolean)
      .join(' '),
  };
}

export function* historyTable(analysis: Analysis, typed: string): Generator<number, Table> {
  const [name, namespace] = typed.trim().split(/\s+-n\s+/);
  const object = objectNameOf(name, namespace);
  if (!object) throw new Error(`"${typed}" is no object: write RESOURCE/NAME, as in pods/cart -n shop.`);
  const history = yield* historyOf(analysis, object);
  if (history.namespaces.length > 1)
    throw new Error(`${name} is in the namespaces ${listed(history.namespaces, 10)}: choose one with -n.`);
  const { incident } = analysis;
  const left = history.rows.length - MAX_ROWS;
  return {
    columns: [{ title: 'When' }, { title: 'Who' }, { title: 'What' }],
    rows: history.rows.slice(-MAX_ROWS).map((row) => {
      const entry = historyEntryOf(analysis, history.object, row);
      const [record] = row.records;
      return {
        cells: [incident.clockOf(incident.records.time[record], true), entry.who, entryLines(entry).join('\n    ')],
        record,
        hasFailed: (entry.status ?? 0) >= 400,
      };
    }),
    note: [historyNote(analysis, history), left > 0 && `Not shown: the first ${counted(left, 'row')}.`]
      .filter(Boolean)
      .join(' '),
  };
}
