// A shortcut past the unwrapper and the assembler for the ordinary record: whole, in one stream, with the next header
// right behind it. Nearly all of a large log is such. Anything else is left to them, and the result is the same.
import { isPaddedHeaderAt } from '../input/anchors';
import type { Raw } from '../input/mapped';
import { endOfPrefix, type Prefix } from '../input/prefix';
import { Char, type Chunk } from '../input/source';
import { isAccessAt } from './access';
import type { RecordText } from './draft';
import { endOfRecord } from './flattened';
import { Header } from './header';
import type { Memo } from './memo';
import type { RecordIndex } from './record-index';
import { Kind, Severity } from './records';
import { endsBlock, traceMarkerAt } from './trace';
import { MAX_GLANCED_ITEMS, TraceGlance } from './trace-glance';

export interface ExpressSink {
  /** A record that is no Trace. */
  message(record: RecordText): void;
  /** Whether the glance tells enough about this block. If so, `glanced` follows. */
  suffices(chunk: Chunk, glance: TraceGlance): boolean;
  glanced(record: number, chunk: Chunk, glance: TraceGlance): void;
}

const NOT_ORDINARY = -1;

export class Express {
  /** How many lines the latest `run` took. */
  lines = 0;
  private readonly header = new Header();
  private readonly glance = new TraceGlance();
  private readonly line: RecordText = {
    record: 0,
    kind: Kind.Message,
    text: '',
    codes: new Uint8Array(),
    from: 0,
    message: 0,
    to: 0,
  };
  /** Where the text of each of the record's lines starts and ends. */
  private readonly starts = new Int32Array(MAX_GLANCED_ITEMS + 2);
  private readonly ends = new Int32Array(MAX_GLANCED_ITEMS + 2);
  private count = 0;
  private markerBytes = 0;
  private prefix: Prefix | undefined;
  /** The chunk again, for comparing four bytes at once. */
  private words: DataView = new DataView(new ArrayBuffer(0));
  private view: Chunk = { text: '', codes: new Uint8Array() };
  private pid = -1;
  private process = 0;

  constructor(
    private readonly index: RecordIndex,
    private readonly sites: Memo<number>,
    private readonly processOf: (pid: number) => number,
    private readonly sink: ExpressSink,
  ) {}

  /** Takes the ordinary records from the line at `start`, which has a header. Returns the line at which it stopped. */
  run(chunk: Raw, start: number, prefix: Prefix | undefined): number {
    const { text, codes } = chunk;
    if (this.view.codes !== codes) {
      this.view = { text, codes };
      this.words = new DataView(codes.buffer, codes.byteOffset, codes.length);
    }
    const { view } = this;
    const { header, starts, ends, glance, sink } = this;
    this.prefix = prefix;
    this.pid = -1;
    this.lines = 0;
    for (let at = start, from = this.textAt(view, at, prefix); ;) {
      this.count = 0;
      let next = this.takeLine(view, from);
      if (next === NOT_ORDINARY) return at;
      header.read(codes, from, ends[0]);
      this.markerBytes = traceMarkerAt(codes, header.message);
      const isTrace = this.markerBytes > 0;
      if (isTrace) next = this.takeBlock(view, next);
      else if (endOfRecord(view, header, false, ends[0]) !== ends[0]) return at;
      from = next === NOT_ORDINARY ? next : this.textAt(view, next, prefix);
      if (from === NOT_ORDINARY || !isPaddedHeaderAt(codes, from) || (isTrace && !sink.suffices(view, glance)))
        return at;
      const kind = isTrace
        ? Kind.Trace
        : header.severity === Severity.Info && isAccessAt(view, header.message)
          ? Kind.Access
          : Kind.Message;
      const record = this.store(view, chunk.base, kind);
      if (isTrace) sink.glanced(record, view, glance);
      else sink.message(this.lineOf(view, record, kind, starts[0], ends[0]));
      this.lines += this.count;
      at = next;
    }
  }

  /** After the prefix of the line at `at`. A runtime's partial line is not ordinary. */
  textAt({ text, codes }: Chunk, at: number, prefix: Prefix | undefined): number {
    if (prefix === undefined) return at;
    const from = endOfPrefix(prefix, text, at);
    return prefix.marksParts && from > 0 && codes[from - 2] !== Char.UpperF ? NOT_ORDINARY : from;
  }

  /** Notes the line, and returns the start of the next one. */
  private takeLine({ text, codes }: Chunk, from: number): number {
    const lineFeed = text.indexOf('\n', from);
    if (lineFeed <= from || lineFeed + 1 === text.length) return NOT_ORDINARY;
    const end = codes[lineFeed - 1] === Char.Return ? lineFeed - 1 : lineFeed;
    this.starts[this.count] = from;
    this.ends[this.count++] = end;
    return codes[end - 1] > Char.Space ? lineFeed + 1 : NOT_ORDINARY;
  }

  private takeBlock(chunk: Chunk, second: number): number {
    const { codes } = chunk;
    const { glance, ends, words } = this;
    const marker = this.header.message;
    const width = this.markerBytes;
    // The first block that shows the year is read in full.
    if (!this.index.clock.isDated || !glance.readHead(chunk, marker + width, ends[0])) return NOT_ORDINARY;
    for (let next = second; ;) {
      const from = this.textAt(chunk, next, this.prefix);
      next = from === NOT_ORDINARY ? from : this.takeLine(chunk, from);
      if (next === NOT_ORDINARY) return next;
      const to = ends[this.count - 1];
      if (to - from <= width) return NOT_ORDINARY;
      for (let i = width - 4; i >= 0; i -= 4)
        if (words.getInt32(from + i) !== words.getInt32(marker + i)) return NOT_ORDINARY;
      if (endsBlock(codes, to)) return glance.readEnd(codes, from + width) ? next : NOT_ORDINARY;
      if (!glance.readItem(codes, from + width, to)) return NOT_ORDINARY;
    }
  }

  private store({ text, codes }: Chunk, base: number, kind: Kind): number {
    const { header, starts, ends, count } = this;
    const { records, pieces, clock } = this.index;
    const time = clock.timeOf(header);
    const record = records.add();
    if (header.pid !== this.pid) this.process = this.processOf((this.pid = header.pid));
    records.time[record] = time;
    records.severity[record] = header.severity;
    records.kind[record] = kind;
    records.site[record] = this.sites.get(text, codes, header.siteFrom, header.siteTo);
    records.process[record] = this.process;
    records.firstPiece[record] = pieces.length;
    // Without a prefix between them, the lines are one piece.
    const last = this.prefix === undefined ? 0 : count - 1;
    for (let line = 0; line <= last; line++) {
      const piece = pieces.add();
      pieces.from[piece] = base + starts[line];
      pieces.size[piece] = ends[last === 0 ? count - 1 : line] - starts[line];
      pieces.record[piece] = record;
      if (line === 0) continue;
      pieces.joint[piece] = Char.Newline;
      pieces.next[piece - 1] = piece;
    }
    return record;
  }

  private lineOf({ text, codes }: Chunk, record: number, kind: Kind, from: number, to: number): RecordText {
    const { line } = this;
    line.record = record;
    line.kind = kind;
    line.text = text;
    line.codes = codes;
    line.from = from;
    line.message = this.header.message;
    line.to = to;
    return line;
  }
}
