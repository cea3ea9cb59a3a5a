// Puts the parts of a log on one clock: that of the first klog text among them.
import { isDated } from '../base/time';
import { auditIdsIn } from '../records/audit-id';
import { addYears, QUARTER_HOUR_MS, YEAR_MS } from '../records/clock';
import { Kind } from '../records/records';
import type { IndexedSource } from './indexed-source';

export interface Alignment {
  /** What to add to each part's times. */
  shifts: number[];
  isOffsetAssumed: boolean;
}

const MAX_IDS_TRIED = 10_000;
const MAX_PAIRS = 50;
/** A request's records lie within its timeout of each other. Those of a watch do not, and show no zone. */
const SAME_REQUEST_MS = 65_000;

/** The first pairs of records, one from each part, that have the same audit-id. */
export function sharedAuditIds(a: IndexedSource, b: IndexedSource): [number, number][] {
  const [ours, theirs] = [a.index.records, b.index.records];
  const wanted = new Map<number, number>();
  // The end is tried first, since audit logs rotate sooner than klog.
  for (let record = ours.length - 1; record >= 0 && wanted.size < MAX_IDS_TRIED; record--) {
    if (ours.auditHash[record] !== 0) wanted.set(ours.auditHash[record], record);
  }
  const pairs: [number, number][] = [];
  for (let record = 0; record < theirs.length && wanted.size > 0 && pairs.length < MAX_PAIRS; record++) {
    const own = wanted.get(theirs.auditHash[record]);
    if (own === undefined) continue;
    const [id, other] = [a.index.textOf(own), b.index.textOf(record)].map(({ text }) => auditIdsIn(text).at(0)?.id);
    if (id === other) pairs.push([own, record]);
  }
  return pairs;
}

/** The zone that the closest of these differences between two clocks shows. */
function zoneFrom(gaps: number[]): number | undefined {
  const zoneOf = (gap: number): number => Math.round(gap / QUARTER_HOUR_MS) * QUARTER_HOUR_MS;
  const errorOf = (gap: number): number => Math.abs(gap - zoneOf(gap));
  const best = gaps.toSorted((a, b) => errorOf(a) - errorOf(b)).at(0);
  return best !== undefined && errorOf(best) < SAME_REQUEST_MS ? zoneOf(best) : undefined;
}

/** JSON records and audit events are in UTC; klog text is in local time. */
function isUtc({ index: { records } }: IndexedSource): boolean {
  for (let record = 0; record < records.length; record++) {
    if (!records.isJson[record] && records.kind[record] !== Kind.Audit && records.kind[record] !== Kind.Dump)
      return false;
  }
  return true;
}

export function align(sources: readonly IndexedSource[], givenOffsetMs: number | undefined): Alignment {
  const starts = sources.map((source) => source.index.records.time[0]);
  const anchor = starts.find(isDated) ?? starts[0];
  const years = starts.map((start) =>
    isDated(start) ? 0 : addYears(start, Math.round((anchor - start) / YEAR_MS)) - start,
  );
  const utc = sources.map(isUtc);
  const shown = sources.map((source, i) => {
    if (utc[i] || source.index.clock.utcOffsetMs !== undefined) return utc[i] ? 0 : source.index.clock.utcOffsetMs;
    return zoneFrom(
      sources
        .filter((_, j) => utc[j])
        .flatMap((other) =>
          sharedAuditIds(source, other).map(
            ([own, theirs]) => source.index.records.time[own] + years[i] - other.index.records.time[theirs],
          ),
        ),
    );
  });
  // Logs that are read together come from machines that are set up alike.
  const usual = givenOffsetMs ?? shown.find((offset, i) => !utc[i] && offset !== undefined);
  const offsets = shown.map((offset) => offset ?? usual ?? 0);
  const reference = offsets[Math.max(0, utc.indexOf(false))];
  return {
    shifts: offsets.map((offset, i) => years[i] + reference - offset),
    isOffsetAssumed: usual === undefined && utc.includes(true) && shown.includes(undefined),
  };
}
