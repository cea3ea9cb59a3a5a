// From the cursor to another record: a related call, a stall or a time.
import type { Position, Range } from 'vscode-languageserver';
import { NO_CALL } from '../../analysis/calls/calls';
import { detailsOf, detailsOfRecord } from '../../analysis/calls/details';
import { relatedCalls } from '../../analysis/calls/related';
import { objectOfRecord } from '../../analysis/history/history';
import { clockOffsetMsOf, MOMENT_HELP, momentOf } from '../../analysis/query/moment';
import { quoted } from '../../analysis/query/syntax';
import { DAY_MS } from '../../base/time';
import { capitalized, dayAndClock, duration } from '../../base/words';
import { toText } from '../../input/source';
import { outcomeOfCall, stallTitle } from '../../report/calls';
import type { Doc } from '../doc';
import { isWhole, type Cursor, type Requests } from '../protocol';
import { ViewDoc } from '../view-doc';

/** Times match within this tolerance, since microseconds are rounded. */
const ROUNDING_MS = 0.0005;
/** 01:15 finds a log that starts at 01:15:23. */
const LEAD_MS = 60_000;

export function cursorAt(doc: Doc, position: Position): Cursor | null {
  const record = doc.recordNear(position);
  if (record === undefined) return null;
  const { analysis } = doc;
  const { incident, calls, clients } = analysis;
  const call = calls.of(record);
  const { request, auditId } = call === NO_CALL ? detailsOfRecord(incident, record) : detailsOf(analysis, call);
  const client = call === NO_CALL ? clients.nameOf(incident.records.client[record]) : clients.ofCall(call);
  const term = (key: string, value = ''): string | undefined => (value ? `${key}:${quoted(value)}` : undefined);
  const object = objectOfRecord(analysis, record);
  return {
    record: call === NO_CALL ? record : calls.record[call],
    time: incident.records.time[record],
    isCall: call !== NO_CALL,
    client: term('client', client),
    object: term('object', request && toText(request.path)),
    auditId: term('audit-id', auditId && toText(auditId)),
    objectName: object && `${object.resource} ${object.namespace ? `${object.namespace}/` : ''}${object.name}`,
  };
}

export function related(doc: Doc, position: Position): Requests['related'][1] {
  const { analysis } = doc;
  const { calls } = analysis;
  const near = doc.recordNear(position);
  const call = near === undefined ? NO_CALL : calls.of(near);
  const stall = analysis.stalls.of(call);
  return (call === NO_CALL ? [] : relatedCalls(analysis, call)).map(({ call: other, relation }) => ({
    record: calls.record[other],
    relation:
      relation === 'Same stall' && stall !== undefined ? `${relation} (${stallTitle(analysis, stall)})` : relation,
    label: detailsOf(analysis, other).title,
    detail: outcomeOfCall(analysis, other),
    when: analysis.incident.clockOf(calls.start[other], true),
  }));
}

/** The first record of the next or previous stall, going round at the ends. */
export function adjacentStall(doc: Doc, position: Position, direction: 1 | -1): number | null {
  const { stalls, calls } = doc.analysis;
  const here = doc.recordNear(position) ?? -1;
  const firsts = stalls.firstCall
    .subarray(0, stalls.length)
    .map((call) => calls.record[call])
    .sort();
  if (direction > 0) return firsts.find((record) => record > here) ?? firsts.at(0) ?? null;
  return firsts.findLast((record) => record < here) ?? firsts.at(-1) ?? null;
}

/** The stamp in a pasted line, behind a view's marker or any other prefix. */
const STAMP_IN_LINE =
  /[IWEF]\d{4} \d\d:\d\d:\d\d\.\d{6}|\d{4}-\d\d-\d\d[T ][\d:]{8}(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?/;

/**
 * The first of `records` at or after the time. A time outside them is refused with their span. A log whose clock was lined
 * up with the others still shows its own stamps, so those find their records too.
 */
export function recordAtTime(doc: Doc, records: Iterable<number>, text: string): number | { problem: string } {
  const { analysis, incident } = doc;
  const timeOf = (stamp = ''): number | undefined => momentOf(stamp, analysis.span, clockOffsetMsOf(analysis));
  const typed = timeOf(text) ?? timeOf(STAMP_IN_LINE.exec(text)?.[0]);
  if (typed === undefined) return { problem: `${capitalized(MOMENT_HELP)}, or paste a stamp from the log.` };
  const wanted = typed - ROUNDING_MS;
  const { time } = incident.records;
  const hasFraction = /:\d\d\.\d{3}/.test(text);
  const isStampedSo = (record: number): boolean => {
    const stamped = incident.sourceOf(record).index.records.time[incident.localOf(record)];
    return Math.abs((stamped % DAY_MS) - (typed % DAY_MS)) < ROUNDING_MS && Math.abs(time[record] - typed) < DAY_MS;
  };
  let [best, first, last] = [-1, Infinity, -Infinity];
  for (const record of records) {
    if (hasFraction && isStampedSo(record)) return record;
    [first, last] = [Math.min(first, time[record]), Math.max(last, time[record])];
    if (time[record] >= wanted && (best < 0 || time[record] < time[best])) best = record;
  }
  if (first > last) return { problem: 'This view has no record.' };
  if (best >= 0 && wanted > first - LEAD_MS) return best;
  const [from, to, asked] = [first, last, typed].map(dayAndClock);
  const what = doc instanceof ViewDoc && !isWhole(doc.spec) ? 'view' : 'log';
  return { problem: `${asked} is ${best < 0 ? 'after' : 'before'} this ${what}, which runs from ${from} to ${to}.` };
}

export function timeSpanned(doc: Doc, range: Range): string | null {
  const { time } = doc.incident.records;
  // A selection of whole lines ends at the start of the next.
  const end =
    range.end.character === 0 && range.end.line > range.start.line
      ? { line: range.end.line - 1, character: 2 ** 30 }
      : range.end;
  const records = doc.recordsIn({ start: range.start, end });
  let [first, last] = [Infinity, -Infinity];
  for (const record of records) [first, last] = [Math.min(first, time[record]), Math.max(last, time[record])];
  return records.length > 1 ? duration(last - first) : null;
}
