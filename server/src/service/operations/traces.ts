import type { Analysis } from '../../analysis/analysis';
import { NO_CALL } from '../../analysis/calls/calls';
import { traceIn } from '../../analysis/calls/details';
import { stamp } from '../../base/words';
import { CAUSE_NAMES, CallFailure } from '../../components/terms';
import { toText } from '../../input/source';
import { Kind } from '../../records/records';
import type { Place } from '../../report/report';
import { placeOf } from '../../report/report';
import { auditIdOf, titleOf } from '../../report/trace-titles';
import type { AnalysisResult } from '../result';

export interface TraceRow extends Place {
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

export function* traces({
  analysis,
}: AnalysisResult): Generator<number, { fileCount: number; traces: Iterable<TraceRow> }> {
  yield 0;
  return { fileCount: analysis.incident.sources.length, traces: rowsOf(analysis) };
}
