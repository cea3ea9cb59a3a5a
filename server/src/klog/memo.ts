import { type Bytes, detached } from '../input/source';

const SLOTS = 2048;
const WAYS = 8;
const SAMPLES = 8;

/**
 * Remembers what a function gave for the ranges it saw lately. Logs repeat themselves, and a lookup here
 * reads a few bytes and compares once, where a Map would first hash the whole string.
 */
export class Memo<T> {
  private readonly slots: { key: Bytes; value: T }[][] = Array.from({ length: SLOTS }, () => []);

  constructor(private readonly compute: (text: Bytes) => T) {}

  get(text: Bytes, from: number, to: number): T {
    const length = to - from;
    const stride = (length / SAMPLES + 1) | 0;
    let hash = length;
    for (let at = to - 1; at >= from; at -= stride) hash = (hash * 31 + text.charCodeAt(at)) | 0;
    const slot = this.slots[hash & (SLOTS - 1)];
    const key = text.slice(from, to);
    for (let way = 0; way < slot.length; way++) if (slot[way].key === key) return slot[way].value;
    const kept = detached(key);
    const value = this.compute(kept);
    if (slot.unshift({ key: kept, value }) > WAYS) slot.pop();
    return value;
  }
}
