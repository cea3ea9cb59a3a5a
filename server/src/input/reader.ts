import { Char } from './char';
import { mayBeDecorated } from './escapes';
import { findLayout, type Layout } from './layout';
import { HEAD_BYTES, MAX_RECORD_BYTES } from './limits';
import { Raw } from './mapped';
import { withLineFeeds, type Positions } from './positions';
import { cutOfLongLine, rowEndOf, type RowEnd } from './rows';
import type { LazyChunk, Source } from './source';
import { Unwrapper, type LineSink } from './unwrapper';

/** Small enough to stay in the processor's cache and in the engine's young generation. */
export const CHUNK_BYTES = 120 * 1024;

/** When the fast scanner has taken none of this many rows, it is tried only once in as many. */
const PATIENCE = 32;

/** A record that stops the fast scanner this late is most likely cut by the chunk's end, and is whole in the next chunk. */
function isNearEnd(at: number, length: number): boolean {
  return length - at < length / 8;
}

/** Reads a source chunk by chunk and hands its rows to the unwrapper, oldest first. */
export class Reader {
  /** The offset of the row being handed on, where a later reading could start again. */
  rowStart = 0;
  /** The offsets at which a row was cut for its length. */
  readonly cuts = new Set<number>();
  readonly layout: Layout;
  readonly unwrapper: Unwrapper;
  private offset = 0;
  private wholeRows = 0;
  private idleRows = 0;
  private readonly rowEnd: RowEnd | undefined;
  /** The rows of a newest-first file, as pairs of offsets, wait here until its end is reached. */
  private readonly heldRows: number[] = [];

  constructor(
    private readonly source: Source,
    private readonly positions: Positions,
    private readonly sink: LineSink,
    private readonly chunkBytes: number,
  ) {
    const head = withLineFeeds(source.read(0, HEAD_BYTES));
    this.layout = findLayout(head, sink.formats);
    this.rowEnd = rowEndOf(this.layout);
    this.unwrapper = new Unwrapper(this.layout, sink);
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
    return true;
  }

  private readChunk(): void {
    const { offset, source } = this;
    for (let length = this.chunkBytes; ; length *= 4) {
      const wanted = Math.min(length, MAX_RECORD_BYTES, source.size - offset);
      const lazy = source.readChunk(offset, offset + wanted);
      if (lazy.codes.length < wanted) throw new Error('the file shrank while it was being read');
      const isLast = offset + wanted === source.size;
      this.wholeRows = 0;
      const start = this.scanFast(lazy, 0);
      if (!isLast && isNearEnd(start, wanted) && lazy.codes[start - 1] === Char.Newline) {
        this.positions.passLines(offset, start, this.wholeRows);
        this.offset += start;
        return;
      }
      // A CR at the chunk's end may be half of a CRLF.
      const end = !isLast && lazy.codes[wanted - 1] === Char.Return ? wanted - 1 : wanted;
      const chunk = new Raw(withLineFeeds(lazy.text.slice(0, end)), offset, lazy.codes);
      if (this.readRows(chunk, start, isLast, wanted === MAX_RECORD_BYTES)) return this.release(chunk);
    }
  }

  /** Lets the sink take what it can in bulk. Returns where it stopped. */
  private scanFast(chunk: LazyChunk, from: number): number {
    const isDue = this.idleRows < PATIENCE || this.idleRows % PATIENCE === 0;
    this.idleRows++;
    if (!isDue || this.layout.newestFirst) return from;
    const { end = from, lines = 0 } = this.unwrapper.scanFast(chunk, this.offset, from) ?? {};
    if (end > from) this.idleRows = 0;
    this.wholeRows += lines;
    return end;
  }

  private readRows(chunk: Raw, start: number, isLast: boolean, isLargest: boolean): boolean {
    const { text } = chunk;
    const { rowEnd } = this;
    const isDecorated = mayBeDecorated(text);
    let from = this.readWholeRows(chunk, start, isDecorated, isLast);
    const endOfLines = rowEnd || text[from - 1] !== '\n' ? -1 : from;
    if (isLast && from < text.length) {
      this.row(chunk, from, text.endsWith('\n') ? text.length - 1 : text.length, isDecorated);
      from = text.length;
    } else if (from === 0) {
      from = rowEnd || !this.isFlattened(text) ? -1 : cutOfLongLine(text);
      if (from < 0 && !isLargest) return false;
      if (from < 0) this.cuts.add(chunk.base + text.length);
      this.row(chunk, 0, from < 0 ? text.length : from, isDecorated);
      from = from < 0 ? text.length : from + 1;
    }
    if (from === endOfLines) this.positions.passLines(chunk.base, from, this.wholeRows);
    else this.positions.pass(chunk.base, text.slice(0, from));
    this.offset += from;
    return true;
  }

  /** Returns where the last of them ends. */
  private readWholeRows(chunk: Raw, start: number, isDecorated: boolean, isLast: boolean): number {
    const { text } = chunk;
    const { rowEnd } = this;
    for (let from = start, isFast = start > 0; ;) {
      if (isFast && !isLast && isNearEnd(from, text.length)) return from;
      const to = from >= text.length ? -1 : rowEnd ? rowEnd(text, from) : text.indexOf('\n', from);
      if (to < 0) return from;
      this.row(chunk, from, to, isDecorated);
      this.wholeRows++;
      from = this.scanFast(chunk, to + 1);
      isFast = from > to + 1;
    }
  }

  private isFlattened(text: string): boolean {
    return text.length >= HEAD_BYTES && !/^\s*[{[]/.test(text);
  }

  private row(chunk: Raw, from: number, to: number, isDecorated: boolean): void {
    if (this.layout.newestFirst) return void this.heldRows.push(chunk.base + from, chunk.base + to);
    this.rowStart = chunk.base + from;
    this.unwrapper.row(chunk, from, to, isDecorated);
  }

  private releaseRows(): void {
    const rows = this.heldRows;
    const end = rows[rows.length - 1];
    let first = rows.length - 2;
    while (first > 0 && end - rows[first - 2] < this.chunkBytes) first -= 2;
    const { text, codes } = this.source.readChunk(rows[first], Math.min(end + 1, this.source.size));
    const chunk = new Raw(withLineFeeds(text.slice(0, codes.length)), rows[first], codes);
    const isDecorated = mayBeDecorated(chunk.text);
    for (; rows.length > first; rows.length -= 2) {
      this.unwrapper.row(chunk, rows[rows.length - 2] - chunk.base, rows[rows.length - 1] - chunk.base, isDecorated);
    }
    this.release(chunk);
  }

  private release(chunk: Raw): void {
    this.sink.release(chunk);
    chunk.release();
  }
}
