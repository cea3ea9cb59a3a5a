// klog inside a quoted value of JSON or logfmt.
import { Char } from './char';
import { streamNameOf } from './prefix';
import type { Bytes } from './source';

export interface Payload {
  from: number;
  to: number;
  /** The key and opening quote, such as `"log":"`: it finds the payload on lines that have no anchor. */
  opener: Bytes | undefined;
}

/** Keys and column titles that say which process a line is from. */
export const STREAM_KEY =
  /^[@_]*(?:[a-z]+[._])*(?:pod|container|host|node|component|instance|log_?stream|syslog_identifier)(?:_?name)?$/i;

const OPENER = /(?:"[^"\\]{1,60}"\s{0,4}:\s{0,4}|[\w.-]{1,60}=)"$/;
const PAIR = /"?([\w@.]{1,60})(?:"\s{0,4}:\s{0,4}"|="?)([^"\s]{1,200})/g;

/** The index of the quote that closes the string starting at `from`, or the text's end. */
export function closingQuote(text: Bytes, from: number): number {
  for (let at = text.indexOf('"', from); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at;
    while (before > from && text.charCodeAt(before - 1) === Char.Backslash) before--;
    if ((at - before) % 2 === 0) return at;
  }
  return text.length;
}

/** The quoted string that holds `index`. */
export function payloadAround(line: Bytes, index: number): Payload | undefined {
  for (let open = line.indexOf('"'); open >= 0 && open < index;) {
    const to = closingQuote(line, open + 1);
    if (to > index)
      return { from: open + 1, to, opener: OPENER.exec(line.slice(Math.max(0, open - 70), open + 1))?.[0] };
    open = line.indexOf('"', to + 1);
  }
  return undefined;
}

export function payloadAfter(line: Bytes, opener: Bytes): Payload | undefined {
  const at = line.indexOf(opener);
  return at < 0 ? undefined : { from: at + opener.length, to: closingQuote(line, at + opener.length), opener };
}

/** The stream that the text around a payload names. */
export function streamAround(line: Bytes, { from, to }: Payload): Bytes {
  const envelope = `${line.slice(Math.max(0, from - 2000), from)}" ${line.slice(to + 1, to + 2000)}`;
  const start = envelope.search(/[{"]|\b\w{1,60}=/);
  const names = start > 0 ? [streamNameOf(envelope.slice(0, start))] : [];
  for (const [, key, value] of envelope.matchAll(PAIR)) if (STREAM_KEY.test(key)) names.push(value);
  return names.join(' ').trim();
}
