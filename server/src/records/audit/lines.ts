// Finds the audit events in a line: one event, or the batch that the webhook backend sends.
import { QUOTE } from '../../input/anchors';
import { Char } from '../../input/char';
import type { Bytes } from '../../input/source';
import { ABSENT, fields, pathOf } from '../bindings/fields';
import { codes, kernel, textAt } from '../bindings/kernel';
import { NONE } from '../kernel/memory';
import { stampAt, type Stamp } from '../stamp';

export const AUDIT_ANCHOR = String.raw`\{${QUOTE}kind${QUOTE}: ?${QUOTE}Event${QUOTE}`;

const [ID, STAGE, STAGE_TIME, ITEMS] = ['auditID', 'stage', 'stageTimestamp', 'items'].map((key) => pathOf(key));
/** In 2017 events had only `timestamp`. */
const TIMES = [STAGE_TIME, pathOf('timestamp')];

/** For a text that may be no whole object. An event that is cut at the size limit has lost its times, which come after its objects. */
export function isAuditObject(object: Bytes): boolean {
  return object.includes('"auditID":') && (object.includes('"stage":') || object.includes('"stageTimestamp":'));
}

function nextObject(from: number, to: number): number {
  let at = from;
  while (at < to && codes[at] !== Char.OpenBrace) at++;
  return at;
}

export interface EventSink {
  /** The stamp is when its stage was reached. There is none if it is damaged before that. */
  event(from: number, to: number, stamp: Stamp | undefined): void;
}

function handOn(from: number, to: number, sink: EventSink): void {
  const time = fields.readJson(from, to).findAny(TIMES);
  sink.event(from, to, stampAt(fields.from(time), fields.to(time)));
}

function handOnEach(from: number, to: number, sink: EventSink): void {
  for (let at = nextObject(from, to), end; at < to; at = nextObject(end, to))
    handOn(at, (end = kernel.endOfValue(at, to)), sink);
}

/** False if the JSON line holds no event. */
export function readEvents(from: number, to: number, sink: EventSink): boolean {
  const { end } = fields.readJson(from, to);
  if (fields.has(ID) && (fields.has(STAGE) || fields.has(STAGE_TIME))) {
    // Joining files that lack their last line feed puts two events on a line.
    if (end === NONE || nextObject(end, to) === to) handOn(from, to, sink);
    else handOnEach(from, to, sink);
    return true;
  }
  const items = fields.find(ITEMS);
  if (items === ABSENT || !isAuditObject(textAt(from, to))) return false;
  handOnEach(fields.from(items), fields.to(items), sink);
  return true;
}
