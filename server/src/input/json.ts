// Where the parts of a JSON text stand. JSON.parse would give their values and lose their places.
import { Char } from './char';
import type { Bytes } from './source';

export type Span = [from: number, to: number];

const KEY = /[\s,]*"([^"]{0,200})"\s*:\s*/y;

/** The index of the quote that closes the string starting at `from`, or the text's end. */
export function closingQuote(text: Bytes, from: number): number {
  for (let at = text.indexOf('"', from); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at;
    while (before > from && text.charCodeAt(before - 1) === Char.Backslash) before--;
    if ((at - before) % 2 === 0) return at;
  }
  return text.length;
}

export function endOfValue(text: Bytes, from: number, to: number): number {
  let [at, depth] = [from, 0];
  for (; at < to; at++) {
    const char = text[at];
    if (char === '"') at = closingQuote(text, at + 1);
    else if (char === '{' || char === '[') depth++;
    else if (char === '}' || char === ']') depth--;
    if (depth < 0 || (depth === 0 && (char === ',' || char <= ' '))) break;
  }
  return Math.min(at, to);
}

/** The spans of an object's own values, by key. */
export function membersOf(text: Bytes, [from, to]: Span = [0, 0]): Map<string, Span> {
  const members = new Map<string, Span>();
  KEY.lastIndex = from + 1;
  for (let found; KEY.lastIndex < to && (found = KEY.exec(text));) {
    const span: Span = [KEY.lastIndex, endOfValue(text, KEY.lastIndex, to)];
    members.set(found[1], span);
    KEY.lastIndex = span[1];
  }
  return members;
}

/** The spans of the objects in an array. */
export function elementsOf(text: Bytes, [from, to]: Span): Span[] {
  const elements: Span[] = [];
  for (let at = text.indexOf('{', from); at >= 0 && at < to; at = text.indexOf('{', elements[elements.length - 1][1]))
    elements.push([at, endOfValue(text, at, to)]);
  return elements;
}

/** A value's text without its quotes, and with its escapes as they are. Empty for a missing one. */
export function bareValue(text: Bytes, [from, to]: Span = [0, 0]): Bytes {
  return text[from] === '"' && to > from
    ? text.slice(from + 1, text[to - 1] === '"' ? to - 1 : to)
    : text.slice(from, to);
}
