// Records that say the same thing again.

import { firstWhere } from '../../base/search';
import type { Incident } from '../../incident/incident';

/** Longer than the back-off of an informer. Repeats further apart are separate bursts. */
export const BURST_GAP_MS = 120_000;

export type Interval = [start: number, end: number];

export function burstsOf(
  { records: { time } }: Incident,
  records: readonly number[],
  gapMs = BURST_GAP_MS,
): number[][] {
  const bursts: number[][] = [];
  records.forEach((record, i) => {
    if (i === 0 || Math.abs(time[record] - time[records[i - 1]]) > gapMs) bursts.push([]);
    bursts[bursts.length - 1].push(record);
  });
  return bursts;
}

export function intervalOf({ records: { time } }: Incident, records: readonly number[]): Interval {
  const [first, last] = [time[records[0]], time[records[records.length - 1]]];
  return [Math.min(first, last), Math.max(first, last)];
}

export function spanMsOf(incident: Incident, records: readonly number[]): number {
  const [start, end] = intervalOf(incident, records);
  return end - start;
}

/** The records of a stretch of time. */
export function recordsDuring({ records: { time, length } }: Incident, [start, end]: Interval): number[] {
  const [from, to] = [start, end].map((at) => firstWhere(length, (record) => time[record] >= at));
  return Array.from({ length: Math.max(0, to - from) }, (_, i) => from + i);
}
