import type { Slot } from '../kernel/memory';
import { slots } from './kernel-bindings';

/** It starts small, since a bundle has thousands of short logs. */
const FIRST_SIZE = 256;
const MAX_SIZE = 8192;

/**
 * Remembers what stretches of text were found to mean. Both methods go by the hash that is in the slot,
 * so the kernel must not be asked about another record between `get` and `set`.
 */
export class HashCache<T> {
  private size = FIRST_SIZE;
  private hashes = new Int32Array(2 * FIRST_SIZE);
  private values = new Array<T | undefined>(FIRST_SIZE).fill(undefined);
  private count = 0;

  constructor(private readonly slot: Slot) {}

  get(): T | undefined {
    return this.values[this.place()];
  }

  /** When the table is half full, all is forgotten. */
  set(value: T): T {
    if (++this.count > this.size / 2) {
      this.size = MAX_SIZE;
      this.hashes = new Int32Array(2 * MAX_SIZE);
      this.values = new Array<T | undefined>(MAX_SIZE).fill(undefined);
      this.count = 1;
    }
    const place = this.place();
    this.hashes[2 * place] = slots[this.slot];
    this.hashes[2 * place + 1] = slots[this.slot + 1];
    return (this.values[place] = value);
  }

  private place(): number {
    const { hashes, values, size } = this;
    const low = slots[this.slot];
    const high = slots[this.slot + 1];
    let place = low & (size - 1);
    while (values[place] !== undefined && (hashes[2 * place] !== low || hashes[2 * place + 1] !== high))
      place = (place + 1) & (size - 1);
    return place;
  }
}
