// Where the rows of an export end, if they are not simply lines.
import { Char } from '../../input/char';
import { readRow } from '../../input/columns';
import type { Layout } from '../../input/layout';
import { columnsIn, type Bytes } from '../../input/source';
import { kernel } from '../bindings/kernel';
import { Anchor } from '../kernel/memory';

/**
 * Gives the end of the row that starts at index `from`, or -1 if the text stops first. One separator byte follows it.
 * `address` is where the text lies.
 */
export type RowEnd = (text: Bytes, from: number, address: number) => number;

function widthOf(text: Bytes, from: number, to: number): number {
  return columnsIn(text, from, text.charCodeAt(to - 1) === Char.Return ? to - 1 : to);
}

function endOfWrappedRow(text: Bytes, from: number, address: number, width: number): number {
  let end = text.indexOf('\n', from);
  const isAnchored = (at: number, to: number): boolean => kernel.anchorAt(address + at, address + to) !== Anchor.None;
  const mayHavePrefix = end >= 0 && !isAnchored(from, end);
  const shapeAt = (at: number): Bytes => text.slice(at, at + 12).replace(/\d/g, '0');
  for (let start = from; end >= 0 && widthOf(text, start, end) === width;) {
    const next = text.indexOf('\n', end + 1);
    if (next < 0) return -1;
    // A line can fill the width by chance. The next one then starts with an anchor or with the same prefix.
    if (isAnchored(end + 1, next) || (mayHavePrefix && shapeAt(end + 1) === shapeAt(from))) break;
    [start, end] = [end + 1, next];
  }
  return end;
}

/** Undefined when a row is simply a line. */
export function rowEndOf({ columns, entryStart, wrapWidth }: Layout): RowEnd | undefined {
  if (columns) return (text, from) => readRow(text, from, columns.delimiter).end;
  if (wrapWidth) return (text, from, address) => endOfWrappedRow(text, from, address, wrapWidth);
  if (!entryStart) return undefined;
  return (text, from, address) => {
    // An entry may hold objects that begin as it does, so the next one is sought only behind it.
    const start = !entryStart.startsWith('\n') && text.startsWith(entryStart, from) ? from : -1;
    const next = text.indexOf(
      entryStart,
      start < 0 ? from + 1 : kernel.endOfValue(address + start, address + text.length) - address,
    );
    return next < 0 || entryStart.startsWith('\n') ? next : next - 1;
  };
}
