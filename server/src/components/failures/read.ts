// Reads who failed at what, and why, from any message. Go wraps errors, so the same few reasons end thousands of messages.
import type { Bytes } from '../../input/source';
import { durationOf } from '../../records/duration';
import { Memo } from '../../records/memo';
import { API_REASONS } from '../reasons/api';
import { CREDENTIAL_REASONS } from '../reasons/credentials';
import { ETCD_REASONS } from '../reasons/etcd';
import { NODE_REASONS } from '../reasons/nodes';
import { POD_REASONS } from '../reasons/pods';
import { STARTUP_REASONS } from '../reasons/startup';
import { RESOURCE_REASONS, SYSTEM_REASONS } from '../reasons/system';
import { ACTIONS } from './actions';
import { addressIn, PEERS, type Peer } from './peers';
import type { Action, Reason } from './terms';

/** The more telling come first, and the first that fits has the message. */
export const REASONS: readonly Reason[] = [
  ...RESOURCE_REASONS,
  ...ETCD_REASONS,
  ...STARTUP_REASONS,
  ...CREDENTIAL_REASONS,
  ...NODE_REASONS,
  ...POD_REASONS,
  ...API_REASONS,
  ...SYSTEM_REASONS,
];

export interface Failure {
  reason: Reason | undefined;
  /** The file, port or account that the reason names. */
  detail: string;
  action: Action | undefined;
  /** What the action was on. */
  object: string;
  pod: string;
  /** The node that a status or an Event is about. */
  node: string;
  peer: Peer | undefined;
  address: string;
}

const END_BYTES = 2000;
const MAX_PART_BYTES = 90;
const STACK_OR_USAGE = /\n(?:Usage:|goroutine \d|\S+\(.*\)\n\t)| stacktrace="/;
const DUMPED_OBJECT = /&(?:v1\.)?(?:Event|Container|Pod|DaemonSet)\{.*\}/;
const POD =
  /\bpod="([^"]+)"|\bpod[= ]"?([\w.-]+)_([\w-]+)\(|\("([\w.-]+)_([\w-]+)\(|(?:scheduling|schedule|for pod) ([\w-]+\/[\w.-]+)/;
const TOOK = /(?:took="|too long[ (]+|duration of |total time: |exceeded-duration=")(\d[\d.a-z\xc2\xb5]+)/;

/** The error chain alone, however deeply it was quoted. */
export function chainOf(message: Bytes): Bytes {
  const own = message
    .slice(0, 16 * END_BYTES)
    .split(STACK_OR_USAGE, 1)[0]
    .replace(DUMPED_OBJECT, '');
  const ends = own.length > 2 * END_BYTES ? `${own.slice(0, END_BYTES)} ${own.slice(-END_BYTES)}` : own;
  return ends.replace(/\\+"/g, '"').replace(/\\+n|\s+/g, ' ');
}

/** Trying every row costs far more than reading a message, so it is done once for all that differ only in numbers. */
const rows = new Memo((shape): [number, number] => [
  REASONS.findIndex(({ sign }) => sign.test(shape)),
  ACTIONS.findIndex(({ sign }) => sign.test(shape)),
]);

function captured(row: { sign: RegExp } | undefined, chain: Bytes): Bytes {
  return row?.sign.exec(chain)?.slice(1).find(Boolean) ?? '';
}

function podIn(chain: Bytes): Bytes {
  const found: (string | undefined)[] = POD.exec(chain) ?? [];
  return found[1] ?? found[6] ?? [found[3] ?? found[5], found[2] ?? found[4]].filter(Boolean).join('/');
}

/** A failure as one short text that many records share, and the time that the message says was taken. */
export function signatureOf(message: Bytes): { signature: Bytes; ms: number } {
  const chain = chainOf(message);
  const [reason, action] = rows.ofText(chain.replace(/(?<![a-z\d])(?=[a-f]*\d)[\da-f]{2,}(?![a-z])/g, '11'));
  const isConnection = REASONS[reason]?.form === 'connection';
  const parts = [
    reason,
    // Formats without call sites have only their first words to tell unknown messages apart.
    reason < 0
      ? (chain
          .match(/[A-Za-z]+/g)
          ?.slice(0, 5)
          .join(' ') ?? '')
      : captured(REASONS[reason], chain),
    action,
    captured(ACTIONS[action], chain),
    ACTIONS[action]?.isForPod ? podIn(chain) : '',
    isConnection ? PEERS.findIndex(({ sign }) => sign.test(chain)) : -1,
    isConnection ? addressIn(chain) : '',
    REASONS[reason]?.form === 'story' ? (/ node="([^"]+)/.exec(chain)?.[1] ?? '') : '',
  ];
  const took = REASONS[reason]?.least ? TOOK.exec(chain)?.[1] : undefined;
  return {
    signature: parts.map((part) => String(part).slice(-MAX_PART_BYTES)).join('\t'),
    ms: (took && durationOf(took)) || 0,
  };
}

export function failureOfSignature(signature: string): Failure {
  const [reason, detail = '', action, object = '', pod = '', peer, address = '', node = ''] = signature.split('\t');
  const at = <T>(table: readonly T[], index: string): T | undefined => table[Number(index || NaN)];
  return {
    reason: at(REASONS, reason),
    detail,
    action: at(ACTIONS, action),
    object,
    pod,
    node,
    peer: at(PEERS, peer),
    address,
  };
}
