// Joins episodes into findings, one for each fault, and ranks them.

import { united, USUAL_GAP_MS } from '../analysis/repeats';
import { getOrSet } from '../base/cached';
import { concatenated, descendingBy, groupBy, largest, sortedTogether } from '../base/lists';
import { DAY_MS } from '../base/time';
import type { Condition } from '../knowledge/conditions';
import { Harm } from '../knowledge/rule';
import type { Course } from './course';
import {
  Breadth,
  type Episode,
  familyOf,
  type Finding,
  isAlarm,
  lastTimeOf,
  lengthMsOf,
  type Policy,
  startOf,
  worstOf,
} from './episode';
import { HARM, isOfStartOrStop, SITE_RULE } from './policy';

/** These conditions are symptoms: another line says what is wrong. */
const SYMPTOMS: Condition[] = ['overload', 'apiserverUnhealthy', 'probeFails', 'awaitsControlPlane', 'awaitsKubelet'];

/** A wait is logged when it is over. */
const LOGGED_LATE_MS = 30_000;

/** The one ranking. */
function byImpact(course: Course): (a: Finding, b: Finding) => number {
  return descendingBy<Finding>(
    isAlarm,
    ({ policy, severity }) => policy.name === SITE_RULE.name && severity === 'error',
    ({ breadth }) => breadth === Breadth.Command,
    ({ end }) => end === undefined,
    (finding) => course.bootAt(lastTimeOf(finding)),
    (finding) => !(course.endOf(finding.processes[0]) - lastTimeOf(finding) > DAY_MS),
    ({ breadth, conditions }) => (SYMPTOMS.includes(conditions[0]) ? Math.min(breadth, Breadth.Call) : breadth),
    ({ harm }) => harm,
    // A death ranks above the lines before it. A pod's bare status and a merged group of stalls rank below the rest.
    ({ kind }) => kind === 'deaths',
    ({ kind, stalls = [] }) => kind !== 'idlePod' && stalls.length < 2,
    // A pod that has failed for good stays listed, and may long have ceased to matter.
    ({ record }) => course.state.podAt(record)?.status !== 'failed',
    lengthMsOf,
    ({ count }) => count,
  );
}

function joined(course: Course, group: readonly Episode[], policies: Map<Episode, Policy>): Finding {
  const ranked = group
    .map((episode): Finding => {
      const policy = policies.get(episode) ?? HARM;
      return { ...episode, episodes: [episode], policy, severity: policy.severity, cause: undefined };
    })
    .sort(byImpact(course));
  if (ranked.length === 1) return ranked[0];
  const episodes = ranked.map((judged) => judged.episodes[0]);
  const severity = worstOf(ranked.map((judged) => judged.severity));
  const intervals = concatenated(episodes.map((episode) => episode.intervals));
  const [latest] = largest(episodes, 1, (episode) => lastTimeOf(episode) || 0);
  return {
    ...ranked[0],
    episodes,
    severity,
    policy: (ranked.find((judged) => judged.severity === severity) ?? ranked[0]).policy,
    records: sortedTogether(episodes.map(({ records }) => records)),
    count: episodes.reduce((sum, { count }) => sum + count, 0),
    intervals: united(intervals, episodes[0].stalls ? 0 : USUAL_GAP_MS),
    end: episodes.every(({ end }) => end) ? latest.end : undefined,
    processes: [...new Set(episodes.flatMap(({ processes }) => processes))],
  };
}

function isSameSlowness({ cause, kind, waits }: Episode): boolean {
  return cause?.link.sameFault === true && (kind === 'stall' || waits !== undefined);
}

/** A slow disk, a slow etcd and stalled calls are one fault from three sides. The deepest that began in time is the root. */
function joinSlowness(findings: readonly Finding[]): void {
  const findingOf = new Map(findings.flatMap((finding) => finding.episodes.map((episode) => [episode, finding])));
  const depthOf = ({ conditions, kind }: Finding): number =>
    conditions.includes('slowDisk') ? 2 : kind === 'stall' ? 0 : 1;
  const pairs = findings.flatMap((finding) =>
    finding.episodes.filter(isSameSlowness).flatMap(({ cause }) => {
      const other = cause && findingOf.get(cause.episode);
      return other && isAlarm(other) && isAlarm(finding)
        ? { sides: [finding, other].sort(descendingBy(depthOf)), link: cause.link }
        : [];
    }),
  );
  for (const { sides, link } of pairs.sort(descendingBy(({ sides }) => depthOf(sides[0])))) {
    const [root, effect] = startOf(sides[0]) <= startOf(sides[1]) + LOGGED_LATE_MS ? sides : sides.toReversed();
    if (!effect.cause && !familyOf(findings, effect).includes(root)) effect.cause = { finding: root, link };
  }
}

/** Episodes that share a key, a boot and a cause are one finding. A fault's brief episodes count with its long ones. */
export function findingsFrom(course: Course, episodes: readonly Episode[], policies: Map<Episode, Policy>): Finding[] {
  const matters = (episode: Episode): boolean => isAlarm(policies.get(episode) ?? HARM);
  const places = new Map(episodes.map((episode, i) => [episode, i]));
  // Remarks that can be merged drop their causes, since different causes would keep them apart.
  const causeOf = (episode: Episode): Episode['cause'] =>
    episode.cause &&
    !isSameSlowness(episode) &&
    matters(episode.cause.episode) &&
    (matters(episode) || !episode.key || !episode.observation)
      ? episode.cause
      : undefined;
  const subjectOf = (episode: Episode): string =>
    `${episode.key} ${episode.instance} ${course.bootAt(startOf(episode))}`;
  const faults = new Map(
    episodes
      .filter((episode) => matters(episode) && !causeOf(episode) && episode.instance !== undefined)
      .map((episode) => [subjectOf(episode), episode]),
  );
  const keyOf = (episode: Episode | undefined): string => {
    if (!episode?.key) return String(episode && places.get(episode));
    const cause = causeOf(episode)?.episode;
    const isBrief = !matters(episode) && !isOfStartOrStop(policies.get(episode) ?? HARM);
    const fault = matters(episode) || cause ? episode : isBrief ? faults.get(subjectOf(episode)) : undefined;
    if (!fault) return episode.key;
    // Pods that have recovered are not joined with those that still fail.
    const isStanding = fault.kind === 'pod' && !(faults.get(subjectOf(fault)) ?? fault).end;
    return `${fault.key} ${isStanding} ${course.bootAt(startOf(fault))} < ${keyOf(cause)}`;
  };
  const findings = new Map(groupBy(episodes, keyOf).map((group) => [keyOf(group[0]), joined(course, group, policies)]));
  for (const finding of findings.values()) {
    const cause = causeOf(finding.episodes[0]);
    const parent = cause && findings.get(keyOf(cause.episode));
    if (parent) finding.cause = { finding: parent, link: cause.link };
  }
  joinSlowness([...findings.values()]);
  return [...findings.values()];
}

/** A start leaves many remarks. They get one parent, so that a report shows them in one line. */
export function underStart(findings: Finding[]): Finding[] {
  const remarks = findings.filter(({ policy, cause }) => policy.name === 'part-of-a-start' && !cause);
  if (remarks.length < 2) return findings;
  const start: Finding = {
    ...largest(remarks, 1, (remark) => -startOf(remark))[0],
    code: 'start-up-noise',
    kind: 'start',
    about: undefined,
    observation: undefined,
    count: remarks.length,
    harm: Harm.None,
    end: { by: 'silence' },
    conditions: [],
    episodes: [],
  };
  for (const remark of remarks)
    remark.cause = { finding: start, link: { because: 'What it needed was still starting.' } };
  return [...findings, start];
}

/** Puts each root before its consequences. A finding ranks as high as the worst that came of it. */
export function inOrder(course: Course, findings: Finding[]): Finding[] {
  const children = new Map<Finding | undefined, Set<Finding>>();
  for (const first of findings.sort(byImpact(course)))
    for (let finding: Finding | undefined = first; finding; finding = finding.cause?.finding)
      getOrSet(children, finding.cause?.finding, () => new Set()).add(finding);
  const below = (parent?: Finding): Finding[] =>
    [...(children.get(parent) ?? [])].flatMap((child) => [child, ...below(child)]);
  return below();
}
