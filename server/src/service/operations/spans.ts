// Trace blocks with all that a tracing backend needs of them: their times in UTC, their process and their call.
import type { Analysis } from '../../analysis/analysis';
import { NO_CALL } from '../../analysis/calls/calls';
import { detailsOf } from '../../analysis/calls/details';
import { UNKNOWN } from '../../components/registry';
import { errorOf } from '../../incident/classify/trace-classification';
import { toText } from '../../input/source';
import { HashCache } from '../../records/bindings/hash-cache';
import { traceFields } from '../../records/klog/fields';
import { TraceBlock } from '../../records/klog/trace';
import { Kind } from '../../records/records';
import type { AnalysisResult } from '../result';
import { blocksWhere, headOf, traceRowOf, traceStepsOf, type TraceRow, type TraceStep } from './traces';

/** What tells a block from all others: its id is random, and may come again. */
export interface BlockKey {
  id: string;
  /** Since the epoch, in UTC. */
  endMicros: number;
}

export interface TimedBlock extends BlockKey {
  row: TraceRow;
  /** Up to 1.25 storage and webhooks log blocks of their own. This is the block of the call that they are part of. */
  parent?: BlockKey;
  /** `error` is empty for a step that failed without saying why. */
  steps: (TraceStep & { error?: string })[];
  process: Record<'name' | 'version' | 'node' | 'namespace' | 'pod', string | undefined>;
  http: Record<'method' | 'url' | 'agent' | 'address' | 'protocol', string | undefined>;
  user?: string;
  status?: number;
  error?: string;
}

const METHODS: Record<string, string | undefined> = {
  get: 'GET',
  list: 'GET',
  watch: 'GET',
  create: 'POST',
  update: 'PUT',
  patch: 'PATCH',
  delete: 'DELETE',
};

const knownHttp = new HashCache<TimedBlock['http']>();

function httpOf(trace: TraceBlock): TimedBlock['http'] {
  const { request } = headOf(trace);
  const [url, agent, address] = [request?.path, request?.agent, request?.address].map((part) => part && toText(part));
  const protocol = request && traceFields(trace.slice(trace.head.fieldsFrom, trace.head.fieldsTo)).get('protocol');
  return { method: METHODS[request?.verb ?? ''], url, agent, address, protocol };
}

function* blocksOf(analysis: Analysis, records: Uint32Array): Generator<TimedBlock> {
  const { incident, calls, runs } = analysis;
  const { time, kind } = incident.records;
  const toUtc = incident.clock.zone.converter();
  const isChosen = new Uint8Array(incident.records.length);
  for (const record of records) isChosen[record] = 1;
  // By call: the offset to UTC. Its blocks share one, since a child's parent id holds the parent's time.
  const offsets = new Float32Array(calls.length).fill(NaN);
  for (const record of records) {
    const call = calls.of(record);
    const main = call === NO_CALL ? record : calls.record[call];
    const isAlone = call === NO_CALL || calls.recordsOf(call, 2).length === 1;
    const offsetMs =
      isAlone || Number.isNaN(offsets[call]) ? Math.round(toUtc(time[record]) - time[record]) : offsets[call];
    if (!isAlone) offsets[call] = offsetMs;
    const endMicrosOf = (block: number): number => Math.round((time[block] + offsetMs) * 1000);
    const details = isAlone ? undefined : detailsOf(analysis, call);
    const hasParent = main !== record && kind[main] === Kind.Trace && isChosen[main] === 1;
    const parentId = hasParent ? /Trace\[(\d+)\]/.exec(incident.textOf(main).text)?.[1] : undefined;

    const trace = TraceBlock.of(incident.textOf(record).text);
    const row = traceRowOf(analysis, record, trace);
    if (details?.auditId) row.auditId = toText(details.auditId);
    const steps = traceStepsOf(trace).map((step, i) => {
      const error = errorOf(trace, trace.items[i]);
      return error === undefined ? step : { ...step, error: toText(error) };
    }) as TimedBlock['steps'];
    const run = runs.of(record);
    const { node, namespace, pod, component: named } = incident.processOf(record);
    const component = run?.component ?? named;
    const name = component === UNKNOWN ? undefined : component.name;
    yield {
      row,
      id: row.id,
      endMicros: endMicrosOf(record),
      parent: parentId === undefined ? undefined : { id: parentId, endMicros: endMicrosOf(main) },
      steps,
      process: { name, version: run?.version ?? undefined, node, namespace, pod },
      http: knownHttp.get(trace.headHash) ?? knownHttp.set(trace.headHash, httpOf(trace)),
      user: details?.user,
      status: details?.status,
      error: details?.error || steps.find(({ error }) => error)?.error,
    };
  }
}

export function* spans(
  result: AnalysisResult,
  where?: string,
): Generator<number, { isZoneAssumed: boolean; hint: string; blocks: Iterable<TimedBlock> }> {
  const { records, hint } = yield* blocksWhere(result, where);
  const isZoneAssumed = records.length > 0 && !result.incident.clock.isKnown;
  return { isZoneAssumed, hint, blocks: blocksOf(result.analysis, records) };
}
