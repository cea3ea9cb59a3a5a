// The ordinary record: whole, in one stream, with the next header right behind it.
import { Char } from '../../input/char';
import { MARKER } from '../klog/syntax';
import { readBlock } from './block';
import { endOfHeader, isSqueezed, putHeader } from './header';
import { afterPrefix, endOfLine, hidesForeignLine, nextLine } from './lines';
import { LINES, MAX_LINES, NONE, Slot } from './memory';
import { afterDigits, byteAt, has, isDigitAt, isSame, put } from './text';

// The record being read: how its lines are set apart, how many it has so far, and the end of the last.
let templateLength = 0;
let isFlattened = false;
let lines = 0;
let to = 0;

/** Notes the line at `from`, searching its end from `rest`. Returns the next line's text, or `NONE`. */
function takeLine(from: i32, rest: i32, isInBlock: boolean): i32 {
  to = endOfLine(rest, isFlattened, isInBlock);
  if (to == NONE || byteAt(to - 1) == Char.Space) return NONE;
  if (lines < MAX_LINES) {
    store<i32>(LINES + 8 * lines, from);
    store<i32>(LINES + 8 * lines + 4, to);
  }
  lines++;
  const next = nextLine(to);
  return next == NONE ? NONE : afterPrefix(next, templateLength);
}

/** Returns the text of the line after END, or `NONE`. */
function takeBlock(from: i32, message: i32, width: i32): i32 {
  let next = takeLine(from, message + width, true);
  while (next != NONE && !has(to - 5, '] END')) {
    next = isSame(next, message, width) ? takeLine(next, next + width, true) : NONE;
  }
  return lines > 1 ? next : NONE;
}

/** A message goes on in the lines of a `key=<` value, and in the items of a health check's list. */
function takeMessage(from: i32, message: i32): i32 {
  let next = takeLine(from, message, false);
  let isInValue = false;
  while (next != NONE && !isFlattened) {
    isInValue = isInValue || has(to - 2, '=<');
    const isOfValue: boolean = isInValue && (byteAt(next) == Char.Tab || has(next, ' >'));
    if (!isOfValue && !has(next, '[+]') && !has(next, '[-]')) break;
    isInValue = isOfValue && byteAt(next) == Char.Tab;
    next = takeLine(next, next, true);
  }
  return next;
}

/** The length of the `Trace[id]: ` that starts a block, or 0. */
function markerWidthAt(message: i32): i32 {
  const id = message + MARKER.length;
  return has(message, MARKER) && isDigitAt(id) && has(afterDigits(id), ']: "') ? afterDigits(id) + 3 - message : 0;
}

/** Reads the record with this header. Returns the next record's line, or `NONE` if this one is not ordinary. */
export function readRecord(from: i32, bracket: i32, prefixLength: i32): i32 {
  if (byteAt(bracket + 1) != Char.Space) return NONE;
  templateLength = prefixLength;
  isFlattened = isSqueezed(from);
  lines = 0;
  const message = bracket + 2;
  const width = markerWidthAt(message);
  const next = width > 0 ? takeBlock(from, message, width) : takeMessage(from, message);
  const nextBracket = next == NONE ? NONE : endOfHeader(next);
  if (nextBracket == NONE) return NONE;
  if (templateLength > 0 && (isFlattened || lines > MAX_LINES)) return NONE;
  if (isFlattened && hidesForeignLine(bracket, to)) return NONE;
  putHeader(from, bracket);
  put(Slot.To, to);
  put(Slot.NextFrom, next);
  put(Slot.NextBracket, nextBracket);
  put(Slot.Lines, lines);
  put(Slot.LineFeeds, isFlattened ? 0 : lines);
  put(Slot.IsBlock, i32(width > 0));
  if (width > 0) put(Slot.Items, readBlock(message, width, lines) ? lines - 2 : NONE);
  return nextLine(to);
}
