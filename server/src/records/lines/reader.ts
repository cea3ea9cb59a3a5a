import type { Anchors } from '../../input/anchors';
import { Char } from '../../input/char';
import { findLayout, type Layout } from '../../input/layout';
import { HEAD_BYTES, MAX_RECORD_BYTES } from '../../input/limits';
import { withLineFeeds, type Positions } from '../../input/positions';
import type { Source } from '../../input/source';
import { codes, kernel, slots, textAt } from '../bindings/kernel';
import { NONE, Slot } from '../kernel/memory';
import { Buffered } from './buffered';
import type { LineSink } from './line';
import { rowEndOf, type RowEnd } from './rows';
import { cutOfLongLine } from './seams';
import { Unwrapper } from './unwrapper';

/** Small enough to stay in the processor's cache and in the engine's young generation. */
export const CHUNK_BYTES = 120 * 1024;

/** Reads a source chunk by chunk and hands its rows to the unwrapper, oldest first. */
export class Reader {
  /** The offset of the row being handed on, where a later reading could start again. */
  rowStart = 0;
  /** The offsets at which a row was cut for its length. */
  readonly cuts = new Set<number>();
  readonly layout: Layout;
  readonly unwrapper: Unwrapper;
  private offset = 0;
  /** How many lines `readLines` has passed. */
  private lines = 0;
  private readonly rowEnd: RowEnd | undefined;
  /** The rows of a newest-first file, as pairs of offsets, wait here until its end is reached. */
  private readonly heldRows: number[] = [];

  constructor(
    private readonly source: Source,
    private readonly positions: Positions,
    anchors: Anchors,
    private readonly sink: LineSink,
    private readonly chunkBytes: number,
  ) {
    const head = withLineFeeds(source.read(0, HEAD_BYTES));
    this.layout = findLayout(head, anchors);
    this.rowEnd = rowEndOf(this.layout);
    this.unwrapper = new Unwrapper(this.layout, anchors, sink);
    this.unwrapper.learnWrappers(head);
  }

  get bytesRead(): number {
    return this.offset;
  }

  rewind(offset: number): void {
    this.offset = offset;
  }

  /** Reads one chunk. False when nothing is left. */
  step(): boolean {
    if (this.offset < this.source.size) this.readChunk();
    else if (this.heldRows.length > 0) this.releaseRows();
    else return false;
    this.sink.release();
    return true;
  }

  private readChunk(): void {
    const { offset, source } = this;
    for (let length = this.chunkBytes; ; length *= 4) {
      const wanted = Math.min(length, MAX_RECORD_BYTES, source.size - offset);
      const chunk = Buffered.chunkOf(source, offset, wanted);
      const isLast = offset + wanted === source.size;
      // A CR at the chunk's end may be half of a CRLF.
      if (!isLast && codes[chunk.to - 1] === Char.Return) chunk.to--;
      if (this.readRows(chunk, isLast, wanted === MAX_RECORD_BYTES)) return;
    }
  }

  /** False if the chunk holds no whole row, and a larger one might. */
  private readRows(chunk: Buffered, isLast: boolean, isLargest: boolean): boolean {
    const { rowEnd, offset } = this;
    const endOfRows = rowEnd ? this.readExport(chunk, rowEnd) : this.readLines(chunk);
    let end = endOfRows;
    if (isLast && end < chunk.to) {
      this.row(chunk, end, codes[chunk.to - 1] === Char.Newline ? chunk.to - 1 : chunk.to, true);
      end = chunk.to;
    } else if (end === chunk.from) {
      const cut = rowEnd || !isFlattened(chunk) ? NONE : cutOfLongLine(chunk.from, chunk.to);
      if (cut === NONE && !isLargest) return false;
      if (cut === NONE) this.cuts.add(chunk.toSource(chunk.to));
      this.row(chunk, chunk.from, cut === NONE ? chunk.to : cut, slots[Slot.MayBeDecorated] === 1 || !!rowEnd);
      end = cut === NONE ? chunk.to : cut + 1;
    }
    if (!rowEnd && end === endOfRows) this.positions.passLines(offset, end - chunk.from, this.lines);
    else this.positions.pass(offset, withLineFeeds(textAt(chunk.from, end)));
    this.offset += end - chunk.from;
    return true;
  }

  /** Returns where the last whole line ends. */
  private readLines(chunk: Buffered): number {
    let { from } = chunk;
    this.lines = 0;
    for (let to; ; from = to + 1, this.lines++) {
      const batch = this.unwrapper.takeBatch(chunk, from);
      if (batch) {
        from = batch.end;
        this.lines += batch.lines;
      }
      to = kernel.endOfLine(from, chunk.to);
      if (to === chunk.to) return from;
      this.row(chunk, from, to, slots[Slot.MayBeDecorated] === 1);
      if (codes[to + 1] !== Char.Tab && codes[to + 1] !== Char.UpperT) continue;
      const end = this.unwrapper.takeContinuation(chunk, from, to);
      if (end > to) this.lines += slots[Slot.Lines];
      to = end;
    }
  }

  private readExport(chunk: Buffered, rowEnd: RowEnd): number {
    const text = withLineFeeds(textAt(chunk.from, chunk.to));
    let from = 0;
    for (let to; from < text.length && (to = rowEnd(text, from, chunk.from)) >= 0; from = to + 1)
      this.row(chunk, chunk.from + from, chunk.from + to, true);
    return chunk.from + from;
  }

  private row(chunk: Buffered, from: number, to: number, mayBeDecorated: boolean): void {
    if (this.layout.newestFirst) return void this.heldRows.push(from + chunk.shift, to + chunk.shift);
    this.rowStart = from + chunk.shift;
    this.unwrapper.row(chunk, from, to, mayBeDecorated);
  }

  private releaseRows(): void {
    const rows = this.heldRows;
    const end = rows[rows.length - 1];
    let first = rows.length - 2;
    while (first > 0 && end - rows[first - 2] < this.chunkBytes) first -= 2;
    const chunk = Buffered.chunkOf(this.source, rows[first], end - rows[first]);
    for (; rows.length > first; rows.length -= 2)
      this.unwrapper.row(chunk, rows[rows.length - 2] - chunk.shift, rows[rows.length - 1] - chunk.shift, true);
  }
}

function isFlattened({ from, to }: Buffered): boolean {
  return to - from >= HEAD_BYTES && !/^\s*[{[]/.test(textAt(from, from + 1000));
}
