// How the incident went: when its processes came and went, up to when each is known, and which are seen to work.

import type { Analysis } from '../analysis/analysis';
import type { Interval } from '../analysis/repeats';
import type { Run } from '../analysis/runs/run';
import { ClusterState, type PodState } from '../analysis/state';
import { groupBy } from '../base/lists';
import { firstWhere } from '../base/search';
import { APISERVER } from '../components/registry';
import { type Component, Phase } from '../components/terms';
import type { IncidentStream, Process } from '../incident/process';
import { Kind } from '../records/records';

/** After a start, failures may begin for this long and go on for this long before they are unusual. */
const SETTLING_MS = 120_000;
const SETTLED_MS = 300_000;
/** Processes that are stopped together go down within this of each other. */
const STOPPING_MS = 90_000;
const SLACK_MS = 10_000;
/** A process works if it logs this many ordinary lines, and three for each failure. Ten times as many always do. */
export const ORDINARY_LINES = 20;

export function isOfCluster({ component: { role } }: { component: Component }): boolean {
  return role === 'control plane' || role === 'node';
}

export function podNameOf({ namespace, pod }: Process): string {
  return [namespace, pod].filter(Boolean).join('/');
}

export class Course {
  readonly state: ClusterState;
  /** When the dump or bundle was taken. */
  readonly takenAt: number;
  /** Whether the logs include the control plane or a node. If so, a workload's trouble counts as minor. */
  readonly showsCluster: boolean;
  /** A row of `kubectl get nodes` does not count, since it may be from any time. */
  readonly hasReadyNode: boolean;
  /** When the control plane started again as a whole. */
  readonly reboots: number[];
  /** An interval for each start. It begins at the orderly shutdown before that start, if there was one. */
  private readonly starts: Interval[];
  private readonly stops: number[];
  private readonly ends = new Map<Process, number>();
  private readonly working = new Set<Process>();

  constructor(readonly analysis: Analysis) {
    const { incident, runs } = analysis;
    this.state = new ClusterState(incident);
    this.showsCluster = runs.all.some(isOfCluster) || !this.state.isEmpty;
    this.hasReadyNode = this.state.nodes.some(({ isReady, seen }) => isReady && seen > -Infinity);
    this.takenAt = this.findEnds();
    this.reboots = this.findReboots();
    const lives = runs.lives.filter(([first]) => isOfCluster(first));
    this.stops = lives.flat().flatMap((run) => (run.hasTime && run.phaseOf(Phase.Shutdown)?.start) || []);
    const restarts = lives.flatMap((ofProcess) =>
      ofProcess.flatMap((run, i): Interval[] =>
        run.hasStart ? [[ofProcess[i - 1]?.phaseOf(Phase.Shutdown)?.start ?? run.start, run.start]] : [],
      ),
    );
    const commands = runs.all.filter((run) => run.finish >= 0 && this.isOnOurClock(run.process));
    this.starts = [
      ...restarts,
      ...commands.map(({ start, end }): Interval => [start, end]),
      ...this.reboots.map((at): Interval => [at, at]),
    ];
    this.findWorking();
  }

  /** Up to when the log of a process is known to be whole: to the last line of its file, or to the moment of its dump. */
  endOf(process: Process): number {
    return process.isInSnapshot && process.component.role !== 'tool' ? this.takenAt : (this.ends.get(process) ?? NaN);
  }

  /** A tool runs on the user's machine, whose zone only some of its lines give. */
  isOnOurClock(process: Process): boolean {
    if (process.component.role !== 'tool') return true;
    return this.analysis.incident.streams.some(
      (stream) => stream.process === process && stream.signs.utcOffsetMs !== undefined,
    );
  }

  /** How many reboots came before this time. */
  bootAt(time: number): number {
    const { reboots } = this;
    return reboots.length > 0 && time > -Infinity
      ? firstWhere(reboots.length, (i) => reboots[i] > time)
      : reboots.length;
  }

  /** Splits records where the cluster was rebooted. */
  byBoot(records: readonly number[]): number[][] {
    const { time } = this.analysis.incident.records;
    if (this.reboots.length === 0) return records.length > 0 ? [records as number[]] : [];
    return groupBy(records, (record) => this.bootAt(time[record]));
  }

  /** Whether the interval lies in the time that a start or an orderly restart takes to settle. */
  isInStart([start, end]: Interval, run?: Run): boolean {
    const fits = ([down, up]: Interval): boolean =>
      start >= down - SLACK_MS && start <= up + SETTLING_MS && end <= up + SETTLED_MS;
    return this.starts.some(fits) || (run?.hasStart === true && fits([run.start, run.start]));
  }

  /** Whether the interval began during its own run's shutdown, or lies within a stop of several processes. */
  isInStop([start, end]: Interval, run?: Run): boolean {
    if (start >= (run?.phaseOf(Phase.Shutdown)?.start ?? Infinity) - 1000) return true;
    const hasStopped = run !== undefined && (run.ending === 'shutdown' || this.bootAt(run.end) < this.reboots.length);
    return hasStopped && this.stops.some((at) => start >= at - SLACK_MS && Math.max(end, run.end) <= at + STOPPING_MS);
  }

  /** Whether a part of the cluster was between an orderly shutdown and the end of its next start. */
  isRestarting(time: number): boolean {
    return this.starts.some(([down, up]) => down < up && time >= down && time <= up + SLACK_MS);
  }

  podOf(process: Process): PodState | undefined {
    return this.state.podOf(process.pod ? podNameOf(process) : (process.container ?? ''));
  }

  /** Whether the logs show the process doing anything but failing. A few pasted error lines do not. */
  isSeenToWork(process: Process): boolean {
    return this.working.has(process);
  }

  /** Fills `ends`, and returns when the dump was taken. */
  private findEnds(): number {
    const { incident, runs } = this.analysis;
    const { time, stream, kind, length } = incident.records;
    const isTool = ({ process }: IncidentStream): boolean => process.component.role === 'tool';
    const lastRecords = new Int32Array(incident.streams.length).fill(-1);
    for (let record = length - 1, missing = lastRecords.length; record >= 0 && missing > 0; record--)
      if (lastRecords[stream[record]] < 0) [lastRecords[stream[record]], missing] = [record, missing - 1];
    const lastTimeOf = (one: IncidentStream, id: number): number => {
      const record = one.stream.hasTime ? lastRecords[id] : -1;
      return record < 0 || kind[record] === Kind.State ? -Infinity : time[record];
    };
    const lasts = new Map(incident.streams.map((one, id) => [one, lastTimeOf(one, id)]));
    const latestOf = (streams: readonly IncidentStream[]): number =>
      streams.reduce((latest, one) => Math.max(latest, lasts.get(one) ?? -Infinity), -Infinity);
    const extend = (process: Process, end: number): unknown =>
      this.ends.set(process, Math.max(end, this.ends.get(process) ?? end));
    for (const file of groupBy(incident.streams, (one) => `${one.source} ${isTool(one)}`)) {
      const end = latestOf(file);
      for (const { process } of file) extend(process, end);
    }
    for (const { process, end, hasTime } of runs.all) if (hasTime) extend(process, end);
    const event = kind.lastIndexOf(Kind.Event, length - 1);
    const events = event >= 0 && incident.streamOf(event).stream.hasTime ? time[event] : -Infinity;
    const stated = [
      ...this.state.nodes.map(({ seen }) => seen),
      ...this.state.pods.map(({ since }) => since || -Infinity),
    ];
    const logged = latestOf(incident.streams.filter((one) => one.process.isInSnapshot && !isTool(one)));
    return stated.reduce((a, b) => Math.max(a, b), Math.max(events, logged));
  }

  /** An apiserver's start is a reboot if two or more programs ran before it, and none of the control plane lives through it. */
  private findReboots(): number[] {
    const runs = this.analysis.runs.lives.filter(
      ([first]) => first.component.role === 'control plane' && first.hasTime,
    );
    return runs
      .filter(([first]) => first.component === APISERVER)
      .flatMap((lives) => lives.filter((_, i) => i > 0 && !lives[i - 1].hasFailedToStart))
      .flatMap(({ start, process: { node } }) => {
        const here = runs.filter(([first]) => first.start < start - SETTLING_MS && first.process.node === node);
        const nexts = here.map((lives) => lives.find((run) => run.start >= start - SETTLING_MS));
        const isWhole =
          new Set(here.map(([first]) => first.component)).size > 1 &&
          nexts.every((run, i) => run && run !== here[i][0]);
        return isWhole ? Math.min(...nexts.map((run) => run?.start ?? start)) - SLACK_MS : [];
      })
      .sort((a, b) => a - b);
  }

  private findWorking(): void {
    const { incident, runs } = this.analysis;
    const { stream } = incident.records;
    const failures = new Uint32Array(incident.streams.length);
    for (const { record, length } of [incident.failures, incident.evidence])
      for (let row = 0; row < length; row++) failures[stream[record[row]]]++;
    for (const record of runs.successes) this.working.add(incident.processOf(record));
    for (const ids of groupBy(incident.streams.keys(), (id) => incident.streams[id].process)) {
      const { process } = incident.streams[ids[0]];
      const lives = runs.ofProcess(process);
      const failed = ids.reduce((sum, id) => sum + failures[id], 0);
      const ordinary = lives.reduce((sum, { size }) => sum + size, 0) - failed;
      const isAtWork =
        ordinary >= Math.min(10 * ORDINARY_LINES, Math.max(ORDINARY_LINES, 3 * failed)) ||
        lives.some((run) => run.hasStart && run.phaseOf(Phase.Running)) ||
        (process.isInSnapshot && (this.hasReadyNode || runs.lives.length > 3));
      if (isAtWork) this.working.add(process);
    }
  }
}
