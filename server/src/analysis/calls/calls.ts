import { Cause } from '../../components/terms';
import { CAUSE_SHARE } from '../../incident/classify/attribution';
import { Flag, Role } from '../../incident/classify/columns';
import { SLOW_MS } from '../../incident/classify/record-classifier';
import type { Incident } from '../../incident/incident';
import { FIRST_CAPACITY, Table } from '../../records/table';
import { Joiner } from './joining';

export const NO_CALL = -1;

/** Parallel to the evidence. */
class Members extends Table {
  call = new Int32Array(FIRST_CAPACITY);
  /** The call's next row plus 1, or 0. Its list begins at its main row. */
  next = new Uint32Array(FIRST_CAPACITY);
}

/** The slow and failed calls of a log, in the order of their main records. */
export class Calls extends Table {
  /** The main evidence row and its record. */
  row = new Uint32Array(FIRST_CAPACITY);
  record = new Uint32Array(FIRST_CAPACITY);
  start = new Float64Array(FIRST_CAPACITY);
  ms = new Float64Array(FIRST_CAPACITY);
  cause = new Uint8Array(FIRST_CAPACITY);
  isInferred = new Uint8Array(FIRST_CAPACITY);
  failure = new Uint8Array(FIRST_CAPACITY);
  flags = new Uint8Array(FIRST_CAPACITY);
  webhook = new Uint32Array(FIRST_CAPACITY);
  client = new Uint32Array(FIRST_CAPACITY);
  /** The index of its stall plus 1, or 0. */
  stall = new Uint32Array(FIRST_CAPACITY);
  private readonly members = new Members();

  constructor(private readonly incident: Incident) {
    super();
  }

  end(call: number): number {
    return this.start[call] + this.ms[call];
  }

  isStream(call: number): boolean {
    return (this.flags[call] & Flag.Stream) !== 0;
  }

  isSlow(call: number): boolean {
    return this.ms[call] >= SLOW_MS && !this.isStream(call);
  }

  /** The call that a record belongs to, or `NO_CALL`. */
  of(record: number): number {
    const row = this.incident.evidence.rowOf(record);
    return row < 0 ? NO_CALL : this.members.call[row];
  }

  /** The main record first. */
  recordsOf(call: number, limit = 50): number[] {
    const records = [this.record[call]];
    for (let row = this.row[call]; (row = this.members.next[row] - 1) >= 0 && records.length < limit;) {
      records.push(this.incident.evidence.record[row]);
    }
    return records;
  }

  /** The records of the record's call, or the record alone. */
  withItsCall(record: number): number[] {
    return this.of(record) === NO_CALL ? [record] : this.recordsOf(this.of(record));
  }

  /** Works out again all calls from this evidence row on, and returns the first of them. */
  *joinFrom(first: number): Generator<number, number> {
    const { evidence } = this.incident;
    const { members } = this;
    let kept = this.length;
    while (kept > 0 && this.row[kept - 1] >= first) kept--;
    this.truncate(kept);
    members.truncate(first);

    const joiner = yield* new Joiner(this.incident, first).run();
    members.grow(evidence.length - first);
    this.reserve(kept + evidence.length - first);
    this.beginCalls(first, joiner);
    yield 1;
    if (this.length - kept < evidence.length - first) this.addMembers(first, joiner);
    return kept;
  }

  /** From the last row to the first, so that each call's list comes out in order. */
  private addMembers(first: number, joiner: Joiner): void {
    const { call, next } = this.members;
    for (let row = this.incident.evidence.length - 1; row >= first; row--) {
      if (!joiner.isJoined(row)) continue;
      const main = joiner.mainOf(row);
      call[row] = call[main];
      next[row] = next[main];
      next[main] = row + 1;
      this.learn(call[main], row);
    }
  }

  private beginCalls(first: number, joiner: Joiner): void {
    const { record, role, ms, flags, failure, webhook, cause, length } = this.incident.evidence;
    const { time, client } = this.incident.records;
    const callOf = this.members.call;
    for (let row = first; row < length; row++) {
      // A refusal that no call accounts for is the webhook's finding alone.
      callOf[row] = NO_CALL;
      if (role[row] === Role.WebhookFailure || joiner.isJoined(row)) continue;
      const call = (callOf[row] = this.length++);
      this.row[call] = row;
      this.record[call] = record[row];
      this.ms[call] = ms[row];
      this.start[call] = time[record[row]] - ms[row];
      this.flags[call] = flags[row];
      this.failure[call] = failure[row];
      this.client[call] = client[record[row]];
      this.webhook[call] = webhook[row];
      this.cause[call] = cause[row];
    }
  }

  private learn(call: number, row: number): void {
    const { evidence, records } = this.incident;
    const cause: Cause = evidence.cause[row];
    this.failure[call] = Math.max(this.failure[call], evidence.failure[row]);
    this.client[call] ||= records.client[evidence.record[row]];
    this.webhook[call] ||= evidence.webhook[row];
    // The time of a webhook shows again in the storage steps around it.
    const explains =
      cause !== Cause.Unknown && (evidence.ms[row] === 0 || evidence.causeMs[row] >= this.ms[call] * CAUSE_SHARE);
    if (explains && (this.cause[call] === Cause.Unknown || cause === Cause.Webhook || cause > Cause.Apiserver))
      this.cause[call] = cause;
  }
}
