import { findAnchor } from './anchors';
import { detached, escapeRegExp, type Bytes } from './source';

export const MAX_PREFIX_BYTES = 1000;
const MAX_REMEMBERED = 64;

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

/** What stands before the klog text on the lines of one stream. */
export interface Prefix {
  /** The part that stays the same: a pod, host or file. Empty for a bare time or indentation. */
  readonly name: Bytes;
  readonly pattern: RegExp;
  /** A container runtime's, which says whether the line goes on in the next one. */
  readonly marksParts: boolean;
}

export function streamNameOf(prefix: Bytes): Bytes {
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
  return found === undefined || findAnchor(found) >= 0 ? -1 : found.trimEnd().length + 1;
}

const SYSLOG_STAMP = String.raw`[^\s\d]\S{1,11} [ \d]?\d \d\d:\d\d:\d\d(?:\.\d+)?`;
const ISO_STAMP = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)`;

/** `stamp host program[pid]: `, as journalctl and syslog print it. Without a pid it could be any line that has a colon. */
export const JOURNAL_PREFIX = new RegExp(
  String.raw`(?<![^\s:])(${SYSLOG_STAMP}|${ISO_STAMP}) ([\w.-]{1,253}) (?:([^\s[\]:]{1,100})\[(\d{1,10})\]|(kernel|systemd|kubelet|etcd|dockerd|containerd)):(?: |\r?$)`,
);

/** The end of a journal's prefix, with any others before it. -1 if the line has none. */
export function endOfJournalPrefix(line: Bytes): number {
  const found = JOURNAL_PREFIX.exec(line.slice(0, 500));
  const before = found && line.slice(0, found.index);
  if (!found || /["\t]/.test(before ?? '') || findAnchor(before ?? '') >= 0) return -1;
  return found.index + found[0].trimEnd().length + 1;
}

/** Where the prefix ends on the line that starts at `from`, or -1. */
export function endOfPrefix({ pattern }: Prefix, text: Bytes, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

/** The prefixes seen before klog headers, by which the lines that have no header are read. */
export class Prefixes {
  /** The latest first. */
  private readonly known: Prefix[] = [];

  learn(text: Bytes): Prefix | undefined {
    if (text.length > MAX_PREFIX_BYTES) return undefined;
    const prefix =
      this.known.find((known) => endOfPrefix(known, text, 0) === text.length) ?? this.describe(detached(text));
    if (this.known[0] !== prefix) {
      const others = this.known.filter((known) => known !== prefix).slice(0, MAX_REMEMBERED);
      this.known.splice(0, this.known.length, prefix, ...others);
    }
    return prefix;
  }

  /** The longest known prefix that this line has. */
  find(line: Bytes): Prefix | undefined {
    let [best, longest]: [Prefix | undefined, number] = [undefined, 0];
    for (const prefix of this.known) {
      // An empty line has lost the space that ends its prefix.
      const end = endOfPrefix(prefix, `${line} `, 0);
      if (end > longest) [best, longest] = [prefix, end];
    }
    return best;
  }

  private describe(text: Bytes): Prefix {
    const marksParts = /std(?:out|err) [FP] $/.test(text);
    return { name: streamNameOf(text), pattern: new RegExp(patternOf(text), 'y'), marksParts };
  }
}
