// Records that say the same thing again.
import type { Log } from '../log/log';
import { duration, times } from '../words';
import { type Lead, MAX_LEADS } from './finding';

/** Repeats further apart than this are separate bursts. */
const BURST_GAP_MS = 60_000;

export function burstsOf({ records: { time } }: Log, records: readonly number[]): number[][] {
  const bursts: number[][] = [];
  records.forEach((record, i) => {
    if (i === 0 || Math.abs(time[record] - time[records[i - 1]]) > BURST_GAP_MS) bursts.push([]);
    bursts[bursts.length - 1].push(record);
  });
  return bursts;
}

export function spanMsOf({ records: { time } }: Log, records: readonly number[]): number {
  return Math.abs(time[records[records.length - 1]] - time[records[0]]);
}

/** `at 01:15:23`, or `in 4.2 s from 01:15:23`. */
export function during(log: Log, records: readonly number[]): string {
  const [span, start] = [spanMsOf(log, records), log.clockOf(log.records.time[records[0]])];
  return span < 1000 ? `at ${start}` : `in ${duration(span)} from ${start}`;
}

/** For calls, where a length of time would be read as theirs: `between 01:15:23 and 01:16:40`. */
export function between(log: Log, records: readonly number[]): string {
  const [first, last] = [records[0], records[records.length - 1]].map((record) =>
    log.clockOf(log.records.time[record]),
  );
  return first === last ? `at ${first}` : `between ${first} and ${last}`;
}

export function howOften(log: Log, records: readonly number[]): string {
  return `${times(records.length)} ${during(log, records)}`;
}

export function leadsTo(log: Log, records: readonly number[]): () => Lead[] {
  return () =>
    records.slice(0, MAX_LEADS).map((record, i) => ({
      record,
      label: `${log.clockOf(log.records.time[record], true)}, ${i === 0 ? 'first' : 'again'}`,
    }));
}
