import { isHeaderAt, jsonKindOf } from '../input/anchors';
import { Char } from '../input/char';
import type { Mapped, Raw } from '../input/mapped';
import type { Prefix } from '../input/prefix';
import { type Bytes, detached, type LazyChunk } from '../input/source';
import { LineKind, type LineSink } from '../input/unwrapper';
import { auditTimeOf } from './audit/event';
import { FastScanner, type FastScanSink } from './fast/fast-scanner';
import { isForeign, sectionOf, startsDump } from './foreign';
import { isAccessAt } from './klog/access';
import { endOfRecord } from './klog/flattened';
import { Header } from './klog/header';
import { rewriteJsonRecord } from './klog/json';
import { endsBlock, isTraceHeaderAt, traceIdAt } from './klog/trace';
import { Memo } from './memo';
import { PendingRecord } from './pending-record';
import type { RecordIndex } from './record-index';
import { Kind, Severity } from './records';

/** How many later records, and how much later in time, a record waits for its missing lines. */
const MAX_WAITING = 32;
const MAX_WAIT_MS = 2000;
const MAX_EARLY_LINES = 200;

export interface PendingRecordSink {
  /** A record begins. It is settled if none is waiting, so that nothing before its line can change any more. */
  begin(isSettled: boolean): void;
  /** Called in record order. */
  complete(pending: PendingRecord): void;
}

/** Groups lines into records, across interleaved streams. */
export class Assembler implements LineSink {
  section: Bytes = '';
  /** A ring, oldest first. */
  private readonly pendingRecords: PendingRecord[];
  private first = 0;
  private waiting = 0;
  private readonly header = new Header();
  private readonly sites: Memo<number>;
  private readonly fastScanner: FastScanner;
  private fastStream: Bytes = '';
  private process = { stream: '', section: '', pid: -1, id: 0 };
  /** Trace lines that came before their header, as they do in an export sorted newest first. */
  private early: { id: number; lines: [Mapped, number, number][] } = { id: -1, lines: [] };

  constructor(
    private readonly index: RecordIndex,
    private readonly sink: PendingRecordSink,
    fastSink: FastScanSink,
  ) {
    this.pendingRecords = Array.from({ length: MAX_WAITING }, () => new PendingRecord(index.pieces));
    this.sites = new Memo((site) => index.sites.idOf(site));
    this.fastScanner = new FastScanner(index, (pid) => this.processOf(this.fastStream, pid), fastSink);
  }

  get hasEarlyLines(): boolean {
    return this.early.lines.length > 0;
  }

  line(mapped: Mapped, from: number, to: number, kind: LineKind, stream: Bytes): void {
    if (kind === LineKind.Json) this.jsonLine(mapped, from, to, stream);
    else if (kind !== LineKind.Anchored) this.otherLine(mapped, from, to, kind, stream);
    else if (mapped.codes[from] === Char.UpperT) this.traceLine(mapped, from, to, stream);
    else this.headerLine(mapped, from, to, stream);
  }

  scanFast(
    chunk: LazyChunk,
    base: number,
    from: number,
    prefix: Prefix | undefined,
  ): { end: number; lines: number } | undefined {
    const { fastScanner, waiting } = this;
    const stream = prefix?.name ?? '';
    if (waiting > 1 || this.hasEarlyLines || !fastScanner.begin(chunk, base, from, prefix)) return undefined;
    if (waiting === 1) {
      // This header ends the record before it, as it would in `open`.
      const latest = this.pendingAt(0);
      if (!latest.isComplete && (latest.stream !== stream || (latest.kind === Kind.Trace && expectsEnd(latest))))
        return undefined;
      this.completeFirst();
    }
    this.fastStream = stream;
    return { end: fastScanner.run(from), lines: fastScanner.lines };
  }

  release({ codes }: Raw): void {
    for (let i = 0; i < this.waiting; i++) if (this.pendingAt(i).codes === codes) this.pendingAt(i).keep(0);
  }

  flush(): void {
    while (this.waiting > 0) this.completeFirst();
    this.dropEarlyLines();
  }

  private headerLine(mapped: Mapped, start: number, end: number, stream: Bytes): void {
    const { codes } = mapped;
    for (let from = start; from < end;) {
      const header = this.header.read(codes, from, end);
      const isTrace = isTraceHeaderAt(codes, header.message);
      const to = endOfRecord(mapped, header, isTrace, end);
      this.describe(this.open(mapped, from, to, stream, this.index.clock.timeOf(header), header.pid), isTrace);
      from = to < end ? this.skipForeign(mapped, to + 1, end, stream) : end;
    }
  }

  /** What follows a record in a flattened line is the next one, or foreign lines up to the next one. */
  private skipForeign(mapped: Mapped, start: number, end: number, stream: Bytes): number {
    let from = start;
    while (from < end && !isHeaderAt(mapped.text, from)) {
      this.header.siteTo = from;
      const to = endOfRecord(mapped, this.header, false, end);
      this.otherLine(mapped, from, to, LineKind.Plain, stream);
      from = to + 1;
    }
    return from;
  }

  /** Fills in what the header that was just read says. */
  private describe(pending: PendingRecord, isTrace: boolean): void {
    const { header, index } = this;
    const { records } = index;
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

  private traceLine(mapped: Mapped, from: number, to: number, stream: Bytes): void {
    const id = traceIdAt(mapped.codes, from);
    for (let back = this.waiting - 1; back >= 0; back--) {
      const pending = this.pendingAt(back);
      if (pending.traceId !== id || pending.isComplete) continue;
      pending.append(mapped, from, to);
      pending.isComplete = endsBlock(mapped.codes, to);
      return;
    }
    if (isTraceHeaderAt(mapped.codes, from)) return this.beginTrace(this.openWithoutHeader(mapped, from, to, stream));
    if (this.early.id !== id || this.early.lines.length === MAX_EARLY_LINES) this.dropEarlyLines();
    this.early.id = id;
    this.early.lines.push([mapped, from, to]);
  }

  private dropEarlyLines(): void {
    for (const [mapped, from] of this.early.lines.splice(0))
      this.index.skipped.note('orphanLines', mapped.toSource(from, false));
  }

  private jsonLine(mapped: Mapped, from: number, to: number, stream: Bytes): void {
    const { index } = this;
    const json = mapped.text.slice(from, to);
    const isAudit = jsonKindOf(json) === 'audit';
    const rewritten = isAudit ? undefined : rewriteJsonRecord(mapped, from, to);
    const time = isAudit ? auditTimeOf(json) : (rewritten?.time ?? NaN);
    if (Number.isNaN(time)) return index.skipped.note('brokenJson', mapped.toSource(from, false));
    index.clock.learn(time);
    const pending = this.open(mapped, from, to, stream, time, isAudit ? -1 : 0);
    if (rewritten) {
      const { text, codes } = rewritten.mapped;
      [pending.text, pending.codes, pending.from, pending.to] = [text, codes, 0, text.length];
      index.records.isJson[pending.record] = 1;
      this.describe(pending, isTraceHeaderAt(codes, this.header.read(codes, 0, text.length).message));
    } else pending.kind = Kind.Audit;
    pending.isComplete = true;
  }

  private otherLine(mapped: Mapped, from: number, to: number, kind: LineKind, stream: Bytes): void {
    const pending = this.latestOf(stream);
    const isOpen = pending !== undefined && !pending.isComplete && kind === LineKind.Plain;
    if (isOpen && to > from && mapped.codes[from] === Char.Tab) return pending.append(mapped, from, to);
    const line = mapped.text.slice(from, Math.min(to, from + 500));
    const section = sectionOf(line);
    if (section !== undefined) {
      this.flush();
      this.section = detached(section);
    } else if (startsDump(line) && pending?.kind !== Kind.Dump && this.index.records.length > 0) {
      const dump = this.openWithoutHeader(mapped, from, to, stream);
      dump.kind = Kind.Dump;
      this.index.records.severity[dump.record] = Severity.Fatal;
      dump.isComplete = line.startsWith('Error: ');
    } else if (isOpen && this.continues(pending, line)) {
      // A Trace has no other lines, so this is the rest of one that was wrapped between words.
      pending.append(mapped, from, to, pending.kind === Kind.Trace ? Char.Space : Char.Newline);
    } else {
      if (isOpen && line === '' && pending.kind !== Kind.Trace) pending.isComplete = true;
      if (line.trim() !== '') this.index.skipped.note('foreignLines', mapped.toSource(from, false));
    }
  }

  private continues(pending: PendingRecord, line: Bytes): boolean {
    if (pending.kind === Kind.Trace)
      return line !== '' && !isForeign(line) && !isClosing(pending.codes[pending.to - 1]);
    // A stack dump has empty lines in it.
    if (line === '') return this.index.records.severity[pending.record] === Severity.Fatal;
    return /^ >|^[\]}]$/.test(line) || !isForeign(line);
  }

  private openWithoutHeader(mapped: Mapped, from: number, to: number, stream: Bytes): PendingRecord {
    const { records, clock } = this.index;
    const previous = this.latestOf(stream)?.record ?? records.length - 1;
    const pending = this.open(mapped, from, to, stream, previous < 0 ? clock.today : records.time[previous], 0);
    if (previous >= 0) records.process[pending.record] = records.process[previous];
    pending.hasHeader = false;
    return pending;
  }

  private open(mapped: Mapped, from: number, to: number, stream: Bytes, time: number, pid: number): PendingRecord {
    const { records, clock } = this.index;
    const latest = this.latestOf(stream);
    // Lines of a Trace carry its id, so it can wait for them behind other records.
    if (latest && (latest.kind !== Kind.Trace || !expectsEnd(latest))) latest.isComplete = true;
    const wasDated = clock.isDated;
    while (this.waiting > 0) {
      const oldest = this.pendingAt(0);
      if (!oldest.isComplete && this.waiting < MAX_WAITING && time - records.time[oldest.record] < MAX_WAIT_MS) break;
      this.completeFirst();
    }
    this.sink.begin(this.waiting === 0);
    const record = records.add();
    const pending = this.pendingAt(this.waiting++);
    records.firstPiece[record] = pending.begin(record, mapped, from, to);
    records.time[record] = wasDated === clock.isDated ? time : clock.dated(time);
    records.process[record] = this.processOf(stream, pid);
    pending.kind = Kind.Message;
    pending.stream = stream;
    pending.traceId = -1;
    pending.hasHeader = true;
    pending.message = from;
    return pending;
  }

  private processOf(stream: Bytes, pid: number): number {
    const { process, section } = this;
    if (process.pid !== pid || process.stream !== stream || process.section !== section || process.id === 0) {
      this.process = {
        stream,
        section,
        pid,
        id: this.index.processes.idOf(`${pid}\t${`${section} ${stream}`.trim()}`),
      };
    }
    return this.process.id;
  }

  private latestOf(stream: Bytes): PendingRecord | undefined {
    for (let back = this.waiting - 1; back >= 0; back--)
      if (this.pendingAt(back).stream === stream) return this.pendingAt(back);
    return undefined;
  }

  private pendingAt(position: number): PendingRecord {
    return this.pendingRecords[(this.first + position) & (MAX_WAITING - 1)];
  }

  private completeFirst(): void {
    const pending = this.pendingAt(0);
    this.first = (this.first + 1) & (MAX_WAITING - 1);
    this.waiting--;
    this.index.records.kind[pending.record] = pending.kind;
    this.sink.complete(pending);
  }
}

/** Up to 1.18 a block may have no END, and its last line is a step's name. */
function expectsEnd({ codes, to, isComplete }: PendingRecord): boolean {
  return !isComplete && isClosing(codes[to - 1]);
}

function isClosing(code: number): boolean {
  return code === Char.CloseParen || code === Char.Colon || code === Char.CloseBracket;
}
