// The records of a source fall into streams: those that one writer wrote in one format on one clock.
import { detached, type Bytes } from '../input/source';
import type { Labels } from '../input/wrapper';
import type { Format } from './records';

const MAX_STREAMS = 5000;
const OTHERS = '(others)';

export interface Stream {
  /** The title of the part of the file that it is in. */
  readonly section: Bytes;
  /** The words of its prefix or wrapper that stay the same from line to line. */
  readonly name: Bytes;
  readonly labels: Labels;
  /** 0 where neither its lines nor their wrapper give one. */
  readonly pid: number;
  readonly format: Format;
  /** How far its clock is ahead of UTC, if its stamps or their wrapper say. */
  readonly utcOffsetMs: number | undefined;
  /** False for lines that have no stamp and follow none. */
  readonly hasTime: boolean;
}

export class Streams {
  readonly all: Stream[] = [];
  private readonly ids = new Map<string, number>();

  idOf(stream: Stream): number {
    const { section, name, pid, format, utcOffsetMs, hasTime } = stream;
    const key = `${pid} ${format} ${utcOffsetMs} ${hasTime} ${section}\n${name}`;
    const id = this.ids.get(key);
    if (id !== undefined) return id;
    if (this.all.length >= MAX_STREAMS && name !== OTHERS)
      return this.idOf({ ...stream, section: '', name: OTHERS, labels: {}, pid: 0, utcOffsetMs: undefined });
    this.ids.set(detached(key), this.all.length);
    return this.all.push({ ...stream, name: detached(name) }) - 1;
  }
}
