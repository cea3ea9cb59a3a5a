import { clip, duration } from '../base/words';
import type { TraceRow } from '../service/operations/traces';
import { csv } from './csv';
import { batchesOf, json, jsonLines } from './json';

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
  'verb',
  'resource',
  'subresource',
  'namespace',
  'objectName',
];

export function* tracesText(rows: Iterable<TraceRow>, namesFiles: boolean): Generator<string> {
  const line = (start: string, took: string, cause: string, client: string, place: string, request: string): string =>
    `${start.padEnd(12)}  ${took.padStart(8)}  ${cause.padEnd(9)}  ${client.padEnd(28)}  ${place.padEnd(9)}  ${request}\n`;
  let count = 0;
  for (const row of rows) {
    if (count++ === 0) yield line('START', 'TOOK', 'CAUSE', 'CLIENT', 'LINE', 'REQUEST');
    const place = `${namesFiles ? `${clip(row.file)}:` : ''}${row.line}${row.column > 1 ? `:${row.column}` : ''}`;
    const cause = `${row.cause ?? '-'}${row.inferred ? '?' : ''}`;
    const took = row.totalMs === null ? '-' : duration(row.totalMs);
    const request = `${clip(row.request, 140)}${row.failed ? ' (failed)' : ''}`;
    yield line(row.start.slice(-12), took, cause, clip(row.client ?? '-', 28), place, request);
  }
  if (count === 0) yield 'No Trace blocks. From Kubernetes 1.31 they are logged only at -v=2 or more.\n';
}

export function* tracesCsv(rows: Iterable<TraceRow>): Generator<string> {
  yield csv([COLUMNS]);
  for (const batch of batchesOf(rows)) yield csv(batch.map((row) => COLUMNS.map((column) => row[column])));
}

export function* perfetto({ start, events }: { start: string; events: Iterable<object> }): Generator<string> {
  yield `{"displayTimeUnit":"ms","otherData":${json({ start })},"traceEvents":[`;
  yield* jsonLines(events);
  yield '\n]}\n';
}
