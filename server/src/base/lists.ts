export function addTo<K, T>(lists: Map<K, T[]>, key: K, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): T[][] {
  const groups = new Map<K, T[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return [...groups.values()];
}

/** As `groupBy`, with the largest group first. Ties go to the earlier. */
export function byFrequency<T, K>(items: Iterable<T>, keyOf: (item: T) => K): T[][] {
  return groupBy(items, keyOf).sort((a, b) => b.length - a.length);
}

/** The last item of a list that is not empty. */
export function lastOf<T>(items: readonly T[]): T {
  return items[items.length - 1];
}

/** As `flat`, which takes ten times as long. A finding can have a million records. */
export function concatenated<T>(lists: readonly (readonly T[])[]): T[] {
  let all: T[] = [];
  // A call takes only so many arguments.
  for (let i = 0; i < lists.length; i += 20_000) all = all.concat(...lists.slice(i, i + 20_000));
  return all;
}

/** Lists of records or rows, each in order, as one. */
export function sortedTogether(lists: readonly (readonly number[])[]): number[] {
  if (lists.length === 1) return lists[0].slice();
  const starts = runningTotals(lists.map(({ length }) => length));
  const all = new Uint32Array(starts[lists.length]);
  lists.forEach((list, i) => all.set(list, starts[i]));
  all.sort();
  // `Array.from` is several times slower.
  const sorted = new Array<number>(all.length);
  for (let i = 0; i < all.length; i++) sorted[i] = all[i];
  return sorted;
}

/** The `limit` items with the largest keys, largest first, without sorting the rest. Ties go to the earlier. */
export function largest<T>(items: readonly T[], limit: number, keyOf: (item: T) => number): T[] {
  const keys = new Float64Array(items.length);
  for (let i = 0; i < items.length; i++) keys[i] = keyOf(items[i]);
  let kept: number[] = [];
  let least = -Infinity;
  const trim = (): number[] => kept.sort((a, b) => keys[b] - keys[a] || a - b).slice(0, limit);
  for (let i = 0; i < items.length; i++) {
    if (keys[i] <= least || kept.push(i) < 2 * limit + 16) continue;
    kept = trim();
    least = keys[kept[kept.length - 1]];
  }
  return trim().map((i) => items[i]);
}

/** Where a column holds one of the values, from `first` up to `end`. For rare values the engine's search beats any loop. */
export function rowsWith(
  column: Uint8Array | Uint16Array | Uint32Array,
  values: readonly number[],
  first: number,
  end: number,
): number[] {
  const used = column.subarray(0, end);
  const rowsOf = (value: number): number[] => {
    const rows: number[] = [];
    for (let row = used.indexOf(value, first); row >= 0; row = used.indexOf(value, row + 1)) rows.push(row);
    return rows;
  };
  return sortedTogether(values.map(rowsOf));
}

/** For each path, as much of its end as tells it from the others. */
export function shortestTails(paths: readonly string[]): string[] {
  const tails: (string | undefined)[] = [];
  for (const length of [1, 2, 3, 4]) {
    const candidates = paths.map((path) => path.split(/[\\/]/).slice(-length).join('/'));
    for (const same of groupBy(candidates.keys(), (i) => candidates[i]))
      if (same.length === 1) tails[same[0]] ??= candidates[same[0]];
  }
  return paths.map((path, i) => tails[i] ?? path);
}

/** At most `limit` of the items, evenly spread. */
export function evenSample<T>(all: readonly T[], limit: number): T[] {
  const stride = Math.max(1, Math.ceil(all.length / limit));
  const sample: T[] = [];
  for (let i = 0; i < all.length; i += stride) sample.push(all[i]);
  return sample;
}

/** Where each of several lists begins if they stand one after another, and then where the last ends. */
export function runningTotals(lengths: readonly number[]): number[] {
  const totals = [0];
  for (const length of lengths) totals.push(totals[totals.length - 1] + length);
  return totals;
}

/** Orders by the first key that differs, the largest first. */
export function descendingBy<T>(...keys: ((item: T) => number | boolean)[]): (a: T, b: T) => number {
  return (a, b) => keys.reduce((order, keyOf) => order || Number(keyOf(b)) - Number(keyOf(a)), 0);
}
