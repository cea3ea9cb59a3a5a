import type { Bytes } from '../../input/source';
import { ABSENT, fields, pathOf } from '../bindings/fields';
import { load } from '../bindings/kernel';
import { SCRATCH } from '../kernel/memory';

const TRACE_KEYS = `accept audit-id client api-group api-version name subresource namespace protocol resource scope url
  user-agent verb key type group resourceVersion resourceVersionMatch resource-version limit continue method mediaType
  encoder configuration webhook operation UID custom-resource-definition desired-api-version object-count event-count
  address ID Depth Reason len count err error`.split(/\s+/);
const TRACE_KEY = new RegExp(`(?:^|,)(${TRACE_KEYS.join('|')}):`, 'g');

/** A Trace's `key:value,…`. Nothing is escaped, so only known keys split it, and a key counts once. */
export function traceFields(text: Bytes): Map<string, Bytes> {
  const values = new Map<string, Bytes>();
  let key = '';
  let from = 0;
  for (let found; (found = TRACE_KEY.exec(text));) {
    if (found[1] === key || values.has(found[1])) continue;
    if (key) values.set(key, text.slice(from, found.index));
    key = found[1];
    from = TRACE_KEY.lastIndex;
  }
  return key ? values.set(key, text.slice(from)) : values;
}

/** The value of `key="…"` or `key=…` in a structured message, with quotes unescaped. */
export function pairValue(message: Bytes, key: string): Bytes | undefined {
  const path = pathOf(key);
  const member = fields.readPairs(SCRATCH, load(message)).find(path);
  if (member === ABSENT) return undefined;
  const value = fields.raw(member);
  if (fields.isQuoted(member)) return value.replace(/\\(["\\])/g, '$1');
  return value.startsWith('<\n') ? value.slice(2).replace(/\n >$/, '').trim() : value;
}
