// Makes records of the lines that are not klog text, and of a dump's facts.
import { Char } from '../input/char';
import type { Mapped } from '../input/mapped';
import { isAuditObject, readEvents, type EventSink } from './audit/lines';
import { codes } from './bindings/kernel';
import { readLine } from './formats';
import { isNewExit } from './go-exit/format';
import { LineText, type Entry } from './line-format';
import { Line, type Wrapped } from './lines/line';
import type { PendingQueue } from './pending-queue';
import type { PendingRecord } from './pending-record';
import type { RecordIndex } from './record-index';
import { Format, Kind } from './records';
import type { Stamp } from './stamp';
import type { Fact } from './state/facts';
import type { FactSink } from './state/lists';
import { stampsOf, type StreamTracker } from './stream-tracker';

/** A journal's stamps have whole seconds, so a line within this of the record before takes that one's finer time. */
const SAME_MOMENT_MS = 1000;

export class EntryAssembler implements FactSink, EventSink {
  /** The line that `readEvents` is going through. */
  private line = new Line();

  constructor(
    private readonly index: RecordIndex,
    private readonly queue: PendingQueue,
    private readonly streams: StreamTracker,
  ) {}

  /** A line that starts with an anchor. */
  anchored(line: Line): void {
    const { from, to } = (this.line = line);
    const isJson = codes[from] === Char.OpenBrace;
    if (isJson && readEvents(from, to, this)) return;
    const text = new LineText(from, to);
    if (this.entry(line, text, true)) return;
    const isBroken = isJson && (codes[to - 1] !== Char.CloseBrace || isAuditObject(text.text));
    this.index.skipped.note(isBroken ? 'brokenJson' : 'foreignLines', line.text.toSource(from), text.text);
  }

  /** Whether a line without an anchor begins a record. `open` is the record that it would otherwise continue. */
  takesBare(line: Line, text: LineText, open: PendingRecord | undefined): boolean {
    const isInDump = open?.kind === Kind.Dump && !isNewExit(text.text, open.firstWords);
    return !isInDump && this.entry(line, text, false, open !== undefined);
  }

  /** Begins a record of the program that the line's form shows. It never joins the stream of the record before. */
  ofProgram(line: Line, format: Format, entry: Entry, program: string): PendingRecord {
    const { wrapper } = line;
    const writer = { name: `${wrapper.trim() && line.name} ${program}`.trim(), wrapper, program };
    return this.fill(this.open(line, format, entry.stamp ?? stampsOf(wrapper).at(0), writer), format, entry);
  }

  event(from: number, to: number, stamp: Stamp | undefined): void {
    const { line } = this;
    if (!stamp) return this.broken(line.text.toSource(from));
    line.from = from;
    line.to = to;
    const pending = this.open(line, Format.Audit, stamp);
    this.index.records.format[pending.record] = Format.Audit;
    pending.kind = Kind.Audit;
    this.queue.closeLatest();
  }

  fact({ kind, severity, stamp, path: _, ...kept }: Fact, raw: Mapped): void {
    const line = Line.of(raw);
    const site = kind === Kind.Event ? 'events:0' : 'state:0';
    const pending = this.fill(this.open(line, Format.State, stamp), Format.State, { kind, severity, site });
    this.index.state.facts.set(pending.record, kept);
    pending.isComplete = true;
  }

  broken(offset: number): void {
    this.index.skipped.note('brokenJson', offset);
  }

  /** Opens a record whose own line gives no time. It takes its wrapper's, or that of the record before. */
  private openUnstamped(line: Line, format: Format): PendingRecord {
    const { records, streams, clock } = this.index;
    const stamp = stampsOf(line.wrapper).at(0);
    const time = stamp && clock.timeOfStamp(stamp);
    const previous = this.queue.latestOf(line.name)?.record ?? records.length - 1;
    const before = previous < 0 ? undefined : streams.all[records.stream[previous]];
    const isSameWriter =
      before?.section === this.streams.section && before.name === line.name && before.format !== Format.State;
    const takesOver =
      format !== Format.Journal && (time === undefined || Math.abs(time - records.time[previous]) < SAME_MOMENT_MS);
    if (isSameWriter && takesOver) return this.queue.open(line, records.stream[previous], records.time[previous]);
    if (stamp) return this.open(line, format, stamp);
    return this.queue.open(line, this.streams.withoutTime(line, format), clock.timeOfRecord(previous));
  }

  /** A record without a stamp gets the time of the latest one. */
  private open(line: Line, format: Format, stamp: Stamp | undefined, writer: Wrapped = line): PendingRecord {
    const { records, clock } = this.index;
    return stamp
      ? this.queue.open(line, this.streams.ofOther(writer, format, stamp), clock.timeOfStamp(stamp))
      : this.queue.open(line, this.streams.withoutTime(writer, format), clock.timeOfRecord(records.length - 1));
  }

  private entry(line: Line, text: LineText, isAnchored: boolean, mayContinue = false): boolean {
    const found = readLine(text, isAnchored, isAnchored ? undefined : this.streams.labelsOf(line).program, mayContinue);
    if (!found) return false;
    const { format, entry } = found;
    const pending = entry.stamp ? this.open(line, format.id, entry.stamp) : this.openUnstamped(line, format.id);
    this.fill(pending, format.id, entry);
    if (pending.kind === Kind.Dump) pending.firstWords = text.text.slice(0, 10);
    if (!format.hasMoreLines) this.queue.closeLatest();
    return true;
  }

  private fill(pending: PendingRecord, format: Format, entry: Partial<Entry> & Omit<Entry, 'message'>): PendingRecord {
    const { records, sites } = this.index;
    records.format[pending.record] = format;
    records.severity[pending.record] = entry.severity;
    records.site[pending.record] = sites.idOf(entry.site);
    pending.kind = entry.kind ?? Kind.Message;
    pending.bareMessage = entry.message;
    return pending;
  }
}
