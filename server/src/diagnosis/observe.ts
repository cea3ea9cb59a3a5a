// The one way from a record to an observation: what failed, how much that matters, and which records say the same.

import type { Analysis } from '../analysis/analysis';
import { getOrSet } from '../base/cached';
import type { Incident } from '../incident/incident';
import type { Condition } from '../knowledge/conditions';
import { type Failure, podIn } from '../knowledge/failure';
import { Harm, namesFault, type Rule, saysWhy, shows } from '../knowledge/rule';
import { Kind, Severity } from '../records/records';
import type { Course } from './course';
import { Breadth, breadthOf, type Observation } from './episode';
import { lossOf } from './episodes/losses';

/** The records that say that one subject failed in one way. */
export interface Observed {
  basis: Observation['basis'];
  instance: string;
  records: number[];
}

const ROWS_PER_STEP = 2 ** 14;
/** These have episodes of their own, from their calls and leases. */
const MEASURED: Rule['effect'][] = ['failedOpen', 'failedClosed', 'leaseLost'];

type Lead = [basis: Observation['basis'], rule: Rule | undefined, harm: Harm, key: unknown[], instance?: unknown];

/** The precedence of rules. The first part of the record that applies leads, and gives its harm. */
function leadOf(incident: Incident, record: number, failure: Failure): Lead {
  const { reason, action, peer, values, address, object, node, wording } = failure;
  const { site, subject, severity, kind } = incident.records;
  const { component } = incident.processOf(record);
  const { name } = component;
  const message = incident.ruleOf(record);
  const why = saysWhy(reason) ? reason : undefined;
  const ofAction = Math.max(action?.harm ?? Harm.None, Math.min(reason?.harm ?? Harm.None, Harm.Major));
  // A node's daemons log commonplace errors all day. One that matters also shows in a pod or in the node.
  const ofReason = reason?.commonplace && breadthOf(component) === Breadth.Node ? Harm.Minor : reason?.harm;

  if (reason?.harm === Harm.None) return ['reason', reason, Harm.None, [name, reason.id]];
  if (reason && namesFault(reason))
    return ['fault', reason, reason.harm, [reason.id, shows(reason, 'unitFails') && values[0]], node];
  if (action?.scope === 'pod') return ['pod', action, action.harm, []];
  if (action?.perReason) return ['action', action, ofAction, [action.id, name, why?.id]];
  if (action && action.harm >= Harm.Major && !action.scope && !shows(action, 'cannotRegister'))
    return ['action', action, ofAction, [action.id, object]];
  // However the network fails, the peer is out of reach. A certificate is another matter.
  if (peer && peer.harm > Harm.None) {
    const isOneOfSeveral = shows(peer, 'etcdUnreachable') || shows(peer, 'etcdPeerLost');
    return ['peer', peer, peer.harm, [peer.id, !reason?.transient && reason?.id], isOneOfSeveral && address];
  }
  if (why?.connection && (peer ?? address)) return ['peer', peer, why.harm, [name, peer?.id ?? address, why.id]];
  if (action?.scope === 'object')
    return ['action', action, ofAction, [action.id, name, why?.id ?? site[record]], object];
  if (why) {
    const which = values.at(0)?.replace(/\d+/g, '') ?? (why.commonplace && site[record]);
    return ['reason', why, ofReason ?? why.harm, [name, why.id, which]];
  }
  if (message.headline) return ['message', message, message.harm, [name, message.id, subject[record]]];
  if (reason) return ['reason', reason, reason.harm, [name, reason.id]];
  const place = [name, site[record], incident.sites.bytesOf(site[record]).endsWith(':0') && object];
  if (wording === 'waits' && severity[record] === Severity.Info) return ['wait', undefined, Harm.Major, [name], object];
  const isFailure =
    severity[record] >= Severity.Error || kind[record] >= Kind.State || wording === 'opens' || wording === 'mentions';
  return ['unknown', undefined, isFailure ? Harm.Minor : Harm.None, place];
}

/** What the record's surroundings change of the harm that its rule gives. */
function harmHere(
  { analysis: { incident }, state, hasReadyNode }: Course,
  record: number,
  [basis, , harm]: Lead,
): Harm {
  const message = incident.ruleOf(record);
  const isGeneral = basis !== 'fault' && basis !== 'peer';
  if (harm === Harm.None || (message.isNoise && message.effect !== 'repeatsFailedOpen')) return Harm.None;
  if (state.podAt(record)?.replacedBy) return Harm.Minor;
  const { reason, values } = incident.failureOf(record);
  if (shows(reason, 'outOfMemory') && lossOf(values.at(0) ?? '').length > 0) return Harm.Critical;
  // A Warning Event means that a controller cannot do its work for the object, unless that is a running pod.
  if (incident.records.kind[record] === Kind.Event && isGeneral) {
    const pod = basis === 'unknown' ? state.podOf(podIn(incident.messageOf(record))) : undefined;
    return pod?.status === 'running' ? Harm.None : Harm.Major;
  }
  if (message.tolerable && isGeneral && (!saysWhy(reason) || reason?.transient)) return Harm.None;
  return reason?.tolerable && hasReadyNode ? Harm.Minor : harm;
}

function conditionsOf(message: Rule, failure: Failure, [basis, rule]: Lead, harm: Harm): Condition[] {
  const { reason, action, peer, values } = failure;
  const all: (Condition | false | undefined)[] = [
    ...(shows(reason, 'outOfMemory') ? lossOf(values.at(0) ?? '') : []),
    ...((basis === 'peer' ? rule : reason)?.conditions ?? []),
    ...((basis === 'action' || shows(action, 'cannotRegister') ? action : undefined)?.conditions ?? []),
    ...(basis === 'message' ? message.conditions : []),
    reason?.connection === 'timeout' && peer?.ifSilent,
    harm === Harm.Critical && !peer?.harm && 'blocker',
    harm >= Harm.Major && message.call !== undefined && 'failsCalls',
    (basis === 'message' || (harm === Harm.Minor && reason !== undefined)) && 'sideEffect',
  ];
  return harm === Harm.None ? [] : all.filter((condition) => typeof condition === 'string');
}

export function observe(course: Course, record: number): Observation {
  const { incident } = course.analysis;
  const failure = incident.failureOf(record);
  const lead = leadOf(incident, record, failure);
  const [basis, rule, , key] = lead;
  const harm = harmHere(course, record, lead);
  const conditions = conditionsOf(incident.ruleOf(record), failure, lead, harm);
  return { basis, rule, failure, key: [basis, ...key].join('\t'), harm, conditions };
}

/** A run's fatal line, and the line before it with the same reason, belong to the episode of its death. */
function isOfDeath({ incident, runs }: Analysis, record: number): boolean {
  const { time, kind } = incident.records;
  const run = kind[record] < Kind.State ? runs.of(record) : undefined;
  if (!run || run.crash < 0 || time[record] < time[run.crash] - 1000) return false;
  const { reason } = incident.failureOf(record);
  return record >= run.crash || (reason !== undefined && reason === incident.failureOf(run.crash).reason);
}

function isLogged(incident: Incident, record: number, hasWebhookWarnings: boolean): boolean {
  const { isNoise, effect, harm } = incident.ruleOf(record);
  // A log of errors alone lacks the warning that this line repeats.
  if (effect === 'repeatsFailedOpen') return !hasWebhookWarnings;
  // A routine message may still show a peer that does not answer.
  if (isNoise) return incident.failureOf(record).reason?.connection === 'timeout';
  if (MEASURED.includes(effect)) return false;
  if (harm > Harm.None || incident.records.severity[record] !== Severity.Info) return true;
  if (incident.records.kind[record] >= Kind.State) return false;
  const { reason, wording } = incident.failureOf(record);
  const { role } = incident.processOf(record).component;
  // The kernel's disk errors are read as info only where they are routine, as under WSL.
  if (role === 'host' && shows(reason, 'diskErrors')) return false;
  // Kubernetes' own components wait as a matter of course, and a tool tells of each thing that it tries.
  if (wording === 'waits') return role === 'workload' && !reason;
  return (
    wording !== 'tolerates' &&
    reason?.harm !== Harm.None &&
    (role !== 'tool' || (wording === 'opens' && saysWhy(reason)))
  );
}

/** Groups the failures that were logged, but for the records that a site's rule has `taken`. */
export function* observeAll(course: Course, taken: ReadonlySet<number>): Generator<number, Observed[]> {
  const { analysis } = course;
  const { incident } = analysis;
  const { failures, streams, sites } = incident;
  const { stream, site, rule, subject } = incident.records;
  const rules = incident.knowledge.messages.all.length;
  const processes = new Map(streams.map(({ process }, id) => [process, id]));
  const hasWebhookWarnings = analysis.runs.problemsWith('failedOpen', 'failedClosed').length > 0;
  const groups = new Map<string, Observed>();
  const groupOf = (record: number): Observed | undefined => {
    if (!isLogged(incident, record, hasWebhookWarnings)) return undefined;
    const [basis, , , key, which] = leadOf(incident, record, incident.failureOf(record));
    const instance = `${String(which)} ${basis === 'pod' ? '' : processes.get(incident.processOf(record))}`;
    const id = `${basis}\t${key.join('\t')}\n${instance}`;
    return getOrSet(groups, id, () => ({ basis, instance, records: [] }));
  };
  /** Caches `groupOf` by signature, and then by the other columns that it reads. */
  const known: (Map<number, Observed | undefined> | undefined)[] = [];
  const isSeen = new Uint8Array(incident.signatures.size);
  const hasDeaths = analysis.runs.all.some(({ crash }) => crash >= 0);
  for (let row = 0; row < failures.length; row++) {
    if (row % ROWS_PER_STEP === 0) yield 1;
    const record = failures.record[row];
    if (taken.has(record) || (hasDeaths && isOfDeath(analysis, record))) continue;
    // Many signatures occur only once, so a signature gets its cache at its second record.
    if (!isSeen[failures.signature[row]]) {
      isSeen[failures.signature[row]] = 1;
      groupOf(record)?.records.push(record);
      continue;
    }
    const alike = (known[failures.signature[row]] ??= new Map<number, Observed | undefined>());
    // Pods are told apart later, and there may be a million.
    const about = incident.failureOf(record).action?.scope === 'pod' ? 0 : subject[record];
    const id = ((about * streams.length + stream[record]) * sites.size + site[record]) * rules + rule[record];
    if (!alike.has(id)) alike.set(id, groupOf(record));
    alike.get(id)?.records.push(record);
  }
  return [...groups.values()];
}
