/** The map's value for the key. One that is missing is worked out and stored. */
export function getOrSet<K, T>(
  map: Pick<Map<K, T>, 'get'> & { set(key: K, value: T): unknown },
  key: K,
  make: () => T,
): T {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

/** Works out a value once for each object, and keeps it for as long as that object lives. */
export function cached<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const known = new WeakMap<K, T>();
  return (key) => getOrSet(known, key, () => compute(key));
}

/** The same for each small number, such as that of a name. */
export function remembered<T>(compute: (id: number) => T): (id: number) => T {
  const known: (T | undefined)[] = [];
  return (id) => (known[id] ??= compute(id));
}
