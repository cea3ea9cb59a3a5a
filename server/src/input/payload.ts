// A line inside a quoted value of JSON or logfmt.
import { closingQuote } from './quotes';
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

const MAX_WRAPPER_BYTES = 2000;
const OPENER = /(?:"[^"\\]{1,60}"\s{0,4}:\s{0,4}|[\w.-]{1,60}=)"$/;
const PAIR = /"?([\w@.]{1,60})(?:"\s{0,4}:\s{0,4}"|="?)([^"\s]{1,200})/g;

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

/** The wrapper's own text: the line less its payload. */
export function textAround(line: Bytes, { from, to }: Payload): Bytes {
  return `${line.slice(Math.max(0, from - MAX_WRAPPER_BYTES), from)}" ${line.slice(to + 1, to + MAX_WRAPPER_BYTES)}`;
}

/** The keys of a wrapper that say which process its line is from, by key, since a journal does not fix their order. */
export function streamKeysIn(wrapper: Bytes): [key: Bytes, value: Bytes][] {
  const pairs: [Bytes, Bytes][] = [];
  for (const [, key, value] of wrapper.matchAll(PAIR)) if (STREAM_KEY.test(key)) pairs.push([key, value]);
  return pairs.sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
}

export function streamNameIn(wrapper: Bytes): Bytes {
  const start = wrapper.search(/[{"]|\b\w{1,60}=/);
  const names = streamKeysIn(wrapper).map(([, value]) => value);
  return [start > 0 ? streamNameOf(wrapper.slice(0, start)) : '', ...names].join(' ').trim();
}

/** The payload of Docker's json-file and of `journalctl -o json`, whose keys are known before any anchor shows them. */
export function knownPayloadIn(line: Bytes): Payload | undefined {
  if (line.startsWith('{"log":"')) return payloadAfter(line, '"log":"');
  const opener = line.includes('"__REALTIME_TIMESTAMP"') ? /"MESSAGE" ?: ?"/.exec(line)?.[0] : undefined;
  return opener === undefined ? undefined : payloadAfter(line, opener);
}
