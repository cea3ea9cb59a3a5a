// Reading the text, sixteen bytes at a time where that pays.
import { Char } from '../../input/char';
import { NONE, Slot, SLOTS, TEXT } from './memory';

export const VECTOR_BYTES = 16;

export function put(slot: Slot, value: i32): void {
  store<i32>(SLOTS + 4 * slot, value);
}

export function byteAt(at: i32): i32 {
  return load<u8>(TEXT + at);
}

export function vectorAt(at: i32): v128 {
  return v128.load(TEXT + at);
}

export function isDigitAt(at: i32): boolean {
  return u32(byteAt(at) - Char.Zero) < 10;
}

/** All bits are set in the lanes that hold `code`. */
export function lanesOf(bytes: v128, code: i32): v128 {
  return i8x16.eq(bytes, i8x16.splat(i8(code)));
}

export function digitLanes(bytes: v128): v128 {
  return i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(i8(Char.Zero))), i8x16.splat(10));
}

/** Line breaks and other controls, bytes beyond ASCII, and the `#` of syslog's escapes. */
export function oddLanes(bytes: v128): v128 {
  return v128.or(i8x16.lt_s(bytes, i8x16.splat(i8(Char.Space))), lanesOf(bytes, Char.Hash));
}

/** 32 if there is none. */
export function firstLane(lanes: v128): i32 {
  return ctz(i8x16.bitmask(lanes));
}

export function firstOtherLane(lanes: v128): i32 {
  return ctz(~i8x16.bitmask(lanes));
}

/** Whether the text at `at` is this pattern of at most 16 characters, in which 0 stands for any digit. */
export function has(at: i32, pattern: string): boolean {
  const utf16 = changetype<usize>(pattern);
  const wanted = i8x16.narrow_i16x8_u(v128.load(utf16), v128.load(utf16 + VECTOR_BYTES));
  const bytes = vectorAt(at);
  const anyDigit = v128.and(digitLanes(bytes), lanesOf(wanted, Char.Zero));
  return firstOtherLane(v128.or(i8x16.eq(bytes, wanted), anyDigit)) >= pattern.length;
}

export function isSame(a: i32, b: i32, length: i32): boolean {
  for (let i = 0; i < length; i += VECTOR_BYTES)
    if (firstOtherLane(i8x16.eq(vectorAt(a + i), vectorAt(b + i))) < min(length - i, VECTOR_BYTES)) return false;
  return true;
}

/** The first `code` from `from` on, or `to` if none comes before it. */
export function find(code: i32, from: i32, to: i32): i32 {
  for (let at = from; at < to; at += VECTOR_BYTES) {
    const lane = firstLane(lanesOf(vectorAt(at), code));
    if (lane < VECTOR_BYTES) return min(at + lane, to);
  }
  return to;
}

/** The end of the first `key` in the range, or `NONE`. It is sought by its last two characters. */
export function afterKey(key: string, from: i32, to: i32): i32 {
  const end = changetype<usize>(key) + 2 * key.length;
  for (let at = from + key.length - 1; at < to;) {
    const lasts = lanesOf(vectorAt(at), load<u16>(end - 2));
    const lane = firstLane(v128.and(lasts, lanesOf(vectorAt(at - 1), load<u16>(end - 4))));
    at += min(lane + 1, VECTOR_BYTES);
    if (lane < VECTOR_BYTES && at <= to && has(at - key.length, key)) return at;
  }
  return NONE;
}

export function afterSpaces(from: i32): i32 {
  let at = from;
  while (byteAt(at) == Char.Space) at++;
  return at;
}

/** Passes at most 16. */
export function afterDigits(from: i32): i32 {
  return from + firstOtherLane(digitLanes(vectorAt(from)));
}

/** Passes at most 16. */
export function beforeDigits(to: i32): i32 {
  return to - clz(~(i8x16.bitmask(digitLanes(vectorAt(to - VECTOR_BYTES))) << 16));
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
