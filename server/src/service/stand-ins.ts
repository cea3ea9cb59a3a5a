// Gives each address and name a stand-in, the same wherever it occurs.

import { MASK } from '../base/masking/spans';
import { type Bytes, detached, escapeRegExp, toBytes, toText } from '../input/source';
import { isIdentifyingHost, isIdentifyingUser, nodeNamesIn, userNamesIn } from './identifying-names';

type Replaced = 'IP address' | 'MAC address' | 'e-mail address' | 'host name' | 'user name';

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1?\d?\d)`;
/** A letter may follow an escape such as `\n` or `%2F`, which is no part of the name after it. */
const START = String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}|\\u00[\da-f]{2}|\x1b\[[\d;]{0,9}m|#012))`;
// A pattern first looks ahead for what all its matches begin with, since looking behind at every byte is slow.
const IPV4 = new RegExp(
  String.raw`(?=\d{1,3}\.\d{1,3}\.)${START}(?<!\d\.)(?:${OCTET}\.){3}${OCTET}(?!\.?\d|-microsoft)`,
  'g',
);
/** An address with dashes, as in a cloud's `ip-10-0-1-2` or a pod's DNS name. */
const DASHED = new RegExp(
  String.raw`(?=\d{1,3}-\d{1,3}-)(?<=\b(?:ip|ec2)-|(?<![\w.:-])(?=[\d-]{7,15}\.[a-z]))(?:${OCTET}-){3}${OCTET}(?!\d)`,
  'g',
);
/** Loopback, no address, masks, a cloud's metadata, and the usual addresses of the apiserver's and DNS's Services. */
const KEPT_IPV4 = /^(?:127\.|0\.0\.0\.0|255\.|169\.254\.|10\.(?:96|43)\.0\.(?:0|1|10)$)/;
/** These two may follow `key:`, but must not be part of a longer run of hexadecimal, such as a fingerprint. */
const IPV6 =
  /(?=[\da-f]{1,4}:[\da-f]{0,4}:)(?<![\w.]|::|(?<![\w.])[\da-f]{1,4}:)(?:(?:[\da-f]{1,4}:){7}[\da-f]{1,4}|(?:[\da-f]{1,4}:){1,6}(?::[\da-f]{1,4}){1,6}|(?:[\da-f]{1,4}:){2,7}:)(?![\w]|:[\da-f]{1,4}\b)/gi;
const MAC = /(?<![\w-]|(?<!\w)[\da-f]{2}:)[\da-f]{2}([:-])[\da-f]{2}(?:\1[\da-f]{2}){4}(?!\w|[:-][\da-f]{2}\b)/gi;
/** One byte six times, or a date with dashes. */
const KEPT_MAC = /^(\w\w)(?:.\1){5}$|^[\d-]+$/;
const EMAIL = new RegExp(
  String.raw`${START}(?<![.+-]|\\(?=[nrtu]))(?!${MASK}@)\w[\w.+-]{0,63}(?:@|%40)(?:[a-z\d-]{1,63}\.){1,8}(?!service\b|socket\b|timer\b|slice\b|go\b)[a-z]{2,24}(?![\w-])`,
  'gi',
);
const LABELS = String.raw`(?:[A-Za-z\d](?:[A-Za-z\d-]{0,100}[A-Za-z\d])?\.){1,10}[a-z]{2,24}(?![A-Za-z\d]|\.[a-z])`;
const DOMAIN_NAME = new RegExp(String.raw`${START}(?<![A-Za-z\d-]\.|[A-Za-z\d]-|[\\%](?=\w))${LABELS}`, 'g');
/** Where a dotted name is a host's for certain. An API group looks the same, and stands elsewhere. */
const AS_HOST = new RegExp(
  String.raw`(?::\/\/|@|\blookup |DNS:|[hH]ost(?:[nN]ame)?\W{1,5}|[iI]mage\W{1,5}(?=[^\s/]+\/)|valid for |, not )(${LABELS})|(?<![\w./@-])(${LABELS})(?<!\.(?:go|s|cc?|py|js|rs|java|log|txt|ya?ml|sh))(?=:\d{2,5}\b)`,
  'g',
);
const HOST_ENDING = /\.(?:com|net|org|edu|gov|cloud|local|localdomain|internal|intranet|lan|corp|home|co\.\w\w)$/;
/** Kubernetes' own names, and those of the public places that code and images come from. */
const KEPT_DOMAIN =
  /(?:^|\.)(?:k8s\.io|x-k8s\.io|kubernetes\.io|k3s\.io|etcd\.io|cattle\.io|openshift\.io|coreos\.com|svc|cluster\.local|minikube\.internal|docker\.internal|containers\.internal|localhost(?:\.localdomain)?|kubernetes\.default|(?:compute|ec2)\.internal|golang\.org|uber\.org|github\.com|docker\.(?:io|com)|gcr\.io|quay\.io|ghcr\.io|projectcalico\.org|storage\.googleapis\.com|in-addr\.arpa|example)$/;
/** A name ends where no letter of any script follows. */
const NAME_END = String.raw`(?![\w-]|[\xc3-\xe1\xe3-\xf4]|\.(?!minikube)\w)`;
const NAME_BEFORE_CUT = /(?<![\w.:@-])[\w.:@-]{3,253}(?=…)/g;
const NAME_AFTER_CUT = /(?<=…)[\w.:@-]{3,253}/g;

function anyOf(names: Set<string>): string {
  const longestFirst = [...names].sort((a, b) => b.length - a.length);
  return longestFirst.map(escapeRegExp).join('|') || '(?!)';
}

export class StandIns {
  /** By kind: each original with its number, and how often any was replaced. */
  readonly replaced = new Map<Replaced, { numbers: Map<string, number>; count: number }>();
  private readonly networks = new Map<string, number>();
  private readonly hosts = new Set<string>();
  private readonly users = new Set<string>();
  private readonly domains = new Set<string>();
  private patterns: { hosts: RegExp; users: RegExp; usersInSentence: RegExp } | undefined;
  private originals: string | undefined;

  /** Call this on every text before any `replace`: only some places where a name occurs show that it is a name. */
  learn(text: Bytes): void {
    for (const name of nodeNamesIn(text)) this.addHost(name);
    for (const [, ...groups] of text.matchAll(AS_HOST)) this.addDomain(groups.find(Boolean) ?? '');
    for (const name of userNamesIn(text)) if (isIdentifyingUser(name)) this.users.add(detached(name));
  }

  addHost(name = ''): void {
    this.addDomain(name.toLowerCase());
    // kind's suffix tells a node's folder from any other.
    const [first] = name.split('.');
    const host = [first.replace(/-(?:control-plane|worker)\d*$/, ''), first].find(isIdentifyingHost);
    if (host) this.hosts.add(detached(host));
  }

  /** For what we write about a log. There a user's name may stand anywhere, and any name may have been cut short. */
  replaceInSentence(text: string): string {
    const originals =
      (this.originals ??= `\n${[...this.replaced.values()].flatMap(({ numbers }) => [...numbers.keys()]).join('\n')}\n`);
    const withoutStart = (word: string): string => {
      const starts = Array.from(word.matchAll(/(?<![A-Za-z\d])\w(?=..)/g), ({ index }) => index);
      const start = starts.find((at) => originals.includes(`\n${word.slice(at).toLowerCase()}`));
      return word.slice(0, start);
    };
    const withoutEnd = (word: string): string => {
      const ends = Array.from(word.matchAll(/(?<=..)\w(?![A-Za-z\d])/g), ({ index }) => index + 1);
      return word.slice(ends.findLast((at) => originals.includes(`${word.slice(0, at).toLowerCase()}\n`)));
    };
    const uncut = text.includes('…')
      ? text.replace(NAME_BEFORE_CUT, withoutStart).replace(NAME_AFTER_CUT, withoutEnd)
      : text;
    return toText(this.replace(toBytes(uncut), this.names.usersInSentence));
  }

  /** In a log, a user's name could be a word, so it is replaced only where a name stands: in quotes, a path, a pair or a table. */
  private get names(): NonNullable<StandIns['patterns']> {
    return (this.patterns ??= {
      hosts: new RegExp(`(?=${anyOf(this.hosts)})${START}(?:${anyOf(this.hosts)})(?![A-Za-z\\d])`, 'gi'),
      users: new RegExp(
        String.raw`(?=${anyOf(this.users)})(?<=["'=:/\\(]|%2F|%5C|[|\x82] |[uU]ser |as )(?:${anyOf(this.users)})${NAME_END}(?!":)`,
        'g',
      ),
      usersInSentence: new RegExp(String.raw`(?<![\w.-])(?:${anyOf(this.users)})${NAME_END}`, 'g'),
    });
  }

  replace(text: Bytes, users = this.names.users): Bytes {
    return (/@|%40/.test(text) ? text.replace(EMAIL, (found) => this.email(found)) : text)
      .replace(MAC, (found) => (KEPT_MAC.test(found) ? found : `02:00:00:00:${this.hexOf('MAC address', found, ':')}`))
      .replace(IPV6, (found) => (/\d/.test(found) ? `2001:db8::${this.hexOf('IP address', found, '')}` : found))
      .replace(IPV4, (found) => this.address(found, '.'))
      .replace(DASHED, (found) => this.address(found, '-'))
      .replace(DOMAIN_NAME, (found) => this.dottedName(found))
      .replace(this.names.hosts, (found) => `host${lettersOf(this.numberOf('host name', found))}`)
      .replace(users, (found) => `user${this.numberOf('user name', found)}`);
  }

  private email(found: string): string {
    const number = this.numberOf('e-mail address', found.replace('%40', '@'));
    return `person${number}${found.includes('@') ? '@' : '%40'}mail.example`;
  }

  /** Addresses of one network stay in one. 198.18.0.0/15 and 240.0.0.0/4 belong to nobody. */
  private address(found: string, separator: string): string {
    const dotted = found.replaceAll('-', '.');
    if (KEPT_IPV4.test(dotted)) return found;
    this.numberOf('IP address', dotted);
    const network = dotted.slice(0, dotted.lastIndexOf('.'));
    const n = this.networks.get(network) ?? this.networks.set(network, this.networks.size).size - 1;
    const start = n < 512 ? [198, 18 + (n >> 8)] : [240 + (n >> 16), (n >> 8) & 255];
    return [...start, n & 255, dotted.slice(network.length + 1)].join(separator);
  }

  /** Its number as two bytes. */
  private hexOf(kind: Replaced, original: string, separator: string): string {
    const hex = this.numberOf(kind, original).toString(16).padStart(4, '0');
    return hex.slice(0, -2) + separator + hex.slice(-2);
  }

  private addDomain(name: string): void {
    const labels = name.split('.');
    // `cart.shop` is a Service in its namespace, and `a.b.c.d` an address.
    if ((labels.length > 2 || /\.(?:io|dev|ai|app|\w\w)$/.test(name)) && /[a-z]$/.test(name) && !KEPT_DOMAIN.test(name))
      this.domains.add(labels.slice(-2).join('.'));
  }

  /** A host's name may be only the start of it, as before a search domain or a file's extension. */
  private dottedName(whole: string): string {
    const labels = whole.split('.');
    for (let length = 2; length <= labels.length; length++) {
      const name = labels.slice(0, length).join('.');
      if (KEPT_DOMAIN.test(name)) break;
      const domain = `${labels[length - 2]}.${labels[length - 1]}`.toLowerCase();
      if (HOST_ENDING.test(name) || this.domains.has(domain)) return this.domainName(name) + whole.slice(name.length);
    }
    return whole;
  }

  /** A node keeps the stand-in of its short name before that of its domain. */
  private domainName(name: string): string {
    const dot = name.indexOf('.');
    const isNode =
      name.includes('.', dot + 1) &&
      (name.slice(0, dot).search(this.names.hosts) >= 0 || /(?:^|-)(?:kube|etcd|ip)-|^\d/.test(name));
    return `${isNode ? name.slice(0, dot + 1) : ''}site${lettersOf(this.numberOf('host name', isNode ? name.slice(dot + 1) : name))}.example`;
  }

  private numberOf(kind: Replaced, original: string): number {
    const uses = this.replaced.get(kind) ?? { numbers: new Map<string, number>(), count: 0 };
    this.replaced.set(kind, uses);
    uses.count++;
    const key = original.toLowerCase();
    return uses.numbers.get(key) ?? uses.numbers.set(detached(key), uses.numbers.size + 1).size;
  }
}

/** a, b, … z, aa. Figures in a name are taken for what varies from line to line, so letters keep two hosts apart. */
function lettersOf(number: number): string {
  return number === 0 ? '-' : lettersOf(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26));
}
