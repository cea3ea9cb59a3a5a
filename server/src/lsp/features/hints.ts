import type { InlayHint, Range } from 'vscode-languageserver';
import { NO_CALL } from '../../analysis/calls/calls';
import { duration } from '../../base/words';
import { CallFailure, Cause, CAUSE_NAMES } from '../../components/terms';
import { messageStartOf } from '../../records/klog/header';
import { isJson, isRequest } from '../../records/records';
import type { Doc } from '../doc';

/** VS Code shows this many at a time. */
const MAX_HINTS = 1500;

/** A Trace's total time ends its long header, so it is repeated where the message starts. */
export function inlayHints(doc: Doc, range: Range): InlayHint[] {
  const { calls, incident } = doc.analysis;
  const timed = doc.isFlattened
    ? []
    : doc.recordsIn(range).filter((record) => isRequest(incident.records.kind[record]) && calls.of(record) !== NO_CALL);
  return timed.slice(0, MAX_HINTS).map((record) => {
    const call = calls.of(record);
    const placed = doc.place(record);
    const at = isJson(incident.records.format[record]) ? 0 : messageStartOf(placed.text);
    const cause =
      calls.cause[call] === Cause.Unknown || !calls.isSlow(call)
        ? ''
        : `${CAUSE_NAMES[calls.cause[call]]}${calls.isInferred[call] ? '?' : ''}`;
    const words = [
      duration(incident.evidence.ms[incident.evidence.rowOf(record)]),
      cause,
      calls.failure[call] === CallFailure.None ? '' : 'failed',
    ];
    return { position: placed.rangeOf(at, at).start, label: words.filter(Boolean).join(' · '), paddingRight: true };
  });
}
