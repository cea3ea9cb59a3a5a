// The milestones of a bring-up, and those of several runs lined up by name.
import { getOrSet } from '../../base/cached';
import { largest } from '../../base/lists';
import type { Analysis } from '../analysis';
import type { Run } from './run';
import { servicesOf } from './summary';

export type Figures = [name: string, value: number][];

/** In milliseconds, in their order. */
export interface BringUp {
  /** How long each phase took. */
  phases: Figures;
  /** When each Service arrived, since the run began. */
  services: Figures;
}

/** Runs that differ by less are level, and Services that arrive within it are of one release. */
export const MIN_DIFFERENCE_MS = 1000;

/** The run with most to compare: the one that saw most Services arrive, or else an apiserver's, or that with most phases. */
export function mainRunOf({ runs }: Analysis): Run | undefined {
  const weightOf = (run: Run): number => run.arrivals.length * 100 + Number(run.servesApi) * 50 + run.phases.length;
  return largest(runs.all, 1, weightOf).at(0);
}

export function bringUpOf({ incident }: Analysis, run: Run | undefined): BringUp {
  if (!run) return { phases: [], services: [] };
  return {
    phases: run.phases.map((phase) => [run.nameOf(phase), phase.end - phase.start]),
    services: servicesOf(incident, run).map((record) => [
      incident.subjectOf(record),
      incident.records.time[record] - run.start,
    ]),
  };
}

/** By name: its figure in each list, or null. Where a name repeats in a list, its first figure counts. */
export function linedUp(lists: readonly Figures[]): Map<string, (number | null)[]> {
  const rows = new Map<string, (number | null)[]>();
  lists.forEach((figures, i) => {
    for (const [name, value] of figures) getOrSet(rows, name, () => lists.map(() => null))[i] ??= value;
  });
  return rows;
}

/** A release creates its Services together, and the shortest name is the release's own. */
export function releaseOf(names: readonly string[]): string {
  return largest(names, 1, ({ length }) => -length)[0];
}
