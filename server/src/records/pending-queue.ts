// The records whose lines may still arrive. They are completed in the order in which they began.
import { Char } from '../input/char';
import type { Bytes } from '../input/source';
import type { Line } from './lines/line';
import { PendingRecord } from './pending-record';
import type { RecordIndex } from './record-index';
import { Kind } from './records';

/** How many later records, and how much later in time, a record waits for its missing lines. */
const MAX_WAITING = 32;
const MAX_WAIT_MS = 2000;

export interface PendingRecordSink {
  /** A record begins. It is settled if none is waiting, so that nothing before its line can change any more. */
  begin(isSettled: boolean): void;
  /** Called in record order. */
  complete(pending: PendingRecord): void;
}

export function isClosing(code: number): boolean {
  return code === Char.CloseParen || code === Char.Colon || code === Char.CloseBracket;
}

/** Lines of a Trace carry its id, so it can wait for them behind other records. Up to 1.18 a block may have no END. */
function waitsForEnd({ kind, lastCode, isComplete }: PendingRecord): boolean {
  return kind === Kind.Trace && !isComplete && isClosing(lastCode);
}

export class PendingQueue {
  length = 0;
  /** A ring, oldest first, that is filled as far as it is needed. */
  private readonly ring: PendingRecord[] = [];
  private first = 0;

  constructor(
    private readonly index: RecordIndex,
    private readonly sink: PendingRecordSink,
  ) {}

  at(position: number): PendingRecord {
    return (this.ring[(this.first + position) & (MAX_WAITING - 1)] ??= new PendingRecord(this.index.pieces));
  }

  /** Whether a record without a wrapper would leave none waiting. */
  get endsAtNextRecord(): boolean {
    return this.length === 0 || (this.length === 1 && this.at(0).streamName === '' && !waitsForEnd(this.at(0)));
  }

  latestOf(name: Bytes): PendingRecord | undefined {
    for (let back = this.length - 1; back >= 0; back--) if (this.at(back).streamName === name) return this.at(back);
    return undefined;
  }

  /** Begins a record, which ends the one before it under the same name. */
  open(line: Line, stream: number, time: number): PendingRecord {
    const { records, clock } = this.index;
    const latest = this.latestOf(line.name);
    if (latest && !waitsForEnd(latest)) latest.isComplete = true;
    const wasDated = clock.isDated;
    while (this.length > 0) {
      const oldest = this.at(0);
      if (!oldest.isComplete && this.length < MAX_WAITING && time - records.time[oldest.record] < MAX_WAIT_MS) break;
      this.completeFirst();
    }
    this.sink.begin(this.length === 0);
    const record = records.add();
    const pending = this.at(this.length++);
    records.firstPiece[record] = pending.begin(record, line);
    records.time[record] = wasDated === clock.isDated ? time : clock.dated(time);
    records.stream[record] = stream;
    return pending;
  }

  /** No line can follow in the latest record. If none waits before it, it is handed on while its fields are still read. */
  closeLatest(): void {
    const pending = this.at(this.length - 1);
    pending.isComplete = true;
    if (this.length === 1) this.handOn(pending);
  }

  /** Copies the text of all that wait out of the lines. */
  keep(): void {
    for (let i = 0; i < this.length; i++) if (!this.at(i).isDone) this.at(i).keep();
  }

  flush(): void {
    while (this.length > 0) this.completeFirst();
  }

  private completeFirst(): void {
    const pending = this.at(0);
    this.length--;
    // Going back to the ring's start whenever it is empty keeps a plain log to one pending record.
    this.first = this.length === 0 ? 0 : (this.first + 1) & (MAX_WAITING - 1);
    if (!pending.isDone) this.handOn(pending);
  }

  private handOn(pending: PendingRecord): void {
    pending.isDone = true;
    pending.gather();
    this.index.records.kind[pending.record] = pending.kind;
    this.sink.complete(pending);
  }
}
