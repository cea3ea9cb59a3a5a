// A file as `tail -F` gives it: one text that only grows, through rotation and truncation.
import { open, type FileHandle } from 'node:fs/promises';
import type { TaskOptions } from '../base/tasks';
import { HEAD_BYTES } from '../input/limits';
import { Input, readText, type Contents } from '../service/input';
import { MAX_SOURCE_BYTES, tooManyBytes } from '../service/limits';
import { whyNotText } from '../service/scan';
import { failedReading, isUnchanged, statOf, TAIL_BYTES } from './file-input';
import { TemporaryFile } from './open-file';
import { FileSource } from './sources';

const CHUNK_BYTES = 2 ** 20;
const TEXT_LINE = /(?<=^|\n)[\t -~]{20}[^\0\n]*\n/g;

/** A place in the followed text at which the file started over. */
export interface Restart {
  offset: number;
  kind: 'rotated' | 'truncated' | 'filled with binary data';
}

/** All that has been read of the file. It is a copy, since truncation destroys the original. */
class Transcript {
  readonly restarts: Restart[] = [];
  private readonly copy = new TemporaryFile();
  readonly bytes = new FileSource(this.copy.use(), 0);
  private file: FileHandle | undefined;
  /** How much of the current file has been read, and the last bytes of that. */
  private taken = { size: 0, tail: Buffer.alloc(0) };

  async catchUp(path: string, signal?: AbortSignal): Promise<void> {
    const earlier = this.file;
    // The new file is opened first, so that nothing written to the old one before the rotation is missed.
    const latest = await open(path).catch((error: Error) => (earlier ? undefined : Promise.reject(error)));
    this.file = latest ?? earlier;
    try {
      if (earlier) await this.take(earlier, 'truncated', signal);
      if (latest && (await latest.stat()).ino !== (await earlier?.stat())?.ino)
        await this.take(latest, 'rotated', signal);
    } finally {
      if (latest) await earlier?.close();
    }
  }

  close(): void {
    this.bytes.close();
    void this.file?.close();
  }

  /** Copies what the file has gained. If it does not go on from what was read, it has started over. */
  private async take(file: FileHandle, kind: Restart['kind'], signal?: AbortSignal): Promise<void> {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    const readAt = async (offset: number, length: number): Promise<Buffer> =>
      buffer.subarray(0, (await file.read(buffer, 0, length, offset)).bytesRead);
    const { size, tail } = this.taken;
    if (!tail.equals(await readAt(size - tail.length, tail.length))) {
      this.restart(kind);
      this.taken = { size: 0, tail: Buffer.alloc(0) };
    }
    for (let chunk; (chunk = await readAt(this.taken.size, CHUNK_BYTES)).length > 0; signal?.throwIfAborted()) {
      const end = Buffer.concat([this.taken.tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
      this.taken = { size: this.taken.size + chunk.length, tail: end };
      this.append(this.bytes.size > 0 ? this.textOf(chunk) : chunk);
    }
  }

  /** Binary data would make all that was read before pass for a binary file, so only the lines of text in it are kept. */
  private textOf(chunk: Buffer): Buffer {
    if (!whyNotText('', chunk.toString('latin1', 0, HEAD_BYTES))) return chunk;
    const latest = this.restarts.at(-1);
    if (latest?.offset === this.bytes.size) latest.kind = 'filled with binary data';
    else this.restart('filled with binary data');
    return Buffer.from(chunk.toString('latin1').match(TEXT_LINE)?.join('') ?? '', 'latin1');
  }

  private restart(kind: Restart['kind']): void {
    const { bytes } = this;
    if (!bytes.readBuffer(bytes.size - 1, bytes.size).includes('\n')) this.append(Buffer.from('\n'));
    this.restarts.push({ offset: bytes.size, kind });
  }

  private append(chunk: Buffer): void {
    this.copy.write(chunk, this.bytes.size);
    this.bytes.size += chunk.length;
  }
}

export class FollowedInput extends Input {
  /** It can be read, but has had no record so far. */
  isWaiting = false;
  private stats = statOf(this.name);
  private transcript: Transcript | undefined;

  get size(): number {
    return this.stats?.size ?? 0;
  }

  get restarts(): readonly Restart[] {
    return this.transcript?.restarts ?? [];
  }

  override refresh(): boolean {
    const old = this.stats;
    this.stats = statOf(this.name);
    this.noteGone(this.stats === undefined);
    if (isUnchanged(old, this.stats)) return false;
    this.changed();
    return true;
  }

  override reset(): void {
    this.forget();
    super.reset();
  }

  protected async read(known: Contents | undefined, options: TaskOptions): Promise<Contents> {
    const { name } = this;
    const transcript = (this.transcript ??= new Transcript());
    try {
      if (this.size > MAX_SOURCE_BYTES) throw tooManyBytes(name);
      await transcript.catchUp(name, options.signal);
      const contents = await readText(name, transcript.bytes, known, options);
      const skipped = contents.skipped.find(({ reason }) => reason === 'emptyFile' || reason === 'otherFile');
      this.isWaiting = skipped !== undefined;
      if (skipped) skipped.problem += '; waiting for its first record';
      return contents;
    } catch (error) {
      if (transcript === this.transcript) this.forget();
      return failedReading(name, error, options);
    }
  }

  private forget(): void {
    this.transcript?.close();
    [this.transcript, this.isWaiting] = [undefined, false];
  }
}
