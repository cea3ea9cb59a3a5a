// Something to read: a file, an archive, a pipe or an editor's buffer. It reads again only what has changed.
import { runCooperatively, type TaskOptions } from '../base/tasks';
import type { SkippedFile } from '../incident/incident';
import { IndexedSource } from '../incident/indexed-source';
import type { Source } from '../input/source';
import { scan } from './scan';

export interface Contents {
  sources: IndexedSource[];
  skipped: SkippedFile[];
  /** The sources were unpacked, so no editor can show them from the input itself. */
  isPacked: boolean;
}

let lastVersion = 0;

export abstract class Input {
  readonly id = ++lastVersion;
  /** Unique among all inputs, and new after each change. */
  version = this.id;
  /** How often its content was replaced. */
  resets = 0;
  /** Its file is no longer on disk. What was read of it may still be readable. */
  isGone = false;
  /** Its file got other content after it had been read. */
  wasReplaced = false;
  /** Stops the readings that are under way. It is large, and so is not kept between them. */
  private work: AbortController | undefined;
  private reading: { version: number; contents: Promise<Contents>; isDone: boolean } | undefined;
  /** The progress listeners of those who wait for the reading. */
  private readonly waiters = new Set<TaskOptions>();
  private readonly holds = new Set<Promise<unknown>>();

  /** `name` is what the user calls it. */
  constructor(readonly name: string) {}

  /** In bytes, for weighing progress. */
  abstract get size(): number;

  get isInUse(): boolean {
    return this.waiters.size + this.holds.size > 0;
  }

  /** Its contents as it is now. Rejects with an abort if it is reset meanwhile. A first reading stops when all who wait have cancelled. */
  async contents(options: TaskOptions = {}): Promise<Contents> {
    const isFirst = this.reading === undefined;
    if (this.reading?.version !== this.version) this.startReading();
    const reading = this.reading as NonNullable<Input['reading']>;
    if (reading.isDone) return reading.contents;
    const waiter = { ...options };
    const leave = (): void => {
      if (this.waiters.delete(waiter) && this.waiters.size === 0 && isFirst && !reading.isDone) this.reset();
    };
    this.waiters.add(waiter);
    options.signal?.addEventListener('abort', leave);
    try {
      return await reading.contents;
    } finally {
      options.signal?.removeEventListener('abort', leave);
      this.waiters.delete(waiter);
    }
  }

  /** Looks at its file again, if it has one. True if that has changed. */
  refresh(): boolean {
    return false;
  }

  /** Until `work` has settled, its sources neither grow nor close. */
  hold(work: Promise<unknown>): void {
    const held: Promise<unknown> = work.catch(() => undefined).then(() => this.holds.delete(held));
    this.holds.add(held);
  }

  /** Stops the reading that is under way. The next one starts from nothing. */
  reset(): void {
    const { reading } = this;
    this.work?.abort();
    this.work = undefined;
    this.reading = undefined;
    this.resets++;
    this.changed();
    void Promise.allSettled([reading?.contents, ...this.holds]).then(async () => {
      for (const source of (await reading?.contents.catch(() => undefined))?.sources ?? []) source.bytes.close?.();
    });
  }

  /** Gives it a new version, so that the next reading looks at it again. */
  protected changed(): void {
    this.version = ++lastVersion;
  }

  /** Notes whether its file is gone. True if that has changed. */
  protected noteGone(isGone: boolean): boolean {
    if (isGone === this.isGone) return false;
    this.isGone = isGone;
    this.changed();
    return true;
  }

  /** `known` is what it gave before it grew. Its sources are either taken further or closed. */
  protected abstract read(known: Contents | undefined, options: TaskOptions): Promise<Contents>;

  private startReading(): void {
    const { signal } = (this.work ??= new AbortController());
    const previous = this.reading?.contents.catch(() => undefined);
    const onProgress = (done: number): void => this.waiters.forEach((waiter) => waiter.onProgress?.(done));
    const read = async (): Promise<Contents> => {
      const known = await previous;
      if (known) await Promise.all(this.holds);
      try {
        signal.throwIfAborted();
        return await this.read(known, { signal, onProgress });
      } catch (error) {
        for (const source of known?.sources ?? []) source.bytes.close?.();
        throw error;
      } finally {
        reading.isDone = true;
        if (this.reading === reading) this.work = undefined;
      }
    };
    const reading = { version: this.version, contents: read(), isDone: false };
    this.reading = reading;
  }
}

/** Reads an input that is one text. The scan in `known` is resumed if it can be. */
export async function readText(
  name: string,
  bytes: Source,
  known: Contents | undefined,
  options: TaskOptions,
): Promise<Contents> {
  const earlier = known?.sources.at(0);
  const source = earlier?.bytes === bytes && earlier.canResume ? earlier : new IndexedSource(name, bytes);
  const skipped = await runCooperatively(scan(source), options);
  return { sources: skipped ? [] : [source], skipped: skipped ? [skipped] : [], isPacked: false };
}
