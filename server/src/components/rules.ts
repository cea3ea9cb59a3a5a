// Finds the row of the landmarks or the catalogue that a message belongs to.
import { Char } from '../input/char';
import { type Bytes, escapeRegExp } from '../input/source';
import { CATALOGUE } from './catalogue';
import { LANDMARKS, LEASE } from './landmarks';
import type { MessageRule } from './terms';

/** The engine reads a property quickly only from objects that have the same keys in the same order. */
function inOneShape(row: MessageRule): MessageRule {
  const {
    texts,
    mustMatch,
    subject,
    title,
    meaning,
    nextStep,
    level,
    effect,
    failure,
    component,
    opens,
    then,
    example,
  } = row;
  return {
    texts,
    mustMatch,
    subject,
    title,
    class: row.class,
    meaning,
    nextStep,
    level,
    effect,
    failure,
    component,
    opens,
    then,
    example,
  };
}

/** A record's topic is an index into this. 0 is the message that no row knows. */
export const RULES: readonly MessageRule[] = [{ texts: [], example: 'anything else' }, ...LANDMARKS, ...CATALOGUE].map(
  inOneShape,
);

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

const AT_START = new RegExp(`^"?(${anyTextOf(RULES)})`);
const ANYWHERE = new RegExp(`(${anyTextOf(CATALOGUE)})`, 'g');

const STARTS = new Uint8Array(2 ** 16);
const startOf = (a: number, b: number, c: number): number => ((a << 9) ^ (b << 4) ^ c) & 0xffff;
for (const text of rulesByText.keys()) STARTS[startOf(text.charCodeAt(0), text.charCodeAt(1), text.charCodeAt(2))] = 1;

/** False for most info messages, by their first three bytes, before any string is made of them. */
export function mayHaveRule(codes: Uint8Array, message: number): boolean {
  const at = codes[message] === Char.Quote ? message + 1 : message;
  return STARTS[startOf(codes[at], codes[at + 1], codes[at + 2])] === 1;
}

function fitting(found: RegExpExecArray | null, message: Bytes): number {
  for (const rule of (found && rulesByText.get(found[1])) ?? [])
    if (RULES[rule].mustMatch?.test(message) ?? true) return rule;
  return 0;
}

/** Problems are often wrapped in other errors, so for them the leftmost known text counts. */
export function ruleOf(message: Bytes, mayBeProblem: boolean): number {
  let rule = fitting(AT_START.exec(message), message);
  ANYWHERE.lastIndex = 0;
  for (let found; rule === 0 && mayBeProblem && (found = ANYWHERE.exec(message));) rule = fitting(found, message);
  return rule;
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
