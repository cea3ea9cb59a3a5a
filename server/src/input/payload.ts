// A line inside a quoted value of JSON or logfmt.
import { streamNameOf } from './prefix';
import { closingQuote } from './quotes';
import type { Bytes } from './source';
import { LOGCLI_OBJECT, streamKeysIn } from './stream-keys';

export interface Payload {
  from: number;
  to: number;
  /** The key and opening quote, such as `"log":"`: it finds the payload on lines that have no anchor. */
  opener: Bytes | undefined;
}

const MAX_WRAPPER_BYTES = 2000;
const OPENER = /(?:"[^"\\]{1,60}"\s{0,4}:\s{0,4}|[\w.-]{1,60}=)"$/;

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

export function streamNameIn(wrapper: Bytes): Bytes {
  const start = wrapper.search(/[{"]|\b\w{1,60}=/);
  const names = streamKeysIn(wrapper).map(([, value]) => value);
  return [start > 0 ? streamNameOf(wrapper.slice(0, start)) : '', ...names].join(' ').trim();
}

/** The payload of Docker's json-file, logcli's jsonl or `journalctl -o json`. Their keys are known, so no anchor is needed. */
export function knownPayloadIn(line: Bytes): Payload | undefined {
  if (line.startsWith('{"log":"')) return payloadAfter(line, '"log":"');
  if (LOGCLI_OBJECT.test(line)) return payloadAfter(line, '"line":"');
  const opener = line.includes('"__REALTIME_TIMESTAMP"') ? /"MESSAGE" ?: ?"/.exec(line)?.[0] : undefined;
  return opener === undefined ? undefined : payloadAfter(line, opener);
}
