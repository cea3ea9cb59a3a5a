import { Char } from '../input/char';
import { briefCodesOf, type Bytes, isDigit } from '../input/source';

/** Ten years. Anything longer is damage, and would throw dates out of range. */
const MAX_MS = 3.2e11;
const [H, M, N, S] = Array.from('hmns', (letter) => letter.charCodeAt(0));

/** Milliseconds of a Go duration such as `1m2.5s` or `13.354µs`, read until a byte that cannot belong. NaN if none. */
export function durationAt(codes: Uint8Array, from: number): number {
  const sign = codes[from] === Char.Minus ? -1 : 1;
  let at = sign < 0 ? from + 1 : from;
  let total = 0;
  if (!isDigit(codes[at])) return NaN;
  do {
    let digits = 0;
    let scale = 1;
    let code = codes[at];
    for (; isDigit(code); code = codes[++at]) digits = digits * 10 + code - Char.Zero;
    if (code === Char.Dot) {
      for (; isDigit((code = codes[++at])); scale *= 10) digits = digits * 10 + code - Char.Zero;
    }
    const isFraction = code !== S && code !== H && codes[at + 1] === S;
    if (code === S) total += (digits * 1000) / scale;
    else if (code === H) total += (digits * 3_600_000) / scale;
    else if (code === M) total += isFraction ? digits / scale : (digits * 60_000) / scale;
    else if (isFraction) total += digits / (scale * (code === N ? 1e6 : 1e3));
    else if (code > 0x7f) total += digits / (scale * 1e3);
    else return NaN;
    at++;
  } while (isDigit(codes[at]));
  return total < MAX_MS ? sign * total : NaN;
}

export function durationOf(text: Bytes): number {
  return durationAt(briefCodesOf(text), 0);
}
