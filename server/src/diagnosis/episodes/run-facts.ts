// What all episodes of a process's runs share.

import type { Run } from '../../analysis/runs/run';
import { listeningAddressOf } from '../../analysis/runs/summary';
import { Phase } from '../../components/terms';
import type { Incident } from '../../incident/incident';
import { breadthOf, type Episode, type EpisodeKind, newEpisode } from '../episode';

/** A run that lasts this long after others died has got past what killed them. */
export const RECOVERED_MS = 30000;

export function newRunEpisode(
  incident: Incident,
  kind: EpisodeKind,
  run: Run,
  records: number[],
  facts: Partial<Episode>,
): Episode {
  return newEpisode(incident, kind, records, {
    about: run.component.name,
    breadth: breadthOf(run.component),
    names: namesOfRun(incident, run),
    ...facts,
  });
}

/** What other processes may call it: its program, its unit and its address. */
export function namesOfRun(incident: Incident, run: Run): string[] {
  const { name } = run.component;
  const address = listeningAddressOf(incident, run);
  // Docker's units are named without the d of its programs.
  return [name, name.replace(/dockerd$/, 'docker'), ...(address ? [address] : [])];
}

/** When it served again. A log that lacks the start does not show how long it was away. */
export function backAt(run: Run, next: Run | undefined): number {
  if (!next) return run.end;
  return next.hasStart
    ? (next.phaseOf(Phase.Running)?.start ?? next.end)
    : Math.min(next.start, run.end + RECOVERED_MS);
}
