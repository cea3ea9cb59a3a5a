// A controller that waits for something which never comes says so at info level, over and over, to its last line.
import type { Run } from '../analysis/runs/run';
import type { Incident } from '../incident/incident';
import { Severity } from '../records/records';
import type { Course } from './course';
import type { Observations } from './observations';

const WAITS = /\bwaiting (?:for|on|until)\b.{0,200}\b(?:ready|readiness|exists?|available|healthy|running)\b/i;
const LAST_RECORDS = 50;
const MAX_RECORDS_SEARCHED = 200_000;
/** An install or a rollout waits for minutes as a matter of course. */
export const LEAST_WAIT_MS = 900_000;
const LEAST_REPEATS = 5;

/** By record: the one before it in its stream, or -1. */
function previousRecords({ records: { stream, length }, streams }: Incident): Int32Array {
  const [previous, latest] = [new Int32Array(length), new Int32Array(streams.length).fill(-1)];
  for (let record = 0; record < length; record++) {
    previous[record] = latest[stream[record]];
    latest[stream[record]] = record;
  }
  return previous;
}

function waitsOfRun(incident: Incident, previous: Int32Array, run: Run): Observations[] {
  const { site, severity, time } = incident.records;
  const wordsOf = (record: number): string => incident.messageOf(record).slice(0, 200).replace(/\d+/g, '');
  const waits = new Map<string, number[]>();
  const sites = new Set<number>();
  for (
    let record = run.last, seen = 0;
    record >= Math.max(run.first, run.last - MAX_RECORDS_SEARCHED);
    record = previous[record]
  ) {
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
export function endlessWaitsOf({ analysis: { runs, incident } }: Course): Observations[] {
  const long = runs.lives
    .map((own) => own[own.length - 1])
    .filter(
      ({ component, hasTime, start, end }) => component.role === 'workload' && hasTime && end - start >= LEAST_WAIT_MS,
    );
  const previous = long.length > 0 ? previousRecords(incident) : undefined;
  return previous ? long.flatMap((run) => waitsOfRun(incident, previous, run)) : [];
}
