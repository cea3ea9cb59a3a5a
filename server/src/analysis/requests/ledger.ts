// One request can leave several audit events and an access line. The ledger knows which belong together.
import type { Incident } from '../../incident/incident';
import { Kind } from '../../records/records';

/** A client can send one id with every request. Past this many, its records stand alone. */
const MAX_TWINS = 12;
/** Two servers that log one request, as an aggregated API and its proxy do, end it at about the same time. */
const SAME_END_MS = 1000;

const ledgers = new WeakMap<Incident, Ledger>();

/** For each of the records, the place of the next one with the same hash, in a ring. */
function ringsOf(records: Uint32Array, hashes: Int32Array): Uint32Array {
  const next = new Uint32Array(records.length);
  // A slot has a hash and its latest row side by side, so a look-up misses the processor's cache only once.
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(records.length * 1.3 + 1) + 1));
  const sizes = new Uint8Array(records.length);
  const mask = slots.length - 1;
  for (let row = 0; row < records.length; row++) {
    next[row] = row;
    const hash = hashes[records[row]];
    if (hash === 0) continue;
    let slot = (hash << 1) & mask;
    while (slots[slot] !== 0 && slots[slot] !== hash) slot = (slot + 2) & mask;
    const before = slots[slot + 1];
    if (slots[slot] === hash && sizes[before] + 1 < MAX_TWINS) {
      sizes[row] = sizes[before] + 1;
      next[row] = next[before];
      next[before] = row;
    }
    slots[slot] = hash;
    slots[slot + 1] = row;
  }
  return next;
}

/** Its rows are those of `incident.requests`. */
export class Ledger {
  readonly hasAudit: boolean;
  readonly hasAccess: boolean;
  readonly hasAccessWithoutId: boolean;
  /** By row, the next row with the same audit-id, in a ring. */
  private readonly next: Uint32Array;
  private readonly length: number;
  private readonly lastHash: number;

  private constructor(private readonly incident: Incident) {
    const { requests, records } = incident;
    const kinds = records.kind.subarray(0, records.length);
    [this.hasAudit, this.hasAccess] = [kinds.includes(Kind.Audit), kinds.includes(Kind.Access)];
    this.hasAccessWithoutId = this.hasAccess && records.auditHash[kinds.indexOf(Kind.Access)] === 0;
    [this.length, this.lastHash] = [requests.length, lastHashOf(incident)];
    this.next = ringsOf(requests.record.subarray(0, requests.length), records.auditHash);
  }

  /** It is made when first asked for, and anew once the log has grown. */
  static of(incident: Incident): Ledger {
    const known = ledgers.get(incident);
    if (known?.length === incident.requests.length && known.lastHash === lastHashOf(incident)) return known;
    const made = new Ledger(incident);
    ledgers.set(incident, made);
    return made;
  }

  kindOf(row: number): Kind {
    return this.incident.records.kind[this.incident.requests.record[row]];
  }

  /** The request's row of this kind, or -1. */
  twinOf(row: number, kind: Kind): number {
    let twin = row;
    do if (this.kindOf(twin) === kind) return twin;
    while ((twin = this.next[twin]) !== row);
    return -1;
  }

  /** Whether this is the one row that stands for its request. */
  isCounted(row: number): boolean {
    const { requests, records } = this.incident;
    // Old access lines have no id by which they could be told from their audit events.
    if (this.hasAudit && this.kindOf(row) === Kind.Access && records.auditHash[requests.record[row]] === 0)
      return false;
    for (let twin = this.next[row]; twin !== row; twin = this.next[twin])
      if ((this.rankOf(twin) - this.rankOf(row) || twin - row) > 0 && this.isSameRequest(row, twin)) return false;
    return true;
  }

  private rankOf(row: number): number {
    return this.incident.requests.isUnfinished[row] ? 0 : this.kindOf(row) === Kind.Access ? 1 : 2;
  }

  private isSameRequest(a: number, b: number): boolean {
    const { requests, records } = this.incident;
    if (this.kindOf(a) !== this.kindOf(b)) return true;
    if (requests.verb[a] !== requests.verb[b] || requests.resource[a] !== requests.resource[b]) return false;
    if (requests.isUnfinished[a] || requests.isUnfinished[b]) return true;
    const [ours, theirs] = [requests.record[a], requests.record[b]];
    return (
      records.stream[ours] !== records.stream[theirs] &&
      Math.abs(records.time[ours] - records.time[theirs]) < SAME_END_MS
    );
  }
}

/** Whether it is the audit event of a request whose access line is there too. Old access lines have no id to tell by. */
export function repeatsAccessLine(incident: Incident, record: number): boolean {
  if (incident.records.kind[record] !== Kind.Audit) return false;
  const ledger = Ledger.of(incident);
  return (
    ledger.hasAccess && (ledger.hasAccessWithoutId || ledger.twinOf(incident.requests.rowOf(record), Kind.Access) >= 0)
  );
}

function lastHashOf({ requests, records }: Incident): number {
  return requests.length > 0 ? records.auditHash[requests.record[requests.length - 1]] : 0;
}
