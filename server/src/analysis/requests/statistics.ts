// Counts and latencies of requests, by group.
import { runningTotals } from '../../base/lists';
import { stamp } from '../../base/words';
import { CallFailure } from '../../components/terms';
import type { Analysis } from '../analysis';
import { factOf, FACTS, type Fact } from './facts';
import { Ledger } from './ledger';

/** One of `DIMENSIONS`, another key of a query, or a field of the requests' records. */
export type Dimension = string;
export const DIMENSIONS = [...Object.keys(FACTS), 'time'];

/** With `traces` there is only the slow tail. */
export type Basis = 'audit' | 'access' | 'traces';

export interface Group {
  key: Partial<Record<Dimension, string | number | null>>;
  count: number;
  /** With a status from 500, or a failed step; and with a status from 400 to 499. */
  failed: number;
  rejected: number;
  /** Null where no request of the group has a latency, and the percentiles also for the slow tail. */
  p50Ms: number | null;
  p99Ms: number | null;
  maxMs: number | null;
  totalMs: number | null;
  /** When its first and its last request ended. */
  start: number;
  end: number;
}

export interface Statistics {
  basis: Basis;
  by: Dimension[];
  bucketMs: number;
  /** The largest first, or in the order of time. */
  groups: Group[];
}

export interface Grouping {
  by: Dimension[];
  bucketMs?: number;
  /** `traces` asks for the slow tail of a log that has more. */
  basis?: Basis;
  where?: (record: number) => boolean;
}

const BUCKETS_MS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 21_600, 86_400].map((seconds) => seconds * 1000);
const MOST_BUCKETS = 40;
const REQUESTS_PER_STEP = 4096;

export function basisOf({ incident }: Analysis): Basis {
  const { hasAudit, hasAccess } = Ledger.of(incident);
  return hasAudit ? 'audit' : hasAccess ? 'access' : 'traces';
}

/** The requests of an incident, each once. An entry that is none has the record -1. */
export interface RequestList {
  length: number;
  recordOf(entry: number): number;
  rowOf(entry: number): number;
  /** NaN for a stream, and for a request that has not ended. */
  msOf(entry: number): number;
  statusOf(entry: number): number;
}

const SERVER_ERROR = 500;

export function requestListOf(analysis: Analysis, basis = basisOf(analysis)): RequestList {
  const { incident, calls } = analysis;
  const { requests } = incident;
  const ledger = Ledger.of(incident);
  if (basis !== 'traces')
    return {
      length: requests.length,
      recordOf: (row) => (ledger.isCounted(row) ? requests.record[row] : -1),
      rowOf: (row) => row,
      msOf: (row) => requests.ms[row],
      statusOf: (row) => requests.status[row],
    };
  const isTraced = (call: number): boolean => calls.isSlow(call) && incident.evidence.object[calls.row[call]] !== 0;
  return {
    length: calls.length,
    recordOf: (call) => (isTraced(call) ? calls.record[call] : -1),
    rowOf: () => -1,
    msOf: (call) => calls.ms[call],
    statusOf: (call) => (calls.failure[call] === CallFailure.None ? 0 : SERVER_ERROR),
  };
}

/** Whether a record is the one that stands for its request. */
export function countedTest(analysis: Analysis): (record: number) => boolean {
  const list = requestListOf(analysis);
  const isOfCalls = basisOf(analysis) === 'traces';
  return (record) => {
    const entry = isOfCalls ? analysis.calls.of(record) : analysis.incident.requests.rowOf(record);
    return entry >= 0 && list.recordOf(entry) === record;
  };
}

interface Branch {
  branches: Map<string | number, Branch> | undefined;
  tally: Tally | undefined;
}

interface Tally extends Pick<Group, 'count' | 'failed' | 'rejected' | 'start' | 'end'> {
  id: number;
  values: (string | number)[];
  timed: number;
}

/** Exact, from a few bytes a request: the latencies are sorted group by group in one array. */
function latenciesOf(list: RequestList, tallyOf: Uint32Array, tallies: readonly Tally[]): Float32Array[] {
  const next = runningTotals(tallies.map(({ timed }) => timed));
  const all = new Float32Array(next[tallies.length]);
  for (let entry = 0; entry < list.length; entry++)
    if (tallyOf[entry] > 0) all[next[tallyOf[entry] - 1]++] = list.msOf(entry);
  return tallies.map(({ timed }, id) => all.subarray(next[id] - timed, next[id]).sort());
}

function groupOf(
  { values, count, failed, rejected, start, end }: Tally,
  ms: Float32Array,
  by: Dimension[],
  basis: Basis,
): Group {
  const rounded = (value: number): number | null => (ms.length > 0 ? Math.round(value * 1000) / 1000 : null);
  const atRank = (share: number): number | null => rounded(ms[Math.ceil(share * ms.length) - 1]);
  const shown = (value: string | number, dimension: Dimension): string | number | null =>
    typeof value === 'number' ? stamp(value) : value === '' ? null : dimension === 'status' ? Number(value) : value;
  let totalMs = 0;
  for (let i = 0; i < ms.length; i++) totalMs += ms[i];
  return {
    key: Object.fromEntries(by.map((dimension, i) => [dimension, shown(values[i], dimension)])),
    count,
    failed,
    rejected,
    p50Ms: basis === 'traces' ? null : atRank(0.5),
    p99Ms: basis === 'traces' ? null : atRank(0.99),
    maxMs: atRank(1),
    totalMs: rounded(totalMs),
    start,
    end,
  };
}

export function* statisticsOf(
  analysis: Analysis,
  { by, where, bucketMs: given, basis = basisOf(analysis) }: Grouping,
): Generator<number, Statistics> {
  const { span, incident } = analysis;
  const { time } = incident.records;
  const bucketMs =
    given ?? BUCKETS_MS.find((ms) => ms * MOST_BUCKETS >= span[1] - span[0]) ?? BUCKETS_MS[BUCKETS_MS.length - 1];
  const facts = by.map((dimension): ((...request: Parameters<Fact>) => string | number) =>
    dimension === 'time'
      ? (record): number => Math.floor(time[record] / bucketMs) * bucketMs
      : factOf(dimension, analysis),
  );
  const list = requestListOf(analysis, basis);
  const root: Branch = { branches: undefined, tally: undefined };
  const tallies: Tally[] = [];
  /** For an entry with a latency, the id of its tally plus 1. */
  const tallyOf = new Uint32Array(list.length);
  const count = (entry: number): void => {
    const record = list.recordOf(entry);
    if (record < 0 || (where && !where(record))) return;
    const row = list.rowOf(entry);
    let branch = root;
    for (const fact of facts) {
      const value = fact(record, row);
      let below = (branch.branches ??= new Map<string | number, Branch>()).get(value);
      if (!below) branch.branches.set(value, (below = { branches: undefined, tally: undefined }));
      branch = below;
    }
    if (!branch.tally) {
      const values = facts.map((fact) => fact(record, row));
      branch.tally = {
        id: tallies.length,
        values,
        count: 0,
        timed: 0,
        failed: 0,
        rejected: 0,
        start: Infinity,
        end: -Infinity,
      };
      tallies.push(branch.tally);
    }
    const { tally } = branch;
    const status = list.statusOf(entry);
    tally.count++;
    if (status >= SERVER_ERROR) tally.failed++;
    else if (status >= 400) tally.rejected++;
    if (time[record] < tally.start) tally.start = time[record];
    if (time[record] > tally.end) tally.end = time[record];
    if (Number.isNaN(list.msOf(entry))) return;
    tally.timed++;
    tallyOf[entry] = tally.id + 1;
  };
  for (let from = 0; from < list.length; from += REQUESTS_PER_STEP) {
    yield from / list.length;
    for (let entry = from; entry < Math.min(list.length, from + REQUESTS_PER_STEP); entry++) count(entry);
  }
  const latencies = latenciesOf(list, tallyOf, tallies);
  const bucketOf = ({ start }: Group): number => (by.includes('time') ? Math.floor(start / bucketMs) : 0);
  const groups = tallies
    .map((tally) => groupOf(tally, latencies[tally.id], by, basis))
    .sort((a, b) => bucketOf(a) - bucketOf(b) || b.count - a.count);
  return { basis, by, bucketMs, groups };
}
