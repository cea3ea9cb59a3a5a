import type { Anchors } from '../../input/anchors';
import { Char } from '../../input/char';
import { findColumns } from '../../input/columns';
import { findLayout, startOfLog, type Layout } from '../../input/layout';
import { HEAD_BYTES, MAX_RECORD_BYTES, MAX_SEARCHED_BYTES } from '../../input/limits';
import { withLineFeeds, type Positions } from '../../input/positions';
import type { Bytes, Source } from '../../input/source';
import { codes, kernel, slots, textAt } from '../bindings/kernel';
import { NONE, Slot } from '../kernel/memory';
import { Buffered } from './buffered';
import type { LineSink } from './line';
import { rowEndOf, type RowEnd } from './rows';
import { cutOfLongLine } from './seams';
import { Unwrapper } from './unwrapper';

/** Small enough to stay in the processor's cache and in the engine's young generation. */
export const CHUNK_BYTES = 120 * 1024;
const OVERLAP_BYTES = 8 * 1024;
const PLAIN: Layout = { isNarrow: false, isEscaped: false, isRetyped: false, newestFirst: false };

/** Reads a source chunk by chunk and hands its rows to the unwrapper, oldest first. */
export class Reader {
  /** The offset of the row being handed on, where a later reading could start again. */
  rowStart = 0;
  /** The offsets at which a row was cut for its length. */
  readonly cuts = new Set<number>();
  /** Where the text begins that `layout` is of. Undefined while no record has been found. */
  logStart: number | undefined;
  layout = PLAIN;
  unwrapper: Unwrapper;
  /** How far it has read. The scanner sets it back after an append. */
  offset = 0;
  /** How far the first record has been sought. */
  private sought = 0;
  /** How many lines `readLines` has passed. */
  private lines = 0;
  private isInNotes = true;
  private rowEnd: RowEnd | undefined;
  /** The rows of a newest-first file, as pairs of offsets, wait here until its end is reached. */
  private readonly heldRows: number[] = [];

  constructor(
    private readonly source: Source,
    private readonly positions: Positions,
    private readonly anchors: Anchors,
    private readonly sink: LineSink,
    private readonly chunkBytes: number,
  ) {
    this.unwrapper = new Unwrapper(PLAIN, anchors, sink);
  }

  /** Reads one chunk. False when nothing is left. */
  step(): boolean {
    if (this.logStart === undefined && this.sought < Math.min(this.source.size, MAX_SEARCHED_BYTES)) this.seek();
    else if (this.isInNotes && this.offset === this.logStart) this.beginLog();
    else if (this.offset < this.source.size) this.readChunk();
    else if (this.heldRows.length > 0) this.releaseRows();
    else return false;
    this.sink.release();
    return true;
  }

  private headAt(offset: number): Bytes {
    return withLineFeeds(this.source.read(offset, offset + HEAD_BYTES));
  }

  /** The stretches overlap, so that one holds the first record together with the lines above it. */
  private seek(): void {
    const { anchors, sought } = this;
    const head = this.headAt(sought);
    const found = startOfLog(head, anchors);
    const isExport = (): boolean => /^\s*(?:\{|\[\s*[{["])/.test(head) || findColumns(head, anchors) !== undefined;
    const start = found !== 0 && sought === 0 && isExport() ? 0 : found;
    if (start < 0) this.sought += HEAD_BYTES - OVERLAP_BYTES;
    else this.logStart = start > 0 || sought === 0 ? sought + start : sought + head.indexOf('\n') + 1;
  }

  private beginLog(): void {
    const head = this.headAt(this.offset);
    this.isInNotes = false;
    this.layout = findLayout(head, this.anchors);
    this.rowEnd = rowEndOf(this.layout);
    this.unwrapper.flush();
    this.unwrapper = new Unwrapper(this.layout, this.anchors, this.sink);
    this.unwrapper.learnWrappers(head);
    this.sink.beginLog(this.layout);
  }

  private readChunk(): void {
    const { offset, source } = this;
    const end = (this.isInNotes ? this.logStart : undefined) ?? source.size;
    for (let length = this.chunkBytes; ; length *= 4) {
      const wanted = Math.min(length, MAX_RECORD_BYTES, end - offset);
      const chunk = Buffered.chunkOf(source, offset, wanted);
      const isLast = offset + wanted === end;
      // A CR at the chunk's end may be half of a CRLF.
      if (!isLast && codes[chunk.to - 1] === Char.Return) chunk.to--;
      if (this.readRows(chunk, isLast, wanted === MAX_RECORD_BYTES)) return;
    }
  }

  /** False if the chunk holds no whole row, and a larger one might. */
  private readRows(chunk: Buffered, isLast: boolean, isLargest: boolean): boolean {
    const { rowEnd, offset } = this;
    const endOfRows = rowEnd ? this.readExport(chunk, rowEnd, isLast) : this.readLines(chunk);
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
      const batch = this.unwrapper.allowsBatch ? this.sink.takeBatch(chunk, from) : undefined;
      if (batch) {
        from = batch.end;
        this.lines += batch.lines;
      }
      to = kernel.endOfLine(from, chunk.to);
      if (to === chunk.to) return from;
      this.row(chunk, from, to, slots[Slot.MayBeDecorated] === 1);
      if (codes[to + 1] !== Char.Tab && codes[to + 1] !== Char.UpperT) continue;
      if (codes[to] !== Char.Newline || !this.unwrapper.isUnprefixed) continue;
      const end = this.sink.takeContinuation(chunk, from, to, this.unwrapper.valueStream === '');
      if (end > to) this.lines += slots[Slot.Lines];
      to = end;
    }
  }

  private readExport(chunk: Buffered, rowEnd: RowEnd, isLast: boolean): number {
    const whole = withLineFeeds(textAt(chunk.from, chunk.to));
    // Where a row ends depends on the line after it, so a last line that lacks its break is given one.
    const text = isLast && !whole.endsWith('\n') ? `${whole}\n` : whole;
    let from = 0;
    for (let to; from < text.length && (to = rowEnd(text, from, chunk.from)) >= 0; from = to + 1)
      this.row(chunk, chunk.from + from, chunk.from + to, true);
    return Math.min(chunk.from + from, chunk.to);
  }

  private row(chunk: Buffered, from: number, to: number, mayBeDecorated: boolean): void {
    if (this.layout.newestFirst && !this.isNote(from, to))
      return void this.heldRows.push(from + chunk.shift, to + chunk.shift);
    this.rowStart = from + chunk.shift;
    this.unwrapper.row(chunk, from, to, mayBeDecorated);
  }

  /** Whether this is prose above the first row of a newest-first log. If held, it would continue the latest record. */
  private isNote(from: number, to: number): boolean {
    const row = this.heldRows.length === 0 && !this.rowEnd ? textAt(from, to) : '';
    return /^[^\s\d[{]/.test(row) && startOfLog(row, this.anchors) < 0;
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
