// Long work is a generator that yields the fraction that is done, so that whoever runs it can pause and cancel it.

/** How long work may run before other requests get their turn. */
const TURN_MS = 8;

export interface TaskOptions {
  signal?: AbortSignal;
  /** Gets the fraction that is done. */
  onProgress?: (done: number) => void;
}

/** Shared by all work, so that a thousand short tasks in a row pause as one long one does. */
let turnEndsAt = 0;

export async function pauseIfDue(): Promise<void> {
  if (performance.now() < turnEndsAt) return;
  await new Promise((resume) => setImmediate(resume));
  turnEndsAt = performance.now() + TURN_MS;
}

/** Runs work, pausing often enough that a server stays responsive and can cancel it. */
export async function runCooperatively<T>(
  work: Generator<number, T>,
  { signal, onProgress }: TaskOptions = {},
): Promise<T> {
  for (;;) {
    const next = work.next();
    if (next.done) return next.value;
    if (performance.now() < turnEndsAt) continue;
    onProgress?.(next.value);
    await pauseIfDue();
    signal?.throwIfAborted();
  }
}

export function runToEnd<T>(work: Generator<number, T>): T {
  for (;;) {
    const next = work.next();
    if (next.done) return next.value;
  }
}
