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

/** Last words without a time came before what follows them in their section. A dump's state is how things stood at the end. */
export function placeUntimed(sources: readonly IndexedSource[], times: readonly Float64Array[]): void {
  if (sources.every(hasOwnTimes)) return;
  let [start, end] = [Infinity, -Infinity];
  sources.forEach(({ index: { records } }, i) =>
    times[i].forEach((time, record) => {
      if (records.kind[record] === Kind.State) return;
      if (time < start) start = time;
      if (time > end) end = time;
    }),
  );
  sources.forEach(({ index: { records, streams } }, i) => {
    if (hasOwnTimes(sources[i])) return;
    const sectionOf = (record: number): string => streams.all[records.stream[record]].section;
    for (let record = records.length - 1; record >= 0; record--) {
      const hasNext = record + 1 < records.length && sectionOf(record + 1) === sectionOf(record);
      const own = times[i][record];
      if (records.kind[record] === Kind.State && end > 0) times[i][record] = end;
      else if (Number.isNaN(own))
        times[i][record] = hasNext ? times[i][record + 1] : end > 0 ? start : records.time[record];
    }
  });
}
