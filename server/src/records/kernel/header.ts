// `I0423 01:13:35.785898       1 server.go:148] `, as `HEADER` in `input/anchors.ts` defines it, if it is plain ASCII.
import { Char } from '../../input/char';
import { CLOCK_END } from '../klog/syntax';
import { putHash, withText } from './hash';
import { NONE, Slot } from './memory';
import {
  afterDigits,
  afterSpaces,
  beforeDigits,
  byteAt,
  clockAt,
  firstLane,
  has,
  lanesOf,
  numberIn,
  oddLanes,
  put,
  twoDigitsAt,
  VECTOR_BYTES,
  vectorAt,
} from './text';

const PADDED_SITE = 30;
const MAX_PADDING = 40;
const MAX_PID_DIGITS = 10;
const MAX_FILE_BYTES = 200;
const MAX_LINE_DIGITS = 7;

function endOfSite(from: i32): i32 {
  let at = from;
  let lane = 0;
  do {
    const bytes = vectorAt(at);
    lane = firstLane(v128.or(v128.or(lanesOf(bytes, Char.CloseBracket), lanesOf(bytes, Char.Space)), oddLanes(bytes)));
    at += min(lane, VECTOR_BYTES);
  } while (lane >= VECTOR_BYTES && at - from <= MAX_FILE_BYTES + MAX_LINE_DIGITS);
  return at;
}

function isSite(from: i32, to: i32): boolean {
  const colon = beforeDigits(to) - 1;
  const hasLine = colon < to - 1 && to - colon <= MAX_LINE_DIGITS + 1 && byteAt(colon) == Char.Colon;
  return hasLine && colon > from && colon - from <= MAX_FILE_BYTES && byteAt(to) == Char.CloseBracket;
}

function hasClock(at: i32): boolean {
  const letter = byteAt(at);
  const hasSeverity = letter == Char.UpperI || letter == Char.UpperE || letter == Char.UpperW || letter == Char.UpperF;
  const hasDay = byteAt(at + 1) <= Char.Zero + 1 && byteAt(at + 3) <= Char.Zero + 3;
  return hasSeverity && hasDay && has(at + 1, '0000 00:00:00.') && has(at + 15, '000000 ');
}

/** The closing bracket of the header at `at`, or `NONE`. */
export function endOfHeader(at: i32): i32 {
  if (!hasClock(at)) return NONE;
  const pid = afterSpaces(at + CLOCK_END);
  const pidEnd = afterDigits(pid);
  if (pid > at + CLOCK_END + MAX_PADDING || pidEnd == pid || pidEnd > pid + MAX_PID_DIGITS) return NONE;
  if (byteAt(pidEnd) != Char.Space) return NONE;
  const bracket = endOfSite(pidEnd + 1);
  return isSite(pidEnd + 1, bracket) ? bracket : NONE;
}

/** The start of what looks like a header that ends with this bracket, or `NONE`. */
export function startOfHeader(bracket: i32): i32 {
  if (byteAt(beforeDigits(bracket) - 1) != Char.Colon) return NONE;
  let at = bracket - 1;
  while (byteAt(at) > Char.Space && byteAt(at) != Char.CloseBracket) at--;
  if (byteAt(at) != Char.Space) return NONE;
  const pid = beforeDigits(at);
  for (at = pid; byteAt(at - 1) == Char.Space && pid - at < MAX_PADDING;) at--;
  return hasClock(at - CLOCK_END) ? at - CLOCK_END : NONE;
}

/** The padding before the process id is gone, as it is when white space has been squeezed. */
export function isSqueezed(at: i32): boolean {
  return afterDigits(afterSpaces(at + CLOCK_END)) + 1 < at + PADDED_SITE;
}

export function putHeader(at: i32, bracket: i32): void {
  const pid = afterSpaces(at + CLOCK_END);
  const site = afterDigits(pid) + 1;
  put(Slot.Month, twoDigitsAt(at + 1));
  put(Slot.Day, twoDigitsAt(at + 3));
  put(Slot.MsOfDay, clockAt(at + 6));
  put(Slot.Micros, numberIn(at + 18, at + CLOCK_END));
  put(Slot.Pid, numberIn(pid, site - 1));
  put(Slot.SiteFrom, site);
  putHash(Slot.SiteHash, withText(0, site, bracket));
}
