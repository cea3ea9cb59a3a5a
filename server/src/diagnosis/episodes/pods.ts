// Pods that do not run. What the kubelet, the scheduler, Events and statuses say of one pod is put together.

import type { Analysis } from '../../analysis/analysis';
import { burstsOf, spanMsOf } from '../../analysis/repeats';
import { agesOf, bareNameOf, type ClusterState, type PodState, workloadOf } from '../../analysis/state';
import { addTo, largest, lastOf, sortedTogether } from '../../base/lists';
import { componentNamed } from '../../components/registry';
import type { Incident } from '../../incident/incident';
import type { Bytes } from '../../input/source';
import type { Condition } from '../../knowledge/conditions';
import { podIn } from '../../knowledge/failure';
import { Harm, isRootReason, type Rule, saysWhy, shows } from '../../knowledge/rule';
import { Kind } from '../../records/records';
import type { Course } from '../course';
import { endOf, EVENT_PATIENCE_MS } from '../ends';
import { Breadth, breadthOf, type End, type Episode, lastTimeOf, newEpisode } from '../episode';
import { observe } from '../observe';
import { PodGroups } from './pod-groups';
import { extentOf, mostInformative } from './repeats';

/** A pull can hang for minutes, and a crash loop's container can run for as long, between two lines. */
const POD_PATIENCE_MS = 330_000;
/** A container that runs between two back-offs of a loop this long has not recovered. */
const LOOP_MS = 120_000;
/** Layers of the kubelet log one failure within this of each other, and only the outer ones name the pod. */
const SAME_FAILURE_MS = 3000;
/** With more pods than this, those that fail alike are judged together. */
const MAX_APART = 2000;
const PODS_PER_STEP = 64;
/** A container that has run this long was not restarted with its node just now. */
const SETTLED_POD_MS = 1_800_000;
const MIN_RESTARTS = 5;
/** How long a new pod may take to pull its images, and how long a restarted or control-plane pod may take to come up. */
export const NEW_POD_MS = 300_000;
const RESTART_MS = 60_000;
/** A back-off doubles from 10 s, so one of minutes follows at least four crashes. */
const LONG_BACK_OFF = /[Bb]ack-off \d+m\d+s restarting/;
/** A little more than the default. */
const PROBE_PERIOD_MS = 12_000;
const STATIC_POD =
  /^(?:(?:kube-system|openshift-[\w-]+)\/)?(kube-apiserver|kube-controller-manager|kube-scheduler|etcd)(?:$|-(?!guard|operator|\d+$))/;
const SYSTEM_POD = /^(?:kube-[\w-]+|openshift-[\w-]+|[\w-]+-system)\//;
const NAMED = /podUID="?([\da-f-]+)|pods=\["?([\w./-]+)|="([\w-]+)\/[^"]*" message="Deleted pod: ([\w.-]+)/;
const CONTAINER = /"StartContainer\\*" for \\*"([\w-]+)| container="([\w-]+)/;

function factsOfPod(pod: string): Pick<Episode, 'breadth' | 'harm' | 'conditions'> {
  const program = STATIC_POD.exec(pod)?.[1];
  return program
    ? { breadth: breadthOf(componentNamed(program)), harm: Harm.Critical, conditions: ['staticPodFails'] }
    : { breadth: Breadth.Workload, harm: Harm.Major, conditions: [] };
}

/** The pod of each record, among the `subjects`. A line that names no pod goes with the next that does. */
function ownersOf(incident: Incident, records: readonly number[]): number[] {
  const { time } = incident.records;
  const owners = records.map((record) => incident.podIdOf(record));
  const nextOf = new Map<string, { pod: number; time: number }>();
  for (let i = owners.includes(0) ? records.length - 1 : -1; i >= 0; i--) {
    const { action, object } = incident.failureOf(records[i]);
    const keys = [`${action?.id} ${object}`, `${action?.id}`];
    if (owners[i]) for (const key of keys) nextOf.set(key, { pod: owners[i], time: time[records[i]] });
    const [same, any] = keys.map((key) => nextOf.get(key));
    owners[i] ||= (object && same?.pod) || (any && any.time - time[records[i]] < SAME_FAILURE_MS ? any.pod : 0);
  }
  // Some lines name a pod without its namespace.
  const nameOf = (pod: number): Bytes => incident.subjects.bytesOf(pod);
  if (owners.every((pod) => !pod || nameOf(pod).includes('/'))) return owners;
  const full = owners.filter((pod) => nameOf(pod).includes('/')).reverse();
  const byBareName = new Map(full.map((pod) => [bareNameOf(nameOf(pod)), pod]));
  return owners.map((pod) => byBareName.get(nameOf(pod)) ?? pod);
}

/** Each pod's records by the action that failed. It yields one pod at a time, since there may be a million. */
function* byPod(
  incident: Incident,
  records: readonly number[],
  owners: readonly number[],
): Generator<[pod: string, actions: Map<Rule, number[]>, pods: number]> {
  const firsts = new Int32Array(incident.subjects.size).fill(-1);
  const nexts = new Int32Array(records.length);
  let pods = 0;
  for (let i = records.length - 1; i >= 0; i--) {
    if ((nexts[i] = firsts[owners[i]]) < 0) pods++;
    firsts[owners[i]] = i;
  }
  for (let first = 0; first < owners.length; first++) {
    if (firsts[owners[first]] !== first) continue;
    const actions = new Map<Rule, number[]>();
    for (let i = first; i >= 0; i = nexts[i]) addTo(actions, incident.failureOf(records[i]).action as Rule, records[i]);
    yield [incident.subjects.textOf(owners[first]), actions, pods];
  }
}

/** Splits a pod's failures of one kind where they paused. */
function stretchesOf(course: Course, all: number[]): number[][] {
  if (all.length === 1) return [all];
  const { incident } = course.analysis;
  const stated = all.filter((record) => incident.records.kind[record] === Kind.State);
  const logged = all.filter((record) => incident.records.kind[record] !== Kind.State);
  // In kubectl's list a pod's back-off is recent, and the error that it follows may be much older.
  const gapMs = agesOf(incident, logged.slice(0, 1)) ? Infinity : EVENT_PATIENCE_MS;
  const stretches = course.byBoot(logged).flatMap((inBoot) => burstsOf(incident, inBoot, gapMs));
  // A status has no time, so it belongs to the latest stretch.
  if (stated.length > 0) stretches.push([...(stretches.pop() ?? []), ...stated]);
  return stretches;
}

/** By a pod's name or UID: the lines that say that it was scheduled, started or deleted. */
function successesByPod({ incident, runs }: Analysis): Map<string, number[]> {
  const found = new Map<string, number[]>();
  for (const record of runs.successes.filter((success) => incident.ruleOf(success).resolves.includes('unscheduled'))) {
    const message = incident.messageOf(record);
    const name = NAMED.exec(message)?.slice(1).filter(Boolean).join('/') ?? podIn(message);
    addTo(found, name, record);
  }
  return found;
}

/** A runtime names no pod. Its failed pulls are over once each of their images has been pulled. */
function pullAfter({ incident, runs }: Analysis, records: readonly number[]): number | undefined {
  const pulls = runs.successes.filter((record) => incident.ruleOf(record).resolves.includes('pullFails'));
  const lastPulls = new Map(pulls.map((record) => [incident.subjectOf(record), record]));
  const pullOf = (record: number): number => lastPulls.get(incident.failureOf(record).object || '?') ?? -1;
  return records.every((record) => pullOf(record) > record) ? pullOf(lastOf(records)) : undefined;
}

function endOfPod(
  course: Course,
  successes: Map<string, number[]>,
  pod: string,
  action: Rule,
  records: number[],
): End | undefined {
  const { state, analysis } = course;
  const { incident } = analysis;
  const { time, kind } = incident.records;
  const last = lastOf(records);
  const stated = state.podOf(pod);
  if (stated?.replacedBy) return { by: 'deletion', record: stated.record };
  if (kind[last] === Kind.State) return undefined;
  const message = successes.size > 0 || stated ? incident.messageOf(last) : '';
  const success = (successes.size > 0 ? [pod, /podUID="?([\da-f-]+)/.exec(message)?.[1] ?? pod] : [])
    .flatMap((name) => successes.get(name) ?? [])
    .find((record) => record > last && incident.ruleOf(record).resolves.includes(action.conditions[0]));
  if (success !== undefined)
    return { by: incident.ruleOf(success).resolves.includes('crashLoop') ? 'deletion' : 'success', record: success };
  const pulled = !pod && shows(action, 'pullFails') ? pullAfter(analysis, records) : undefined;
  if (pulled !== undefined) return { by: 'success', record: pulled };
  if (stated?.status === 'terminating' || state.lacks(pod, !shows(action, 'unscheduled'))) return { by: 'deletion' };
  const container = CONTAINER.exec(message)?.slice(1).find(Boolean);
  const isUp =
    stated?.status === 'completed' ||
    (stated?.status === 'running' && (!container || (stated.running?.includes(container) ?? true)));
  const isBetweenCrashes =
    shows(action, 'crashLoop') &&
    spanMsOf(incident, records) >= LOOP_MS &&
    course.takenAt - time[last] < POD_PATIENCE_MS;
  if (isUp && !isBetweenCrashes) return { by: 'state', record: stated.record };
  return endOf(course, { records, patienceMs: POD_PATIENCE_MS });
}

function podEpisode(course: Course, pod: string, action: Rule, records: readonly number[], end?: End): Episode {
  const { incident } = course.analysis;
  const record = mostInformative(incident, records);
  const observation = observe(course, record);
  const { reason, values, object } = observation.failure;
  const named =
    object || incident.failureOf(records.find((other) => incident.failureOf(other).object) ?? record).object;
  const { status, restarts = 0 } = course.state.podOf(pod) ?? {};
  const facts = factsOfPod(pod);
  const extent = extentOf(course, records);
  // A probe fails now and then on any busy node. It matters if the pod is not ready for it.
  const spanMs = spanMsOf(incident, records);
  const failsEachTime = named === 'Readiness' && spanMs > NEW_POD_MS && spanMs / extent.count < PROBE_PERIOD_MS;
  const isUnready = status ? status === 'waiting' : failsEachTime;
  const isProbe = shows(action, 'probeFails') && (end !== undefined || !isUnready);
  // The kubelet kills a container after several failed probes. One that crashes by itself fails few.
  const kills = shows(action, 'probeFails') && named !== 'Readiness' && restarts > 0 && extent.count >= 2 * restarts;
  // No start excuses a pod that cannot get its image or Secret, or a user's pod that still crashes.
  const isUsers =
    shows(action, 'pullFails') || (shows(action, 'crashLoop') && status === 'waiting' && !SYSTEM_POD.test(pod));
  const isOwnFault = (saysWhy(reason) && !reason?.transient) || (isUsers && (!end || end.by === 'deletion'));
  const isMount = shows(action, 'mountFails');
  const isOnceEnough = end
    ? isOwnFault && end.by === 'deletion' && !isMount
    : isOwnFault ||
      action.loggedOnce ||
      LONG_BACK_OFF.test(incident.messageOf(lastOf(records))) ||
      status === 'waiting' ||
      status === 'failed';
  return newEpisode(incident, 'pod', records, {
    ...extent,
    ...facts,
    ...(isProbe && { harm: Harm.Minor, breadth: Breadth.Call }),
    observation: { ...observation, rule: action, failure: { ...observation.failure, action, object: named } },
    about: `${reason?.id ?? 'failure'} ${workloadOf(pod)}`.trim(),
    key: [action.id, reason?.id, facts.breadth].join('\t'),
    instance: pod,
    record,
    end,
    attempts: isOnceEnough ? undefined : extent.attempts,
    isTransient: !isOwnFault || (end !== undefined && isMount),
    graceMs: action.graceMs,
    names: [pod, ...values],
    pods: [pod],
    conditions: [
      ...(isProbe ? [] : facts.conditions),
      ...action.conditions,
      ...(reason?.conditions ?? []),
      ...(kills ? (['probeKills'] as const) : []),
    ],
    isExplained: isRootReason(reason),
  });
}

/** A pod that is down or keeps exiting, with no line that says why. Its age is only an upper bound on how long. */
function idleEpisode(course: Course, pod: PodState): Episode {
  const facts = factsOfPod(pod.name);
  return newEpisode(course.analysis.incident, 'idlePod', [pod.record], {
    ...facts,
    about: `not-running ${workloadOf(pod.name)}`,
    key: `idle ${pod.status} ${facts.breadth}`,
    intervals: pod.since ? [[pod.since, course.takenAt]] : [],
    ageMs: pod.since ? course.takenAt - pod.since : pod.restarts >= MIN_RESTARTS ? Infinity : pod.ageMs,
    graceMs: pod.restarts === 0 && facts.harm < Harm.Critical ? NEW_POD_MS : RESTART_MS,
    names: [pod.name],
    pods: [pod.name],
    conditions: [...facts.conditions, 'podFails'],
  });
}

/** Joins a back-off to the error that caused it, and drops vague lines where a specific one exists. */
function withoutRedundant(incident: Incident, actions: Map<Rule, number[]>): Map<Rule, number[]> {
  if (actions.size === 1) return actions;
  const actionThat = (condition: Condition): Rule | undefined =>
    [...actions.keys()].find((rule) => shows(rule, condition));
  const [start, loop, unwell] = (['startFails', 'crashLoop', 'podUnwell'] as const).map(actionThat);
  if (start && loop) {
    actions.set(loop, sortedTogether([start, loop].map((action) => actions.get(action) ?? [])));
    actions.delete(start);
  }
  if (unwell && !incident.failureOf(mostInformative(incident, actions.get(unwell) ?? [])).reason)
    actions.delete(unwell);
  return actions;
}

/** The pods that a container table caught running between two crashes, while most others have run for long. */
function restartingAlone({ pods }: ClusterState): PodState[] {
  const running = pods.filter(({ status }) => status === 'running');
  // A pod that is listed alone has no others to go by.
  const isAmongOld = 2 * running.filter(({ ageMs }) => ageMs > SETTLED_POD_MS).length >= running.length - 1;
  return isAmongOld
    ? running.filter(({ restarts, exitedAgeMs }) => restarts >= MIN_RESTARTS && exitedAgeMs < SETTLED_POD_MS / 2)
    : [];
}

export function* podEpisodes(course: Course, records: readonly number[]): Generator<number, Episode[]> {
  const { analysis, state } = course;
  const { incident } = analysis;
  const successes = records.length > 0 ? successesByPod(analysis) : new Map<string, number[]>();
  const episodes: Episode[] = [];
  const groups = new PodGroups(course);
  const explained = new Set<PodState | undefined>();
  const owners = ownersOf(incident, records);
  const named = new Set(records.map((record, i) => owners[i] && incident.failureOf(record).action));
  let done = 0;
  for (const [pod, actions, pods] of byPod(incident, records, owners)) {
    const ofPod: Episode[] = [];
    const stated = state.podOf(pod);
    for (const [action, all] of withoutRedundant(incident, actions)) {
      if (!pod && named.has(action)) continue;
      const stretches = stretchesOf(course, all);
      for (const stretch of stretches) {
        const isLast = stretch === stretches.at(-1);
        const end = isLast ? endOfPod(course, successes, pod, action, stretch) : { by: 'silence' as const };
        const episodeOf = (): Episode => podEpisode(course, pod, action, stretch, end);
        if (pods > MAX_APART && !stated && !STATIC_POD.test(pod)) groups.add(pod, action, stretch, end, episodeOf);
        else ofPod.push(episodeOf());
      }
    }
    // If the pod still does not run, its last error holds, however old that is.
    const isStuck = stated?.status === 'waiting' && ofPod.every(({ end }) => end);
    const latest = isStuck ? largest(ofPod, 1, lastTimeOf).at(0) : undefined;
    if (latest?.end?.by === 'silence' && latest.observation?.rule)
      ofPod[ofPod.indexOf(latest)] = podEpisode(course, pod, latest.observation.rule, latest.records);
    if (ofPod.some(({ end }) => !end)) explained.add(stated);
    episodes.push(...ofPod);
    if (++done % PODS_PER_STEP === 0) yield 1;
  }
  const down = [...state.pods.filter(({ status }) => status === 'waiting'), ...restartingAlone(state)];
  const idle = down.filter((pod) => !explained.has(pod));
  return [...episodes, ...groups.episodes, ...idle.map((pod) => idleEpisode(course, pod))];
}
