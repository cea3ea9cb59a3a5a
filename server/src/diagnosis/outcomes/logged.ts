// The outcomes that processes told of themselves: a peer out of reach, a task that keeps failing, a sick etcd or node.

import type { Analysis } from '../../analysis/analysis';
import { NO_CALL } from '../../analysis/calls/calls';
import { burstsOf, medianOf, spellsOf } from '../../analysis/spells';
import { groupBy } from '../../base/lists';
import { clip } from '../../base/words';
import { AUTHENTICATE } from '../../components/failures/actions';
import type { Failure } from '../../components/failures/read';
import { Harm, isStory, type Trouble } from '../../components/failures/terms';
import { titleOf } from '../../components/rules';
import type { Incident } from '../../incident/incident';
import type { Process } from '../../incident/process';
import { Kind, Severity } from '../../records/records';
import type { Course } from '../course';
import { endOf, EVENT_PATIENCE_MS } from '../ends';
import { extentOf, isHarmless, mostTelling, type Observations } from '../observations';
import { Breadth, breadthOf, type End, type Focus, type Outcome } from '../outcome';
import { LONG_WAIT_MS } from '../policy';

/** The longest load average covers a quarter of an hour. */
const LOAD_AVERAGE_MS = 900_000;
/** A fault of the cluster that comes back this often is one outcome, on and off. */
const LEAST_RECURRENCES = 4;
const NOTABLY_SLOW_MS = 1000;
/** Slowness comes and goes, and a node's state is announced once, so a short silence ends neither. */
const LASTING_PATIENCE_MS = 300_000;
const DOWN_IF_KILLED = new Map<string, Trouble>([
  ['kube-apiserver', 'apiserverDown'],
  ['etcd', 'etcdDown'],
  ['kubelet', 'kubeletDown'],
  ['containerd', 'runtimeDown'],
  ['dockerd', 'runtimeDown'],
]);

function harmOf(course: Course, focus: Focus, record: number): Harm {
  const { incident } = course.analysis;
  const failure = incident.failureOf(record);
  const { reason, action, peer } = failure;
  const rule = incident.ruleOf(record);
  const process = incident.processOf(record);
  if (focus === 'wait') return Harm.Plain;
  if (isHarmless(failure) || (focus !== 'story' && focus !== 'peer' && rule.level === 'info')) return Harm.None;
  // A controller records a Warning on an object when it cannot do its work for that.
  if (incident.records.kind[record] === Kind.Event && focus !== 'story' && focus !== 'peer') return Harm.Plain;
  if (focus === 'rule')
    return rule.class === 'failed' && !rule.level ? Harm.Grave : rule.class === 'degraded' ? Harm.Plain : Harm.Vague;
  if (focus === 'message')
    return incident.records.severity[record] >= Severity.Error || incident.records.kind[record] >= Kind.State
      ? Harm.Vague
      : Harm.None;
  if (focus === 'peer' && peer?.trouble) return peer.trouble === 'etcdPeerLost' ? Harm.Plain : Harm.Grave;
  if (reason?.isTolerable && course.state.nodes.some(({ isReady }) => isReady)) return Harm.Vague;
  if (focus === 'action' && action) return Math.max(action.harm, Math.min(reason?.harm ?? Harm.None, Harm.Plain));
  // What a node's daemons get wrong that matters shows in a pod or in the node.
  const isSideTask = reason?.isCommonplace && breadthOf(process.component) === Breadth.Node;
  return isSideTask ? Harm.Vague : (reason?.harm ?? Harm.Vague);
}

function breadthOfFailure({ reason }: Failure, harm: Harm, { component }: Process, worstMs: number): Breadth {
  if ((reason?.isSlowness && worstMs < LONG_WAIT_MS) || harm < Harm.Plain) return Breadth.Call;
  if (isStory(reason)) return reason?.form === 'cluster' ? Breadth.Cluster : Breadth.Node;
  return harm === Harm.Grave && component.role !== 'tool' ? breadthOf(component) : Breadth.Workload;
}

function troublesOf(incident: Incident, focus: Focus, record: number, harm: Harm): Trouble[] {
  const { reason, action, peer, values } = incident.failureOf(record);
  const troubles: (Trouble | false | undefined)[] = [
    reason?.trouble === 'outOfMemory' && DOWN_IF_KILLED.get(values[0]),
    focus === 'peer' ? peer?.trouble : reason?.trouble,
    (focus === 'action' || action?.trouble === 'cannotRegister') && action?.trouble,
    reason?.id === 'no-answer' && peer?.trouble === 'apiserverUnreachable' && 'apiserverSilent',
    (reason?.id === 'pleg' || (reason?.id === 'no-answer' && peer?.trouble === 'runtimeUnreachable')) &&
      'runtimeSilent',
    action === AUTHENTICATE && 'rejectsClient',
    harm === Harm.Grave && !peer?.trouble && 'blocker',
    harm >= Harm.Plain && incident.ruleOf(record).failure !== undefined && 'failsCalls',
    (focus === 'rule' || (harm === Harm.Vague && reason !== undefined)) && 'vague',
  ];
  return harm === Harm.None ? [] : troubles.filter((trouble) => typeof trouble === 'string');
}

/** A leader without a majority steps down. So if the same term goes on afterwards, only this member was cut off. */
function isCutOff(incident: Incident, record: number, end: End | undefined): boolean {
  const termOf = (own: number): string | undefined => / at term (\d+)/.exec(incident.messageOf(own))?.[1];
  return end?.by === 'success' && termOf(record) !== undefined && termOf(record) === termOf(end.record ?? record);
}

function waitsOf(incident: Incident, records: readonly number[]): Required<Outcome>['waits'] {
  const times = records.map((record) => incident.tookMsOf(record));
  // One hiccup releases several waits at once.
  const notable = records.filter((_, i) => times[i] >= NOTABLY_SLOW_MS);
  return {
    count: burstsOf(incident, notable, NOTABLY_SLOW_MS).length,
    worstMs: times.reduce((a, b) => Math.max(a, b), 0),
  };
}

/** How long before this record the trouble began, by the wait in the line or in the Trace block just before it. */
function waitMsBefore({ incident, calls }: Analysis, record: number): number {
  const { time, stream } = incident.records;
  const call =
    stream[record - 1] === stream[record] && time[record] - time[record - 1] < 100 ? calls.of(record - 1) : NO_CALL;
  return incident.tookMsOf(record) || (call !== NO_CALL && calls.isSlow(call) ? calls.ms[call] : 0);
}

function outcomeOf(course: Course, { focus, key }: Observations, spells: number[][]): Outcome {
  const { incident } = course.analysis;
  const records = spells.length > 1 ? spells.flat() : spells[0];
  const record = mostTelling(incident, records);
  const failure = incident.failureOf(record);
  const { reason, action, peer, values, node, address, object } = failure;
  const process = incident.processOf(record);
  const harm = harmOf(course, focus, record);
  const troubles = troublesOf(incident, focus, record, harm);
  const extents = spells.map((own) => extentOf(course, own));
  const intervals = extents.flatMap((own) => own.spells);
  const pauses = intervals.slice(1).map(([start], i) => start - intervals[i][1]);
  const isLasting = reason?.isSlowness || (reason?.isAnnouncement && reason.form === 'node');
  const patienceMs = isLasting ? LASTING_PATIENCE_MS : 3 * medianOf(pauses);
  const end = endOf(course, {
    records: spells[spells.length - 1],
    troubles,
    node,
    patienceMs,
    task: action?.isTask ? object : undefined,
  });
  if (intervals.length > 0)
    intervals[0][0] -= reason?.trouble === 'overload' ? LOAD_AVERAGE_MS : waitMsBefore(course.analysis, records[0]);
  // A log that is cut to its last lines does not show how long it went on before them.
  const run = course.analysis.runs.of(records[0]);
  const fillsTail =
    !end &&
    harm >= Harm.Plain &&
    process.isInSnapshot &&
    extents[0].attempts >= 3 &&
    run?.hasStart === false &&
    incident.records.time[records[0]] - run.start < 2000 &&
    intervals.length > 0;
  const needsNoRepeats =
    fillsTail ||
    incident.records.kind[records[records.length - 1]] === Kind.State ||
    reason?.isAnnouncement === true ||
    spells.length > 1 ||
    (focus === 'story' && troubles.includes('failsCalls')) ||
    (focus === 'story' && harm === Harm.Grave && !reason?.isEarly) ||
    reason?.trouble === 'outOfMemory';
  const site = clip(incident.sites.textOf(incident.records.site[record])).replace(/:\d+$/, '');
  const titles: Partial<Record<Focus, string>> = {
    message: site,
    wait: site,
    rule: titleOf(incident.ruleOf(record), incident.subjectOf(record)),
  };
  return {
    code: action === AUTHENTICATE ? 'auth-failed' : focus === 'message' ? 'unknown-problem' : 'known-problem',
    topic: { kind: 'logged', focus, failure, isCutOff: isCutOff(incident, records[0], end) },
    about: titles[focus] ?? [reason?.id ?? 'failure', peer?.name ?? clip(values[0] ?? '')].filter(Boolean).join(' '),
    key,
    breadth: breadthOfFailure(failure, harm, process, reason?.isSlowness ? waitsOf(incident, records).worstMs : 0),
    harm,
    record,
    records,
    count: extents.reduce((sum, { count }) => sum + count, 0),
    spells: intervals,
    end,
    attempts: needsNoRepeats || reason?.isSlowness ? undefined : extents[0].attempts,
    isEarly:
      harm <= Harm.Vague || focus === 'rule' || reason?.isSlowness || (reason?.isEarly ?? (!reason && action?.isEarly)),
    graceMs: (focus === 'action' ? action?.graceMs : undefined) ?? reason?.graceMs,
    processes: [process],
    names: [...values, object, address, node].filter(Boolean),
    troubles,
    isExplained: reason !== undefined && reason.harm >= Harm.Plain && !reason.trouble && reason.form !== 'connection',
  };
}

export function* loggedOutcomes(course: Course, all: readonly Observations[]): Generator<number, Outcome[]> {
  const { incident } = course.analysis;
  const outcomes: Outcome[] = [];
  for (const observations of all) {
    const { reason } = incident.failureOf(observations.records[0] ?? 0);
    for (const inBoot of course.byBoot(observations.records)) {
      // Every etcd has waits of a fraction of a second. The longer ones are weighed together, by their figures.
      const byLength = reason?.isSlowness
        ? groupBy(inBoot, (record) => incident.tookMsOf(record) >= NOTABLY_SLOW_MS)
        : [inBoot];
      for (const records of byLength) {
        const isOfEvents = incident.records.kind[records[0]] >= Kind.State;
        const spells = isOfEvents ? burstsOf(incident, records, EVENT_PATIENCE_MS) : spellsOf(incident, records);
        const recurs = isStory(reason) && !reason?.isEarly && !reason?.isSlowness && spells.length >= LEAST_RECURRENCES;
        const waits = reason?.isSlowness ? waitsOf(incident, records) : undefined;
        for (const own of recurs ? [spells] : spells.map((spell) => [spell])) {
          outcomes.push({ ...outcomeOf(course, observations, own), waits });
          yield 1;
        }
      }
    }
  }
  return outcomes;
}
