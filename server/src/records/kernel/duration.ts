import { Char } from '../../input/char';
import { DURATION } from './memory';
import { afterDigits, byteAt, has } from './text';

/** Up to here a double holds them exactly. */
const MAX_DIGITS = 15;
const MAX_WHOLE_DIGITS = 8;
/** `µs` in UTF-8. */
const MICROSECONDS = '\xc2\xb5s';

/** Notes what `../duration.ts` gives for a Go duration in µs, ms or s, such as `2.5s`. NaN for any other. */
export function putDuration(from: i32): void {
  const point = afterDigits(from);
  const unit = byteAt(point) == Char.Dot ? afterDigits(point + 1) : point;
  let digits = u64(0);
  let scale = u64(1);
  for (let at = from; at < point; at++) digits = digits * 10 + byteAt(at) - Char.Zero;
  for (let at = point + 1; at < unit; at++, scale *= 10) digits = digits * 10 + byteAt(at) - Char.Zero;
  let ms = NaN;
  if (has(unit, 'ms')) ms = f64(digits) / f64(scale);
  else if (has(unit, 's') && !has(unit, 's0')) ms = (f64(digits) * 1000) / f64(scale);
  else if (has(unit, MICROSECONDS)) ms = f64(digits) / (f64(scale) * 1e3);
  const isUsual = point > from && point - from <= MAX_WHOLE_DIGITS && unit - from <= MAX_DIGITS;
  store<f64>(DURATION, isUsual ? ms : NaN);
}
