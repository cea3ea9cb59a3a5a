import { type Bytes, detached } from '../input/source';

const SLOTS = 2048;
const WAYS = 16;
const SAMPLES = 12;
/** Up to here a loop compares sooner than a call into the engine does. */
const SHORT_BYTES = 40;

interface Entry<T> {
  key: Bytes;
  codes: Uint8Array;
  value: T;
  next: Entry<T> | undefined;
}

function startsWith(codes: Uint8Array, from: number, start: Uint8Array): boolean {
  for (let at = start.length - 1; at >= 0; at--) if (codes[from + at] !== start[at]) return false;
  return true;
}

/**
 * Remembers what a function gave for the ranges it saw lately. Logs repeat themselves, and a lookup here
 * reads a few bytes and compares once, where a Map would first hash the whole string.
 */
export class Memo<T> {
  private readonly slots = new Array<Entry<T> | undefined>(SLOTS).fill(undefined);

  constructor(private readonly compute: (text: Bytes) => T) {}

  get(text: Bytes, codes: Uint8Array, from: number, to: number): T {
    const length = to - from;
    const isShort = length <= SHORT_BYTES;
    const stride = isShort ? 8 : (length / SAMPLES) | 0;
    let hash = length;
    for (let at = to - 1; at >= from; at -= stride) hash = (hash * 31 + codes[at]) | 0;
    for (let entry = this.slots[hash & (SLOTS - 1)]; entry; entry = entry.next) {
      if (entry.key.length !== length) continue;
      if (isShort ? startsWith(codes, from, entry.codes) : entry.key === text.slice(from, to)) return entry.value;
    }
    return this.add(hash & (SLOTS - 1), detached(text.slice(from, to)), codes.slice(from, isShort ? to : from));
  }

  private add(slot: number, key: Bytes, codes: Uint8Array): T {
    const added = { key, codes, value: this.compute(key), next: this.slots[slot] };
    this.slots[slot] = added;
    let last: Entry<T> | undefined = added;
    for (let way = 1; way < WAYS; way++) last = last?.next;
    if (last) last.next = undefined;
    return added.value;
  }
}
