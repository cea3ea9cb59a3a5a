// Input that cannot be read in place (a pipe, gzip, UTF-16) goes to a private temporary file as UTF-8.
import { on } from 'node:events';
import { openSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { findRecord } from '../input/anchors';
import { FileSource } from './sources';
import { MAX_SEARCHED_BYTES, MAX_SOURCE_BYTES } from './unreadable';

export type Chunks = AsyncIterable<Buffer, void, undefined>;

const SIGNATURE_BYTES = 3;

function isGzip(head: Buffer): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

export function needsSpooling(head: Buffer): boolean {
  return isGzip(head) || getBOMEncoding(head) !== null;
}

/** The first bytes of a stream, and the whole stream again. */
async function peek(chunks: Chunks): Promise<[Buffer, Chunks]> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  for (let next; head.length < SIGNATURE_BYTES && !(next = await iterator.next()).done;)
    head = Buffer.concat([head, next.value]);
  async function* whole(): Chunks {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [head, whole()];
}

async function* unpacked(input: Chunks, onCut: () => void): Chunks {
  const [head, chunks] = await peek(input);
  if (!isGzip(head)) return yield* chunks;
  // Loaded only now, since a plain file's report is timed from the start of the process.
  const { constants, createGunzip } = await import('node:zlib');
  const gunzip = createGunzip({ chunkSize: 256 * 1024, flush: constants.Z_SYNC_FLUSH });
  pipeline(Readable.from(chunks), gunzip, () => undefined);
  // 'data' gives all that was unpacked before an error; the stream's own iterator would drop some.
  try {
    for await (const [chunk] of on(gunzip, 'data', { close: ['end'], highWaterMark: 4 })) yield chunk as Buffer;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'Z_BUF_ERROR') throw error;
    onCut();
  } finally {
    gunzip.destroy();
  }
}

async function* decoded(input: Chunks): Chunks {
  const [head, chunks] = await peek(input);
  const encoding = getBOMEncoding(head);
  if (!encoding) return yield* chunks;
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

/** An open file outlives its name, so not even a kill leaves it behind. */
function temporaryFile(): number {
  const path = join(tmpdir(), `klog-lens-${crypto.randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}

/** Its size stops at the last whole line until the input has ended. */
export class Spool extends FileSource {
  /** The gzip data stopped in the middle. */
  isCut = false;

  constructor() {
    super(temporaryFile());
  }

  /** Yields after each chunk that it has stored. */
  async *fill(input: Chunks): AsyncGenerator<void> {
    let [written, hasRecord] = [0, false];
    for await (const chunk of decoded(unpacked(input, () => (this.isCut = true)))) {
      for (let done = 0; done < chunk.length;)
        done += writeSync(this.descriptor, chunk, done, chunk.length - done, written + done);
      if (chunk.includes('\n')) this.size = written + chunk.lastIndexOf('\n') + 1;
      written += chunk.length;
      hasRecord ||= findRecord(chunk.toString('latin1')) >= 0;
      if (written > MAX_SOURCE_BYTES || (!hasRecord && written > MAX_SEARCHED_BYTES)) break;
      yield;
    }
    this.size = written;
  }
}
