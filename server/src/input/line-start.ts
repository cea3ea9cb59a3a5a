// Tells a line's own format from a wrapper around it. One format can be either: k0s writes klog inside logfmt.
import { earliest, type Anchors } from './anchors';
import { knownPayloadIn, payloadAfter, payloadAround, textAround, type Payload } from './payload';
import type { Bytes } from './source';

export interface LineStart {
  /** Where the record's anchor stands, or -1. */
  start: number;
  kind?: 'klog' | 'other';
  /** The quoted text that holds the line, if there is one. */
  payload?: Payload;
}

/** What earlier lines showed of their wrapper, for those that have no anchor. */
interface LearnedWrapper {
  opener: Bytes | undefined;
  keys: Bytes;
}

export const MESSAGE_KEY = /^"?(?:msg|message|log|line)\b/i;
/** Words that introduce a quoted line. A prefix never has them. */
const PROSE = /(?:^| )[A-Za-z]{2,} [a-z]{2,}[ :,]|\b(?:err|error|failed|stderr|output): /i;

/** A row of kubectl's Events, whose message may quote a probe's own log line. */
const EVENT_ROW =
  /^[*>]?\s*(?:(?:\S+\s+)?\d\w*[smhd](?: \(.{1,30}\))?\s+Warning\s+[A-Z]\w+|Warning\s+[A-Z]\w+\s+\d\w*[smhd])\s/;

export function keysOf(logfmt: Bytes): Bytes {
  return logfmt.match(/[\w.-]{1,60}=/g)?.join('') ?? '';
}

export function findLineStart(line: Bytes, anchors: Anchors, { opener, keys }: LearnedWrapper): LineStart {
  const known = knownPayloadIn(line);
  if (known) return { start: -1, payload: known };
  const klog = anchors.findKlog(line);
  const brace = line.search(/\{\s*"/);
  const anchor = anchors.findOther(line);
  const isObject =
    brace >= 0 &&
    earliest(brace, klog, anchor) === brace &&
    !payloadAround(line, brace) &&
    anchors.isRecord(line.slice(brace));
  const start = earliest(klog, isObject ? brace : anchor);
  if (start < 0) return { start, payload: opener ? payloadAfter(line, opener) : undefined };
  if (start > 0 && EVENT_ROW.test(line)) return { start: -1 };
  const payload = payloadAround(line, start);
  if (payload || start === klog) return { start, kind: 'klog', payload };

  if (isObject) return { start, kind: 'other' };

  // Another format's line is a wrapper if its message is a whole line, and not if it only quotes one.
  const inner = earliest(klog, anchors.findOther(line, start + 1));
  const around = inner < 0 ? undefined : payloadAround(line, inner);
  const isWholeLine = around && MESSAGE_KEY.test(around.opener ?? '') && !PROSE.test(line.slice(around.from, inner));
  if (isWholeLine) return { start: inner, payload: around };
  if (klog >= 0 && inner === klog && !around) return { start: klog, kind: 'klog' };
  const next = opener && keys ? payloadAfter(line, opener) : undefined;
  return next && keysOf(textAround(line, next)) === keys ? { start: -1, payload: next } : { start, kind: 'other' };
}
