// What the JSON formats share.
import { bareValue, membersOf, type Span } from '../input/json';
import type { Bytes } from '../input/source';
import type { Entry } from './line-format';

/** The inside of a string value, less a line break at its end. Undefined for any other value. */
export function messageIn(text: Bytes, span: Span | undefined): Span | undefined {
  if (!span || text[span[0]] !== '"') return undefined;
  const end = span[1] - (text[span[1] - 1] !== '"' ? 0 : text.startsWith('\\n', span[1] - 3) ? 3 : 1);
  return [span[0] + 1, Math.max(end, span[0] + 1)];
}

/** klog writes a reference to an object as `"namespace/name"`. */
function referenceIn(text: Bytes, span: Span): Bytes | undefined {
  const object = text[span[0]] === '{' ? membersOf(text, span) : undefined;
  if (!object?.has('name') || object.size !== (object.has('namespace') ? 2 : 1)) return undefined;
  const parts = ['namespace', 'name'].map((key) => bareValue(text, object.get(key)));
  return `"${parts.filter(Boolean).join('/')}"`;
}

export function fieldsAmong(text: Bytes, members: Map<string, Span>, taken: ReadonlySet<string>): Entry['fields'] {
  return () =>
    [...members].filter(([key]) => !taken.has(key)).map(([key, span]) => [key, span, referenceIn(text, span)]);
}
