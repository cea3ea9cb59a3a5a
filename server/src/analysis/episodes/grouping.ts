// Which failures are one: twenty call sites with one reason and one peer are.

import { ACCEPT, AUTHENTICATE } from '../../components/failures/actions';
import type { Failure } from '../../components/failures/read';
import { Harm } from '../../components/failures/terms';
import { RULES } from '../../components/rules';
import type { Incident } from '../../incident/incident';
import { Kind, Severity } from '../../records/records';
import type { Analysis } from '../analysis';

/** The records that one thing is behind. */
export interface FailureGroup {
  /** Which part of a failure the sentence is about. */
  focus: 'story' | 'action' | 'peer' | 'reason' | 'rule' | 'message';
  key: string;
  records: number[];
}

const ROWS_PER_STEP = 2 ** 14;
const STATIC_POD = /^[\w-]+\/(?:kube-apiserver|kube-controller-manager|kube-scheduler|etcd)-(?!guard|operator|\d+$)/;

export function isOfStaticPod({ pod }: Failure): boolean {
  return STATIC_POD.test(pod) && /^(?:kube-system|openshift-[\w-]+)\//.test(pod);
}

/** A probe that opens a port and leaves fails every handshake. */
export function isHarmless({ reason, action }: Failure): boolean {
  if (action === ACCEPT && reason?.form === 'connection' && reason.isEarly) return true;
  return reason?.harm === Harm.None;
}

function keyOf(incident: Incident, record: number, failure: Failure): [FailureGroup['focus'], ...unknown[]] {
  const { reason, action, peer, detail, address, object } = failure;
  const { site, subject } = incident.records;
  const { name } = incident.processOf(record).component;
  const isTelling = reason !== undefined && reason.harm >= Harm.Plain;
  if (isHarmless(failure)) return ['reason', name, reason?.id];
  if (reason?.form === 'story') return ['story', reason.id, reason.trouble === 'unitFails' && detail];
  if (action?.isForPod) return ['action', action.says, isOfStaticPod(failure), isTelling && reason.id];
  if (action === ACCEPT || action === AUTHENTICATE) return ['action', action.says, name, isTelling && reason.id];
  if (action && action.harm >= Harm.Plain && action.trouble !== 'cannotRegister')
    return ['action', action.says, object];
  // However the network fails, the peer is out of reach. A certificate is another matter.
  if (peer?.trouble) return ['peer', peer.name, !reason?.isEarly && reason?.id];
  if (isTelling && reason.form === 'connection' && (peer ?? address))
    return ['peer', name, peer?.name ?? address, reason.id];
  if (isTelling) return ['reason', name, reason.id, detail.replace(/\d+/g, '')];
  if (incident.ruleOf(record).title) return ['rule', name, incident.ruleIdOf(record), subject[record]];
  if (reason) return ['reason', name, reason.id];
  return ['message', name, site[record], incident.sites.bytesOf(site[record]).endsWith(':0') && detail];
}

/** Other findings speak for it. */
function isToldElsewhere({ incident, runs }: Analysis, record: number): boolean {
  const { time, kind } = incident.records;
  const run = kind[record] < Kind.State ? runs.of(record) : undefined;
  if (!run || run.crash < 0 || time[record] < time[run.crash] - 1000) return false;
  const { reason } = incident.failureOf(record);
  return record >= run.crash || (reason !== undefined && reason === incident.failureOf(run.crash).reason);
}

/** A pod's "back-off" lines name no reason. They join the lines about the same pod that do. */
function joinReasonless(incident: Incident, groups: FailureGroup[]): FailureGroup[] {
  const first = ({ records }: FailureGroup): Failure => incident.failureOf(records[0]);
  const ofPods = groups.filter((group) => group.focus === 'action' && first(group).action?.isForPod);
  for (const bare of ofPods.filter(({ key }) => key.endsWith('\tfalse'))) {
    const homes = new Map<string, FailureGroup>();
    for (const group of ofPods.filter((own) => own !== bare && first(own).action === first(bare).action))
      for (const record of group.records) homes.set(incident.failureOf(record).pod, group);
    const all = bare.records.splice(0);
    for (const record of all) (homes.get(incident.failureOf(record).pod) ?? bare).records.push(record);
    for (const { records } of new Set(homes.values())) records.sort((a, b) => a - b);
  }
  return groups.filter(({ records }) => records.length > 0);
}

export function* failureGroups(analysis: Analysis): Generator<number, FailureGroup[]> {
  const { incident } = analysis;
  const { failures, streams, sites } = incident;
  const { stream, site, rule, subject } = incident.records;
  const groups = new Map<string, FailureGroup>();
  /** By signature, and then by all else that a group depends on. */
  const known: (Map<number, FailureGroup | undefined> | undefined)[] = [];
  const groupOf = (record: number): FailureGroup | undefined => {
    const { class: kind, effect } = incident.ruleOf(record);
    const hasOwnFinding = effect === 'failedOpen' || effect === 'failedClosed' || effect === 'leaseLost';
    const failure = incident.failureOf(record);
    const isRemark =
      kind === undefined &&
      incident.records.severity[record] === Severity.Info &&
      !(effect === 'admitsFailure' && (failure.reason?.harm ?? Harm.None) >= Harm.Plain);
    if (kind === 'noise' || hasOwnFinding || isRemark) return undefined;
    const parts = keyOf(incident, record, failure);
    const key = parts.join('\t');
    return groups.get(key) ?? groups.set(key, { focus: parts[0], key, records: [] }).get(key);
  };
  const hasDeaths = analysis.runs.all.some(({ crash }) => crash >= 0);
  const place = (row: number): void => {
    const record = failures.record[row];
    if (hasDeaths && isToldElsewhere(analysis, record)) return;
    const alike = (known[failures.signature[row]] ??= new Map<number, FailureGroup | undefined>());
    const id =
      ((subject[record] * streams.length + stream[record]) * sites.size + site[record]) * RULES.length + rule[record];
    if (!alike.has(id)) alike.set(id, groupOf(record));
    alike.get(id)?.records.push(record);
  };
  for (let row = 0; row < failures.length; row++) {
    if (row % ROWS_PER_STEP === 0) yield 1;
    place(row);
  }
  return joinReasonless(incident, [...groups.values()]);
}
