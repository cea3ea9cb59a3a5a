import { detached, type Bytes, type Sliceable } from '../input/source';

const SLOTS = 2048;
const SAMPLES = 8;
/** When the keys fill this, all is forgotten. */
const KEY_BYTES = 128 * 1024;
const MAX_KEY_BYTES = KEY_BYTES / 32;
const WAYS = 8;
const WORD_BYTES = 8;

let latest: Uint8Array = new Uint8Array();
let view: DataView = new DataView(latest.buffer);

/** Callers work through one chunk at a time, so only the latest view is kept. */
function wordsOf(codes: Uint8Array): DataView {
  if (codes !== latest) view = new DataView((latest = codes).buffer, codes.byteOffset, codes.length);
  return view;
}

/** A double is the widest value that the engine loads without allocating. Bytes that spell NaN count as different. */
function areSame(a: DataView, inA: number, b: DataView, inB: number, length: number): boolean {
  for (let at = length - WORD_BYTES; at > 0; at -= WORD_BYTES)
    if (a.getFloat64(inA + at, true) !== b.getFloat64(inB + at, true)) return false;
  return a.getFloat64(inA, true) === b.getFloat64(inB, true);
}

interface Entry<T> {
  /** Where its key lies among the keys. */
  at: number;
  length: number;
  value: T;
  next: Entry<T> | undefined;
}

/**
 * Remembers what a function gave for the ranges it saw lately. Logs repeat themselves, and a lookup here
 * reads a few bytes and compares once, where a Map would first need a string and then hash all of it.
 */
export class Memo<T> {
  private readonly slots = new Array<Entry<T> | undefined>(SLOTS).fill(undefined);
  private keys = new Uint8Array(MAX_KEY_BYTES);
  private keyWords = new DataView(this.keys.buffer);
  private used = 0;
  private readonly byText = new Map<Bytes, T>();

  constructor(private readonly compute: (text: Bytes) => T) {}

  get(text: Sliceable, codes: Uint8Array, from: number, to: number): T {
    const length = to - from;
    if (length < WORD_BYTES) return this.ofText(text.slice(from, to));
    const words = wordsOf(codes);
    const stride = 4 + ((length / SAMPLES) | 0);
    let hash = length;
    for (let at = to - 4; at >= from; at -= stride) hash = Math.imul(hash ^ words.getInt32(at, true), 0x9e3779b1);
    const slot = (hash >>> 21) & (SLOTS - 1);
    for (let entry = this.slots[slot]; entry !== undefined; entry = entry.next)
      if (entry.length === length && areSame(words, from, this.keyWords, entry.at, length)) return entry.value;
    return this.add(slot, text.slice(from, to), codes.subarray(from, to));
  }

  /** For a key that is no range of a chunk. */
  ofText(key: Bytes): T {
    const { byText } = this;
    if (byText.has(key)) return byText.get(key) as T;
    if (byText.size === SLOTS) byText.clear();
    const kept = detached(key);
    const value = this.compute(kept);
    if (key.length <= MAX_KEY_BYTES) byText.set(kept, value);
    return value;
  }

  private add(slot: number, key: Bytes, codes: Uint8Array): T {
    const { length } = codes;
    const value = this.compute(detached(key));
    if (length > MAX_KEY_BYTES) return value;
    if (this.used + length > this.keys.length) {
      // It starts small, since a bundle has thousands of short logs.
      if (this.keys.length < KEY_BYTES) this.keyWords = new DataView((this.keys = new Uint8Array(KEY_BYTES)).buffer);
      this.slots.fill(undefined);
      this.used = 0;
    }
    this.keys.set(codes, this.used);
    let last: Entry<T> | undefined = (this.slots[slot] = { at: this.used, length, value, next: this.slots[slot] });
    this.used += length;
    for (let way = 1; way < WAYS; way++) last = last?.next;
    if (last) last.next = undefined;
    return value;
  }
}
