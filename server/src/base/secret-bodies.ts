// A Secret can hold its data in any field, so no value in the bodies of its audit events is shown.
import { MASK, masked } from './credentials';

const OF_SECRET = /"resource"\s*:\s*"secrets"/;
/** A string with the colon that makes it a key, or a bracket. The last string may be cut short. */
const TOKEN = /"([^"\\]*(?:\\.[^"\\]*)*)"?(\s*:)?|[{}[\]]/g;
const IS_BODY = /^(?:request|response)Object$/;
const IS_KIND = /^(?:Secret(?:List)?|Status|v1|)$/;

/** Where those values stand, without their quotes. */
export function secretValuesIn(event: string): [from: number, to: number][] {
  const values: [number, number][] = [];
  let [depth, isInBody] = [0, false];
  for (const { 0: token, 1: text, 2: colon, index } of OF_SECRET.test(event) ? event.matchAll(TOKEN) : []) {
    if (token[0] !== '"') depth += '{['.includes(token) ? 1 : -1;
    else if (colon && depth === 1) isInBody = IS_BODY.test(text);
    else if (!colon && isInBody && !IS_KIND.test(text)) values.push([index + 1, index + 1 + text.length]);
  }
  return values;
}

/** `values` are in order, and their places count from `offset` before the text. */
export function withoutValues(text: string, values: readonly [number, number][], offset = 0): string {
  let [kept, at] = ['', 0];
  for (const [from, to] of values) {
    kept += text.slice(at, Math.max(at, from - offset)) + MASK;
    at = to - offset;
  }
  return kept + text.slice(at);
}

/** A record's whole text as it may be shown. */
export function maskedRecord(text: string): string {
  return masked(withoutValues(text, secretValuesIn(text)));
}
