// The access log of -v=3, in its three forms: `GET /api: (1ms) 200`, then pairs, and then pairs behind `"HTTP"`.
import { UNSET_MS } from '../../base/time';
import { Char } from '../../input/char';
import { MAX_RECORD_BYTES } from '../../input/limits';
import type { Bytes } from '../../input/source';
import { auditHashAt } from '../audit-id';
import { ABSENT, fields, pathOf } from '../bindings/fields';
import { codes, kernel, load, textAt } from '../bindings/kernel';
import { RECORD } from '../kernel/memory';
import { describeRequest, type Answer, type Request } from '../request';

const MODERN_START = Array.from('"HTTP" verb=', (char) => char.charCodeAt(0));
const START = /^(?:verb="[A-Z]|[A-Z]{3,7} \/\S*: \(\d)/;
const OLDEST = /^(\w+) (\S+): \((\S+)\) (\d+|hijacked)[^]*\[(.*) (\S+)\]/;
const MAX_OLDEST_BYTES = 8192;
const [VERB, URI, LATENCY, STATUS, ADDRESS, AUDIT_ID, HIJACKED, LEVEL, EXECUTION, AUTHENTICATION, AUTHORIZATION] =
  'verb URI latency resp srcIP audit-ID hijacked apf_pl apf_execution_time fl_authentication fl_authorization'
    .split(' ')
    .map((key) => pathOf(key));
const AGENT = [pathOf('userAgent'), pathOf('UserAgent')];

function isUpperCase(code: number): boolean {
  return code >= Char.UpperA && code <= Char.UpperZ;
}

export function isAccessAt(at: number, to: number): boolean {
  if (codes[at] === Char.Quote) {
    let same = 1;
    while (same < MODERN_START.length && codes[at + same] === MODERN_START[same]) same++;
    return same === MODERN_START.length;
  }
  const isMethod = isUpperCase(codes[at]) && isUpperCase(codes[at + 1]) && isUpperCase(codes[at + 2]);
  return (isMethod || codes[at + 4] === Char.Equals) && START.test(textAt(at, to));
}

/** The oldest form as the next one has it, so that one reader serves all. */
function asPairs(message: Bytes): Bytes {
  const found = OLDEST.exec(message);
  if (!found) return '';
  const [verb, uri, latency, status, agent, address] = found
    .slice(1)
    .map((value) => `"${value.replace(/["\\]/g, '\\$&')}"`);
  const ending = status === '"hijacked"' ? 'hijacked=true' : `resp=${status}`;
  return `verb=${verb} URI=${uri} latency=${latency} userAgent=${agent} srcIP=${address} ${ending}`;
}

/** A view of the line that was read last. It holds until the next record of any kind is read. */
export class AccessLine implements Answer {
  latencyMs = UNSET_MS;
  status = 0;
  private isHijacked = false;
  private from = 0;
  private to = 0;

  /** False if the message is damaged. */
  read(from: number, to: number): boolean {
    this.from = from;
    this.to = to;
    if (!isUpperCase(codes[from])) fields.readPairs(from, to);
    else {
      // The record itself may lie at the start of that area.
      const start = RECORD + MAX_RECORD_BYTES + MAX_OLDEST_BYTES;
      fields.readPairs(start, load(asPairs(textAt(from, Math.min(to, from + MAX_OLDEST_BYTES))), start));
    }
    const [uri, status] = [fields.find(URI), fields.find(STATUS)];
    this.latencyMs = fields.durationMs(fields.find(LATENCY));
    this.status = fields.integer(status);
    this.isHijacked = this.status === 0 && (fields.has(HIJACKED) || /hijacked$/.test(this.text));
    return fields.from(uri) < fields.to(uri) && !Number.isNaN(this.latencyMs);
  }

  get text(): Bytes {
    return textAt(this.from, this.to);
  }

  get request(): Request {
    const [verb, uri, address] = [VERB, URI, ADDRESS].map((path) => fields.string(fields.find(path)));
    const request = describeRequest(verb, uri, fields.string(fields.findAny(AGENT)), address);
    request.isStream ||= this.isHijacked;
    return request;
  }

  get targetHash(): number {
    const uri = fields.find(URI);
    return kernel.hashOfUri(
      fields.from(uri),
      fields.to(uri),
      fields.hashOf(fields.find(VERB), Number(this.isHijacked)),
    );
  }

  get clientHash(): number {
    const address = fields.find(ADDRESS);
    return kernel.hashOfAddress(fields.from(address), fields.to(address), fields.hashOf(fields.findAny(AGENT), 0));
  }

  get auditHash(): number {
    const id = fields.find(AUDIT_ID);
    return id === ABSENT ? 0 : auditHashAt(fields.from(id), fields.to(id));
  }

  get priorityLevel(): Bytes {
    return fields.string(fields.find(LEVEL));
  }

  /** The time in the handler, or NaN. The rest was spent before it, mostly in the priority-and-fairness queue. */
  get executionMs(): number {
    return fields.durationMs(fields.find(EXECUTION));
  }

  get authenticationMs(): number {
    return fields.durationMs(fields.find(AUTHENTICATION)) || 0;
  }

  get authorizationMs(): number {
    return fields.durationMs(fields.find(AUTHORIZATION)) || 0;
  }
}

export function readAccess(message: Bytes): Pick<Answer, 'request' | 'latencyMs' | 'status'> | undefined {
  const line = new AccessLine();
  if (!line.read(RECORD, load(message.slice(0, MAX_RECORD_BYTES), RECORD))) return undefined;
  return { request: line.request, latencyMs: line.latencyMs, status: line.status };
}
