// Pods that do not run. What the kubelet, the scheduler, Events and statuses say of one pod is put together.

import type { Analysis } from '../../analysis/analysis';
import { burstsOf, spanMsOf } from '../../analysis/spells';
import { type ClusterState, type PodState, bareNameOf, workloadOf } from '../../analysis/state';
import { addTo, largest } from '../../base/lists';
import { MOUNT, PULL, RUN, STAY_UP, UNWELL } from '../../components/failures/actions';
import { podIn } from '../../components/failures/read';
import { type Action, Harm } from '../../components/failures/terms';
import { componentNamed } from '../../components/registry';
import type { Incident } from '../../incident/incident';
import { Kind } from '../../records/records';
import type { Course } from '../course';
import { EVENT_PATIENCE_MS, endOf } from '../ends';
import { extentOf, mostTelling } from '../observations';
import { Breadth, type End, type Outcome, behind, breadthOf, lastTimeOf } from '../outcome';
import { Crowds } from './crowds';

/** A pull can hang for minutes, and a crash loop's container can run for as long, between two lines. */
const POD_PATIENCE_MS = 330_000;
/** A container that runs between two back-offs of a loop this long has not recovered. */
const LOOP_MS = 120_000;
/** Layers of the kubelet log one failure within this of each other, and only the outer ones name the pod. */
const SAME_FAILURE_MS = 3000;
/** With more pods than this, those that fail alike are judged together. */
const MAX_APART = 2000;
/** A container that has run this long was not restarted with its node just now. */
const SETTLED_POD_MS = 1_800_000;
const LEAST_RESTARTS = 5;
const STATIC_POD =
  /^(?:(?:kube-system|openshift-[\w-]+)\/)?(kube-apiserver|kube-controller-manager|kube-scheduler|etcd)(?:$|-(?!guard|operator|\d+$))/;
const SYSTEM_POD = /^(?:kube-[\w-]+|openshift-[\w-]+|[\w-]+-system)\//;
const NAMED = /podUID="?([\da-f-]+)|pods=\["?([\w./-]+)|="([\w-]+)\/[^"]*" message="Deleted pod: ([\w.-]+)/;
const CONTAINER = /"StartContainer\\*" for \\*"([\w-]+)| container="([\w-]+)/;

function factsOfPod(pod: string): Pick<Outcome, 'breadth' | 'harm' | 'troubles'> {
  const program = STATIC_POD.exec(pod)?.[1];
  return program
    ? { breadth: breadthOf(componentNamed(program)), harm: Harm.Grave, troubles: ['staticPodFails'] }
    : { breadth: Breadth.Workload, harm: Harm.Plain, troubles: [] };
}

/** By pod, and then by what could not be done for it. A line that names no pod goes with the next that does. */
function byPodAndAction(incident: Incident, records: readonly number[]): Map<string, Map<Action, number[]>> {
  const { time } = incident.records;
  const owners: string[] = [];
  const named = new Set<string>();
  const nextOf = new Map<string, { pod: string; time: number }>();
  for (let i = records.length - 1; i >= 0; i--) {
    const { pod, action, object } = incident.failureOf(records[i]);
    const keys = [`${action?.says} ${object}`, `${action?.says}`];
    named.add(pod);
    if (pod) for (const key of keys) nextOf.set(key, { pod, time: time[records[i]] });
    const [same, any] = keys.map((key) => nextOf.get(key));
    owners[i] = (object && same?.pod) || (any && any.time - time[records[i]] < SAME_FAILURE_MS ? any.pod : '');
  }
  // Some lines name a pod without its namespace.
  const fullNames = new Map([...named].filter((pod) => pod.includes('/')).map((pod) => [bareNameOf(pod), pod]));
  const pods = new Map<string, Map<Action, number[]>>();
  records.forEach((record, i) => {
    const { pod, action = RUN } = incident.failureOf(record);
    const name = fullNames.get(pod || owners[i]) ?? (pod || owners[i]);
    const own = pods.get(name) ?? new Map<Action, number[]>();
    pods.set(name, own);
    addTo(own, action, record);
  });
  return pods;
}

/** By a pod's name or UID: the lines that say that it was scheduled, started or deleted. */
function successesByPod({ incident, runs }: Analysis): Map<string, number[]> {
  const found = new Map<string, number[]>();
  for (const record of runs.successes.filter((own) => incident.ruleOf(own).mends?.includes('unscheduled'))) {
    const message = incident.messageOf(record);
    const name = NAMED.exec(message)?.slice(1).filter(Boolean).join('/') ?? podIn(message);
    addTo(found, name, record);
  }
  return found;
}

function endOfPod(
  course: Course,
  successes: Map<string, number[]>,
  pod: string,
  action: Action,
  records: number[],
): End | undefined {
  const {
    state,
    analysis: { incident },
  } = course;
  const { time, kind } = incident.records;
  const last = records[records.length - 1];
  const stated = state.podOf(pod);
  if (
    stated?.status === 'failed' &&
    state.pods.some((own) => own.status !== 'failed' && workloadOf(own.name) === workloadOf(pod))
  )
    return { by: 'deletion', record: stated.record };
  if (kind[last] === Kind.State) return undefined;
  const message = successes.size > 0 || stated ? incident.messageOf(last) : '';
  const success = [pod, /podUID="?([\da-f-]+)/.exec(message)?.[1] ?? pod]
    .flatMap((name) => successes.get(name) ?? [])
    .find((record) => record > last && incident.ruleOf(record).mends?.includes(action.trouble ?? 'podFails'));
  if (success !== undefined)
    return { by: incident.ruleOf(success).mends?.includes('crashLoop') ? 'deletion' : 'success', record: success };
  if (stated?.status === 'terminating' || state.lacks(pod, action.trouble !== 'unscheduled')) return { by: 'deletion' };
  const container = CONTAINER.exec(message)?.slice(1).find(Boolean);
  const isUp =
    stated?.status === 'completed' ||
    (stated?.status === 'running' && (!container || (stated.running?.includes(container) ?? true)));
  const isBetweenCrashes =
    action.trouble === 'crashLoop' &&
    spanMsOf(incident, records) >= LOOP_MS &&
    course.takenAt - time[last] < POD_PATIENCE_MS;
  if (isUp && !isBetweenCrashes) return { by: 'state', record: stated.record };
  return endOf(course, { records, patienceMs: POD_PATIENCE_MS });
}

function podOutcome(course: Course, pod: string, action: Action, records: number[], end: End | undefined): Outcome {
  const { incident } = course.analysis;
  const record = mostTelling(incident, records);
  const { reason, values, object } = incident.failureOf(record);
  const named = object || incident.failureOf(records.find((own) => incident.failureOf(own).object) ?? record).object;
  const stated = course.state.podOf(pod);
  const facts = factsOfPod(pod);
  const extent = extentOf(course, records);
  const isKnown = reason !== undefined && reason.harm >= Harm.Plain;
  // A probe fails now and then on any busy node. It matters if the pod is not ready for it.
  const isProbe = action.trouble === 'probeFails' && (end !== undefined || stated?.status !== 'waiting');
  // No start excuses a pod that cannot get its image or Secret, or a user's pod that still crashes.
  const isUsers = action === PULL || (action === STAY_UP && stated?.status === 'waiting' && !SYSTEM_POD.test(pod));
  const isOwnFault = (isKnown && !reason.isEarly) || (isUsers && (!end || end.by === 'deletion'));
  return {
    ...behind(incident, records),
    ...extent,
    ...facts,
    ...(isProbe && { harm: Harm.Vague, breadth: Breadth.Call }),
    code: 'known-problem',
    topic: { kind: 'logged', focus: 'pod', failure: { ...incident.failureOf(record), action, pod, object: named } },
    about: `${reason?.id ?? 'failure'} ${workloadOf(pod)}`.trim(),
    key: [action.says, reason?.id, facts.breadth].join('\t'),
    record,
    end,
    attempts: (
      end
        ? isOwnFault && end.by === 'deletion' && action !== MOUNT
        : isOwnFault || stated?.status === 'waiting' || stated?.status === 'failed'
    )
      ? undefined
      : extent.attempts,
    isEarly: !isOwnFault || (end !== undefined && action === MOUNT),
    graceMs: action.graceMs,
    names: [pod, ...values],
    troubles: [
      ...(isProbe ? [] : facts.troubles),
      ...[action.trouble, reason?.trouble].filter((own) => own !== undefined),
    ],
    isExplained: isKnown && !reason.trouble && reason.form !== 'connection',
  };
}

/** A pod that should run and does not, or does not stay up, of which no line says why. */
function idleOutcome(course: Course, pod: PodState): Outcome {
  const isRunning = pod.status === 'running';
  const since = pod.since || course.takenAt - ((isRunning ? pod.exitedAgeMs : pod.ageMs) || 0);
  return {
    ...behind(course.analysis.incident, [pod.record]),
    ...factsOfPod(pod.name),
    code: 'known-problem',
    topic: { kind: 'idlePod', pod },
    about: `not-running ${workloadOf(pod.name)}`,
    key: `idle ${isRunning} ${factsOfPod(pod.name).breadth}`,
    spells: Number.isFinite(since) ? [[since, course.takenAt]] : [],
    end: undefined,
    isEarly: true,
    graceMs: RUN.graceMs,
    names: [pod.name],
    troubles: [...factsOfPod(pod.name).troubles, 'podFails'],
  };
}

/** The pods that a container table caught running between two crashes, while most others have run for long. */
function restartingAlone({ pods }: ClusterState): PodState[] {
  const running = pods.filter(({ status }) => status === 'running');
  const isAmongOld = running.filter(({ ageMs }) => ageMs > SETTLED_POD_MS).length > running.length / 2;
  return isAmongOld
    ? running.filter(({ restarts, exitedAgeMs }) => restarts >= LEAST_RESTARTS && exitedAgeMs < SETTLED_POD_MS / 2)
    : [];
}

export function* podOutcomes(course: Course, records: readonly number[]): Generator<number, Outcome[]> {
  const { analysis, state } = course;
  const { incident } = analysis;
  const successes = records.length > 0 ? successesByPod(analysis) : new Map<string, number[]>();
  const outcomes: Outcome[] = [];
  const crowds = new Crowds(course);
  const told = new Set<PodState | undefined>();
  const pods = byPodAndAction(incident, records);
  const named = new Set([...pods].flatMap(([pod, actions]) => (pod ? [...actions.keys()] : [])));
  for (const [pod, actions] of pods) {
    const own: Outcome[] = [];
    // A back-off takes its reason from the pod's own error.
    const [errors, backOffs] = [actions.get(RUN), actions.get(STAY_UP)];
    if (errors && backOffs && actions.delete(RUN))
      actions.set(
        STAY_UP,
        [...errors, ...backOffs].sort((a, b) => a - b),
      );
    for (const [action, all] of actions) {
      if (
        (action === UNWELL && actions.size > 1 && !incident.failureOf(mostTelling(incident, all)).reason) ||
        (!pod && named.has(action))
      )
        continue;
      // A status has no time of its own, and tells how the latest spell stands.
      const [logged, stated] = [false, true].map((is) =>
        all.filter((record) => (incident.records.kind[record] === Kind.State) === is),
      );
      const spells = course.byBoot(logged).flatMap((inBoot) => burstsOf(incident, inBoot, EVENT_PATIENCE_MS));
      if (stated.length > 0) spells.push([...(spells.pop() ?? []), ...stated]);
      for (const spell of spells) {
        const end =
          spell === spells.at(-1) ? endOfPod(course, successes, pod, action, spell) : { by: 'silence' as const };
        const outcomeOf = (): Outcome => podOutcome(course, pod, action, spell, end);
        if (pods.size > MAX_APART && !state.podOf(pod) && !STATIC_POD.test(pod))
          crowds.add(pod, action, spell, end, outcomeOf);
        else own.push(outcomeOf());
      }
    }
    // The last word on a pod that still does not run stands, however long ago it was said.
    const latest = largest(own, 1, lastTimeOf).at(0);
    if (state.podOf(pod)?.status === 'waiting' && latest?.end?.by === 'silence' && own.every(({ end }) => end))
      own[own.indexOf(latest)] = podOutcome(
        course,
        pod,
        latest.topic.kind === 'logged' ? (latest.topic.failure.action ?? RUN) : RUN,
        [...latest.records],
        undefined,
      );
    if (own.some(({ end }) => !end)) told.add(state.podOf(pod));
    outcomes.push(...own);
    yield 1;
  }
  const idle = [...state.pods.filter(({ status }) => status === 'waiting'), ...restartingAlone(state)].filter(
    (pod) => !told.has(pod),
  );
  return [...outcomes, ...crowds.outcomes, ...idle.map((pod) => idleOutcome(course, pod))];
}
