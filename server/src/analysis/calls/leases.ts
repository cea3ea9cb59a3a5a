import { clip } from '../../base/words';
import { CallFailure } from '../../components/terms';
import { Flag } from '../../incident/classify/columns';
import type { Incident } from '../../incident/incident';
import { Harm } from '../../knowledge/rule';
import type { Runs } from '../runs/runs';
import type { Calls } from './calls';

/** A leader-election lease, with what the log shows of its renewals. */
export interface Lease {
  name: string;
  slowestMs: number;
  /** The last call of the slowest renewal, or -1 if only the leader's own log speaks of the lease. */
  slowestCall: number;
  failures: number;
  /** The first record of a failed renewal, or -1. */
  firstFailure: number;
  /** The records in which a leader gave the lease up. */
  losses: number[];
  atRisk: boolean;
  /** Its name among the log's subjects, and the clients that called on it. */
  id: number;
  clients: Set<number>;
}

/** An Update that follows its Get by more than this belongs to the next attempt. */
const CHAIN_MS = 500;

/** A standby polls the lease, and may be refused or lose the race for it. It renews nothing. */
function isOfLeader(incident: Incident, runs: Runs, record: number): boolean {
  const run = runs.of(record);
  if (incident.ruleOf(record).effect === 'leaseLost' || record > (run?.leadsFrom ?? Infinity)) return true;
  if (record > (run?.standsByFrom ?? Infinity) || incident.failureOf(record).reason?.harm === Harm.None) return false;
  // A log that begins in the middle shows a leader by its writes, or by its end.
  return /update/.test(incident.messageOf(record).slice(0, 30)) || run?.ending === 'crashed';
}

type Tracked = Lease & { lastGet: number; lastClient: number; ownFailures: number };

/** From the apiserver's slow and failed calls, and from the leaders' own messages. */
export function findLeases(incident: Incident, calls: Calls, runs: Runs, deadlineMs: number): Lease[] {
  const { evidence, records } = incident;
  const leases: (Tracked | undefined)[] = [];
  const leaseOf = (id: number): Tracked =>
    (leases[id] ??= {
      name: clip(incident.subjects.textOf(id)),
      slowestMs: 0,
      slowestCall: -1,
      failures: 0,
      firstFailure: -1,
      losses: [],
      atRisk: false,
      id,
      clients: new Set(),
      lastClient: -1,
      lastGet: -1,
      ownFailures: 0,
    });

  const renew = (call: number, lease: Tracked): void => {
    if (calls.client[call] !== lease.lastClient) lease.clients.add((lease.lastClient = calls.client[call]));
    const isUpdate = (calls.flags[call] & Flag.Write) !== 0;
    const get = lease.lastGet;
    const follows =
      isUpdate &&
      get >= 0 &&
      calls.client[get] === calls.client[call] &&
      Math.abs(calls.start[call] - calls.end(get)) <= CHAIN_MS;
    const ms = follows ? calls.end(call) - calls.start[get] : calls.ms[call];
    lease.lastGet = isUpdate ? -1 : call;
    if (ms > lease.slowestMs || lease.slowestCall < 0) [lease.slowestMs, lease.slowestCall] = [ms, call];
    // A conflict only means that another replica holds the lease.
    if (calls.failure[call] === CallFailure.None || calls.failure[call] === CallFailure.Error) return;
    if (lease.failures++ === 0) lease.firstFailure = calls.record[call];
  };
  for (let call = 0; call < calls.length; call++) {
    const id = evidence.lease[calls.row[call]];
    if (id !== 0) renew(call, leases[id] ?? leaseOf(id));
  }
  for (const record of runs.problemsWith('leaseFailed', 'leaseLost')) {
    if (records.subject[record] === 0 || !isOfLeader(incident, runs, record)) continue;
    const lease = leaseOf(records.subject[record]);
    if (incident.ruleOf(record).effect === 'leaseFailed')
      lease.failures = Math.max(lease.failures, ++lease.ownFailures);
    else lease.losses.push(record);
    if (lease.firstFailure < 0) lease.firstFailure = record;
  }
  const found = leases.filter((lease) => lease !== undefined);
  for (const lease of found) lease.atRisk = lease.firstFailure >= 0 || lease.slowestMs >= deadlineMs / 2;
  return found.sort((a, b) => b.slowestMs - a.slowestMs);
}
