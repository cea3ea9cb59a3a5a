// Makes records of the lines that are not klog text, and of a dump's facts.
import type { Mapped, Raw } from '../input/mapped';
import type { Bytes } from '../input/source';
import { eventsIn, isAuditObject, stampOfEvent } from './audit/lines';
import { readLine } from './formats';
import { isNewDeath } from './go-exit/format';
import type { PendingQueue } from './pending-queue';
import type { PendingRecord } from './pending-record';
import type { RecordIndex } from './record-index';
import { Format, Kind } from './records';
import type { Stamp } from './stamp';
import type { Fact } from './state/facts';
import type { FactSink } from './state/lists';
import { TableReader } from './state/tables';
import { stampsOf, type StreamTracker } from './stream-tracker';

/** One line, with what its wrappers said. */
export interface Line {
  mapped: Mapped;
  from: number;
  to: number;
  name: Bytes;
  wrapper: Bytes;
}

/** A journal's stamps have whole seconds, so a line within this of the record before takes that one's finer time. */
const SAME_MOMENT_MS = 1000;

export class EntryAssembler implements FactSink {
  private readonly tables: TableReader;

  constructor(
    private readonly index: RecordIndex,
    private readonly queue: PendingQueue,
    private readonly streams: StreamTracker,
  ) {
    this.tables = new TableReader(index.state);
  }

  /** A line that starts with an anchor. */
  anchored(line: Line): void {
    const text = line.mapped.text.slice(line.from, line.to);
    if (text[0] === '{' && isAuditObject(text) && !text.startsWith('{"ts"')) return this.auditEvents(line, text);
    if (this.entry(line, text, true)) return;
    const isCutJson = text[0] === '{' && !text.endsWith('}');
    this.index.skipped.note(isCutJson ? 'brokenJson' : 'foreignLines', line.mapped.toSource(line.from, false));
  }

  /** Whether a line without an anchor begins a record. `open` is the record that it would otherwise continue. */
  takesBare(line: Line, open: PendingRecord | undefined): boolean {
    const text = line.mapped.text.slice(line.from, line.to);
    const isInDump = open?.kind === Kind.Dump && !isNewDeath(text, open.text.slice(open.from, open.from + 10));
    if (!isInDump && this.entry(line, text, false)) return true;
    const fact = text.length < 1000 && line.name === '' ? this.tables.read(text) : undefined;
    if (fact) this.addFact(fact, line);
    return fact !== undefined;
  }

  fact(fact: Fact, mapped: Raw): void {
    this.addFact(fact, { mapped, from: 0, to: mapped.text.length, name: '', wrapper: '' });
  }

  broken(offset: number): void {
    this.index.skipped.note('brokenJson', offset);
  }

  /** Opens a record whose own line gives no time. It takes its wrapper's, or that of the record before. */
  openUnstamped(line: Line, format: Format): PendingRecord {
    const { records, streams, clock } = this.index;
    const { mapped, from, to, name, wrapper } = line;
    const stamp = stampsOf(wrapper).at(0);
    const time = stamp && clock.timeOfStamp(stamp);
    const previous = this.queue.latestOf(name)?.record ?? records.length - 1;
    const before = previous < 0 ? undefined : streams.all[records.stream[previous]];
    const isSameWriter =
      before?.section === this.streams.section && before.name === name && before.format !== Format.State;
    const takesOver =
      format !== Format.Journal && (time === undefined || Math.abs(time - records.time[previous]) < SAME_MOMENT_MS);
    if (isSameWriter && takesOver)
      return this.queue.open(mapped, from, to, name, records.stream[previous], records.time[previous]);
    if (stamp) return this.open(line, format, stamp);
    return this.queue.open(
      mapped,
      from,
      to,
      name,
      this.streams.withoutTime(name, wrapper, format),
      previous < 0 ? clock.today : records.time[previous],
    );
  }

  private open({ mapped, from, to, name, wrapper }: Line, format: Format, stamp: Stamp): PendingRecord {
    const stream = this.streams.ofOther(name, wrapper, format, stamp);
    return this.queue.open(mapped, from, to, name, stream, this.index.clock.timeOfStamp(stamp));
  }

  private entry(line: Line, text: Bytes, isAnchored: boolean): boolean {
    const found = readLine(
      text,
      isAnchored,
      isAnchored ? undefined : this.streams.labelsOf(line.name, line.wrapper).program,
    );
    if (!found) return false;
    const [format, entry] = found;
    const { records, sites } = this.index;
    const pending = entry.stamp ? this.open(line, format.id, entry.stamp) : this.openUnstamped(line, format.id);
    records.format[pending.record] = format.id;
    records.severity[pending.record] = entry.severity;
    records.site[pending.record] = sites.idOf(entry.site);
    pending.kind = entry.kind ?? Kind.Message;
    pending.bareMessage = text.slice(...entry.message);
    pending.isComplete = !format.hasMoreLines;
    return true;
  }

  private auditEvents(line: Line, text: Bytes): void {
    for (const [start, end] of eventsIn(text)) {
      const [from, to] = [line.from + start, line.from + end];
      const stamp = stampOfEvent(text.slice(start, end));
      if (!stamp) {
        this.broken(line.mapped.toSource(from, false));
        continue;
      }
      const pending = this.open({ ...line, from, to }, Format.Audit, stamp);
      this.index.records.format[pending.record] = Format.Audit;
      pending.kind = Kind.Audit;
      pending.isComplete = true;
    }
  }

  private addFact({ kind, severity, stamp, text }: Fact, line: Line): void {
    const { records, sites, state, clock } = this.index;
    const { mapped, from, to } = line;
    const pending = stamp
      ? this.open(line, Format.State, stamp)
      : this.queue.open(
          mapped,
          from,
          to,
          '',
          this.streams.withoutTime('', '', Format.State),
          records.length > 0 ? records.time[records.length - 1] : clock.today,
        );
    records.format[pending.record] = Format.State;
    records.severity[pending.record] = severity;
    records.site[pending.record] = sites.idOf(kind === Kind.Event ? 'events:0' : 'state:0');
    state.facts.set(pending.record, text);
    pending.kind = kind;
    pending.isComplete = true;
  }
}
