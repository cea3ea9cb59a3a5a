// A rule as the engine reads it. schema.ts says what each field means.
import { COMPONENTS } from '../components/registry';
import { CallFailure, type Component, Phase } from '../components/terms';
import { type Bytes, toBytes } from '../input/source';
import type { Condition } from './conditions';
import type { RuleEntry, RuleFile } from './schema';

/** How much a failure matters if it lasts. */
export enum Harm {
  /** Routine, however often it comes. */
  None,
  /** Something failed, and nothing shows what that harms. */
  Minor,
  /** Something cannot do its job. */
  Major,
  /** It stops a part of the cluster, or requests fail. */
  Critical,
}

/** The keys of an entry that become other fields, or that the engine does not read. */
type Replaced = 'message' | 'reason' | 'action' | 'peer' | 'where' | 'graceSeconds' | 'check';
type Unread = 'match' | 'resolvedBy' | 'examples' | 'counterexamples';

export interface Rule extends Compiled, Omit<RuleEntry, keyof Compiled | Replaced | Unread> {}

interface Compiled {
  /** The file that it comes from. */
  source: string;
  /** The program that logs it. Undefined for a library's message, and for all rules but those of messages. */
  owner: Component | undefined;
  texts: Bytes[];
  /** Its `reason`, `action`, `peer` or `where`. */
  pattern: RegExp | undefined;
  subject: RegExp | undefined;
  harm: Harm;
  /** A message that looks like a problem and is none. */
  isNoise: boolean;
  /** A message that shows how far a run has come. It counts only at the start of a line. */
  isLandmark: boolean;
  conditions: readonly Condition[];
  resolves: readonly Condition[];
  graceMs: number | undefined;
  call: CallFailure | undefined;
  opens: Phase | undefined;
  then: Phase | undefined;
  /** The first whose names are all known is given. */
  checks: readonly string[];
  fingerprint: string;
}

export function listOf(written: string | string[] | undefined): string[] {
  return written === undefined ? [] : [written].flat();
}

/** `(?i)` at its start makes a pattern ignore case, as in Go. */
function patternOf(written: string | undefined): RegExp | undefined {
  return written === undefined
    ? undefined
    : new RegExp(written.replace('(?i)', ''), written.startsWith('(?i)') ? 'i' : '');
}

function memberOf<T>(members: Record<string, string | T>, name: string | undefined): T | undefined {
  return name === undefined ? undefined : (members[name[0].toUpperCase() + name.slice(1)] as T);
}

/** Every rule gets every key, in one order, since V8 reads properties quickly only from objects of one shape. */
export function compileRule(entry: RuleEntry, { source, component }: Pick<RuleFile, 'source' | 'component'>): Rule {
  const texts = listOf(entry.message).map(toBytes);
  return {
    id: entry.id,
    source,
    owner: texts.length > 0 ? COMPONENTS.find(({ name }) => name === component) : undefined,
    texts,
    pattern: patternOf(entry.reason ?? entry.action ?? entry.peer ?? entry.where),
    subject: patternOf(entry.subject),
    severity: entry.severity,
    harm: memberOf<Harm>(Harm, entry.harm) ?? Harm.None,
    isNoise: texts.length > 0 && entry.harm === 'none',
    isLandmark: entry.harm === undefined || entry.opens !== undefined,
    scope: entry.scope,
    connection: entry.connection,
    conditions: entry.conditions ?? [],
    ifSilent: entry.ifSilent,
    inApiserver: entry.inApiserver,
    transient: entry.transient,
    graceMs: entry.graceSeconds && entry.graceSeconds * 1000,
    slowness: entry.slowness,
    loggedOnce: entry.loggedOnce,
    untilResolved: entry.untilResolved,
    commonplace: entry.commonplace,
    tolerable: entry.tolerable,
    perReason: entry.perReason,
    code: entry.code,
    fatal: entry.fatal,
    call: memberOf<CallFailure>(CallFailure, entry.call),
    resolves: entry.resolves ?? [],
    opens: memberOf<Phase>(Phase, entry.opens),
    then: memberOf<Phase>(Phase, entry.then),
    effect: entry.effect,
    name: entry.name,
    headline: entry.headline,
    means: entry.means,
    checks: listOf(entry.check),
    fingerprint: entry.fingerprint ?? texts.at(0) ?? entry.id,
  };
}

/** Whether the rule shows this condition. False where there is no rule. */
export function shows(rule: Pick<Rule, 'conditions'> | undefined, condition: Condition): boolean {
  return rule?.conditions.includes(condition) ?? false;
}

/** Whether a reason names what is at fault, whoever logs it. */
export function namesFault(reason: Rule | undefined): boolean {
  return reason?.scope === 'cluster' || reason?.scope === 'node';
}

/** Whether a reason says why, and not only that something failed. */
export function saysWhy(reason: Rule | undefined): boolean {
  return reason !== undefined && reason.harm >= Harm.Major;
}

/** Whether a reason says why and points to no other fault or peer. */
export function isRootReason(reason: Rule | undefined): boolean {
  return saysWhy(reason) && reason?.conditions.length === 0 && !reason.connection;
}
