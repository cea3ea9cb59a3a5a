// What gives klog away. Every wrapper is found by looking at what surrounds one of these.
import type { Bytes } from './source';

export const HEADER = String.raw`[IWEF][01]\d[0-3]\d \d\d:\d\d:\d\d\.\d{6} {1,40}\d{1,10} [^\s\]]{1,200}:\d{1,7}\]`;
const TRACE_LINE = String.raw`Trace\[\d{1,19}\]: `;
// The quotes may be escaped or doubled, any number of times.
const JSON_RECORD = String.raw`\{["\\]{1,16}(?:kind["\\]{1,16}: ?["\\]{1,16}Event|ts["\\]{1,16}: ?\d)`;

const ANCHOR = new RegExp(`${HEADER}|${TRACE_LINE}|${JSON_RECORD}`);
const TEXT_ANCHOR_HERE = new RegExp(`${HEADER}|${TRACE_LINE}`, 'y');

export function findAnchor(line: Bytes): number {
  return line.search(ANCHOR);
}

export function isTextAnchorAt(text: Bytes, at: number): boolean {
  TEXT_ANCHOR_HERE.lastIndex = at;
  return TEXT_ANCHOR_HERE.test(text);
}

export type JsonKind = 'audit' | 'klog' | 'entry';

/** Whether a JSON object is itself a record. etcd's and other zap logs have a level, which klog's never has. */
export function jsonKindOf(object: Bytes): JsonKind | undefined {
  if (object.includes('"auditID":') && object.includes('"stageTimestamp":')) return 'audit';
  if (/"ts": ?\d/.test(object) && object.includes('"msg":') && !/^\{\s*"level":/.test(object)) return 'klog';
  if (object.includes('"sourceLocation":') && object.includes('"message":')) return 'entry';
  return undefined;
}

/** The index of the first sign of a record in any form, or -1. */
export function findRecord(text: Bytes): number {
  const found = [findAnchor(text), text.search(/"auditID":|"sourceLocation":|"ts": \d/)].filter((at) => at >= 0);
  return found.length > 0 ? Math.min(...found) : -1;
}
