import { firstWhere } from '../base/search';
import { Raw, Rewritten, type Mapped } from '../input/mapped';
import { Positions } from '../input/positions';
import type { Source } from '../input/source';
import { Clock } from './clock';
import { asKlog } from './formats';
import { restored } from './klog/flattened';
import { headerText } from './klog/header';
import { withMarkers } from './klog/old-trace';
import { Escape, unescape, unescapeAll } from './lines/escapes';
import type { Names } from './names';
import { Format, Pieces, type Records } from './records';
import { Skipped } from './skipped';
import { DumpState } from './state/facts';
import { Streams } from './streams';

/** The compact index of one source: where its records are. Their text stays in the source. */
export class RecordIndex<R extends Records = Records> {
  readonly pieces = new Pieces();
  readonly streams = new Streams();
  /** What a dump says of its nodes and pods. */
  readonly state = new DumpState();
  readonly skipped = new Skipped();
  readonly positions: Positions;
  readonly clock: Clock;
  private piecesByOffset: Uint32Array = new Uint32Array();

  constructor(
    readonly source: Source,
    readonly records: R,
    readonly sites: Names,
  ) {
    this.positions = new Positions(source);
    this.clock = new Clock(records);
  }

  /** The record as its process wrote it, or as the klog that it stands for, with the map back to the source. Every feature reads records through this. */
  textOf(record: number): Mapped {
    const { records } = this;
    const joined = this.joinedPiecesOf(record);
    const format: Format = records.format[record];
    if (format === Format.Klog) return restored(joined);
    if (format === Format.OldTrace) return withMarkers(joined);
    if (format === Format.Audit || format === Format.GoExit) return joined;
    const header = headerText(records.severity[record], records.time[record], this.sites.bytesOf(records.site[record]));
    const fact = this.state.facts.get(record)?.text;
    return fact
      ? new Rewritten().put(header, joined, 0, 0).put(fact, joined, 0, joined.text.length)
      : asKlog(format, header, joined);
  }

  private textOfPiece(piece: number): Mapped {
    const { from, size, escapes } = this.pieces;
    const raw = new Raw(this.source.read(from[piece], from[piece] + size[piece]), from[piece]);
    const text = unescapeAll(raw, escapes[piece]);
    return text.text.includes('\r') ? unescape(text, Escape.LineEnd) : text;
  }

  private joinedPiecesOf(record: number): Mapped {
    const { next, joint } = this.pieces;
    let piece = this.records.firstPiece[record];
    let part = this.textOfPiece(piece);
    if (next[piece] === 0) return part;
    const joined = new Rewritten().copy(part);
    while ((piece = next[piece]) > 0) {
      if (joint[piece]) joined.put(String.fromCharCode(joint[piece]), part, part.text.length, part.text.length);
      part = this.textOfPiece(piece);
      joined.copy(part);
    }
    return joined;
  }

  sizeOf(record: number): number {
    const { size, next } = this.pieces;
    let piece = this.records.firstPiece[record];
    let total = size[piece];
    while ((piece = next[piece]) > 0) total += size[piece];
    return total;
  }

  isEscaped(record: number): boolean {
    return this.pieces.escapes[this.records.firstPiece[record]] !== 0;
  }

  startOf(record: number): number {
    return this.pieces.from[this.records.firstPiece[record]];
  }

  /** From the record's first byte in the source to its last, whatever lies between. */
  extentOf(record: number): [from: number, to: number] {
    const { from, size, next } = this.pieces;
    let [first, last, piece] = [Infinity, 0, this.records.firstPiece[record]];
    do {
      first = Math.min(first, from[piece]);
      last = Math.max(last, from[piece] + size[piece]);
    } while ((piece = next[piece]) > 0);
    return [first, last];
  }

  /** The records that have a piece in the range, in the order of the source. */
  recordsBetween(from: number, to: number, limit = Infinity): number[] {
    const { pieces } = this;
    const order = this.sortedPieces();
    const found = new Set<number>();
    let at = firstWhere(order.length, (i) => pieces.from[order[i]] + pieces.size[order[i]] >= from);
    for (; at < order.length && pieces.from[order[at]] <= to && found.size < limit; at++)
      found.add(pieces.record[order[at]]);
    return [...found];
  }

  truncate(records: number, pieces: number): void {
    this.records.truncate(records);
    this.pieces.truncate(pieces);
    this.state.forget(records);
    this.piecesByOffset = new Uint32Array();
  }

  private sortedPieces(): Uint32Array {
    const { from, length } = this.pieces;
    if (this.piecesByOffset.length !== length) {
      const order = new Uint32Array(length);
      let isSorted = true;
      for (let piece = 1; piece < length; piece++) {
        order[piece] = piece;
        isSorted &&= from[piece - 1] <= from[piece];
      }
      this.piecesByOffset = isSorted ? order : order.sort((a, b) => from[a] - from[b]);
    }
    return this.piecesByOffset;
  }
}
