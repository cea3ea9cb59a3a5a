// Records that say the same thing again.
import { duration, times } from '../../base/words';
import type { Incident } from '../../incident/incident';
import { type Lead, MAX_LEADS } from './finding';

/** Repeats further apart than this are separate bursts. */
const BURST_GAP_MS = 60_000;

export function burstsOf({ records: { time } }: Incident, records: readonly number[]): number[][] {
  const bursts: number[][] = [];
  records.forEach((record, i) => {
    if (i === 0 || Math.abs(time[record] - time[records[i - 1]]) > BURST_GAP_MS) bursts.push([]);
    bursts[bursts.length - 1].push(record);
  });
  return bursts;
}

export function spanMsOf({ records: { time } }: Incident, records: readonly number[]): number {
  return Math.abs(time[records[records.length - 1]] - time[records[0]]);
}

/** `at 01:15:23`, or `in 4.2 s from 01:15:23`. */
export function during(incident: Incident, records: readonly number[]): string {
  const [span, start] = [spanMsOf(incident, records), incident.clockOf(incident.records.time[records[0]])];
  return span < 1000 ? `at ${start}` : `in ${duration(span)} from ${start}`;
}

/** For calls, where a length of time would be read as theirs: `between 01:15:23 and 01:16:40`. */
export function between(incident: Incident, records: readonly number[]): string {
  const [first, last] = [records[0], records[records.length - 1]].map((record) =>
    incident.clockOf(incident.records.time[record]),
  );
  return first === last ? `at ${first}` : `between ${first} and ${last}`;
}

export function howOften(incident: Incident, records: readonly number[]): string {
  return `${times(records.length)} ${during(incident, records)}`;
}

export function leadsTo(incident: Incident, records: readonly number[]): () => Lead[] {
  return () =>
    records.slice(0, MAX_LEADS).map((record, i) => ({
      record,
      label: `${incident.clockOf(incident.records.time[record], true)}, ${i === 0 ? 'first' : 'again'}`,
    }));
}
