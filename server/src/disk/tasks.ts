import { setImmediate as nextTurn } from 'node:timers/promises';

/** How long work may run before other requests get their turn. */
const TURN_MS = 8;

export interface TaskOptions {
  signal?: AbortSignal;
  /** Gets the fraction that is done. */
  onProgress?: (done: number) => void;
}

/** Runs work that yields its progress, pausing often enough that a server stays responsive and can cancel it. */
export async function runCooperatively<T>(
  work: Generator<number, T>,
  { signal, onProgress }: TaskOptions = {},
): Promise<T> {
  for (let paused = performance.now(); ;) {
    const next = work.next();
    if (next.done) return next.value;
    if (performance.now() - paused < TURN_MS) continue;
    onProgress?.(next.value);
    await nextTurn();
    signal?.throwIfAborted();
    paused = performance.now();
  }
}
