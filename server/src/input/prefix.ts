import QuickLRU from 'quick-lru';
import { detached, escapeRegExp, type Bytes } from './source';
import { KUBECTL_PREFIX, LOGCLI_PREFIX, streamKeysIn } from './stream-keys';

export const MAX_PREFIX_BYTES = 1000;
const MAX_RECENT = 64;
const MAX_PREFIXES = 20_000;

/** What changes from line to line within one stream, each with the pattern for its next value. */
const VARYING: [found: string, next: string][] = [
  [String.raw`\d{4}[-/]\d\d[-/]\d\d(?:T(?=\d))?`, String.raw`[\d/-]{10}T?`],
  [
    String.raw`\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`,
    String.raw`\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`,
  ],
  [
    String.raw`\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun|UTC|[AP]M)\b`,
    '[A-Z][A-Za-z]{1,2}',
  ],
  [String.raw`\bstd(?:out|err) [FP](?= )`, 'std(?:out|err) [FP]'],
  [
    String.raw`\b(?:[Ii]nfo|INFO|[Ww]arn(?:ing)?|WARN(?:ING)?|[Ee]rr(?:or)?|ERROR|notice|debug|DEBUG|FATAL)\b`,
    '[A-Za-z]{3,7}',
  ],
  [String.raw`[:-]\d+[:-](?=\s*$)|:\d+:`, String.raw`[:-]\d+[:-]`],
  [String.raw`(?<![\w.-])(?:[\da-f]{16,}|[\da-f]{8}-[\da-f-]{27})(?![\w.-])`, String.raw`[\da-f-]{16,}`],
  [String.raw`(?:^ +)?(?<![\w.-])\d+(?:\.\d+)?(?:m?s)?(?![\w.-])`, String.raw` *\d+(?:\.\d+)?(?:m?s)?`],
  [String.raw`(?<=\S) +(?=\S)`, ' +'],
];
const ANY_VARYING = new RegExp(VARYING.map(([found]) => `(${found})`).join('|'), 'g');

/** What stands before the text on the lines of one stream. */
export class Prefix {
  /** The part that stays the same: a pod, host or file. Empty for a bare time or indentation. */
  readonly name: Bytes;
  /** It is a container runtime's prefix, whose P or F says whether the line goes on in the next one. */
  readonly marksParts: boolean;
  private compiled: RegExp | undefined;

  constructor(
    text: Bytes,
    readonly pattern: string,
  ) {
    this.name = streamNameOf(text);
    this.marksParts = /std(?:out|err) [FP] $/.test(text);
  }

  /** Where it ends on this line, or -1. */
  endIn(line: Bytes): number {
    const pattern = (this.compiled ??= new RegExp(this.pattern, 'y'));
    pattern.lastIndex = 0;
    return pattern.test(line) ? pattern.lastIndex : -1;
  }
}

export function streamNameOf(prefix: Bytes): Bytes {
  // Loki's other labels, such as a line's level, change within a process.
  if (LOGCLI_PREFIX.test(prefix))
    return streamKeysIn(prefix)
      .map(([, value]) => value)
      .join(' ');
  return prefix
    .slice(0, MAX_PREFIX_BYTES)
    .replace(ANY_VARYING, ' ')
    .split(/[^\w./@-]+/)
    .filter((word) => /[A-Za-z]|\d\.\d/.test(word))
    .join(' ');
}

export function patternOf(prefix: Bytes): string {
  let [pattern, copied] = ['', 0];
  for (const found of prefix.matchAll(ANY_VARYING)) {
    pattern += escapeRegExp(prefix.slice(copied, found.index)) + VARYING[found.indexOf(found[0], 1) - 1][1];
    copied = found.index + found[0].length;
  }
  return pattern + escapeRegExp(prefix.slice(copied));
}

/** The prefix with `digit` for each digit that changes from line to line. A fraction's length changes too. */
export function templateOf(prefix: Bytes, digit: string, moreDigits: string): Bytes {
  return prefix.replace(ANY_VARYING, (part) => part.replace(/(?<=[.,]\d)\d*/g, moreDigits).replace(/\d/g, digit));
}

const RUNTIME_PREFIX = /^[^"\t]{0,400}?\d(?:Z|[+-]\d\d:\d\d) std(?:out|err) [FP](?: |\r?$)/;

/** The end of a container runtime's prefix, with any others before it. -1 if the line has none. */
export function endOfRuntimePrefix(line: Bytes): number {
  const found = line.includes(' std') ? RUNTIME_PREFIX.exec(line)?.[0] : undefined;
  return found === undefined ? -1 : found.trimEnd().length + 1;
}

const SYSLOG_STAMP = String.raw`(?:[^\s\d"][^\s"]{1,11}|\d\d?[\x80-\xff]{3}) [ \d]?\d \d\d:\d\d:\d\d(?:\.\d+)?`;
const ISO_STAMP = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)`;

/** `stamp host program[pid]: `, as journalctl and syslog print it. Without a pid it could be any line that has a colon. */
export const JOURNAL_PREFIX = new RegExp(
  String.raw`(?<![^\s:])(${SYSLOG_STAMP}|${ISO_STAMP}) ([\w.-]{1,253}) (?:([^\s[\]:]{1,100})\[(\d{1,10})\]|(kernel|systemd|kubelet|kube-[a-z-]{5,18}|etcd|dockerd|containerd)):(?: |\r?$)`,
);

/** The end of a prefix that names the line's writer, with any others before it. -1 if the line has none. */
export function endOfNamingPrefix(line: Bytes): number {
  const labels = LOGCLI_PREFIX.exec(line.slice(0, MAX_PREFIX_BYTES))?.[0];
  if (labels) return labels.length + Number(!labels.endsWith(' '));
  const head = line.slice(0, 500);
  const found = JOURNAL_PREFIX.exec(head) ?? (head.startsWith('[pod/') ? KUBECTL_PREFIX.exec(head) : null);
  if (!found || /["\t]/.test(line.slice(0, found.index))) return -1;
  return found.index + found[0].trimEnd().length + 1;
}

/** The prefixes seen before anchors, by which the lines that have no anchor are read. */
export class Prefixes {
  private readonly byPattern = new QuickLRU<string, Prefix>({ maxSize: MAX_PREFIXES });
  /** The latest first. */
  private readonly recent: Prefix[] = [];

  learn(text: Bytes): Prefix {
    const pattern = patternOf(text);
    const known = this.byPattern.get(pattern);
    if (known) return known;
    // A line that fits the latest pattern is of that stream, though its level may be a word that patterns do not know.
    const latest = this.recent.at(0);
    const isLike = latest !== undefined && this.byPattern.size < MAX_RECENT && latest.endIn(text) === text.length;
    const prefix = isLike ? latest : new Prefix(detached(text), detached(pattern));
    this.byPattern.set(detached(pattern), prefix);
    return prefix;
  }

  /** Notes that a line had this prefix. */
  use(prefix: Prefix): void {
    const { recent } = this;
    let at = recent.indexOf(prefix);
    if (at < 0) at = Math.min(recent.length, MAX_RECENT - 1);
    for (; at > 0; at--) recent[at] = recent[at - 1];
    recent[0] = prefix;
  }

  /** The longest recent prefix that this line has. */
  find(line: Bytes): Prefix | undefined {
    let [best, longest]: [Prefix | undefined, number] = [undefined, 0];
    for (const prefix of this.recent) {
      // An empty line has lost the space that ends its prefix.
      const end = prefix.endIn(`${line} `);
      if (end > longest) [best, longest] = [prefix, end];
    }
    return best;
  }
}
