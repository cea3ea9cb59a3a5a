// Text that lies in the kernel's memory for one step of a scan, and knows where it came from.
import { Char } from '../../input/char';
import { ESCAPE_BITS, Raw, Rewritten, type Cover, type Mapped } from '../../input/mapped';
import type { Source } from '../../input/source';
import { codes, endText, kernel, load, textAt } from '../bindings/kernel';
import { LINES, MEMORY_BYTES } from '../kernel/memory';
import { Escape, unescape } from './escapes';

/** An arena for such texts: they are allocated one after another and freed together. */
export const lineArea = {
  top: LINES,
  /** Counts how often memory was given back. */
  generation: 0,

  /** Takes the memory up to the end of a text that was written at the top, and the line feeds behind it. */
  take(end: number): number {
    this.top = end + 2;
    return end;
  },

  freeFrom(address: number): void {
    this.top = address;
    this.generation++;
  },

  get isCrowded(): boolean {
    return this.top - LINES > (MEMORY_BYTES - LINES) / 4;
  },
};

/** A chunk of the source, the payload of a line of another such text, or a copy of a `Mapped`. Places are addresses. */
export class Buffered {
  from = 0;
  to = 0;
  /** For a chunk: what turns an address into an offset in the source. */
  shift = 0;
  private original: Mapped | undefined = undefined;
  private parent: Buffered | undefined = undefined;
  private parentFrom = 0;
  private parentTo = 0;
  /** The latest place that was mapped into the parent, and where it lies there. Lines ask in their order. */
  private cursor = 0;
  private parentCursor = 0;

  static of(original: Mapped): Buffered {
    const text = new Buffered();
    text.original = original;
    text.from = lineArea.top;
    text.to = lineArea.take(load(original.text, text.from));
    return text;
  }

  /** Begins a step: all earlier texts are gone. */
  static chunkOf(source: Source, offset: number, length: number): Buffered {
    const text = new Buffered();
    lineArea.freeFrom((text.from = LINES));
    if (source.readInto(codes.subarray(LINES, LINES + length), offset) < length)
      throw new Error('the file shrank while it was being read');
    text.to = lineArea.take(endText(LINES + length));
    text.shift = offset - LINES;
    return text;
  }

  get isChunk(): boolean {
    return this.parent === undefined && this.original === undefined;
  }

  /** Becomes the parent's range without its backslash escapes. */
  unescape(parent: Buffered, from: number, to: number): this {
    this.parent = parent;
    this.parentFrom = this.parentCursor = from;
    this.parentTo = to;
    this.from = this.cursor = lineArea.top;
    this.to = lineArea.take(endText(kernel.unescape(from, to, this.from)));
    return this;
  }

  cover(from: number, to: number, escapes: number, cover: Cover): void {
    const { parent, original } = this;
    if (parent)
      parent.cover(this.inParent(from), this.inParent(to), (escapes << ESCAPE_BITS) | Escape.Backslash, cover);
    else if (original) original.cover(from - this.from, to - this.from, escapes, cover);
    else cover(from + this.shift, to + this.shift, escapes);
  }

  toSource(at: number): number {
    const { parent, original } = this;
    return parent ? parent.toSource(this.inParent(at)) : (original?.toSource(at - this.from, false) ?? at + this.shift);
  }

  /** A range as text that outlasts the step. */
  keep(from: number, to: number): Mapped {
    const { parent, original } = this;
    if (original) return new Rewritten().copy(original, from - this.from, to - this.from);
    if (!parent) return new Raw(textAt(from, to), from + this.shift);
    return unescape(parent.keep(this.inParent(from), this.inParent(to)), Escape.Backslash);
  }

  private inParent(at: number): number {
    const { parentTo } = this;
    if (at === this.from) return this.parentFrom;
    if (at === this.to) return parentTo;
    // Docker ends each line with `\n`.
    if (at === this.to - 1 && codes[at] === Char.Newline && codes[parentTo - 1] === Char.LowerN) return parentTo - 2;
    if (at < this.cursor) [this.cursor, this.parentCursor] = [this.from, this.parentFrom];
    this.parentCursor = kernel.afterUnescaped(this.parentCursor, parentTo, at - this.cursor);
    this.cursor = at;
    return this.parentCursor;
  }
}
