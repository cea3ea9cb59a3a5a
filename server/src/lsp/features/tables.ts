// Statistics, a history and messages, as the tables that the extension shows.
import type { TaskOptions } from '../../base/tasks';
import { baseName, capitalized, clip, counted, formatCount, joinParts, listed } from '../../base/words';
import type { Level } from '../../components/terms';
import { entryLines, historyClock } from '../../print/history';
import { markOf, messagesNote, sparkline } from '../../print/messages';
import { clockNamer } from '../../print/places';
import { MEASURE_TITLES, keyText, measureText, measuresOf, type Measure } from '../../print/statistics';
import { api } from '../../service/api';
import type { Doc } from '../doc';
import { nameOfUri } from '../inputs';
import { changeNoteOf } from '../notes';
import type { Sort, Table, TableCell, TableOptions } from '../protocol';

export const MAX_ROWS = 1000;
/** The clients that cost the server most come first. */
const BY_TOTAL: Sort = { key: 'totalMs', isDescending: true };
export const BY_RANK: Sort = { key: 'rank', isDescending: false };
export const RANK = { key: 'rank', title: 'Rank', kind: 'number' } as const;
const MESSAGE_SEVERITIES = ['info', 'warning', 'error', 'fatal'];
const MEASURE_SEVERITIES: Partial<Record<Measure, Level>> = { failed: 'error', rejected: 'warning' };

export function rankCell(index: number): TableCell {
  return { text: formatCount(index + 1), order: index };
}

function severityOfStatus(status: number): Level | undefined {
  return status >= 500 ? 'error' : status >= 400 ? 'warning' : undefined;
}

/** Offers the audit logs in the log's folder that were not joined with it, since only they have every request. */
function offerOf({ context: { scope, offeredAuditLogs } }: Doc): Table['action'] {
  const title = `Include ${listed(offeredAuditLogs.map((uri) => clip(baseName(nameOfUri(uri)), 40)))} from the same folder`;
  return offeredAuditLogs.length > 0
    ? { kind: 'merge', title, ticks: [0, 0], sources: [...scope.sources, ...offeredAuditLogs] }
    : undefined;
}

/** The service sorts, because the order decides which groups the limit leaves out. */
export async function statisticsTable(doc: Doc, options: TableOptions, task: TaskOptions): Promise<Table> {
  const { by, where, sort = BY_TOTAL } = options;
  const stats = await api.stats(task, doc.result, { by, where, sort, limit: MAX_ROWS });
  const measures = measuresOf(stats);
  return {
    columns: [
      ...by.map((key) => ({ key, title: capitalized(key) })),
      ...measures.map((key) => ({ key, title: MEASURE_TITLES[key], kind: 'number' as const })),
    ],
    rows: Array.from(stats.groups, (group) => {
      const keys = by.map((dimension) => keyText(group, dimension));
      const cells: TableCell[] = keys.map((text, i) =>
        by[i] === 'status' ? { text, severity: severityOfStatus(Number(text)) } : { text },
      );
      for (const key of measures)
        cells.push({ text: measureText(group, key), severity: group[key] ? MEASURE_SEVERITIES[key] : undefined });
      const title = `requests: ${keys.filter((key) => key !== '-').join(' ') || 'all'}`;
      return { cells, view: { query: group.query ?? '', title } };
    }),
    sort,
    note: joinParts(
      ' ',
      stats.note,
      stats.omitted > 0 && `Not shown: the last ${counted(stats.omitted, 'group')} in this order.`,
    ),
    warning: changeNoteOf(doc.context),
    action: stats.basis === 'audit' ? undefined : offerOf(doc),
  };
}

export async function historyTable(doc: Doc, { object }: { object: string }, task: TaskOptions): Promise<Table> {
  const [name, namespace] = object.trim().split(/\s+-n\s+/);
  const found = await api.history(task, doc.result, name, namespace);
  const clockOf = historyClock(found);
  const left = found.history.length - MAX_ROWS;
  return {
    columns: [
      { key: 'when', title: 'When' },
      { key: 'who', title: 'Who' },
      { key: 'what', title: 'What', kind: 'lines' },
    ],
    rows: found.history.slice(-MAX_ROWS).map((entry, order) => ({
      cells: [
        { text: clockOf(entry.start), order },
        { text: entry.who },
        { text: entryLines(entry, clockOf).join('\n'), severity: severityOfStatus(entry.status ?? 0) },
      ],
      record: entry.record,
      view:
        entry.query === null
          ? undefined
          : { query: entry.query, title: `${entry.verb ?? 'messages'} of ${found.name}` },
    })),
    sort: { key: 'when', isDescending: false },
    note: joinParts(' ', found.note, left > 0 && `Not shown: the first ${counted(left, 'row')}.`),
    warning: changeNoteOf(doc.context),
    action: offerOf(doc),
  };
}

export async function messagesTable(doc: Doc, { where }: { where: string }, task: TaskOptions): Promise<Table> {
  const found = await api.messages(task, doc.result, { where, limit: MAX_ROWS });
  const clockOf = clockNamer(found.messages.flatMap(({ start, end }) => [start, end]));
  const starts = found.messages.map(({ start }) => start).sort();
  return {
    columns: [
      RANK,
      { key: 'severity', title: 'Severity' },
      { key: 'count', title: 'Count', kind: 'number' },
      { key: 'peak', title: 'Over time', kind: 'sparkline' },
      { key: 'when', title: 'When' },
      { key: 'message', title: 'Message', kind: 'line' },
    ],
    rows: found.messages.map((message, i) => {
      const { severity, count, histogram, start, end, component, template, example, query, id } = message;
      const level = severity === 'info' ? undefined : severity === 'warning' ? severity : 'error';
      const details = [component, markOf(message), example !== template && clip(example, 300)];
      return {
        cells: [
          rankCell(i),
          { text: severity, order: -MESSAGE_SEVERITIES.indexOf(severity), severity: level },
          { text: formatCount(count), order: count },
          { text: sparkline(histogram), order: histogram.indexOf(Math.max(...histogram)), severity: level },
          { text: [...new Set([start, end].map(clockOf))].join('\n'), order: starts.indexOf(start) },
          { text: `${clip(template, 300)}\n${details.filter(Boolean).join(' · ')}` },
        ],
        view: { query, title: `message: ${template}` },
        tick: id,
      };
    }),
    sort: BY_RANK,
    note: joinParts(
      ' ',
      messagesNote(found),
      found.omitted > 0 && `Not shown: the last ${counted(found.omitted, 'message')}.`,
    ),
    warning: changeNoteOf(doc.context),
    action: { kind: 'hide', title: 'Hide in a view', ticks: [1, 200] },
  };
}
