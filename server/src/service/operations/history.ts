import type { Analysis } from '../../analysis/analysis';
import type { FieldChange } from '../../analysis/history/changes';
import {
  type History,
  historyOf,
  type HistoryRow,
  type ObjectName,
  objectNameOf,
} from '../../analysis/history/history';
import { quoted } from '../../analysis/query/syntax';
import { basisOf } from '../../analysis/requests/statistics';
import { processNameOf } from '../../analysis/runs/summary';
import { UsageError } from '../../base/errors';
import { clip, counted, listed, stamp } from '../../base/words';
import { placeOf } from '../../report/report';
import type { Place } from '../../report/report-types';
import { quoteOf } from '../../report/quote';
import type { AnalysisResult } from '../result';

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
  /** The number of its first record. */
  record: number;
  /** For a folded row, the query that selects all of its records. */
  query: string | null;
}

export interface ObjectHistory {
  files: string[];
  resource: string;
  /** Set where it was given, or had to be chosen. */
  group: string | null;
  name: string;
  namespace: string | null;
  reads: number;
  history: HistoryEntry[];
  note: string;
}

const MAX_QUOTE = 140;

/** At high verbosity a message can hold a whole object. */
function messageOf({ incident }: Analysis, { resource }: ObjectName, record: number): string {
  const quote = quoteOf(incident, record, MAX_QUOTE);
  return resource === 'secrets' ? quote.replace(/([{[]|\b(?:string)?data\b).*/i, '…') : quote;
}

function typedNameOf({ resource, group, name }: ObjectName): string {
  return `${resource}${group ? `.${group}` : ''}/${name}`;
}

function queryOf({ incident }: Analysis, object: ObjectName, first: number): string {
  const { line, column } = placeOf(incident, first);
  const place = `${incident.labelOf(incident.sourceOf(first))}:${line}${column > 1 ? `:${column}` : ''}`;
  return `history:${quoted(`${object.namespace ? `${object.namespace}/` : ''}${typedNameOf(object)}@${place}`)}`;
}

function whoOf({ incident, runs }: Analysis, { records: [first], request }: HistoryRow): string {
  const run = runs.of(first);
  if (!request) return run ? processNameOf(run) || run.process.file : incident.processOf(first).component.name;
  const { user, client, impersonated } = request;
  const caller = user && client && user !== client ? `${user} (${client})` : user || client || 'unknown';
  return impersonated ? `${caller} as ${impersonated}` : caller;
}

function whatOf({ verb, subresource, isDryRun }: NonNullable<HistoryRow['request']>): string {
  const words = [verb, subresource, isDryRun && '(dry run)', verb === 'deletecollection' && '(may include it)'];
  return clip(words.filter(Boolean).join(' '));
}

function historyEntryOf(analysis: Analysis, object: ObjectName, row: HistoryRow): HistoryEntry {
  const { incident } = analysis;
  const { records, request } = row;
  const [first, last] = [records[0], records[records.length - 1]];
  return {
    start: stamp(incident.records.time[first]),
    end: stamp(incident.records.time[last]),
    count: records.length,
    who: clip(whoOf(analysis, row), 200),
    what: request ? whatOf(request) : messageOf(analysis, object, last),
    verb: request?.verb ?? null,
    status: request?.status ?? null,
    changes: request?.changes ?? null,
    ...placeOf(incident, first),
    record: first,
    query: records.length > 1 ? queryOf(analysis, object, first) : null,
  };
}

/** What the history lacks, so that an empty one does not pass for a quiet object. */
function historyNote(analysis: Analysis, { rows, reads, groups, object }: History): string {
  const basis = basisOf(analysis);
  const hasWrites = rows.some(({ request }) => request?.verb === 'update' || request?.verb === 'patch');
  const lacksBodies = basis === 'audit' && hasWrites && rows.every(({ request }) => !request?.changes);
  const others = groups.filter((group) => group !== object.group);
  const sentences = [
    rows.length === 0 && (reads > 0 ? 'No change of it is logged.' : 'No record names it.'),
    reads > 0 && `Not shown: ${counted(reads, 'read')}.`,
    groups.length > 1 && `There is also ${listed(others.map((group) => typedNameOf({ ...object, group })))}.`,
    basis === 'traces' && 'Without an audit log or access lines, only slow requests are known.',
    basis === 'access' && 'Without an audit log, users and creations are not known.',
    lacksBodies && 'The audit log holds no bodies of it, so the changed fields are not known.',
  ];
  return sentences.filter(Boolean).join(' ');
}

/** `typed` is RESOURCE/NAME. */
export function* history(
  { analysis }: AnalysisResult,
  typed: string,
  namespace?: string,
): Generator<number, ObjectHistory> {
  const asked = objectNameOf(typed, namespace);
  if (!asked)
    throw new UsageError(
      `"${clip(typed)}" is no object: write RESOURCE/NAME, as in pods/cart, and its namespace after -n`,
    );
  const found = yield* historyOf(analysis, asked);
  const { object, namespaces, groups, rows, reads } = found;
  if (object.group === undefined && groups.length > 1)
    throw new UsageError(
      `${clip(typed)} is in the API groups ${listed(groups, 10)}: choose one, as in ${object.resource}.${groups[0]}/${object.name}`,
    );
  if (namespaces.length > 1)
    throw new UsageError(`${clip(typed)} is in the namespaces ${listed(namespaces, 10)}: choose one with -n`);
  return {
    files: analysis.incident.sources.map(({ name }) => name),
    resource: object.resource,
    group: object.group ?? null,
    name: object.name,
    namespace: object.namespace ?? null,
    reads,
    history: rows.map((row) => historyEntryOf(analysis, object, row)),
    note: historyNote(analysis, found),
  };
}
