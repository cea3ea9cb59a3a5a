// Finds the rule that a message belongs to.
import { getOrSet } from '../base/cached';
import { addTo } from '../base/lists';
import { COMPONENTS, isOrHosts, UNKNOWN } from '../components/registry';
import type { Component } from '../components/terms';
import { Char } from '../input/char';
import { type Bytes, escapeRegExp } from '../input/source';
import { compileRule, type Rule } from './rule';

/** Struct dumps and stack traces follow the part of a message that says what it is. */
export const MESSAGE_HEAD_BYTES = 1500;

/** raft begins its messages with the id of its member, and minikube with an emoji or a sign in its place. */
const LEAD_IN = String.raw`^"?(?:[\da-f]{12,16} |[*!X] |\[[a-z-]{3,20}\] |[\x80-\xff]{3,7} +)??`;
const OTHER_PROGRAM = { ...UNKNOWN, name: 'any other' };

interface Codes {
  codeAt(index: number): number;
}

function anyTextOf(rules: readonly Rule[]): string {
  return [...new Set(rules.flatMap(({ texts }) => texts))]
    .sort((a, b) => b.length - a.length)
    .map(escapeRegExp)
    .join('|');
}

function hashOfStart(a: number, b: number, c: number): number {
  return ((a << 9) ^ (b << 4) ^ c) & 0xffff;
}

function isHex(code: number): boolean {
  return (code >= Char.Zero && code <= Char.Nine) || (code >= Char.LowerA && code <= Char.LowerF);
}

/** The program that a rule's message gives away. Any that serves an aggregated API adds groups. */
export function printerOf({ effect, owner }: Rule): Component | undefined {
  return effect === 'apiGroup' ? undefined : owner;
}

export class MessageRules {
  /** A record's rule is an index into this. 0 is the message that no rule knows. */
  readonly all: readonly Rule[];
  /** By rule: the component that its message gives away, since no other is known to print that text. */
  readonly signs: readonly (Component | undefined)[];
  private readonly byText = new Map<Bytes, number[]>();
  private readonly byComponent = new Map<Component, Uint16Array>();
  private readonly starts = new Uint8Array(2 ** 16);
  private readonly atStart: RegExp;
  private readonly anywhere: RegExp;

  constructor(rules: readonly Rule[]) {
    // Of the rules that share a text, a program's go before a library's, and those with `where` before those without.
    const rankOf = ({ owner, pattern }: Rule): number => (owner ? 0 : 2) + (pattern ? 0 : 1);
    this.all = [compileRule({ id: 'unknown' }, { source: '' }), ...rules.toSorted((a, b) => rankOf(a) - rankOf(b))];
    this.all.forEach(({ texts }, index) => {
      for (const text of texts) {
        addTo(this.byText, text, index);
        this.starts[hashOfStart(text.charCodeAt(0), text.charCodeAt(1), text.charCodeAt(2))] = 1;
      }
    });
    this.signs = this.all.map((rule) =>
      rule.pattern || this.rivalsOf(rule).every((rival) => this.all[rival].owner === rule.owner)
        ? printerOf(rule)
        : undefined,
    );
    this.atStart = new RegExp(`${LEAD_IN}(${anyTextOf(rules)})`);
    this.anywhere = new RegExp(`(${anyTextOf(rules.filter(({ isLandmark }) => !isLandmark))})`, 'g');
  }

  /** False for most info messages, by their first three bytes. */
  mayStart(message: Codes): boolean {
    const first = message.codeAt(0);
    const at = first === Char.Quote ? 1 : 0;
    return (
      this.starts[hashOfStart(message.codeAt(at), message.codeAt(at + 1), message.codeAt(at + 2))] === 1 ||
      (isHex(first) && isHex(message.codeAt(1)) && isHex(message.codeAt(2))) ||
      first === Char.OpenBracket ||
      first > 0x7f ||
      message.codeAt(1) === Char.Space
    );
  }

  startsWithRule(message: Bytes): boolean {
    return this.atStart.test(message);
  }

  /** Problems are often wrapped in other errors, so for them the leftmost known text counts. */
  indexOf(message: Bytes, mayBeProblem: boolean): number {
    let index = this.firstFitting(this.atStart.exec(message), message);
    this.anywhere.lastIndex = 0;
    for (let found; index === 0 && mayBeProblem && (found = this.anywhere.exec(message));)
      index = this.firstFitting(found, message);
    return index;
  }

  /**
   * By the rule that a message was given while its program was not known: the rule that it has in this program.
   * Another component's rule gives way to this one's or a library's for the same text, or else to none.
   */
  indexesIn(program: Component): Uint16Array {
    const key = program === UNKNOWN || COMPONENTS.includes(program) ? program : OTHER_PROGRAM;
    const applies = ({ owner }: Rule): boolean => !owner || program === UNKNOWN || isOrHosts(program, owner);
    const standIn = (rule: Rule): number =>
      this.rivalsOf(rule).find((rival) => applies(this.all[rival]) && !this.all[rival].pattern) ?? 0;
    return getOrSet(this.byComponent, key, () =>
      Uint16Array.from(this.all, (rule, index) => (applies(rule) ? index : standIn(rule))),
    );
  }

  private rivalsOf({ texts }: Rule): number[] {
    return this.byText.get(texts[0]) ?? [];
  }

  private firstFitting(found: RegExpExecArray | null, message: Bytes): number {
    return (found && this.byText.get(found[1]))?.find((index) => this.all[index].pattern?.test(message) ?? true) ?? 0;
  }
}

/** Several groups are the parts of one name, as a lease's namespace and name are in its URL. */
export function subjectOf({ subject }: Rule, message: Bytes): Bytes {
  return subject?.exec(message)?.slice(1).filter(Boolean).join('/').trim() ?? '';
}
