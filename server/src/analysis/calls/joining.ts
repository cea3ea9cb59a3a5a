// Decides which evidence rows tell of the same request.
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

/** The kinds of row that may belong to another's call, in the order in which they look for it. */
enum Pass {
  Part,
  Answer,
  NamedEcho,
  Webhook,
  AnonymousEcho,
  None,
}

/** In place of a writer: an audit event may be of any. */
const ANY_WRITER = -1;
const ROWS_PER_STEP = 2 ** 15;

function passOf(role: Role, isNamed: boolean): Pass {
  if (role === Role.Block) return Pass.Part;
  if (role === Role.Access || role === Role.Audit) return Pass.Answer;
  if (role === Role.Echo) return isNamed ? Pass.NamedEcho : Pass.AnonymousEcho;
  return role === Role.WebhookFailure ? Pass.Webhook : Pass.None;
}

/** Its arrays are by row, less `first`. */
export class Joiner {
  /** How far away the row is that it has joined, or 0. */
  private readonly links: Int32Array;
  private readonly passes: Uint8Array;
  private readonly ends: Float64Array;
  private readonly writers: Int32Array;
  /** By main row: a bit for each role in its call, and whether it had failed before anonymous lines were joined. */
  private readonly roles: Uint8Array;
  private readonly failed: Uint8Array;
  /** A hash table of the audit-ids of the rows that may join another, and for each the latest main row plus 1. */
  private ids = new Int32Array();
  private latest = new Int32Array();

  constructor(
    private readonly incident: Incident,
    private readonly first: number,
  ) {
    const { length, failure } = incident.evidence;
    this.links = new Int32Array(length - first);
    this.passes = new Uint8Array(length - first);
    this.ends = new Float64Array(length - first);
    this.writers = new Int32Array(length - first);
    this.roles = new Uint8Array(length - first);
    this.failed = failure.slice(first, length);
  }

  /** Joins the rows from `first` on. */
  *run(): Generator<number, this> {
    const { first, incident } = this;
    const { length, role } = incident.evidence;
    const roles = role.subarray(first, length);
    if (![Role.Block, Role.Access, Role.Audit, Role.Echo, Role.WebhookFailure].some((role) => roles.includes(role)))
      return this;
    this.ids = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * (length - first))));
    this.latest = new Int32Array(this.ids.length);
    const distances = [
      this.partDistance,
      this.outcomeDistance,
      this.namedEchoDistance,
      this.webhookDistance,
      this.anonymousEchoDistance,
    ];
    yield* this.inSteps((from, to) => this.prepare(from, to));
    yield* this.inSteps((from, to) => this.joinById(from, to));
    for (const [pass, distance] of distances.entries())
      yield* this.inSteps((from, to) => this.joinEach(from, to, pass, distance));
    return this;
  }

  private *inSteps(work: (from: number, to: number) => void): Generator<number> {
    const { length } = this.incident.evidence;
    for (let from = this.first; from < length; from += ROWS_PER_STEP) {
      work(from, Math.min(length, from + ROWS_PER_STEP));
      yield 1;
    }
  }

  isJoined(row: number): boolean {
    return this.links[row - this.first] !== 0;
  }

  private end(row: number): number {
    return this.ends[row - this.first];
  }

  private start(row: number): number {
    return this.ends[row - this.first] - this.incident.evidence.ms[row];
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

  private hasFailed(main: number): boolean {
    return this.failed[main - this.first] !== CallFailure.None;
  }

  private join(row: number, main: number): void {
    const { first, roles, failed } = this;
    const { role, object, webhook } = this.incident.evidence;
    this.links[row - first] = main - row;
    // A call can have several webhook blocks, but one storage block.
    if (role[row] !== Role.Block || webhook[row] === 0) roles[main - first] |= roles[row - first] | (1 << role[row]);
    if (role[row] !== Role.Echo || object[row] !== 0) failed[main - first] ||= failed[row - first];
  }

  private placeOf(id: number): number {
    const { ids } = this;
    let place = id & (ids.length - 1);
    while (ids[place] !== 0 && ids[place] !== id) place = (place + 1) & (ids.length - 1);
    return place;
  }

  private prepare(from: number, to: number): void {
    const { first, incident } = this;
    const { role, record, object } = incident.evidence;
    const { time, stream, auditHash } = incident.records;
    for (let row = from; row < to; row++) {
      const pass = (this.passes[row - first] = passOf(role[row], object[row] !== 0));
      this.ends[row - first] = time[record[row]];
      this.writers[row - first] = role[row] === Role.Audit ? ANY_WRITER : incident.streams[stream[record[row]]].writer;
      if (pass !== Pass.None) this.ids[this.placeOf(auditHash[record[row]])] = auditHash[record[row]];
    }
  }

  /** A client may send the same id again, so the rows must also meet in time. */
  private joinById(from: number, to: number): void {
    const { ids, latest } = this;
    const { role } = this.incident.evidence;
    for (let row = from; row < to; row++) {
      const place = this.placeOf(this.idOf(row));
      if (ids[place] === 0) continue;
      const main = latest[place] - 1;
      const isOnePerCall = role[row] !== Role.Block && role[row] !== Role.Echo;
      const fits = main >= 0 && this.meet(row, main) && !(isOnePerCall && this.has(main, role[row]));
      if (fits && (role[row] >= role[main] || role[main] === Role.Work)) this.join(row, main);
      else {
        if (fits) this.join(main, row);
        latest[place] = row + 1;
      }
    }
  }

  private meet(a: number, b: number): boolean {
    return this.start(a) <= this.end(b) + GAP_MS && this.start(b) <= this.end(a) + GAP_MS;
  }

  private joinEach(from: number, to: number, pass: Pass, distance: Distance): void {
    const { first, links } = this;
    const passes = this.passes.subarray(0, to - first);
    const nextFrom = (at: number): number => (passes[at] === pass ? at : passes.indexOf(pass, at));
    for (let at = nextFrom(from - first); at >= 0; at = nextFrom(at + 1))
      if (links[at] === 0) this.joinNearest(at, pass === Pass.Part, distance);
  }

  /** Only a webhook's block can come long before its handler's. */
  private joinNearest(at: number, mayBeEarly: boolean, distance: Distance): void {
    const { first, links, ends, writers } = this;
    let best = -1;
    let least = NO_MATCH;
    for (let direction = 1; direction >= -1; direction -= 2) {
      const limit = direction > 0 ? Math.min(links.length, at + REACH + 1) : Math.max(-1, at - REACH - 1);
      const reachMs = direction > 0 && mayBeEarly ? Infinity : 2 * TOGETHER_MS;
      for (let main = at + direction; main !== limit && Math.abs(ends[main] - ends[at]) <= reachMs; main += direction) {
        if (links[main] !== 0) continue;
        if (writers[main] !== writers[at] && writers[main] !== ANY_WRITER && writers[at] !== ANY_WRITER) continue;
        const fromMain = distance(first + at, first + main);
        if (fromMain >= least) continue;
        best = main;
        least = fromMain;
      }
    }
    if (best >= 0) this.join(first + at, first + best);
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
    if (role[main] >= role[row] || object[main] !== object[row]) return NO_MATCH;
    if (this.has(main, role[row]) || this.haveOtherIds(row, main)) return NO_MATCH;
    const apart = Math.abs(this.end(main) - this.end(row));
    return apart > TOGETHER_MS ? NO_MATCH : apart + Math.abs(this.start(main) - this.start(row));
  };

  private readonly namedEchoDistance: Distance = (row, main) => {
    const { role, object, flags } = this.incident.evidence;
    const isSame = object[main] === object[row] && ((flags[main] ^ flags[row]) & Flag.Write) === 0;
    if (!isSame || this.haveOtherIds(row, main) || (role[main] === Role.Echo && this.isSameMessage(row, main)))
      return NO_MATCH;
    const apart = Math.abs(this.end(main) - this.end(row));
    const looksFailed = this.hasFailed(main) || (flags[main] & Flag.Stepless) !== 0;
    return apart > TOGETHER_MS ? NO_MATCH : apart + (looksFailed ? 0 : TOGETHER_MS);
  };

  private readonly webhookDistance: Distance = (row, main) => {
    const { role, webhook, flags } = this.incident.evidence;
    const after = this.end(main) - this.end(row);
    if (role[main] > Role.Audit || after < -ROUNDING_MS || after > TOGETHER_MS || this.has(main, Role.WebhookFailure))
      return NO_MATCH;
    const isRefusal = role[main] >= Role.Access && this.hasFailed(main) && (flags[main] & Flag.Write) !== 0;
    return webhook[main] === webhook[row] || isRefusal ? Math.abs(after) : NO_MATCH;
  };

  /** Such a line names no request. It goes to a call that failed at that moment, or else to one that never finished. */
  private readonly anonymousEchoDistance: Distance = (row, main) => {
    const { role, flags, object } = this.incident.evidence;
    const apart = Math.abs(this.end(main) - this.end(row));
    if (apart > TOGETHER_MS || role[main] === Role.WebhookFailure) return NO_MATCH;
    if (role[main] === Role.Echo && object[main] === 0) {
      const isNextLine = main < row && apart < 2 * ROUNDING_MS && !this.isSameMessage(row, main);
      return isNextLine ? apart + 2 * TOGETHER_MS : NO_MATCH;
    }
    if (this.hasFailed(main)) return apart;
    return role[main] === Role.Handler && flags[main] & Flag.Stepless ? apart + TOGETHER_MS : NO_MATCH;
  };

  /** A request prints its first error line once, so the same line again is another request. */
  private isSameMessage(row: number, main: number): boolean {
    const { records, evidence } = this.incident;
    return records.rule[evidence.record[row]] === records.rule[evidence.record[main]];
  }
}
