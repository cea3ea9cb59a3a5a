// What the JSON formats share.
import { Char } from '../input/char';
import type { Bytes } from '../input/source';
import { fields, type Member, type Path } from './bindings/fields';
import { codes } from './bindings/kernel';
import type { Field, LineText, Span } from './line-format';

/** The inside of a string value, less a line break at its end. Undefined for any other value. */
export function messageIn(line: LineText, member: Member): Span | undefined {
  if (!fields.isQuoted(member)) return undefined;
  const span = line.insideOf(member);
  if (line.codeAt(span[1] - 1) === Char.LowerN && line.codeAt(span[1] - 2) === Char.Backslash) span[1] -= 2;
  return span;
}

/** klog writes a reference to an object as `"namespace/name"`. */
function referenceIn(member: Member): Bytes | undefined {
  if (codes[fields.from(member)] !== Char.OpenBrace || fields.isQuoted(member)) return undefined;
  const inner = fields.membersOf(fields.pathOf(member));
  const object = new Map(inner.map((member) => [fields.keyOf(member), fields.raw(member)]));
  if (!object.has('name') || object.size !== (object.has('namespace') ? 2 : 1)) return undefined;
  return `"${[object.get('namespace'), object.get('name')].filter(Boolean).join('/')}"`;
}

/** The members of the object that was read last, or of one in it, less those with the keys that are `taken`. */
export function fieldsAmong(line: LineText, taken: ReadonlySet<string>, parent?: Path): Field[] {
  return fields
    .membersOf(parent)
    .map((member): Field => [fields.keyOf(member), line.spanOf(member), referenceIn(member)])
    .filter(([key]) => !taken.has(key));
}
