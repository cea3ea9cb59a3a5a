import { Char } from '../input/char';
import { MAX_RECORD_BYTES } from '../input/limits';
import { Raw, type Mapped } from '../input/mapped';
import type { Bytes, Sliceable } from '../input/source';
import { messageStartOf } from './klog/header';
import { Kind, type Pieces } from './records';

const JOINED_BYTES = 2048;

/** A record's text is `text[from…to]`, and its message begins at `message`. */
export interface RecordText {
  record: number;
  kind: Kind;
  text: Sliceable;
  codes: Uint8Array;
  from: number;
  message: number;
  to: number;
}

/** A record whose lines are still arriving. They are reused, and on the plain path only point into their chunk. */
export class PendingRecord implements RecordText {
  record = 0;
  kind = Kind.Message;
  streamName: Bytes = '';
  traceId = -1;
  hasHeader = true;
  /** No further line can belong to it. */
  isComplete = false;
  isCut = false;
  /** For a format other than klog: its message, without its fields. */
  bareMessage: Bytes | undefined;

  text: Bytes = '';
  codes: Uint8Array;
  from = 0;
  message = 0;
  to = 0;
  private lastPiece = -1;
  private joint = 0;
  private size = 0;

  /** Holds the codes once the lines no longer lie together in a chunk. */
  private joined = new Uint8Array(JOINED_BYTES);

  constructor(private readonly pieces: Pieces) {
    this.codes = this.joined;
  }

  /** Gives the record its first line, and returns its first piece. */
  begin(record: number, streamName: Bytes, mapped: Mapped, from: number, to: number): number {
    const first = this.pieces.length;
    this.record = record;
    this.kind = Kind.Message;
    this.streamName = streamName;
    this.traceId = -1;
    this.hasHeader = true;
    this.isComplete = this.isCut = false;
    this.bareMessage = undefined;
    this.text = mapped.text;
    this.codes = mapped.codes;
    this.from = this.message = from;
    this.to = to;
    this.lastPiece = -1;
    this.joint = this.size = 0;
    mapped.cover(from, to, 0, this.addPiece);
    return first;
  }

  append(mapped: Mapped, from: number, to: number, joint = Char.Newline): void {
    const { pieces, lastPiece } = this;
    this.isCut ||= this.size + to - from > MAX_RECORD_BYTES;
    if (this.isCut) return;
    if (mapped instanceof Raw && pieces.escapes[lastPiece] === 0 && joint === Char.Newline) {
      const gap = mapped.base + from - pieces.from[lastPiece] - pieces.size[lastPiece];
      const { codes } = mapped;
      const followsDirectly = gap === 1 || (gap === 2 && from >= 2 && codes[from - 2] === Char.Return);
      if (followsDirectly && from > 0 && codes[from - 1] === Char.Newline) {
        pieces.size[lastPiece] += gap + to - from;
        this.size += gap + to - from;
        if (this.codes === codes && this.to === from - gap) this.to = to;
        else this.appendText(mapped, from, to, joint);
        return;
      }
    }
    this.joint = joint;
    mapped.cover(from, to, 0, this.addPiece);
    this.appendText(mapped, from, to, joint);
  }

  /** Makes it the klog text that it stands for. */
  replaceText({ text, codes }: Mapped): void {
    [this.text, this.codes, this.from, this.message, this.to] = [text, codes, 0, messageStartOf(text), text.length];
  }

  /** Moves the record out of its chunk, with room for this many bytes more. */
  keep(room: number): void {
    const length = this.to - this.from;
    const joined = length + room >= this.joined.length ? new Uint8Array(2 * (length + room)) : this.joined;
    if (joined !== this.codes) joined.set(this.codes.subarray(this.from, this.to));
    // Readers look one byte past a line's end.
    joined[length + room] = Char.Newline;
    if (this.from > 0 || this.to < this.text.length) this.text = this.text.slice(this.from, this.to);
    this.codes = this.joined = joined;
    this.message -= this.from;
    this.from = 0;
    this.to = length;
  }

  private appendText({ text, codes }: Mapped, from: number, to: number, joint: Char): void {
    this.keep(1 + to - from);
    this.codes[this.to] = joint;
    this.codes.set(codes.subarray(from, to), this.to + 1);
    this.text += (joint === Char.Newline ? '\n' : ' ') + text.slice(from, to);
    this.to = this.text.length;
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
