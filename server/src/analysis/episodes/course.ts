// How the incident went: when its processes came and went, and up to when it is known.

import { largest } from '../../base/lists';
import { type Component, type Effect, Phase } from '../../components/terms';
import { Kind } from '../../records/records';
import type { Analysis } from '../analysis';
import type { Run } from '../runs/run';
import type { Interval } from './bursts';

/** After a start, failures may begin for this long and go on for this long before they are unusual. */
const SETTLING_MS = 120_000;
const SETTLED_MS = 300_000;
const LEAST_PATIENCE_MS = 10_000;
const LONE_PATIENCE_MS = 30_000;
/** The cluster updates an Event that repeats only now and then. */
const EVENT_PATIENCE_MS = 660_000;
const PASTE_RECORDS = 1000;
const SUCCESSES = new Set<Effect | undefined>(['serves', 'leaderElected', 'leads', 'registered']);

export class Course {
  /** The last moment that a log of the cluster shows. */
  readonly horizon: number;
  /** It is little but the lines that someone chose to show. */
  readonly isPaste: boolean;
  /** It shows the control plane or a node, beside which a workload's trouble is minor. */
  readonly showsCluster: boolean;
  /** From each start, or the shutdown before it, to that start. */
  private readonly restarts: Interval[];

  constructor(private readonly analysis: Analysis) {
    const { incident, runs, span } = analysis;
    const own = runs.all.filter(({ component, hasTime }) => component.role !== 'tool' && hasTime);
    const hasTool = runs.all.some(({ component }) => component.role === 'tool');
    this.horizon = hasTool && own.length > 0 ? largest(own, 1, ({ end }) => end)[0].end : span[1];
    const { length } = incident.records;
    const troubled = incident.failures.length + incident.evidence.length;
    this.isPaste = length <= PASTE_RECORDS && runs.lives.length <= 3 && (length <= 12 || troubled * 4 >= length);
    this.showsCluster = own.some(isOfCluster);
    this.restarts = runs.lives.flatMap((lives) =>
      lives.flatMap((run, i): Interval[] =>
        run.hasStart && isOfCluster(run)
          ? [[lives[i - 1]?.phaseOf(Phase.Shutdown)?.start ?? run.start, run.start]]
          : [],
      ),
    );
  }

  /** Whether it lies in the time that a start or an orderly restart takes to settle. */
  isSettling([start, end]: Interval, run?: Run): boolean {
    if (start >= (run?.phaseOf(Phase.Shutdown)?.start ?? Infinity) - 1000) return true;
    const fits = ([down, up]: Interval): boolean =>
      start >= down - LEAST_PATIENCE_MS && start <= up + SETTLING_MS && end <= up + SETTLED_MS;
    return this.restarts.some(fits) || (run?.hasStart === true && fits([run.start, run.start]));
  }

  /** Whether a part of the cluster was between an orderly shutdown and the end of its next start. */
  isRestarting(time: number): boolean {
    return this.restarts.some(([down, up]) => down < up && time >= down && time <= up + LEAST_PATIENCE_MS);
  }

  /** Repeats have ended if a success followed, or if the logs go on without them for much longer than their rhythm. */
  isOngoing(records: readonly number[]): boolean {
    const { incident, runs } = this.analysis;
    const { time, kind } = incident.records;
    const last = records[records.length - 1];
    if (kind[last] === Kind.State) return true;
    if (kind[last] === Kind.Event) return this.horizon - time[last] < EVENT_PATIENCE_MS;
    const moments = [...new Set(records.slice(-200).map((record) => Math.floor(time[record] / 250) * 250))].slice(-6);
    const rhythm = Math.max(0, ...moments.slice(1).map((at, i) => at - moments[i]));
    const patience =
      records.length === 1 ? LONE_PATIENCE_MS : Math.min(EVENT_PATIENCE_MS, Math.max(LEAST_PATIENCE_MS, 3 * rhythm));
    const run = runs.of(last);
    if (!run) return this.horizon - time[last] <= patience;
    const isSuccess = (record: number): boolean => record > last && SUCCESSES.has(incident.ruleOf(record).effect);
    const lives = runs.ofProcess(run.process);
    const latest = lives[lives.length - 1];
    if (latest.phases.some(({ milestones }) => milestones.some(isSuccess)) || latest.ending === 'shutdown')
      return false;
    // In a loop of restarts, the latest run may not have got as far yet.
    if (
      latest !== run &&
      this.horizon - latest.start < 2 * LONE_PATIENCE_MS &&
      latest.start - time[last] < 2 * LONE_PATIENCE_MS &&
      lives.length > 2
    )
      return true;
    const isCutOff = latest.ending === 'crashed' || run.component.role === 'tool';
    return (isCutOff ? latest.end : this.horizon) - time[last] <= patience;
  }
}

export function isOfCluster({ component: { role } }: { component: Component }): boolean {
  return role === 'control plane' || role === 'node';
}
