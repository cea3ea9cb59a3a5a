// logrus and logfmt, as containerd, dockerd and k3s write them. A logfmt library would give the values but not their places.
import { QUOTE } from '../../input/anchors';
import { bareValue, closingQuote, type Span } from '../../input/json';
import type { Bytes } from '../../input/source';
import { severityOfLevel, siteOfCaller, type Entry, type LineFormat } from '../line-format';
import { Format } from '../records';
import { DATE_TIME, readStamp } from '../stamp';

const KEY = / *([\w.@/-]{1,80})=/y;
const HEADER_KEYS = new Set(['time', 'ts', 'level', 'msg', 'caller']);

function pairsOf(text: Bytes): Map<string, Span> {
  const pairs = new Map<string, Span>();
  KEY.lastIndex = 0;
  for (let found; (found = KEY.exec(text));) {
    const from = KEY.lastIndex;
    const to =
      text[from] === '"' ? closingQuote(text, from + 1) + 1 : (text.indexOf(' ', from) + 1 || text.length + 1) - 1;
    pairs.set(found[1], [from, Math.min(to, text.length)]);
    KEY.lastIndex = to;
  }
  return pairs;
}

function read(text: Bytes): Entry | undefined {
  const pairs = pairsOf(text);
  if (!pairs.has('level')) return undefined;
  const [from, to] = pairs.get('msg') ?? [text.length, text.length];
  const isQuoted = text[from] === '"';
  return {
    stamp: readStamp(bareValue(text, pairs.get('time') ?? pairs.get('ts'))),
    severity: severityOfLevel(bareValue(text, pairs.get('level'))),
    site: siteOfCaller(bareValue(text, pairs.get('caller')), 'logfmt:0'),
    message: isQuoted ? [from + 1, from + 1 + bareValue(text, [from, to]).length] : [from, to],
    isQuoted,
    fields: () => [...pairs].filter(([key]) => !HEADER_KEYS.has(key)),
  };
}

export const logfmt: LineFormat = {
  id: Format.Logfmt,
  anchor: String.raw`\b(?:time|ts)=(?:${QUOTE})?${DATE_TIME}(?:${QUOTE})? (?:caller=\S{1,100} )?level=|\blevel=(?<!=\S{0,100} level=|" level=)[a-z]{4,7} (?:ts|time|msg|caller)=`,
  read,
};
