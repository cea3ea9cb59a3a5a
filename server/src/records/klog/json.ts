// `--logging-format=json`, and a cloud's log entries that were made from klog.
import { QUOTE } from '../../input/anchors';
import { bareValue, membersOf } from '../../input/json';
import type { Bytes } from '../../input/source';
import { fieldsAmong, messageIn } from '../json-fields';
import { UNKNOWN_SITE, type Entry, type LineFormat } from '../line-format';
import { Format, Severity } from '../records';
import { readStamp } from '../stamp';

const HEADER_KEYS = new Set(['ts', 'caller', 'msg', 'v', 'message', 'pid']);
const ENTRY_SEVERITIES = new Map([
  ['W', Severity.Warning],
  ['E', Severity.Error],
  ['C', Severity.Fatal],
]);

/** zap's logs have a level, which klog's never has. */
export function isKlogObject(object: Bytes): boolean {
  if (/"ts": ?\d/.test(object) && object.includes('"msg":') && !/^\{\s*"level":/.test(object)) return true;
  return object.includes('"sourceLocation":') && object.includes('"message":');
}

function read(text: Bytes): Entry | undefined {
  if (text[0] !== '{') return undefined;
  const top = membersOf(text, [0, text.length]);
  const location = membersOf(text, top.get('sourceLocation'));
  const body = top.has('jsonPayload') ? membersOf(text, top.get('jsonPayload')) : top;
  const message = messageIn(text, body.get('msg') ?? body.get('message'));
  const stamp = readStamp(bareValue(text, body.get('ts') ?? top.get('timestamp')));
  if (!message || !stamp) return undefined;

  // Only an error lacks a verbosity. Up to 1.21, which has no caller, only its `err` shows it.
  const isError = !body.has('v') || (body.has('err') && !body.has('caller'));
  const named = ENTRY_SEVERITIES.get(bareValue(text, top.get('severity')).charAt(0)) ?? Severity.Info;
  const caller =
    location.size > 0
      ? `${bareValue(text, location.get('file'))}:${bareValue(text, location.get('line'))}`
      : bareValue(text, body.get('caller'));
  return {
    stamp,
    severity: body.has('ts') ? (isError ? Severity.Error : Severity.Info) : named,
    site: /[^\s\]/]{1,200}:\d{1,7}$/.exec(caller)?.[0] ?? UNKNOWN_SITE,
    message,
    isQuoted: true,
    fields: text.startsWith('Trace[', message[0]) ? undefined : fieldsAmong(text, body, HEADER_KEYS),
  };
}

export const klogJson: LineFormat = {
  id: Format.KlogJson,
  anchor: String.raw`\{${QUOTE}ts${QUOTE}: ?\d`,
  read,
};
