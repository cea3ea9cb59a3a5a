import { isHeaderAt } from '../input/anchors';
import { Char } from '../input/char';
import type { Mapped, Raw } from '../input/mapped';
import type { Prefix } from '../input/prefix';
import type { Bytes, LazyChunk } from '../input/source';
import { LineKind, type LineSink } from '../input/unwrapper';
import { EntryAssembler, type Line } from './entry-assembler';
import { FastScanner, type FastScanSink } from './fast/fast-scanner';
import { isForeign } from './foreign';
import { OTHER_FORMATS } from './formats';
import { isAccessAt } from './klog/access';
import { endOfRecord } from './klog/flattened';
import { Header } from './klog/header';
import { endsBlock, isTraceHeaderAt, traceIdAt } from './klog/trace';
import { Memo } from './memo';
import { isClosing, PendingQueue, waitsForEnd, type PendingRecordSink } from './pending-queue';
import type { PendingRecord } from './pending-record';
import type { RecordIndex } from './record-index';
import { Format, Kind, Severity } from './records';
import { ListReader } from './state/lists';
import { StreamTracker } from './stream-tracker';

const MAX_EARLY_LINES = 200;

/** Groups lines into records, across interleaved streams. It reads klog text, and hands other lines on. */
export class Assembler implements LineSink {
  readonly formats = OTHER_FORMATS;
  readonly streams: StreamTracker;
  private readonly queue: PendingQueue;
  private readonly entries: EntryAssembler;
  private readonly lists: ListReader;
  private readonly header = new Header();
  private readonly sites: Memo<number>;
  private readonly fastScanner: FastScanner;
  private fastName: Bytes = '';
  private fastWrapper: Bytes = '';
  /** Trace lines that came before their header, as they do in an export sorted newest first. */
  private early: { id: number; lines: [Mapped, number, number][] } = { id: -1, lines: [] };

  constructor(
    private readonly index: RecordIndex,
    sink: PendingRecordSink,
    fastSink: FastScanSink,
  ) {
    this.streams = new StreamTracker(index);
    this.queue = new PendingQueue(index, sink);
    this.entries = new EntryAssembler(index, this.queue, this.streams);
    this.lists = new ListReader(index.state, this.entries);
    this.sites = new Memo((site) => index.sites.idOf(site));
    const streamOf = (header: Header): number =>
      this.streams.ofKlog(this.fastName, this.fastWrapper, header.pid, header);
    this.fastScanner = new FastScanner(index, streamOf, fastSink);
  }

  /** It has lines that are in no record yet. */
  get isHolding(): boolean {
    return this.early.lines.length > 0 || this.lists.isOpen;
  }

  takesLine(mapped: Raw, from: number, to: number): boolean {
    return this.lists.takes(mapped, from, to);
  }

  beginSection(title: Bytes): void {
    this.flush();
    this.streams.section = title;
  }

  line(mapped: Mapped, from: number, to: number, kind: LineKind, name: Bytes, wrapper: Bytes): void {
    const line = { mapped, from, to, name, wrapper };
    if (kind === LineKind.OtherFormat) this.entries.anchored(line);
    else if (kind !== LineKind.Anchored) this.bareLine(line, kind);
    else if (mapped.codes[from] === Char.UpperT) this.traceLine(line);
    else this.headerLine(line);
  }

  scanFast(
    chunk: LazyChunk,
    base: number,
    from: number,
    prefix: Prefix | undefined,
  ): { end: number; lines: number } | undefined {
    const { fastScanner, queue } = this;
    const name = prefix?.name ?? '';
    if (queue.length > 1 || this.isHolding || !fastScanner.begin(chunk, base, from, prefix)) return undefined;
    if (queue.length === 1) {
      // This header ends the record before it, as it would in `open`.
      const latest = queue.at(0);
      if (!latest.isComplete && (latest.streamName !== name || waitsForEnd(latest))) return undefined;
      queue.completeFirst();
    }
    this.fastName = name;
    this.fastWrapper = fastScanner.prefixText;
    return { end: fastScanner.run(from), lines: fastScanner.lines };
  }

  release({ codes }: Raw): void {
    const { queue } = this;
    for (let i = 0; i < queue.length; i++) if (queue.at(i).codes === codes) queue.at(i).keep(0);
  }

  flush(): void {
    this.lists.close();
    this.queue.flush();
    this.dropEarlyLines();
  }

  private headerLine(line: Line): void {
    const { mapped, to: end, name, wrapper } = line;
    const { codes } = mapped;
    for (let from = line.from; from < end;) {
      const header = this.header.read(codes, from, end);
      const isTrace = isTraceHeaderAt(codes, header.message);
      const to = endOfRecord(mapped, header, isTrace, end);
      const stream = this.streams.ofKlog(name, wrapper, header.pid, header);
      this.describe(this.queue.open(mapped, from, to, name, stream, this.index.clock.timeOf(header)), isTrace);
      from = to < end ? this.takeUpToHeader(line, to + 1) : end;
    }
  }

  /** What follows a record in a flattened line is the next one, or other lines up to the next one. */
  private takeUpToHeader(line: Line, start: number): number {
    const { mapped, to: end } = line;
    let from = start;
    while (from < end && !isHeaderAt(mapped.text, from)) {
      this.header.siteTo = from;
      const to = endOfRecord(mapped, this.header, false, end);
      if (mapped.codes[from] === Char.OpenBrace) this.entries.anchored({ ...line, from, to });
      else this.bareLine({ ...line, from, to }, LineKind.Plain);
      from = to + 1;
    }
    return from;
  }

  /** Fills in what the header that was just read says. */
  private describe(pending: PendingRecord, isTrace: boolean): void {
    const { header } = this;
    const { records } = this.index;
    const { text, codes, record } = pending;
    pending.message = Math.min(header.message, pending.to);
    records.severity[record] = header.severity;
    records.site[record] = this.sites.get(text, codes, header.siteFrom, header.siteTo);
    if (isTrace) this.beginTrace(pending);
    else if (header.severity === Severity.Info && isAccessAt(pending, header.message, pending.to))
      pending.kind = Kind.Access;
  }

  private beginTrace(pending: PendingRecord): void {
    pending.kind = Kind.Trace;
    pending.traceId = traceIdAt(pending.codes, pending.message);
    if (this.early.id === pending.traceId)
      for (const line of this.early.lines.splice(0).reverse()) pending.append(...line);
    pending.isComplete = endsBlock(pending.codes, pending.to);
  }

  private traceLine(line: Line): void {
    const { mapped, from, to } = line;
    const id = traceIdAt(mapped.codes, from);
    for (let back = this.queue.length - 1; back >= 0; back--) {
      const pending = this.queue.at(back);
      if (pending.traceId !== id || pending.isComplete) continue;
      pending.append(mapped, from, to);
      pending.isComplete = endsBlock(mapped.codes, to);
      return;
    }
    if (isTraceHeaderAt(mapped.codes, from)) return this.beginTrace(this.openHeaderless(line));
    if (this.early.id !== id || this.early.lines.length === MAX_EARLY_LINES) this.dropEarlyLines();
    this.early.id = id;
    this.early.lines.push([mapped, from, to]);
  }

  /** Such a block gets its time from its own start and total, once it is whole. */
  private openHeaderless({ mapped, from, to, name, wrapper }: Line): PendingRecord {
    const { records, clock } = this.index;
    const latest = this.queue.latestOf(name)?.record;
    const previous = latest ?? records.length - 1;
    const stream = latest === undefined ? this.streams.ofKlog(name, wrapper, 0) : records.stream[latest];
    const pending = this.queue.open(
      mapped,
      from,
      to,
      name,
      stream,
      previous < 0 ? clock.today : records.time[previous],
    );
    pending.hasHeader = false;
    return pending;
  }

  private dropEarlyLines(): void {
    for (const [mapped, from] of this.early.lines.splice(0))
      this.index.skipped.note('orphanLines', mapped.toSource(from, false));
  }

  private bareLine(line: Line, kind: LineKind): void {
    const { mapped, from, to } = line;
    const latest = this.queue.latestOf(line.name);
    const open = latest?.isComplete === false && kind === LineKind.Plain ? latest : undefined;
    if (open && to > from && mapped.codes[from] === Char.Tab) return open.append(mapped, from, to);
    if (to > from && this.entries.takesBare(line, open)) return;
    const text = mapped.text.slice(from, Math.min(to, from + 500));
    if (open && this.continues(open, text)) {
      // A Trace has no other lines, so this is the rest of one that was wrapped between words.
      open.append(mapped, from, to, open.kind === Kind.Trace ? Char.Space : Char.Newline);
    } else {
      if (open && (text === '' || open.kind === Kind.Dump) && open.kind !== Kind.Trace) open.isComplete = true;
      if (text.trim() !== '') this.index.skipped.note('foreignLines', mapped.toSource(from, false));
    }
  }

  private continues(pending: PendingRecord, line: Bytes): boolean {
    const { severity, format } = this.index.records;
    if (pending.kind === Kind.Trace)
      return line !== '' && !isForeign(line) && !isClosing(pending.codes[pending.to - 1]);
    // A stack dump has empty lines in it.
    if (line === '') return severity[pending.record] === Severity.Fatal;
    if (format[pending.record] === Format.GoExit && line.startsWith('[ERROR')) return true;
    return /^ >|^[\]}]$/.test(line) || !isForeign(line);
  }
}
