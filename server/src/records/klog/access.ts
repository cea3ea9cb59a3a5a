// The access log of -v=3, in its three forms.
import { Char } from '../../input/char';
import { codesOf, type Bytes, type LazyChunk } from '../../input/source';
import { durationOf } from '../duration';
import { describeRequest, type Request } from '../request';
import { pairValue } from './fields';

export interface Access {
  request: Request;
  latencyMs: number;
  /** 0 where none was recorded. */
  status: number;
  priorityLevel: Bytes;
  /** The time in the handler. The rest was spent before it, mostly in the priority-and-fairness queue. */
  executionMs: number;
  authenticationMs: number;
  authorizationMs: number;
}

const MODERN_START = codesOf('"HTTP"');
const START = /^(?:verb="[A-Z]|[A-Z]{3,7} \/\S*: \(\d)/;
const OLDEST = /^(\w+) (\S+): \((\S+)\) (\d+|hijacked)[^]*\[(.*) (\S+)\]/;

function isModernAt(codes: Uint8Array, at: number): boolean {
  for (let i = 0; i < MODERN_START.length; i++) if (codes[at + i] !== MODERN_START[i]) return false;
  return true;
}

function isUpperCase(code: number): boolean {
  return code >= Char.UpperA && code <= Char.UpperZ;
}

export function isAccessAt({ text, codes }: LazyChunk, at: number, to: number): boolean {
  if (codes[at] === Char.Quote) return codes[at + 11] === Char.Equals && isModernAt(codes, at);
  const isMethod = isUpperCase(codes[at]) && isUpperCase(codes[at + 1]) && isUpperCase(codes[at + 2]);
  return (isMethod || codes[at + 4] === Char.Equals) && START.test(text.slice(at, to));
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
  return {
    request,
    latencyMs,
    status: Number(status) || 0,
    priorityLevel: value('apf_pl'),
    executionMs,
    authenticationMs: durationOf(value('fl_authentication')) || 0,
    authorizationMs: durationOf(value('fl_authorization')) || 0,
  };
}
