import { firstWhere } from '../../input/search';
import { Cause, Failure } from '../knowledge/terms';
import type { Runs } from '../runs/runs';
import type { Calls } from './calls';
import { GAP_MS } from './joining';

/** Slow calls of one run, with one cause, that overlap or nearly so. */
export interface Stall {
  index: number;
  start: number;
  end: number;
  cause: Cause;
  webhook: number;
  calls: number;
  inferred: number;
  failed: number;
  worstMs: number;
  worstCall: number;
  /** Its calls lie between these two, among others. */
  firstCall: number;
  lastCall: number;
}

/** A call with no telling step waited for etcd if this much of it lies in an etcd stall. */
const INFERENCE_SHARE = 0.5;

/** The stalls of one run and cause, in order and apart. */
class Series {
  readonly stalls: Stall[] = [];

  constructor(
    private readonly cause: Cause,
    private readonly webhook: number,
  ) {}

  /** The first stall that ends at or after `time`. Calls come nearly in order, so the last is tried first. */
  from(time: number): number {
    const { stalls } = this;
    const last = stalls.length - 1;
    if (last < 0 || stalls[last].end < time) return last + 1;
    return last === 0 || stalls[last - 1].end < time ? last : firstWhere(last, (i) => stalls[i].end >= time);
  }

  cover(start: number, end: number): void {
    const { stalls, cause, webhook } = this;
    const first = this.from(start - GAP_MS);
    let after = first;
    while (after < stalls.length && stalls[after].start <= end + GAP_MS) after++;
    if (after === first) {
      const stall = {
        index: 0,
        start,
        end,
        cause,
        webhook,
        calls: 0,
        inferred: 0,
        failed: 0,
        worstMs: 0,
        worstCall: -1,
        firstCall: -1,
        lastCall: -1,
      };
      return void stalls.splice(first, 0, stall);
    }
    stalls[first].start = Math.min(stalls[first].start, start);
    stalls[first].end = Math.max(stalls[after - 1].end, end);
    if (after > first + 1) stalls.splice(first + 1, after - first - 1);
  }

  overlapMs(start: number, end: number): number {
    let total = 0;
    for (let i = this.from(start); i < this.stalls.length && this.stalls[i].start < end; i++) {
      total += Math.min(end, this.stalls[i].end) - Math.max(start, this.stalls[i].start);
    }
    return total;
  }
}

function count(stall: Stall, calls: Calls, call: number): void {
  if (stall.calls++ === 0) stall.firstCall = stall.worstCall = call;
  if (calls.ms[call] > calls.ms[stall.worstCall]) stall.worstCall = call;
  if (calls.failure[call] !== Failure.None) stall.failed++;
  stall.inferred += calls.isInferred[call];
  stall.worstMs = calls.ms[stall.worstCall];
  stall.lastCall = call;
  calls.stall[call] = stall.index + 1;
}

/** Replaces the stalls of the calls from `firstCall` on, and infers the causes that those calls do not show. */
export function findStalls(stalls: Stall[], calls: Calls, runs: Runs, firstCall: number): void {
  while (stalls.length > 0 && stalls[stalls.length - 1].firstCall >= firstCall) stalls.pop();
  const all = new Map<number, Series>();
  let latest: { key: number; series: Series } | undefined;
  const seriesOf = (call: number, cause: Cause): Series => {
    const webhook = cause === Cause.Webhook ? calls.webhook[call] : 0;
    const key = ((runs.of(calls.record[call])?.index ?? -1) * 8 + cause) * 2 ** 16 + webhook;
    if (latest?.key !== key)
      all.set(key, (latest = { key, series: all.get(key) ?? new Series(cause, webhook) }).series);
    return latest.series;
  };

  const unexplained: number[] = [];
  for (let call = firstCall; call < calls.length; call++) {
    if (!calls.isSlow(call)) continue;
    if (calls.cause[call] === Cause.Unknown) unexplained.push(call);
    else seriesOf(call, calls.cause[call]).cover(calls.start[call], calls.end(call));
  }
  // All are judged before any joins, so that one guess never supports the next.
  for (const call of unexplained) {
    if (seriesOf(call, Cause.Etcd).overlapMs(calls.start[call], calls.end(call)) < calls.ms[call] * INFERENCE_SHARE)
      continue;
    calls.cause[call] = Cause.Etcd;
    calls.isInferred[call] = 1;
  }
  for (const call of unexplained) seriesOf(call, calls.cause[call]).cover(calls.start[call], calls.end(call));

  const found = [...all.values()]
    .flatMap((series) => series.stalls)
    .sort((a, b) => a.start - b.start || a.cause - b.cause);
  for (const stall of found) stall.index = stalls.push(stall) - 1;
  for (let call = firstCall; call < calls.length; call++) {
    if (!calls.isSlow(call)) continue;
    const series = seriesOf(call, calls.cause[call]);
    count(series.stalls[series.from(calls.end(call))], calls, call);
  }
}

export function callsOf(stall: Stall, calls: Calls): number[] {
  const found: number[] = [];
  for (let call = stall.firstCall; call <= stall.lastCall; call++)
    if (calls.stall[call] === stall.index + 1) found.push(call);
  return found;
}
