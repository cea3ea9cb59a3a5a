import type { Bytes } from '../input/source';
import { kernel, load } from './bindings/kernel';
import { SCRATCH } from './kernel/memory';

const MAX_BYTES = 100;

/** Milliseconds of a Go duration such as `1m2.5s` or `13.354µs`, read until a byte that cannot belong. NaN if none. */
export function durationOf(text: Bytes): number {
  load(text.slice(0, MAX_BYTES));
  return kernel.durationAt(SCRATCH);
}
