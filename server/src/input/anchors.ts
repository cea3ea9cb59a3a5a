// What gives klog away. Every wrapper is found by looking at what surrounds one of these.
import { type Bytes, Char, type Chunk, isDigit } from './source';

export const HEADER = String.raw`[IWEF][01]\d[0-3]\d \d\d:\d\d:\d\d\.\d{6} {1,40}\d{1,10} [^\s\]]{1,200}:\d{1,7}\]`;
const TRACE_LINE = String.raw`Trace\[\d{1,19}\]: `;
// The quotes may be escaped or doubled, any number of times.
const JSON_RECORD = String.raw`\{["\\]{1,16}(?:kind["\\]{1,16}: ?["\\]{1,16}Event|ts["\\]{1,16}: ?\d)`;

const ANCHOR = new RegExp(`${HEADER}|${TRACE_LINE}|${JSON_RECORD}`);
const TEXT_ANCHOR_HERE = new RegExp(`${HEADER}|${TRACE_LINE}`, 'y');

const SITE_COLUMN = 30;
const DIGIT_COLUMNS = Uint8Array.of(1, 2, 3, 4, 6, 7, 9, 10, 12, 13, 15, 20, 28);

export function findAnchor(line: Bytes): number {
  return line.search(ANCHOR);
}

export function isTextAnchorAt(text: Bytes, at: number): boolean {
  TEXT_ANCHOR_HERE.lastIndex = at;
  return TEXT_ANCHOR_HERE.test(text);
}

/**
 * The same answer, sooner, for a line that stands where the line before it had its anchor: there a header's
 * punctuation and the end of its call site are proof enough.
 */
export function isTextAnchorAgain({ text, codes }: Chunk, at: number, to: number): boolean {
  const letter = codes[at];
  const isLetter = letter === Char.UpperI || letter === Char.UpperE || letter === Char.UpperW;
  if (
    isLetter &&
    at + SITE_COLUMN < to &&
    codes[at + 5] === Char.Space &&
    codes[at + 8] === Char.Colon &&
    codes[at + 14] === Char.Dot
  ) {
    let strays = 0;
    for (let i = 0; i < DIGIT_COLUMNS.length; i++)
      strays |= (codes[at + DIGIT_COLUMNS[i]] - Char.Zero) >>> 0 > 9 ? 1 : 0;
    let end = at + SITE_COLUMN;
    while (codes[end] !== Char.CloseBracket && codes[end] > Char.Space && end + 1 < to) end++;
    const isPadded =
      codes[at + 21] === Char.Space && codes[at + 22] === Char.Space && codes[at + SITE_COLUMN - 1] === Char.Space;
    if (strays === 0 && isPadded && codes[end] === Char.CloseBracket && isDigit(codes[end - 1])) return true;
  }
  return isTextAnchorAt(text, at);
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
