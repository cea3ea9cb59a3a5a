import { closingQuote } from '../../input/json';
import type { Bytes } from '../../input/source';

const TRACE_KEYS = `accept audit-id client api-group api-version name subresource namespace protocol resource scope url
  user-agent verb key type group resourceVersion resourceVersionMatch resource-version limit continue method mediaType
  encoder configuration webhook operation UID custom-resource-definition desired-api-version object-count event-count
  address ID Depth Reason len count err error`.split(/\s+/);
const TRACE_KEY = new RegExp(`(?:^|,)(${TRACE_KEYS.join('|')}):`, 'g');

/** A Trace's `key:value,…`. Nothing is escaped, so only known keys split it, and a key counts once. */
export function traceFields(fields: Bytes): Map<string, Bytes> {
  const values = new Map<string, Bytes>();
  let key = '';
  let from = 0;
  for (let found; (found = TRACE_KEY.exec(fields));) {
    if (found[1] === key || values.has(found[1])) continue;
    if (key) values.set(key, fields.slice(from, found.index));
    key = found[1];
    from = TRACE_KEY.lastIndex;
  }
  return key ? values.set(key, fields.slice(from)) : values;
}

/** The value of `key="…"` or `key=…` in a structured message, with quotes unescaped. */
export function pairValue(message: Bytes, key: string): Bytes | undefined {
  let at = message.indexOf(key);
  while (at >= 0 && (message[at + key.length] !== '=' || (at > 0 && message[at - 1] !== ' ')))
    at = message.indexOf(key, at + 1);
  if (at < 0) return undefined;
  const from = at + key.length + 1;
  if (message[from] === '"') {
    const quoted = message.slice(from + 1, closingQuote(message, from + 1));
    return quoted.includes('\\') ? quoted.replace(/\\(["\\])/g, '$1') : quoted;
  }
  if (message.startsWith('<\n', from))
    return message
      .slice(from + 2)
      .split('\n >')[0]
      .trim();
  return /^\S*/.exec(message.slice(from))?.[0];
}
