// Where the values of a JSON object or of `key=value` pairs stand. They are listed, and indexed by their paths.
import { Char } from '../../input/char';
import { asDouble, hashOf, withText } from './hash';
import {
  Double,
  INDEX,
  INDEX_PLACES,
  MAX_MEMBERS,
  MEMBERS,
  MemberSlot,
  NONE,
  ROOT,
  Slot,
  SLOTS,
  ABSENT,
} from './memory';
import {
  afterBlanks,
  afterDigits,
  afterKey,
  numberIn,
  blankLanes,
  byteAt,
  firstLane,
  lanesOf,
  put,
  putDouble,
  VECTOR_BYTES,
  vectorAt,
} from './text';

/** Objects that lie deeper are passed as one value. */
const MAX_DEPTH = 2;
/** `[` and `{` differ in this bit alone, as `]` and `}` do. */
const BRACE_BIT = Char.OpenBrace ^ Char.OpenBracket;

let members = 0;
/** The sum of the members' paths, which does not depend on their order. */
let keys = u64(0);
let isWhole = false;

export function pathOf(parent: i32, from: i32, to: i32): i32 {
  return i32(withText(u64(parent), from, to) >> 34) | 0x20000000;
}

function placeOf(member: i32, slot: MemberSlot): usize {
  return MEMBERS + 4 * (member * MemberSlot.Count + slot);
}

/** `pathOf` for a key that is a literal in the kernel's code. The slots are free to hold it at start-up. */
export function pathOfKey(parent: i32, key: string): i32 {
  for (let i = 0; i < key.length; i++) store<u8>(SLOTS + i, key.charCodeAt(i));
  return pathOf(parent, SLOTS, SLOTS + key.length);
}

/** A large object within must leave room for the members behind it, so each depth may fill only part of the list. */
export function note(path: i32, parent: i32, keyFrom: i32, keyTo: i32, from: i32, to: i32, depth: i32): void {
  if (members >= MAX_MEMBERS >> (2 * depth)) return;
  const member = members++;
  store<i32>(placeOf(member, MemberSlot.KeyFrom), keyFrom);
  store<i32>(placeOf(member, MemberSlot.KeyTo), keyTo);
  store<i32>(placeOf(member, MemberSlot.ValueFrom), from);
  store<i32>(placeOf(member, MemberSlot.ValueTo), to);
  store<i32>(placeOf(member, MemberSlot.IsQuoted), i32(byteAt(from - 1) == Char.Quote));
  store<i32>(placeOf(member, MemberSlot.Path), path);
  store<i32>(placeOf(member, MemberSlot.Parent), parent);
  keys += u64(path) * u64(path);
}

/** Of two values for one key the first counts, since later text may be a stack or a quotation. */
export function finish(): void {
  for (let at = 0; at < 2 * INDEX_PLACES; at += VECTOR_BYTES) v128.store(INDEX + at, i16x8.splat(-1));
  for (let member = members - 1; member >= 0; member--) {
    const place = INDEX + 2 * (load<i32>(placeOf(member, MemberSlot.Path)) & (INDEX_PLACES - 1));
    store<i32>(placeOf(member, MemberSlot.Next), load<i16>(place));
    store<i16>(place, member);
  }
  put(Slot.Members, members);
  putDouble(Double.KeysHash, asDouble(keys));
  members = 0;
  keys = 0;
}

/** The listed member that has this path, or `ABSENT`. */
export function memberAt(path: i32): i32 {
  let member: i32 = load<i16>(INDEX + 2 * (path & (INDEX_PLACES - 1)));
  while (member != ABSENT && load<i32>(placeOf(member, MemberSlot.Path)) != path)
    member = load<i32>(placeOf(member, MemberSlot.Next));
  return member;
}

export function fromOf(member: i32): i32 {
  return load<i32>(placeOf(member, MemberSlot.ValueFrom));
}

export function toOf(member: i32): i32 {
  return load<i32>(placeOf(member, MemberSlot.ValueTo));
}

export function hashOfMember(member: i32, seed: f64): f64 {
  return hashOf(fromOf(member), toOf(member), seed);
}

/** 0 unless it is a number of up to nine digits. */
export function integerOf(member: i32): i32 {
  const from = fromOf(member);
  const to = toOf(member);
  return to - from <= 9 && afterDigits(from) >= to ? numberIn(from, to) : 0;
}

/** The quote that closes the string whose content starts at `from`, or `to`. */
export function closingQuote(from: i32, to: i32): i32 {
  for (let at = from; at < to;) {
    const bytes = vectorAt(at);
    const lane = firstLane(v128.or(lanesOf(bytes, Char.Quote), lanesOf(bytes, Char.Backslash)));
    if (lane >= VECTOR_BYTES) at += VECTOR_BYTES;
    else if (byteAt(at + lane) == Char.Quote) return min(at + lane, to);
    else at += lane + 2;
  }
  return to;
}

/** A bit for each of the 32 bytes at `at` that is `code`, once `bits` are set in it. */
function bitsOf(at: i32, code: i32, bits: i32 = 0): i32 {
  const set = i8x16.splat(i8(bits));
  const low = i8x16.bitmask(lanesOf(v128.or(vectorAt(at), set), code));
  return low | (i8x16.bitmask(lanesOf(v128.or(vectorAt(at + VECTOR_BYTES), set), code)) << VECTOR_BYTES);
}

/** It stops at no string: a brace counts if an even number of quotes lie before it. */
function endOfContainer(from: i32, to: i32): i32 {
  for (let at = from, depth = 0, passed = 0; at < to;) {
    let quotes = bitsOf(at, Char.Quote);
    const opens = bitsOf(at, Char.OpenBrace, BRACE_BIT);
    let braces = opens | bitsOf(at, Char.CloseBrace, BRACE_BIT);
    let step = 2 * VECTOR_BYTES;
    for (let escapes = bitsOf(at, Char.Backslash); escapes != 0;) {
      const escape = escapes & -escapes;
      quotes &= ~(escape << 1);
      escapes &= ~(escape * 3);
      // What the last byte escapes lies in the next stretch.
      step += i32(escape < 0);
    }
    for (; braces != 0; braces &= braces - 1) {
      const brace = braces & -braces;
      if (((passed + popcnt(quotes & (brace - 1))) & 1) == 1) continue;
      if ((opens & brace) != 0) depth++;
      else if (--depth == 0) return min(at + ctz(brace) + 1, to);
    }
    passed += popcnt(quotes);
    at += step;
  }
  return to;
}

/** The end of the JSON value at `from`. One that was cut ends at `to`. */
export function endOfValue(from: i32, to: i32): i32 {
  let code = byteAt(from);
  if (code == Char.Quote) return min(closingQuote(from + 1, to) + 1, to);
  if ((code | BRACE_BIT) == Char.OpenBrace) return endOfContainer(from, to);
  let at = from;
  while (at < to && code > Char.Space && code != Char.Comma && (code | BRACE_BIT) != Char.CloseBrace)
    code = byteAt(++at);
  return at;
}

/** Returns the object's end, or `to` if it is damaged. */
function readObject(from: i32, to: i32, parent: i32, depth: i32): i32 {
  let at = afterBlanks(from + 1, to);
  while (at < to && byteAt(at) == Char.Quote) {
    const keyTo = closingQuote(at + 1, to);
    const colon = afterBlanks(keyTo + 1, to);
    if (colon >= to || byteAt(colon) != Char.Colon) break;
    const path = pathOf(parent, at + 1, keyTo);
    const value = afterBlanks(colon + 1, to);
    const isQuoted = byteAt(value) == Char.Quote && value < to;
    let end: i32;
    if (isQuoted) end = closingQuote(value + 1, to);
    else if (byteAt(value) == Char.OpenBrace && depth < MAX_DEPTH) end = readObject(value, to, path, depth + 1);
    else end = endOfValue(value, to);
    note(path, parent, at + 1, keyTo, value + i32(isQuoted), end, depth);
    at = afterBlanks(end + i32(isQuoted), to);
    if (byteAt(at) != Char.Comma) break;
    at = afterBlanks(at + 1, to);
  }
  isWhole = at < to && byteAt(at) == Char.CloseBrace;
  return isWhole ? at + 1 : to;
}

/** Reads the object at `from`. Returns its end, or `NONE` if it is damaged; the members up to there are listed. */
export function readJson(from: i32, to: i32): i32 {
  const end = readObject(from, to, ROOT, 0);
  finish();
  return isWhole ? end : NONE;
}

/** The first white space or `code`, or `to`. */
function endOfWord(from: i32, to: i32, code: i32): i32 {
  for (let at = from; at < to; at += VECTOR_BYTES) {
    const bytes = vectorAt(at);
    const lane = firstLane(v128.or(blankLanes(bytes), lanesOf(bytes, code)));
    if (lane < VECTOR_BYTES) return min(at + lane, to);
  }
  return to;
}

/** The end of klog's `<` block of lines, or of a word. */
function endOfBareValue(from: i32, to: i32): i32 {
  if (byteAt(from) != Char.Less || byteAt(from + 1) != Char.Newline) return endOfWord(from, to, Char.Space);
  const end = afterKey('\n >', from, to);
  return end == NONE ? to : end;
}

/** Reads logfmt, or a structured message of klog. Words and quoted texts that are no pair are passed. */
export function readPairs(from: i32, to: i32): void {
  for (let at = afterBlanks(from, to); at < to;) {
    let end = byteAt(at) == Char.Quote ? closingQuote(at + 1, to) : endOfWord(at, to, Char.Equals);
    if (end > at && end < to && byteAt(end) == Char.Equals) {
      const keyTo = end;
      const isQuoted = byteAt(keyTo + 1) == Char.Quote && keyTo + 1 < to;
      end = isQuoted ? closingQuote(keyTo + 2, to) : endOfBareValue(keyTo + 1, to);
      note(pathOf(ROOT, at, keyTo), ROOT, at, keyTo, keyTo + 1 + i32(isQuoted), end, 0);
    }
    at = afterBlanks(end + 1, to);
  }
  finish();
}
