import { Char } from './char';
import type { Bytes } from './source';

/** The index of the quote that closes the string starting at `from`, or the text's end. */
export function closingQuote(text: Bytes, from: number): number {
  for (let at = text.indexOf('"', from); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at;
    while (before > from && text.charCodeAt(before - 1) === Char.Backslash) before--;
    if ((at - before) % 2 === 0) return at;
  }
  return text.length;
}
