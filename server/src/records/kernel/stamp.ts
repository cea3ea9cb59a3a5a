// RFC 3339 and its looser kin. In the patterns, 0 is any digit.
import { Char } from '../../input/char';
import { NO_ZONE, Slot } from './memory';
import { afterDigits, byteAt, has, isDigitAt, numberIn, put, taken, twoDigitsAt, DAY_MS } from './text';

const SECONDS_END = '2026-04-23T01:13:35'.length;
const MAX_FRACTION_DIGITS = 6;
/** What `utcOfLatest` would otherwise count for 1 January 1970. */
const EPOCH_DAY = 719_469;

function zoneAt(from: i32, to: i32): i32 {
  if (from < to && byteAt(from) == Char.UpperZ) return 0;
  const sign = from + i32(byteAt(from) == Char.Space);
  const minutes = sign + 3 + i32(byteAt(sign + 3) == Char.Colon);
  const isSigned = byteAt(sign) == Char.Plus || byteAt(sign) == Char.Minus;
  if (!isSigned || minutes + 2 > to || !has(sign + 1, '00') || !has(minutes, '00')) return NO_ZONE;
  return (twoDigitsAt(sign + 1) * 60 + twoDigitsAt(minutes)) * (byteAt(sign) == Char.Plus ? 1 : -1);
}

/** Notes the date and the zone, and returns the milliseconds since midnight. NaN if the text starts otherwise. */
export function readDateTime(from: i32, to: i32): f64 {
  const hasDate = has(from, '0000-00-00') || has(from, '0000/00/00') || has(from, '0000-00/00');
  const hasClock = (byteAt(from + 10) == Char.UpperT || byteAt(from + 10) == Char.Space) && has(from + 11, '00:00:00');
  let end = from + SECONDS_END;
  if (!hasDate || !hasClock || end > to) return NaN;
  let digits = twoDigitsAt(end - 2);
  let scale = 1;
  if ((byteAt(end) == Char.Dot || byteAt(end) == Char.Comma) && end + 1 < to && isDigitAt(end + 1)) {
    const fraction = end + 1;
    end = min(afterDigits(fraction), to);
    for (let at = fraction; at < min(end, fraction + MAX_FRACTION_DIGITS); at++, scale *= 10)
      digits = digits * 10 + byteAt(at) - Char.Zero;
  }
  put(Slot.Year, numberIn(from, from + 4));
  put(Slot.Month, twoDigitsAt(from + 5));
  put(Slot.Day, twoDigitsAt(from + 8));
  put(Slot.Zone, zoneAt(end, to));
  return f64((twoDigitsAt(from + 11) * 60 + twoDigitsAt(from + 14)) * 60_000) + (f64(digits) / f64(scale)) * 1000;
}

/** Epoch milliseconds of the time that `readDateTime` has just read. One without a zone counts as UTC. */
export function utcOfLatest(msOfDay: f64): f64 {
  // A year that begins in March has its leap day last.
  const month = (taken(Slot.Month) + 9) % 12;
  const year = taken(Slot.Year) - month / 10;
  const days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + taken(Slot.Day) - EPOCH_DAY;
  const zone = taken(Slot.Zone);
  return f64(days) * DAY_MS + msOfDay - f64(zone == NO_ZONE ? 0 : zone * 60_000);
}
