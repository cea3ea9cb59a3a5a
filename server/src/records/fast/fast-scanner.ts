// A fast path past the unwrapper and the assembler for the ordinary record: whole, in one stream, with the next header
// right behind it. Nearly all of a large log is such. Anything else is left to them, and the result is the same.
import { Char } from '../../input/char';
import { mayBeDecorated } from '../../input/escapes';
import { endOfPrefix, MAX_PREFIX_BYTES, templateOf, type Prefix } from '../../input/prefix';
import type { Bytes, LazyChunk } from '../../input/source';
import { ANY_DIGIT, MORE_DIGITS, NONE, Slot } from '../kernel/memory';
import { isAccessAt } from '../klog/access';
import { Header, severityOf } from '../klog/header';
import { TraceBlock } from '../klog/trace';
import type { RecordText } from '../pending-record';
import type { RecordIndex } from '../record-index';
import { Kind, Severity } from '../records';
import { HashCache } from './hash-cache';
import { fillBlock, kernel, lineEdges, loadChunk, loadTemplate, slots } from './kernel-bindings';

const [DIGIT, DIGITS] = String.fromCharCode(ANY_DIGIT, MORE_DIGITS);

export interface FastScanSink {
  /** A record that is no Trace. */
  message(record: RecordText): void;
  trace(record: number, trace: TraceBlock): void;
}

export class FastScanner {
  /** How many line feeds the latest `run` passed. */
  lines = 0;
  /** What stands before the header on the line that `begin` has looked at. */
  prefixText: Bytes = '';
  private readonly header = new Header();
  private readonly block = new TraceBlock();
  private readonly sites = new HashCache<number>(Slot.SiteHash);
  /** The record being read. Its text and codes are those of the whole chunk, so nothing is copied for it. */
  private readonly record: RecordText = {
    record: 0,
    kind: Kind.Message,
    text: '',
    codes: new Uint8Array(),
    from: 0,
    message: 0,
    to: 0,
  };
  private base = 0;
  private templateLength = 0;

  constructor(
    private readonly index: RecordIndex,
    private readonly streamOf: (header: Header) => number,
    private readonly sink: FastScanSink,
  ) {}

  /** Whether the line at `at` has a header, so that `run` may follow. */
  begin({ text, codes }: LazyChunk, base: number, at: number, prefix: Prefix | undefined): boolean {
    const line = prefix ? text.slice(at, at + MAX_PREFIX_BYTES) : '';
    const width = prefix ? endOfPrefix(prefix, line, 0) : 0;
    const from = at + width;
    if (kernel === undefined || width < 0 || severityOf(codes[from]) === undefined) return false;
    // A runtime's partial line is not ordinary.
    if (prefix && (mayBeDecorated(line.slice(0, width)) || (prefix.marksParts && line[width - 2] !== 'F')))
      return false;
    loadChunk(codes);
    const bracket = kernel.endOfHeader(from);
    if (bracket === NONE) return false;
    this.prefixText = line.slice(0, width);
    const template = prefix ? templateOf(this.prefixText, DIGIT, DIGITS) : '';
    if (prefix) loadTemplate(template);
    this.templateLength = template.length;
    this.record.text = text;
    this.record.codes = codes;
    this.record.from = from;
    this.record.message = bracket + 2;
    this.base = base;
    return true;
  }

  /** Takes the ordinary records from the line at `start`. Returns the line at which it stopped. */
  run(start: number): number {
    const { record, sink } = this;
    const { records } = this.index;
    let [knownPid, stream] = [-1, 0];
    this.lines = 0;
    for (let at = start; ;) {
      const next = kernel?.readRecord(record.from, record.message - 2, this.templateLength) ?? NONE;
      if (next === NONE || !this.readText()) return at;
      const header = this.readHeader();
      if (header.pid !== knownPid) [knownPid, stream] = [header.pid, this.streamOf(header)];
      const time = this.index.clock.timeOf(header);
      const row = (record.record = records.add());
      records.time[row] = time;
      records.severity[row] = this.header.severity;
      records.kind[row] = record.kind;
      records.site[row] = this.sites.get() ?? this.learnSite();
      records.stream[row] = stream;
      records.firstPiece[row] = this.storePieces();
      this.lines += slots[Slot.LineFeeds];
      // The sink may ask the kernel too.
      const from = slots[Slot.NextFrom];
      const bracket = slots[Slot.NextBracket];
      if (record.kind === Kind.Trace) sink.trace(row, this.block);
      else sink.message(this.hasSeams ? this.joined() : record);
      record.from = from;
      record.message = bracket + 2;
      at = next;
    }
  }

  /** False if the record is not ordinary after all. */
  private readText(): boolean {
    const { record, header, block } = this;
    record.to = slots[Slot.To];
    header.severity = severityOf(record.codes[record.from]) ?? Severity.Error;
    if (slots[Slot.IsBlock] === 0) {
      record.kind =
        header.severity === Severity.Info && isAccessAt(record, record.message, record.to) ? Kind.Access : Kind.Message;
      return true;
    }
    record.kind = Kind.Trace;
    // The first block that shows the year goes the general way.
    if (!this.index.clock.isDated) return false;
    if (fillBlock(block, record)) return true;
    const { text, codes, message, to } = this.hasSeams ? this.joined() : record;
    return block.read({ text: text.slice(message, to), codes: codes.subarray(message) }, 0, to - message).totalMs >= 0;
  }

  /** A prefix stands between the record's lines. */
  private get hasSeams(): boolean {
    return this.templateLength > 0 && slots[Slot.Lines] > 1;
  }

  private joined(): RecordText {
    const { record, kind, text, codes, from, message, to } = this.record;
    const [whole, joined] = [text.slice(from, to), new Uint8Array(to + 1 - from)];
    const lines: Bytes[] = [];
    let length = 0;
    for (let line = 0; line < slots[Slot.Lines]; line++) {
      const [start, end] = [lineEdges[2 * line], lineEdges[2 * line + 1]];
      lines.push(whole.slice(start - from, end - from));
      joined.set(codes.subarray(start, end), length);
      length += end - start;
      joined[length++] = Char.Newline;
    }
    return { record, kind, text: lines.join('\n'), codes: joined, from: 0, message: message - from, to: length - 1 };
  }

  private readHeader(): Header {
    const { header } = this;
    header.month = slots[Slot.Month];
    header.day = slots[Slot.Day];
    header.msOfDay = slots[Slot.MsOfDay] + slots[Slot.Micros] / 1000;
    header.pid = slots[Slot.Pid];
    return header;
  }

  private learnSite(): number {
    const { text, message } = this.record;
    return this.sites.set(this.index.sites.idOf(text.slice(slots[Slot.SiteFrom], message - 2)));
  }

  /** Returns the first. Without a prefix between them, the lines are one piece. */
  private storePieces(): number {
    const { record } = this;
    if (!this.hasSeams) return this.addPiece(record.from, record.to);
    const { pieces } = this.index;
    const first = this.addPiece(lineEdges[0], lineEdges[1]);
    for (let line = 1; line < slots[Slot.Lines]; line++) {
      const piece = this.addPiece(lineEdges[2 * line], lineEdges[2 * line + 1]);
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
