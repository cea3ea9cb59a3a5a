// Whether calls that waited for etcd show that etcd stalled. What another process measured beats that inference.

import { evenSample } from '../../base/lists';
import { ETCD } from '../../components/registry';
import { Cause } from '../../components/terms';
import type { Process } from '../../incident/process';
import { namesFault, shows } from '../../knowledge/rule';
import { isStoredWrite } from '../../records/request';
import type { Analysis } from '../analysis';
import { type Interval, recordsDuring } from '../repeats';
import { NO_CALL } from './calls';
import { requestOfRecord } from './details';

/** `stoodStill`: the apiserver itself did not run. `cutOff`: etcd served another apiserver at that time. */
type OtherCause = 'stoodStill' | 'cutOff';

const MIN_MS = 2000;
/** A request that began just before the stall, or one that its end released, says nothing. */
const MARGIN_MS = 400;
const BUSY_MS = 10_000;
const MIN_WRITES = 3;

function stoodStill(analysis: Analysis, stall: number, process: Process, interior: Interval): boolean {
  const { incident, stalls, calls } = analysis;
  const start = stalls.start[stall];
  const tookRequests = stalls.callsOf(stall).some((call) => calls.start[call] > start + MARGIN_MS / 2);
  const isOwn = (record: number): boolean => incident.processOf(record) === process;
  if (tookRequests || recordsDuring(incident, interior, isOwn).length > 0) return false;
  const isTimeout = (record: number): boolean => {
    const { reason, peer } = incident.failureOf(record);
    return reason?.connection === 'timeout' && shows(peer, 'apiserverUnreachable');
  };
  // If the server was busy just before, a running one would have logged requests during the stall.
  const isOwnRequest = (record: number): boolean => incident.records.status[record] !== 0 && isOwn(record);
  const before = recordsDuring(incident, [start - BUSY_MS, start], isOwnRequest);
  const isBusy = before.length >= 20 && new Set(before.map((record) => incident.records.client[record])).size >= 4;
  return isBusy || recordsDuring(incident, interior, isTimeout).length > 0;
}

/** What held up the stall's calls, if the logs show that it was not etcd. */
export function otherCauseOf(analysis: Analysis, stall: number): OtherCause | undefined {
  const { incident, stalls, calls, runs } = analysis;
  const main = calls.record[stalls.worstCall[stall]];
  const mayBeEtcd = stalls.cause[stall] === Cause.Etcd || stalls.cause[stall] === Cause.Unknown;
  if (!mayBeEtcd || stalls.spanMs(stall) < MIN_MS || runs.of(main)?.servesApi === false) return undefined;
  const process = incident.processOf(main);
  const interior: Interval = [stalls.start[stall] + MARGIN_MS, stalls.end[stall] - MARGIN_MS];
  const tellsOfEtcd = (record: number): boolean =>
    incident.processOf(record).component === ETCD && namesFault(incident.failureOf(record).reason);
  if (recordsDuring(incident, [stalls.start[stall], stalls.end[stall] + 1000], tellsOfEtcd).length > 0)
    return undefined;
  if (stoodStill(analysis, stall, process, interior)) return 'stoodStill';
  if (stalls.cause[stall] !== Cause.Etcd) return undefined;
  const { status } = incident.records;
  const isOfOther = (record: number): boolean => status[record] !== 0 && incident.processOf(record) !== process;
  let writes = 0;
  for (const record of evenSample(recordsDuring(incident, interior, isOfOther), 100)) {
    const isQuickWrite =
      status[record] < 300 && calls.of(record) === NO_CALL && isStoredWrite(requestOfRecord(incident, record));
    if (isQuickWrite && ++writes === MIN_WRITES) return 'cutOff';
  }
  return undefined;
}
