// `--logging-format=json`, and a cloud's log entries that were made from klog.
import { QUOTE } from '../../input/anchors';
import { Char } from '../../input/char';
import type { Bytes } from '../../input/source';
import { pathOf, type Fields, type Path } from '../bindings/fields';
import { RangeMemo } from '../bindings/hash-cache';
import { fieldsAmong, messageIn } from '../json-fields';
import { severityOfLetter, UNKNOWN_SITE, type Entry, type Field, type LineFormat, type LineText } from '../line-format';
import { Format, Severity } from '../records';

const HEADER_KEYS = new Set(['ts', 'caller', 'msg', 'v', 'message', 'pid']);

/** zap's logs have a level, which klog's never has. */
export function isKlogObject(object: Bytes): boolean {
  if (/"ts": ?\d/.test(object) && object.includes('"msg":') && !/^\{\s*"level":/.test(object)) return true;
  return object.includes('"sourceLocation":') && object.includes('"message":');
}

/** The members that klog wrote, which a cloud's entry holds in an object of their own. */
type Body = Record<'ts' | 'v' | 'err' | 'caller', Path> & { parent?: Path; message: Path[] };

function bodyUnder(...keys: string[]): Body {
  const [ts, v, err, caller, ...message] = ['ts', 'v', 'err', 'caller', 'msg', 'message'].map((key) =>
    pathOf(...keys, key),
  );
  return { parent: keys.length > 0 ? pathOf(...keys) : undefined, ts, v, err, caller, message };
}

const [OWN_BODY, PAYLOAD_BODY] = [bodyUnder(), bodyUnder('jsonPayload')];
const [PAYLOAD, TIMESTAMP, SEVERITY] = ['jsonPayload', 'timestamp', 'severity'].map((key) => pathOf(key));
const [FILE, LINE] = ['file', 'line'].map((key) => pathOf('sourceLocation', key));

const siteOf = (caller: Bytes): Bytes => /[^\s\]/]{1,200}:\d{1,7}$/.exec(caller)?.[0] ?? UNKNOWN_SITE;
const sites = new RangeMemo(siteOf);

function bodyOf(json: Fields): Body {
  return json.has(PAYLOAD) ? PAYLOAD_BODY : OWN_BODY;
}

function severityOf(json: Fields, { ts, v, err, caller }: Body): Severity {
  if (!json.has(ts)) return severityOfLetter(json.raw(json.find(SEVERITY)).charAt(0));
  // Only an error lacks a verbosity. Up to 1.21, which has no caller, only its `err` shows it.
  return !json.has(v) || (json.has(err) && !json.has(caller)) ? Severity.Error : Severity.Info;
}

function read(line: LineText): Entry | undefined {
  const json = line.json();
  if (!json) return undefined;
  const body = bodyOf(json);
  const message = messageIn(line, json.findAny(body.message));
  const stamp = line.stampOf(json.find(json.has(body.ts) ? body.ts : TIMESTAMP));
  if (!message || !stamp) return undefined;
  const site = json.has(FILE)
    ? siteOf(`${json.raw(json.find(FILE))}:${json.raw(json.find(LINE))}`)
    : json.through(sites, json.find(body.caller));
  return { stamp, severity: severityOf(json, body), site, message, isQuoted: true };
}

function fields(line: LineText): Field[] {
  const json = line.json() as Fields;
  const { message, parent } = bodyOf(json);
  const [start] = line.insideOf(json.findAny(message));
  const isTrace = line.codeAt(start) === Char.UpperT && line.text.startsWith('Trace[', start);
  return isTrace ? [] : fieldsAmong(line, HEADER_KEYS, parent);
}

export const klogJson: LineFormat = {
  id: Format.KlogJson,
  anchor: String.raw`\{${QUOTE}ts${QUOTE}: ?\d`,
  read,
  fields,
};
