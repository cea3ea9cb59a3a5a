// The libraries that unpack.
import { buf as crc32 } from 'crc-32';
import { Unzip, UnzipInflate } from 'fflate';
import { on } from 'node:events';
import { pipeline, Readable } from 'node:stream';
import { ReadableStream as WebStream } from 'node:stream/web';
import { constants, createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import { XzReadableStream } from 'xz-decompress';
import { fromRandomAccessReaderPromise, getFileNameLowLevel, RandomAccessReader, type Entry } from 'yauzl';
import { ZSTDDecoder } from 'zstddec/stream';
import type { Chunks } from './chunks';

export interface Member {
  name: string;
  kind: 'file' | 'link' | 'encrypted' | 'otherMethod';
  /** As the archive declares it. */
  size: number;
  chunks: Chunks;
}

/** A push decoder unpacks all that it is given at once, so it is given little. */
const PUSH_BYTES = 1024;
const MOST_EMPTY_FRAMES = 1000;
const SYMBOLIC_LINK = 0o12;

async function* gunzipped(chunks: Chunks): Chunks {
  const gunzip = createGunzip({ chunkSize: 256 * 1024, flush: constants.Z_SYNC_FLUSH });
  pipeline(Readable.from(chunks), gunzip, () => undefined);
  // 'data' gives all that was unpacked before an error; the stream's own iterator would drop some.
  // Before Node 20.13 the limit has the second spelling.
  const options = { close: ['end'], highWaterMark: 4, highWatermark: 4 };
  try {
    for await (const [chunk] of on(gunzip, 'data', options)) yield chunk as Buffer;
  } finally {
    gunzip.destroy();
  }
}

async function* unxzed(chunks: Chunks): Chunks {
  const output = new XzReadableStream(WebStream.from(chunks) as ReadableStream<Uint8Array>);
  // Each chunk lies in the decoder's memory, and the stream reads ahead.
  for await (const chunk of output as unknown as AsyncIterable<Uint8Array>) yield Buffer.from(chunk);
}

async function* unzstded(_chunks: Chunks, file: Iterable<Buffer>): Chunks {
  const decoder = new ZSTDDecoder();
  await decoder.init();
  // On an error such as a wrong checksum, this library yields empty chunks forever instead of throwing.
  let idleSteps = 0;
  function* input(): Generator<Buffer> {
    for (const chunk of file) {
      idleSteps = 0;
      yield chunk;
    }
  }
  for (const data of decoder.decodeStreaming(input())) {
    idleSteps = data.length > 0 ? 0 : idleSteps + 1;
    if (idleSteps > MOST_EMPTY_FRAMES) throw new Error('it is corrupt, or its checksum is wrong');
    if (data.length > 0) yield Buffer.from(data.buffer, data.byteOffset, data.length);
  }
}

export const DECOMPRESSORS = { gzip: gunzipped, xz: unxzed, zstd: unzstded };

export async function* tarMembers(chunks: Chunks): AsyncGenerator<Member> {
  const tar = extract();
  pipeline(Readable.from(chunks), tar as unknown as NodeJS.WritableStream, () => undefined);
  for await (const entry of tar) {
    const { name, type, size = 0 } = entry.header;
    const rest = entry[Symbol.asyncIterator]() as AsyncIterator<Buffer, void>;
    // It has no `return`, since ending a member early would end the archive.
    const unclosable = { [Symbol.asyncIterator]: (): AsyncIterator<Buffer, void> => ({ next: () => rest.next() }) };
    // GNU tar's sparse members have no type here. Their holes are NUL bytes, and their data is all of the text.
    if (type === 'symlink' || type === 'link') yield { name, kind: 'link', size, chunks: unclosable };
    else if (type !== 'directory') yield { name, kind: 'file', size, chunks: unclosable };
    while (!(await rest.next()).done);
  }
}

class RangeReader extends RandomAccessReader {
  constructor(private readonly range: (from: number, to: number) => Chunks) {
    super();
  }

  override _readStreamForRange(from: number, to: number): Readable {
    return Readable.from(this.range(from, to), { objectMode: false });
  }
}

function kindOf(entry: Entry): Member['kind'] {
  if (entry.isEncrypted()) return 'encrypted';
  if (!entry.canDecodeFileData()) return 'otherMethod';
  return entry.externalFileAttributes >>> 28 === SYMBOLIC_LINK ? 'link' : 'file';
}

/** Undefined if the list of members at the zip's end is missing. */
export async function listZip(
  size: number,
  range: (from: number, to: number) => Chunks,
  limit: number,
): Promise<Member[] | undefined> {
  const options = { autoClose: false, decodeStrings: false };
  const zip = await fromRandomAccessReaderPromise(new RangeReader(range), size, options).catch(() => undefined);
  if (!zip) return undefined;
  const members: Member[] = [];
  for await (const entry of zip.eachEntry()) {
    const name = getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
    const chunks = (async function* (): Chunks {
      let checksum = 0;
      for await (const chunk of (await zip.openReadStreamPromise(entry)) as Chunks) {
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
      if (checksum >>> 0 !== entry.crc32) throw new Error('its checksum is wrong');
    })();
    if (
      !name.endsWith('/') &&
      members.push({ name, kind: kindOf(entry), size: entry.uncompressedSize, chunks }) > limit
    )
      break;
  }
  return members;
}

/** The members of a zip that is cut short, by the header before each. Throws at the cut. */
export async function* salvageZip(chunks: Chunks): AsyncGenerator<Member> {
  const events: (string | Buffer)[] = [];
  const unzip = new Unzip((file) => {
    events.push(file.name);
    file.ondata = (error, data): void => void (error ?? events.push(Buffer.from(data)));
    file.start();
  });
  unzip.register(UnzipInflate);
  async function* all(): AsyncGenerator<string | Buffer, void> {
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length; at += PUSH_BYTES) {
        unzip.push(chunk.subarray(at, at + PUSH_BYTES));
        yield* events.splice(0);
      }
    }
  }
  const stream = all();
  let next = await stream.next();
  async function* data(): Chunks {
    while (!(next = await stream.next()).done && typeof next.value !== 'string') yield next.value;
  }
  while (!next.done) {
    const start = next;
    if (typeof start.value === 'string' && !start.value.endsWith('/'))
      yield { name: start.value, kind: 'file', size: 0, chunks: data() };
    if (next === start || typeof next.value !== 'string') next = await stream.next();
  }
  throw new Error('unexpected end of file');
}
