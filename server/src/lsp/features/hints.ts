import type { InlayHint, Range } from 'vscode-languageserver';
import type { Analysis } from '../../analysis/analysis';
import { NO_CALL } from '../../analysis/calls/calls';
import { detailsOfRecord } from '../../analysis/calls/details';
import { clip, clock, duration } from '../../base/words';
import { CallFailure, Cause, CAUSE_NAMES } from '../../components/terms';
import { messageStartOf } from '../../records/klog/header';
import { isJson, isRequest, Kind } from '../../records/records';
import type { Doc } from '../doc';

/** VS Code shows this many at a time. */
const MAX_HINTS = 1500;

/** What an audit event says far into its line: when, what, who, and the status. */
function auditWords({ incident }: Analysis, record: number): string[] {
  const { request, title, user = '', status, ms } = detailsOfRecord(incident, record);
  if (!request) return [];
  return [
    `${clock(incident.records.time[record], true)} ${clip(title, 80)}`,
    clip(user, 60),
    status ? String(status) : '',
    ms ? duration(ms) : '',
  ];
}

function callWords({ calls }: Analysis, call: number): string[] {
  if (call === NO_CALL) return [];
  const hasCause = calls.cause[call] !== Cause.Unknown && calls.isSlow(call);
  return [
    hasCause ? `${CAUSE_NAMES[calls.cause[call]]}${calls.isInferred[call] ? '?' : ''}` : '',
    calls.failure[call] === CallFailure.None ? '' : 'failed',
  ];
}

/** A Trace's total time ends its long header, so it is repeated where the message starts. So is the gist of an audit event. */
export function inlayHints(doc: Doc, range: Range): InlayHint[] {
  const { analysis } = doc;
  const { calls, incident } = analysis;
  const { kind, format } = incident.records;
  const isHinted = (record: number): boolean =>
    kind[record] === Kind.Audit || (isRequest(kind[record]) && calls.of(record) !== NO_CALL);
  const hinted = doc.isFlattened ? [] : doc.recordsIn(range).filter(isHinted);
  return hinted.slice(0, MAX_HINTS).flatMap((record) => {
    const placed = doc.place(record);
    const isAudit = kind[record] === Kind.Audit;
    const at = isAudit || isJson(format[record]) ? 0 : messageStartOf(placed.text);
    const words = isAudit
      ? auditWords(analysis, record)
      : [duration(incident.evidence.ms[incident.evidence.rowOf(record)])];
    const label = [...words, ...callWords(analysis, calls.of(record))].filter(Boolean).join(' · ');
    return label ? { position: placed.rangeOf(at, at).start, label, paddingRight: true } : [];
  });
}
