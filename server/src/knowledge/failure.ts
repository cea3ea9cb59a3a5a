// Reads who failed at what, and why, from any message. Go wraps errors, so the same few reasons end thousands of messages.
import { masked } from '../base/credentials';
import { APISERVER, isOrHosts } from '../components/registry';
import type { Component } from '../components/terms';
import type { Bytes } from '../input/source';
import { durationOf } from '../records/duration';
import { Memo } from '../records/memo';
import { chainOf } from './chain';
import { Harm, namesFault, type Rule, saysWhy } from './rule';

export interface Failure {
  reason: Rule | undefined;
  /** The files, ports, accounts or versions that the reason names. */
  values: string[];
  action: Rule | undefined;
  /** What the action was on. For a message that no rule knows, its first words. */
  object: string;
  /** The node that a status or an Event is about. */
  node: string;
  peer: Rule | undefined;
  address: string;
  /** How the message words a failure, at any severity: it opens with one, mentions one, tolerates one, or waits. */
  wording: 'opens' | 'mentions' | 'tolerates' | 'waits' | '';
}

const FAILS = String.raw`[Ff]ail(?:ed|ure|ing)|[Ee]rror|ERROR|[Uu]nable to|[Cc]annot|[Cc]an't|[Cc]ould(?: not|n't)|SERVFAIL|refused|denied|forbidden|[Tt]imed out`;
/** A word for failure does not count inside a flag, a path or a name, nor as an empty field such as `err=<nil>`. */
export const FAILURE_WORDS = new RegExp(
  String.raw`(?<![\w./=-]|\b(?:no|0|without|on) )(?:${FAILS})(?![\w/=-]|\.\w|"?: ?(?:<nil>|null|nil|0\b|false|""))| err(?:or)?=(?:"(?!"|<nil>)|<\n)|, err: (?!(?:nil|null|0|false|[Nn]one)(?![\w/]))\w`,
);
const OPENS_WITH_FAILURE = new RegExp(`^"?(?:${FAILS}|[Ss]kipping pod sync)`);
const WAITS =
  /\b[Ww]aiting (?:for|on|until)\b.{0,200}\b(?:[Rr]eady|readiness|exists?|[Aa]vailable|healthy|[Rr]unning)\b/;
const TOLERATES =
  /\b(?:[Ii]gnor(?:ing|ed)|[Ff]all(?:ing)? ?back|[Uu]sing (?:the )?defaults?|[Cc]ontinuing|[Pp]roceeding|going on without|skip (?:loading )?plugin|[Aa]ssuming)\b/;
const TELLS_OF_FAILURE = new RegExp([FAILURE_WORDS, OPENS_WITH_FAILURE, WAITS].map(({ source }) => source).join('|'));

const MAX_PART_BYTES = 150;
const POD =
  /\bpod="([^"]+)"|\bpod[= ]"?([\w.-]+)_([\w-]+)\(|(?:\(|probe for )"([\w.-]+)_([\w-]+)\(|(?:scheduling|schedule|for pod) ([\w-]+\/[\w.-]+)|Kind:"Pod", Namespace:"([\w-]+)", Name:"([\w.-]+)"|\bpod "([\w.-]+)" \(UID/;
/** A pod's name as the kubelet writes it. No reason or action depends on it, so all pods share one look-up. */
const POD_NAME = /(\bpod="?)[a-z\d.-]+([/_])[a-z\d.-]+(?=["(])/g;
const NODE = / node="([^"]+)|\bNode (\S+) status is now/;
const ADDRESS =
  /:\/\/(?!0x|[^\s/]{0,200}@(?:tcp|unix)\()(?:[^\s/"@]{1,200}@)?([\w.:[\]-]*[\w\]])|dial (?:tcp|udp|unix)(?: |: lookup )([^\s"]*[^\s":])|Addr: "([^"]+)|to the server (\S+) was|(?:read|write) (?:tcp|udp) (?:\S+->)?(\S+:\d+): /;
const TOOK = /(?:took="|too long[ (]+|duration of |total time: |exceeded-duration="|actual=")(\d[\d.a-z\xc2\xb5]+)/;
/** Numbers, ids, and the suffixes that controllers give to pods. */
const VARYING =
  /(?<![a-z\d])(?!40[13]\b)(?=[a-f]*\d)[\da-f]{2,}(?![a-z])|(?<=-)[b-df-hj-np-tv-xz2-9]{5,10}(?![a-z\d])/g;

/** Severity misleads, so an info message is read as a failure if its words say so. */
export function tellsOfFailure(message: Bytes): boolean {
  return TELLS_OF_FAILURE.test(message);
}

function captured(pattern: RegExp | undefined, chain: Bytes): Bytes[] {
  return pattern?.exec(chain)?.slice(1).filter(Boolean) ?? [];
}

/** As `namespace/name`, where the message gives both. */
export function podIn(chain: Bytes): Bytes {
  const found: (string | undefined)[] = POD.exec(chain) ?? [];
  const parts = [found[3] ?? found[5] ?? found[7], found[2] ?? found[4] ?? found[8]];
  return found[1] ?? found[6] ?? found[9] ?? parts.filter(Boolean).join('/');
}

export function withoutPodNames(message: Bytes): Bytes {
  return message.replace(POD_NAME, '$1a$2b');
}

export function nodeIn(chain: Bytes): Bytes {
  return captured(NODE, chain).at(0) ?? '';
}

/** Through a proxy, the address in the URL was never dialled. */
function addressIn(chain: Bytes): Bytes {
  return captured(ADDRESS, chain.replace(/^.*proxyconnect /, '')).at(0) ?? '';
}

/** Formats without call sites have only their first words to tell unknown messages apart. */
function firstWordsOf(chain: Bytes): Bytes {
  const words = chain.replace(VARYING, '').match(/[A-Za-z]+/g);
  return words?.slice(0, 5).join(' ') ?? '';
}

function wordingOf(message: Bytes): Failure['wording'] {
  if (TOLERATES.test(message) && FAILURE_WORDS.test(message)) return 'tolerates';
  if (OPENS_WITH_FAILURE.test(message)) return 'opens';
  return FAILURE_WORDS.test(message) ? 'mentions' : WAITS.test(message) ? 'waits' : '';
}

export class FailureRules {
  private readonly peerPatterns: RegExp[];
  /** Trying every rule costs far more than reading a message, so it is done once for all that differ only in numbers. */
  private readonly indexes = new Memo((shape): [reason: number, action: number] => [
    this.reasonIn(shape),
    this.actions.findIndex(({ pattern }) => pattern?.test(shape)),
  ]);

  constructor(
    readonly reasons: readonly Rule[],
    readonly actions: readonly Rule[],
    readonly peers: readonly Rule[],
  ) {
    this.peerPatterns = peers.map(({ pattern = /$^/ }) => new RegExp(pattern, `${pattern.flags}g`));
  }

  /** A short text that identifies the failure and that many records share, with the duration and the pod that it names. */
  signatureOf(message: Bytes): { signature: Bytes; ms: number; pod: Bytes | undefined } {
    const chain = chainOf(masked(message));
    const indexes = this.indexes.ofText(withoutPodNames(chain).replace(VARYING, '11'));
    const [reason, action]: (Rule | undefined)[] = [this.reasons[indexes[0]], this.actions[indexes[1]]];
    const parts = [
      ...indexes,
      action ? (captured(action.pattern, chain).at(0) ?? '') : reason ? '' : firstWordsOf(chain),
      namesFault(reason) ? nodeIn(chain) : '',
      reason?.connection ? this.peerIn(chain) : -1,
      reason?.connection ? addressIn(chain) : '',
      wordingOf(message),
      ...captured(reason?.pattern, chain),
    ];
    const took = reason?.slowness ? TOOK.exec(chain)?.[1] : undefined;
    return {
      signature: parts.map((part) => String(part).slice(0, MAX_PART_BYTES)).join('\t'),
      ms: (took && durationOf(took)) || 0,
      pod: action?.scope === 'pod' ? podIn(chain) : undefined,
    };
  }

  failureOf(signature: string): Failure {
    const [reason, action, object = '', node = '', peer, address = '', wording = '', ...values] = signature.split('\t');
    const at = (rules: readonly Rule[], index: string): Rule | undefined => rules[Number(index || NaN)];
    return {
      reason: at(this.reasons, reason),
      values,
      action: at(this.actions, action),
      object,
      node,
      peer: at(this.peers, peer),
      address,
      wording: wording as Failure['wording'],
    };
  }

  /** gRPC logs the same line for any peer, so an unknown address can be identified only in an apiserver. */
  peerFor(peer: Rule | undefined, program: Component): Rule | undefined {
    if (!peer?.inApiserver) return peer;
    return isOrHosts(program, APISERVER) ? this.peers.find(({ id }) => id === peer.inApiserver) : undefined;
  }

  /**
   * The innermost reason that says why: the one whose words end last, and of those the longest. One that says little
   * counts only without another, and a harmless one only at the chain's end, so that no outer words excuse an inner error.
   */
  private reasonIn(chain: Bytes): number {
    const matches = this.reasons.flatMap((reason, index) => {
      const found = reason.pattern?.exec(chain);
      const end = found ? found.index + found[0].length : 0;
      const isOuterExcuse = reason.harm === Harm.None && chain.includes(': ', end);
      return found && !isOuterExcuse ? { index, tells: Number(saysWhy(reason)), end, start: found.index } : [];
    });
    return matches.sort((a, b) => b.tells - a.tells || b.end - a.end || a.start - b.start).at(0)?.index ?? -1;
  }

  /** The one that is named last, since a command line further out may name others. */
  private peerIn(chain: Bytes): number {
    const ends = this.peerPatterns.map(
      (pattern) => Array.from(chain.matchAll(pattern), (found) => found.index + found[0].length).at(-1) ?? -1,
    );
    return ends.some((end) => end >= 0) ? ends.indexOf(Math.max(...ends)) : -1;
  }
}
