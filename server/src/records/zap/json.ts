// zap's JSON, as etcd, its client and controller-runtime write it. slog's and logrus's differ only in their keys.
import { QUOTE } from '../../input/anchors';
import { bareValue, membersOf } from '../../input/json';
import type { Bytes } from '../../input/source';
import { fieldsAmong, messageIn } from '../json-fields';
import { severityOfLevel, siteOfCaller, type Entry, type LineFormat } from '../line-format';
import { Format } from '../records';
import { readStamp } from '../stamp';

const TIME_KEYS = ['ts', 'time', 'timestamp'];
const HEADER_KEYS = new Set(['level', 'caller', 'msg', 'message', ...TIME_KEYS]);
const LEVEL = String.raw`level${QUOTE}: ?${QUOTE}(?:debug|info|warn|error|d?panic|fatal|DEBUG|INFO|WARN|ERROR|Level\()`;

function read(text: Bytes): Entry | undefined {
  if (text[0] !== '{') return undefined;
  const members = membersOf(text, [0, text.length]);
  const message = messageIn(text, members.get('msg') ?? members.get('message'));
  const stamp = readStamp(bareValue(text, members.get(TIME_KEYS.find((key) => members.has(key)) ?? '')));
  if (!message || !stamp || !members.has('level')) return undefined;
  return {
    stamp,
    severity: severityOfLevel(bareValue(text, members.get('level'))),
    site: siteOfCaller(bareValue(text, members.get('caller')), 'zap:0'),
    message,
    isQuoted: true,
    fields: fieldsAmong(text, members, HEADER_KEYS),
  };
}

export const zapJson: LineFormat = {
  id: Format.ZapJson,
  anchor: String.raw`\{${QUOTE}(?:(?:ts|time)${QUOTE}: ?${QUOTE}[\dTZ:.+-]{19,40}${QUOTE}, ?${QUOTE})?${LEVEL}`,
  read,
};
