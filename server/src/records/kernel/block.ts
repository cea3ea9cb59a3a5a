// A Trace block of the usual form, which is that of 1.19 and later. `../trace.ts` reads these and all others.
// In the patterns, 0 is any digit.
import { Char } from '../../input/char';
import { ID_KEY, MAX_DEPTH, MAX_ITEMS, TOTAL, UID_KEY, UUID_BYTES } from '../klog/syntax';
import { putDuration } from './duration';
import { putHash, withNumber, withText } from './hash';
import { ITEMS, ItemSlot, LINES, NONE, Slot } from './memory';
import { afterKey, afterSpaces, beforeDigits, byteAt, clockAt, find, has, numberIn, put } from './text';

const MAX_MS_DIGITS = 9;
/** ` (23-Apr-2026 01:15:23.268)` and ` (01:15:23.268)`. */
const DATE_BYTES = 27;
const CLOCK_BYTES = 15;

/** The hash of the block's shape so far. */
let shape = u64(0);

function lineFrom(line: i32): i32 {
  return load<i32>(LINES + 8 * line);
}

function lineTo(line: i32): i32 {
  return load<i32>(LINES + 8 * line + 4);
}

function putItem(line: i32, slot: ItemSlot, value: i32): void {
  store<i32>(ITEMS + 4 * (line * ItemSlot.Count + slot), value);
}

/** Returns the closing quote, or `NONE`. */
function putName(line: i32, quote: i32, fieldsTo: i32): i32 {
  const close = find(Char.Quote, quote + 1, fieldsTo);
  putItem(line, ItemSlot.NameFrom, quote + 1);
  putItem(line, ItemSlot.NameTo, close);
  putItem(line, ItemSlot.FieldsTo, max(fieldsTo, close + 2));
  return close < fieldsTo ? close : NONE;
}

/** The head's hash leaves out what is new with each call: the audit-id, and a webhook's UID. */
function putHeadHash(name: i32, fields: i32, to: i32): void {
  const id = afterKey(ID_KEY, fields, to);
  const idTo = id == NONE ? NONE : find(Char.Comma, id, to);
  const uid = to - UUID_BYTES - UID_KEY.length;
  const end = uid >= max(fields, idTo) && has(uid, UID_KEY) ? uid : to;
  put(Slot.IdFrom, id);
  put(Slot.IdTo, idTo);
  putHash(Slot.HeadHash, id == NONE ? withText(0, name, end) : withText(withText(0, name, id), idTo, end));
}

/** `"name" fields (date) (total time: 12ms):`. */
function readHead(quote: i32, to: i32): boolean {
  const date = beforeDigits(to - 4) - TOTAL.length - 1 - DATE_BYTES;
  const isUsual = has(to - 5, '0ms):') && has(date + DATE_BYTES + 1, TOTAL) && has(date, ' (00-');
  const close = isUsual && has(date + 13, ' 00:00:00.000) ') ? putName(0, quote, date) : NONE;
  if (close == NONE) return false;
  putHeadHash(quote, close + 2, date);
  put(Slot.StartClock, clockAt(date + 14));
  shape = withText(0, quote, close);
  return true;
}

/** `---"step" fields 12ms (clock)` or `["nested" …`, and a `]` for each level it closes. Returns the depth after it. */
function readItem(line: i32, from: i32, depth: i32): i32 {
  const isStep = has(from, '---"');
  if (!isStep && !has(from, '["')) return NONE;
  let to = lineTo(line);
  while (byteAt(to - 1) == Char.CloseBracket) to--;
  const unit = to - CLOCK_BYTES - 2;
  const digits = beforeDigits(unit);
  const isTimed = has(unit - 1, '0ms') && has(unit + 2, ' (00:00:00.000)') && byteAt(digits - 1) == Char.Space;
  const quote = from + (isStep ? 3 : 1);
  const close = isTimed && unit - digits <= MAX_MS_DIGITS ? putName(line, quote, digits - 1) : NONE;
  if (close == NONE) return NONE;
  putItem(line, ItemSlot.IsStep, i32(isStep));
  putItem(line, ItemSlot.Depth, depth);
  putItem(line, ItemSlot.Ms, numberIn(digits, unit));
  putItem(line, ItemSlot.Clock, clockAt(unit + 4));
  // A step's error is part of the shape. Its other fields are figures.
  const hasError = isStep && max(afterKey('err:', close, digits), afterKey('error:', close, digits)) != NONE;
  shape = withText(withNumber(shape, 2 * depth + i32(isStep)), quote, hasError ? digits : close);
  return max(0, min(depth + i32(!isStep), MAX_DEPTH) - (lineTo(line) - to));
}

/** `[total] [total] END`. */
function readEnd(from: i32, to: i32): boolean {
  const close = find(Char.CloseBracket, from, to);
  putDuration(from + 1);
  return byteAt(from) == Char.OpenBracket && has(close, '] [') && to - 4 == close + 2 + (close + 1 - from);
}

/** Reads the block whose lines have been noted. Its markers are `width` long, and the first is at `message`. */
export function readBlock(message: i32, width: i32, lines: i32): boolean {
  if (lines - 2 > MAX_ITEMS || !readHead(message + width, lineTo(0))) return false;
  for (let line = 1, depth = 0; line < lines - 1; line++) {
    depth = readItem(line, afterSpaces(lineFrom(line) + width), depth);
    if (depth == NONE) return false;
  }
  putHash(Slot.ShapeHash, shape);
  return readEnd(lineFrom(lines - 1) + width, lineTo(lines - 1));
}
