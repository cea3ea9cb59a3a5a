import { stringify } from 'csv-stringify/sync';
import type { Analysis } from '../analysis/analysis';
import { NO_CALL } from '../analysis/calls/calls';
import { traceIn } from '../analysis/calls/details';
import { clip, duration, printable, stamp } from '../base/words';
import { CallFailure, CAUSE_NAMES } from '../components/terms';
import { toText } from '../input/source';
import { Kind } from '../records/records';
import { placeOf, SCHEMA_VERSION, type Place } from '../report/report';
import { print } from './output';
import { batchesOf, jsonLines } from './json-lines';
import { perfetto } from './perfetto';
import { auditIdOf, titleOf } from './trace-titles';

interface TraceRow extends Place {
  id: string;
  name: string;
  totalMs: number | null;
  auditId: string | null;
  start: string;
  request: string;
  client: string | null;
  cause: string | null;
  inferred: boolean;
  failed: boolean;
}

const COLUMNS: (keyof TraceRow)[] = [
  'start',
  'totalMs',
  'name',
  'request',
  'client',
  'cause',
  'inferred',
  'failed',
  'id',
  'auditId',
  'file',
  'line',
  'column',
];

function* rowsOf({ incident, calls, clients }: Analysis): Generator<TraceRow> {
  for (let record = 0; record < incident.records.length; record++) {
    if (incident.records.kind[record] !== Kind.Trace) continue;
    const { text } = incident.textOf(record);
    const trace = traceIn(text);
    const call = calls.of(record);
    const { file, line, column } = placeOf(incident, record);
    yield {
      id: text.slice(trace.idFrom, trace.idTo),
      name: toText(trace.name),
      totalMs: Number.isNaN(trace.totalMs) ? null : trace.totalMs,
      auditId: auditIdOf(trace) ?? null,
      file,
      line,
      column,
      start: stamp(incident.records.time[record] - (trace.totalMs || 0)),
      request: titleOf(trace),
      client: (call !== NO_CALL && clients.ofCall(call)) || null,
      cause: call === NO_CALL || calls.isStream(call) ? null : CAUSE_NAMES[calls.cause[call]],
      inferred: call !== NO_CALL && calls.isInferred[call] === 1,
      failed: call !== NO_CALL && calls.failure[call] !== CallFailure.None,
    };
  }
}

function* asTable(analysis: Analysis): Generator<string> {
  const line = (place: string, start: string, took: string, cause: string, client: string, request: string): string =>
    `${start.padEnd(12)}  ${took.padStart(8)}  ${cause.padEnd(9)}  ${client.padEnd(28)}  ${place.padEnd(9)}  ${request}\n`;
  let count = 0;
  for (const row of rowsOf(analysis)) {
    if (count++ === 0) yield line('LINE', 'START', 'TOOK', 'CAUSE', 'CLIENT', 'REQUEST');
    const place = `${analysis.incident.sources.length > 1 ? `${clip(row.file)}:` : ''}${row.line}${row.column > 1 ? `:${row.column}` : ''}`;
    const cause = `${row.cause ?? '-'}${row.inferred ? '?' : ''}`;
    yield line(
      place,
      row.start.slice(-12),
      row.totalMs === null ? '-' : duration(row.totalMs),
      cause,
      clip(row.client ?? '-', 28),
      `${row.request}${row.failed ? ' (failed)' : ''}`,
    );
  }
  if (count === 0) yield 'No Trace blocks. From Kubernetes 1.31 they are logged only at -v=2 or more.\n';
}

function* asJson(analysis: Analysis): Generator<string> {
  yield `{"schemaVersion":${SCHEMA_VERSION},"traces":[`;
  yield* jsonLines(rowsOf(analysis));
  yield '\n]}\n';
}

function* asCsv(analysis: Analysis): Generator<string> {
  const options = { escape_formulas: true, cast: { string: printable, boolean: String } };
  yield stringify([COLUMNS]);
  for (const rows of batchesOf(rowsOf(analysis)))
    yield stringify(
      rows.map((row) => COLUMNS.map((column) => row[column])),
      options,
    );
}

export const TRACE_FORMATS = { table: asTable, json: asJson, csv: asCsv, perfetto };

export function printTraces(analysis: Analysis, format: keyof typeof TRACE_FORMATS): Promise<void> {
  return print(TRACE_FORMATS[format](analysis));
}
