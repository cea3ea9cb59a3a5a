import { firstWhere } from '../base/search';
import type { Bytes } from './source';

/** Receives a range of the source, with the escapes that turn it back into text (see `escapes.ts`). */
export type Cover = (from: number, to: number, escapes: number) => void;

/** Text that knows where each of its bytes came from. */
export interface Mapped {
  readonly text: Bytes;
  /** At a seam, `isEnd` picks the end of what precedes it and not the start of what follows. */
  toSource(index: number, isEnd: boolean): number;
  /** Undefined where the offset lies in a wrapper. */
  fromSource(offset: number): number | undefined;
  cover(from: number, to: number, escapes: number, cover: Cover): void;
}

/** A stretch of the source as it is. */
export class Raw implements Mapped {
  constructor(
    readonly text: Bytes,
    readonly base: number,
  ) {}

  toSource(index: number): number {
    return this.base + index;
  }

  fromSource(offset: number): number | undefined {
    return offset >= this.base && offset <= this.base + this.text.length ? offset - this.base : undefined;
  }

  cover(from: number, to: number, escapes: number, cover: Cover): void {
    cover(this.base + from, this.base + to, escapes);
  }
}

interface Segment {
  at: number;
  length: number;
  parent: Mapped;
  from: number;
  to: number;
}

export const ESCAPE_BITS = 3;

/** Text put together from stretches of other text, copied or replaced. */
export class Rewritten implements Mapped {
  text: Bytes = '';
  private readonly segments: Segment[] = [];

  constructor(private readonly escape = 0) {}

  copy(parent: Mapped, from = 0, to = parent.text.length): this {
    return this.put(parent.text.slice(from, to), parent, from, to);
  }

  /** Adds text that stands for the parent's range. */
  put(text: Bytes, parent: Mapped, from: number, to: number): this {
    this.segments.push({ at: this.text.length, length: text.length, parent, from, to });
    this.text += text;
    return this;
  }

  private indexOf(index: number, isEnd: boolean): number {
    const { segments } = this;
    const next = firstWhere(segments.length, (i) => (isEnd ? segments[i].at >= index : segments[i].at > index));
    return Math.max(0, next - 1);
  }

  toSource(index: number, isEnd: boolean): number {
    const segment = this.segments[this.indexOf(index, isEnd)];
    return segment.parent.toSource(inParent(segment, index), isEnd);
  }

  fromSource(offset: number): number | undefined {
    let atEnd: number | undefined;
    let [parent, index]: [Mapped | undefined, number | undefined] = [undefined, undefined];
    for (const segment of this.segments) {
      if (segment.parent !== parent) [parent, index] = [segment.parent, segment.parent.fromSource(offset)];
      if (index === undefined || index < segment.from) continue;
      if (index < segment.to) return segment.at + Math.min(index - segment.from, segment.length);
      if (index === segment.to) atEnd ??= segment.at + segment.length;
    }
    return atEnd;
  }

  cover(from: number, to: number, escapes: number, cover: Cover): void {
    const { segments } = this;
    const all = this.escape ? (escapes << ESCAPE_BITS) | this.escape : escapes;
    const last = this.indexOf(to, to > from);
    for (let first = this.indexOf(from, false); first <= last;) {
      // Unescaped text is one unbroken range of its parent; joined text is one range per part.
      const end = this.escape ? last : first;
      segments[first].parent.cover(inParent(segments[first], from), inParent(segments[end], to), all, cover);
      first = end + 1;
    }
  }
}

function inParent({ at, length, from, to }: Segment, index: number): number {
  return index >= at + length ? to : Math.min(from + Math.max(0, index - at), to);
}
