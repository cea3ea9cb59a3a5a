// Gives outcomes their causes. A cause began no later, still stood, lies in the same boot, and has a witness.

import { portOf } from '../analysis/runs/summary';
import { bareNameOf } from '../analysis/state';
import { addTo, descendingBy, evenSample } from '../base/lists';
import { firstWhere } from '../base/search';
import { type Link, LINKS } from '../components/failures/links';
import { Harm, type Trouble } from '../components/failures/terms';
import type { Process } from '../incident/process';
import { Kind } from '../records/records';
import type { Course } from './course';
import { lastTimeOf, type Outcome, startOf } from './outcome';

/** Peers are probed every 5 s, so an effect may be logged this long before its cause is, and this long after it has ended. */
const LEAD_MS = 6000;
const LAG_MS = 6000;
/**
 * These troubles are logged once but do harm for this long: a killed program stays down, and a lost node keeps its
 * pods.
 */
const AFTERMATH_MS: Partial<Record<Trouble, number>> = { outOfMemory: 120_000, nodeNotReady: 360_000 };
/** A process waits about this long for what it needs before it exits. */
const GIVING_UP_MS = 30_000;
const MAX_MOMENTS = 50;
const KERNEL_NAME_LENGTH = 15;

/**
 * Whether a pod is named after a program. The kernel cuts a program's name to 15 letters, so that may be only a prefix.
 */
export function isNamedAfter(name: string, program: string): boolean {
  const own = bareNameOf(name);
  return own === program || own.startsWith(program.length === KERNEL_NAME_LENGTH ? program : `${program}-`);
}

function portsOf({ names }: Outcome): string[] {
  return names.filter((name) => /:\d+$/.test(name)).map(portOf);
}

function hasWitness({ witness, by }: Link, cause: Outcome, effect: Outcome): boolean {
  const somePair = (test: (a: Process, b: Process) => boolean): boolean =>
    cause.processes.some((a) => (!by || a.component === by) && effect.processes.some((b) => test(a, b)));
  const [ours, theirs] = [portsOf(cause), portsOf(effect)];
  const witnesses: Record<Link['witness'], () => boolean> = {
    process: () => somePair((a, b) => a === b),
    node: () => somePair((a, b) => !a.node || !b.node || a.node === b.node),
    name: () => effect.names.some((name) => cause.names.some((program) => isNamedAfter(name, program))),
    member: () => somePair((a, b) => a !== b),
    server: () => somePair(() => true),
    port: () => ours.length === 0 || theirs.length === 0 || ours.some((port) => theirs.includes(port)),
  };
  return witnesses[witness]();
}

function lagMsOf({ troubles }: Outcome, effect: Outcome): number {
  return Math.max(
    effect.topic.kind === 'deaths' ? GIVING_UP_MS : LAG_MS,
    ...troubles.map((trouble) => AFTERMATH_MS[trouble] ?? 0),
  );
}

/** The share of the effect's moments at which the cause stood. */
function shareCovered(course: Course, cause: Outcome, effect: Outcome): number {
  const { time, kind } = course.analysis.incident.records;
  const { spells, end, waits } = cause;
  const lagMs = lagMsOf(cause, effect);
  const stoodAt = (at: number): boolean => {
    const next = firstWhere(spells.length, (i) => spells[i][1] + lagMs >= at);
    return next < spells.length ? spells[next][0] - LEAD_MS <= at : !end && !waits;
  };
  const moments = evenSample(effect.records, MAX_MOMENTS).map((record) =>
    kind[record] === Kind.State ? course.takenAt : time[record],
  );
  return moments.filter(stoodAt).length / moments.length;
}

function meetsInTime(course: Course, cause: Outcome, effect: Outcome): boolean {
  const [start, effectStart] = [startOf(cause), startOf(effect)];
  const [from, to] = [cause.processes[0], effect.processes[0]];
  const isTimeless =
    Number.isNaN(start + effectStart) || (from !== to && ![from, to].every((own) => course.isOnOurClock(own)));
  if (isTimeless) return !cause.end && !effect.end;
  return (
    start <= effectStart + LEAD_MS &&
    (cause.end === undefined || effectStart <= lastTimeOf(cause) + lagMsOf(cause, effect)) &&
    course.bootAt(start) === course.bootAt(effectStart) &&
    shareCovered(course, cause, effect) >= 0.5
  );
}

function descendsFrom(outcome: Outcome | undefined, ancestor: Outcome): boolean {
  return outcome !== undefined && (outcome === ancestor || descendsFrom(outcome.cause?.outcome, ancestor));
}

export function* linkCauses(course: Course, outcomes: readonly Outcome[]): Generator<number> {
  const byTrouble = new Map<Trouble, number[]>();
  outcomes.forEach((outcome, i) => outcome.troubles.forEach((trouble) => addTo(byTrouble, trouble, i)));
  const having = (troubles: readonly Trouble[]): Outcome[] =>
    [...new Set(troubles.flatMap((trouble) => byTrouble.get(trouble) ?? []))]
      .sort((a, b) => a - b)
      .map((i) => outcomes[i]);
  for (const link of LINKS) {
    // A wait that is within its target explains nothing. Of several that fit, the gravest explains it, and of those the one that began last.
    const causes = having(link.causes)
      .filter(({ waits, harm }) => !waits || (waits.count > 0 && harm > Harm.None))
      .sort(
        descendingBy(
          ({ harm }) => harm,
          (own) => startOf(own) || 0,
        ),
      );
    for (const effect of causes.length > 0 ? having(link.effects) : []) {
      if (effect.cause || effect.isExplained) continue;
      const outcome = causes.find(
        (cause) =>
          meetsInTime(course, cause, effect) && hasWitness(link, cause, effect) && !descendsFrom(cause, effect),
      );
      if (outcome) effect.cause = { outcome, link };
      yield 1;
    }
  }
}

/**
 * Ends each symptom that stopped when its cause did. Other effects, such as a death, need their own sign of recovery.
 */
export function endWithCauses(outcomes: readonly Outcome[]): void {
  const settle = (outcome: Outcome): void => {
    const cause = outcome.cause?.outcome;
    if (!cause || outcome.end) return;
    settle(cause);
    const isSymptom = outcome.topic.kind === 'logged' || outcome.topic.kind === 'failedCalls';
    if (cause.end && isSymptom && lastTimeOf(outcome) <= lastTimeOf(cause) + LAG_MS) outcome.end = { by: 'cause' };
  };
  outcomes.forEach(settle);
}
