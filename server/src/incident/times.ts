// The moments of all records on one clock, by which they are merged.
import { Format, Kind } from '../records/records';
import type { IndexedSource } from './indexed-source';
import type { Zone } from './zone';

/** The times in UTC of a source's records from `first` on. Those that have none stay NaN. */
export function utcTimesOf(
  { index }: IndexedSource,
  first: number,
  yearsMs: number,
  zones: readonly Zone[],
): Float64Array {
  const { time, stream, length } = index.records;
  const converters = zones.map((zone, id) => (index.streams.all[id].hasTime ? zone.converter() : (): number => NaN));
  const times = new Float64Array(length - first);
  for (let record = first; record < length; record++)
    times[record - first] = converters[stream[record]](time[record] + yearsMs);
  return times;
}

export function hasOwnTimes({ index }: IndexedSource): boolean {
  return index.streams.all.every(({ hasTime, format }) => hasTime && format !== Format.State);
}

/**
 * Gives the records without a time a place among the others. An exit text goes before the next record of its section,
 * and a tool's line after the previous one. A dump's state goes at the end, and an Event's age counts back from there.
 */
export function placeUntimed(sources: readonly IndexedSource[], times: readonly Float64Array[]): void {
  if (sources.every(hasOwnTimes)) return;
  let [start, end, stated] = [Infinity, -Infinity, -Infinity];
  sources.forEach(({ index: { records } }, i) =>
    times[i].forEach((time, record) => {
      if (time > stated) stated = time;
      if (records.kind[record] === Kind.State) return;
      if (time < start) start = time;
      if (time > end) end = time;
    }),
  );
  const now = end > 0 ? end : stated > 0 ? stated : sources[0].index.records.time[0];
  sources.forEach(({ index: { records, streams, state } }, i) => {
    if (hasOwnTimes(sources[i])) return;
    const { kind, format, length } = records;
    const isBeside = (record: number, other: number): boolean =>
      other >= 0 &&
      other < length &&
      streams.all[records.stream[other]].section === streams.all[records.stream[record]].section &&
      kind[other] !== Kind.Event;
    const placed = times[i];
    for (let record = 0; record < length; record++)
      if (format[record] === Format.Tool && Number.isNaN(placed[record]) && isBeside(record, record - 1))
        placed[record] = placed[record - 1];
    for (let record = length - 1; record >= 0; record--) {
      if (kind[record] === Kind.State && (end > 0 || Number.isNaN(placed[record]))) placed[record] = now;
      else if (!Number.isNaN(placed[record])) continue;
      else if (kind[record] === Kind.Event) placed[record] = now - (state.facts.get(record)?.ageMs ?? 0);
      else if (isBeside(record, record + 1)) placed[record] = placed[record + 1];
      else placed[record] = end > 0 && format[record] !== Format.Tool ? start : now;
    }
  });
}
