// Where lines end and begin: at line breaks, under a prefix, or at the spaces that a flattened log has in their place.
import { Char } from '../../input/char';
import { MARKER } from '../klog/syntax';
import { startOfHeader } from './header';
import { ANY_DIGIT, MORE_DIGITS, NONE, TEMPLATE } from './memory';
import {
  afterDigits,
  beforeDigits,
  byteAt,
  digitLanes,
  firstLane,
  firstOtherLane,
  has,
  isDigitAt,
  lanesOf,
  oddLanes,
  VECTOR_BYTES,
  vectorAt,
} from './text';

/** A bit for each odd byte and each closing bracket, which is how both a header and a Trace's marker end. */
function stopsAt(at: i32): i32 {
  const bytes = vectorAt(at);
  return i8x16.bitmask(v128.or(oddLanes(bytes), lanesOf(bytes, Char.CloseBracket)));
}

function nextStop(from: i32): i32 {
  let at = from;
  let stops = 0;
  while ((stops = stopsAt(at) | (stopsAt(at + VECTOR_BYTES) << VECTOR_BYTES)) == 0) at += 2 * VECTOR_BYTES;
  return at + ctz(stops);
}

function startOfMarker(bracket: i32): i32 {
  const start = beforeDigits(bracket) - MARKER.length;
  return byteAt(bracket + 1) == Char.Colon && has(start, MARKER) ? start : NONE;
}

/** What `mayBeDecorated` in `input/escapes.ts` looks for. */
function isDecoration(at: i32): boolean {
  const code = byteAt(at);
  if (code == Char.Hash) return byteAt(at + 1) == Char.Zero;
  return code == 0 || code == Char.Escape || code == 0xa0 || code == 0xbb || code == 0x8b;
}

/** The break or the space that ends the line. `NONE` if it is decorated, or another starts within it where none may. */
export function endOfLine(from: i32, isFlattened: boolean, isInBlock: boolean): i32 {
  let stop = nextStop(from);
  for (; byteAt(stop) != Char.Newline && byteAt(stop) != Char.Return; stop = nextStop(stop + 1)) {
    if (isDecoration(stop)) return NONE;
    if (byteAt(stop) != Char.CloseBracket || !isDigitAt(stop - 1)) continue;
    const start = max(isInBlock ? startOfMarker(stop) : NONE, startOfHeader(stop));
    if (start != NONE) return isFlattened && start > from && byteAt(start - 1) == Char.Space ? start - 1 : NONE;
  }
  return isFlattened ? NONE : stop;
}

/** The start of the line after the one that ends at `to`. A lone CR gives `NONE`. */
export function nextLine(to: i32): i32 {
  if (byteAt(to) != Char.Return) return to + 1;
  return byteAt(to + 1) == Char.Newline ? to + 2 : NONE;
}

/** Where the text starts on the line at `from`, if its prefix fits the template. Else `NONE`. */
export function afterPrefix(from: i32, templateLength: i32): i32 {
  let at = from;
  for (let i = 0; i < templateLength;) {
    const wanted = v128.load(TEMPLATE + i);
    const bytes = vectorAt(at);
    const isWild = lanesOf(wanted, ANY_DIGIT);
    const fitting = min(
      firstOtherLane(v128.bitselect(digitLanes(bytes), i8x16.eq(bytes, wanted), isWild)),
      templateLength - i,
    );
    at += fitting;
    i += fitting;
    if (fitting == VECTOR_BYTES || i == templateLength) continue;
    if (load<u8>(TEMPLATE + i++) != MORE_DIGITS) return NONE;
    at = afterDigits(at);
  }
  return at;
}

/** Whether a flattened record holds what `NEXT_LINE` in `../flattened.ts` takes for the start of a foreign line. */
export function hidesForeignLine(from: i32, to: i32): boolean {
  for (let at = from; at < to;) {
    const bytes = vectorAt(at);
    const colons = v128.and(lanesOf(bytes, Char.Colon), lanesOf(vectorAt(at + 1), Char.Space));
    const lane = firstLane(v128.or(colons, lanesOf(bytes, Char.OpenBrace)));
    const stop = at + lane;
    const isHit = lane < VECTOR_BYTES && stop < to;
    if (isHit && (has(stop, '{"level":"') || has(stop - 5, 'panic: ') || has(stop - 7, 'SIGQUIT: '))) return true;
    at += min(lane + 1, VECTOR_BYTES);
  }
  return false;
}
