import type { Analysis } from '../../analysis/analysis';
import { NO_CALL } from '../../analysis/calls/calls';
import { type Details, detailsOfTrace, stepsOf } from '../../analysis/calls/details';
import { select } from '../../analysis/view';
import { rowsWith } from '../../base/lists';
import { stamp } from '../../base/words';
import { CAUSE_NAMES, CallFailure } from '../../components/terms';
import { toText } from '../../input/source';
import { auditIdsIn } from '../../records/audit-id';
import { HashCache } from '../../records/bindings/hash-cache';
import { TraceBlock } from '../../records/klog/trace';
import { Kind } from '../../records/records';
import type { Place } from '../../report/report-types';
import { placeOf } from '../../report/report';
import type { AnalysisResult } from '../result';
import { checkedTestOf, hintOf } from './where';
import { roundedMs } from '../../base/time';

export interface TraceStep {
  name: string;
  /** Counted from 0, for a step of the block itself. */
  depth: number;
  /** False for a nested Trace. */
  isStep: boolean;
  /** Since the block began. */
  startMs: number;
  durationMs: number;
  cause: string;
}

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
  verb: string | null;
  resource: string | null;
  subresource: string | null;
  namespace: string | null;
  /** `name` is that of the Trace. */
  objectName: string | null;
  steps?: TraceStep[];
}

const heads = new HashCache<Pick<Details, 'title' | 'request'>>();

/** Thousands of blocks are of one request, so it is worked out once. */
export function headOf(trace: TraceBlock): Pick<Details, 'title' | 'request'> {
  const known = heads.get(trace.headHash);
  if (known) return known;
  const { title, request } = detailsOfTrace(trace, Infinity);
  return heads.set(trace.headHash, { title, request });
}

/** That of its header, or else the first in its steps. */
export function auditIdOf({ auditId, text }: TraceBlock): string | undefined {
  const use = auditId ? undefined : auditIdsIn(text).at(0);
  return toText(use ? text.slice(use.from, use.to) : auditId) || undefined;
}

/** The Trace blocks that match, in the order of the log, and why there are none. */
export function* blocksWhere(
  result: AnalysisResult,
  where = '',
): Generator<number, { records: Uint32Array; hint: string }> {
  const { kind, length } = result.incident.records;
  const all = Uint32Array.from(rowsWith(kind, [Kind.Trace], 0, length));
  const passes = yield* checkedTestOf(result, where, true);
  const records = passes ? yield* select(all, passes, 0) : all;
  const hasMissed = records.length === 0 && all.length > 0;
  return { records, hint: hasMissed ? `No Trace block matches. ${yield* hintOf(result, where)}`.trim() : '' };
}

export function traceStepsOf(trace: TraceBlock): TraceStep[] {
  return stepsOf(trace, Infinity).map(({ name, depth, isStep, startMs, ms, cause }) => ({
    name,
    depth,
    isStep,
    startMs: roundedMs(startMs),
    durationMs: roundedMs(ms),
    cause: CAUSE_NAMES[cause],
  }));
}

export function traceRowOf({ incident, calls, clients }: Analysis, record: number, trace: TraceBlock): TraceRow {
  const call = calls.of(record);
  const { file, line, column } = placeOf(incident, record);
  const { title, request } = headOf(trace);
  const partOf = (part: string | undefined): string | null => (part ? toText(part) : null);
  return {
    id: trace.text.slice(trace.idFrom, trace.idTo),
    name: toText(trace.name),
    totalMs: Number.isNaN(trace.totalMs) ? null : trace.totalMs,
    auditId: auditIdOf(trace) ?? null,
    file,
    line,
    column,
    start: stamp(incident.records.time[record] - (trace.totalMs || 0)),
    request: title,
    client: (call !== NO_CALL && clients.wholeNameOf(call)) || null,
    cause: call === NO_CALL || calls.isStream(call) ? null : CAUSE_NAMES[calls.cause[call]],
    inferred: call !== NO_CALL && calls.isInferred[call] === 1,
    failed: call !== NO_CALL && calls.failure[call] !== CallFailure.None,
    verb: partOf(request?.verb),
    resource: partOf(request?.resource),
    subresource: partOf(request?.subresource),
    namespace: partOf(request?.namespace),
    objectName: partOf(request?.name),
  };
}

export function* traces(
  result: AnalysisResult,
  { where, withSteps }: { where?: string; withSteps?: boolean },
): Generator<number, { fileCount: number; hint: string; traces: Iterable<TraceRow> }> {
  const { analysis, incident } = result;
  const { records, hint } = yield* blocksWhere(result, where);
  function* rows(): Generator<TraceRow> {
    for (const record of records) {
      const trace = TraceBlock.of(incident.textOf(record).text);
      const row = traceRowOf(analysis, record, trace);
      if (withSteps) row.steps = traceStepsOf(trace);
      yield row;
    }
  }
  return { fileCount: incident.sources.length, hint, traces: rows() };
}
