import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Bytes, LazyChunk, Sliceable, Source } from '../input/source';

class BufferText implements Sliceable {
  constructor(private readonly buffer: Buffer) {}

  slice(from: number, to: number): Bytes {
    return this.buffer.toString('latin1', from, to);
  }
}

function chunkIn(buffer: Buffer): LazyChunk {
  // One class of array everywhere keeps the scanner's code monomorphic.
  return { text: new BufferText(buffer), codes: new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.length) };
}

/** Text in memory, encoded once. */
export class TextSource implements Source {
  size = 0;
  private buffer: Buffer;

  constructor(content: string | Buffer) {
    this.buffer = typeof content === 'string' ? Buffer.from(content) : content;
    this.size = this.buffer.length;
  }

  read(from: number, to: number): Bytes {
    return this.buffer.toString('latin1', from, Math.min(to, this.size));
  }

  readChunk(from: number, to: number): LazyChunk {
    return chunkIn(this.buffer.subarray(from, Math.min(to, this.size)));
  }

  append(text: string): void {
    const needed = this.size + Buffer.byteLength(text);
    if (needed > this.buffer.length)
      this.buffer = Buffer.concat([this.buffer.subarray(0, this.size)], Math.ceil(needed * 1.5));
    this.size += this.buffer.write(text, this.size);
  }
}

/** Neighbouring records are asked for together, so a read takes at least this much. */
const BLOCK_BYTES = 16 * 1024;

/** A file that stays open, so that it can still be read after it is renamed or deleted. */
export class FileSource implements Source {
  size: number;
  private buffer = Buffer.allocUnsafe(BLOCK_BYTES);
  private chunkBuffer = Buffer.alloc(0);
  private held = { from: 0, to: 0 };
  private isClosed = false;

  constructor(readonly descriptor: number) {
    this.size = fstatSync(descriptor).size;
  }

  static open(path: string): FileSource {
    return new FileSource(openSync(path, 'r'));
  }

  read(from: number, end: number): Bytes {
    const { held } = this;
    const to = Math.min(end, this.size);
    if (to <= from) return '';
    if (from < held.from || to > held.to) {
      const length = Math.max(to - from, BLOCK_BYTES);
      if (length > this.buffer.length) this.buffer = Buffer.allocUnsafe(length);
      held.to = (held.from = from) + this.readInto(this.buffer.subarray(0, length), from);
    }
    return this.buffer.toString('latin1', from - held.from, Math.min(to, held.to) - held.from);
  }

  readChunk(from: number, to: number): LazyChunk {
    if (to - from > this.chunkBuffer.length) this.chunkBuffer = Buffer.allocUnsafeSlow(to - from);
    const buffer = this.chunkBuffer.subarray(0, to - from);
    return chunkIn(buffer.subarray(0, this.readInto(buffer, from)));
  }

  close(): void {
    if (!this.isClosed) closeSync(this.descriptor);
    this.isClosed = true;
  }

  private readInto(buffer: Buffer, from: number): number {
    // The descriptor's number may belong to another file by now.
    if (this.isClosed) throw new Error('the file is no longer open');
    return readSync(this.descriptor, buffer, 0, buffer.length, from);
  }
}
