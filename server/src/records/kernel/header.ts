// The two ways in which a line of klog text begins: `I0423 01:13:35.785898       1 server.go:148] ` and `Trace[7]: `.
// In the patterns, 0 is any digit.
import { Char } from '../../input/char';
import { asDouble, withText } from './hash';
import { Anchor, CLOCK_END, Double, NONE, PID_WIDTH, Slot } from './memory';
import {
  afterDigits,
  beforeDigits,
  blankLanes,
  byteAt,
  clockAt,
  find,
  firstLane,
  firstOtherLane,
  has,
  isDigitAt,
  lanesOf,
  numberIn,
  put,
  putDouble,
  twoDigitsAt,
  VECTOR_BYTES,
  vectorAt,
} from './text';

export const MARKER = 'Trace[';

const MAX_PADDING = 40;
const MAX_PID_DIGITS = 10;
const MAX_FILE_BYTES = 200;
const MAX_LINE_DIGITS = 7;
const MAX_ID_DIGITS = 19;

function hasClock(at: i32): boolean {
  const letter = byteAt(at);
  const hasSeverity = letter == Char.UpperI || letter == Char.UpperE || letter == Char.UpperW || letter == Char.UpperF;
  const hasDay = byteAt(at + 1) <= Char.Zero + 1 && byteAt(at + 3) <= Char.Zero + 3;
  return hasSeverity && hasDay && has(at + 1, '0000 00:00:00.00') && has(at + 17, '0000 ');
}

function startOfPid(header: i32): i32 {
  let at = header + CLOCK_END;
  for (let spaces = VECTOR_BYTES; spaces == VECTOR_BYTES && at <= header + CLOCK_END + MAX_PADDING; at += spaces)
    spaces = firstOtherLane(lanesOf(vectorAt(at), Char.Space));
  return at;
}

function endOfSite(from: i32): i32 {
  let at = from;
  let lane = 0;
  do {
    const bytes = vectorAt(at);
    lane = firstLane(v128.or(lanesOf(bytes, Char.CloseBracket), blankLanes(bytes)));
    at += min(lane, VECTOR_BYTES);
  } while (lane >= VECTOR_BYTES && at - from <= MAX_FILE_BYTES + MAX_LINE_DIGITS);
  return at;
}

/** The closing bracket of the header at `at`, or `NONE`. */
function endOfHeader(at: i32, to: i32): i32 {
  if (!hasClock(at)) return NONE;
  const pid = startOfPid(at);
  const site = afterDigits(pid) + 1;
  if (pid > at + CLOCK_END + MAX_PADDING || site == pid + 1 || site > pid + 1 + MAX_PID_DIGITS) return NONE;
  const bracket = endOfSite(site);
  const colon = beforeDigits(bracket) - 1;
  const hasLine = colon < bracket - 1 && bracket - colon <= MAX_LINE_DIGITS + 1 && byteAt(colon) == Char.Colon;
  const hasFile = byteAt(site - 1) == Char.Space && colon > site && colon - site <= MAX_FILE_BYTES;
  return hasFile && hasLine && bracket < to && byteAt(bracket) == Char.CloseBracket ? bracket : NONE;
}

function markerAt(at: i32, to: i32): Anchor {
  if (byteAt(at) != Char.UpperT || !has(at, MARKER)) return Anchor.None;
  const id = at + MARKER.length;
  const end = afterDigits(id);
  if (end == id || end > id + MAX_ID_DIGITS || end + 3 > to || !has(end, ']: ')) return Anchor.None;
  return end + 3 < to && byteAt(end + 3) == Char.Quote ? Anchor.TraceStart : Anchor.TraceLine;
}

/** The hash of the id is small enough for the caller to hold without allocating. */
export function readMarker(at: i32, to: i32): Anchor {
  const marker = markerAt(at, to);
  const id = at + MARKER.length;
  if (marker != Anchor.None) put(Slot.TraceId, i32(withText(0, id, afterDigits(id)) >> 34));
  return marker;
}

export function anchorAt(at: i32, to: i32): Anchor {
  if (byteAt(at) == Char.UpperT) return markerAt(at, to);
  return endOfHeader(at, to) == NONE ? Anchor.None : Anchor.Header;
}

/** As `anchorAt`, and notes what the anchor says. */
export function readAnchor(at: i32, to: i32): Anchor {
  if (byteAt(at) == Char.UpperT) return readMarker(at, to);
  const bracket = endOfHeader(at, to);
  if (bracket == NONE) return Anchor.None;
  const pid = startOfPid(at);
  const site = afterDigits(pid) + 1;
  put(Slot.Month, twoDigitsAt(at + 1));
  put(Slot.Day, twoDigitsAt(at + 3));
  put(Slot.MsOfDay, clockAt(at + 6));
  put(Slot.Micros, twoDigitsAt(at + 18) * 10 + byteAt(at + 20) - Char.Zero);
  put(Slot.Pid, numberIn(pid, site - 1));
  put(Slot.IsSqueezed, i32(site <= at + CLOCK_END + PID_WIDTH + 1));
  put(Slot.SiteFrom, site);
  put(Slot.SiteTo, bracket);
  put(Slot.MessageAnchor, readMarker(bracket + 2, to));
  putDouble(Double.SiteHash, asDouble(withText(0, site, bracket)));
  return Anchor.Header;
}

/** Whether the text that ends at `to` ends a Trace block. */
export function endsBlock(to: i32): boolean {
  return has(to - 5, '] END');
}

/** The start of the header that ends with this bracket, or `NONE`. */
function headerBefore(bracket: i32, from: i32): i32 {
  if (byteAt(beforeDigits(bracket) - 1) != Char.Colon) return NONE;
  let at = bracket - 1;
  while (at > from && byteAt(at) > Char.Space && byteAt(at) != Char.CloseBracket) at--;
  const pid = beforeDigits(at);
  for (at = pid; byteAt(at - 1) == Char.Space && pid - at < MAX_PADDING;) at--;
  const start = at - CLOCK_END;
  return start >= from && endOfHeader(start, bracket + 1) == bracket ? start : NONE;
}

/** Both kinds of anchor end in a digit and a bracket, by which they are sought. */
function search(from: i32, to: i32, takesMarker: boolean): i32 {
  for (let at = find(Char.CloseBracket, from, to); at < to; at = find(Char.CloseBracket, at + 1, to)) {
    if (!isDigitAt(at - 1)) continue;
    const marker = takesMarker ? beforeDigits(at) - MARKER.length : NONE;
    if (marker >= from && markerAt(marker, to) != Anchor.None) return marker;
    const header = headerBefore(at, from);
    if (header != NONE) return header;
  }
  return NONE;
}

export function findHeader(from: i32, to: i32): i32 {
  return search(from, to, false);
}

export function findAnchor(from: i32, to: i32): i32 {
  return search(from, to, true);
}

/** In a flattened log: the first start of a line that has no header, which is etcd's JSON or a Go program's exit text. */
export function findUnheadedLine(from: i32, to: i32): i32 {
  for (let at = from; at < to;) {
    const bytes = vectorAt(at);
    const colons = v128.and(lanesOf(bytes, Char.Colon), lanesOf(vectorAt(at + 1), Char.Space));
    const lane = firstLane(v128.or(colons, lanesOf(bytes, Char.OpenBrace)));
    const stop = at + lane;
    at += min(lane + 1, VECTOR_BYTES);
    if (lane >= VECTOR_BYTES || stop >= to) continue;
    if (has(stop - 1, ' {"level":"')) return stop;
    if (has(stop - 8, ' SIGQUIT: quit')) return stop - 7;
    if (has(stop - 6, ' panic: ') && !has(stop - 7, 'a ')) return stop - 5;
  }
  return NONE;
}
