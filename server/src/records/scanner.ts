import { HEAD_BYTES } from '../input/limits';
import { CHUNK_BYTES, Reader } from '../input/reader';
import type { Bytes } from '../input/source';
import { Assembler } from './assembler';
import type { FastScanSink } from './fast/fast-scanner';
import { isAccessAt } from './klog/access';
import { isOldTrace } from './klog/old-trace';
import { isTraceHeaderAt, TraceBlock } from './klog/trace';
import type { PendingRecordSink } from './pending-queue';
import type { PendingRecord } from './pending-record';
import type { RecordIndex } from './record-index';
import { Format, Kind, Severity } from './records';
import type { Skip } from './skipped';

/** Sees each record once while its text is at hand. It must keep none of its arguments. */
export interface RecordSink extends FastScanSink {
  /** Whether a record of another format is worth writing out as klog for `message`. Most are not. */
  wants(severity: Severity, bareMessage: Bytes): boolean;
  /** Takes back everything from this record on. */
  forget(record: number): void;
}

/** The one scanner: fills an index from its source in steps, and resumes when the source has grown. */
export class Scanner implements PendingRecordSink {
  private readonly reader: Reader;
  private readonly assembler: Assembler;
  private readonly trace = new TraceBlock();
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
    this.assembler = new Assembler(index, this, sink);
    this.reader = new Reader(index.source, index.positions, this.assembler, chunkBytes);
    if (this.reader.layout.damagedWidth) index.skipped.note('cutLines', 0);
    this.resume.skipped = index.skipped.all;
  }

  get bytesRead(): number {
    return this.reader.bytesRead;
  }

  /** Such a file's rows become records only when its end has been reached. */
  get isNewestFirst(): boolean {
    return this.reader.layout.newestFirst;
  }

  /** How many records no append can change any more. */
  get settledRecords(): number {
    return this.resume.records;
  }

  /** False while the start of the file, from which its layout is judged, may still change. */
  get canResume(): boolean {
    return this.finishedAt === undefined || (this.finishedAt >= HEAD_BYTES && !this.isNewestFirst);
  }

  /** Reads one chunk. False when the index is whole. */
  step(): boolean {
    const { index, reader } = this;
    if (this.finishedAt === index.source.size) return false;
    if (this.finishedAt !== undefined) this.rewind();
    if (reader.step()) return true;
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
    const { index, trace } = this;
    if (pending.isCut) this.cutRecords.add(index.startOf(pending.record));
    if (!this.toKlog(pending)) return;
    if (pending.kind === Kind.Trace) {
      trace.read(pending, pending.message, pending.to);
      index.clock.learn(trace.startTime);
      if (Number.isNaN(trace.totalMs)) index.skipped.note('untimedTraces', index.startOf(pending.record));
      else if (!pending.hasHeader && trace.startTime > 0)
        index.records.time[pending.record] = trace.startTime + trace.totalMs;
      if (!Number.isNaN(trace.totalMs)) this.sink.trace(pending.record, trace);
    } else this.sink.message(pending);
  }

  /** Gives a record of another format its klog text. False if nobody needs that. */
  private toKlog(pending: PendingRecord): boolean {
    const { records } = this.index;
    const { record, bareMessage } = pending;
    if (pending.kind === Kind.Message && isOldTrace(pending)) {
      records.kind[record] = pending.kind = Kind.Trace;
      records.format[record] = Format.OldTrace;
    }
    const format: Format = records.format[record];
    if (format === Format.Klog || format === Format.Audit || format === Format.GoExit) return true;
    // klog's JSON may be a Trace or an access line, which only its klog text shows.
    const isPlain = bareMessage !== undefined && format !== Format.KlogJson;
    if (isPlain && !this.sink.wants(records.severity[record], bareMessage)) return false;
    pending.replaceText(this.index.textOf(record));
    if (format === Format.KlogJson) {
      const isAccess = records.severity[record] === Severity.Info && isAccessAt(pending, pending.message, pending.to);
      pending.kind = isTraceHeaderAt(pending.codes, pending.message)
        ? Kind.Trace
        : isAccess
          ? Kind.Access
          : Kind.Message;
      records.kind[record] = pending.kind;
    }
    return true;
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
    this.reader.rewind(resume.offset);
    this.sink.forget(resume.records);
    index.truncate(resume.records, resume.pieces);
    index.skipped.all = resume.skipped;
    this.assembler.streams.section = resume.section;
  }
}
