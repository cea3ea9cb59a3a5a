// The backslash escapes of JSON and of Go.
import { CASE_BIT, Char } from '../../input/char';
import { Slot } from './memory';
import { byteAt, find, firstLane, has, isDigitAt, lanesOf, put, VECTOR_BYTES, vectorAt, vectorOf } from './text';

const REPLACEMENT_CHARACTER = 0xfffd;
/** The letters that stand for the codes from BEL on. */
const CONTROLS = 'abtnvfr';
const BEL = 7;

// What the latest escape stands for: up to four bytes, the first in the lowest bits.
let meaning = 0;
let meaningLength = 0;

function standsFor(code: i32, length: i32): i32 {
  meaning = code;
  meaningLength = 1;
  return length;
}

function standsForCharacter(point: i32, length: i32): i32 {
  meaningLength = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
  meaning = 0;
  let rest = point;
  for (let i = 1; i < meaningLength; i++, rest >>= 6) meaning = (meaning << 8) | 0x80 | (rest & 0x3f);
  meaning = (meaning << 8) | rest | (meaningLength == 1 ? 0 : (0xf00 >> meaningLength) & 0xff);
  return length;
}

/** Negative unless there are that many hexadecimal digits. */
function hexAt(from: i32, digits: i32, to: i32): i32 {
  let value = 0;
  for (let at = from; at < from + digits; at++) {
    const letter = (byteAt(at) | CASE_BIT) - Char.LowerA;
    if (at >= to || (!isDigitAt(at) && u32(letter) >= 6)) return -1;
    value = value * 16 + (isDigitAt(at) ? byteAt(at) - Char.Zero : letter + 10);
  }
  return value;
}

function controlOf(letter: i32): i32 {
  const index = firstLane(lanesOf(vectorOf(CONTROLS), letter));
  return index < CONTROLS.length ? BEL + index : letter;
}

/** The length of the escape at `at`. A backslash at the end of a line stands for itself. */
function escapeAt(at: i32, to: i32): i32 {
  const letter = byteAt(at + 1);
  if (at + 1 == to || letter == Char.Newline || letter == Char.Return) return standsFor(Char.Backslash, 1);
  const code = letter == Char.LowerU ? hexAt(at + 2, 4, to) : letter == Char.LowerX ? hexAt(at + 2, 2, to) : -1;
  if (code < 0) return standsFor(controlOf(letter), 2);
  if (letter == Char.LowerX) return standsFor(code, 4);
  const low = (code & 0xfc00) == 0xd800 && has(at + 6, '\\u') ? hexAt(at + 8, 4, to) : -1;
  if ((low & 0xfc00) == 0xdc00) return standsForCharacter(0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff), 12);
  return standsForCharacter((code & 0xf800) == 0xd800 ? REPLACEMENT_CHARACTER : code, 6);
}

/** Notes what the escape at `at` stands for, and returns its length. */
export function readEscape(at: i32, to: i32): i32 {
  const length = escapeAt(at, to);
  put(Slot.Meaning, meaning);
  put(Slot.MeaningLength, meaningLength);
  return length;
}

/** Writes the text without its escapes to `start`, and a line feed behind it. Returns its end. */
export function unescape(from: i32, to: i32, start: i32): i32 {
  let out = start;
  for (let at = from; at < to;) {
    const bytes = vectorAt(at);
    v128.store(out, bytes);
    const lane = firstLane(lanesOf(bytes, Char.Backslash));
    if (lane >= VECTOR_BYTES && at + VECTOR_BYTES <= to) {
      at += VECTOR_BYTES;
      out += VECTOR_BYTES;
      continue;
    }
    const plain = min(lane, to - at);
    at += plain;
    out += plain;
    if (at == to) break;
    at += escapeAt(at, to);
    store<i32>(out, meaning);
    out += meaningLength;
  }
  store<u8>(out, Char.Newline);
  return out;
}

/** The end of the text at `from` that comes to `length` bytes once it is unescaped. */
export function afterUnescaped(from: i32, to: i32, length: i32): i32 {
  let at = from;
  for (let left = length; left > 0 && at < to;) {
    const plain = find(Char.Backslash, at, min(at + left, to)) - at;
    at += plain;
    left -= plain;
    if (left == 0 || at == to) break;
    at += escapeAt(at, to);
    left -= meaningLength;
  }
  return at;
}
