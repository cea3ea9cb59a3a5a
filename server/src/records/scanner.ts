import { HEAD_BYTES } from '../input/limits';
import { CHUNK_BYTES, Reader } from '../input/reader';
import type { Bytes } from '../input/source';
import { Assembler, type PendingRecordSink } from './assembler';
import type { FastScanSink } from './fast/fast-scanner';
import { TraceBlock } from './klog/trace';
import type { PendingRecord } from './pending-record';
import type { RecordIndex } from './record-index';
import { Kind } from './records';
import type { Skip } from './skipped';

/** Sees each record once while its text is at hand. It must keep none of its arguments. */
export interface RecordSink extends FastScanSink {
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
    index.clock.learnFromWrapper(index.source.read(0, HEAD_BYTES));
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
    if (!isSettled || !startsRow || !reader.unwrapper.isBetweenLines || assembler.hasEarlyLines) return;
    resume.offset = reader.rowStart;
    resume.records = index.records.length;
    resume.pieces = index.pieces.length;
    resume.section = assembler.section;
    resume.skipped = index.skipped.all;
  }

  complete(pending: PendingRecord): void {
    const { index, trace } = this;
    if (pending.isCut) this.cutRecords.add(index.startOf(pending.record));
    if (pending.kind === Kind.Trace) {
      trace.read(pending, pending.message, pending.to);
      if (!index.clock.isDated) index.clock.learn(trace.startTime);
      if (Number.isNaN(trace.totalMs)) index.skipped.note('untimedTraces', index.startOf(pending.record));
      else if (!pending.hasHeader && trace.startTime > 0)
        index.records.time[pending.record] = trace.startTime + trace.totalMs;
      if (!Number.isNaN(trace.totalMs)) this.sink.trace(pending.record, trace);
    } else this.sink.message(pending);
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
    this.assembler.section = resume.section;
  }
}
