// A shortcut past the unwrapper and the assembler for the ordinary record: whole, in one stream, with the next header
// right behind it. Nearly all of a large log is such. Anything else is left to them, and the result is the same.
import type { Raw } from '../input/mapped';
import { endOfPrefix, type Prefix } from '../input/prefix';
import { Char, type Chunk } from '../input/source';
import { isAccessAt } from './access';
import type { RecordText } from './draft';
import { HeaderGlance } from './header-glance';
import type { RecordIndex } from './record-index';
import { Kind, Severity } from './records';
import { endsBlock, TraceBlock, traceMarkerAt } from './trace';
import { TraceGlance } from './trace-glance';
import { areSame, wordsOf } from './wide';

export interface ExpressSink {
  /** A record that is no Trace. */
  message(record: RecordText): void;
  trace(record: number, trace: TraceBlock): void;
  /** Whether the glance tells enough about this block. If so, `glanced` follows, in place of `trace`. */
  suffices(chunk: Chunk, glance: TraceGlance): boolean;
  glanced(record: number, chunk: Chunk, glance: TraceGlance): void;
}

const NOT_ORDINARY = -1;
/** The end of a `key=<` value with the next one's start, or an item of a health check's list. */
const PLAIN_LINE = / >[\w =<]*\r?\n|\[[-+]\][\w/: -]+\r?\n/y;
/** What a line has when line breaks were lost and something else follows the record in it. */
const SECOND_LINE = /:\d+\]/;

export class Express {
  /** How many lines the latest `run` took. */
  lines = 0;
  private readonly header: HeaderGlance;
  private readonly glance = new TraceGlance();
  private readonly block = new TraceBlock();
  /** The record being taken. It doubles as the chunk. */
  private readonly record: RecordText = {
    record: 0,
    kind: Kind.Message,
    text: '',
    codes: new Uint8Array(),
    from: 0,
    message: 0,
    to: 0,
  };
  private words = wordsOf(this.record.codes);
  private base = 0;
  private prefix: Prefix | undefined;
  private count = 0;
  /** Under a prefix: where the text of each later line starts and ends. */
  private readonly later: number[] = [];
  private firstEnd = 0;
  private isGlanced = false;

  constructor(
    private readonly index: RecordIndex,
    private readonly processOf: (pid: number) => number,
    private readonly sink: ExpressSink,
  ) {
    this.header = new HeaderGlance(index.sites);
  }

  /** Whether the line at `at` has a header, so that `run` may follow. */
  begin({ text, codes, base }: Raw, at: number, prefix: Prefix | undefined): boolean {
    this.record.text = text;
    this.record.codes = codes;
    this.words = wordsOf(codes);
    this.base = base;
    this.prefix = prefix;
    return this.readHeader(this.textAt(at));
  }

  /** Takes the ordinary records from the line at `start`. Returns the line at which it stopped. */
  run(start: number): number {
    const { header, record, glance, sink } = this;
    const { records, clock } = this.index;
    let [knownPid, process] = [-1, 0];
    this.lines = 0;
    for (let at = start, from = this.textAt(at); ;) {
      const { severity, site, pid } = header;
      const time = clock.timeOf(header);
      const next = this.takeRecord(from);
      from = this.textAt(next);
      if (!this.readHeader(from)) return at;
      if (pid !== knownPid) process = this.processOf((knownPid = pid));
      const row = (record.record = records.add());
      records.time[row] = time;
      records.severity[row] = severity;
      records.kind[row] = record.kind;
      records.site[row] = site;
      records.process[row] = process;
      records.firstPiece[row] = this.storePieces();
      if (record.kind !== Kind.Trace) sink.message(record);
      else if (this.isGlanced) sink.glanced(row, record, glance);
      else sink.trace(row, this.block);
      this.lines += this.count;
      at = next;
    }
  }

  private readHeader(from: number): boolean {
    return this.header.readAt(this.record, this.words, from) && !this.header.isSqueezed;
  }

  /** After the prefix of the line at `at`. A runtime's partial line is not ordinary. */
  private textAt(at: number): number {
    const { prefix } = this;
    if (prefix === undefined || at === NOT_ORDINARY) return at;
    const from = endOfPrefix(prefix, this.record.text, at);
    return prefix.marksParts && from > 0 && this.record.codes[from - 2] !== Char.UpperF ? NOT_ORDINARY : from;
  }

  /** Like all that take something, returns the start of the next line. */
  private takeLine(from: number): number {
    const { record } = this;
    const { codes } = record;
    const lineFeed = record.text.indexOf('\n', from);
    if (lineFeed <= from || lineFeed + 1 === codes.length) return NOT_ORDINARY;
    const to = (record.to = codes[lineFeed - 1] === Char.Return ? lineFeed - 1 : lineFeed);
    if (this.count++ === 0) this.firstEnd = to;
    else if (this.prefix !== undefined) this.later.push(from, to);
    return codes[to - 1] === Char.Space ? NOT_ORDINARY : lineFeed + 1;
  }

  private takeRecord(from: number): number {
    const { record } = this;
    const { text, codes } = record;
    const { message, severity } = this.header;
    record.from = from;
    record.message = message;
    this.count = 0;
    if (this.prefix !== undefined) this.later.length = 0;
    const next = this.takeLine(from);
    if (next === NOT_ORDINARY) return next;
    const width = traceMarkerAt(codes, message);
    if (width > 0) return this.takeBlock(next, width);
    const bracket = text.indexOf(']', message);
    if (bracket < next && SECOND_LINE.test(text.slice(message, next))) return NOT_ORDINARY;
    record.kind = severity === Severity.Info && isAccessAt(record, message) ? Kind.Access : Kind.Message;
    return this.prefix === undefined && (codes[next] === Char.Tab || codes[next] === Char.OpenBracket)
      ? this.takeLaterLines(next)
      : next;
  }

  private takeLaterLines(second: number): number {
    const { text, codes } = this.record;
    const isValue = text.endsWith('=<', this.record.to);
    for (let next = second; next !== NOT_ORDINARY; next = this.takeLine(next)) {
      if (isValue && codes[next] === Char.Tab) continue;
      PLAIN_LINE.lastIndex = next;
      if (!PLAIN_LINE.test(text)) return next;
    }
    return NOT_ORDINARY;
  }

  private takeBlock(second: number, width: number): number {
    const { record, glance, words } = this;
    const { codes, message } = record;
    // The first block that shows the year is read in full.
    if (!this.index.clock.isDated) return NOT_ORDINARY;
    let isGlanced = glance.readHead(record, words, message + width, record.to);
    let next = second;
    for (let isLast = false; !isLast;) {
      const from = this.textAt(next);
      next = from === NOT_ORDINARY ? from : this.takeLine(from);
      const { to } = record;
      if (next === NOT_ORDINARY || to - from <= width || !areSame(words, from, words, message, width))
        return NOT_ORDINARY;
      isLast = endsBlock(codes, to);
      isGlanced &&= isLast ? glance.readEnd(codes, from + width) : glance.readItem(codes, from + width, to);
    }
    record.kind = Kind.Trace;
    this.isGlanced = isGlanced && this.sink.suffices(record, glance);
    return this.isGlanced || this.readsInFull() ? next : NOT_ORDINARY;
  }

  /** Possible only where no prefix stands between the lines. */
  private readsInFull(): boolean {
    const { record } = this;
    return this.prefix === undefined && this.block.read(record, record.message, record.to).totalMs >= 0;
  }

  /** Returns the first. Without a prefix between them, the lines are one piece. */
  private storePieces(): number {
    const { record, later } = this;
    const { pieces } = this.index;
    const first = this.addPiece(record.from, this.prefix === undefined ? record.to : this.firstEnd);
    for (let i = 0; this.prefix !== undefined && i < later.length; i += 2) {
      const piece = this.addPiece(later[i], later[i + 1]);
      pieces.joint[piece] = Char.Newline;
      pieces.next[piece - 1] = piece;
    }
    return first;
  }

  private addPiece(from: number, to: number): number {
    const { pieces } = this.index;
    const piece = pieces.add();
    pieces.from[piece] = this.base + from;
    pieces.size[piece] = to - from;
    pieces.record[piece] = this.record.record;
    return piece;
  }
}
