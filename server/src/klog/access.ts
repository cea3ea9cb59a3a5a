// The access log of -v=3, in its three forms.
import { Char } from '../input/char';
import type { Bytes, Chunk } from '../input/source';
import { durationOf } from './duration';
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
