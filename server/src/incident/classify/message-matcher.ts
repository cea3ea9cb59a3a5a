// What a message says, worked out once for all its repeats, even where their variables differ.
import { cached } from '../../base/cached';
import { CallFailure } from '../../components/terms';
import { detached, type Bytes } from '../../input/source';
import { tellsOfFailure, withoutPodNames } from '../../knowledge/failure';
import type { Knowledge } from '../../knowledge/knowledge';
import { MESSAGE_HEAD_BYTES, subjectOf } from '../../knowledge/messages';
import { Harm, type Rule } from '../../knowledge/rule';
import { auditHashOf, auditIdsIn } from '../../records/audit-id';
import { HashCache } from '../../records/bindings/hash-cache';
import { durationOf } from '../../records/duration';
import { Memo } from '../../records/memo';
import type { Message } from '../../records/message';
import { requestOfError, type Request } from '../../records/request';
import { requestKeyOf, type RequestKey } from './request-key';
import type { Tables } from './tables';

/** What a record's severity says. klog's JSON writes warnings as info, so there it is unknown. */
export enum Level {
  Info,
  Unknown,
  Warning,
}

/** What the columns hold of a message. */
export interface MessageMatch {
  rule: number;
  subject: number;
  /** Of the failed request that it names. */
  target: RequestKey | undefined;
  /** Negative if it tells of no failure, or only echoes that of a call. */
  signature: number;
  auditHash: number;
  /** The time that it says something took, or 0. */
  ms: number;
}

/** What a message says, before its names are given numbers. */
interface Reading {
  meaning: { rule: number; subject: Bytes; request: Request | undefined; signature: Bytes | undefined };
  /** It tells of an action on a pod, which is its subject. */
  isOfPod: boolean;
  auditId: Bytes;
  ms: number;
}

/** The part that each variable plays in the messages that differ only in their variables. */
interface Pattern {
  /** Those that its meaning depends on, such as a member's id. */
  significant: number[];
  /** The one that is its audit-id, and the one that is the time taken. -1 for none. */
  auditId: number;
  ms: number;
}

/** A failed call leaves several lines. Only the one with its error says more than the call does. */
function isFailure(rule: Rule, isWarning: boolean, head: Bytes): boolean {
  if (rule.isNoise && !rule.owner) return false;
  if (rule.call) return rule.call === CallFailure.Etcd || rule.call === CallFailure.Error;
  return isWarning || rule.harm > Harm.None || (rule.texts.length === 0 && tellsOfFailure(head));
}

function readingOf(text: Bytes, { messages, failures }: Knowledge, level: Level): Reading {
  const head = text.length > MESSAGE_HEAD_BYTES ? detached(text.slice(0, MESSAGE_HEAD_BYTES)) : text;
  const mayBeProblem = level !== Level.Info;
  const id = messages.indexOf(head, mayBeProblem);
  const rule = messages.all[id];
  const request = rule.call ? requestOfError(head) : undefined;
  const failure = isFailure(rule, level === Level.Warning, head) ? failures.signatureOf(text) : undefined;
  const mayHaveId = (mayBeProblem || rule.effect === 'namesRequest') && head.includes('udit');
  const subject = subjectOf(rule, head) || (failure?.pod ?? '');
  return {
    meaning: { rule: id, subject, request, signature: failure?.signature },
    isOfPod: failure?.pod !== undefined && !rule.subject,
    auditId: mayHaveId ? (auditIdsIn(head).at(0)?.id ?? '') : '',
    ms: failure?.ms ?? 0,
  };
}

/** A variable of the same form with another value. `shift` makes equal variables differ. */
function varied(variable: Bytes, shift: number): Bytes {
  return variable
    .replace(/\d/g, (digit) => String(1 + ((Number(digit) + (shift % 8)) % 9)))
    .replace(/[a-f]/g, (letter) => (letter === 'a' ? 'b' : 'a'));
}

/** Reads the text again with other variables, to see what each changes. Undefined if they cannot be told apart in it. */
function patternOf(
  text: Bytes,
  variables: Bytes[],
  reading: Reading,
  read: (text: Bytes) => Reading,
): Pattern | undefined {
  // A line of another format has lost the variables of its header, and has the others in the same order.
  let searched = 0;
  const places = variables.map((variable) => {
    const at = text.indexOf(variable, searched);
    if (at >= 0) searched = at + variable.length;
    return at;
  });
  if (variables.some((variable, i) => places[i] < 0 && text.includes(variable))) return undefined;
  const others = variables.map(varied);
  const withOther = (whole: Bytes, i: number): Bytes =>
    whole.slice(0, places[i]) + others[i] + whole.slice(places[i] + others[i].length);
  const meaning = JSON.stringify(reading.meaning);
  /** Varies these variables. Undefined if that changes more than the audit-id and the time taken. */
  const rolesOf = (indexes: number[]): Pick<Pattern, 'auditId' | 'ms'> | undefined => {
    const other = read(indexes.reduce(withOther, text));
    const auditId = indexes.find((i) => variables[i] === reading.auditId && others[i] === other.auditId) ?? -1;
    const ms = indexes.find((i) => durationOf(variables[i]) === reading.ms && durationOf(others[i]) === other.ms) ?? -1;
    const isExplained = (auditId >= 0 || other.auditId === reading.auditId) && (ms >= 0 || other.ms === reading.ms);
    return isExplained && JSON.stringify(other.meaning) === meaning ? { auditId, ms } : undefined;
  };
  const all = places.flatMap((at, i) => (at < 0 ? [] : [i]));
  const usual = rolesOf(all);
  if (usual) return { significant: [], ...usual };
  const significant = all.filter((i) => !rolesOf([i]));
  const roles = rolesOf(all.filter((i) => !significant.includes(i)));
  return roles && { significant, ...roles };
}

/** Working out a pattern costs several readings, so it waits until this many messages have had it. */
const READINGS_BEFORE_PATTERN = 4;
const POD_FIELD = / pod="([a-z\d.-]+\/[a-z\d.-]+)"/;

/** A reading, and its match for the matcher that used it last. Each source numbers names in its own way. */
interface Known {
  reading: Reading;
  matcher: number;
  match: MessageMatch | undefined;
}

/** All sources share these, since the files of a bundle repeat each other. */
const cachesOf = cached((knowledge: Knowledge) => ({
  /** By the hash of a whole message, or of its pattern and its significant variables. */
  readings: new HashCache<Known>(),
  /** A number counts the readings so far. */
  patterns: new HashCache<Pattern | number>(),
  /** By level, and then by a message without the names of its pod. */
  ofAnyPod: [Level.Info, Level.Unknown, Level.Warning].map(
    (level) => new Memo((text) => readingOf(text, knowledge, level)),
  ),
}));
let matchers = 0;

export class MessageMatcher {
  private readonly id = ++matchers;
  private readonly caches: ReturnType<typeof cachesOf>;

  constructor(
    private readonly names: Tables,
    private readonly knowledge: Knowledge,
  ) {
    this.caches = cachesOf(knowledge);
  }

  /** The result holds until the next call. */
  matchOf(message: Message, level: Level): MessageMatch {
    const seed = 8 * Number(message.isKlog) + 2 * level;
    const whole = message.hash(seed);
    const repeat = this.caches.readings.get(whole);
    if (repeat) return this.numbered(repeat);
    const shape = message.hashBesideVariables(seed + 1);
    const pattern = this.caches.patterns.get(shape) ?? 0;
    if (typeof pattern !== 'number') return this.matchBy(pattern, shape, message, level);
    const variables = pattern === READINGS_BEFORE_PATTERN ? message.variables : undefined;
    const read = (text: Bytes): Reading => this.read(text, level);
    const { text } = message;
    const reading = read(text);
    this.caches.patterns.set(shape, (variables && patternOf(text, variables, reading, read)) ?? pattern + 1);
    return this.remember(whole, reading);
  }

  /** A kubelet says the same of thousands of pods. */
  private read(text: Bytes, level: Level): Reading {
    const pod = POD_FIELD.exec(text)?.[1];
    const shared = pod === undefined ? undefined : this.caches.ofAnyPod[level].ofText(withoutPodNames(text));
    return pod !== undefined && shared?.isOfPod
      ? { ...shared, meaning: { ...shared.meaning, subject: detached(pod) } }
      : readingOf(text, this.knowledge, level);
  }

  private remember(hash: number, reading: Reading): MessageMatch {
    return this.numbered(this.caches.readings.set(hash, { reading, matcher: 0, match: undefined }));
  }

  private matchBy({ significant, auditId, ms }: Pattern, shape: number, message: Message, level: Level): MessageMatch {
    let hash = shape;
    for (let i = 0; i < significant.length; i++) hash = message.hashOfVariable(significant[i], hash);
    const known = this.caches.readings.get(hash);
    if (!known) return this.remember(hash, this.read(message.text, level));
    const match = this.numbered(known);
    if (auditId >= 0) match.auditHash = auditHashOf(message.variable(auditId));
    if (ms >= 0) match.ms = message.durationMsOf(ms) || 0;
    return match;
  }

  private numbered(known: Known): MessageMatch {
    if (known.match && known.matcher === this.id) return known.match;
    const { names } = this;
    const { meaning, auditId, ms } = known.reading;
    const { rule, subject, request, signature } = meaning;
    known.matcher = this.id;
    return (known.match = {
      rule,
      subject: names.subjects.idOf(subject),
      target: request && requestKeyOf(request, names),
      signature: signature === undefined ? -1 : names.signatures.idOf(signature),
      auditHash: auditHashOf(auditId),
      ms,
    });
  }
}
