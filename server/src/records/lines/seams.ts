// Logs whose line breaks were turned into spaces have their prefixes in the middle of one long line.
import { Char } from '../../input/char';
import { MAX_PREFIX_BYTES, patternOf, type Prefix } from '../../input/prefix';
import { codes, kernel, textAt } from '../bindings/kernel';
import { Anchor, NONE } from '../kernel/memory';
import { LineKind, type Line, type LineSink } from './line';

const PID_COLUMN = 22;
/** A line is searched for others inside it if it has lost its padding, or is longer than this. */
const USUAL_LINE_BYTES = 1000;
/** A header ends within this, and the Trace's marker behind it begins within the next. */
const [HEADER_BYTES, MARKER_BYTES] = [52, 40];

function holdsFurtherLine(from: number, to: number): boolean {
  const anchor = kernel.findAnchor(from + HEADER_BYTES, to);
  const isOwnMarker = codes[anchor] === Char.UpperT && anchor <= from + HEADER_BYTES + MARKER_BYTES;
  return (isOwnMarker ? kernel.findAnchor(anchor + 1, to) : anchor) !== NONE;
}

/** If this klog line is several flattened lines, hands each on and returns true. */
export function splitAtPrefixes(line: Line, prefix: Prefix, sink: Pick<LineSink, 'line'>): boolean {
  const { from, to } = line;
  const isPadded = codes[from + PID_COLUMN] === Char.Space;
  if ((isPadded && to - from <= USUAL_LINE_BYTES) || !holdsFurtherLine(from, to)) return false;
  const seams = /\S/.test(prefix.pattern)
    ? [...textAt(from, to).matchAll(new RegExp(` (?:${prefix.pattern})`, 'g'))]
    : [];
  const isPrefixed = seams.some((seam) => kernel.anchorAt(from + seam.index + seam[0].length, to) !== Anchor.None);
  if (!isPrefixed && isPadded) return false;
  // Words that stand only before the first record are prose and name no stream.
  if (!isPrefixed) line.name = '';
  let start = from;
  for (const seam of [...(isPrefixed ? seams : []), undefined]) {
    line.from = start;
    line.to = seam ? from + seam.index : to;
    line.anchor = kernel.readAnchor(start, line.to);
    sink.line(line, line.anchor === Anchor.None ? LineKind.Plain : LineKind.Klog);
    if (seam) start = from + seam.index + seam[0].length;
  }
  return true;
}

/** The space before the last header that has one, or before the prefix that `prefixAtEnd` finds there. Else `NONE`. */
function lastSeam(from: number, to: number, prefixAtEnd: RegExp): number {
  for (let window = 2048; ; window *= 8) {
    const headers: number[] = [];
    for (let at = Math.max(from + 1, to - window); (at = kernel.findHeader(at + 1, to)) !== NONE;) headers.push(at);
    for (const header of headers.reverse()) {
      const start = Math.max(from + 1, header - MAX_PREFIX_BYTES);
      const found = textAt(start, header).search(prefixAtEnd);
      if (found >= 0) return start + found;
    }
    if (window >= to - from) return NONE;
  }
}

/** Where a line that outgrows its chunk can be cut without harm: before a late klog header and its prefix. Else `NONE`. */
export function cutOfLongLine(from: number, to: number): number {
  const anchor = kernel.findAnchor(from, Math.min(to, from + MAX_PREFIX_BYTES));
  const prefix = anchor === NONE ? '' : textAt(from, anchor);
  const cut = prefix.trim() ? lastSeam(from, to, new RegExp(` ${patternOf(prefix)}$`)) : NONE;
  return cut === NONE ? lastSeam(from, to, / $/) : cut;
}
