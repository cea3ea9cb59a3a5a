// `--logging-format=json` and cloud log entries, rewritten as the klog text that they stand for.
import { Escape, unescapeInto } from '../../input/escapes';
import { type Mapped, Rewritten } from '../../input/mapped';
import { closingQuote } from '../../input/payload';
import type { Bytes } from '../../input/source';
import { parseStamp } from '../clock';
import { Severity } from '../records';
import { headerText } from './header';

type Span = [from: number, to: number];

const KEY = /[\s,]*"([^"]{0,200})"\s*:\s*/y;
const HEADER_KEYS = new Set(['ts', 'caller', 'msg', 'v', 'message', 'pid']);
const ENTRY_SEVERITIES: Record<string, Severity> = { W: Severity.Warning, E: Severity.Error, C: Severity.Fatal };
const LAST_TIME = Date.UTC(9999, 0);

function endOfValue(text: Bytes, from: number, to: number): number {
  let [at, depth] = [from, 0];
  for (; at < to; at++) {
    const char = text[at];
    if (char === '"') at = closingQuote(text, at + 1);
    else if (char === '{' || char === '[') depth++;
    else if (char === '}' || char === ']') depth--;
    if (depth < 0 || (depth === 0 && (char === ',' || char <= ' '))) break;
  }
  return Math.min(at, to);
}

/** The spans of an object's values. JSON.parse would lose where they stand. */
function membersOf(text: Bytes, [from, to]: Span = [0, 0]): Map<string, Span> {
  const members = new Map<string, Span>();
  KEY.lastIndex = from + 1;
  for (let found; KEY.lastIndex < to && (found = KEY.exec(text));) {
    const span: Span = [KEY.lastIndex, endOfValue(text, KEY.lastIndex, to)];
    members.set(found[1], span);
    KEY.lastIndex = span[1];
  }
  return members;
}

export interface JsonRecord {
  mapped: Mapped;
  time: number;
}

export function rewriteJsonRecord(json: Mapped, from: number, to: number): JsonRecord | undefined {
  const { text } = json;
  const valueOf = (members: Map<string, Span>, key: string): Bytes =>
    text.slice(...(members.get(key) ?? [0, 0])).replace(/^"|"$/g, '');
  const top = membersOf(text, [from, to]);
  const location = membersOf(text, top.get('sourceLocation'));
  const body = top.has('jsonPayload') ? membersOf(text, top.get('jsonPayload')) : top;
  const message = body.get('msg') ?? body.get('message');
  const stamp = Number(valueOf(body, 'ts'));
  // Kubernetes writes milliseconds; other programs with this encoder write seconds.
  const time = body.has('ts') ? stamp * (stamp > 1e11 ? 1 : 1000) : parseStamp(valueOf(top, 'timestamp'));
  if (!message || text[message[0]] !== '"' || !(time > 0 && time < LAST_TIME)) return undefined;

  const isError = !body.has('v') || (body.has('err') && !body.has('caller'));
  const severity = body.has('ts')
    ? isError
      ? Severity.Error
      : Severity.Info
    : ENTRY_SEVERITIES[valueOf(top, 'severity')[0]];
  const caller =
    location.size > 0 ? `${valueOf(location, 'file')}:${valueOf(location, 'line')}` : valueOf(body, 'caller');
  const site = /[^\s\]/]{1,200}:\d{1,7}$/.exec(caller)?.[0] ?? '???:1';
  const out = new Rewritten().put(headerText(severity ?? Severity.Info, time, site), json, from, message[0]);

  const pairs = [...body].filter(([key]) => !HEADER_KEYS.has(key));
  if (pairs.length === 0 || text.startsWith('"Trace[', message[0])) {
    const end = message[1] - (text.startsWith('\\n', message[1] - 3) ? 3 : 1);
    return { mapped: unescapeInto(out, json, message[0] + 1, Math.max(end, message[0] + 1), Escape.Backslash), time };
  }
  out.copy(json, ...message);
  for (const [key, span] of pairs) {
    out.put(` ${key}=`, json, span[0], span[0]);
    const object = text[span[0]] === '{' ? membersOf(text, span) : undefined;
    const isReference = object?.has('name') && object.size === (object.has('namespace') ? 2 : 1);
    if (object && isReference)
      out.put(
        `"${['namespace', 'name']
          .map((part) => valueOf(object, part))
          .filter(Boolean)
          .join('/')}"`,
        json,
        ...span,
      );
    else out.copy(json, ...span);
  }
  return { mapped: out, time };
}
