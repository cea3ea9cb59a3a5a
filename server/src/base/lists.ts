export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): T[][] {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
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
  const rows: number[] = [];
  for (const value of values)
    for (let row = used.indexOf(value, first); row >= 0; row = used.indexOf(value, row + 1)) rows.push(row);
  return values.length > 1 ? Array.from(Uint32Array.from(rows).sort()) : rows;
}
