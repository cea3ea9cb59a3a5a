import { createReadStream, statSync, type Stats } from 'node:fs';
import { TooLargeError } from '../base/errors';
import type { TaskOptions } from '../base/tasks';
import { Input, readText, type Contents } from '../service/input';
import { skippedFile } from '../service/scan';
import { isEncoded, SIGNATURE_BYTES } from './chunks';
import { NamedFile } from './open-file';
import { FileSource } from './sources';
import { problemOf, Unpacker } from './unpacker';
import type { Bytes } from '../input/source';

/** The end of what was read is kept, to tell a file that grew from one that was emptied and has filled again. */
export const TAIL_BYTES = 256;

/** The part of `Stats` that is kept. The whole has four dates, and a bundle has thousands of files. */
export interface FileState extends Pick<Stats, 'ino' | 'size' | 'mtimeMs'> {
  isFile: boolean;
  isDirectory: boolean;
}

export function statOf(path: string): FileState | undefined {
  try {
    const stats = statSync(path);
    return {
      ino: stats.ino,
      size: stats.size,
      mtimeMs: stats.mtimeMs,
      isFile: stats.isFile(),
      isDirectory: stats.isDirectory(),
    };
  } catch {
    // Reading the file names the cause.
    return undefined;
  }
}

export function isUnchanged(old: FileState | undefined, now: FileState | undefined): boolean {
  return old?.ino === now?.ino && old?.size === now?.size && old?.mtimeMs === now?.mtimeMs;
}

/** The first bytes of a regular file that can be read. */
export function headOf(path: string, length: number): Buffer | undefined {
  const file = new NamedFile(path);
  try {
    return statSync(path).isFile() ? new FileSource(file, file.size).readBuffer(0, length) : undefined;
  } catch {
    // Reading the file names the cause.
    return undefined;
  } finally {
    file.close();
  }
}

/** A regular file whose bytes are its text. */
export function isPlainFile(path: string): boolean {
  const head = headOf(path, SIGNATURE_BYTES);
  return head !== undefined && !isEncoded(head);
}

/** A file that cannot be read is skipped, unless it is past a limit or the reading was cancelled. */
export function failedReading(name: string, error: unknown, { signal }: TaskOptions): Contents {
  if (error instanceof TooLargeError || signal?.aborted) throw error;
  return { sources: [], skipped: [skippedFile(name, 'unreadableFile', problemOf(error))], isPacked: false };
}

/** A file on disk: a log, a packed log or an archive. */
export class FileInput extends Input {
  private stats = statOf(this.name);
  override isGone = this.stats === undefined;
  /** Set while it is plain text that is read in place. */
  private inPlace: { bytes: FileSource; tail: Bytes } | undefined;

  /** Set while a copy of its text is held. */
  private isUnpacked = false;

  get size(): number {
    return this.stats?.size ?? 0;
  }

  override refresh(): boolean {
    const [old, now] = [this.stats, statOf(this.name)];
    const hasComeOrGone = this.noteGone(now === undefined);
    const { inPlace } = this;
    // A file that has gone stays readable, and may be the only copy of the evidence.
    if (isUnchanged(old, now) || (!now && (inPlace || this.isUnpacked))) return hasComeOrGone;
    const hasGrown =
      old && now && old.ino === now.ino && now.size > old.size && inPlace && inPlace.tail === tailOf(inPlace.bytes);
    this.stats = now;
    this.wasReplaced ||= !hasGrown && now !== undefined && (inPlace !== undefined || this.isUnpacked);
    if (hasGrown) this.changed();
    else this.reset();
    return true;
  }

  override reset(): void {
    [this.inPlace, this.isUnpacked] = [undefined, false];
    super.reset();
  }

  protected async read(known: Contents | undefined, options: TaskOptions): Promise<Contents> {
    const { name } = this;
    // A packed file gets here only if it is gone, or is back unchanged.
    if (known && this.isUnpacked) return known;
    let [bytes, keepsFile] = [this.inPlace?.bytes, false];
    this.inPlace = undefined;
    try {
      if (this.stats && !this.stats.isFile) return await new Unpacker(name, options).read(createReadStream(name));
      if (bytes) bytes.size = Math.max(bytes.size, this.size);
      else {
        for (const source of known?.sources ?? []) source.bytes.close?.();
        const file = new NamedFile(name);
        bytes = new FileSource(file, file.size);
      }
      const head = bytes.readBuffer(0, SIGNATURE_BYTES);
      if (isEncoded(head)) {
        const unpacked = await new Unpacker(name, options).read(bytes);
        this.isUnpacked = unpacked.sources.length > 0 && !options.signal?.aborted;
        return unpacked;
      }
      const contents = await readText(name, bytes, known, options);
      keepsFile = contents.sources.length > 0;
      if (keepsFile && !options.signal?.aborted) this.inPlace = { bytes, tail: tailOf(bytes) };
      return contents;
    } catch (error) {
      return failedReading(name, error, options);
    } finally {
      if (!keepsFile) bytes?.close();
    }
  }
}

/** As a string, since a small buffer keeps all of Node's pool of 8 KiB alive. */
function tailOf(bytes: FileSource): Bytes {
  return bytes.readBuffer(Math.max(0, bytes.size - TAIL_BYTES), bytes.size).toString('latin1');
}
