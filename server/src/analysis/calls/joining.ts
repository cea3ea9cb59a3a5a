// Decides which evidence rows tell of the same request.
import { rowsWith } from '../../base/lists';
import { CallFailure } from '../../components/terms';
import { Flag, Role } from '../../incident/classify/columns';
import type { Incident } from '../../incident/incident';

/** Records of one call, and calls of one stall, lie at most this far apart. */
export const GAP_MS = 1000;
/** The lines that end a request are written within this time of each other. */
const TOGETHER_MS = 100;
const ROUNDING_MS = 5;
/** How many rows to either side a record with no id looks for its call. */
const REACH = 100;
const NO_MATCH = Infinity;

/** How badly a candidate for main row fits a row. The lowest wins. */
type Distance = (row: number, main: number) => number;

class Joiner {
  /** The rows that may belong to another's call. */
  readonly loose: number[];
  /** By row, less `first`: how far away the row is that it has joined, or 0. */
  private readonly links: Int32Array;
  /** By main row: a bit for each role in its call, and whether it had failed before anonymous lines were joined. */
  private readonly roles: Uint8Array;
  private readonly failed: Uint8Array;

  constructor(
    private readonly incident: Incident,
    private readonly first: number,
  ) {
    const { length, role, failure } = incident.evidence;
    this.links = new Int32Array(length - first);
    this.roles = new Uint8Array(length - first);
    this.failed = failure.slice(first, length);
    const loose = (this.loose = rowsWith(
      role,
      [Role.Block, Role.Access, Role.Audit, Role.Echo, Role.WebhookFailure],
      first,
      length,
    ));
    if (loose.length === 0) return;
    this.joinById(loose);
    const { object } = incident.evidence;
    this.joinEach(loose, (row) => role[row] === Role.Block, this.partDistance);
    this.joinEach(loose, (row) => role[row] === Role.Access || role[row] === Role.Audit, this.outcomeDistance);
    this.joinEach(loose, (row) => role[row] === Role.Echo && object[row] !== 0, this.namedEchoDistance);
    this.joinEach(loose, (row) => role[row] === Role.WebhookFailure, this.webhookDistance);
    this.joinEach(loose, (row) => role[row] === Role.Echo && object[row] === 0, this.anonymousEchoDistance);
  }

  private end(row: number): number {
    return this.incident.records.time[this.incident.evidence.record[row]];
  }

  private start(row: number): number {
    return this.end(row) - this.incident.evidence.ms[row];
  }

  private idOf(row: number): number {
    return this.incident.records.auditHash[this.incident.evidence.record[row]];
  }

  mainOf(row: number): number {
    let main = row;
    while (this.links[main - this.first] !== 0) main += this.links[main - this.first];
    return main;
  }

  private has(main: number, role: Role): boolean {
    return this.incident.evidence.role[main] === role || (this.roles[main - this.first] & (1 << role)) !== 0;
  }

  private join(row: number, main: number): void {
    const { first, roles, failed } = this;
    const { role, object, webhook } = this.incident.evidence;
    this.links[row - first] = main - row;
    // A call can have several webhook blocks, but one storage block.
    if (role[row] !== Role.Block || webhook[row] === 0) roles[main - first] |= roles[row - first] | (1 << role[row]);
    if (role[row] !== Role.Echo || object[row] !== 0) failed[main - first] ||= failed[row - first];
  }

  /** A client may send the same id again, so the rows must also meet in time. */
  private joinById(loose: number[]): void {
    const { role, length } = this.incident.evidence;
    const latest = new Map(loose.map((row) => [this.idOf(row), -1]));
    latest.delete(0);
    for (let row = this.first; row < length && latest.size > 0; row++) {
      const main = latest.get(this.idOf(row));
      if (main === undefined) continue;
      const isOnePerCall = role[row] !== Role.Block && role[row] !== Role.Echo;
      const fits = main >= 0 && this.meet(row, main) && !(isOnePerCall && this.has(main, role[row]));
      if (fits && (role[row] >= role[main] || role[main] === Role.Work)) this.join(row, main);
      else {
        if (fits) this.join(main, row);
        latest.set(this.idOf(row), row);
      }
    }
  }

  private meet(a: number, b: number): boolean {
    return this.start(a) <= this.end(b) + GAP_MS && this.start(b) <= this.end(a) + GAP_MS;
  }

  private joinEach(loose: number[], applies: (row: number) => boolean, distance: Distance): void {
    const { first, links } = this;
    const { length, role, record } = this.incident.evidence;
    const { streams } = this.incident;
    const { stream, time } = this.incident.records;
    for (const row of loose) {
      if (links[row - first] !== 0 || !applies(row)) continue;
      const end = this.end(row);
      let best = -1;
      let least = NO_MATCH;
      for (let direction = 1; direction >= -1; direction -= 2) {
        for (
          let main = row + direction;
          main >= first && main < length && Math.abs(main - row) <= REACH;
          main += direction
        ) {
          // Only a webhook's block can come long before its handler's.
          if (Math.abs(time[record[main]] - end) > 2 * TOGETHER_MS && (direction < 0 || role[row] !== Role.Block))
            break;
          const isAudit = role[row] === Role.Audit || role[main] === Role.Audit;
          if (
            links[main - first] !== 0 ||
            (!isAudit && streams[stream[record[main]]].writer !== streams[stream[record[row]]].writer)
          )
            continue;
          const own = distance(row, main);
          if (own < least) best = main;
          least = Math.min(least, own);
        }
      }
      if (best >= 0) this.join(row, best);
    }
  }

  private haveOtherIds(row: number, main: number): boolean {
    return this.idOf(row) !== 0 && this.idOf(main) !== 0 && this.idOf(row) !== this.idOf(main);
  }

  private readonly partDistance: Distance = (row, main) => {
    const { role, family, webhook } = this.incident.evidence;
    if (role[main] !== Role.Handler || this.haveOtherIds(row, main)) return NO_MATCH;
    const [before, after] = [this.start(row) - this.start(main), this.end(main) - this.end(row)];
    if (before < -ROUNDING_MS || after < -ROUNDING_MS) return NO_MATCH;
    const slack = Math.abs(before) + Math.abs(after);
    const isAlike = family[row] === family[main] || family[row] === 0;
    if (!isAlike && slack > TOGETHER_MS / 2) return NO_MATCH;
    return slack + (isAlike ? 0 : TOGETHER_MS) + (webhook[row] === 0 && this.has(main, Role.Block) ? GAP_MS : 0);
  };

  private readonly outcomeDistance: Distance = (row, main) => {
    const { role, object } = this.incident.evidence;
    if (
      role[main] >= role[row] ||
      object[main] !== object[row] ||
      this.has(main, role[row]) ||
      this.haveOtherIds(row, main)
    )
      return NO_MATCH;
    const apart = Math.abs(this.end(main) - this.end(row));
    return apart > TOGETHER_MS ? NO_MATCH : apart + Math.abs(this.start(main) - this.start(row));
  };

  private readonly namedEchoDistance: Distance = (row, main) => {
    const { role, object, flags } = this.incident.evidence;
    const isSame = object[main] === object[row] && ((flags[main] ^ flags[row]) & Flag.Write) === 0;
    if (!isSame || this.haveOtherIds(row, main) || (role[main] === Role.Echo && this.isSameMessage(row, main)))
      return NO_MATCH;
    const apart = Math.abs(this.end(main) - this.end(row));
    const looksFailed = this.failed[main - this.first] !== CallFailure.None || (flags[main] & Flag.Stepless) !== 0;
    return apart > TOGETHER_MS ? NO_MATCH : apart + (looksFailed ? 0 : TOGETHER_MS);
  };

  private readonly webhookDistance: Distance = (row, main) => {
    const { role, webhook, flags } = this.incident.evidence;
    const after = this.end(main) - this.end(row);
    if (role[main] > Role.Audit || after < -ROUNDING_MS || after > TOGETHER_MS || this.has(main, Role.WebhookFailure))
      return NO_MATCH;
    const isRefusal =
      role[main] >= Role.Access &&
      this.failed[main - this.first] !== CallFailure.None &&
      (flags[main] & Flag.Write) !== 0;
    return webhook[main] === webhook[row] || isRefusal ? Math.abs(after) : NO_MATCH;
  };

  /** Such a line names no request. It goes to a call that failed at that moment, or else to one that never finished. */
  private readonly anonymousEchoDistance: Distance = (row, main) => {
    const { role, flags, object } = this.incident.evidence;
    const apart = Math.abs(this.end(main) - this.end(row));
    if (apart > TOGETHER_MS || role[main] === Role.WebhookFailure) return NO_MATCH;
    if (role[main] === Role.Echo && object[main] === 0) {
      return main < row && apart < 2 * ROUNDING_MS && !this.isSameMessage(row, main)
        ? apart + 2 * TOGETHER_MS
        : NO_MATCH;
    }
    if (this.failed[main - this.first] !== CallFailure.None) return apart;
    return role[main] === Role.Handler && flags[main] & Flag.Stepless ? apart + TOGETHER_MS : NO_MATCH;
  };

  /** A request prints its first error line once, so the same line again is another request. */
  private isSameMessage(row: number, main: number): boolean {
    const { records, evidence } = this.incident;
    return records.rule[evidence.record[row]] === records.rule[evidence.record[main]];
  }
}

/** The evidence rows from `first` on that are not the main row of a call, in order, each with the row that is. */
export function joinsFrom(incident: Incident, first: number): { row: number; main: number }[] {
  const joiner = new Joiner(incident, first);
  return joiner.loose.map((row) => ({ row, main: joiner.mainOf(row) })).filter(({ row, main }) => row !== main);
}
