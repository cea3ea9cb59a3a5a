// What the status item, the findings tree and the timeline show.
import { NO_CALL } from '../../analysis/calls/calls';
import { stepsOf, traceIn } from '../../analysis/calls/details';
import { baseName, clip, duration, listed } from '../../base/words';
import { CAUSE_NAMES } from '../../components/terms';
import { toText } from '../../input/source';
import { Kind } from '../../records/records';
import { sentenceOf } from '../../report/wording/calls';
import { sentence } from '../../report/wording/words';
import type { Doc } from '../doc';
import { nameOfUri } from '../inputs';
import type { ProblemListing } from '../listing';
import { goneNoteOf } from '../notes';
import type { Summary, Waterfall } from '../protocol';
import { isListedElsewhere, problemsOf, underlineOf } from './diagnostics';
import { headingsOf } from './outline';

export function summaryOf(doc: Doc, listing: ProblemListing): Summary {
  const { verdict, analysis } = doc.result;
  return {
    name: listed(doc.context.roots.map((root) => clip(baseName(nameOfUri(root))))),
    roots: [...doc.context.roots],
    status: verdict.status,
    verdict: verdict.text,
    state: verdict.state.map(({ text, record, isWell }) => ({ label: sentence(text).slice(0, -1), record, isWell })),
    timeline: verdict.timeline.map(({ text, record, kind, time }) => ({
      label: text,
      record,
      kind,
      time: analysis.incident.clockOf(time),
    })),
    leading: verdict.leading,
    severity: verdict.severity,
    findings: verdict.findings.map(
      ({ id, causedBy, code, severity, record, message, detail, nextStep, leads, count }) => ({
        id,
        causedBy,
        code,
        severity,
        record,
        message,
        detail,
        check: causedBy === null ? nextStep : undefined,
        hasLeads: leads !== undefined && count > 1,
      }),
    ),
    marks: (listing.key === '' ? [] : problemsOf(doc).kept)
      .filter((problem) => isListedElsewhere(doc, problem, listing))
      .map(({ record, level }) => ({ range: underlineOf(doc, record), severity: level })),
    headings: headingsOf(doc),
    gone: goneNoteOf(doc.context),
    isFlattened: doc.isFlattened,
    span: analysis.span,
  };
}

/** Up to 1.25 a call has several blocks, and the steps of all are laid on its time. */
export function waterfallOf({ analysis }: Doc, record: number): Waterfall | null {
  const { calls, incident } = analysis;
  const call = calls.of(record);
  if (call === NO_CALL) return null;
  const blocks = calls.recordsOf(call).filter((own) => incident.records.kind[own] === Kind.Trace);
  const steps = blocks.flatMap((block, i) => {
    const trace = traceIn(incident.textOf(block).text);
    const offsetMs = incident.records.time[block] - trace.totalMs - calls.start[call];
    const head = {
      name: clip(toText(trace.name)),
      depth: -1,
      startMs: 0,
      ms: trace.totalMs,
      cause: incident.evidence.cause[incident.evidence.rowOf(block)],
      spentOn: '',
    };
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
  return {
    record: calls.record[call],
    sentence: sentenceOf(analysis, call),
    start: calls.start[call],
    ms: calls.ms[call],
    steps,
  };
}
