// Sorts the failures that were logged by their subject: a pod, a peer, a task, or what a reason itself names.

import type { Analysis } from '../analysis/analysis';
import { type Interval, gapsOf } from '../analysis/spells';
import { descendingBy, evenSample, groupBy, largest } from '../base/lists';
import { ACCEPT, AUTHENTICATE } from '../components/failures/actions';
import type { Failure } from '../components/failures/read';
import { Harm, isStory } from '../components/failures/terms';
import { RULES } from '../components/rules';
import type { Incident } from '../incident/incident';
import { pairValue } from '../records/klog/fields';
import { Kind, Severity } from '../records/records';
import { utcOf } from '../records/stamp';
import type { Course } from './course';
import type { Focus, Outcome } from './outcome';

/** The records that say that one subject failed in one way. */
export interface Observations {
  focus: Focus;
  /** The same for all subjects that fail in that way. */
  key: string;
  records: number[];
}

const ROWS_PER_STEP = 2 ** 14;

/** A probe that opens a port and leaves fails every handshake. A pull that is canceled has still failed. */
export function isHarmless({ reason, action }: Failure): boolean {
  if (action === ACCEPT && reason?.form === 'connection' && reason.isEarly) return true;
  return reason?.harm === Harm.None && !(action?.isForPod && reason.id === 'canceled');
}

/** Returns the focus, the parts of a key for this way of failing, and what tells apart the subjects that fail in it. */
function subjectOf(incident: Incident, record: number, failure: Failure): [Focus, unknown[], unknown?] {
  const { reason, action, peer, values, address, object, node } = failure;
  const { site, subject } = incident.records;
  const { name } = incident.processOf(record).component;
  const why = reason && reason.harm >= Harm.Plain ? reason : undefined;
  if (isHarmless(failure)) return ['reason', [name, reason?.id]];
  if (isStory(reason)) return ['story', [reason?.id, reason?.trouble === 'unitFails' && values[0]], node];
  if (action?.isForPod) return ['pod', []];
  if (action === ACCEPT || action === AUTHENTICATE) return ['action', [action.says, name, why?.id]];
  if (action && action.harm >= Harm.Plain && !action.isTask && action.trouble !== 'cannotRegister')
    return ['action', [action.says, object]];
  // However the network fails, the peer is out of reach. A certificate is another matter.
  if (peer?.trouble)
    return ['peer', [peer.name, !reason?.isEarly && reason?.id], peer.trouble.startsWith('etcd') && address];
  if (why?.form === 'connection' && (peer ?? address)) return ['peer', [name, peer?.name ?? address, why.id]];
  if (action?.isTask) return ['action', [action.says, name, why?.id ?? site[record]], object];
  if (why) return ['reason', [name, why.id, values.at(0)?.replace(/\d+/g, '') ?? (why.isCommonplace && site[record])]];
  if (incident.ruleOf(record).title) return ['rule', [name, incident.ruleIdOf(record), subject[record]]];
  if (reason) return ['reason', [name, reason.id]];
  return ['message', [name, site[record], incident.sites.bytesOf(site[record]).endsWith(':0') && object]];
}

/** A run's last words, and the line before them that says the same, are told with its death. */
function isOfDeath({ incident, runs }: Analysis, record: number): boolean {
  const { time, kind } = incident.records;
  const run = kind[record] < Kind.State ? runs.of(record) : undefined;
  if (!run || run.crash < 0 || time[record] < time[run.crash] - 1000) return false;
  const { reason } = incident.failureOf(record);
  return record >= run.crash || (reason !== undefined && reason === incident.failureOf(run.crash).reason);
}

function isObservation(incident: Incident, record: number): boolean {
  const { class: kind, effect } = incident.ruleOf(record);
  if (kind === 'noise' || effect === 'failedOpen' || effect === 'failedClosed' || effect === 'leaseLost') return false;
  if (kind !== undefined || incident.records.severity[record] !== Severity.Info) return true;
  return effect === 'admitsFailure' && (incident.failureOf(record).reason?.harm ?? Harm.None) >= Harm.Plain;
}

export function* observationsOf(analysis: Analysis): Generator<number, Observations[]> {
  const { incident } = analysis;
  const { failures, streams, sites } = incident;
  const { stream, site, rule, subject } = incident.records;
  const processes = new Map(streams.map(({ process }, id) => [process, id]));
  const groups = new Map<string, Observations>();
  const groupOf = (record: number): Observations | undefined => {
    if (!isObservation(incident, record)) return undefined;
    const [focus, way, which] = subjectOf(incident, record, incident.failureOf(record));
    const key = [focus, ...way].join('\t');
    const id = `${key}\n${String(which)}\n${focus === 'pod' ? '' : processes.get(incident.processOf(record))}`;
    return groups.get(id) ?? groups.set(id, { focus, key, records: [] }).get(id);
  };
  /** Caches `groupOf` by signature, and then by the other columns that it reads. */
  const known: (Map<number, Observations | undefined> | undefined)[] = [];
  const isSeen = new Uint8Array(incident.signatures.size);
  const hasDeaths = analysis.runs.all.some(({ crash }) => crash >= 0);
  for (let row = 0; row < failures.length; row++) {
    if (row % ROWS_PER_STEP === 0) yield 1;
    const record = failures.record[row];
    if (hasDeaths && isOfDeath(analysis, record)) continue;
    // Many signatures occur only once, so a signature gets its cache at its second record.
    if (!isSeen[failures.signature[row]]) {
      isSeen[failures.signature[row]] = 1;
      groupOf(record)?.records.push(record);
      continue;
    }
    const alike = (known[failures.signature[row]] ??= new Map<number, Observations | undefined>());
    const id =
      ((subject[record] * streams.length + stream[record]) * sites.size + site[record]) * RULES.length + rule[record];
    if (!alike.has(id)) alike.set(id, groupOf(record));
    alike.get(id)?.records.push(record);
  }
  return [...groups.values()];
}

/** The record to quote: one with the most harmful reason and action, and of those the commonest. */
export function mostTelling(incident: Incident, records: readonly number[]): number {
  const failureOf = ([first]: number[]): Failure => incident.failureOf(first);
  const kinds = groupBy([...evenSample(records, 300), ...records.slice(-1)], (record) => {
    const { reason, action } = incident.failureOf(record);
    return `${reason?.id} ${action?.says}`;
  });
  const order = descendingBy<number[]>(
    // A back-off repeats itself far more often than the error that it follows.
    (own) => (failureOf(own).reason?.id === 'crash-loop' ? -2 : (failureOf(own).reason?.harm ?? -1)),
    (own) => failureOf(own).action?.harm ?? Harm.None,
    ({ length }) => length,
  );
  const [kind] = kinds.sort(order);
  const namedBy = (record: number): number => {
    const { pod, object, values } = incident.failureOf(record);
    return Number(pod !== '') + Number(object !== '') + values.length;
  };
  return largest(kind, 1, namedBy)[0];
}

/** When and how often the failure happened. An Event or a status gives its own start, and an Event its own count. */
export function extentOf(
  course: Course,
  records: readonly number[],
): Required<Pick<Outcome, 'spells' | 'count' | 'attempts'>> {
  const { incident } = course.analysis;
  const { kind, time } = incident.records;
  const isTimed = (record: number): boolean => kind[record] !== Kind.State && incident.streamOf(record).stream.hasTime;
  const facts = incident.processOf(records[0]).isInSnapshot
    ? records.filter((record) => kind[record] >= Kind.State)
    : [];
  const messages = facts.map((record) => incident.messageOf(record));
  const repeats = messages.reduce((sum, message) => sum + (Number(pairValue(message, 'count')) || 1) - 1, 0);
  const times = [
    ...[records.find(isTimed), records.findLast(isTimed)].map((record) => time[record ?? NaN]),
    ...messages.map((message) => utcOf(pairValue(message, 'since') ?? '')),
    facts.some((record) => kind[record] === Kind.State) ? course.takenAt : NaN,
  ].filter(Number.isFinite);
  const spell: Interval = [times.reduce((a, b) => Math.min(a, b), Infinity), times.reduce((a, b) => Math.max(a, b), 0)];
  return {
    spells: times.length > 0 ? [spell] : [],
    count: records.length + repeats,
    attempts: (times.length > 0 ? gapsOf(incident, records).length + 1 : records.length) + repeats,
  };
}
