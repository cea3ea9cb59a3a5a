import type { Slot } from '../kernel/memory';
import { slots } from './kernel-bindings';

const SIZE = 8192;

/**
 * Remembers what stretches of text were found to mean. Both methods go by the hash that is in the slot,
 * so the kernel must not be asked about another record between `get` and `set`.
 */
export class HashCache<T> {
  private readonly hashes = new Int32Array(2 * SIZE);
  private readonly values = new Array<T | undefined>(SIZE).fill(undefined);
  private count = 0;

  constructor(private readonly slot: Slot) {}

  get(): T | undefined {
    return this.values[this.place()];
  }

  /** When the table is half full, all is forgotten. */
  set(value: T): T {
    if (++this.count > SIZE / 2) {
      this.values.fill(undefined);
      this.count = 1;
    }
    const place = this.place();
    this.hashes[2 * place] = slots[this.slot];
    this.hashes[2 * place + 1] = slots[this.slot + 1];
    return (this.values[place] = value);
  }

  private place(): number {
    const { hashes, values } = this;
    const low = slots[this.slot];
    const high = slots[this.slot + 1];
    let place = low & (SIZE - 1);
    while (values[place] !== undefined && (hashes[2 * place] !== low || hashes[2 * place + 1] !== high))
      place = (place + 1) & (SIZE - 1);
    return place;
  }
}
