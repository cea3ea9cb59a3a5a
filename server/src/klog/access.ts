// The access log of -v=3, in its three forms.
import { type Bytes, Char, isDigit } from '../input/source';
import { durationAt } from './duration';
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

const START = /(?:"HTTP" )?verb="[A-Z]|[A-Z]{3,7} \/\S*: \(\d/y;
const OLDEST = /^(\w+) (\S+): \((\S+)\) (\d+|hijacked)[^]*\[(.*) (\S+)\]/;

export function isAccessAt(text: Bytes, at: number): boolean {
  START.lastIndex = at;
  return START.test(text);
}

export function readAccess(message: Bytes): Access | undefined {
  const value = (key: string): Bytes => pairValue(message, key) ?? '';
  const [, method, uri, latency, status, agent, source] = OLDEST.exec(message.slice(0, 8192)) ?? [
    '',
    ...['verb', 'URI', 'latency', 'resp'].map(value),
    value('userAgent') || value('UserAgent'),
    value('srcIP'),
  ];
  const latencyMs = durationAt(latency, 0);
  if (!uri || Number.isNaN(latencyMs)) return undefined;
  const request = describeRequest(method, uri, agent, source);
  request.isStream ||= status === 'hijacked' || / hijacked(?:=true|$)/.test(message);
  const executionMs = durationAt(value('apf_execution_time'), 0);
  return { request, latencyMs, status: Number(status) || 0, priorityLevel: value('apf_pl'), executionMs };
}

/**
 * The few parts of a modern access line that every one is counted by, found without making a string.
 * Nearly all lines are quick successes, and nothing more is ever asked of those.
 */
export class AccessGlance {
  latencyMs = 0.5;
  status = 0;
  agentFrom = 0;
  agentTo = 0;
  idFrom = 0;
  idTo = 0;
  addressFrom = 0;
  addressTo = 0;

  /** False if the line is not of the usual shape; `readAccess` then reads it. */
  read(text: Bytes, from: number, to: number): boolean {
    const status = to - 3;
    if (text.charCodeAt(status - 1) !== Char.Equals || text[status - 2] !== 'p' || text.charCodeAt(from) !== Char.Quote)
      return false;
    this.status =
      text.charCodeAt(status) * 100 + text.charCodeAt(status + 1) * 10 + text.charCodeAt(status + 2) - Char.Zero * 111;
    const uri = text.indexOf('"', from + '"HTTP" verb="'.length) + '" URI="'.length;
    const latency = text.indexOf('"', uri) + '" latency="'.length;
    this.latencyMs = durationAt(text, latency);
    this.agentFrom = text.indexOf('"', latency) + '" userAgent="'.length;
    this.agentTo = text.indexOf('"', this.agentFrom);
    this.idFrom = this.agentTo + '" audit-ID="'.length;
    this.idTo = text.indexOf('"', this.idFrom);
    this.addressFrom = this.idTo + '" srcIP="'.length;
    let port = text.indexOf('"', this.addressFrom);
    while (isDigit(text.charCodeAt(port - 1))) port--;
    this.addressTo = port - 1;
    const isInPlace = text[this.idFrom - 3] === 'D' && text[this.addressFrom - 3] === 'P' && text[port - 1] === ':';
    return isInPlace && this.latencyMs >= 0 && port < to;
  }
}
