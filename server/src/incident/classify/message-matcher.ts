// What a message says, worked out once for all its repeats, even where their figures differ.
import { signatureOf } from '../../components/failures/read';
import { MESSAGE_HEAD_BYTES, ruleOf, RULES, subjectOf, type Rule } from '../../components/rules';
import { CallFailure } from '../../components/terms';
import { detached, type Bytes } from '../../input/source';
import { auditHashOf, auditIdsIn } from '../../records/audit-id';
import { HashCache } from '../../records/bindings/hash-cache';
import { durationOf } from '../../records/duration';
import type { Message } from '../../records/message';
import { requestOfError, type Request } from '../../records/request';
import { requestKeyOf, type NameTables, type RequestKey } from './request-key';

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
  auditId: Bytes;
  ms: number;
}

/** The part that each figure plays in the messages that differ only in their figures. */
interface Pattern {
  /** Those that its meaning depends on, such as a member's id. */
  telling: number[];
  /** The one that is its audit-id, and the one that is the time taken. -1 for none. */
  auditId: number;
  ms: number;
}

/** A failed call leaves several lines. Only the one with its error says more than the call does. */
function isFailure(rule: Rule, mayBeProblem: boolean): boolean {
  if (rule.class === 'noise' && !rule.owner) return false;
  if (!rule.failure) return mayBeProblem || rule.class !== undefined || rule.effect === 'admitsFailure';
  return rule.failure === CallFailure.Etcd || rule.failure === CallFailure.Error;
}

function readingOf(text: Bytes, mayBeProblem: boolean): Reading {
  const head = text.length > MESSAGE_HEAD_BYTES ? detached(text.slice(0, MESSAGE_HEAD_BYTES)) : text;
  const id = ruleOf(head, mayBeProblem);
  const rule = RULES[id];
  const request = rule.failure && rule.effect !== 'failedClosed' ? requestOfError(head) : undefined;
  const failure = isFailure(rule, mayBeProblem) ? signatureOf(text) : undefined;
  const mayHaveId = (mayBeProblem || rule.effect === 'namesRequest') && head.includes('udit');
  return {
    meaning: { rule: id, subject: subjectOf(rule, head), request, signature: failure?.signature },
    auditId: mayHaveId ? (auditIdsIn(head).at(0)?.id ?? '') : '',
    ms: failure?.ms ?? 0,
  };
}

/** A figure of the same form with another value. `shift` makes equal figures differ. */
function varied(figure: Bytes, shift: number): Bytes {
  return figure
    .replace(/\d/g, (digit) => String(1 + ((Number(digit) + (shift % 8)) % 9)))
    .replace(/[a-f]/g, (letter) => (letter === 'a' ? 'b' : 'a'));
}

/** Reads the text again with other figures, to see what each changes. Undefined if they cannot be told apart in it. */
function patternOf(text: Bytes, figures: Bytes[], reading: Reading, mayBeProblem: boolean): Pattern | undefined {
  // A line of another format has lost the figures of its header, and has the others in the same order.
  let searched = 0;
  const places = figures.map((figure) => {
    const at = text.indexOf(figure, searched);
    if (at >= 0) searched = at + figure.length;
    return at;
  });
  if (figures.some((figure, i) => places[i] < 0 && text.includes(figure))) return undefined;
  const others = figures.map(varied);
  const readWith = (indexes: number[]): Reading => {
    const changed = indexes.reduce(
      (own, i) => own.slice(0, places[i]) + others[i] + own.slice(places[i] + others[i].length),
      text,
    );
    return readingOf(changed, mayBeProblem);
  };
  const meaning = JSON.stringify(reading.meaning);
  /** Undefined if more changes than that. */
  const rolesOf = (indexes: number[]): Pick<Pattern, 'auditId' | 'ms'> | undefined => {
    const other = readWith(indexes);
    const auditId = indexes.find((i) => figures[i] === reading.auditId && others[i] === other.auditId) ?? -1;
    const ms = indexes.find((i) => durationOf(figures[i]) === reading.ms && durationOf(others[i]) === other.ms) ?? -1;
    const isExplained = (auditId >= 0 || other.auditId === reading.auditId) && (ms >= 0 || other.ms === reading.ms);
    return isExplained && JSON.stringify(other.meaning) === meaning ? { auditId, ms } : undefined;
  };
  const all = places.flatMap((at, i) => (at < 0 ? [] : [i]));
  const usual = rolesOf(all);
  if (usual) return { telling: [], ...usual };
  const telling = all.filter((i) => !rolesOf([i]));
  const roles = rolesOf(all.filter((i) => !telling.includes(i)));
  return roles && { telling, ...roles };
}

/** Working out a pattern costs several readings, so it waits until this many messages have had it. */
const READINGS_BEFORE_PATTERN = 4;

/** A reading, and its numbers in the source that had it last. */
interface Known {
  reading: Reading;
  matcher: number;
  match: MessageMatch | undefined;
}

// All sources share these, since the files of a bundle repeat each other.
/** By the hash of a whole message, or of its pattern and its telling figures. */
const readings = new HashCache<Known>();
/** A number counts the readings so far. */
const patterns = new HashCache<Pattern | number>();
let matchers = 0;

function remember(hash: number, reading: Reading): Known {
  return readings.set(hash, { reading, matcher: 0, match: undefined });
}

export class MessageMatcher {
  private readonly id = ++matchers;

  constructor(private readonly names: NameTables) {}

  /** The result holds until the next call. */
  matchOf(message: Message, mayBeProblem: boolean): MessageMatch {
    const seed = 4 * Number(message.isKlog) + 2 * Number(mayBeProblem);
    const whole = message.hash(seed);
    const repeat = readings.get(whole);
    if (repeat) return this.numbered(repeat);
    const shape = message.hashBesideFigures(seed + 1);
    const pattern = patterns.get(shape) ?? 0;
    if (typeof pattern !== 'number') return this.matchBy(pattern, shape, message, mayBeProblem);
    const figures = pattern === READINGS_BEFORE_PATTERN ? message.figures : undefined;
    const { text } = message;
    const reading = readingOf(text, mayBeProblem);
    patterns.set(shape, (figures && patternOf(text, figures, reading, mayBeProblem)) ?? pattern + 1);
    return this.numbered(remember(whole, reading));
  }

  private matchBy(
    { telling, auditId, ms }: Pattern,
    shape: number,
    message: Message,
    mayBeProblem: boolean,
  ): MessageMatch {
    let hash = shape;
    for (let i = 0; i < telling.length; i++) hash = message.hashOfFigure(telling[i], hash);
    const known = readings.get(hash);
    if (!known) return this.numbered(remember(hash, readingOf(message.text, mayBeProblem)));
    const match = this.numbered(known);
    if (auditId >= 0) match.auditHash = auditHashOf(message.figure(auditId));
    if (ms >= 0) match.ms = message.durationMsOf(ms) || 0;
    return match;
  }

  private numbered(known: Known): MessageMatch {
    if (known.match && known.matcher === this.id) return known.match;
    const { names } = this;
    const {
      meaning: { rule, subject, request, signature },
      auditId,
      ms,
    } = known.reading;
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
