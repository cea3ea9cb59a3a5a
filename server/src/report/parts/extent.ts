// When a fault held, how often it was seen, and what shows that it is over.

import { agesOf } from '../../analysis/state';
import { clock, duration, joinParts, times } from '../../base/words';
import type { Course } from '../../diagnosis/course';
import { type End, type Finding, lastTimeOf, startOf } from '../../diagnosis/episode';
import { isOfStartOrStop } from '../../diagnosis/policy';
import type { Incident } from '../../incident/incident';
import { Kind } from '../../records/records';

/** Whether all who logged it have exited. */
export function hasDied({ analysis: { runs } }: Course, { processes, kind }: Finding): boolean {
  return kind === 'logged' && processes.every((process) => (runs.ofProcess(process).at(-1)?.crash ?? -1) >= 0);
}

export function timeOf(incident: Incident, record: number): string {
  return incident.clockOf(incident.records.time[record]);
}

/** `twice` or `3 times`. Empty for once. */
export function repeated(count: number): string {
  return count > 1 ? times(count) : '';
}

/** `at 01:15:23`, or `01:15:23 to 01:16:40`. Empty if no time is known. */
export function spanOf(incident: Incident, from: number, to: number): string {
  if (!Number.isFinite(from + to)) return '';
  const [first, last] = [incident.clockOf(from), incident.clockOf(to)];
  return first === last ? `at ${first}` : `${first} to ${first.slice(0, -8) === last.slice(0, -8) ? clock(to) : last}`;
}

/** What shows that the finding is over, or else `ifOngoing`. */
export function endingOf(course: Course, finding: Finding, ifOngoing = 'not seen running again'): string {
  const { incident, runs } = course.analysis;
  const { kind, policy, processes, end } = finding;
  if (!end) return ifOngoing;
  const { by, record } = end;
  if (isOfStartOrStop(policy)) return `during a ${policy.name.slice('part-of-a-'.length)}`;
  const isTimed =
    record !== undefined && incident.records.kind[record] !== Kind.State && incident.streamOf(record).stream.hasTime;
  const at = isTimed ? ` at ${timeOf(incident, record)}` : '';
  const quietMs = course.endOf(processes[0]) - lastTimeOf(finding);
  const endings: Record<End['by'], string> = {
    success: kind === 'pod' ? `got further${at}` : `worked again${at}`,
    requests: `requests succeeded again${at}`,
    state: kind === 'logged' ? 'the node is Ready now' : 'running now',
    deletion: `deleted or replaced${at}`,
    restart:
      kind === 'logged'
        ? `not since the restart${at}`
        : `up again${runs.of(record ?? 0)?.hasStart ? at : at.replace('at', 'by')}`,
    stop: `then it was stopped${at}`,
    cause: 'ended with its cause',
    silence: quietMs >= 1000 ? `not in the last ${duration(quietMs)}` : '',
  };
  return endings[by];
}

/** `often` is how often it was seen, if the headline does not say. */
export function extentOf(course: Course, finding: Finding, often?: string): string {
  const { incident } = course.analysis;
  const { records } = finding;
  // A process that died has had no chance to say more.
  const end = finding.end?.by === 'silence' && hasDied(course, finding) ? undefined : finding.end;
  const [start, last] = [startOf(finding), lastTimeOf(finding)];
  const isStated = incident.records.kind[records[0]] === Kind.State;
  const hasLength = last - start >= 1000 && !finding.conditions.includes('overload');
  if (isStated && !end) return hasLength ? `since ${incident.clockOf(start)}` : 'when the dump was taken';
  const ages = agesOf(incident, records);
  const until = hasDied(course, finding) ? 'until it exited' : 'to the end';
  const when = ages
    ? ages[0] === 0
      ? 'just now'
      : `${[...new Set(ages.map(duration))].join(' to ')} ago`
    : end || !hasLength
      ? spanOf(incident, start, last)
      : `${incident.clockOf(start)} ${until}`;
  return joinParts('; ', joinParts(', ', when, often), end && endingOf(course, finding));
}
