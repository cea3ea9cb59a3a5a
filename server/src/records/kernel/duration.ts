import { Char } from '../../input/char';
import { byteAt, isDigitAt } from './text';

/** Ten years. Anything longer is damage, and would throw dates out of range. */
const MAX_MS = 3.2e11;

/** Where the latest duration ended. */
export let durationEnd = 0;

/** Milliseconds of a Go duration such as `1m2.5s` or `13.354µs`, read until a byte that cannot belong. NaN if none. */
export function durationAt(from: i32): f64 {
  const isNegative = byteAt(from) == Char.Minus;
  let at = from + i32(isNegative);
  let total = 0.0;
  if (!isDigitAt(at)) return NaN;
  do {
    let digits = 0.0;
    let scale = 1.0;
    for (; isDigitAt(at); at++) digits = digits * 10 + f64(byteAt(at) - Char.Zero);
    if (byteAt(at) == Char.Dot) for (; isDigitAt(++at); scale *= 10) digits = digits * 10 + f64(byteAt(at) - Char.Zero);
    const unit = byteAt(at++);
    const isFraction = byteAt(at) == Char.LowerS;
    if (unit == Char.LowerS) total += (digits * 1000) / scale;
    else if (unit == Char.LowerH) total += (digits * 3_600_000) / scale;
    else if (unit == Char.LowerM && !isFraction) total += (digits * 60_000) / scale;
    else {
      // µ is two bytes in UTF-8.
      if (unit > 0x7f && !isFraction) at++;
      const isKnown =
        unit > 0x7f || (isFraction && (unit == Char.LowerM || unit == Char.LowerN || unit == Char.LowerU));
      if (!isKnown) return NaN;
      total += digits / (scale * (unit == Char.LowerM ? 1.0 : unit == Char.LowerN ? 1e6 : 1e3));
      at++;
      break;
    }
  } while (isDigitAt(at));
  durationEnd = at;
  return total < MAX_MS ? (isNegative ? -total : total) : NaN;
}
