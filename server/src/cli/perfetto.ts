// Calls as Chrome trace events, which ui.perfetto.dev opens.
import type { Analysis } from '../analysis/analysis';
import { detailsOf, stepsOf, traceIn } from '../analysis/calls/details';
import { stamp } from '../base/words';
import { CallFailure, CAUSE_NAMES } from '../components/terms';
import { orderBy } from '../incident/order';
import { Kind } from '../records/records';
import { placeOf } from '../report/report';
import { json } from './output';

/** Past this many tracks of one client, the search for a free one starts at a new track. */
const MAX_REUSED_TRACKS = 256;

function* eventsOf(analysis: Analysis): Generator<object> {
  const { incident, calls, clients, span } = analysis;
  const micros = (time: number): number => Math.round((time - span[0]) * 1000);
  const processes = new Map<string, { pid: number; trackEnds: number[] }>();
  for (const call of orderBy(calls.start.subarray(0, calls.length))) {
    const client = clients.ofCall(call) || 'no client';
    const owner = processes.get(client) ?? { pid: processes.size + 1, trackEnds: [] };
    const { pid, trackEnds } = owner;
    if (!processes.has(client)) yield { ph: 'M', name: 'process_name', pid, args: { name: client } };
    processes.set(client, owner);
    const [start, end] = [micros(calls.start[call]), micros(calls.end(call))];
    const free = trackEnds.slice(0, MAX_REUSED_TRACKS).findIndex((trackEnd) => trackEnd <= start);
    const tid = (free < 0 ? trackEnds.length : free) + 1;
    trackEnds[tid - 1] = end;

    const record = calls.record[call];
    const { title, auditId } = detailsOf(analysis, call);
    const args = {
      auditId,
      start: stamp(calls.start[call]),
      failed: calls.failure[call] !== CallFailure.None,
      ...placeOf(incident, record),
    };
    yield { ph: 'X', name: title, cat: CAUSE_NAMES[calls.cause[call]], pid, tid, ts: start, dur: end - start, args };
    if (incident.records.kind[record] !== Kind.Trace) continue;
    // Slices of one track must nest, and steps overlap: each is cut to fit the slice that it starts in.
    const openEnds = [end];
    for (const step of stepsOf(traceIn(incident.textOf(record).text)).sort(
      (a, b) => a.startMs - b.startMs || b.ms - a.ms,
    )) {
      const from = Math.min(end, start + Math.round(step.startMs * 1000));
      while (openEnds.length > 1 && openEnds[openEnds.length - 1] <= from) openEnds.pop();
      const to = Math.min(openEnds[openEnds.length - 1], from + Math.round(step.ms * 1000));
      openEnds.push(to);
      yield {
        ph: 'X',
        name: step.name,
        cat: CAUSE_NAMES[step.cause],
        pid,
        tid,
        ts: from,
        dur: to - from,
        args: { spentOn: step.spentOn },
      };
    }
  }
}

export function* perfetto(analysis: Analysis): Generator<string> {
  let separator = '';
  yield `{"displayTimeUnit":"ms","otherData":${json({ start: stamp(analysis.span[0]) })},"traceEvents":[`;
  for (const event of eventsOf(analysis)) {
    yield `${separator}\n${json(event)}`;
    separator = ',';
  }
  yield '\n]}\n';
}
