// Gives each address and name a stand-in, the same wherever it occurs.

import { componentCalled } from '../components/registry';
import { detached, escapeRegExp } from '../input/source';

export type Replaced = 'IP address' | 'MAC address' | 'e-mail address' | 'host name' | 'user name';

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1?\d?\d)`;
/** A letter may follow an escape such as `\n` or `%2F`, which is no part of the name after it. */
const START = String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}|\\u00[\da-f]{2}|\x1b\[[\d;]{0,9}m|#012))`;
const IPV4 = new RegExp(
  String.raw`${START}(?<!\d\.)(${OCTET}\.${OCTET}\.${OCTET})\.(${OCTET})(?!\.?\d|-microsoft)`,
  'g',
);
/** An address with dashes, as in a cloud's `ip-10-0-1-2` or a pod's DNS name. */
const DASHED = new RegExp(
  String.raw`(?<=\b(?:ip|ec2)-|(?<![\w.:-])(?=[\d-]+\.[a-z]))(${OCTET}-${OCTET}-${OCTET})-(${OCTET})(?!\d)`,
  'g',
);
/** Loopback, no address, masks, a cloud's metadata, and the usual addresses of the apiserver's and DNS's Services. */
const KEPT_IPV4 = /^(?:127\.|0\.0\.0\.0|255\.|169\.254\.|10\.(?:96|43)\.0\.(?:0|1|10)$)/;
const IPV6 =
  /(?<![\w:.])(?:(?:[\da-f]{1,4}:){7}[\da-f]{1,4}|(?:[\da-f]{1,4}:){1,6}(?::[\da-f]{1,4}){1,6}|(?:[\da-f]{1,4}:){2,7}:)(?![\w]|:[\da-f]{1,4}\b)/gi;
const MAC = /(?<![\w:])[\da-f]{2}(?::[\da-f]{2}){5}(?![\w:])/gi;
const EMAIL = new RegExp(
  String.raw`${START}(?<![.+-]|\\(?=[nrtu]))\w[\w.+-]{0,63}(?:@|%40)(?:[a-z\d-]{1,63}\.){1,8}(?!service\b|socket\b|timer\b|slice\b|go\b)[a-z]{2,24}(?![\w-])`,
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
/** A name made of these says nothing of whose it is, and the logs use them as words too. */
const COMMON_NAME =
  /^(?:[\d_.-]|minikube|kind|control-?plane|master|worker|node|server|agent|host|localhost|docker|desktop|podman|rancher|ubuntu|debian|linux|k[038]s|k3d|rke|kube(?:let|rnetes)?|cluster|etcd|api|default|cp|vm|ip|m(?=\d)|test|dev|prod|main|primary|instance|controller|root|admin|user|operator|runner|core|super|aks|eks|Public|Shared|unknown|nonroot)+$/i;
/** Such as `prod-master-1`, which is no word. A tool's own names and a cloud's addresses are left to other rules. */
const NUMBERED_HOST = /^(?!minikube|kind|k3d|docker|ip-|etcd)[a-z][a-z\d]*-[a-z-]+-?\d+$/i;
const HOST_SIGNS =
  /Running on machine: ([\w.-]+)|"hostname":"([\w.-]+)"|\b(?:node|nodeName|hostname|Hostname)\\*"?[=:] ?\\*"([\w.-]+)\\*"|system:node:([\w.-]*\w)|\/api\/v1\/nodes\/([\w.-]*\w)|kubernetes\.io\/hostname\W{1,6}([\w.-]*\w)/g;
const USER_SIGNS =
  /"username\\*": ?\\*"([^"\\]+)|\b[uU]ser(?:name)?[ =]\\*"([^"\\\s]+)\\*"|[\\/](?:home|Users)[\\/]{1,8}([\w.-]*\w)|\buser:([^\s,"\\]+),|([^\s|\\]+) +(?:\||\xe2\x94\x82) v1\.\d+\.\d+ |:\/\/([\w.-]+):[^\s/@"]+@/g;

export class StandIns {
  /** By kind: each original with its number, and how often any was replaced. */
  readonly replaced = new Map<Replaced, { numbers: Map<string, number>; count: number }>();
  private readonly networks = new Map<string, number>();
  private readonly hosts = new Set<string>();
  private readonly users = new Set<string>();
  private readonly domains = new Set<string>();
  private names: { hosts: RegExp; users: RegExp } | undefined;

  /**
   * Call this on every text before any `replace`: only some of the places where a name occurs show that it is a name.
   */
  learn(text: string): void {
    for (const found of text.matchAll(HOST_SIGNS)) this.addHost(found.slice(1).find(Boolean));
    for (const [, ...groups] of text.matchAll(AS_HOST)) this.addDomain(groups.find(Boolean) ?? '');
    for (const [, ...groups] of text.matchAll(USER_SIGNS)) {
      const name = groups.find(Boolean) ?? '';
      if (name.length > 1 && !/^(?:system|eks|kubeadm):|^kube|@/.test(name) && !COMMON_NAME.test(name))
        this.users.add(name);
    }
  }

  addHost(name = ''): void {
    const [first] = name.split('.');
    this.addDomain(name.toLowerCase());
    // kind's suffix tells a node's folder from any other.
    const own = first.replace(/-(?:control-plane|worker)\d*$/, '');
    if (
      own.length > 2 &&
      (!COMMON_NAME.test(own) || NUMBERED_HOST.test(own)) &&
      !componentCalled(own)?.name.includes(own)
    )
      this.hosts.add(own);
  }

  replace(text: string): string {
    const anyOf = (names: Set<string>): string =>
      [...names]
        .sort((a, b) => b.length - a.length)
        .map(escapeRegExp)
        .join('|') || '(?!)';
    // A user's name that could be a word is replaced only where a name stands: in quotes, a path, a pair or a table.
    this.names ??= {
      hosts: new RegExp(`${START}(?:${anyOf(this.hosts)})(?![A-Za-z\\d])`, 'gi'),
      users: new RegExp(
        String.raw`(?<=["'=:/\\(]|[|\x82] |[uU]ser |as )(?:${anyOf(this.users)})(?![\w-]|\.(?!minikube)\w|(?<=")[^"]*":)`,
        'g',
      ),
    };
    const address =
      (separator: string) =>
      (whole: string, network: string, last: string): string => {
        const dotted = network.replaceAll('-', '.');
        if (KEPT_IPV4.test(`${dotted}.${last}`)) return whole;
        this.numberOf('IP address', `${dotted}.${last}`);
        // Addresses of one network stay in one. 198.18.0.0/15 and 240.0.0.0/4 belong to nobody.
        const n = this.networks.get(dotted) ?? this.networks.set(dotted, this.networks.size).size - 1;
        return [n < 512 ? 198 : 240 + (n >> 16), n < 512 ? 18 + (n >> 8) : (n >> 8) & 255, n & 255, last].join(
          separator,
        );
      };
    const hex = (n: number): string => n.toString(16).padStart(4, '0');
    return text
      .replace(
        EMAIL,
        (own) =>
          `person${this.numberOf('e-mail address', own.replace('%40', '@'))}${own.includes('@') ? '@' : '%40'}mail.example`,
      )
      .replace(MAC, (own) =>
        /^(\w\w)(?::\1){5}$/.test(own)
          ? own
          : `02:00:00:00:${hex(this.numberOf('MAC address', own)).replace(/(?=..$)/, ':')}`,
      )
      .replace(IPV6, (own) => (/\d/.test(own) ? `2001:db8::${hex(this.numberOf('IP address', own))}` : own))
      .replace(IPV4, address('.'))
      .replace(DASHED, address('-'))
      .replace(DOMAIN_NAME, (own) => this.dottedName(own))
      .replace(this.names.hosts, (own) => `host${lettersOf(this.numberOf('host name', own))}`)
      .replace(this.names.users, (own) => `user${this.numberOf('user name', own)}`);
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
      if (
        HOST_ENDING.test(name) ||
        this.domains.has(
          labels
            .slice(length - 2, length)
            .join('.')
            .toLowerCase(),
        )
      )
        return this.domainName(name) + whole.slice(name.length);
    }
    return whole;
  }

  /** A node keeps the stand-in of its short name before that of its domain. */
  private domainName(name: string): string {
    const dot = name.indexOf('.');
    const isNode =
      name.includes('.', dot + 1) &&
      (name.slice(0, dot).search(this.names?.hosts ?? /^/) >= 0 || /(?:^|-)(?:kube|etcd|ip)-|^\d/.test(name));
    return `${isNode ? name.slice(0, dot + 1) : ''}site${lettersOf(this.numberOf('host name', isNode ? name.slice(dot + 1) : name))}.example`;
  }

  private numberOf(kind: Replaced, original: string): number {
    const own = this.replaced.get(kind) ?? { numbers: new Map<string, number>(), count: 0 };
    this.replaced.set(kind, own);
    own.count++;
    const key = original.toLowerCase();
    return own.numbers.get(key) ?? own.numbers.set(detached(key), own.numbers.size + 1).size;
  }
}

/** a, b, … z, aa. Figures in a name are taken for what varies from line to line, so letters keep two hosts apart. */
function lettersOf(number: number): string {
  return number === 0 ? '-' : lettersOf(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26));
}
