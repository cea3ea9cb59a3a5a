// A call's steps, as the timeline shows them.
import { NO_CALL } from '../../analysis/calls/calls';
import { stepsOf } from '../../analysis/calls/details';
import { clip, duration } from '../../base/words';
import { CAUSE_NAMES } from '../../components/terms';
import { toText } from '../../input/source';
import { TraceBlock } from '../../records/klog/trace';
import { Kind } from '../../records/records';
import { sentenceOf } from '../../report/calls';
import type { Doc } from '../doc';
import type { Waterfall } from '../protocol';

/** Up to Kubernetes 1.25 a call has several Trace blocks. All their steps are timed from the call's start. */
export function waterfallOf({ analysis }: Doc, record: number): Waterfall | null {
  const { calls, incident } = analysis;
  const call = calls.of(record);
  if (call === NO_CALL) return null;
  const blocks = calls.recordsOf(call).filter((block) => incident.records.kind[block] === Kind.Trace);
  const steps = blocks.flatMap((block, i) => {
    const trace = TraceBlock.of(incident.textOf(block).text);
    const offsetMs = incident.records.time[block] - trace.totalMs - calls.start[call];
    const cause = incident.evidence.cause[incident.evidence.rowOf(block)];
    const head = { name: clip(toText(trace.name)), depth: -1, startMs: 0, ms: trace.totalMs, cause, spentOn: '' };
    return [...(i > 0 ? [head] : []), ...stepsOf(trace)].map(({ name, depth, startMs, ms, cause, spentOn }) => ({
      name,
      depth: depth + Math.min(i, 1),
      startMs: Math.max(0, startMs + offsetMs),
      ms,
      took: duration(ms),
      cause: CAUSE_NAMES[cause],
      spentOn,
    }));
  });
  return { record: calls.record[call], sentence: sentenceOf(analysis, call), ms: calls.ms[call], steps };
}
