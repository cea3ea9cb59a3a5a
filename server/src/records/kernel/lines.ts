// Where a line ends, and where its prefix does.
import { Char } from '../../input/char';
import { ANY_DIGIT, MORE_DIGITS, NONE, Slot } from './memory';
import { afterDigits, byteAt, digitLanes, firstOtherLane, lanesOf, put, VECTOR_BYTES, vectorAt } from './text';

/** A bit for each byte up to `#`, less the common space and quote, and for each beyond ASCII. */
function oddBitsAt(at: i32): i32 {
  const bytes = vectorAt(at);
  return i8x16.bitmask(v128.or(i8x16.lt_s(bytes, i8x16.splat(i8(Char.Space))), lanesOf(bytes, Char.Hash)));
}

/** A byte of a colour, a no-break or zero-width space, a byte order mark, a crash's NULs or syslog's `#012`. */
function isDecoration(at: i32): boolean {
  const code = byteAt(at);
  if (code == Char.Hash) return byteAt(at + 1) == Char.Zero;
  return code == 0 || code == Char.Escape || code == 0xa0 || code == 0xbb || code == 0x8b;
}

/** The line feed or lone CR that ends the line, or `to`. */
export function endOfLine(from: i32, to: i32): i32 {
  let isDecorated = false;
  let at = from;
  while (at < to) {
    const odd = oddBitsAt(at) | (oddBitsAt(at + VECTOR_BYTES) << VECTOR_BYTES);
    if (odd == 0) {
      at += 2 * VECTOR_BYTES;
      continue;
    }
    at += ctz(odd);
    const code = byteAt(at);
    if (code == Char.Newline || at >= to) break;
    if (code == Char.Return && (byteAt(at + 1) != Char.Newline || at + 1 == to)) break;
    if (isDecoration(at++)) isDecorated = true;
  }
  put(Slot.MayBeDecorated, i32(isDecorated));
  return min(at, to);
}

/** Where the text starts on the line at `from`, if its prefix fits the template. Else `NONE`. */
export function afterPrefix(from: i32, to: i32, template: i32, length: i32): i32 {
  let at = from;
  for (let i = 0; i < length;) {
    const wanted = vectorAt(template + i);
    const bytes = vectorAt(at);
    const fits = v128.bitselect(digitLanes(bytes), i8x16.eq(bytes, wanted), lanesOf(wanted, ANY_DIGIT));
    const fitting = min(firstOtherLane(fits), length - i);
    at += fitting;
    i += fitting;
    if (fitting == VECTOR_BYTES || i == length) continue;
    if (byteAt(template + i++) != MORE_DIGITS) return NONE;
    at = afterDigits(at);
  }
  return at < to ? at : NONE;
}
