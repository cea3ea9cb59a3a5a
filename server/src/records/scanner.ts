import { HEAD_BYTES } from '../input/limits';
import type { Bytes } from '../input/source';
import { Assembler } from './assembler';
import { AuditEvent } from './audit/event';
import { kernel, load } from './bindings/kernel';
import { ANCHORS } from './formats';
import { Anchor, LINES, RECORD } from './kernel/memory';
import { AccessLine, isAccessAt } from './klog/access';
import { messageAt } from './klog/header';
import { isOldTrace } from './klog/old-trace';
import { TraceBlock } from './klog/trace';
import { lineArea } from './lines/buffered';
import { CHUNK_BYTES, Reader } from './lines/reader';
import { Message } from './message';
import type { PendingRecordSink } from './pending-queue';
import type { PendingRecord } from './pending-record';
import type { RecordIndex } from './record-index';
import { handOnTrace, type RecordSink } from './record-sink';
import { Format, Kind, Severity } from './records';
import type { Skip } from './skipped';

/** The one scanner: fills an index from its source in steps, and resumes when the source has grown. */
export class Scanner implements PendingRecordSink {
  private readonly reader: Reader;
  private readonly assembler: Assembler;
  private readonly trace = new TraceBlock();
  private readonly access = new AccessLine();
  private readonly event = new AuditEvent();
  private readonly message: Message;
  /** The last place before which everything is final. What follows it is read again after an append. */
  private readonly resume = { offset: 0, records: 0, pieces: 0, section: '' as Bytes, skipped: [] as readonly Skip[] };
  private readonly cutRecords = new Set<number>();
  private rowOfLastRecord = -1;
  private finishedAt: number | undefined;

  constructor(
    private readonly index: RecordIndex,
    private readonly sink: RecordSink,
    chunkBytes = CHUNK_BYTES,
  ) {
    this.message = new Message(index);
    this.assembler = new Assembler(index, this, sink);
    this.reader = new Reader(index.source, index.positions, ANCHORS, this.assembler, chunkBytes);
  }

  get bytesRead(): number {
    return this.reader.offset;
  }

  /** Such a file's rows become records only when its end has been reached. */
  get isNewestFirst(): boolean {
    return this.reader.layout.newestFirst;
  }

  /** How many records no append can change any more. */
  get settledRecords(): number {
    return this.resume.records;
  }

  /** False while the start of the log, from which its layout is judged, may still change. */
  get canResume(): boolean {
    const { finishedAt, reader, resume } = this;
    const start = reader.logStart ?? Infinity;
    return (
      finishedAt === undefined || (finishedAt >= start + HEAD_BYTES && resume.offset >= start && !this.isNewestFirst)
    );
  }

  /** Reads one chunk. False when the index is whole. */
  step(): boolean {
    const { index, reader } = this;
    if (this.finishedAt === index.source.size) return false;
    if (this.finishedAt !== undefined) this.rewind();
    if (reader.step()) return true;
    lineArea.freeFrom(LINES);
    reader.unwrapper.flush();
    this.assembler.flush();
    this.noteCuts();
    this.finishedAt = index.source.size;
    return false;
  }

  begin(isSettled: boolean): void {
    const { reader, resume, index, assembler } = this;
    const startsRow = reader.rowStart !== this.rowOfLastRecord;
    this.rowOfLastRecord = reader.rowStart;
    if (!isSettled || !startsRow || !reader.unwrapper.isBetweenLines || assembler.isHolding) return;
    resume.offset = reader.rowStart;
    resume.records = index.records.length;
    resume.pieces = index.pieces.length;
    resume.section = assembler.streams.section;
    resume.skipped = index.skipped.all;
  }

  complete(pending: PendingRecord): void {
    const { index, sink } = this;
    const { record, from, to, bareMessage } = pending;
    if (pending.isCut) this.cutRecords.add(index.startOf(record));
    if (pending.kind === Kind.Message && !bareMessage && isOldTrace(from + pending.headerBytes, to)) {
      index.records.kind[record] = pending.kind = Kind.Trace;
      index.records.format[record] = Format.OldTrace;
    }
    const format: Format = index.records.format[record];
    if (format === Format.Klog || format === Format.GoExit)
      this.completeKlog(pending, from, from + pending.headerBytes, to);
    else if (format === Format.Audit) {
      if (this.event.read(from, to)) sink.audit(record, this.event);
      else index.skipped.note('brokenJson', index.startOf(record));
    } else if (!bareMessage || format === Format.KlogJson) this.completeAsKlog(pending);
    else sink.message(this.message.ofLine(record, from, to, bareMessage));
  }

  /** klog's JSON may be a Trace or an access line, which only its klog text shows. */
  private completeAsKlog(pending: PendingRecord): void {
    const { records } = this.index;
    const { record } = pending;
    const to = load(this.index.textOf(record).text, RECORD);
    const message = messageAt(RECORD, to);
    if (records.format[record] === Format.KlogJson) {
      if (kernel.anchorAt(message, to) === Anchor.TraceStart) pending.kind = Kind.Trace;
      else if (records.severity[record] === Severity.Info && isAccessAt(message, to)) pending.kind = Kind.Access;
      records.kind[record] = pending.kind;
    }
    this.completeKlog(pending, RECORD, message, to);
  }

  private completeKlog({ record, kind, hasHeader }: PendingRecord, from: number, message: number, to: number): void {
    const { index, sink, trace } = this;
    if (kind === Kind.Access) {
      if (this.access.read(message, to)) sink.access(record, this.access);
    } else if (kind !== Kind.Trace) sink.message(this.message.ofKlog(record, message, to));
    else handOnTrace(index, sink, record, trace.read(from, message, to), hasHeader);
  }

  /** A line counts once, however often it and its record were cut. */
  private noteCuts(): void {
    const { positions, skipped } = this.index;
    const cuts = [...this.cutRecords, ...this.reader.cuts].sort((a, b) => b - a);
    const firstByLine = new Map(cuts.map((offset) => [positions.positionOf(offset).line, offset]));
    for (const offset of [...firstByLine.values()].reverse()) skipped.note('cutRecords', offset);
  }

  private rewind(): void {
    const { resume, index } = this;
    this.finishedAt = undefined;
    this.rowOfLastRecord = -1;
    this.reader.offset = resume.offset;
    this.sink.forget(resume.records);
    index.truncate(resume.records, resume.pieces);
    index.skipped.all = resume.skipped;
    this.assembler.streams.section = resume.section;
  }
}
