// Most lines of a log only continue a record, and they come in stretches that can be passed at once.
import { Char } from '../../input/char';
import { endsBlock, readMarker } from './header';
import { endOfLine } from './lines';
import { Anchor, Slot } from './memory';
import { byteAt, put, taken } from './text';

function continues(end: i32, to: i32, traceId: i32): boolean {
  if (traceId < 0) return byteAt(end + 1) == Char.Tab;
  return !endsBlock(end) && readMarker(end + 1, to) != Anchor.None && taken(Slot.TraceId) == traceId;
}

/**
 * The end of the lines behind the line feed at `from` that have this Trace's id, or else begin with a tab.
 * It stops before one that is not whole, needs cleaning, or opens a value.
 */
export function endOfContinuation(from: i32, to: i32, traceId: i32): i32 {
  let end = from;
  let lines = 0;
  while (continues(end, to, traceId)) {
    const next = endOfLine(end + 1, to);
    const last = byteAt(next - 1);
    const isClean = taken(Slot.MayBeDecorated) == 0 && last != Char.Space && last != Char.Return && last != Char.Less;
    if (next == to || byteAt(next) != Char.Newline || !isClean) break;
    end = next;
    lines++;
  }
  put(Slot.Lines, lines);
  return end;
}
