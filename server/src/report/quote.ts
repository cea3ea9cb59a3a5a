// Chooses the log's own decisive words. A quote is verbatim but for its escapes, and has … at every cut.

import { detailsOfRecord } from '../analysis/calls/details';
import { masked } from '../base/credentials';
import { printable } from '../base/words';
import type { Incident } from '../incident/incident';
import { toBytes, toText } from '../input/source';
import { FAILURE_WORDS } from '../knowledge/failure';
import { pairValue } from '../records/klog/fields';
import { isJson, isRequest, Kind } from '../records/records';

export interface Quote {
  text: string;
  record: number;
}

export const MAX_QUOTE = 200;
const MAX_READ = 60_000;
const CUT = ' … ';
/** Up to this length, a message keeps even what says little. */
const SHORT = 110;
const MAX_HEAD = 70;
const MAX_TAIL = 80;

const TITLE = /^"((?:[^"\\]|\\.)*)"(?= [\w .-]+=|\s*$)/;
const PAIR = / ([\w.-]+)=("(?:[^"\\]|\\.)*"|\S+)/g;
const CLAUSE_END = /[.;] | \(/g;
/** The measured time of a wait. */
const TOOK = / (?:took|actual|duration)=\S+/;
const ERROR_KEYS = ['err', 'error', 'panic', 'output', 'message'];
/** These titles are the same for any error. */
const WRAPPER =
  /^(?:Unhandled Error|command failed|Event(?: occurred)?|Reconciler error|\w+ status|Node condition|Error syncing pod, skipping)$/;
const STACK_OR_USAGE = /\n\s*(?:Usage:|goroutine \d|\[signal |\S+\(.*\)\n\s+\S+\.go:)| stacktrace=/;
const ASIDE =
  /^\s*(?:\[WARNING |[IW]\d{4} |time="[^"]*" level=(?:warning|info)|To see the stack|\[preflight\] If you know|See |Run '|std(?:out|err):$|\[\+\]|$)/;

/** The parts of a message to drop, in order. The first patterns always apply, and the rest only until it fits. */
const CLUTTER = [
  /^Failed calling webhook, failing \w+ \S+ failed calling webhook \S+ (?:failed to call webhook: )?/g,
  /(?<=^… )Post "\S+": /g,
  /(?<=failed to connect to )\{.*\}\. Err: connection error: desc = /g,
  /(?<=^|: )\S+\.(?:go|s):\d+: /g,
  /^apiserver received an error that is not an metav1\.Status: /g,
  /(?<=^|: |… )&?[\w.]+\{.*\}: /g,
  /rpc error: code = \w+ desc = /g,
  / (?:no new claims to deallocate, )?preemption: .*/g,
  /^\(combined from similar events\): /g,
  /^Operation for "\{?volumeName:.*? Error: /g,
  /^\[core\] (?:\[Channel [^\]]*\] ?)?/g,
];
const DETAILS = [
  /&?(?:v1\.)?(?:Event|Container|Pod|DaemonSet|ObjectReference)\{.*\}/g,
  /(?<=\?)[^\s"]{25,}(?=[":] ?)/g,
  /(?<=\b[\da-f]{8})(?:-[\da-f-]{27}|[\da-f]{24,})\b/g,
  /(?<=:\/\/[^\s/"]+\/)[^\s"]{25,}?(?=[":] |":|$)/g,
];

function unescaped(text: string): string {
  return text
    .replace(/\\+"/g, '"')
    .replace(/\\+u00([\da-f]{2})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** Of several lines: the first, and those that say why. */
function decisiveLines(text: string, reason: RegExp | undefined): string {
  const [first = '', ...rest] = text
    .split(STACK_OR_USAGE, 1)[0]
    .split(/\r?\n/)
    .filter((line, i) => (i === 0 ? line.trim() : !ASIDE.test(line)))
    .map((line) => line.trim());
  // A panic that was recovered and raised again is printed twice.
  if (/^(?:panic|fatal error): .*\S\s+\S/.test(first)) return first;
  const marked = rest.filter((line) => /^\[(?:ERROR |-\])|^caused by: /.test(line));
  const hasReason = reason?.test(first) === true;
  const at = [reason, FAILURE_WORDS]
    .map((pattern) => rest.findLastIndex((line) => !hasReason && pattern?.test(line)))
    .find((index) => index >= 0);
  // kubeadm's footer stands below its error.
  const index = at ?? (/[:{[(]$/.test(first) || text.includes('\nTo see the stack') ? rest.length - 1 : -1);
  // A line that ends in a colon announces the next.
  const why = marked.length > 0 ? marked : rest.slice(index, index + (rest[index]?.endsWith(':') ? 2 : 1));
  return [first, ...why].join(CUT);
}

/** A structured message is its title and its error, or else its title and its pairs. */
function wordsOf(message: string, reason: RegExp | undefined, isFromJson: boolean): string {
  const title = TITLE.exec(message)?.[1];
  if (title === undefined) return decisiveLines(unescaped(message), reason);
  const valueOf = (key: string): string => toText(pairValue(toBytes(message), key) ?? '');
  const error =
    ERROR_KEYS.map(valueOf).find((value) => value && value !== '<nil>') ?? (WRAPPER.test(title) && valueOf('reason'));
  const [afterTitle] = message.slice(title.length + 2).split(STACK_OR_USAGE, 1);
  const whole = unescaped(afterTitle);
  const inError = error ? decisiveLines(unescaped(error).replace(/\\+n/g, '\n').replace(/\\+t/g, ' '), reason) : '';
  const isElsewhere = reason !== undefined && !reason.test(inError) && reason.test(`"${title}"${whole}`);
  if (inError && (WRAPPER.test(title) || (inError.length > SHORT && !isElsewhere))) {
    const given = ['lastReason', 'reason'].map(valueOf).find((value, i) => i > 0 || reason?.test(value));
    return isElsewhere && given && given !== inError ? given + CUT + inError : inError;
  }
  const head = decisiveLines(unescaped(title).replace(/\\+n/g, '\n'), reason);
  if (inError === head) return head;
  if (inError && (!isElsewhere || reason.test(head)))
    return [head, inError, (!isFromJson && TOOK.exec(whole)?.[0].trim()) || []].flat().join(CUT);
  // A logger's name alone is not worth the quotes that it would put around the message.
  if (/^(?: logger=\S+)?\s*$/.test(whole)) return head;
  if (!isFromJson) return decisiveLines(`"${head}"${whole}`.replace(/=<\n\s*/g, `=<${CUT}`), reason);
  const pairs = Array.from(afterTitle.matchAll(PAIR)).filter(([, key]) => key !== 'logger');
  const shown = pairs.slice(0, head.length > 50 ? 0 : 2).map(([, key, value]) => `"${key}":${unescaped(value)}`);
  return [head, ...shown].join(CUT);
}

/** The start of the first word at or after `index`. */
function wordFrom(text: string, index: number, limit: number): number {
  const space = text.indexOf(' ', index - 1);
  return index <= 0 ? 0 : space >= 0 && space < limit ? space + 1 : index;
}

/** The end of the last word that ends by `index`. */
function wordUpTo(text: string, index: number, limit: number): number {
  const space = text.lastIndexOf(' ', index);
  return index >= text.length ? text.length : space > limit ? space : index;
}

/** Keeps the reason with what stands around it, and the message's opening if there is room. */
function around(text: string, reason: RegExp | undefined, length: number): string {
  const links = [0, ...Array.from(text.matchAll(/(?::| …) |\\n/g), ({ index, 0: { length: size } }) => index + size)];
  const linkAt = (index: number): number => links.findLast((start) => start <= index) ?? 0;
  const found = reason?.exec(text);
  // Without a known reason, the last link that is a phrase says why. What follows it are its values.
  const isPhrase = (start: number, i: number): boolean =>
    /[a-z]{2,} [a-z]+ \S/.test(text.slice(start, links[i + 1]).slice(0, 60));
  const anchor = found?.index ?? links.findLast(isPhrase) ?? 0;
  const room = length - 2;
  let from = anchor - linkAt(anchor) <= MAX_TAIL ? linkAt(anchor) : wordFrom(text, anchor - 30, anchor);
  const reasonEnd = found ? anchor + found[0].length : text.length;
  // A long reason keeps its end, unless its pattern just takes whatever follows.
  const takesRest = reason?.exec(`${text} x`)?.[0].endsWith(' x');
  if (found && reasonEnd - from > room && !takesRest) from = wordFrom(text, reasonEnd - room + 20, reasonEnd);
  const limit = Math.min(from + room, reasonEnd + MAX_TAIL);
  // What follows a known reason is kept only in whole clauses.
  const clause = Array.from(text.slice(0, limit + 1).matchAll(CLAUSE_END)).findLast(({ index }) => index >= reasonEnd);
  const to = limit < text.length && clause ? clause.index : wordUpTo(text, limit, from);
  const headEnd = wordUpTo(text, Math.min(MAX_HEAD, (links.at(1) ?? Infinity) - 1, room - (to - from) - CUT.length), 0);
  const head = headEnd >= 20 && headEnd < from ? text.slice(0, headEnd) : '';
  const earliest = to - (room - head.length - CUT.length);
  from = Math.min(from, links.find((start) => start >= Math.max(earliest, head.length)) ?? from);
  const opening = from === 0 ? '' : head && from <= head.length + 2 ? text.slice(0, from) : head ? head + CUT : '…';
  return `${opening}${text.slice(from, to)}${to < text.length ? '…' : ''}`;
}

/** At most `length` characters of a message, with its reason. */
export function shortened(words: string, reason: RegExp | undefined, length: number): string {
  // A paste from k9s has its frame at the end of each line.
  let text = printable(masked(words).replace(/\s+/g, ' ')).trim().replace(/ ?│$/, '');
  const cut = (pattern: RegExp, mark: string): void => {
    const shorter = text.replace(pattern, mark);
    if (!reason?.test(text) || reason.test(shorter)) text = shorter;
  };
  if (text.length > SHORT) for (const pattern of CLUTTER) cut(pattern, '… ');
  for (const pattern of DETAILS) if (text.length > length) cut(pattern, '…');
  const tidy = (whole: string): string =>
    whole
      .replace(/…(?:[ :]*…)+/g, '…')
      .replace(/^… /, '…')
      .replace(/(?<=[.,;])…$/, ' …')
      .replace(/[“”]/g, '"')
      .trim();
  text = tidy(text);
  return text.length > length ? tidy(around(text, reason, length)) : text;
}

/** Empty for a request that has no error. */
export function quoteOf(incident: Incident, record: number, length = MAX_QUOTE): string {
  const { kind, format } = incident.records;
  const reason = incident.failureOf(record).reason?.pattern;
  if (isRequest(kind[record]))
    return shortened(unescaped(detailsOfRecord(incident, record).error ?? ''), undefined, length);
  // A credential is known by what stands around it, so it is masked before anything is cut.
  const message = masked(toText(incident.messageOf(record).slice(0, MAX_READ)));
  // We word a status as a message ourselves, so only its values can be quoted.
  if (kind[record] >= Kind.State && !/ (?:message|reason)=/.test(message)) return '';
  return shortened(wordsOf(message, reason, isJson(format[record])), reason, length);
}

export function quoteAt(incident: Incident, record: number | undefined): Quote | undefined {
  if (record === undefined) return undefined;
  const text = quoteOf(incident, record);
  return text ? { text, record } : undefined;
}
