// The few events that led to how things stand: starts and stops of the servers, faults, and the successes that ended them.
import type { Run } from '../analysis/runs/run';
import { processNameOf } from '../analysis/runs/summary';
import { ETCD, KUBELET } from '../components/registry';
import { Phase } from '../components/terms';
import type { Course } from '../diagnosis/course';
import { isAlarm, startOf } from '../diagnosis/episode';
import { Kind } from '../records/records';
import type { ReportedFinding } from './findings';

const MAX_EVENTS = 8;

export interface Turn {
  time: number;
  kind: 'start' | 'stop' | 'fault' | 'recovery';
  text: string;
  record: number;
}

export function turnsOf(course: Course, findings: readonly ReportedFinding[]): Turn[] {
  const { incident, runs } = course.analysis;
  const { time, kind } = incident.records;
  const roots = findings.filter((finding) => !finding.cause && isAlarm(finding) && finding.intervals.length > 0);
  const faults = roots.flatMap((finding): Turn[] => {
    const { id, headline, record, end } = finding;
    const fault: Turn = { time: startOf(finding), kind: 'fault', text: headline, record };
    const success = end?.by === 'stop' ? undefined : end?.record;
    if (success === undefined || kind[success] === Kind.State || time[success] - fault.time < 1000) return [fault];
    return [fault, { time: time[success], kind: 'recovery', text: `recovered from finding ${id}`, record: success }];
  });
  const isMain = ({ servesApi, component }: Run): boolean =>
    servesApi || component === ETCD || component === KUBELET || component.role === 'tool';
  const lives: Turn[] = [];
  for (const run of runs.all.filter((one) => one.hasTime && isMain(one) && course.isOnOurClock(one.process))) {
    const { start, first, finish } = run;
    const [name, stop] = [processNameOf(run), run.phaseOf(Phase.Shutdown)];
    if (run.hasStart) lives.push({ time: start, kind: 'start', text: `${name} started`, record: first });
    if (finish >= 0) lives.push({ time: time[finish], kind: 'start', text: `${name} start finished`, record: finish });
    if (stop) lives.push({ time: stop.start, kind: 'stop', text: `${name} was stopped`, record: stop.first });
  }
  const kept = faults.slice(0, Math.max(MAX_EVENTS - 3, MAX_EVENTS - lives.length));
  return [...lives.slice(kept.length - MAX_EVENTS), ...kept].sort((a, b) => a.time - b.time);
}
