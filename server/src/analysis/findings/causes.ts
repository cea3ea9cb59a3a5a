// Gives findings their causes, and orders them with each root before its consequences.

import { evenSample, groupBy, largest } from '../../base/lists';
import { firstWhere } from '../../base/search';
import { type Link, LINKS } from '../../components/failures/links';
import type { Trouble } from '../../components/failures/terms';
import type { Incident } from '../../incident/incident';
import type { Process } from '../../incident/process';
import type { Interval } from '../episodes/bursts';
import { type Finding, LEVELS, rankOf, worstOf } from './finding';

/** An effect may be logged this long before its cause is, and this long after. */
const LEAD_MS = 2000;
const LAG_MS = 6000;
const MAX_COMPARED = 200;
const KERNEL_NAME_LENGTH = 15;

const reaches = new WeakMap<Finding, Interval[]>();

/** When a finding can have caused something, as intervals that are in order and apart. */
function reachOf(cause: Finding): Interval[] {
  let reach = reaches.get(cause);
  if (reach) return reach;
  reaches.set(cause, (reach = []));
  for (const [from, to] of (cause.intervals ?? []).toSorted((a, b) => a[0] - b[0] || 0)) {
    const latest = reach.at(-1);
    if (latest && from - LEAD_MS <= latest[1]) latest[1] = Math.max(latest[1], to + LAG_MS);
    else reach.push([from - LEAD_MS, to + LAG_MS]);
  }
  return reach;
}

/** The share of the effect's moments that fall in those of the cause. */
function overlapOf(cause: Finding, { intervals = [], moments = intervals }: Finding): number {
  const [sample, reach] = [evenSample(moments, MAX_COMPARED), reachOf(cause)];
  const meets = (moment: Interval): boolean => {
    const next = firstWhere(reach.length, (i) => reach[i][1] >= moment[0]);
    return next < reach.length && reach[next][0] <= moment[1];
  };
  return sample.filter(meets).length / sample.length;
}

function namesOf({ names, about }: Finding): string[] {
  return names ?? (about ? [about] : []);
}

/** A pod's name starts with its program's, and the kernel keeps only the first letters of a program's. */
function isNamedAfter(name: string, program: string): boolean {
  const own = name.replace(/^.*\//, '');
  return own === program || own.startsWith(program.length === KERNEL_NAME_LENGTH ? program : `${program}-`);
}

function haveSame({ same, isFromOther }: Link, cause: Finding, effect: Finding): boolean {
  const pairs = (test: (a: Process, b: Process) => boolean): boolean =>
    (cause.processes ?? []).some((a) => effect.processes?.some((b) => test(a, b)));
  if (isFromOther) return pairs((a, b) => a !== b);
  if (same === 'process') return pairs((a, b) => a === b);
  if (same === 'node') return pairs((a, b) => !a.node || !b.node || a.node === b.node);
  return same !== 'name' || namesOf(effect).some((ours) => namesOf(cause).some((theirs) => isNamedAfter(ours, theirs)));
}

function* ancestry(finding: Finding): Generator<Finding> {
  for (let own: Finding | undefined = finding; own; own = own.cause?.finding) yield own;
}

export function linkCauses({ records: { time } }: Pick<Incident, 'records'>, findings: readonly Finding[]): void {
  const having = (troubles: readonly Trouble[]): Finding[] =>
    findings.filter((finding) => finding.troubles?.some((trouble) => troubles.includes(trouble)));
  for (const link of LINKS) {
    const causes = having(link.causes).filter(
      ({ processes, isSummary }) =>
        !isSummary && (!link.by || processes?.some(({ component }) => component === link.by)),
    );
    for (const effect of causes.length > 0 ? having(link.effects) : []) {
      if (effect.cause || effect.isFinal) continue;
      const fitting = causes.filter(
        (cause) =>
          haveSame(link, cause, effect) && ![...ancestry(cause)].includes(effect) && overlapOf(cause, effect) >= 0.5,
      );
      const best = largest(fitting, 1, (cause) => overlapOf(cause, effect) * 100 + rankOf(cause)).at(0);
      const isInferred =
        best?.intervals?.[0][0] === -Infinity && time[effect.records[0]] < time[best.records[0]] - 10 * LAG_MS;
      if (best) effect.cause = { finding: best, link, isInferred };
    }
  }
}

/** A cause is as bad as what came of it. */
export function inOrder(findings: readonly Finding[]): Finding[] {
  for (const finding of findings) {
    for (const cause of [...ancestry(finding)].slice(1)) {
      cause.rank = Math.max(rankOf(cause), rankOf(finding));
      cause.severity = worstOf([cause.severity, finding.severity]);
    }
  }
  const byImpact = (a: Finding, b: Finding): number =>
    LEVELS.indexOf(b.severity) - LEVELS.indexOf(a.severity) ||
    rankOf(b) - rankOf(a) ||
    Number(b.isOngoing ?? false) - Number(a.isOngoing ?? false) ||
    b.weight - a.weight ||
    a.record - b.record;
  const children = new Map(
    groupBy(findings.toSorted(byImpact), ({ cause }) => cause?.finding).map((own) => [own[0].cause?.finding, own]),
  );
  const below = (parent: Finding | undefined): Finding[] =>
    (children.get(parent) ?? []).flatMap((own) => [own, ...below(own)]);
  return below(undefined);
}
