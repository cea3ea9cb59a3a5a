import type { Settings } from '../base/settings';
import { KUBELITE } from '../components/registry';
import { CallFailure, Cause, type Level } from '../components/terms';
import { Flag, Role, type Withdrawal } from '../incident/classify/columns';
import type { Incident } from '../incident/incident';
import { shows } from '../knowledge/rule';
import { Format, Kind } from '../records/records';
import { Calls } from './calls/calls';
import { Clients } from './calls/clients';
import { GAP_MS } from './calls/joining';
import { findLeases, type Lease } from './calls/leases';
import { Stalls } from './calls/stalls';
import { Runs } from './runs/runs';

const FIRST_STEPLESS_MINOR = 36;
const FIRST_STEPLESS_TIME = Date.UTC(2026, 0);

/** What a log means. After its sources have grown, `update` redoes only the runs and calls that the new records touch. */
export class Analysis {
  readonly calls: Calls;
  readonly stalls: Stalls;
  runs!: Runs;
  leases!: Lease[];
  clients!: Clients;
  /** The times of the earliest and the latest record. */
  span!: [start: number, end: number];
  /** For each update, the first call that it worked out anew. */
  readonly redoneFrom: number[] = [];
  /** By evidence row: the latest time at which it or any row before it ended. */
  private readonly latestEnds: number[] = [];
  private firstTime = NaN;
  private withdrawalsSeen = 0;
  private settledRecords = 0;
  private joinedRows = 0;
  private signaturesSeen = 0;
  private isSqlite = false;

  constructor(
    readonly incident: Incident,
    readonly settings: Settings,
  ) {
    this.calls = new Calls(incident);
    this.stalls = new Stalls(this.calls);
  }

  /** Nothing may be read before this has finished. It yields between its passes. */
  *update(): Generator<number, this> {
    const { incident, calls } = this;
    // False the first time, and when learning the year has moved every time.
    const isAsBefore = incident.records.time[0] === this.firstTime;
    this.firstTime = incident.records.time[0];
    const withdrawals = incident.withdrawals.slice(this.withdrawalsSeen);
    this.withdrawalsSeen += withdrawals.length;
    const isStillSettled = withdrawals.every(({ record }) => record >= this.settledRecords);
    this.settledRecords = incident.settledRecords;
    if (!isAsBefore || !isStillSettled || !this.runs.canResume) this.runs = new Runs(incident);
    this.runs.update();
    yield 1;
    const firstCall = yield* calls.joinFrom(this.firstOpenRow(isAsBefore, withdrawals));
    this.redoneFrom.push(firstCall);
    yield 1;
    this.clearCausesOfSteplessLists(firstCall);
    this.stalls.findFrom(firstCall, this.runs, incident.records);
    yield 1;
    this.span = this.findSpan();
    this.leases = findLeases(incident, calls, this.runs, this.settings.renewDeadlineSeconds * 1000);
    this.clients = new Clients(incident, calls, this.leases);
    return this;
  }

  /** What the apiserver stores in. Its traces say "etcd3" whichever it is. */
  get datastore(): string {
    const { runs, incident } = this;
    if (runs.all.some(({ component }) => component === KUBELITE)) return 'dqlite';
    const isLocked = (id: number): boolean =>
      shows(incident.knowledge.failures.failureOf(incident.signatures.textOf(id)).reason, 'sqliteLocked');
    for (; this.signaturesSeen < incident.signatures.size; this.signaturesSeen++)
      this.isSqlite ||= isLocked(this.signaturesSeen);
    return this.isSqlite ? 'SQLite' : runs.all.some(({ hasSqlStore }) => hasSqlStore) ? 'the SQL datastore' : 'etcd';
  }

  isNoise(record: number): boolean {
    return this.incident.ruleOf(record).isNoise;
  }

  /** The latency from which this call is a warning. */
  targetMsOf(call: number): number {
    return (this.calls.flags[call] & Flag.List ? this.settings.slowListSeconds : this.settings.slowCallSeconds) * 1000;
  }

  /** Undefined for a stream that ended well, however long it lasted. */
  levelOf(call: number): Level | undefined {
    const { calls } = this;
    const failure: CallFailure = calls.failure[call];
    if (failure === CallFailure.None)
      return calls.isStream(call) ? undefined : calls.ms[call] >= this.targetMsOf(call) ? 'warning' : 'info';
    const isMinor = failure === CallFailure.GaveUp || failure === CallFailure.Abandoned || calls.isStream(call);
    if (calls.isSlow(call) || (failure !== CallFailure.ServerError && !isMinor)) return 'error';
    // A server that is not up yet, or on its way down, turns requests away.
    return this.runs.of(calls.record[call])?.isOutOfService(calls.end(call)) ? 'info' : isMinor ? 'warning' : 'error';
  }

  /** From 1.36 a List has no steps, and its etcd span runs to the moment of logging. It shows no cause. */
  private clearCausesOfSteplessLists(first: number): void {
    const { calls, runs, incident } = this;
    const stepless = Flag.List | Flag.Stepless;
    for (let call = first; call < calls.length; call++) {
      if ((calls.flags[call] & stepless) !== stepless || calls.cause[call] !== Cause.Etcd) continue;
      const isOlder =
        (runs.of(calls.record[call])?.minor ?? NaN) < FIRST_STEPLESS_MINOR || calls.start[call] < FIRST_STEPLESS_TIME;
      if (!isOlder && incident.evidence.role[calls.row[call]] === Role.Handler && calls.recordsOf(call, 2).length === 1)
        calls.cause[call] = Cause.Unknown;
    }
  }

  /** The first evidence row after a quiet gap that no new or withdrawn row reaches back across. */
  private firstOpenRow(isAsBefore: boolean, withdrawals: readonly Withdrawal[]): number {
    const { latestEnds, joinedRows } = this;
    const { evidence, records } = this.incident;
    this.joinedRows = evidence.length;
    let first = isAsBefore ? Math.min(joinedRows, ...withdrawals.map(({ row }) => row)) : 0;
    let start = Math.min(...withdrawals.map((withdrawal) => withdrawal.start));
    const endOf = (row: number): number => records.time[evidence.record[row]];
    latestEnds.length = Math.min(latestEnds.length, first);
    for (let row = latestEnds.length; row < first; row++)
      latestEnds.push(Math.max(endOf(row), row > 0 ? latestEnds[row - 1] : 0));
    for (let row = first; first > 0 && row < evidence.length; row++)
      start = Math.min(start, endOf(row) - evidence.ms[row]);
    for (; first > 0 && latestEnds[first - 1] >= start - GAP_MS; first--)
      start = Math.min(start, endOf(first - 1) - evidence.ms[first - 1]);
    return first;
  }

  private findSpan(): [start: number, end: number] {
    const { kind, time, format, length } = this.incident.records;
    // dmesg goes back to the machine's boot, and a list of Events gives only ages.
    const counts = (record: number): boolean =>
      record >= 0 &&
      format[record] !== Format.Dmesg &&
      (kind[record] !== Kind.Event || this.incident.streamOf(record).stream.hasTime);
    const [printedAt] = this.incident.sources[0].index.records.time;
    const kinds = kind.subarray(0, length);
    const withoutRun = [Kind.Audit, Kind.Event].flatMap((kind) => [kinds.indexOf(kind), kinds.lastIndexOf(kind)]);
    const times = [
      ...this.runs.all.flatMap(({ first, start, end }) => (counts(first) ? [start, end] : [])),
      ...[...withoutRun, this.stalls.length > 0 ? -1 : 0].filter(counts).map((record) => time[record]),
      ...(this.stalls.length > 0 ? [this.stalls.start[0]] : []),
    ];
    if (times.length === 0) return format[0] === Format.Dmesg ? [time[0], time[length - 1]] : [printedAt, printedAt];
    return [times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b))];
  }
}
