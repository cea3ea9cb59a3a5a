// Whether a stretch of a log stands in it twice, as when exports overlap.
import type { Incident } from './incident';

/** Goroutines' stamps cross by less than this. */
const JUMP_MS = 100;
const MAX_PROBES = 50;
/** One record can equal another by chance, to the microsecond. */
const STRETCH = 3;

/** Where the second copy begins. In one file the clock jumps back there; in merged files each record follows its twin. */
export function firstRepeatIn(incident: Incident): number | undefined {
  const { time, site, length } = incident.records;
  const isCopy = (record: number): boolean => {
    const twin = record < length ? time.lastIndexOf(time[record], record - 1) : -1;
    return twin >= 0 && incident.textOf(twin).text === incident.textOf(record).text;
  };
  const isStretch = (first: number, step: number): boolean =>
    Array.from({ length: STRETCH }, (_, i) => first + i * step).every(isCopy) &&
    time[first + (STRETCH - 1) * step] !== time[first];
  for (let record = 1, jumps = 0, ties = 0; record < length; record++) {
    const gap = time[record] - time[record - 1];
    if (gap > 0) continue;
    if (gap < -JUMP_MS && jumps++ < MAX_PROBES && isStretch(record, 1)) return record;
    const isTie = gap === 0 && site[record] === site[record - 1] && time[record + 1] === time[record + 2];
    if (isTie && ties++ < MAX_PROBES && isStretch(record, 2)) return record;
  }
  return undefined;
}
