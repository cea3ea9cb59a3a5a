// What gives klog away. Every wrapper is found by looking at what surrounds one of these.
import { Char } from './char';
import { type Bytes, isDigit } from './source';

export const HEADER = String.raw`[IWEF][01]\d[0-3]\d \d\d:\d\d:\d\d\.\d{6} {1,40}\d{1,10} [^\s\]]{1,200}:\d{1,7}\]`;
const TRACE_LINE = String.raw`Trace\[\d{1,19}\]: `;
// The quotes may be escaped or doubled, any number of times.
const JSON_RECORD = String.raw`\{["\\]{1,16}(?:kind["\\]{1,16}: ?["\\]{1,16}Event|ts["\\]{1,16}: ?\d)`;

const ANCHOR = new RegExp(`${HEADER}|${TRACE_LINE}|${JSON_RECORD}`);
const TEXT_ANCHOR_HERE = new RegExp(`${HEADER}|${TRACE_LINE}`, 'y');

const ESCAPED_BREAK = new RegExp(String.raw`\\n(?:${HEADER}|${TRACE_LINE})`);

const SITE_COLUMN = 30;

export function findAnchor(line: Bytes): number {
  return line.search(ANCHOR);
}

/** Whether `\n` stands for the breaks between this line's records, with no double quotes around them. */
export function hasEscapedBreaks(line: Bytes): boolean {
  const at = line.search(ESCAPED_BREAK);
  return at >= 0 && (line.slice(0, at).match(/(?<!\\)"/g)?.length ?? 0) % 2 === 0;
}

export function isHeaderAt(text: Bytes, at: number): boolean {
  return text[at] !== 'T' && isTextAnchorAt(text, at);
}

export function isTextAnchorAt(text: Bytes, at: number): boolean {
  TEXT_ANCHOR_HERE.lastIndex = at;
  return TEXT_ANCHOR_HERE.test(text);
}

/** A header as klog pads it, told by its punctuation without a regular expression. False says nothing. */
export function isPaddedHeaderAt(codes: Uint8Array, at: number): boolean {
  const { length } = codes;
  if (at + SITE_COLUMN >= length) return false;
  const letter = codes[at];
  if (letter !== Char.UpperI && letter !== Char.UpperE && letter !== Char.UpperW) return false;
  const hasClock =
    isDigit(codes[at + 1]) &&
    codes[at + 5] === Char.Space &&
    codes[at + 8] === Char.Colon &&
    codes[at + 14] === Char.Dot;
  const hasPid =
    isDigit(codes[at + 20]) &&
    codes[at + 21] === Char.Space &&
    isDigit(codes[at + 28]) &&
    codes[at + 29] === Char.Space;
  let end = at + SITE_COLUMN;
  while (end + 1 < length && codes[end] !== Char.CloseBracket && codes[end] > Char.Space) end++;
  return hasClock && hasPid && codes[end] === Char.CloseBracket && isDigit(codes[end - 1]);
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
