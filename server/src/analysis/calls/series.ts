import { firstWhere } from '../../base/search';
import type { Cause } from '../../components/terms';
import { GAP_MS } from './joining';

/** The stretches of time that the slow calls of one run and cause fill, in order and apart. Each becomes a stall. */
export class Series {
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  /** The stall that each has become. */
  readonly stalls: number[] = [];
  private latest = 0;

  constructor(
    readonly cause: Cause,
    readonly webhook: number,
  ) {}

  /** The first stretch that ends at or after `time`. Calls come nearly in order, so it is sought near the last answer. */
  from(time: number): number {
    const { ends } = this;
    let at = this.latest;
    if (at < ends.length && ends[at] < time) at++;
    const isRight = (at === ends.length || ends[at] >= time) && (at === 0 || ends[at - 1] < time);
    return (this.latest = isRight ? at : this.search(time));
  }

  cover(start: number, end: number): void {
    const { starts, ends } = this;
    const first = this.from(start - GAP_MS);
    let after = first;
    while (after < starts.length && starts[after] <= end + GAP_MS) after++;
    const from = after > first ? Math.min(starts[first], start) : start;
    const to = after > first ? Math.max(ends[after - 1], end) : end;
    if (after === first + 1 || first === starts.length) {
      starts[first] = from;
      ends[first] = to;
    } else {
      starts.splice(first, after - first, from);
      ends.splice(first, after - first, to);
    }
  }

  overlapMs(start: number, end: number): number {
    const { starts, ends } = this;
    let total = 0;
    for (let i = this.from(start); i < starts.length && starts[i] < end; i++)
      total += Math.min(end, ends[i]) - Math.max(start, starts[i]);
    return total;
  }

  private search(time: number): number {
    return firstWhere(this.ends.length, (i) => this.ends[i] >= time);
  }
}
