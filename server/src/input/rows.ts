import { findAnchor, HEADER } from './anchors';
import { Char } from './char';
import { readRow } from './columns';
import { endOfValue } from './json';
import type { Layout } from './layout';
import { MAX_PREFIX_BYTES, patternOf } from './prefix';
import { columnsIn, type Bytes } from './source';

/** Gives the end of the row that starts at `from`, or -1 if the text stops first. One separator byte follows it. */
export type RowEnd = (text: Bytes, from: number) => number;

function widthOf(text: Bytes, from: number, to: number): number {
  return columnsIn(text, from, text.charCodeAt(to - 1) === Char.Return ? to - 1 : to);
}

function endOfWrappedRow(text: Bytes, from: number, width: number): number {
  let end = text.indexOf('\n', from);
  const anchor = end < 0 ? -1 : findAnchor(text.slice(from, end));
  const shapeAt = (at: number): Bytes => text.slice(at, at + 12).replace(/\d/g, '0');
  for (let start = from; end >= 0 && widthOf(text, start, end) === width;) {
    const next = text.indexOf('\n', end + 1);
    if (next < 0) return -1;
    // A line can fill the width by chance. The next one then starts with an anchor or with the same prefix.
    if (findAnchor(text.slice(end + 1, next)) === 0 || (anchor !== 0 && shapeAt(end + 1) === shapeAt(from))) break;
    [start, end] = [end + 1, next];
  }
  return end;
}

/** Undefined when a row is simply a line. */
export function rowEndOf({ columns, entryStart, wrapWidth }: Layout): RowEnd | undefined {
  if (columns) return (text, from) => readRow(text, from, columns.delimiter).end;
  if (wrapWidth) return (text, from) => endOfWrappedRow(text, from, wrapWidth);
  if (!entryStart) return undefined;
  return (text, from) => {
    // An entry may hold objects that begin as it does, so the next one is sought only behind it.
    const start = !entryStart.startsWith('\n') && text.startsWith(entryStart, from) ? from : -1;
    const next = text.indexOf(entryStart, start < 0 ? from + 1 : endOfValue(text, start, text.length));
    return next < 0 || entryStart.startsWith('\n') ? next : next - 1;
  };
}

function lastMatchOf(text: Bytes, pattern: RegExp): number {
  for (let window = 2048; ; window *= 8) {
    let last = -1;
    pattern.lastIndex = Math.max(1, text.length - window);
    for (let found; (found = pattern.exec(text));) last = found.index;
    if (last >= 0 || window >= text.length) return last;
  }
}

const INNER_HEADER = new RegExp(` (?=${HEADER})`, 'g');

/** Where a line that outgrows its chunk can be cut without harm: before a late klog header and its prefix. Else -1. */
export function cutOfLongLine(text: Bytes): number {
  const prefix = text.slice(0, Math.max(0, findAnchor(text.slice(0, MAX_PREFIX_BYTES))));
  const cut = prefix.trim() ? lastMatchOf(text, new RegExp(` (?=${patternOf(prefix)}${HEADER})`, 'g')) : -1;
  return cut >= 0 ? cut : lastMatchOf(text, INNER_HEADER);
}
