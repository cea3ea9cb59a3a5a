// The access log of -v=3, in its three forms: `GET /api: (1ms) 200`, then pairs, and then pairs behind `"HTTP"`.
import { MAX_RECORD_BYTES } from '../../input/limits';
import type { Bytes } from '../../input/source';
import { Answer } from '../answer';
import { fields, pathOf, type Fields, type Path } from '../bindings/fields';
import { kernel, load, slots, textAt } from '../bindings/kernel';
import { AccessForm, RECORD, Slot } from '../kernel/memory';
import { describeRequest, type Request } from '../request';

const OLDEST = /^(\w+) (\S+): \((\S+)\) (\d+|hijacked)/;
/** It ends the message, behind the stack and the body of a 500. */
const OLDEST_CLIENT = /(?:^|\s)\[(.*) (\S+)\](?=\n|$)/;
const ERROR_OUTPUT = /logging error output: \\*"(.*)/;
const [MAX_OLDEST_BYTES, MAX_CLIENT_BYTES] = [8192, 1200];
const [VERB, URI, ADDRESS, LEVEL, EXECUTION, AUTHENTICATION, AUTHORIZATION] =
  'verb URI srcIP apf_pl apf_execution_time fl_authentication fl_authorization'.split(' ').map((key) => pathOf(key));
const AGENT = [pathOf('userAgent'), pathOf('UserAgent')];

export function isAccessAt(at: number, to: number): boolean {
  return kernel.accessFormAt(at, to) !== AccessForm.None;
}

export function endsOldAccess(line: Bytes): boolean {
  return /^ ?\[.* \S+:\d+\]$/.test(line);
}

/** What the client of a 5xx was told: the message of the Status that was logged with it, or else the whole body. */
function errorOutputOf(message: Bytes): Bytes {
  const body = ERROR_OUTPUT.exec(message)?.[1] ?? '';
  const [, escape = '', rest = ''] = /"message(\\+)":\1"(.*)/.exec(body) ?? [];
  const words = escape
    ? rest.split(new RegExp(String.raw`(?<!\\)\\{${escape.length}}"`), 1)[0]
    : body.replace(/(?:\\+n)?\\*"(?:\\n".*| \[.*)?$/, '');
  return words.replace(/\\+"/g, '"');
}

/** Rewrites the oldest form as pairs, so that one reader serves all forms. */
function asPairs(from: number, to: number): Bytes {
  const found = OLDEST.exec(textAt(from, Math.min(to, from + MAX_OLDEST_BYTES)));
  if (!found) return '';
  const end = textAt(Math.max(from, to - MAX_CLIENT_BYTES), to);
  const clientStart = Math.max(0, end.lastIndexOf('" ['), end.lastIndexOf('\n ['));
  const client = OLDEST_CLIENT.exec(end.slice(clientStart))?.slice(1) ?? ['', ''];
  const [verb, uri, latency, status, agent, address] = [...found.slice(1), ...client].map(
    (value) => `"${value.replace(/["\\]/g, '\\$&')}"`,
  );
  const ending = status === '"hijacked"' ? 'hijacked=true' : `resp=${status}`;
  return `verb=${verb} URI=${uri} latency=${latency} userAgent=${agent} srcIP=${address} ${ending}`;
}

/** A view of the line that was read last. It holds until the next record of any kind is read. */
export class AccessLine extends Answer {
  private hasPairs = false;

  override take(row: number, from: number, to: number): this {
    this.hasPairs = row === 0;
    return super.take(row, from, to);
  }

  /** False if the message is damaged. */
  read(from: number, to: number): boolean {
    fields.forget();
    if (kernel.accessFormAt(from, to) !== AccessForm.Oldest) kernel.readAccess(from, to);
    else {
      // The record itself may lie at the start of that area.
      const start = RECORD + MAX_RECORD_BYTES + MAX_OLDEST_BYTES;
      kernel.readAccess(start, load(asPairs(from, to), start));
    }
    return this.take(0, from, to).isWhole;
  }

  get isWhole(): boolean {
    return !Number.isNaN(this.latencyMs);
  }

  get text(): Bytes {
    return textAt(this.from, this.to);
  }

  get request(): Request {
    const { pairs } = this;
    const [verb, uri, address] = [VERB, URI, ADDRESS].map((path) => pairs.string(pairs.find(path)));
    const request = describeRequest(verb, uri, pairs.string(pairs.findAny(AGENT)), address);
    request.isStream ||= slots[this.row + Slot.IsHijacked] === 1;
    return request;
  }

  get priorityLevel(): Bytes {
    const { pairs } = this;
    return pairs.string(pairs.find(LEVEL));
  }

  /** The time in the handler, or NaN. The rest was spent before it, mostly in the priority-and-fairness queue. */
  get executionMs(): number {
    return this.msAt(EXECUTION);
  }

  get authenticationMs(): number {
    return this.msAt(AUTHENTICATION) || 0;
  }

  get authorizationMs(): number {
    return this.msAt(AUTHORIZATION) || 0;
  }

  /** A batch goes on to later lines, so the pairs of one of its lines are read again when first asked for. */
  private get pairs(): Fields {
    if (!this.hasPairs) fields.readPairs(this.from, this.to);
    this.hasPairs = true;
    return fields;
  }

  private msAt(path: Path): number {
    const { pairs } = this;
    return pairs.durationMs(pairs.find(path));
  }
}

export function readAccess(
  message: Bytes,
): (Pick<Answer, 'request' | 'latencyMs' | 'status'> & { message: Bytes }) | undefined {
  const line = new AccessLine();
  if (!line.read(RECORD, load(message.slice(0, MAX_RECORD_BYTES), RECORD))) return undefined;
  const { request, latencyMs, status } = line;
  return { request, latencyMs, status, message: status >= 500 ? errorOutputOf(message) : '' };
}
