import type { Records } from '../records/records';

/**
 * The time that records are sorted by. Stamps step backwards between neighbouring lines, so within a process
 * the order in which it wrote them is kept.
 */
export function sortTimes({ time, process, length }: Records): Float64Array {
  const latest = new Float64Array(2 ** 16);
  const times = new Float64Array(length);
  for (let record = 0; record < length; record++) {
    times[record] = latest[process[record]] = Math.max(latest[process[record]], time[record]);
  }
  return times;
}

/** The indexes of `keys` in rising order. Equal keys keep their order. */
export function orderBy(keys: Float64Array): Uint32Array {
  const order = new Uint32Array(keys.length);
  let isSorted = true;
  for (let i = 1; i < keys.length; i++) {
    order[i] = i;
    isSorted &&= keys[i - 1] <= keys[i];
  }
  return isSorted ? order : order.sort((a, b) => keys[a] - keys[b] || a - b);
}
