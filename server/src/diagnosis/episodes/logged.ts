// The failures that processes logged: a peer out of reach, a task that keeps failing, a sick etcd or node.

import type { Analysis } from '../../analysis/analysis';
import { ETCD } from '../../components/registry';
import { NO_CALL } from '../../analysis/calls/calls';
import { burstsOf, episodesOf, medianOf } from '../../analysis/repeats';
import type { Run } from '../../analysis/runs/run';
import { concatenated, groupBy, lastOf } from '../../base/lists';
import { clip } from '../../base/words';
import type { Incident } from '../../incident/incident';
import type { Process } from '../../incident/process';
import { Harm, isRootReason, namesFault, shows } from '../../knowledge/rule';
import { filled } from '../../knowledge/template';
import { Kind } from '../../records/records';
import { isNamedAfter, mayShareNode } from '../causes';
import type { Course } from '../course';
import { endOf, EVENT_PATIENCE_MS } from '../ends';
import { Breadth, breadthOf, type End, type Episode, lengthMsOf, type Observation } from '../episode';
import { observe, type Observed } from '../observe';
import { LONG_WAIT_MS } from '../policy';
import { extentOf, mostInformative } from './repeats';

/** The longest load average covers a quarter of an hour. */
const LOAD_AVERAGE_MS = 900_000;
/** A fault of the cluster that comes back this often is one episode, on and off. */
const MIN_RECURRENCES = 4;
const NOTABLY_SLOW_MS = 1000;
/** Slowness comes and goes, and a node's state is announced once, so a short silence ends neither. */
const LASTING_PATIENCE_MS = 300_000;
/** An install or a rollout waits for minutes as a matter of course. */
const MIN_WAIT_MS = 900_000;
const MIN_WAITS = 5;

function stopsCluster({ conditions }: Observation): boolean {
  return conditions.includes('apiserverDown') || conditions.includes('etcdDown');
}

/** A program that the kernel killed runs again if it logs afterwards. */
function restartAfterKill(
  { analysis: { incident, runs } }: Course,
  { failure }: Observation,
  kill: number,
): End | undefined {
  if (!shows(failure.reason, 'outOfMemory')) return undefined;
  const isAfter = ({ component, start, process }: Run): boolean =>
    isNamedAfter(component.name, failure.values.at(0)) &&
    mayShareNode(process, incident.processOf(kill)) &&
    start > incident.records.time[kill];
  const next = runs.all.find(isAfter);
  return next && { by: 'restart', record: next.first };
}

function breadthHere(observation: Observation, { component }: Process, worstMs: number): Breadth {
  const { basis, rule, failure, harm } = observation;
  if ((failure.reason?.slowness && worstMs < LONG_WAIT_MS) || harm < Harm.Major) return Breadth.Call;
  if (stopsCluster(observation)) return Breadth.Cluster;
  if (basis === 'fault') return rule?.scope === 'cluster' ? Breadth.Cluster : Breadth.Node;
  return harm === Harm.Critical && component.role !== 'tool' ? breadthOf(component) : Breadth.Workload;
}

/** Every etcd has waits of a fraction of a second. The longer ones are weighed together, by their figures. */
function isLong(incident: Incident, record: number): boolean {
  return incident.tookMsOf(record) >= NOTABLY_SLOW_MS;
}

export function worstMsOf(incident: Incident, records: readonly number[]): number {
  return records.reduce((worst, record) => Math.max(worst, incident.tookMsOf(record)), 0);
}

/** The records are all long waits, or all short ones. */
function waitsOf(incident: Incident, records: readonly number[]): Required<Episode>['waits'] {
  // One hiccup releases several waits at once.
  const count = isLong(incident, records[0]) ? burstsOf(incident, records, NOTABLY_SLOW_MS).length : 0;
  return { count, worstMs: worstMsOf(incident, records) };
}

/** How long before this record the trouble began, by the wait in the line or in the Trace block just before it. */
function waitMsBefore({ incident, calls }: Analysis, record: number): number {
  const { time, stream } = incident.records;
  const isNext = stream[record - 1] === stream[record] && time[record] - time[record - 1] < 100;
  const call = isNext ? calls.of(record - 1) : NO_CALL;
  return incident.tookMsOf(record) || (call !== NO_CALL && calls.isSlow(call) ? calls.ms[call] : 0);
}

/** A dump cuts each log to its last lines, so what fills those has gone on for longer than they show. */
function fillsCutLog({ incident, runs }: Analysis, records: readonly number[]): boolean {
  const run = runs.of(records[0]);
  const isAtStart = run?.hasStart === false && run.hasTime && incident.records.time[records[0]] - run.start < 2000;
  return isAtStart && run.process.isInSnapshot;
}

/** client-go combines an object's Events only after ten alike in ten minutes. */
function isCombined(incident: Incident, record: number): boolean {
  return (
    incident.records.kind[record] === Kind.Event &&
    incident.messageOf(record).includes('(combined from similar events)')
  );
}

function aboutOf(incident: Incident, record: number, { basis, rule, failure }: Observation): string {
  const { reason, peer, values } = failure;
  if (basis === 'message') return filled(rule?.headline ?? '', { subject: incident.subjectOf(record) }) ?? '';
  if (basis === 'unknown' || basis === 'wait')
    return clip(incident.sites.textOf(incident.records.site[record])).replace(/:\d+$/, '');
  return [reason?.id ?? 'failure', peer?.name ?? clip(values[0] ?? '')].filter(Boolean).join(' ');
}

function episodeOf(course: Course, instance: string, stretches: number[][]): Episode {
  const { analysis } = course;
  const { incident } = analysis;
  const records = concatenated(stretches);
  const record = mostInformative(incident, records);
  const observation = observe(course, record);
  const { basis, rule, failure, harm, conditions } = observation;
  const { reason, action, values, node, address, object } = failure;
  const process = incident.processOf(record);
  const extents = stretches.map((stretch) => extentOf(course, stretch));
  const intervals = extents.flatMap((extent) => extent.intervals);
  const pauses = intervals.slice(1).map(([start], i) => start - intervals[i][1]);
  const isLasting = reason?.slowness ?? ((reason?.loggedOnce && reason.scope === 'node') || stopsCluster(observation));
  // etcd logs an alarm once, and again when it is disarmed.
  const awaitsSuccess = rule?.untilResolved ?? (shows(reason, 'etcdRefuses') && process.component === ETCD);
  const end =
    restartAfterKill(course, observation, lastOf(records)) ??
    endOf(course, {
      records: lastOf(stretches),
      conditions,
      node,
      patienceMs: awaitsSuccess ? Infinity : isLasting ? LASTING_PATIENCE_MS : 3 * medianOf(pauses),
      task: action?.scope === 'object' ? object : undefined,
    });
  if (intervals.length > 0)
    intervals[0][0] -= shows(reason, 'overload') ? LOAD_AVERAGE_MS : waitMsBefore(analysis, records[0]);
  const isOnceEnough =
    (!end && harm >= Harm.Major && extents[0].attempts >= 3 && fillsCutLog(analysis, records)) ||
    incident.records.kind[lastOf(records)] === Kind.State ||
    (reason?.loggedOnce ?? reason?.slowness ?? rule?.loggedOnce) ||
    stretches.length > 1 ||
    (shows(reason, 'outOfMemory') && harm === Harm.Critical) ||
    isCombined(incident, lastOf(records)) ||
    (basis === 'fault' && (conditions.includes('failsCalls') || (harm === Harm.Critical && !reason?.transient)));
  return {
    kind: 'logged',
    code: action?.code ?? (basis === 'unknown' ? 'unknown-problem' : 'known-problem'),
    observation,
    about: aboutOf(incident, record, observation),
    key: observation.key,
    instance,
    breadth: breadthHere(observation, process, isLong(incident, record) ? worstMsOf(incident, records) : 0),
    harm,
    record,
    records,
    count: extents.reduce((sum, { count }) => sum + count, 0),
    intervals,
    end,
    attempts: isOnceEnough ? undefined : extents[0].attempts,
    isTransient:
      harm <= Harm.Minor ||
      (basis === 'message' ? !rule?.loggedOnce : (reason?.slowness ?? (reason ?? action)?.transient)),
    graceMs: (basis === 'action' ? action?.graceMs : undefined) ?? reason?.graceMs,
    processes: [process],
    names: [...values, object, address, node].filter(Boolean),
    conditions,
    isExplained: isRootReason(reason),
  };
}

export function* loggedEpisodes(course: Course, all: readonly Observed[]): Generator<number, Episode[]> {
  const { incident } = course.analysis;
  const episodes: Episode[] = [];
  for (const { basis, instance, records: ofSubject } of all) {
    const { reason } = incident.failureOf(ofSubject[0] ?? 0);
    const byLength = (records: number[]): number[][] => groupBy(records, (record) => isLong(incident, record));
    const boots = course.byBoot(ofSubject);
    for (const records of reason?.slowness ? boots.flatMap(byLength) : boots) {
      const isOfEvents = incident.records.kind[records[0]] >= Kind.State;
      const stretches = isOfEvents ? burstsOf(incident, records, EVENT_PATIENCE_MS) : episodesOf(incident, records);
      const recurs =
        namesFault(reason) && !reason?.transient && !reason?.slowness && stretches.length >= MIN_RECURRENCES;
      const waits = reason?.slowness ? waitsOf(incident, records) : undefined;
      for (const parts of recurs ? [stretches] : stretches.map((stretch) => [stretch])) {
        yield 1;
        if (basis === 'wait' && parts[0].length < MIN_WAITS) continue;
        const episode = { ...episodeOf(course, `${instance} ${isLong(incident, records[0])}`, parts), waits };
        if (basis !== 'wait' || (!episode.end && lengthMsOf(episode) >= MIN_WAIT_MS)) episodes.push(episode);
      }
    }
  }
  // The kernel announces an OOM kill in a line of its own, which counts only where the kill was cut from the log.
  const killers = new Set(episodes.flatMap((one) => (shows(one, 'outOfMemory') ? one.processes : [])));
  return episodes.filter((one) => !(shows(one, 'announcesKill') && killers.has(one.processes[0])));
}
