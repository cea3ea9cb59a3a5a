import { exactly, quoted } from '../../analysis/query/syntax';
import { isFact } from '../../analysis/requests/facts';
import { type Basis, DIMENSIONS, type Group, type Statistics, statisticsOf } from '../../analysis/requests/statistics';
import { UsageError } from '../../base/errors';
import { clip, counted, duration, listed, stamp } from '../../base/words';
import { durationOf } from '../../records/duration';
import type { AnalysisResult } from '../result';
import { checkedTestOf, hintOf } from './where';

export interface StatsRequest {
  by: string[];
  where?: string;
  /** Such as `10s`. */
  bucket?: string;
  /** By a measure or by one of `by`. */
  sort?: { key: string; isDescending: boolean };
  /** How many groups to give at most. Each then has the query that selects its requests. */
  limit?: number;
}

export type StatsGroup = Omit<Group, 'start' | 'end'> & { start: string; end: string; query?: string };

export interface Stats {
  basis: Basis;
  by: string[];
  /** Made lazily, so they can be iterated only once. */
  groups: Iterable<StatsGroup>;
  omitted: number;
  /** What the figures rest on, or why there are none. */
  note: string;
}

const BASES: Record<Basis, string> = {
  audit: 'from the audit log. A watch has no latency.',
  access: 'from the access lines. A watch has no latency.',
  traces: 'from Trace blocks alone. That is the slow tail, from 500 ms, so there are no percentiles.',
};

/** A query compares these keys with a whole value. For the others it takes a part, so they need an anchored pattern. */
const WHOLE_KEYS = ['user', 'subresource', 'namespace', 'name', 'status', 'priority', 'cause', 'severity', 'audit-id'];

/** What the figures rest on, and what they cannot show. */
function noteOn({ basis, by, bucketMs, groups }: Statistics): string {
  const total = groups.reduce((sum, { count }) => sum + count, 0);
  if (total === 0 && basis === 'traces')
    return 'No request is logged. That takes an audit log, access lines (-v=3) or Trace blocks.';
  const isUnknown = (dimension: string): boolean =>
    by.includes(dimension) && groups.length > 0 && groups.every(({ key }) => key[dimension] === null);
  const start = groups.reduce((first, group) => Math.min(first, group.start), Infinity);
  const end = groups.reduce((last, group) => Math.max(last, group.end), -Infinity);
  return [
    `${counted(total, 'request')}${end > start ? ` in ${duration(end - start)}` : ''}, ${BASES[basis]}`,
    by.includes('time') && `A bucket is ${duration(bucketMs)}, and holds the requests that ended in it.`,
    isUnknown('user') && 'Only an audit log names users: try client.',
    isUnknown('priority') && 'Only access lines, from -v=3, name the priority level.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** The query that selects a group's requests. */
export function queryOf({ by, bucketMs }: Statistics, { key, start }: Group): string {
  const terms = by.map((dimension) => {
    const value = key[dimension] ?? null;
    if (dimension === 'time') {
      const from = Math.floor(start / bucketMs) * bucketMs;
      return `after:${stamp(from)} before:${stamp(from + bucketMs)}`;
    }
    if (value === null)
      return dimension === 'status' ? '-status>=100' : dimension === 'cause' ? '-is:slow' : `-${dimension}:/./`;
    return `${dimension}:${(WHOLE_KEYS.includes(dimension) ? quoted : exactly)(String(value))}`;
  });
  return ['is:request', ...terms].join(' ');
}

/** Ascending, by a measure or by one of `by`. */
function orderBy(key: string, by: string[]): (a: Group, b: Group) => number {
  const measure = (key === 'time' ? 'start' : key) as 'start' | 'p50Ms';
  return by.includes(key) && key !== 'time'
    ? (a, b): number => String(a.key[key] ?? '').localeCompare(String(b.key[key] ?? ''))
    : (a, b): number => (a[measure] ?? -1) - (b[measure] ?? -1);
}

export function* stats(result: AnalysisResult, request: StatsRequest): Generator<number, Stats> {
  const { by, where, bucket, sort, limit } = request;
  const bucketMs = bucket === undefined ? undefined : durationOf(bucket);
  if (bucketMs !== undefined && !(bucketMs >= 1))
    throw new UsageError(`"${clip(bucket ?? '', 40)}" is no length of a bucket. Give it as 10s or 5m.`);
  const passes = yield* checkedTestOf(result, where);
  const statistics = yield* statisticsOf(result.analysis, { by, bucketMs, where: passes });
  const { basis, groups } = statistics;
  const fields = where && groups.length === 0 ? [] : by.filter((name) => name !== 'time' && !isFact(name));
  const unknown = fields.find((name) => groups.every(({ key }) => key[name] === null));
  if (unknown !== undefined)
    throw new UsageError(
      `no request has a field "${clip(unknown, 60)}". Choose from ${listed(DIMENSIONS, 20)}, or give a field of the records`,
    );
  const order = sort && orderBy(sort.key, by);
  if (order) groups.sort(sort.isDescending ? (a, b): number => order(b, a) : order);
  const hint = where && groups.length === 0 ? yield* hintOf(result, where) : '';
  const shown = groups.slice(0, limit);
  function* worded(): Generator<StatsGroup> {
    for (const group of shown) {
      const query = limit === undefined ? undefined : `${queryOf(statistics, group)} ${where ?? ''}`.trim();
      yield { ...group, start: stamp(group.start), end: stamp(group.end), query };
    }
  }
  const note = `${noteOn(statistics)} ${hint}`.trim();
  return { basis, by, groups: worded(), omitted: groups.length - shown.length, note };
}
