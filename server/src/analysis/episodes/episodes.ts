// The repeats of a failure in one process are an episode. Time decides how much it matters.

import { evenSample, groupBy, largest } from '../../base/lists';
import type { Failure } from '../../components/failures/read';
import { Harm } from '../../components/failures/terms';
import type { Level } from '../../components/terms';
import type { Incident } from '../../incident/incident';
import type { Process } from '../../incident/process';
import { pairValue } from '../../records/klog/fields';
import { Kind, Severity } from '../../records/records';
import { utcOf } from '../../records/stamp';
import type { Analysis } from '../analysis';
import { BURST_GAP_MS, burstsOf, type Interval, intervalOf } from './bursts';
import { type Course, isOfCluster } from './course';
import { type FailureGroup, failureGroups, isHarmless, isOfStaticPod } from './grouping';

export interface Episode {
  group: FailureGroup;
  process: Process;
  records: number[];
  /** The record that says most, and its failure. */
  telling: number;
  failure: Failure;
  interval: Interval;
  harm: Harm;
  isOngoing: boolean;
  /** It ended, or has only just begun, while the cluster was starting or stopping. */
  isExpected: boolean;
  level: Level;
}

/** By harm: how often and for how long a failure must repeat to matter, while it goes on and once it has ended. */
const LASTING: Record<Harm, [ongoing: [number, number], ended: [number, number]]> = {
  [Harm.None]: [
    [Infinity, 0],
    [Infinity, 0],
  ],
  [Harm.Vague]: [
    [5, 60_000],
    [20, 600_000],
  ],
  [Harm.Plain]: [
    [3, 20_000],
    [5, 60_000],
  ],
  [Harm.Grave]: [
    [3, 10_000],
    [3, 20_000],
  ],
};
export const YOUNG_MS = 15_000;
/** Pods and their network come up after the control plane. */
const YOUNG_POD_MS = 60_000;
const NOTABLY_SLOW_MS = 500;

/** The one with the most harmful action and reason, and of those the commonest. */
function mostTelling(incident: Incident, records: readonly number[]): number {
  const kinds = groupBy(evenSample([...records], 300), (record) => {
    const { reason, action } = incident.failureOf(record);
    return `${reason?.id} ${action?.says}`;
  });
  const weightOf = (own: number[]): number => {
    const { reason, action, pod, object, detail } = incident.failureOf(own[0]);
    const named = Number(pod !== '') + Number(object !== '') + Number(detail !== '');
    return (
      (reason?.harm ?? 0) * 1e6 + (action && action.harm > Harm.Vague ? action.harm : 0) * 1e4 + own.length + named
    );
  };
  return largest(kinds, 1, weightOf)[0][0];
}

function harmOf(incident: Incident, { focus }: FailureGroup, record: number, failure: Failure): Harm {
  const { reason, action, peer } = failure;
  const rule = incident.ruleOf(record);
  if (isHarmless(failure) || (focus === 'rule' && rule.level === 'info')) return Harm.None;
  if (focus === 'rule')
    return rule.class === 'failed' && !rule.level ? Harm.Grave : rule.class === 'degraded' ? Harm.Plain : Harm.Vague;
  if (focus === 'message')
    return incident.records.severity[record] >= Severity.Error || incident.records.kind[record] >= Kind.State
      ? Harm.Vague
      : Harm.None;
  if (focus === 'peer' && peer?.trouble) return peer.trouble === 'etcdPeerLost' ? Harm.Plain : Harm.Grave;
  if (focus !== 'action' || !action) return reason?.harm ?? Harm.Vague;
  if (action.trouble === 'probeFails') return Harm.Vague;
  return isOfStaticPod(failure) ? Harm.Grave : Math.max(action.harm, Math.min(reason?.harm ?? 0, Harm.Plain));
}

/** An Event and a status say since when, and an Event how often. */
function extentOf(
  incident: Incident,
  course: Course,
  records: readonly number[],
): { count: number; interval: Interval } {
  const isState = incident.records.kind[records[0]] === Kind.State;
  const [start, end] = intervalOf(incident, records).map((time) => (isState ? Math.min(time, course.horizon) : time));
  const facts = records.slice(0, 500).filter((record) => incident.records.kind[record] >= Kind.State);
  const messages = facts.map((record) => incident.messageOf(record));
  const since = messages.map((message) => utcOf(pairValue(message, 'since') ?? '') || start);
  const repeats = messages.reduce(
    (sum, message) => sum + (Number(pairValue(message, 'count') ?? pairValue(message, 'restarts')) || 1) - 1,
    0,
  );
  return { count: records.length + repeats, interval: [Math.min(start, ...since), end] };
}

/** Whether it is the error with which calls ended. */
export function failsCalls(incident: Incident, records: readonly number[], harm: Harm): boolean {
  return harm >= Harm.Plain && records.slice(0, 500).some((record) => incident.ruleOf(record).failure);
}

function episodeOf({ incident, runs }: Analysis, course: Course, group: FailureGroup, records: number[]): Episode {
  const telling = mostTelling(incident, records);
  const failure = incident.failureOf(telling);
  const { reason, action } = failure;
  const process = incident.processOf(telling);
  const run = runs.of(records[0]);
  const harm = harmOf(incident, group, telling, failure);
  const { count, interval } = extentOf(incident, course, records);
  const spanMs = interval[1] - interval[0];
  // At a first boot the components are refused until the apiserver has made its roles. Then their caches sync.
  const hasGotIn =
    reason?.trouble === 'refused' &&
    spanMs < YOUNG_MS &&
    (run?.synced ?? -1) > records[records.length - 1] &&
    run?.waits.size === 0 &&
    isOfCluster(process);
  const isOngoing = !hasGotIn && course.isOngoing(records);
  const isState = incident.records.kind[records[records.length - 1]] === Kind.State;
  const isEarly =
    harm <= Harm.Vague || group.focus === 'rule' || (reason?.isEarly ?? (!reason && action?.isEarly)) === true;
  const isYoung =
    spanMs < (action?.isForPod || isState || reason?.trouble === 'noPodNetwork' ? YOUNG_POD_MS : YOUNG_MS);
  const isExpected =
    hasGotIn || (isEarly && (!isOngoing || (isYoung && run?.ending !== 'crashed')) && course.isSettling(interval, run));

  const [leastCount, leastMs] = LASTING[harm][isOngoing ? 0 : 1];
  const isLongOver = isEarly && harm > Harm.Vague && isYoung && course.horizon - interval[1] > BURST_GAP_MS;
  const isPlainEnough =
    (course.isPaste && !isLongOver) ||
    isState ||
    (group.focus === 'story' && failsCalls(incident, records, harm)) ||
    (harm === Harm.Grave && !isEarly && reason?.form !== 'connection');
  const lasts = (count >= leastCount && spanMs >= leastMs) || (isPlainEnough && harm > Harm.None);
  const isEnough = count >= (reason?.least ?? 1) || (course.isPaste && reason?.trouble !== 'noQuorum');
  const { role } = process.component;
  const isMinor = role === 'workload' && course.showsCluster;
  let level: Level =
    isExpected || !lasts || !isEnough ? 'info' : harm === Harm.Grave && isOngoing && !isMinor ? 'error' : 'warning';
  // A tool tries many things that fail. They count only if it gave up.
  if (role === 'tool')
    level =
      harm === Harm.Grave &&
      !(group.focus === 'peer' && isEarly) &&
      runs.ofProcess(process).some(({ crash }) => crash >= 0)
        ? 'warning'
        : 'info';
  return { group, process, records, telling, failure, interval, harm, isOngoing, isExpected, level };
}

/** Slowness comes and goes, so all of it is weighed together, by its figures. */
function judgeSlowness({ incident }: Analysis, course: Course, episodes: Episode[]): void {
  const { least = 1, harm } = episodes[0].failure.reason ?? {};
  const times = episodes[0].group.records.map((record) => incident.tookMsOf(record));
  if (harm !== Harm.Plain || !times.some(Boolean)) return;
  const notable = times.filter((ms) => ms >= NOTABLY_SLOW_MS || ms === 0).length;
  for (const episode of episodes) episode.level = notable >= least || course.isPaste ? 'warning' : 'info';
}

/** Every start of etcd has an election. Only their repeats show that no member wins. */
function isOrdinaryElection({ failure: { reason }, records, isOngoing }: Episode): boolean {
  return reason?.trouble === 'noQuorum' && !isOngoing && records.length < (reason.least ?? 1);
}

export function* episodesOf(analysis: Analysis, course: Course): Generator<number, Episode[][]> {
  const { incident } = analysis;
  const all: Episode[][] = [];
  for (const group of yield* failureGroups(analysis)) {
    const episodes: Episode[] = [];
    for (const own of groupBy(group.records, (record) => incident.processOf(record))) {
      const isOfDump = incident.records.kind[own[0]] >= Kind.State;
      for (const burst of burstsOf(incident, own, isOfDump ? 5 * BURST_GAP_MS : BURST_GAP_MS)) {
        yield 1;
        episodes.push(episodeOf(analysis, course, group, burst));
      }
    }
    judgeSlowness(analysis, course, episodes);
    const told = episodes.filter((episode) => !isOrdinaryElection(episode));
    if (told.length > 0) all.push(told.sort((a, b) => a.interval[0] - b.interval[0]));
  }
  return all;
}
