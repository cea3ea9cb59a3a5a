import { detached, type Bytes } from '../input/source';

/** When it has this many keys, all is forgotten. */
const MAX_KEYS = 4096;
const MAX_KEY_BYTES = 4096;

/** Remembers what a function gave for the texts it saw lately. */
export class Memo<T> {
  private readonly known = new Map<Bytes, T>();

  constructor(private readonly compute: (text: Bytes) => T) {}

  ofText(key: Bytes): T {
    const { known } = this;
    if (known.has(key)) return known.get(key) as T;
    if (known.size === MAX_KEYS) known.clear();
    const kept = detached(key);
    const value = this.compute(kept);
    if (key.length <= MAX_KEY_BYTES) known.set(kept, value);
    return value;
  }
}
