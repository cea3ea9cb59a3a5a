// The bring-ups of many runs against each other: where each lost time, and what it never reached.
import { type BringUp, type Figures, MIN_DIFFERENCE_MS, linedUp, releaseOf } from '../analysis/runs/milestones';
import { getOrSet } from '../base/cached';
import { descendingBy, largest } from '../base/lists';
import { clip, duration, listed } from '../base/words';

export interface Milestone {
  kind: 'phase' | 'service';
  name: string;
  medianMs: number;
  /** A phase's `ms` is its length, and a Service's its time since the run began. */
  runs: { incident: string; ms: number }[];
}

/** A phase, or the wait from one Service to the next, that took a run longer than most. */
export interface Delay {
  incident: string;
  /** The Service before the wait. Null for a phase, and for the wait for the first Service. */
  after: string | null;
  name: string;
  ms: number;
  medianMs: number;
  message: string;
}

/** What most runs reached, and this one did not. */
export interface Shortfall {
  incident: string;
  names: string[];
  message: string;
}

export interface NamedBringUp extends BringUp {
  name: string;
  /** How long its log goes on after its start. */
  lengthMs: number;
  /** Its cluster may have had any Service before the run began. */
  isRestart: boolean;
}

/** A wait must be longer than the median by this share to be a delay. */
const MIN_SHARE = 0.1;
const MAX_DELAYS_PER_RUN = 3;

/** Of two middle values the lower, so that of two runs the slower stands out. */
function lowerMedianOf(values: readonly (number | null)[]): number {
  const sorted = Float64Array.from(values.filter((value) => value !== null)).sort();
  return sorted[(sorted.length - 1) >> 1] ?? 0;
}

/** Joins Services that arrived within a second of each other, under the name of their release. */
function releasesOf(services: Figures): Figures {
  const groups: Figures[] = [];
  for (const service of services)
    if (service[1] - (groups.at(-1)?.at(-1)?.[1] ?? -Infinity) < MIN_DIFFERENCE_MS) groups.at(-1)?.push(service);
    else groups.push([service]);
  return groups.map((group) => [releaseOf(group.map(([name]) => name)), group[0][1]]);
}

function delaysOf(runs: readonly NamedBringUp[], phases: readonly Milestone[]): Delay[] {
  const arrivals = linedUp(runs.map(({ services }) => services));
  const medians = new Map<string, number>();
  // Only the runs in which the two came in this order have that wait.
  const usualWait = (after: string | null, name: string): number => {
    const key = `${after}\n${name}`;
    const waits = (): (number | null)[] =>
      (arrivals.get(name) ?? []).map((ms, i) => {
        const from = after === null ? 0 : (arrivals.get(after)?.[i] ?? null);
        return ms === null || from === null || ms < from ? null : ms - from;
      });
    return getOrSet(medians, key, () => lowerMedianOf(waits()));
  };
  const isShared = ([name]: Figures[number]): boolean => arrivals.get(name)?.filter((ms) => ms !== null).length !== 1;
  return runs.flatMap(({ name: incident, services, phases: lengths }) => {
    const waits = releasesOf(services.filter(isShared)).map(([name, ms], i, all) => {
      const [after = null, from = 0] = all[i - 1] ?? [];
      const what = `waited ${duration(ms - from)} for ${clip(name)}${after === null ? '' : ` after ${clip(after)}`}`;
      return { after, name, ms: ms - from, medianMs: usualWait(after, name), what };
    });
    const ofPhases = phases.flatMap(({ name, medianMs }) => {
      const ms = lengths.find(([phase]) => phase === name)?.[1];
      return ms === undefined
        ? []
        : { after: null, name, ms, medianMs, what: `spent ${duration(ms)} in the phase "${name}"` };
    });
    const delays = [...ofPhases, ...waits].filter(
      ({ ms, medianMs }) => ms - medianMs >= Math.max(MIN_DIFFERENCE_MS, MIN_SHARE * medianMs),
    );
    return largest(delays, MAX_DELAYS_PER_RUN, ({ ms, medianMs }) => ms - medianMs).map((delay) => {
      const { after, name, ms, medianMs, what } = delay;
      const message = `${clip(incident)} ${what}, ${duration(ms - medianMs)} more than the median.`;
      return { incident, after, name, ms: Math.round(ms), medianMs: Math.round(medianMs), message };
    });
  });
}

function shortfallsOf(runs: readonly NamedBringUp[], milestones: readonly Milestone[]): Shortfall[] {
  const usual = milestones.filter((milestone) => milestone.runs.length * 2 > runs.length);
  return runs.flatMap(({ name: incident, phases, services, lengthMs, isRestart }) => {
    const reached = new Set([...phases, ...services].map(([name]) => name));
    const missed = usual.filter(({ kind, name }) => !reached.has(name) && !(isRestart && kind === 'service'));
    const isDue = ({ kind, medianMs }: Milestone): boolean => kind === 'phase' || medianMs < lengthMs;
    const [due, later] = [true, false].map((is) => missed.filter((milestone) => isDue(milestone) === is));
    const nameOf = ({ kind, name }: Milestone): string => (kind === 'phase' ? `the phase "${name}"` : clip(name));
    const parts = [
      due.length > 0 && `never reached ${listed(due.map(nameOf), 2)}`,
      later.length > 0 && `ends after ${duration(lengthMs)}, too soon for ${listed(later.map(nameOf), 1)}`,
    ];
    const message = `${clip(incident)} ${parts.filter(Boolean).join(', and ')}.`;
    return missed.length > 0 ? { incident, names: missed.map(({ name }) => name), message } : [];
  });
}

/** The runs are those that show their start. */
export function compareBringUps(runs: readonly NamedBringUp[]): {
  milestones: Milestone[];
  /** For drawing each run as a bar: its Services, less those that came with another. */
  bringUps: { incident: string; arrivals: { name: string; ms: number }[] }[];
  delays: Delay[];
  shortfalls: Shortfall[];
} {
  const milestonesOf = (kind: Milestone['kind'], key: keyof BringUp): Milestone[] =>
    Array.from(linedUp(runs.map((run) => run[key])), ([name, row]) => ({
      kind,
      name,
      medianMs: Math.round(lowerMedianOf(row)),
      runs: row.flatMap((ms, i) => (ms === null ? [] : { incident: runs[i].name, ms: Math.round(ms) })),
    }));
  const phases = milestonesOf('phase', 'phases');
  const services = milestonesOf('service', 'services').sort((a, b) => a.medianMs - b.medianMs);
  const milestones = [...phases, ...services];
  return {
    milestones,
    bringUps: runs.map((run) => ({
      incident: run.name,
      arrivals: releasesOf(run.services).map(([name, ms]) => ({ name, ms: Math.round(ms) })),
    })),
    delays: delaysOf(runs, phases).sort(descendingBy(({ ms, medianMs }) => ms - medianMs)),
    shortfalls: shortfallsOf(runs, milestones),
  };
}
