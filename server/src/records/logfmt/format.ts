// logrus and logfmt, as containerd, dockerd and k3s write them. A logfmt library would give the values but not their places.
import { QUOTE } from '../../input/anchors';
import { ABSENT, pathOf } from '../bindings/fields';
import { RangeMemo } from '../bindings/hash-cache';
import { fieldsAmong } from '../json-fields';
import { severityOfLevel, siteOfCaller, type Entry, type LineFormat, type LineText } from '../line-format';
import { Format, Severity } from '../records';
import { DATE_TIME } from '../stamp';

const HEADER_KEYS = new Set(['time', 'ts', 'level', 'msg', 'caller']);
const [TIME, TS, LEVEL, MESSAGE, CALLER] = Array.from(HEADER_KEYS, (key) => pathOf(key));
const ERROR = pathOf('err');
const severities = new RangeMemo(severityOfLevel);
const sites = new RangeMemo((caller) => siteOfCaller(caller, 'logfmt:0'));

function read(line: LineText): Entry | undefined {
  const pairs = /^ *[\w.@/-]{1,80}=/.test(line.text) ? line.pairs() : undefined;
  if (!pairs || !(pairs.has(LEVEL) || pairs.has(CALLER))) return undefined;
  // go-kit's loggers may have neither a level nor a message, but an error.
  const isError = !pairs.has(LEVEL) && pairs.has(ERROR);
  const message = pairs.findAny([MESSAGE, ERROR]);
  return {
    stamp: line.stampOf(pairs.findAny([TIME, TS])),
    severity: isError ? Severity.Error : pairs.through(severities, pairs.find(LEVEL)),
    site: pairs.through(sites, pairs.find(CALLER)),
    message: message === ABSENT ? [line.text.length, line.text.length] : line.insideOf(message),
    isQuoted: pairs.isQuoted(message),
  };
}

export const logfmt: LineFormat = {
  id: Format.Logfmt,
  anchor: String.raw`\b(?:time|ts)=(?:${QUOTE})?${DATE_TIME}(?:${QUOTE})? (?:caller=\S{1,100} |level=)|\blevel=(?<!=\S{0,100} level=|" level=)[a-z]{4,7} (?:ts|time|msg|caller)=`,
  read,
  fields: (line) => fieldsAmong(line, HEADER_KEYS),
};
