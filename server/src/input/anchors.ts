// An anchor is the text by which a record's first line is known. Every wrapper is found from what surrounds one.
import { Char } from './char';
import { isDigit, type Bytes } from './source';

export const HEADER = String.raw`[IWEF][01]\d[0-3]\d \d\d:\d\d:\d\d\.\d{6} {1,40}\d{1,10} [^\s\]]{1,200}:\d{1,7}\]`;
const TRACE_LINE = String.raw`Trace\[\d{1,19}\]: `;
/** A quote as it stands inside any number of payloads, which escape or double it. */
export const QUOTE = String.raw`["\\]{1,16}`;

const ANCHOR = new RegExp(`${HEADER}|${TRACE_LINE}`);
const TEXT_ANCHOR_HERE = new RegExp(`${HEADER}|${TRACE_LINE}`, 'y');

const ESCAPED_BREAK = new RegExp(String.raw`\\n(?:${HEADER}|${TRACE_LINE})`);

const SITE_COLUMN = 30;

/** Where a klog header or a line of a Trace block begins, or -1. */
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

/** What `records/` tells the reader of the line formats besides klog text. */
export interface OtherFormats {
  /** Where the first anchor of any of them begins, from `from` on, or -1. */
  findAnchor(line: Bytes, from?: number): number;
  /** Whether a JSON object is a record that can be no wrapper, with its keys in whatever order. */
  isRecord(object: Bytes): boolean;
  /** The first key that only a JSON record has, or -1. It finds the records of a document that is laid out in lines. */
  findKey(text: Bytes): number;
}

export function earliest(...indexes: number[]): number {
  return indexes.reduce((first, at) => (at >= 0 && (first < 0 || at < first) ? at : first), -1);
}

/** The index of the first sign of a record in any form, or -1. */
export function findRecord(text: Bytes, formats: OtherFormats): number {
  return earliest(findAnchor(text), formats.findAnchor(text), formats.findKey(text));
}
