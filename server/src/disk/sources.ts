import type { Bytes, Source } from '../input/source';
import type { OpenFile } from './open-file';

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

  readInto(target: Uint8Array, from: number): number {
    return this.buffer.copy(target, 0, from, this.size);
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
const USUAL_BLOCKS = 64;
/** Files that overlap in time are read in turns, and each then needs a block of its own. */
const MOST_BLOCKS = 2048;
/** A file counts as read in turns once it has lost its block this often. */
const LOSSES_BEFORE_OWN_BLOCK = 32;

interface Block {
  owner: FileSource | undefined;
  buffer: Buffer;
  from: number;
  to: number;
}

// All sources share these, since a bundle has thousands and only a few are read at a time.
const blocks: Block[] = [];
let blocksTaken = 0;

/** A file this short is kept whole, up to so much in all. Thousands cannot stay open, and are read in turns. */
const SHORT_FILE_BYTES = 4096;
const MOST_KEPT_BYTES = 2 ** 25;
let keptBytes = 0;

/** A stretch of a file. */
export class FileSource implements Source {
  private block: Block | undefined;
  private losses = 0;
  private whole: Bytes = '';

  constructor(
    private readonly file: OpenFile,
    public size: number,
    private readonly start = 0,
  ) {}

  read(from: number, end: number): Bytes {
    const to = Math.min(end, this.size);
    if (to <= from) return '';
    if (to > this.whole.length && this.size <= SHORT_FILE_BYTES && keptBytes < MOST_KEPT_BYTES)
      this.keep(this.readBuffer(0, this.size).toString('latin1'));
    if (to <= this.whole.length) return this.whole.slice(from, to);
    if (to - from > BLOCK_BYTES) return this.readBuffer(from, to).toString('latin1');
    const block = this.block?.owner === this ? this.block : this.takeBlock();
    if (from < block.from || to > block.to) block.to = (block.from = from) + this.readInto(block.buffer, from);
    return block.buffer.toString('latin1', from - block.from, Math.min(to, block.to) - block.from);
  }

  /** The bytes as they are now, in a buffer of their own. */
  readBuffer(from: number, to: number): Buffer {
    const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(to, this.size) - from));
    return buffer.subarray(0, this.readInto(buffer, from));
  }

  close(): void {
    this.keep('');
    this.file.close();
  }

  readInto(buffer: Uint8Array, from: number): number {
    return this.file.read(buffer.subarray(0, Math.max(0, this.size - from)), this.start + from);
  }

  private keep(whole: Bytes): void {
    keptBytes += whole.length - this.whole.length;
    this.whole = whole;
  }

  private takeBlock(): Block {
    const isShort = blocks.length < (++this.losses > LOSSES_BEFORE_OWN_BLOCK ? MOST_BLOCKS : USUAL_BLOCKS);
    const block = (blocks[isShort ? blocks.length : blocksTaken++ % blocks.length] ??= {
      owner: this,
      buffer: Buffer.allocUnsafeSlow(BLOCK_BYTES),
      from: 0,
      to: 0,
    });
    return (this.block = Object.assign(block, { owner: this, from: 0, to: 0 }));
  }
}
