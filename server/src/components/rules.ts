// Finds the rule that a message belongs to.
import { Char } from '../input/char';
import { escapeRegExp, type Bytes } from '../input/source';
import { CLIENT_GO_LANDMARKS, CLIENT_GO_MESSAGES, LEASE } from './libraries/client-go';
import { RANCHER_MESSAGES } from './libraries/rancher';
import { REQUEST_MESSAGES } from './libraries/requests';
import { SERVING_LANDMARKS, SERVING_MESSAGES } from './libraries/serving';
import { SUCCESSES } from './libraries/successes';
import { TRANSPORT_MESSAGES } from './libraries/transport';
import { COMPONENTS, isOrHosts, UNKNOWN } from './registry';
import type { Component, MessageRule } from './terms';

/** A rule, with the component that it belongs to. A library's has none. */
export interface Rule extends MessageRule {
  owner: Component | undefined;
  isLandmark: boolean;
}

/** The engine reads a property quickly only from objects that have the same keys in the same order. */
const EMPTY = {
  mustMatch: undefined,
  subject: undefined,
  title: undefined,
  class: undefined,
  meaning: undefined,
  nextStep: undefined,
  level: undefined,
  effect: undefined,
  failure: undefined,
  mends: undefined,
  opens: undefined,
  then: undefined,
};

function rulesOf(owner: Component | undefined, isLandmark: boolean, rows: readonly MessageRule[]): Rule[] {
  return rows.map(({ texts, example, ...rest }) => ({ texts, example, owner, isLandmark, ...EMPTY, ...rest }));
}

/** Programs log many failures as info. This rule makes them count, and gives way to any other. */
const ANY_FAILURE: MessageRule = {
  texts: ['Failed to ', 'Could not ', "Couldn't ", 'Cannot ', 'Unable to ', 'Error ', 'Skipping pod sync'].flatMap(
    (text) => [text, text.toLowerCase()],
  ),
  effect: 'admitsFailure',
  example: 'Could not fetch the settings: connection refused',
};

/** A record's rule is an index into this. 0 is the message that no rule knows. A component's rule goes before a library's. */
export const RULES: readonly Rule[] = [
  ...rulesOf(undefined, true, [{ texts: [], example: 'anything else' }]),
  ...COMPONENTS.flatMap((own) => [...rulesOf(own, true, own.landmarks), ...rulesOf(own, false, own.messages)]),
  ...rulesOf(undefined, true, [...SERVING_LANDMARKS, ...CLIENT_GO_LANDMARKS, ...SUCCESSES, ANY_FAILURE]),
  ...rulesOf(undefined, false, [
    ...REQUEST_MESSAGES,
    ...SERVING_MESSAGES,
    ...TRANSPORT_MESSAGES,
    ...CLIENT_GO_MESSAGES,
    ...RANCHER_MESSAGES,
  ]),
];

/** Struct dumps and stack traces follow the part of a message that says what it is. */
export const MESSAGE_HEAD_BYTES = 1500;

const rulesByText = new Map<Bytes, number[]>();
RULES.forEach(({ texts }, rule) => {
  for (const text of texts) rulesByText.set(text, [...(rulesByText.get(text) ?? []), rule]);
});

function anyTextOf(rows: readonly MessageRule[]): string {
  const texts = new Set(rows.flatMap((row) => row.texts));
  return [...texts]
    .sort((a, b) => b.length - a.length)
    .map(escapeRegExp)
    .join('|');
}

/** raft begins its messages with the id of its member, and minikube with an emoji or a sign in its place. */
const AT_START = new RegExp(
  `^"?(?:[\\da-f]{12,16} |[*!X] |\\[[a-z-]{3,20}\\] |[\\x80-\\xff]{3,7} +)??(${anyTextOf(RULES)})`,
);
const ANYWHERE = new RegExp(`(${anyTextOf(RULES.filter(({ isLandmark }) => !isLandmark))})`, 'g');

const STARTS = new Uint8Array(2 ** 16);
const startOf = (a: number, b: number, c: number): number => ((a << 9) ^ (b << 4) ^ c) & 0xffff;
for (const text of rulesByText.keys()) STARTS[startOf(text.charCodeAt(0), text.charCodeAt(1), text.charCodeAt(2))] = 1;

interface Codes {
  codeAt(index: number): number;
}

function isHex(code: number): boolean {
  return (code >= Char.Zero && code <= Char.Nine) || (code >= Char.LowerA && code <= Char.LowerF);
}

function startsWithId(message: Codes): boolean {
  return isHex(message.codeAt(0)) && isHex(message.codeAt(1)) && isHex(message.codeAt(2));
}

/** False for most info messages, by their first three bytes, before any string is made of them. */
export function mayHaveRule(message: Codes): boolean {
  const at = message.codeAt(0) === Char.Quote ? 1 : 0;
  return (
    STARTS[startOf(message.codeAt(at), message.codeAt(at + 1), message.codeAt(at + 2))] === 1 ||
    startsWithId(message) ||
    message.codeAt(0) === Char.OpenBracket ||
    message.codeAt(0) > 0x7f ||
    message.codeAt(1) === Char.Space
  );
}

export function startsWithRule(message: Bytes): boolean {
  return AT_START.test(message);
}

function fitting(found: RegExpExecArray | null, message: Bytes): number {
  for (const rule of (found && rulesByText.get(found[1])) ?? [])
    if (RULES[rule].mustMatch?.test(message) ?? true) return rule;
  return 0;
}

/** Problems are often wrapped in other errors, so for them the leftmost known text counts. */
export function ruleOf(message: Bytes, mayBeProblem: boolean): number {
  const atStart = fitting(AT_START.exec(message), message);
  let rule = RULES[atStart].effect === 'admitsFailure' ? 0 : atStart;
  ANYWHERE.lastIndex = 0;
  for (let found; rule === 0 && mayBeProblem && (found = ANYWHERE.exec(message));) rule = fitting(found, message);
  return rule || atStart;
}

/** The rules that have this one's first text. */
function rivalsOf({ texts }: Rule): number[] {
  return rulesByText.get(texts[0]) ?? [];
}

/** By rule: the component that a message of it gives away, since no other is known to print its text. */
export const SIGNS: readonly (Component | undefined)[] = RULES.map((rule) =>
  rule.mustMatch !== undefined || rivalsOf(rule).every((rival) => RULES[rival].owner === rule.owner)
    ? rule.owner
    : undefined,
);

const OTHER = { ...UNKNOWN, name: 'any other' };
const rulesByComponent = new Map<Component, Uint16Array>();

/**
 * By the rule that a message was given while its program was not known: the rule that it has in this program.
 * Another component's rule gives way to this one's or a library's for the same text, or else to none.
 */
export function rulesIn(program: Component): Uint16Array {
  const key = program === UNKNOWN || COMPONENTS.includes(program) ? program : OTHER;
  const applies = ({ owner }: Rule): boolean => !owner || program === UNKNOWN || isOrHosts(program, owner);
  const known =
    rulesByComponent.get(key) ??
    Uint16Array.from(RULES, (rule, id) =>
      applies(rule) ? id : (rivalsOf(rule).find((rival) => applies(RULES[rival]) && !RULES[rival].mustMatch) ?? 0),
    );
  rulesByComponent.set(key, known);
  return known;
}

export function subjectOf({ subject }: MessageRule, message: Bytes): Bytes {
  const found = subject?.exec(message);
  const name = found ? found[1] || found[2] || '' : '';
  // A lease is named the same whether the message gives its name or its URL.
  return subject === LEASE ? name.replace('/leases/', '/') : name.trim();
}

export function titleOf({ title }: MessageRule, subject: string): string {
  return (
    title
      ?.replace('%s', () => subject)
      .replace(/ {2,}/, ' ')
      .trim() ?? ''
  );
}
