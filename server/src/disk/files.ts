import { createReadStream, statSync } from 'node:fs';
import { basename } from 'node:path';
import { IndexedSource } from '../incident/indexed-source';
import { findRecord } from '../input/anchors';
import { HEAD_BYTES } from '../input/limits';
import { FileSource } from './sources';
import { type Chunks, needsSpooling, Spool } from './spool';
import { runCooperatively, type TaskOptions } from './tasks';
import { MAX_RECORDS, MAX_SEARCHED_BYTES, MAX_SOURCE_BYTES, noRecordsIn, UnreadableInputError } from './unreadable';

export const STANDARD_INPUT = '-';

/** Reads what the part's source has gained. */
export function* scan(part: IndexedSource): Generator<number, void> {
  const { bytes, scanner, index } = part;
  if (bytes.size > MAX_SOURCE_BYTES)
    throw new UnreadableInputError(
      part.name,
      'it is larger than the limit of 8 GiB; split it, or read a part with tail -c',
    );
  while (part.step()) {
    if (index.records.length === 0 && scanner.bytesRead > MAX_SEARCHED_BYTES && !scanner.isNewestFirst)
      throw noRecordsIn(part);
    if (index.records.length > MAX_RECORDS)
      throw new UnreadableInputError(part.name, 'it has more than the limit of 40 million records; split it');
    yield scanner.bytesRead / bytes.size;
  }
}

async function spooled(input: Chunks, signal: AbortSignal | undefined): Promise<Spool> {
  const spool = new Spool();
  try {
    for (const chunks = spool.fill(input); !(await chunks.next()).done;) {
      if (signal?.aborted) await chunks.return(undefined);
      signal?.throwIfAborted();
    }
    return spool;
  } catch (error) {
    spool.close();
    throw error;
  }
}

async function openSource(path: string, signal: AbortSignal | undefined): Promise<FileSource> {
  if (path === STANDARD_INPUT) return spooled(process.stdin, signal);
  const stats = statSync(path);
  if (stats.isDirectory()) throw new Error('this is a folder; name the files in it');
  if (stats.isFile()) {
    const file = FileSource.open(path);
    if (!needsSpooling(Buffer.from(file.read(0, 4), 'latin1'))) return file;
    file.close();
  }
  return spooled(createReadStream(path), signal);
}

/** A quick look at a file's start, for choosing among the files of a folder. */
export function looksLikeLog(path: string): boolean {
  try {
    if (!statSync(path).isFile()) return false;
    const file = FileSource.open(path);
    const head = file.read(0, HEAD_BYTES);
    file.close();
    return needsSpooling(Buffer.from(head.slice(0, 4), 'latin1'))
      ? /log|audit/i.test(basename(path))
      : findRecord(head) >= 0;
  } catch {
    return false;
  }
}

export interface FileIndex extends IndexedSource {
  readonly bytes: FileSource;
}

/** Reads a whole file, or throws a `Refusal`. The caller closes the part's source. */
export async function readFile(path: string, options: TaskOptions = {}, name = path): Promise<FileIndex> {
  let source: FileSource | undefined;
  try {
    source = await openSource(path, options.signal);
    const part = new IndexedSource(name, source);
    await runCooperatively(scan(part), options);
    if (part.index.records.length === 0) throw noRecordsIn(part);
    if (source instanceof Spool && source.isCut) part.index.skipped.note('cutArchive', source.size);
    return part as FileIndex;
  } catch (error) {
    source?.close();
    throw error instanceof UnreadableInputError || options.signal?.aborted
      ? error
      : new UnreadableInputError(name, error);
  }
}
