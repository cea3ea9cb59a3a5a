// Masks credentials by structure: escapes are undone, names and values are found in any syntax, and one predicate judges them.
// The rest of the text stays, with its quoting and its line breaks.
import QuickLRU from 'quick-lru';
import { envValuesIn, secretDataIn } from './masking/blocks';
import { type Unescaped, withoutBackslashes, withoutUrlEscapes } from './masking/escapes';
import { STEMS } from './masking/judge';
import { namedValuesIn } from './masking/pairs';
import { PRINT_SIGNS, printedValuesIn } from './masking/printed';
import { SHAPE_SIGNS, shapesIn } from './masking/shapes';
import { matchAt, type Span, withSpansMasked } from './masking/spans';

const MAX_URL_DEPTH = 6;
const URL_SIGN = /%[\dA-Fa-f]{2}|[?&]command=/g;
const URL_AROUND = /(?<=([^\s"]*))[^\s"]*/y;

function inSource(unescaped: Unescaped, spans: Span[], offset = 0): Span[] {
  return spans.map((span) => ({
    ...span,
    from: offset + unescaped.toSource(span.from),
    to: offset + unescaped.toSource(span.to),
  }));
}

function inUrls(text: string, isPublic: boolean, depth: number): Span[] {
  const spans: Span[][] = [];
  for (let at = 0, found; depth < MAX_URL_DEPTH && (found = matchAt(URL_SIGN, text, at));) {
    const [tail, head] = matchAt(URL_AROUND, text, found.index) ?? ['', ''];
    // The marks after a URL, and the next field of a Trace, are no part of its last parameter.
    const url = withoutUrlEscapes(head + tail.replace(/,[\w-]{1,40}:.*|['”,.:;)\]}]{1,9}$/, ''));
    spans.push(inSource(url, credentialsIn(url.text, isPublic, depth + 1), found.index - head.length));
    at = found.index + tail.length;
  }
  return spans.flat();
}

/** Most text has none of these, and is not read further. */
const NAME_SIGNS = new RegExp(String.raw`${STEMS}|data\b|\/value|%[\dA-F]{2}`, 'i');
const OTHER_SIGNS = new RegExp(`${SHAPE_SIGNS}|${PRINT_SIGNS}`);

function mayHoldCredential(text: string): boolean {
  return NAME_SIGNS.test(text) || OTHER_SIGNS.test(text);
}

/** In a public copy, the value of a variable counts as a credential unless it is plainly harmless. */
export function credentialsIn(text: string, isPublic = false, depth = 0): Span[] {
  if (!isPublic && !mayHoldCredential(text)) return [];
  const source = withoutBackslashes(text);
  return inSource(source, [
    ...secretDataIn(source),
    ...shapesIn(source),
    ...printedValuesIn(source),
    ...namedValuesIn(source),
    ...(isPublic ? envValuesIn(source) : []),
    ...inUrls(source.text, isPublic, depth),
  ]);
}

/** A report can have a hundred thousand of these. */
const STAMP = /^[\d-]+T[\d:.]+$/;

/** The same sentences and lines are masked again after each append. */
const known = new QuickLRU<string, string>({ maxSize: 4096 });
const MAX_KNOWN_LENGTH = 2000;

export function masked(text: string): string {
  if (STAMP.test(text)) return text;
  if (text.length > MAX_KNOWN_LENGTH) return withSpansMasked(text, credentialsIn(text));
  let result = known.get(text);
  if (result === undefined) known.set(text, (result = withSpansMasked(text, credentialsIn(text))));
  return result;
}
