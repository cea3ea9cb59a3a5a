// Hashes of stretches of text, under which a caller keeps what it has worked out about them.
// The rounds and their primes are those of xxHash64.
import { Char } from '../../input/char';
import { AUDIT_ID_BYTES, NONE } from './memory';
import { afterKey, beforeDigits, byteAt, find } from './text';

const PRIME_1 = (u64(0x9e3779b1) << 32) | 0x85ebca87;
const PRIME_2 = (u64(0xc2b2ae3d) << 32) | 0x27d4eb4f;
/** A double holds this many exactly. */
const PUBLIC_BITS = 52;

function round(hash: u64, word: u64): u64 {
  return rotl(hash + word * PRIME_2, 31) * PRIME_1;
}

/** The hash so far, followed by this number. */
export function withNumber(hash: u64, value: i32): u64 {
  return round(hash, u64(value));
}

/** The hash so far, followed by the text and its length. */
export function withText(hash: u64, from: i32, to: i32): u64 {
  let even = hash;
  let odd = u64(to - from);
  let at = from;
  for (; at + 16 <= to; at += 16) {
    even = round(even, load<u64>(at));
    odd = round(odd, load<u64>(at + 8));
  }
  if (at + 8 <= to) {
    even = round(even, load<u64>(at));
    at += 8;
  }
  const rest = at < to ? load<u64>(at) << u64(64 - 8 * (to - at)) : 0;
  return round(even, round(odd, rest));
}

/** A hash as the caller gets it. */
export function asDouble(hash: u64): f64 {
  return f64(i64(((hash ^ (hash >> 32)) * PRIME_2) >> u64(64 - PUBLIC_BITS)));
}

export function hashOf(from: i32, to: i32, seed: f64): f64 {
  return asDouble(withText(reinterpret<u64>(seed), from, to));
}

/** Of a URI's path. Its query changes with each request, and only a `watch=` in it changes what is asked. */
export function hashOfUri(from: i32, to: i32, seed: f64): f64 {
  const query = find(Char.Question, from, to);
  let hash = withText(reinterpret<u64>(seed), from, query);
  for (let at = afterKey('atch=', query, to); at != NONE; at = afterKey('atch=', at, to))
    hash = withText(hash, at - '&watch='.length, min(at + 'false&'.length, to));
  return asDouble(hash);
}

/** Of `10.0.0.1:51234` or `[::1]:51234` less the port, which is new with each connection. */
export function hashOfAddress(from: i32, to: i32, seed: f64): f64 {
  const colon = from < to ? beforeDigits(to) - 1 : from;
  const hasPort =
    colon > from &&
    byteAt(colon) == Char.Colon &&
    (byteAt(colon - 1) == Char.CloseBracket || find(Char.Colon, from, to) == colon);
  return hashOf(from, hasPort ? colon + 1 : to, seed);
}

/** 32 bits, which are 0 only for an empty range. */
export function shortHashOf(from: i32, to: i32): i32 {
  const hash = i32(i64(hashOf(from, to, 0)));
  return from >= to ? 0 : hash == 0 ? 1 : hash;
}

export function hashOfAuditId(from: i32, to: i32): i32 {
  return shortHashOf(from, min(to, from + AUDIT_ID_BYTES));
}
