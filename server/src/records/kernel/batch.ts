// Nearly all of a large log is regular: records with no wrapper, each whole before the next begins.
// One call reads a stretch of them, and fills a row for each.
import { Char } from '../../input/char';
import { accessFormAt, readAccess } from './access';
import { readEvent, skimEvent } from './audit';
import { endOfContinuation } from './continuation';
import { readJson } from './fields';
import { endsBlock, findHeader, readAnchor } from './header';
import { endOfLine } from './lines';
import {
  AccessForm,
  Anchor,
  FIRST_YEAR,
  LAST_YEAR,
  MAX_BATCH_ITEMS,
  MAX_ITEMS,
  MAX_ROWS,
  NONE,
  RowKind,
  Slot,
} from './memory';
import { byteAt, has, put, taken, useRow } from './text';
import { readBlock } from './trace';

const EVENT_START = '{"kind":"Event"';

let nextItem = 0;
/** The line feed behind the latest record, and how many lines the records so far have had. */
let lineEnd = 0;
let lines = 0;

/** The end of the line's text, or `NONE` if the line is not whole or needs cleaning. */
function endOfText(from: i32, to: i32): i32 {
  lineEnd = endOfLine(from, to);
  lines++;
  if (lineEnd == to || byteAt(lineEnd) != Char.Newline || taken(Slot.MayBeDecorated) == 1) return NONE;
  let end = lineEnd - i32(byteAt(lineEnd - 1) == Char.Return);
  while (byteAt(end - 1) == Char.Space) end--;
  return end;
}

function accept(kind: RowKind, end: i32): boolean {
  put(Slot.Kind, kind);
  put(Slot.To, end);
  return true;
}

function takeTrace(message: i32, end: i32, to: i32): boolean {
  if (end != lineEnd) return false;
  lineEnd = endOfContinuation(end, to, taken(Slot.TraceId));
  if (!endsBlock(lineEnd)) return false;
  lines += taken(Slot.Lines);
  readBlock(message, lineEnd, nextItem);
  nextItem += 1 + taken(Slot.Items);
  return accept(RowKind.Trace, lineEnd);
}

function takeKlog(from: i32, to: i32): boolean {
  if (readAnchor(from, to) != Anchor.Header || taken(Slot.IsSqueezed) == 1) return false;
  const end = endOfText(from, to);
  if (end == NONE || findHeader(taken(Slot.SiteTo) + 1, end) != NONE || has(end - 2, '=<')) return false;
  const message = min(taken(Slot.SiteTo) + 2, end);
  put(Slot.Message, message);
  if (message < end && taken(Slot.MessageAnchor) == Anchor.TraceStart) return takeTrace(message, end, to);
  const form = byteAt(from) == Char.UpperI ? accessFormAt(message, end) : AccessForm.None;
  if (form == AccessForm.Oldest || has(message, 'Trace "')) return false;
  if (form == AccessForm.Pairs) readAccess(message, end);
  return accept(form == AccessForm.Pairs ? RowKind.Access : RowKind.Message, end);
}

function takeEvent(from: i32, to: i32): boolean {
  const end = endOfText(from, to);
  if (end == NONE) return false;
  const isWhole = skimEvent(from + EVENT_START.length, end) || readJson(from, end) == end;
  if (!isWhole || !readEvent()) return false;
  return taken(Slot.Year) >= FIRST_YEAR && taken(Slot.Year) < LAST_YEAR && accept(RowKind.Audit, end);
}

/**
 * Fills the rows from 1 on, and returns how many. Lines may yet follow in the last regular record, so that one is left
 * out. The first row says where it begins, and how many lines lie before it.
 */
export function readBatch(from: i32, to: i32): i32 {
  let rows = 0;
  let last = from;
  let linesBefore = 0;
  lines = 0;
  nextItem = 1 + MAX_ITEMS;
  for (let at = from; rows + 1 < MAX_ROWS && nextItem + 1 + MAX_ITEMS <= MAX_BATCH_ITEMS; at = lineEnd + 1, rows++) {
    const passed = lines;
    useRow(rows + 1);
    put(Slot.From, at);
    if (!(has(at, EVENT_START) ? takeEvent(at, to) : takeKlog(at, to))) break;
    last = at;
    linesBefore = passed;
  }
  useRow(0);
  put(Slot.To, last);
  put(Slot.Lines, linesBefore);
  return max(0, rows - 1);
}
