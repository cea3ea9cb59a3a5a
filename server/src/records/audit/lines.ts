// Finds the audit events in a line: one event, or the batch that the webhook backend sends.
import { QUOTE } from '../../input/anchors';
import { bareValue, elementsOf, membersOf, type Span } from '../../input/json';
import type { Bytes } from '../../input/source';
import { readStamp, type Stamp } from '../stamp';

export const AUDIT_ANCHOR = String.raw`\{${QUOTE}kind${QUOTE}: ?${QUOTE}Event${QUOTE}`;

const BATCH = /^\{\s*"(?:kind": ?"EventList|apiVersion": ?"audit[^"]*",\s*"(?:items|kind": ?"EventList)|items)"/;

/** An event that is cut at the size limit has lost its times, which come after its objects. */
export function isAuditObject(object: Bytes): boolean {
  return object.includes('"auditID":') && (object.includes('"stage":') || object.includes('"stageTimestamp":'));
}

export function eventsIn(line: Bytes): Span[] {
  const items = BATCH.test(line) ? membersOf(line, [0, line.length]).get('items') : undefined;
  return items ? elementsOf(line, items) : [[0, line.length]];
}

/** When its stage was reached. In 2017 events had only `timestamp`. */
export function stampOfEvent(event: Bytes): Stamp | undefined {
  // A key in an object that the event holds could pass for its own.
  const usual = event.includes('Object":') ? undefined : /"stageTimestamp": ?"([^"]{1,40})"/.exec(event)?.[1];
  if (usual) return readStamp(usual);
  const members = membersOf(event, [0, event.length]);
  return readStamp(bareValue(event, members.get('stageTimestamp') ?? members.get('timestamp')));
}
