// Reads who failed at what, and why, from any message. Go wraps errors, so the same few reasons end thousands of messages.
import { masked } from '../../base/credentials';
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
import { chainOf } from './chain';
import { addressIn, PEERS, type Peer } from './peers';
import { Harm, isStory, type Action, type Reason } from './terms';

/** Their order counts only where two match the very same words. */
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
  /** The files, ports, accounts or versions that the reason names. */
  values: string[];
  action: Action | undefined;
  /** What the action was on. For a message that no row knows, its first words. */
  object: string;
  pod: string;
  /** The node that a status or an Event is about. */
  node: string;
  peer: Peer | undefined;
  address: string;
  /** On how many of the nodes a pod does not fit for this reason: `11 of 12`. */
  share: string;
}

const MAX_PART_BYTES = 150;
const PEER_SIGNS = PEERS.map(({ sign }) => new RegExp(sign, `${sign.flags}g`));
const POD =
  /\bpod="([^"]+)"|\bpod[= ]"?([\w.-]+)_([\w-]+)\(|\("([\w.-]+)_([\w-]+)\(|(?:scheduling|schedule|for pod) ([\w-]+\/[\w.-]+)|Kind:"Pod", Namespace:"([\w-]+)", Name:"([\w.-]+)"|\bpod "([\w.-]+)" \(UID/;
/** A pod's name as the kubelet writes it. No reason or action depends on it, so all pods share one look-up. */
const POD_NAME = /(?<=\bpod="?)[a-z\d.-]+([/_])[a-z\d.-]+(?=["(])/g;
const NODE = / node="([^"]+)|\bNode (\S+) status is now/;
const TOOK = /(?:took="|too long[ (]+|duration of |total time: |exceeded-duration="|actual=")(\d[\d.a-z\xc2\xb5]+)/;
/** Numbers, ids, and the suffixes that controllers give to pods. */
const VARYING =
  /(?<![a-z\d])(?!40[13]\b)(?=[a-f]*\d)[\da-f]{2,}(?![a-z])|(?<=-)[b-df-hj-np-tv-xz2-9]{5,10}(?![a-z\d])/g;

/**
 * The innermost reason that says why: the one whose words end last, and of those the longest. One that says little
 * counts only without another, and a harmless one only at the chain's end, so that no outer words excuse an inner error.
 */
function reasonIn(chain: Bytes): number {
  const matches = REASONS.flatMap(({ sign, harm }, index) => {
    const found = sign.exec(chain);
    const end = found ? found.index + found[0].length : 0;
    const isOuterExcuse = harm === Harm.None && chain.includes(': ', end);
    return found && !isOuterExcuse ? { index, isTelling: harm >= Harm.Plain, end, start: found.index } : [];
  });
  matches.sort((a, b) => Number(b.isTelling) - Number(a.isTelling) || b.end - a.end || a.start - b.start);
  return matches.at(0)?.index ?? -1;
}

/** Trying every row costs far more than reading a message, so it is done once for all that differ only in numbers. */
const rows = new Memo((shape): [number, number] => [
  reasonIn(shape),
  ACTIONS.findIndex(({ sign }) => sign.test(shape)),
]);

/** The one that is named last, since a command line further out may name others. */
function peerIn(chain: Bytes): number {
  const ends = PEER_SIGNS.map(
    (sign) => Array.from(chain.matchAll(sign), (found) => found.index + found[0].length).at(-1) ?? -1,
  );
  return ends.some((end) => end >= 0) ? ends.indexOf(Math.max(...ends)) : -1;
}

function captured(row: { sign: RegExp } | undefined, chain: Bytes): Bytes[] {
  return row?.sign.exec(chain)?.slice(1).filter(Boolean) ?? [];
}

/** As `namespace/name`, where the message gives both. */
export function podIn(chain: Bytes): Bytes {
  const found: (string | undefined)[] = POD.exec(chain) ?? [];
  const parts = [found[3] ?? found[5] ?? found[7], found[2] ?? found[4] ?? found[8]];
  return found[1] ?? found[6] ?? found[9] ?? parts.filter(Boolean).join('/');
}

export function nodeIn(chain: Bytes): Bytes {
  return captured({ sign: NODE }, chain).at(0) ?? '';
}

/** A failure as one short text that many records share, and the time that the message says was taken. */
export function signatureOf(message: Bytes): { signature: Bytes; ms: number } {
  const chain = chainOf(masked(message));
  const indexes = rows.ofText(chain.replace(POD_NAME, 'a$1b').replace(VARYING, '11'));
  const [reason, action]: [Reason | undefined, Action | undefined] = [REASONS[indexes[0]], ACTIONS[indexes[1]]];
  const isConnection = reason?.form === 'connection';
  // Formats without call sites have only their first words to tell unknown messages apart.
  const firstWords = (): string =>
    chain
      .replace(VARYING, '')
      .match(/[A-Za-z]+/g)
      ?.slice(0, 5)
      .join(' ') ?? '';
  const parts = [
    ...indexes,
    action ? (captured(action, chain).at(0) ?? '') : reason ? '' : firstWords(),
    action?.isForPod ? podIn(chain) : '',
    isStory(reason) ? nodeIn(chain) : '',
    isConnection ? peerIn(chain) : -1,
    isConnection ? addressIn(chain) : '',
    /\bon (\d+ of \d+) nodes: /.exec(chain)?.[1] ?? '',
    ...captured(reason, chain),
  ];
  const took = reason?.isSlowness ? TOOK.exec(chain)?.[1] : undefined;
  return {
    signature: parts.map((part) => String(part).slice(0, MAX_PART_BYTES)).join('\t'),
    ms: (took && durationOf(took)) || 0,
  };
}

export function failureOfSignature(signature: string): Failure {
  const [reason, action, object = '', pod = '', node = '', peer, address = '', share = '', ...values] =
    signature.split('\t');
  const at = <T>(table: readonly T[], index: string): T | undefined => table[Number(index || NaN)];
  return {
    reason: at(REASONS, reason),
    values,
    action: at(ACTIONS, action),
    object,
    pod,
    node,
    peer: at(PEERS, peer),
    address,
    share,
  };
}
