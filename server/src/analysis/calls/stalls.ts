import { firstWhere } from '../../input/search';
import { Cause, Failure } from '../knowledge/terms';
import { rowsWith } from '../lists';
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
  private cursor = 0;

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

  /** As `from`, for times that mostly rise from the first stall on. */
  onwardFrom(time: number): number {
    const { stalls } = this;
    if (stalls[this.cursor].end < time) this.cursor++;
    if (stalls[this.cursor].end < time || stalls[this.cursor].start > time) this.cursor = this.from(time);
    return this.cursor;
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
        worstMs: NaN,
        worstCall: -1,
        firstCall: -1,
        lastCall: -1,
      };
      return void (first === stalls.length ? stalls.push(stall) : stalls.splice(first, 0, stall));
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

/** Sorts calls into series by run, cause and webhook. */
class Sorter {
  readonly series = new Map<number, Series>();
  /** By call, less the first: the series that it went into. */
  private readonly homes: (Series | undefined)[];
  private latestKey = NaN;
  private latest = new Series(Cause.Unknown, 0);

  constructor(
    private readonly calls: Calls,
    private readonly runs: Runs,
    private readonly first: number,
  ) {
    this.homes = new Array<Series | undefined>(calls.length - first).fill(undefined);
  }

  seriesOf(call: number, cause: Cause): Series {
    const webhook = cause === Cause.Webhook ? this.calls.webhook[call] : 0;
    const key = (((this.runs.of(this.calls.record[call])?.index ?? -1) << 3) + cause) * 2 ** 16 + webhook;
    if (key !== this.latestKey) {
      this.latestKey = key;
      this.latest = this.series.get(key) ?? new Series(cause, webhook);
      this.series.set(key, this.latest);
    }
    return this.latest;
  }

  place(call: number): void {
    const { calls } = this;
    (this.homes[call - this.first] = this.seriesOf(call, calls.cause[call])).cover(calls.start[call], calls.end(call));
  }

  placeExplained(): void {
    const { calls } = this;
    for (let call = this.first; call < calls.length; call++)
      if (calls.cause[call] !== Cause.Unknown && calls.isSlow(call)) this.place(call);
  }

  countAll(): void {
    const { calls, homes, first } = this;
    for (let call = first; call < calls.length; call++) {
      const series = homes[call - first];
      if (series) count(series.stalls[series.onwardFrom(calls.end(call))], calls, call);
    }
  }
}

/** Replaces the stalls of the calls from `firstCall` on, and infers the causes that those calls do not show. */
export function findStalls(stalls: Stall[], calls: Calls, runs: Runs, firstCall: number): void {
  while (stalls.length > 0 && stalls[stalls.length - 1].firstCall >= firstCall) stalls.pop();
  const sorter = new Sorter(calls, runs, firstCall);
  const unexplained = rowsWith(calls.cause, [Cause.Unknown], firstCall, calls.length).filter((call) =>
    calls.isSlow(call),
  );
  sorter.placeExplained();
  // All are judged before any joins, so that one guess never supports the next.
  for (const call of unexplained) {
    if (
      sorter.seriesOf(call, Cause.Etcd).overlapMs(calls.start[call], calls.end(call)) <
      calls.ms[call] * INFERENCE_SHARE
    )
      continue;
    calls.cause[call] = Cause.Etcd;
    calls.isInferred[call] = 1;
  }
  for (const call of unexplained) sorter.place(call);
  const found = [...sorter.series.values()].flatMap((series) => series.stalls);
  for (const stall of found.sort((a, b) => a.start - b.start || a.cause - b.cause))
    stall.index = stalls.push(stall) - 1;
  sorter.countAll();
}

export function callsOf(stall: Stall, calls: Calls): number[] {
  const found: number[] = [];
  for (let call = stall.firstCall; call <= stall.lastCall; call++)
    if (calls.stall[call] === stall.index + 1) found.push(call);
  return found;
}
