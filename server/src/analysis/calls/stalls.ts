import { firstWhere } from '../../input/search';
import { Cause, Failure } from '../knowledge/terms';
import { rowsWith } from '../lists';
import { Flag, type MarkedRecords } from '../log/columns';
import { SLOW_MS } from '../log/marker';
import type { Runs } from '../runs/runs';
import type { Calls } from './calls';
import { GAP_MS } from './joining';

/** Slow calls of one run, with one cause, that overlap or nearly so. */
export class Stall {
  index = -1;
  calls = 0;
  inferred = 0;
  failed = 0;
  worstMs = NaN;
  worstCall = -1;
  /** Its calls lie between these two, among others. */
  firstCall = -1;
  lastCall = -1;
  start = NaN;
  end = NaN;

  constructor(
    readonly cause: Cause,
    readonly webhook: number,
  ) {}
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
      const stall = new Stall(cause, webhook);
      stall.start = start;
      stall.end = end;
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

interface Batch {
  first: number;
  next: number;
  series: Series;
}

function count(stall: Stall, { ms, failure, isInferred, stall: stallOf }: Calls, first: number, next: number): void {
  let worst = stall.calls === 0 ? first : stall.worstCall;
  for (let call = first; call < next; call++) {
    if (ms[call] > ms[worst]) worst = call;
    if (failure[call] !== Failure.None) stall.failed++;
    stallOf[call] = stall.index + 1;
  }
  if (stall.calls === 0 || first < stall.firstCall) stall.firstCall = first;
  stall.lastCall = Math.max(stall.lastCall, next - 1);
  stall.calls += next - first;
  stall.inferred += isInferred[first];
  stall.worstCall = worst;
  stall.worstMs = ms[worst];
}

/** Sorts calls into series by run, cause and webhook. */
class Sorter {
  readonly series = new Map<number, Series>();
  /** Calls that follow each other and overlap go into their series together. */
  private readonly batches: Batch[] = [];
  private latestKey = NaN;
  private latest = new Series(Cause.Unknown, 0);

  constructor(
    private readonly calls: Calls,
    private readonly runs: Runs,
    private readonly records: MarkedRecords,
  ) {}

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

  /** Places the call and those right after it that plainly share its stall. Returns the call after them. */
  placeFrom(first: number, limit: number): number {
    const { start, ms, cause, flags, webhook, record } = this.calls;
    const { process } = this.records;
    let from = start[first];
    let to = from + ms[first];
    let next = first + 1;
    for (; next < limit && cause[next] === cause[first] && webhook[next] === webhook[first]; next++) {
      const isAlike =
        ms[next] >= SLOW_MS && (flags[next] & Flag.Stream) === 0 && process[record[next]] === process[record[first]];
      if (!isAlike || start[next] > to || start[next] + ms[next] < from) break;
      if (start[next] < from) from = start[next];
      if (start[next] + ms[next] > to) to = start[next] + ms[next];
    }
    const series = this.seriesOf(first, cause[first]);
    series.cover(from, to);
    this.batches.push({ first, next, series });
    return next;
  }

  placeExplained(first: number): void {
    const { calls } = this;
    for (let call = first; call < calls.length;) {
      call = calls.cause[call] !== Cause.Unknown && calls.isSlow(call) ? this.placeFrom(call, calls.length) : call + 1;
    }
  }

  countAll(): void {
    const { calls } = this;
    for (const { first, next, series } of this.batches)
      count(series.stalls[series.onwardFrom(calls.end(first))], calls, first, next);
  }
}

/** Replaces the stalls of the calls from `firstCall` on, and infers the causes that those calls do not show. */
export function findStalls(stalls: Stall[], calls: Calls, runs: Runs, records: MarkedRecords, firstCall: number): void {
  while (stalls.length > 0 && stalls[stalls.length - 1].firstCall >= firstCall) stalls.pop();
  const sorter = new Sorter(calls, runs, records);
  const unexplained = rowsWith(calls.cause, [Cause.Unknown], firstCall, calls.length).filter((call) =>
    calls.isSlow(call),
  );
  sorter.placeExplained(firstCall);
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
  for (const call of unexplained) sorter.placeFrom(call, call + 1);
  const found: Stall[] = [];
  for (const series of sorter.series.values()) for (const stall of series.stalls) found.push(stall);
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
