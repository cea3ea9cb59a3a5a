// A variable is a part that tends to differ between the repeats of one message: a duration, a time, a long number, an id,
// a client's port, and the keys and figures of a request that etcd prints.
import { Char } from '../../input/char';
import { durationAt, durationEnd } from './duration';
import { asDouble, withNumber, withText } from './hash';
import { VARIABLES, MAX_VARIABLES, Slot } from './memory';
import {
  afterDigits,
  byteAt,
  digitLanes,
  find,
  firstLane,
  firstOtherLane,
  has,
  isDigitAt,
  isLetterAt,
  lanesBetween,
  lanesOf,
  numberIn,
  put,
  VECTOR_BYTES,
  vectorAt,
} from './text';

/** Ports and statuses are shorter. */
const MIN_NUMBER_DIGITS = 6;
const MIN_ID_BYTES = 8;
const FIRST_EPHEMERAL_PORT = 32_768;

function idLanes(bytes: v128): v128 {
  return v128.or(v128.or(digitLanes(bytes), lanesBetween(bytes, Char.LowerA, Char.LowerF)), lanesOf(bytes, Char.Minus));
}

function startOfId(digit: i32): i32 {
  return digit - clz(~(i8x16.bitmask(idLanes(vectorAt(digit - VECTOR_BYTES))) << 16));
}

function endOfId(digit: i32): i32 {
  let at = digit;
  for (let passed = VECTOR_BYTES; passed == VECTOR_BYTES; at += passed) passed = firstOtherLane(idLanes(vectorAt(at)));
  return at;
}

function afterFraction(at: i32): i32 {
  return byteAt(at) == Char.Dot && isDigitAt(at + 1) ? afterDigits(at + 1) : at;
}

/** A client's port is new with each connection. A server's is lower, and tells who it is. */
function isEphemeralPort(digit: i32, end: i32): boolean {
  return byteAt(digit - 1) == Char.Colon && end - digit == 5 && numberIn(digit, end) >= FIRST_EPHEMERAL_PORT;
}

function isEtcdFigure(digit: i32): boolean {
  return has(digit - 5, 'size:') || has(digit - 7, '_count:') || has(digit - 9, 'revision:');
}

function opensEtcdKey(backslash: i32): boolean {
  return has(backslash - 4, 'key:\\"/') || has(backslash - 5, '_end:\\"/');
}

/** Notes the places of the variables. With `keepsNames`, an id that ends a word, as in a pod's name, is none. */
function hashOfRest(from: i32, to: i32, seed: f64, keepsNames: boolean): f64 {
  let hash = reinterpret<u64>(seed);
  let hashed = from;
  let count = 0;
  for (let at = from; at < to && count < MAX_VARIABLES;) {
    const lane = firstLane(v128.or(digitLanes(vectorAt(at)), lanesOf(vectorAt(at), Char.Backslash)));
    at += min(lane, VECTOR_BYTES);
    if (lane >= VECTOR_BYTES || at >= to) continue;
    const isKey = byteAt(at) == Char.Backslash;
    if (isKey && !opensEtcdKey(at)) {
      at++;
      continue;
    }
    const digitsEnd = afterDigits(at);
    let start = max(startOfId(at), hashed);
    let end = endOfId(at);
    // A duration's unit stays in the hash, and so does whether an id has more than digits.
    let form = i32(start < at || end > digitsEnd);
    const isId =
      (end - start >= MIN_ID_BYTES || digitsEnd - at >= MIN_NUMBER_DIGITS) && !(keepsNames && isLetterAt(start - 1));
    if (isKey) {
      start = at + 2;
      end = find(Char.Backslash, start, to);
      form = 0;
    } else if (!isLetterAt(at - 1) && !isNaN(durationAt(at)) && !isLetterAt(durationEnd)) {
      start = at;
      end = durationEnd;
      form = isDigitAt(end - 2) ? byteAt(end - 1) : load<u16>(end - 2);
    } else if (isId || isEtcdFigure(at)) end = afterFraction(end);
    else if (isEphemeralPort(at, digitsEnd)) end = digitsEnd;
    else if (has(at, '00:00:00')) {
      start = at;
      end = afterFraction(at + '00:00:00'.length);
    } else {
      at = end;
      continue;
    }
    hash = withText(withNumber(hash, form), hashed, start);
    at = hashed = min(end, to);
    store<i32>(VARIABLES + 8 * count, start);
    store<i32>(VARIABLES + 8 * count++ + 4, at);
  }
  put(Slot.Variables, count);
  return asDouble(withText(hash, hashed, to));
}

export function hashBesideVariables(from: i32, to: i32, seed: f64): f64 {
  return hashOfRest(from, to, seed, false);
}

/** A hash that the prefixes of one stream share, and those of other streams rarely do. */
export function hashOfPrefix(from: i32, to: i32): f64 {
  return hashOfRest(from, to, 0, true);
}
