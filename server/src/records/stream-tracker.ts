// Gives each record its stream, as the scanner passes through sections and wrappers.
import type { Bytes } from '../input/source';
import { labelsIn, pidIn, stampsIn, type Labels } from '../input/wrapper';
import type { Wrapped } from './lines/line';
import type { RecordIndex } from './record-index';
import { Format } from './records';
import { readStamp, type Stamp, type TimeOfYear } from './stamp';

/** What is known of the lines that have one name in one section. */
class Writer {
  readonly name: Bytes;
  readonly labels: Labels;
  /** Whether its wrapper is a journal's, which may give a process id. */
  readonly mayShowPid: boolean;
  /** The offset of its klog from UTC, once a wrapper was asked. */
  klogZone: { utcOffsetMs: number | undefined } | undefined;
  /** Its latest stream, which nearly every record of it is in. */
  latest: { pid: number; format: Format; utcOffsetMs: number | undefined; id: number } | undefined;

  constructor({ name, wrapper, program }: Wrapped) {
    this.name = name;
    this.labels = { ...labelsIn(wrapper), ...(program && { program }) };
    this.mayShowPid = this.labels.program !== undefined || pidIn(wrapper) > 0;
  }
}

export class StreamTracker {
  private title: Bytes = '';
  private writers = new Map<Bytes, Writer>();
  private latest: Writer | undefined;

  constructor(private readonly index: RecordIndex) {}

  get section(): Bytes {
    return this.title;
  }

  set section(title: Bytes) {
    if (title !== this.title) this.writers = new Map();
    this.title = title;
    this.latest = undefined;
  }

  labelsOf(line: Wrapped): Labels {
    return this.writerOf(line).labels;
  }

  /** Must come before the header's time is worked out, since the wrapper may show the year. */
  ofKlog(line: Wrapped, pid: number, header?: TimeOfYear): number {
    const writer = this.writerOf(line);
    const { latest } = writer;
    if (latest?.pid === pid && latest.format === Format.Klog) return latest.id;
    if (header) writer.klogZone ??= { utcOffsetMs: this.index.clock.learnFromWrapper(header, stampsOf(line.wrapper)) };
    return this.idOf(writer, pid, Format.Klog, writer.klogZone?.utcOffsetMs);
  }

  ofOther(line: Wrapped, format: Format, { utcOffsetMs }: Stamp): number {
    const writer = this.writerOf(line);
    const { latest } = writer;
    const pid = writer.mayShowPid ? pidIn(line.wrapper) : 0;
    if (latest?.pid === pid && latest.format === format && latest.utcOffsetMs === utcOffsetMs) return latest.id;
    return this.idOf(writer, pid, format, utcOffsetMs);
  }

  withoutTime(line: Wrapped, format: Format): number {
    return this.idOf(this.writerOf(line), 0, format, undefined, false);
  }

  private idOf(writer: Writer, pid: number, format: Format, utcOffsetMs: number | undefined, hasTime = true): number {
    const { name, labels } = writer;
    const id = this.index.streams.idOf({ section: this.title, name, labels, pid, format, utcOffsetMs, hasTime });
    if (hasTime) writer.latest = { pid, format, utcOffsetMs, id };
    return id;
  }

  private writerOf(line: Wrapped): Writer {
    if (this.latest?.name === line.name) return this.latest;
    let writer = this.writers.get(line.name);
    if (!writer) this.writers.set(line.name, (writer = new Writer(line)));
    return (this.latest = writer);
  }
}

export function stampsOf(wrapper: Bytes): Stamp[] {
  return stampsIn(wrapper).flatMap((text) => readStamp(text) ?? []);
}
