// Streams of bytes, and what their first bytes say they are.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { pauseIfDue } from '../base/tasks';
import type { FileSource } from './sources';

export type Chunks = AsyncIterable<Buffer, void, undefined>;
export type Packing = 'gzip' | 'xz' | 'zstd' | 'zip' | 'tar';

const TAR_MAGIC_AT = 257;
export const SIGNATURE_BYTES = TAR_MAGIC_AT + 'ustar'.length;
const CHUNK_BYTES = 256 * 1024;
const SIGNATURES: [Packing, string][] = [
  ['gzip', '\x1f\x8b'],
  ['xz', '\xfd7zXZ\0'],
  ['zstd', '\x28\xb5\x2f\xfd'],
  ['zstd', '\x50\x2a\x4d\x18'], // pzstd begins with a frame to skip
  ['zip', 'PK\x03\x04'],
  ['zip', 'PK\x05\x06'], // one without members
];

export function packingOf(head: Buffer): Packing | undefined {
  const text = head.toString('latin1', 0, SIGNATURE_BYTES);
  const isTar = text.startsWith('ustar', TAR_MAGIC_AT) && text.includes('\0');
  return isTar ? 'tar' : SIGNATURES.find(([, signature]) => text.startsWith(signature))?.[0];
}

/** The first bytes of a stream, and the whole stream again. A line of text is enough, so that a slow pipe is not waited for. */
export async function peek(chunks: Chunks): Promise<[Buffer, Chunks]> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  const isEnough = (): boolean => head.length >= SIGNATURE_BYTES || (head.includes('\n') && !head.includes(0));
  for (let next; !isEnough() && !(next = await iterator.next()).done;) head = Buffer.concat([head, next.value]);
  async function* whole(): Chunks {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return [head, whole()];
}

export async function* asUtf8(input: Chunks): Chunks {
  const [head, chunks] = await peek(input);
  const encoding = getBOMEncoding(head);
  if (!encoding) return yield* chunks;
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

/** `onRead` gets how far the reading has come. */
export function* buffersOf(
  source: FileSource,
  from = 0,
  to = source.size,
  onRead?: (at: number) => void,
): Generator<Buffer> {
  for (let at = from; at < to; at += CHUNK_BYTES) {
    onRead?.(at);
    yield source.readBuffer(at, Math.min(to, at + CHUNK_BYTES));
  }
}

/** The same, with pauses for other work. */
export async function* chunksOf(...range: Parameters<typeof buffersOf>): Chunks {
  for (const buffer of buffersOf(...range)) {
    await pauseIfDue();
    yield buffer;
  }
}

/** Whether a file that starts with these bytes has to be unpacked or decoded. */
export function isEncoded(head: Buffer): boolean {
  return packingOf(head) !== undefined || getBOMEncoding(head) !== null;
}
