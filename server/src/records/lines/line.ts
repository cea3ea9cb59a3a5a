import type { Layout } from '../../input/layout';
import type { Mapped } from '../../input/mapped';
import type { Bytes } from '../../input/source';
import { textAt } from '../bindings/kernel';
import { Anchor } from '../kernel/memory';
import { Buffered } from './buffered';

export enum LineKind {
  /** Starts with a klog header or `Trace[`, which the kernel has just read. */
  Klog,
  /** Starts with the anchor of another format, or is a JSON object that is a record. */
  OtherFormat,
  /** Has the wrappers of a stream, and may continue its record. */
  Plain,
  /** Lacks the wrappers that the klog around it has. */
  Foreign,
}

/** What a line's wrappers say of who wrote it. */
export interface Wrapped {
  /** The name of its stream. */
  readonly name: Bytes;
  /** The text of the wrappers that were taken off it. */
  readonly wrapper: Bytes;
  /** Set where the line's own form shows who wrote it. */
  readonly program?: string;
}

export const NO_WRAPPER: Wrapped = { name: '', wrapper: '' };

/** A line as its process wrote it. One instance is filled again and again. */
export class Line implements Wrapped {
  text = new Buffered();
  from = 0;
  to = 0;
  anchor = Anchor.None;
  name: Bytes = '';
  /** How many of `edges` count. */
  wrapperEdges = 0;
  /** Where each part of its wrappers starts and ends. Few lines need them as a string. */
  private readonly edges: number[] = [];

  /** Of a text that was kept. */
  static of(kept: Mapped): Line {
    const line = new Line();
    ({ from: line.from, to: line.to } = line.text = Buffered.of(kept));
    return line;
  }

  get wrapper(): Bytes {
    let text = '';
    for (let i = 0; i < this.wrapperEdges; i += 2)
      text += (i > 0 ? ' ' : '') + textAt(this.edges[i], this.edges[i + 1]);
    return text;
  }

  /** Puts back the text that was mistaken for a wrapper. */
  dropWrapper(): void {
    if (this.wrapperEdges > 0) this.from = this.edges[0];
  }

  addWrapper(from: number, to: number): void {
    this.edges[this.wrapperEdges++] = from;
    this.edges[this.wrapperEdges++] = to;
  }
}

/** Whole lines: where the next begins, and how many they are. */
export interface Stretch {
  readonly end: number;
  readonly lines: number;
}

export interface LineSink {
  line(line: Line, kind: LineKind): void;
  /** Sees each line as it stands in the chunk, and says whether it has taken it, as a line of a dump's objects. */
  takesLine(chunk: Buffered, from: number, to: number): boolean;
  /**
   * If the line that it was just given had no wrapper, it may take those that continue it. Returns where the last
   * ends. If that is beyond `to`, the kernel has counted them.
   */
  takeContinuation(chunk: Buffered, from: number, to: number, isInValue: boolean): number;
  /** It may take whole records at once from this line on, if they have no wrapper. */
  takeBatch(chunk: Buffered, from: number): Stretch | undefined;
  /** The notes above the log are over. */
  beginLog(layout: Layout): void;
  /** Another program's part of the file begins. The title is empty where one ends. */
  beginSection(title: Bytes): void;
  /** The lines so far are about to be written over. Whoever still needs them must copy them now. */
  release(): void;
}
