// A controller that waits for something which never comes says so at info level, over and over, to its last line.
import type { Run } from '../analysis/runs/run';
import { Severity } from '../records/records';
import type { Course } from './course';
import type { Observations } from './observations';

const WAITS = /\bwaiting (?:for|on|until)\b.{0,200}\b(?:ready|readiness|exists?|available|healthy|running)\b/i;
const LAST_RECORDS = 50;
const MAX_RECORDS_SEARCHED = 200_000;
/** An install or a rollout waits for minutes as a matter of course. */
export const LEAST_WAIT_MS = 900_000;
const LEAST_REPEATS = 5;

function waitsOfRun({ analysis: { incident } }: Course, run: Run): Observations[] {
  const { stream, site, severity, time } = incident.records;
  const wordsOf = (record: number): string => incident.messageOf(record).slice(0, 200).replace(/\d+/g, '');
  const waits = new Map<string, number[]>();
  const sites = new Set<number>();
  for (let record = run.last, seen = 0; record >= Math.max(run.first, run.last - MAX_RECORDS_SEARCHED); record--) {
    if (stream[record] !== stream[run.last]) continue;
    const isLate = seen++ < LAST_RECORDS;
    if (!isLate && sites.size === 0) break;
    if (severity[record] !== Severity.Info || !(isLate || sites.has(site[record]))) continue;
    const words = wordsOf(record);
    if (waits.get(words)?.push(record) || !isLate || !WAITS.test(words)) continue;
    waits.set(words, [record]);
    sites.add(site[record]);
  }
  return [...waits.values()]
    .filter((own) => own.length >= LEAST_REPEATS && time[own[0]] - time[own[own.length - 1]] >= LEAST_WAIT_MS)
    .map((records) => ({
      focus: 'wait',
      key: `wait ${run.process.label}`,
      records: records.reverse(),
    }));
}

/** Only workloads are searched. The waits of Kubernetes' own components have rules in `components/`. */
export function endlessWaitsOf(course: Course): Observations[] {
  return course.analysis.runs.lives
    .map((runs) => runs[runs.length - 1])
    .filter(({ component, hasTime }) => component.role === 'workload' && hasTime)
    .flatMap((run) => waitsOfRun(course, run));
}
