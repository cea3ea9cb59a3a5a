// Groups the repeats of a message by time, and measures their rhythm.
import { concatenated } from '../base/lists';
import { firstWhere } from '../base/search';
import type { Incident } from '../incident/incident';

export type Interval = [start: number, end: number];

/** A pause up to this long never ends an episode. It is longer than an informer's back-off. */
export const USUAL_GAP_MS = 130_000;
/** A pause this long always ends an episode. A controller's work queue backs off for at most 1,000 s. */
const LONGEST_GAP_MS = 1_200_000;
/** Lines this close together are one attempt. */
const ATTEMPT_MS = 250;

/** Splits records where they pause for longer than `gapMs`. */
export function burstsOf({ records: { time } }: Incident, records: readonly number[], gapMs: number): number[][] {
  const bursts: number[][] = [];
  for (let first = 0, i = 1; i <= records.length; i++) {
    if (i < records.length && Math.abs(time[records[i]] - time[records[i - 1]]) <= gapMs) continue;
    bursts.push(records.slice(first, i));
    first = i;
  }
  return bursts;
}

/** The times between one attempt and the next. */
export function gapsOf({ records: { time } }: Incident, records: readonly number[]): number[] {
  const gaps: number[] = [];
  for (let i = 1, latest = time[records[0]]; i < records.length; i++) {
    if (time[records[i]] - latest < ATTEMPT_MS) continue;
    gaps.push(time[records[i]] - latest);
    latest = time[records[i]];
  }
  return gaps;
}

export function medianOf(values: readonly number[]): number {
  return Float64Array.from(values).sort()[values.length >> 1] ?? 0;
}

/** Splits the repeats of a failure where they pause for much longer than their rhythm, be it steady or backing off. */
export function episodesOf(incident: Incident, records: readonly number[]): number[][] {
  const { time } = incident.records;
  const bursts = burstsOf(incident, records, USUAL_GAP_MS);
  const pauses = bursts.map((burst, i) => (i > 0 ? time[burst[0]] - time[bursts[i - 1].at(-1) ?? 0] : 0));
  const episodes: number[][][] = [];
  bursts.forEach((burst, i) => {
    const before =
      bursts[i - 1]?.length > 1
        ? Math.max(pauses[i - 1], gapsOf(incident, bursts[i - 1].slice(-50)).at(-1) ?? 0)
        : pauses[i - 1];
    const isSteady = Math.abs(pauses[i] - pauses[i + 1]) < pauses[i] / 10;
    const goesOn =
      i > 0 && pauses[i] < LONGEST_GAP_MS && (isSteady || (pauses[i] < 2.2 * before && pauses[i] > 0.9 * before));
    if (goesOn) episodes[episodes.length - 1].push(burst);
    else episodes.push([burst]);
  });
  return episodes.map((episode) => (episode.length > 1 ? concatenated(episode) : episode[0]));
}

export function intervalOf({ records: { time } }: Incident, records: readonly number[]): Interval {
  const [first, last] = [time[records[0]], time[records[records.length - 1]]];
  return [Math.min(first, last), Math.max(first, last)];
}

export function spanMsOf(incident: Incident, records: readonly number[]): number {
  const [start, end] = intervalOf(incident, records);
  return end - start;
}

/** The records of a stretch of time that pass a test. */
export function recordsDuring(
  { records: { time, length } }: Incident,
  [start, end]: Interval,
  isWanted: (record: number) => boolean,
): number[] {
  const [from, to] = [start, end].map((at) => firstWhere(length, (record) => time[record] >= at));
  const found: number[] = [];
  for (let record = from; record < to; record++) if (isWanted(record)) found.push(record);
  return found;
}

/** The intervals in order, with those joined that are at most `gapMs` apart. */
export function united(intervals: readonly Interval[], gapMs: number): Interval[] {
  const joined: Interval[] = [];
  for (const next of intervals.toSorted((a, b) => a[0] - b[0])) {
    const latest = joined.at(-1);
    if (!latest || next[0] - latest[1] > gapMs) joined.push(next);
    else if (next[1] > latest[1]) joined[joined.length - 1] = [latest[0], next[1]];
  }
  return joined;
}
