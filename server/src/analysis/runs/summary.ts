// A run in words.
import { largest } from '../../base/lists';
import { clip, duration, joinParts } from '../../base/words';
import { UNKNOWN } from '../../components/registry';
import type { Incident } from '../../incident/incident';
import type { Run } from './run';

/** What tells a process from its peers: its node, if that does, or else its pod or file. */
function whereOf({ process, component }: Run): string {
  return component.role !== 'workload' && process.node ? process.node : (process.pod ?? process.label);
}

/** The name of its process, as a row of the timeline has it. */
export function processNameOf(run: Run, version = ''): string {
  if (run.component === UNKNOWN) return run.process.label;
  const where = run.hasPeers && whereOf(run) !== run.component.name && whereOf(run);
  return joinParts(' ', clip(run.component.name, 60), version, where && `(${clip(where, 80)})`);
}

export function nameOfRun(run: Run): string {
  return processNameOf(run, run.version ?? '') || run.process.file;
}

export function bootOf({ firstBoot }: Run): string {
  return firstBoot === null ? '' : firstBoot ? 'first boot' : 'existing cluster';
}

export function endingOf(incident: Incident, run: Run): string {
  const at = (time: number): string => (run.hasTime ? ` at ${incident.clockOf(time)}` : '');
  if (run.crash >= 0) {
    const how = run.gaveUp ? 'failed' : run.hasFailedToStart ? 'failed to start' : 'crashed';
    return how + at(incident.records.time[run.crash]);
  }
  if (run.ending === 'shutdown') return (run.finish >= 0 ? 'finished' : 'shut down') + at(run.end);
  return run.hasTime ? `logging until ${incident.clockOf(run.end)}` : 'its lines have no times';
}

/** How long bring-up took and which phase took most of it. Empty if the log does not show it. */
export function bringUpOf(run: Run): string {
  const phases = run.bringUp;
  if (!run.hasStart || phases.length < 2) return '';
  const [slowest] = largest(phases, 1, ({ start, end }) => end - start);
  const serving = run.servingAfterMs === null ? '' : `serving after ${duration(run.servingAfterMs)}, `;
  const up =
    phases.length < run.phases.length
      ? `bring-up done after ${duration(phases[phases.length - 1].end - run.start)}`
      : run.ending === 'open'
        ? 'still coming up'
        : 'never fully up';
  return `${serving}${up}; longest phase: ${run.nameOf(slowest)}, ${duration(slowest.end - slowest.start)}`;
}

/** The records at which the run's Services were created. */
export function servicesOf(incident: Incident, run: Run): number[] {
  return run.arrivals.filter((record) => incident.ruleOf(record).effect === 'service');
}

export type ServiceWait = { service: string; after: string | null; waitMs: number };

/** Where a deployment spent its time: the longest gaps between one Service and the next. */
export function longestWaitsOf(incident: Incident, run: Run): ServiceWait[] {
  const { time } = incident.records;
  const services = servicesOf(incident, run);
  const waitOf = (i: number): number => Math.round(time[services[i]] - (i > 0 ? time[services[i - 1]] : run.start));
  return largest([...services.keys()], 3, waitOf)
    .filter((i) => waitOf(i) >= 10_000)
    .map((i) => ({
      service: incident.subjectOf(services[i]),
      after: i > 0 ? incident.subjectOf(services[i - 1]) : null,
      waitMs: waitOf(i),
    }));
}

export function listeningAddressOf(incident: Incident, run: Run): string | undefined {
  const isListening = (record: number): boolean => {
    const { effect } = incident.ruleOf(record);
    return (effect === 'listens' || effect === 'serves') && incident.records.subject[record] !== 0;
  };
  const record = run.phases.flatMap(({ milestones }) => milestones).find(isListening);
  return record === undefined ? undefined : incident.subjectOf(record);
}

export function portOf(address: string): string {
  return address.replace(/^.*:/, '');
}
