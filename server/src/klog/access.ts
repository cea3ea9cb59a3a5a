// The access log of -v=3, in its three forms.
import { type Bytes, Char, type Chunk, isDigit } from '../input/source';
import { UUID_BYTES } from './audit-id';
import { durationAt, durationOf } from './duration';
import { pairValue } from './fields';
import { describeRequest, type Request } from './request';

export interface Access {
  request: Request;
  latencyMs: number;
  /** 0 where none was recorded. */
  status: number;
  priorityLevel: Bytes;
  /** The time in the handler. The rest was spent before it, mostly in the priority-and-fairness queue. */
  executionMs: number;
}

const START = /verb="[A-Z]|[A-Z]{3,7} \/\S*: \(\d/y;
const OLDEST = /^(\w+) (\S+): \((\S+)\) (\d+|hijacked)[^]*\[(.*) (\S+)\]/;

export function isAccessAt({ text, codes }: Chunk, at: number): boolean {
  if (codes[at] === Char.Quote)
    return codes[at + 5] === Char.Quote && codes[at + 11] === Char.Equals && text.startsWith('HTTP', at + 1);
  if (codes[at] > Char.UpperZ && codes[at + 4] !== Char.Equals) return false;
  START.lastIndex = at;
  return START.test(text);
}

export function readAccess(message: Bytes): Access | undefined {
  const oldest = message[0] === '"' ? null : OLDEST.exec(message.slice(0, 8192));
  const value = (key: string): Bytes => pairValue(message, key) ?? '';
  const uri = oldest?.[2] ?? value('URI');
  const latencyMs = durationOf(oldest?.[3] ?? value('latency'));
  if (!uri || Number.isNaN(latencyMs)) return undefined;
  const status = oldest?.[4] ?? value('resp');
  const agent = oldest?.[5] ?? (value('userAgent') || value('UserAgent'));
  const request = describeRequest(oldest?.[1] ?? value('verb'), uri, agent, oldest?.[6] ?? value('srcIP'));
  request.isStream ||= status === 'hijacked' || message.endsWith(' hijacked') || message.endsWith(' hijacked=true');
  const executionMs = durationOf(value('apf_execution_time'));
  return { request, latencyMs, status: Number(status) || 0, priorityLevel: value('apf_pl'), executionMs };
}

/**
 * The few parts of a modern access line that every one is counted by, found without making a string.
 * Nearly all lines are quick successes, and nothing more is ever asked of those.
 */
export class AccessGlance {
  latencyMs = 0.5;
  status = 0;
  uriFrom = 0;
  agentFrom = 0;
  agentTo = 0;
  idFrom = 0;
  idTo = 0;
  addressFrom = 0;
  addressTo = 0;

  /** False if the line is not of the usual shape; `readAccess` then reads it. */
  read({ text, codes }: Chunk, from: number, to: number): boolean {
    const status = to - 3;
    if (codes[status - 1] !== Char.Equals || !isDigit(codes[status]) || codes[from] !== Char.Quote) return false;
    this.status = codes[status] * 100 + codes[status + 1] * 10 + codes[status + 2] - Char.Zero * 111;
    const uri = quoteFrom(codes, from + '"HTTP" verb="'.length, to) + '" URI="'.length;
    const latency = text.indexOf('"', uri) + '" latency="'.length;
    this.latencyMs = durationAt(codes, latency);
    this.uriFrom = uri;
    this.agentFrom = quoteFrom(codes, latency, to) + '" userAgent="'.length;
    this.agentTo = text.indexOf('"', this.agentFrom);
    this.idFrom = this.agentTo + '" audit-ID="'.length;
    this.idTo =
      codes[this.idFrom + UUID_BYTES] === Char.Quote ? this.idFrom + UUID_BYTES : quoteFrom(codes, this.idFrom, to);
    this.addressFrom = this.idTo + '" srcIP="'.length;
    let port = quoteFrom(codes, this.addressFrom, to);
    while (isDigit(codes[port - 1])) port--;
    this.addressTo = port - 1;
    const isInPlace =
      codes[this.idFrom - 3] === Char.UpperD &&
      codes[this.addressFrom - 4] === Char.UpperI &&
      codes[port - 1] === Char.Colon;
    return isInPlace && this.latencyMs >= 0 && port < to;
  }
}

function quoteFrom(codes: Uint8Array, from: number, to: number): number {
  let at = from;
  while (at < to && codes[at] !== Char.Quote) at++;
  return at;
}
