// Gives each record its stream, as the scanner passes through sections and wrappers.
import { detached, type Bytes } from '../input/source';
import { labelsIn, pidIn, stampsIn, type Labels } from '../input/wrapper';
import type { RecordIndex } from './record-index';
import { Format } from './records';
import { readStamp, type Stamp, type TimeOfYear } from './stamp';

const MAX_WRITERS = 10_000;

/** What is known of the lines that have one name in one section. */
interface Writer {
  labels: Labels;
  /** The offset of its klog from UTC, once a wrapper was asked. */
  klogZone?: { utcOffsetMs: number | undefined };
}

export class StreamTracker {
  private title: Bytes = '';
  private writers = new Map<Bytes, Writer>();
  /** Nearly every record is of the same stream as the one before. */
  private latest = { name: '', pid: -1, format: Format.Klog, utcOffsetMs: 0 as number | undefined, id: 0 };

  constructor(private readonly index: RecordIndex) {}

  get section(): Bytes {
    return this.title;
  }

  set section(title: Bytes) {
    if (title !== this.title) this.writers = new Map();
    this.title = title;
    this.latest.pid = -1;
  }

  labelsOf(name: Bytes, wrapper: Bytes): Labels {
    return this.writerOf(name, wrapper).labels;
  }

  /** Must come before the header's time is worked out, since the wrapper may show the year. */
  ofKlog(name: Bytes, wrapper: Bytes, pid: number, header?: TimeOfYear): number {
    const { latest } = this;
    if (latest.pid === pid && latest.format === Format.Klog && latest.name === name) return latest.id;
    const writer = this.writerOf(name, wrapper);
    if (header) writer.klogZone ??= { utcOffsetMs: this.index.clock.learnFromWrapper(header, stampsOf(wrapper)) };
    return this.idOf(name, writer, pid, Format.Klog, writer.klogZone?.utcOffsetMs);
  }

  ofOther(name: Bytes, wrapper: Bytes, format: Format, stamp: Stamp): number {
    const { latest } = this;
    const pid = wrapper === '' ? 0 : pidIn(wrapper);
    if (
      latest.pid === pid &&
      latest.format === format &&
      latest.name === name &&
      latest.utcOffsetMs === stamp.utcOffsetMs
    )
      return latest.id;
    return this.idOf(name, this.writerOf(name, wrapper), pid, format, stamp.utcOffsetMs);
  }

  withoutTime(name: Bytes, wrapper: Bytes, format: Format): number {
    const { labels } = this.writerOf(name, wrapper);
    return this.index.streams.idOf({
      section: this.title,
      name,
      labels,
      pid: 0,
      format,
      utcOffsetMs: undefined,
      hasTime: false,
    });
  }

  private idOf(name: Bytes, { labels }: Writer, pid: number, format: Format, utcOffsetMs: number | undefined): number {
    const id = this.index.streams.idOf({ section: this.title, name, labels, pid, format, utcOffsetMs, hasTime: true });
    this.latest = { name, pid, format, utcOffsetMs, id };
    return id;
  }

  private writerOf(name: Bytes, wrapper: Bytes): Writer {
    let writer = this.writers.get(name);
    if (!writer) {
      writer = { labels: labelsIn(detached(wrapper)) };
      if (this.writers.size < MAX_WRITERS) this.writers.set(detached(name), writer);
    }
    return writer;
  }
}

export function stampsOf(wrapper: Bytes): Stamp[] {
  return stampsIn(wrapper).flatMap((text) => readStamp(text) ?? []);
}
