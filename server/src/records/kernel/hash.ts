// 64-bit hashes of stretches of text, under which a caller keeps what it has worked out about them.
// The rounds and their primes are those of xxHash64.
import { Slot, SLOTS, TEXT } from './memory';

const PRIME_1 = (u64(0x9e3779b1) << 32) | 0x85ebca87;
const PRIME_2 = (u64(0xc2b2ae3d) << 32) | 0x27d4eb4f;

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
    even = round(even, load<u64>(TEXT + at));
    odd = round(odd, load<u64>(TEXT + at + 8));
  }
  if (at + 8 <= to) {
    even = round(even, load<u64>(TEXT + at));
    at += 8;
  }
  const rest = at < to ? load<u64>(TEXT + at) << u64(64 - 8 * (to - at)) : 0;
  return round(even, round(odd, rest));
}

/** Fills the slot and the one after it. */
export function putHash(slot: Slot, hash: u64): void {
  store<u64>(SLOTS + 4 * slot, hash ^ (hash >> 32));
}
