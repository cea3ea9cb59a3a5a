// zap's JSON, as etcd, its client and controller-runtime write it. slog's and logrus's differ only in their keys.
import { QUOTE } from '../../input/anchors';
import { pathOf } from '../bindings/fields';
import { RangeMemo } from '../bindings/hash-cache';
import { fieldsAmong, messageIn } from '../json-fields';
import { severityOfLevel, siteOfCaller, type Entry, type LineFormat, type LineText } from '../line-format';
import { Format } from '../records';

const TIME_KEYS = ['ts', 'time', 'timestamp', '@timestamp'];
const HEADER_KEYS = new Set(['level', 'caller', 'msg', 'message', ...TIME_KEYS]);
const LEVEL = String.raw`level${QUOTE}: ?${QUOTE}(?:debug|info|warn|error|d?panic|fatal|DEBUG|INFO|WARN|ERROR|Level\()`;

const [LEVEL_PATH, CALLER_PATH] = [pathOf('level'), pathOf('caller')];
const MESSAGE_PATHS = [pathOf('msg'), pathOf('message')];
const TIME_PATHS = TIME_KEYS.map((key) => pathOf(key));
const severities = new RangeMemo(severityOfLevel);
const sites = new RangeMemo((caller) => siteOfCaller(caller, 'zap:0'));

function read(line: LineText): Entry | undefined {
  const json = line.json();
  if (!json?.has(LEVEL_PATH)) return undefined;
  const message = messageIn(line, json.findAny(MESSAGE_PATHS));
  const stamp = line.stampOf(json.findAny(TIME_PATHS));
  if (!message || !stamp) return undefined;
  return {
    stamp,
    severity: json.through(severities, json.find(LEVEL_PATH)),
    site: json.through(sites, json.find(CALLER_PATH)),
    message,
    isQuoted: true,
  };
}

/** logrus sorts its keys, so any others may come first. A line that holds klog, or an object before its level, may be a wrapper. */
const SORTED = String.raw`\{(?!.{0,4000}"(?:[IWEF]\d{4} \d\d:|Trace\[))(?:"[^"]{1,80}": ?(?:"(?:[^"\\]|\\.){0,4000}"|[\w.+-]{1,30}|\[[^\]{]{0,500}\]), ?){1,40}"${LEVEL}(?:(?=.{0,4000}"msg": ?")|(?<="msg": ?".{0,4000}))`;

export const zapJson: LineFormat = {
  id: Format.ZapJson,
  anchor: String.raw`\{${QUOTE}(?:(?:ts|time)${QUOTE}: ?${QUOTE}[\dTZ:.+-]{19,40}${QUOTE}, ?${QUOTE})?${LEVEL}|${SORTED}`,
  read,
  fields: (line) => fieldsAmong(line, HEADER_KEYS),
};
