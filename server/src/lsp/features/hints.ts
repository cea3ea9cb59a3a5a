// Inlay hints that sum up a Trace or an audit event, whose outcome is otherwise far to the right or lines below.
import { InlayHintKind, type InlayHint, type Position, type Range } from 'vscode-languageserver';
import type { Analysis } from '../../analysis/analysis';
import { NO_CALL } from '../../analysis/calls/calls';
import { detailsOfRecord } from '../../analysis/calls/details';
import { clip, clock, duration } from '../../base/words';
import { CallFailure, Cause, CAUSE_NAMES } from '../../components/terms';
import { Format, isRequest, Kind } from '../../records/records';
import type { Doc } from '../doc';
import { STAMP_BYTES } from '../view-lines';

/** VS Code shows this many at a time. */
const MAX_HINTS = 1500;
/** A line up to the end of its first stamp. */
const STAMP = /^[ -z]*?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)? /;
/** Further to the right, a summary would be out of sight. */
const STAMP_COLUMNS = 40;
/** Between the Explorer and the minimap of a window 1,280 pixels wide. A summary's letters are narrower than the log's. */
const COLUMNS_IN_SIGHT = 88;
const LETTERS_PER_COLUMN = 1.35;
const MIN_REQUEST = 30;

/** Where our words go on a record's line: behind the stamp, so that the stamps stay in line, if that ends within `columns`. */
export function labelPlaceOf(doc: Doc, record: number, columns: number): { position: Position; isAfterStamp: boolean } {
  if (doc.isFlattened) {
    const at = doc.incident.records.format[record] === Format.Klog ? STAMP_BYTES : 0;
    return { position: doc.place(record).rangeOf(at, at).start, isAfterStamp: at > 0 };
  }
  const character = STAMP.exec(doc.lineStartOf(record, columns))?.[0].length ?? 0;
  return { position: { line: doc.extentOf(record).start.line, character }, isAfterStamp: character > 0 };
}

export function isOverTarget(analysis: Analysis, call: number): boolean {
  return call !== NO_CALL && analysis.calls.isSlow(call) && analysis.calls.ms[call] >= analysis.targetMsOf(call);
}

function hintOf(doc: Doc, record: number): InlayHint[] {
  const { analysis } = doc;
  const { calls, clients, incident } = analysis;
  const { request, title, user = '', status, ms } = detailsOfRecord(incident, record);
  const call = calls.of(record);
  if (!request && call === NO_CALL) return [];
  const { position, isAfterStamp } = labelPlaceOf(doc, record, STAMP_COLUMNS);
  const hasFailed = call !== NO_CALL && calls.failure[call] !== CallFailure.None;
  const hasCause = call !== NO_CALL && calls.cause[call] !== Cause.Unknown && calls.isSlow(call);
  const outcome = [
    isAfterStamp ? '' : clock(incident.records.time[record], true),
    [hasFailed && 'failed', status].filter(Boolean).join(' '),
    ms ? duration(ms) : '',
    hasCause ? `${CAUSE_NAMES[calls.cause[call]]}${calls.isInferred[call] ? '?' : ''}` : '',
  ].filter(Boolean);
  const who = clip(user.replace('system:serviceaccount:', '') || (call === NO_CALL ? '' : clients.ofCall(call)), 40);
  const column = doc.isFlattened ? 0 : position.character;
  const room = Math.floor((COLUMNS_IN_SIGHT - column) * LETTERS_PER_COLUMN) - [...outcome, '', who].join(' · ').length;
  const label = [...outcome, clip(title, Math.max(MIN_REQUEST, room)), who].filter(Boolean).join(' · ');
  // The protocol has two kinds of hint, and editors colour each in its own way.
  const kind = hasFailed ? InlayHintKind.Parameter : isOverTarget(analysis, call) ? InlayHintKind.Type : undefined;
  return [{ position, label, kind, paddingRight: true }];
}

export function inlayHints(doc: Doc, range: Range): InlayHint[] {
  const { calls, incident } = doc.analysis;
  const { kind } = incident.records;
  return doc
    .recordsIn(range)
    .filter((record) => kind[record] === Kind.Audit || (isRequest(kind[record]) && calls.of(record) !== NO_CALL))
    .slice(0, MAX_HINTS)
    .flatMap((record) => hintOf(doc, record));
}
