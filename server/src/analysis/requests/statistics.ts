// Counts and latencies of requests, by group.
import quickselect from 'quickselect';
import { runningTotals } from '../../base/lists';
import { roundedMs } from '../../base/time';
import { stamp } from '../../base/words';
import { CallFailure } from '../../components/terms';
import { detached } from '../../input/source';
import { FIRST_CAPACITY, Table } from '../../records/table';
import type { Analysis } from '../analysis';
import { factOf, FACTS } from './facts';
import { Ledger } from './ledger';

/** Requests can be grouped by these, by another key of a query, or by a field of their records. */
export const DIMENSIONS = [...Object.keys(FACTS), 'time'];

/** Which records the figures come from. Trace blocks show only the slow requests. */
export type Basis = 'audit' | 'access' | 'traces';

export interface Group {
  key: Partial<Record<string, string | number | null>>;
  count: number;
  /** Requests with a status from 500, or a failed step. */
  failed: number;
  /** Requests with a status from 400 to 499. */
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
  by: string[];
  bucketMs: number;
  /** The largest first, or in the order of time. */
  groups: Group[];
}

interface Grouping {
  by: string[];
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

/** The requests of an incident, each once. `recordOf` gives -1 for an entry that is not counted. */
interface RequestList {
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

/** A row for each group. */
class Tallies extends Table {
  count = new Uint32Array(FIRST_CAPACITY);
  failed = new Uint32Array(FIRST_CAPACITY);
  rejected = new Uint32Array(FIRST_CAPACITY);
  /** How many of its requests have a latency. */
  timed = new Uint32Array(FIRST_CAPACITY);
  start = new Float64Array(FIRST_CAPACITY);
  end = new Float64Array(FIRST_CAPACITY);

  note(tally: number, time: number, status: number): void {
    if (this.count[tally]++ === 0 || time < this.start[tally]) this.start[tally] = time;
    if (time > this.end[tally]) this.end[tally] = time;
    if (status >= SERVER_ERROR) this.failed[tally]++;
    else if (status >= 400) this.rejected[tally]++;
  }
}

type Value = string | number;
/** By a request's value in one dimension: the branch for the next dimension, or after the last its tally. */
type Branch = Map<Value, Branch | number>;

/** Gives each group's latencies. They share one array, so exact percentiles cost only a few bytes a request. */
function latenciesOf(list: RequestList, tallyOf: Uint32Array, tallies: Tallies): (tally: number) => Float32Array {
  const { timed, length } = tallies;
  const next = runningTotals(Array.from(timed.subarray(0, length)));
  const all = new Float32Array(next[length]);
  for (let entry = 0; entry < list.length; entry++)
    if (tallyOf[entry] > 0) all[next[tallyOf[entry] - 1]++] = list.msOf(entry);
  return (tally) => all.subarray(next[tally] - timed[tally], next[tally]);
}

function shown(value: Value, dimension: string): Value | null {
  if (typeof value === 'number') return stamp(value);
  return value === '' ? null : dimension === 'status' ? Number(value) : value;
}

function groupOf(tallies: Tallies, tally: number, key: Group['key'], ms: Float32Array, basis: Basis): Group {
  const rounded = (value: number): number | null => (ms.length > 0 ? roundedMs(value) : null);
  const atRank = (share: number): number | null => {
    if (basis === 'traces' || ms.length === 0) return null;
    const rank = Math.ceil(share * ms.length) - 1;
    quickselect(ms as unknown as number[], rank);
    return rounded(ms[rank]);
  };
  let [totalMs, maxMs] = [0, 0];
  for (let i = 0; i < ms.length; i++) {
    totalMs += ms[i];
    maxMs = Math.max(maxMs, ms[i]);
  }
  return {
    key,
    count: tallies.count[tally],
    failed: tallies.failed[tally],
    rejected: tallies.rejected[tally],
    p50Ms: atRank(0.5),
    p99Ms: atRank(0.99),
    maxMs: rounded(maxMs),
    totalMs: rounded(totalMs),
    start: tallies.start[tally],
    end: tallies.end[tally],
  };
}

export function* statisticsOf(analysis: Analysis, grouping: Grouping): Generator<number, Statistics> {
  const { by, where, bucketMs: given, basis = basisOf(analysis) } = grouping;
  const { span, incident } = analysis;
  const { time } = incident.records;
  const bucketMs =
    given ?? BUCKETS_MS.find((ms) => ms * MOST_BUCKETS >= span[1] - span[0]) ?? BUCKETS_MS[BUCKETS_MS.length - 1];
  const bucketStartOf = (record: number): number => Math.floor(time[record] / bucketMs) * bucketMs;
  const facts = by.map((dimension) => (dimension === 'time' ? bucketStartOf : factOf(dimension, analysis)));
  const list = requestListOf(analysis, basis);
  const root: Branch = new Map();
  const tallies = new Tallies();
  const keys: Group['key'][] = [];
  const values: Value[] = by.map(() => '');
  const tallyFor = (record: number, row: number): number => {
    let found: Branch | number = root;
    for (let i = 0; typeof found !== 'number'; i++) {
      const branch: Branch = found;
      const value = (values[i] = i < facts.length ? facts[i](record, row) : '');
      const known = branch.get(value);
      found = known ?? (i + 1 < facts.length ? new Map() : tallies.add());
      if (known === undefined) branch.set((values[i] = typeof value === 'string' ? detached(value) : value), found);
    }
    keys[found] ??= Object.fromEntries(by.map((dimension, i) => [dimension, shown(values[i], dimension)]));
    return found;
  };
  /** For an entry with a latency, the id of its tally plus 1. */
  const tallyOf = new Uint32Array(list.length);
  const count = (entry: number): void => {
    const record = list.recordOf(entry);
    if (record < 0 || (where && !where(record))) return;
    const tally = tallyFor(record, list.rowOf(entry));
    tallies.note(tally, time[record], list.statusOf(entry));
    if (Number.isNaN(list.msOf(entry))) return;
    tallies.timed[tally]++;
    tallyOf[entry] = tally + 1;
  };
  for (let from = 0; from < list.length; from += REQUESTS_PER_STEP) {
    yield from / list.length;
    for (let entry = from; entry < Math.min(list.length, from + REQUESTS_PER_STEP); entry++) count(entry);
  }
  const latencies = latenciesOf(list, tallyOf, tallies);
  const bucketOf = ({ start }: Group): number => (by.includes('time') ? Math.floor(start / bucketMs) : 0);
  const groups = keys
    .map((key, tally) => groupOf(tallies, tally, key, latencies(tally), basis))
    .sort((a, b) => bucketOf(a) - bucketOf(b) || b.count - a.count);
  return { basis, by, bucketMs, groups };
}
