import { rowsWith } from '../../base/lists';
import { CallFailure, Cause } from '../../components/terms';
import { type ClassifiedRecords, Flag } from '../../incident/classify/columns';
import { SLOW_MS } from '../../incident/classify/record-classifier';
import { FIRST_CAPACITY, Table } from '../../records/table';
import type { Runs } from '../runs/runs';
import type { Calls } from './calls';
import { Series } from './series';

/** A call with no telling step waited for etcd if this much of it lies in an etcd stall. */
const INFERENCE_SHARE = 0.5;

/** Sorts slow calls into series by run, cause and webhook. */
class Sorter {
  readonly series = new Map<number, Series>();
  /** Calls that follow each other and overlap go into their series together: each batch's first call, and the next. */
  readonly batches: number[] = [];
  readonly seriesOfBatch: Series[] = [];
  private latestKey = NaN;
  private latest = new Series(Cause.Unknown, 0);

  constructor(
    private readonly calls: Calls,
    private readonly runs: Runs,
    private readonly records: ClassifiedRecords,
  ) {}

  sort(first: number): void {
    const { calls } = this;
    const unexplained: number[] = [];
    for (let call = first; call < calls.length;) {
      if (!calls.isSlow(call)) call++;
      else if (calls.cause[call] === Cause.Unknown) unexplained.push(call++);
      else call = this.placeFrom(call, calls.length);
    }
    // All causes are inferred before any of these calls is placed, so that one guess never supports the next.
    unexplained.forEach((call) => this.infer(call));
    unexplained.forEach((call) => this.placeFrom(call, call + 1));
  }

  private infer(call: number): void {
    const { calls } = this;
    const overlapMs = this.seriesOf(call, Cause.Etcd).overlapMs(calls.start[call], calls.end(call));
    if (overlapMs < calls.ms[call] * INFERENCE_SHARE) return;
    calls.cause[call] = Cause.Etcd;
    calls.isInferred[call] = 1;
  }

  private seriesOf(call: number, cause: Cause): Series {
    const webhook = cause === Cause.Webhook ? this.calls.webhook[call] : 0;
    const key = (((this.runs.of(this.calls.record[call])?.index ?? -1) << 3) + cause) * 2 ** 26 + webhook;
    if (key !== this.latestKey) {
      this.latestKey = key;
      this.latest = this.series.get(key) ?? new Series(cause, webhook);
      this.series.set(key, this.latest);
    }
    return this.latest;
  }

  /** Places the call and those right after it that plainly share its stall. Returns the call after them. */
  private placeFrom(first: number, limit: number): number {
    const { start, ms, cause, flags, webhook, record } = this.calls;
    const { stream } = this.records;
    let from = start[first];
    let to = from + ms[first];
    let next = first + 1;
    for (; next < limit && cause[next] === cause[first] && webhook[next] === webhook[first]; next++) {
      const isAlike =
        ms[next] >= SLOW_MS && (flags[next] & Flag.Stream) === 0 && stream[record[next]] === stream[record[first]];
      if (!isAlike || start[next] > to || start[next] + ms[next] < from) break;
      if (start[next] < from) from = start[next];
      if (start[next] + ms[next] > to) to = start[next] + ms[next];
    }
    const series = this.seriesOf(first, cause[first]);
    series.cover(from, to);
    this.batches.push(first, next);
    this.seriesOfBatch.push(series);
    return next;
  }
}

/** Slow calls of one run, with one cause, that overlap or nearly so. In the order of their starts. */
export class Stalls extends Table {
  start = new Float64Array(FIRST_CAPACITY);
  end = new Float64Array(FIRST_CAPACITY);
  cause = new Uint8Array(FIRST_CAPACITY);
  webhook = new Uint32Array(FIRST_CAPACITY);
  /** How many calls it has, and how many of them failed or have their cause from the others. */
  size = new Uint32Array(FIRST_CAPACITY);
  failed = new Uint32Array(FIRST_CAPACITY);
  inferred = new Uint32Array(FIRST_CAPACITY);
  worstCall = new Uint32Array(FIRST_CAPACITY);
  /** Its calls lie between these two, among others. */
  firstCall = new Uint32Array(FIRST_CAPACITY);
  lastCall = new Uint32Array(FIRST_CAPACITY);

  constructor(private readonly calls: Calls) {
    super();
  }

  /** The stall that a call belongs to, if there is a call and it has one. */
  of(call: number): number | undefined {
    return this.calls.stall[call] > 0 ? this.calls.stall[call] - 1 : undefined;
  }

  spanMs(stall: number): number {
    return this.end[stall] - this.start[stall];
  }

  worstMs(stall: number): number {
    return this.calls.ms[this.worstCall[stall]];
  }

  /** How bad it is, for choosing among stalls. */
  readonly weightOf = (stall: number): number =>
    this.spanMs(stall) + 2 * this.worstMs(stall) + 50 * this.size[stall] + 2000 * this.failed[stall];

  get all(): number[] {
    return this.where(() => true);
  }

  callsOf(stall: number): number[] {
    return rowsWith(this.calls.stall, [stall + 1], this.firstCall[stall], this.lastCall[stall] + 1);
  }

  /** Replaces the stalls of the calls from `firstCall` on, and infers the causes that those calls do not show. */
  findFrom(firstCall: number, runs: Runs, records: ClassifiedRecords): void {
    let kept = this.length;
    while (kept > 0 && this.firstCall[kept - 1] >= firstCall) kept--;
    this.truncate(kept);
    const sorter = new Sorter(this.calls, runs, records);
    sorter.sort(firstCall);
    this.addAll([...sorter.series.values()].sort((a, b) => a.cause - b.cause));
    const { batches, seriesOfBatch } = sorter;
    seriesOfBatch.forEach((series, i) => this.count(series, batches[2 * i], batches[2 * i + 1]));
  }

  private addAll(all: Series[]): void {
    const owners: Series[] = [];
    const starts: number[] = [];
    for (const series of all)
      series.starts.forEach((start) => {
        owners.push(series);
        starts.push(start);
      });
    this.reserve(this.length + starts.length);
    // Each series is in order already, which this sort makes use of.
    const order = starts.map((_, at) => at).sort((a, b) => starts[a] - starts[b]);
    order.forEach((at) => this.addNextOf(owners[at]));
  }

  private addNextOf({ starts, ends, cause, webhook, stalls }: Series): void {
    const stall = this.add();
    this.start[stall] = starts[stalls.length];
    this.end[stall] = ends[stalls.length];
    this.cause[stall] = cause;
    this.webhook[stall] = webhook;
    stalls.push(stall);
  }

  private count(series: Series, first: number, next: number): void {
    const { calls } = this;
    const { ms, failure } = calls;
    const stall = series.stalls[series.from(calls.end(first))];
    const isNew = this.size[stall] === 0;
    let worst = isNew ? first : this.worstCall[stall];
    for (let call = first; call < next; call++) {
      if (ms[call] > ms[worst]) worst = call;
      if (failure[call] !== CallFailure.None) this.failed[stall]++;
      calls.stall[call] = stall + 1;
    }
    if (isNew || first < this.firstCall[stall]) this.firstCall[stall] = first;
    this.lastCall[stall] = Math.max(this.lastCall[stall], next - 1);
    this.size[stall] += next - first;
    this.inferred[stall] += calls.isInferred[first];
    this.worstCall[stall] = worst;
  }
}
