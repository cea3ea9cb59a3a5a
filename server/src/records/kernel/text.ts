// Reading text, sixteen bytes at a time where that pays. A place in a text is its address.
import { CASE_BIT, Char } from '../../input/char';
import { Double, DOUBLES, NONE, ROW_SLOTS, Slot, SLOTS } from './memory';

export const VECTOR_BYTES = 16;
export const DAY_MS = 86_400_000.0;

/** The offset of the row that is being filled. */
let row = 0;

export function useRow(number: i32): void {
  row = number * ROW_SLOTS * 4;
}

export function put(slot: Slot, value: i32): void {
  store<i32>(row + 4 * slot, value, SLOTS);
}

export function taken(slot: Slot): i32 {
  return load<i32>(row + 4 * slot, SLOTS);
}

export function putDouble(slot: Double, value: f64): void {
  store<f64>(row + 8 * slot, value, DOUBLES);
}

export function byteAt(at: i32): i32 {
  return load<u8>(at);
}

export function vectorAt(at: i32): v128 {
  return v128.load(at);
}

export function isDigitAt(at: i32): boolean {
  return u32(byteAt(at) - Char.Zero) < 10;
}

export function isLetterAt(at: i32): boolean {
  return u32((byteAt(at) | CASE_BIT) - Char.LowerA) < 26;
}

export function isUpperCaseAt(at: i32): boolean {
  return u32(byteAt(at) - Char.UpperA) < 26;
}

/** All bits are set in the lanes that hold `code`. */
export function lanesOf(bytes: v128, code: i32): v128 {
  return i8x16.eq(bytes, i8x16.splat(i8(code)));
}

export function lanesBetween(bytes: v128, first: i32, last: i32): v128 {
  return i8x16.le_u(i8x16.sub(bytes, i8x16.splat(i8(first))), i8x16.splat(i8(last - first)));
}

export function digitLanes(bytes: v128): v128 {
  return lanesBetween(bytes, Char.Zero, Char.Nine);
}

/** White space and other controls. */
export function blankLanes(bytes: v128): v128 {
  return i8x16.le_u(bytes, i8x16.splat(i8(Char.Space)));
}

/** 32 if there is none. */
export function firstLane(lanes: v128): i32 {
  return ctz(i8x16.bitmask(lanes));
}

export function firstOtherLane(lanes: v128): i32 {
  return ctz(~i8x16.bitmask(lanes));
}

/** Up to 16 characters of a literal as bytes. The lanes behind it hold anything. */
export function vectorOf(literal: string, from: i32 = 0): v128 {
  const utf16 = changetype<usize>(literal) + 2 * from;
  return i8x16.narrow_i16x8_u(v128.load(utf16), v128.load(utf16 + VECTOR_BYTES));
}

/** Whether the text at `at` is this pattern of at most 16 characters, in which 0 stands for any digit. */
export function has(at: i32, pattern: string): boolean {
  const wanted = vectorOf(pattern);
  const bytes = vectorAt(at);
  const anyDigit = v128.and(digitLanes(bytes), lanesOf(wanted, Char.Zero));
  return firstOtherLane(v128.or(i8x16.eq(bytes, wanted), anyDigit)) >= pattern.length;
}

export function isAt(at: i32, literal: string): boolean {
  for (let i = 0; i < literal.length; i += VECTOR_BYTES)
    if (firstOtherLane(i8x16.eq(vectorAt(at + i), vectorOf(literal, i))) < min(literal.length - i, VECTOR_BYTES))
      return false;
  return true;
}

export function isSame(a: i32, b: i32, length: i32): boolean {
  for (let i = 0; i < length; i += VECTOR_BYTES)
    if (firstOtherLane(i8x16.eq(vectorAt(a + i), vectorAt(b + i))) < min(length - i, VECTOR_BYTES)) return false;
  return true;
}

/** The first `code` from `from` on, or `to` if none comes before it. */
export function find(code: i32, from: i32, to: i32): i32 {
  const wanted = i8x16.splat(i8(code));
  for (let at = from; at < to; at += 2 * VECTOR_BYTES) {
    const hits =
      i8x16.bitmask(i8x16.eq(vectorAt(at), wanted)) |
      (i8x16.bitmask(i8x16.eq(vectorAt(at + VECTOR_BYTES), wanted)) << VECTOR_BYTES);
    if (hits != 0) return min(at + ctz(hits), to);
  }
  return to;
}

/** The last `code` before `to`, or `NONE`. */
export function findLast(code: i32, from: i32, to: i32): i32 {
  for (let at = to; at > from; at -= VECTOR_BYTES) {
    const hits = i8x16.bitmask(lanesOf(vectorAt(at - VECTOR_BYTES), code));
    const last = at + VECTOR_BYTES - 1 - clz(hits);
    if (hits != 0) return last >= from ? last : NONE;
  }
  return NONE;
}

/** The end of the first `key` in the range, or `NONE`. It is sought by its last two characters. */
export function afterKey(key: string, from: i32, to: i32): i32 {
  const end = changetype<usize>(key) + 2 * key.length;
  const last = i8x16.splat(load<i8>(end - 2));
  const lastButOne = i8x16.splat(load<i8>(end - 4));
  for (let at = from + key.length - 1; at < to;) {
    const lane = firstLane(v128.and(i8x16.eq(vectorAt(at), last), i8x16.eq(vectorAt(at - 1), lastButOne)));
    at += min(lane + 1, VECTOR_BYTES);
    if (lane < VECTOR_BYTES && at <= to && has(at - key.length, key)) return at;
  }
  return NONE;
}

/** Passes white space of any kind. */
export function afterBlanks(from: i32, to: i32): i32 {
  let at = from;
  while (byteAt(at) <= Char.Space && at < to) at++;
  return at;
}

export function beforeBlanks(from: i32, to: i32): i32 {
  let at = to;
  while (byteAt(at - 1) <= Char.Space && at > from) at--;
  return at;
}

/** Passes at most 32. */
export function afterDigits(from: i32): i32 {
  const first = firstOtherLane(digitLanes(vectorAt(from)));
  return from + first + (first < VECTOR_BYTES ? 0 : firstOtherLane(digitLanes(vectorAt(from + VECTOR_BYTES))));
}

export function beforeDigits(to: i32): i32 {
  let at = to;
  while (isDigitAt(at - 1)) at--;
  return at;
}

export function numberIn(from: i32, to: i32): i32 {
  let value = 0;
  for (let at = from; at < to; at++) value = value * 10 + byteAt(at) - Char.Zero;
  return value;
}

export function twoDigitsAt(at: i32): i32 {
  return byteAt(at) * 10 + byteAt(at + 1) - Char.Zero * 11;
}

/** Milliseconds since midnight of the `hh:mm:ss.mmm` at `at`. */
export function clockAt(at: i32): i32 {
  const seconds = twoDigitsAt(at) * 3600 + twoDigitsAt(at + 3) * 60 + twoDigitsAt(at + 6);
  return seconds * 1000 + twoDigitsAt(at + 9) * 10 + byteAt(at + 11) - Char.Zero;
}

/** Returns the end of the copy. */
export function copy(from: i32, to: i32, start: i32): i32 {
  for (let at = from; at < to; at += VECTOR_BYTES) v128.store(start + at - from, vectorAt(at));
  return start + to - from;
}
