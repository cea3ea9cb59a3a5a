// An object's history as data, and as text.
import type { Analysis } from '../analysis/analysis';
import type { FieldChange } from '../analysis/history/changes';
import type { History, HistoryRow, ObjectName } from '../analysis/history/history';
import { basisOf } from '../analysis/requests/statistics';
import { processNameOf } from '../analysis/runs/summary';
import { clip, counted, figure, stamp } from '../base/words';
import { placeOf, type Place } from './report';
import { tableLines } from './text';
import { quoteOf, whyOf } from './wording/reasons';

export interface HistoryEntry extends Place {
  start: string;
  end: string;
  count: number;
  /** The user and the client of a request, or the process that logged a message. */
  who: string;
  /** The verb with its subresource, or the message. */
  what: string;
  verb: string | null;
  status: number | null;
  changes: FieldChange[] | null;
}

const MAX_CHANGES = 8;
/** The reason is at the end of a message, so a long one is cut and its reason given. */
const MAX_QUOTE = 80;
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

function objectTitle({ resource, name, namespace }: ObjectName): string {
  return clip(`${resource}/${name}${namespace ? ` in ${namespace}` : ''}`, 300);
}

/** At high verbosity a message can hold a whole object. */
function messageOf({ incident }: Analysis, { resource }: ObjectName, record: number): string {
  const why = whyOf(incident.failureOf(record), false);
  const whole = quoteOf(incident, record);
  const quote = why && whole.length > MAX_QUOTE ? `${clip(whole, MAX_QUOTE)} (${why})` : whole;
  return resource === 'secrets' ? quote.replace(/([{[]|\b(?:string)?data\b).*/i, '…') : quote;
}

export function historyEntryOf(analysis: Analysis, object: ObjectName, { records, request }: HistoryRow): HistoryEntry {
  const { incident, runs } = analysis;
  const [first, last] = [records[0], records[records.length - 1]];
  const run = runs.of(first);
  const user =
    request?.user && request.client && request.user !== request.client
      ? `${request.user} (${request.client})`
      : request?.user || request?.client;
  const asked = request && [
    request.verb,
    request.subresource,
    request.isDryRun && '(dry run)',
    request.verb === 'deletecollection' && '(may include it)',
  ];
  return {
    start: stamp(incident.records.time[first]),
    end: stamp(incident.records.time[last]),
    count: records.length,
    who: clip(request ? user || 'unknown' : run ? processNameOf(run) : incident.processOf(first).component.name, 120),
    what: asked ? clip(asked.filter(Boolean).join(' ')) : messageOf(analysis, object, last),
    verb: request?.verb ?? null,
    status: request?.status ?? null,
    changes: request?.changes ?? null,
    ...placeOf(incident, first),
  };
}

function changeText({ path, from, to }: FieldChange): string {
  const shown = (value: string): string => clip(value, 80) || '""';
  if (to === undefined) return `${clip(path)} changed`;
  if (to === null) return `${clip(path)} removed${from ? `, was ${shown(from)}` : ''}`;
  return `${clip(path)}: ${typeof from === 'string' ? `${shown(from)} → ` : ''}${shown(to)}`;
}

/** What happened with its result, and then a line for each field. */
export function entryLines({ what, status, count, end, changes }: HistoryEntry): string[] {
  const result = status === null ? '' : `: ${status}${status < 400 ? '' : ` ${RESULTS[status] ?? 'failed'}`}`;
  const repeats =
    count > 1 ? `, ${figure(count)} times until ${end.slice(-12)}${changes?.length ? '. The last:' : ''}` : '';
  const more = (changes?.length ?? 0) - MAX_CHANGES;
  return [
    `${what}${result}${changes?.length === 0 ? ', with no change' : ''}${repeats}`,
    ...(changes ?? []).slice(0, MAX_CHANGES).map(changeText),
    ...(more > 0 ? [`and ${counted(more, 'more field')}`] : []),
  ];
}

/** What the history lacks, so that an empty one does not pass for a quiet object. */
export function historyNote(analysis: Analysis, { rows, reads }: History): string {
  const basis = basisOf(analysis);
  const hasWrites = rows.some(({ request }) => request?.verb === 'update' || request?.verb === 'patch');
  return [
    rows.length === 0 && (reads > 0 ? 'No change of it is logged.' : 'No record names it.'),
    reads > 0 && `Not shown: ${counted(reads, 'read')}.`,
    basis === 'traces' && 'Without an audit log or access lines, only slow requests are known.',
    basis === 'access' && 'Without an audit log, users and creations are not known.',
    basis === 'audit' &&
      hasWrites &&
      rows.every(({ request }) => !request?.changes) &&
      'The audit log holds no bodies of it, so the changed fields are not known.',
  ]
    .filter(Boolean)
    .join(' ');
}

export function historyText(analysis: Analysis, history: History): string {
  const { incident } = analysis;
  const rows = history.rows.flatMap((row) => {
    const entry = historyEntryOf(analysis, history.object, row);
    const [first, ...fields] = entryLines(entry);
    const record = row.records[0];
    const place = `${clip(incident.labelOf(incident.sourceOf(record)))}:${entry.line}`;
    return [
      [incident.clockOf(incident.records.time[record], true), place, entry.who, first],
      ...fields.map((field) => ['', '', '', `  ${field}`]),
    ];
  });
  const parts = [objectTitle(history.object), tableLines(rows).join('\n'), historyNote(analysis, history)];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
