// What is noted about each record while its text is at hand. All later analysis runs on these columns.
import { Records } from '../../records/records';
import { FIRST_CAPACITY, Table } from '../../records/table';

/** Numbers of names. Nearly every log has few enough for 16 bits: see `widenFor`. */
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

const NEAR_ROWS = 16;

/** A table that has a row for some of the records, in their order. */
export class RecordRows extends Table {
  record = new Uint32Array(FIRST_CAPACITY);
  private latest = 0;

  /** The first row at or after the record. */
  rowFrom(record: number): number {
    const all = this.record;
    let low = 0;
    // As `firstWhere`, whose call for each step would triple the time of the commonest look-up.
    for (let high = this.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (all[middle] >= record) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** -1 if the record has none. */
  rowOf(record: number): number {
    const all = this.record;
    // Most who ask go through the records in order.
    const isNear =
      all[this.latest] <= record && this.latest + NEAR_ROWS < this.length && record <= all[this.latest + NEAR_ROWS];
    let row = isNear ? this.latest : this.rowFrom(record);
    while (isNear && all[row] < record) row++;
    this.latest = row;
    return row < this.length && all[row] === record ? row : -1;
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

export interface RowTables {
  evidence: Evidence;
  failures: Failures;
  requests: Requests;
  withdrawals: Withdrawal[];
}

/** Takes back the rows of the records from this one on, which must still have their times. */
export function withdraw(
  { records, evidence, failures, requests, withdrawals }: RowTables & { records: Records },
  record: number,
): void {
  const first = evidence.rowFrom(record);
  let start = Infinity;
  for (let row = first; row < evidence.length; row++)
    start = Math.min(start, records.time[evidence.record[row]] - evidence.ms[row]);
  withdrawals.push({ record, row: first, start });
  for (const table of [evidence, failures, requests]) table.truncate(table.rowFrom(record));
}

/** One chunk cannot bring as many new names as 16 bits have room for beyond this. */
const MOST_NARROW_NAMES = 30_000;

/** Makes room for the numbers of this many names, before more records are added. */
export function widenFor(
  { records, evidence, requests }: RowTables & { records: ClassifiedRecords },
  names: number,
): void {
  if (names < MOST_NARROW_NAMES) return;
  records.widen('subject', 'client');
  evidence.widen('webhook', 'lease');
  requests.widen('user', 'verb', 'resource', 'namespace');
}
