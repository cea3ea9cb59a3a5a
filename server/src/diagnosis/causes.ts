// Gives episodes their causes. A cause began no later, still stood, lies in the same boot, and has a witness.

import { portOf } from '../analysis/runs/summary';
import { bareNameOf } from '../analysis/state';
import { addTo, descendingBy, evenSample } from '../base/lists';
import { firstWhere } from '../base/search';
import type { Process } from '../incident/process';
import type { Condition } from '../knowledge/conditions';
import { Harm } from '../knowledge/rule';
import type { Link } from '../knowledge/schema';
import { Kind } from '../records/records';
import type { Course } from './course';
import { type Episode, lastTimeOf, startOf } from './episode';

/** Peers are probed every 5 s, so an effect may be logged this long before its cause is, and this long after it has ended. */
const LEAD_MS = 6000;
const LAG_MS = 6000;
/** These are logged once but do harm for this long: a killed program stays down, and a lost node keeps its pods. */
const AFTERMATH_MS: Partial<Record<Condition, number>> = { outOfMemory: 120_000, nodeNotReady: 360_000 };
/** A process waits about this long for what it needs before it exits. */
const GIVING_UP_MS = 30_000;
const MAX_MOMENTS = 50;
const KERNEL_NAME_LENGTH = 15;

/** Whether a pod is named after a program. The kernel cuts a program's name to 15 letters, so that may be a prefix. */
export function isNamedAfter(name: string, program: string | undefined): boolean {
  const pod = bareNameOf(name);
  if (!program) return false;
  return pod === program || pod.startsWith(program.length === KERNEL_NAME_LENGTH ? program : `${program}-`);
}

export function mayShareNode(a: Process, b: Process): boolean {
  return !a.node || !b.node || a.node === b.node;
}

function portsOf({ names }: Episode): string[] {
  return names.filter((name) => /:\d+$/.test(name)).map(portOf);
}

function hasWitness({ witness, loggedBy }: Link, cause: Episode, effect: Episode): boolean {
  const somePair = (test: (a: Process, b: Process) => boolean): boolean =>
    cause.processes.some(
      (a) => (!loggedBy || a.component.name === loggedBy) && effect.processes.some((b) => test(a, b)),
    );
  const [ours, theirs] = [portsOf(cause), portsOf(effect)];
  const witnesses: Record<Link['witness'], () => boolean> = {
    process: () => somePair((a, b) => a === b),
    node: () => somePair(mayShareNode),
    name: () => effect.names.some((name) => cause.names.some((program) => isNamedAfter(name, program))),
    pod: () => cause.pods?.[0] !== undefined && cause.pods[0] === effect.pods?.[0],
    member: () => somePair((a, b) => a !== b),
    server: () => somePair(() => true),
    port: () => ours.length === 0 || theirs.length === 0 || ours.some((port) => theirs.includes(port)),
  };
  return witnesses[witness]();
}

function lagMsOf({ conditions }: Episode, effect: Episode): number {
  return Math.max(
    effect.kind === 'deaths' ? GIVING_UP_MS : LAG_MS,
    ...conditions.map((condition) => AFTERMATH_MS[condition] ?? 0),
  );
}

/** The share of the effect's moments at which the cause stood. */
function shareCovered(course: Course, cause: Episode, effect: Episode): number {
  const { time, kind } = course.analysis.incident.records;
  const { intervals, end, waits } = cause;
  const lagMs = lagMsOf(cause, effect);
  const stoodAt = (at: number): boolean => {
    const next = firstWhere(intervals.length, (i) => intervals[i][1] + lagMs >= at);
    return next < intervals.length ? intervals[next][0] - LEAD_MS <= at : !end && !waits;
  };
  const moments = evenSample(effect.records, MAX_MOMENTS).map((record) =>
    kind[record] === Kind.State ? course.takenAt : time[record],
  );
  return moments.filter(stoodAt).length / moments.length;
}

function meetsInTime(course: Course, cause: Episode, effect: Episode): boolean {
  const [start, effectStart] = [startOf(cause), startOf(effect)];
  const [from, to] = [cause.processes[0], effect.processes[0]];
  const isTimeless =
    Number.isNaN(start + effectStart) || (from !== to && ![from, to].every((process) => course.isOnOurClock(process)));
  if (isTimeless) return !cause.end && !effect.end;
  const { time } = course.analysis.incident.records;
  const wasOver =
    effect.kind === 'deaths' && cause.end?.by === 'success' && time[cause.end.record ?? NaN] < effectStart;
  // A crash comes at once, so what its process logged earlier cannot follow from it.
  const isBeforeCrash =
    cause.kind === 'deaths' && from === to && lastTimeOf(effect) <= start && effect.record < cause.record;
  return (
    !wasOver &&
    !isBeforeCrash &&
    start <= effectStart + LEAD_MS &&
    (cause.end === undefined || effectStart <= lastTimeOf(cause) + lagMsOf(cause, effect)) &&
    course.bootAt(start) === course.bootAt(effectStart) &&
    shareCovered(course, cause, effect) >= 0.5
  );
}

function descendsFrom(episode: Episode | undefined, ancestor: Episode): boolean {
  return episode !== undefined && (episode === ancestor || descendsFrom(episode.cause?.episode, ancestor));
}

/** Of several causes that fit, the gravest is taken, and of those the one that began last. */
const likeliestFirst = descendingBy<Episode>(
  ({ harm }) => harm,
  (cause) => startOf(cause) || 0,
);

export function* linkCauses(course: Course, episodes: readonly Episode[]): Generator<number> {
  const byCondition = new Map<Condition, number[]>();
  episodes.forEach((episode, i) => episode.conditions.forEach((condition) => addTo(byCondition, condition, i)));
  const having = (conditions: readonly Condition[]): Episode[] =>
    [...new Set(conditions.flatMap((condition) => byCondition.get(condition) ?? []))]
      .sort((a, b) => a - b)
      .map((i) => episodes[i]);
  for (const link of course.analysis.incident.knowledge.links) {
    // A wait that is within its target explains nothing.
    const causes = having(link.causes)
      .filter(({ waits, harm }) => !waits || (waits.count > 0 && harm > Harm.None))
      .sort(likeliestFirst);
    for (const effect of causes.length > 0 ? having(link.effects) : []) {
      if (effect.cause || effect.isExplained) continue;
      const episode = causes.find(
        (cause) =>
          meetsInTime(course, cause, effect) && hasWitness(link, cause, effect) && !descendsFrom(cause, effect),
      );
      if (episode) effect.cause = { episode, link };
      yield 1;
    }
  }
}

/** Ends each symptom that stopped when its cause did. Other effects, such as a death, need their own recovery. */
export function endWithCauses(episodes: readonly Episode[]): void {
  const settle = (episode: Episode): void => {
    const cause = episode.cause?.episode;
    if (!cause || episode.end) return;
    settle(cause);
    const isSymptom = episode.observation ? !episode.observation.rule?.untilResolved : episode.kind === 'failedCalls';
    if (cause.end && isSymptom && lastTimeOf(episode) <= lastTimeOf(cause) + LAG_MS) episode.end = { by: 'cause' };
  };
  episodes.forEach(settle);
}
