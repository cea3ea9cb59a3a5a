// What is noted about each record while its text is at hand. All later analysis runs on these columns.
import { Records } from '../../records/records';
import { FIRST_CAPACITY, Table, type Renumbering } from '../../records/table';

/** Numbers of names. Nearly every log has few enough for 16 bits: see `Tables.widen`. */
type NameColumn = Uint16Array | Uint32Array;

export class ClassifiedRecords extends Records {
  /** An index into the rules of messages, as it was found before the record's program was known. Ask `Incident.ruleOf`. */
  rule = new Uint16Array(FIRST_CAPACITY);
  /** What the message is about; for a 429, the priority level; for another audit event, its deprecated API. */
  subject: NameColumn = new Uint16Array(FIRST_CAPACITY);
  /** The user agent, a tab, and the address. */
  client: NameColumn = new Uint16Array(FIRST_CAPACITY);
  /** Of an access line or a request's last audit event. */
  status = new Uint16Array(FIRST_CAPACITY);
  /** The hash of its audit-id, or 0. A hit is confirmed in the text. */
  auditHash = new Int32Array(FIRST_CAPACITY);
}

/** A call's main record is the one with the lowest role. */
export enum Role {
  Handler,
  /** A trace that belongs to no request, such as the server's own heartbeat. */
  Work,
  /** A storage or webhook block that stands beside its handler's. */
  Block,
  Access,
  Audit,
  /** An error line that a failed request left. */
  Echo,
  WebhookFailure,
}

export enum Flag {
  Stream = 1,
  List = 2,
  /** A handler with no step of its own, as one that was abandoned has. */
  Stepless = 4,
  Write = 8,
}

/** A table that has a row for some of the records, in their order. */
export class RecordRows extends Table {
  record = new Uint32Array(FIRST_CAPACITY);
  private latest = 0;

  addFor(record: number): number {
    const row = this.add();
    this.record[row] = record;
    return row;
  }

  /** The first row at or after the record, which may be known to lie between two rows. */
  rowFrom(record: number, from = 0, to = this.length): number {
    const all = this.record;
    let low = from;
    // As `firstWhere`, whose call for each step would triple the time of the commonest look-up.
    for (let high = to; low < high;) {
      const middle = (low + high) >>> 1;
      if (all[middle] >= record) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** -1 if the record has none. */
  rowOf(record: number): number {
    const all = this.record;
    let row = this.latest;
    if (row > this.length || (row > 0 && all[row - 1] >= record)) row = this.rowFrom(record);
    else {
      // Most callers go through the records in order, so the steps ahead start small.
      let step = 1;
      for (; row + step <= this.length && all[row + step - 1] < record; step *= 2) row += step;
      row = this.rowFrom(record, row, Math.min(this.length, row + step - 1));
    }
    this.latest = row;
    return row < this.length && all[row] === record ? row : -1;
  }

  /** Like `gatherer`, but copies the rows of the given records, which are numbered anew from `first` on. */
  gathererByRecord(
    tables: readonly RecordRows[],
    renumbering: Renumbering,
  ): (owners: Uint16Array, records: Uint32Array, first: number) => void {
    const gather = this.gatherer(tables, renumbering);
    return (owners, records, first) => {
      const rowOwners = new Uint16Array(owners.length);
      const rows = new Uint32Array(owners.length);
      const numbers = new Uint32Array(owners.length);
      let count = 0;
      for (let i = 0; i < owners.length; i++) {
        const row = tables[owners[i]].rowOf(records[i]);
        if (row < 0) continue;
        rowOwners[count] = owners[i];
        rows[count] = row;
        numbers[count++] = first + i;
      }
      gather(rowOwners.subarray(0, count), rows);
      this.record.set(numbers.subarray(0, count), this.length - count);
    };
  }
}

/** One row for each record that tells of a slow or failed call. */
export class Evidence extends RecordRows {
  role = new Uint8Array(FIRST_CAPACITY);
  flags = new Uint8Array(FIRST_CAPACITY);
  failure = new Uint8Array(FIRST_CAPACITY);
  /** How long it took. It ended at its record's time. */
  ms = new Float64Array(FIRST_CAPACITY);
  cause = new Uint8Array(FIRST_CAPACITY);
  causeMs = new Float32Array(FIRST_CAPACITY);
  webhook: NameColumn = new Uint16Array(FIRST_CAPACITY);
  /** The leader-election lease that it read or wrote. */
  lease: NameColumn = new Uint16Array(FIRST_CAPACITY);
  /** The hash of its path. */
  object = new Int32Array(FIRST_CAPACITY);
  /** A hash that a resource shares with its kind, by which blocks with no id are paired. */
  family = new Int32Array(FIRST_CAPACITY);
}

/** One row for each message that tells of a failure. */
export class Failures extends RecordRows {
  /** Its reason, action and peer: see `signatureOf`. */
  signature = new Uint32Array(FIRST_CAPACITY);
  /** The time that it says something took, or 0. */
  ms = new Float32Array(FIRST_CAPACITY);
}

/** One row for each audit event and access line: what statistics need, without reading the text again. */
export class Requests extends RecordRows {
  /** NaN for a stream, and for an event before its request's last. */
  ms = new Float32Array(FIRST_CAPACITY);
  /** 1 for an event before its request's last. */
  isUnfinished = new Uint8Array(FIRST_CAPACITY);
  status = new Uint16Array(FIRST_CAPACITY);
  /** Of an audit event alone, among the `requestNames`. */
  user: NameColumn = new Uint16Array(FIRST_CAPACITY);
  verb: NameColumn = new Uint16Array(FIRST_CAPACITY);
  resource: NameColumn = new Uint16Array(FIRST_CAPACITY);
  namespace: NameColumn = new Uint16Array(FIRST_CAPACITY);
  /** The hash of the object that an audit event changed or tried to, or 0. */
  written = new Int32Array(FIRST_CAPACITY);
}

/** What one append took back: the first record and evidence row, and the earliest time that those rows covered. */
export interface Withdrawal {
  record: number;
  row: number;
  start: number;
}
