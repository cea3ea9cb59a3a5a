// Calls as Chrome trace events, which ui.perfetto.dev opens.
import type { Analysis } from '../../analysis/analysis';
import { detailsOf, stepsOf } from '../../analysis/calls/details';
import { stamp } from '../../base/words';
import { CallFailure, CAUSE_NAMES } from '../../components/terms';
import { orderBy } from '../../incident/order';
import { TraceBlock } from '../../records/klog/trace';
import { Kind } from '../../records/records';
import { placeOf } from '../../report/report';
import type { AnalysisResult } from '../result';
import { auditIdOf, headOf } from './traces';
import { checkedTestOf } from './where';

/** Past this many tracks of one client, the search for a free one starts at a new track. */
const MAX_REUSED_TRACKS = 256;

/** `isChosen` is by call. */
function* eventsOf(analysis: Analysis, isChosen: Uint8Array | undefined): Generator<object> {
  const { incident, calls, clients, span } = analysis;
  const micros = (time: number): number => Math.round((time - span[0]) * 1000);
  // Places are quick to find only in the order of the log.
  const [lines, columns] = [new Uint32Array(calls.length), new Float64Array(calls.length)];
  for (let call = 0; call < calls.length; call++)
    ({ line: lines[call], column: columns[call] } = placeOf(incident, calls.record[call]));
  const processes = new Map<string, { pid: number; trackEnds: number[] }>();
  for (const call of orderBy(calls.start.subarray(0, calls.length))) {
    if (isChosen?.[call] === 0) continue;
    const client = clients.ofCall(call) || 'no client';
    const owner = processes.get(client) ?? { pid: processes.size + 1, trackEnds: [] };
    const { pid, trackEnds } = owner;
    if (!processes.has(client)) yield { ph: 'M', name: 'process_name', pid, args: { name: client } };
    processes.set(client, owner);
    const [start, end] = [micros(calls.start[call]), micros(calls.end(call))];
    let tid = 1;
    while (tid <= trackEnds.length && trackEnds[tid - 1] > start)
      tid = tid < MAX_REUSED_TRACKS ? tid + 1 : trackEnds.length + 1;
    trackEnds[tid - 1] = end;

    const record = calls.record[call];
    const trace =
      incident.records.kind[record] === Kind.Trace ? TraceBlock.of(incident.textOf(record).text) : undefined;
    const ownId = trace && auditIdOf(trace);
    const { title, auditId } =
      trace && (ownId || calls.recordsOf(call, 2).length === 1)
        ? { title: headOf(trace).title, auditId: ownId }
        : detailsOf(analysis, call);
    const args = {
      auditId,
      start: stamp(calls.start[call]),
      failed: calls.failure[call] !== CallFailure.None,
      file: incident.sourceOf(record).name,
      line: lines[call],
      column: columns[call],
    };
    yield { ph: 'X', name: title, cat: CAUSE_NAMES[calls.cause[call]], pid, tid, ts: start, dur: end - start, args };
    if (!trace) continue;
    // Slices of one track must nest, and steps overlap: each is cut to fit the slice that it starts in.
    const openEnds = [end];
    for (const step of stepsOf(trace).sort((a, b) => a.startMs - b.startMs || b.ms - a.ms)) {
      const from = Math.min(end, start + Math.round(step.startMs * 1000));
      while (openEnds.length > 1 && openEnds[openEnds.length - 1] <= from) openEnds.pop();
      const to = Math.min(openEnds[openEnds.length - 1], from + Math.round(step.ms * 1000));
      openEnds.push(to);
      const { name, cause, spentOn } = step;
      yield { ph: 'X', name, cat: CAUSE_NAMES[cause], pid, tid, ts: from, dur: to - from, args: { spentOn } };
    }
  }
}

export function* traceEvents(
  result: AnalysisResult,
  where?: string,
): Generator<number, { start: string; events: Iterable<object> }> {
  const { analysis } = result;
  const { calls } = analysis;
  const passes = yield* checkedTestOf(result, where, true);
  const isChosen = passes && new Uint8Array(calls.length).map((_, call) => Number(passes(calls.record[call])));
  return { start: stamp(analysis.span[0]), events: eventsOf(analysis, isChosen) };
}
