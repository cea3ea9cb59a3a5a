// The ways from the cursor to another record.
import type { Position, Range } from 'vscode-languageserver';
import { NO_CALL } from '../../analysis/calls/calls';
import { detailsOf, detailsOfRecord, sentenceOf, stallTitle } from '../../analysis/calls/details';
import { relatedCalls } from '../../analysis/calls/related';
import { MOMENT_HELP, momentOf } from '../../analysis/query/moment';
import { quoted } from '../../analysis/query/syntax';
import { capitalized, duration } from '../../base/words';
import { toText } from '../../input/source';
import type { Doc } from '../doc';
import type { Cursor, Requests } from '../protocol';
import { ViewDoc } from '../view-doc';

function callAt(doc: Doc, position: Position): number {
  const record = doc.recordNear(position);
  return record === undefined ? NO_CALL : doc.analysis.calls.of(record);
}

export function cursorAt(doc: Doc, position: Position): Cursor | null {
  const record = doc.recordNear(position);
  if (record === undefined) return null;
  const { analysis } = doc;
  const { incident, calls, clients } = analysis;
  const call = calls.of(record);
  const { request, auditId } = call === NO_CALL ? detailsOfRecord(incident, record) : detailsOf(analysis, call);
  const client = call === NO_CALL ? clients.nameOf(incident.records.client[record]) : clients.ofCall(call);
  const term = (key: string, value = ''): string | undefined => (value ? `${key}:${quoted(value)}` : undefined);
  return {
    record: call === NO_CALL ? record : calls.record[call],
    time: incident.records.time[record],
    isCall: call !== NO_CALL,
    client: term('client', client),
    object: term('object', request && toText(request.path)),
    auditId: term('audit-id', auditId && toText(auditId)),
  };
}

export function related(doc: Doc, position: Position): Requests['related'][1] {
  const { analysis } = doc;
  const { calls } = analysis;
  const call = callAt(doc, position);
  const stall = analysis.stalls.of(call);
  return (call === NO_CALL ? [] : relatedCalls(analysis, call)).map(({ call: other, relation }) => ({
    record: calls.record[other],
    relation:
      relation === 'Same stall' && stall !== undefined ? `${relation} (${stallTitle(analysis, stall)})` : relation,
    label: sentenceOf(analysis, other),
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
  return (
    (direction > 0
      ? (firsts.find((record) => record > here) ?? firsts.at(0))
      : (firsts.findLast((record) => record < here) ?? firsts.at(-1))) ?? null
  );
}

/** The first record at or after the time, or else the last. A view is searched in all its slices. */
export function recordAtTime(doc: Doc, text: string): number | { problem: string } {
  const wanted = momentOf(text.trim(), doc.analysis.span);
  if (wanted === undefined) return { problem: `${capitalized(MOMENT_HELP)}.` };
  const { time } = doc.analysis.incident.records;
  const distanceOf = (record: number): number => (time[record] >= wanted ? time[record] - wanted : 1e15 - time[record]);
  let best = -1;
  for (const record of doc instanceof ViewDoc ? doc.selection.records : doc.recordsIn())
    if (best < 0 || distanceOf(record) < distanceOf(best)) best = record;
  return best < 0 ? { problem: 'This view has no record.' } : best;
}

export function timeSpanned(doc: Doc, range: Range): string | null {
  const { time } = doc.analysis.incident.records;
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
