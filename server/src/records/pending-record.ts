import { Char } from '../input/char';
import { MAX_RECORD_BYTES } from '../input/limits';
import type { Mapped } from '../input/mapped';
import type { Bytes } from '../input/source';
import { codes, endText, kernel, load, textAt } from './bindings/kernel';
import { RECORD } from './kernel/memory';
import type { Span } from './line-format';
import type { Line } from './lines/line';
import { Kind, type Pieces } from './records';

/** A record whose lines are still arriving. They are reused, and only point at their lines until a step ends. */
export class PendingRecord {
  record = 0;
  kind = Kind.Message;
  streamName: Bytes = '';
  traceId = -1;
  hasHeader = true;
  /** No further line can belong to it. */
  isComplete = false;
  /** It has been handed on, and stays only to say what its stream wrote last. */
  isDone = false;
  isCut = false;
  hasMoreLines = false;
  /** How many bytes stand before its message. */
  headerBytes = 0;
  /** For a format other than klog: its message, without its fields. */
  bareMessage: Span | undefined = undefined;
  /** How the text of a Go program's exit begins. */
  firstWords: Bytes = '';
  /** The last byte of its text. */
  lastCode = 0;
  /** Where its text lies after `gather`. Before that, the latest stretch of lines. */
  from = 0;
  to = 0;

  /** Its text up to that stretch: what earlier steps read, and then stretches, each with the byte that follows it. */
  private kept: Bytes = '';
  private readonly stretches: number[] = [];
  private used = 0;
  private lastPiece = -1;
  private joint = 0;
  private size = 0;

  constructor(private readonly pieces: Pieces) {}

  /** Gives the record its first line, and returns its first piece. */
  begin(record: number, { text, from, to, name }: Line): number {
    const first = this.pieces.length;
    this.record = record;
    this.kind = Kind.Message;
    this.streamName = name;
    this.traceId = this.lastPiece = -1;
    this.hasHeader = true;
    this.isComplete = this.isDone = this.isCut = this.hasMoreLines = false;
    this.bareMessage = undefined;
    this.kept = '';
    this.from = from;
    this.to = to;
    this.lastCode = codes[to - 1];
    this.headerBytes = this.used = this.joint = this.size = 0;
    text.cover(from, to, 0, this.addPiece);
    return first;
  }

  append({ text, from, to }: Line, joint = Char.Newline): void {
    const { pieces, lastPiece } = this;
    if (!this.hasRoomFor(to - from)) return;
    this.hasMoreLines = true;
    const follows = joint === Char.Newline && from > text.from && codes[from - 1] === Char.Newline;
    const gap =
      text.isChunk && pieces.escapes[lastPiece] === 0
        ? from + text.shift - pieces.from[lastPiece] - pieces.size[lastPiece]
        : 0;
    if (follows && (gap === 1 || (gap === 2 && codes[from - 2] === Char.Return))) {
      pieces.size[lastPiece] += gap + to - from;
      this.size += gap + to - from;
    } else {
      this.joint = joint;
      text.cover(from, to, 0, this.addPiece);
    }
    if (!follows || from !== this.to + 1) {
      this.stretches[this.used++] = this.from;
      this.stretches[this.used++] = this.to;
      this.stretches[this.used++] = joint;
      this.from = from;
    }
    this.to = to;
    this.lastCode = codes[to - 1];
  }

  /** Appends a line that was kept from an earlier step. */
  appendKept(line: Mapped): void {
    const { length } = line.text;
    if (!this.hasRoomFor(length)) return;
    this.joint = Char.Newline;
    line.cover(0, length, 0, this.addPiece);
    this.keep();
    this.kept += `\n${line.text}`;
    this.lastCode = line.text.charCodeAt(length - 1);
  }

  /** Copies its text out of the lines. */
  keep(): void {
    const { stretches } = this;
    for (let i = 0; i < this.used; i += 3)
      this.kept += textAt(stretches[i], stretches[i + 1]) + String.fromCharCode(stretches[i + 2]);
    this.kept += textAt(this.from, this.to);
    this.used = this.from = this.to = 0;
  }

  /** Makes its text one stretch. */
  gather(): void {
    const { stretches, used, kept } = this;
    if (used === 0 && kept === '') return;
    let end = kept === '' ? RECORD : load(kept, RECORD);
    for (let i = 0; i < used; i += 3) {
      end = kernel.copy(stretches[i], stretches[i + 1], end);
      codes[end++] = stretches[i + 2];
    }
    this.to = endText(kernel.copy(this.from, this.to, end));
    this.from = RECORD;
    this.kept = '';
    this.used = 0;
  }

  private hasRoomFor(length: number): boolean {
    this.isCut ||= this.size + length > MAX_RECORD_BYTES;
    return !this.isCut;
  }

  private readonly addPiece = (from: number, to: number, escapes: number): void => {
    const { pieces } = this;
    const piece = pieces.add();
    pieces.from[piece] = from;
    pieces.size[piece] = to - from;
    pieces.escapes[piece] = escapes;
    pieces.joint[piece] = this.joint;
    pieces.record[piece] = this.record;
    if (this.lastPiece >= 0) pieces.next[this.lastPiece] = piece;
    this.lastPiece = piece;
    this.joint = 0;
    this.size += to - from + 1;
  };
}
