// Whether a failure is over: something worked after it, or the log went on for much longer than the failure's rhythm.

import { requestOfRecord } from '../analysis/calls/details';
import { episodesOf, gapsOf, spanMsOf, USUAL_GAP_MS } from '../analysis/repeats';
import { agesOf, bareNameOf } from '../analysis/state';
import { cached, getOrSet } from '../base/cached';
import { addTo, lastOf } from '../base/lists';
import { firstWhere } from '../base/search';
import { APISERVER, ETCD, isOrHosts } from '../components/registry';
import { Phase } from '../components/terms';
import { SLOW_MS } from '../incident/classify/record-classifier';
import type { Incident } from '../incident/incident';
import { chainOf } from '../knowledge/chain';
import type { Condition } from '../knowledge/conditions';
import { nodeIn } from '../knowledge/failure';
import { Format, Kind, Severity } from '../records/records';
import { isStoredWrite } from '../records/request';
import type { Course } from './course';
import type { End } from './episode';

const MIN_PATIENCE_MS = 10_000;
const LONE_PATIENCE_MS = 30_000;
/** The cluster updates an Event that repeats only now and then. */
export const EVENT_PATIENCE_MS = 660_000;
const MIN_ANSWERS = 3;
/** A failure that has lasted needs a silence of this share of its length, up to the limit. */
const SILENT_SHARE = 0.1;
const LONGEST_SILENCE_MS = 300_000;

const WRITES = /^(?:create|update|patch|delete)/;
const DONE =
  /(?<!un|\b(?:not|never|be|being)(?: yet)?(?: been)? )(?:succe(?:eded|ssful)|\b(?:reconciled|synced|deleted)\b(?!.*(?:fail|error|false)))/i;
/** A client's error that says no more than that it got no answer or was mistyped. A 503 may be another server's, unless it names a core resource. */
const CANNOT_ASK =
  /^(?:Unable to connect|The connection) to the server|: the server (?:is currently unable.{0,40}\(\w+ \w+[ )]|was unable(?!.{0,200}\(\w+ \w+\.))|^error: unknown |^FATA\S+ (?:failed to )?connect\b/;
/** A write that is answered quickly has been to etcd and back. */
const RESOLVED_BY_WRITES: Condition[] = [
  'etcdUnreachable',
  'etcdErrors',
  'etcdSlow',
  'slowDisk',
  'noLeader',
  'noQuorum',
];
const RESOLVED_BY_ANSWER: Condition[] = [
  'apiserverUnreachable',
  'apiserverUnhealthy',
  'refused',
  'unauthorized',
  'cannotRegister',
  'nodeUnknown',
  'lease',
];
const RESOLVED_BY_READY_NODE: Condition[] = [
  ...RESOLVED_BY_ANSWER,
  'nodeNotReady',
  'noPodNetwork',
  'runtimeUnreachable',
  'unitFails',
];

export interface Repeats {
  records: readonly number[];
  conditions?: readonly Condition[];
  /** The node that it is about, if that is not its process's. */
  node?: string;
  /** The object of a task that is retried. */
  task?: string;
  /** The shortest silence that may count as its end. */
  patienceMs?: number;
}

/** A line that says that something works, and the node that it names. */
interface Success {
  record: number;
  node?: string;
}

// These caches go by the course, since an incident stays the same object while its logs grow.
/** The successes that resolve each list of conditions. */
const successesBy = cached<Course, Map<string, Success[]>>(() => new Map());

function successesFor(course: Course, conditions: readonly Condition[]): Success[] {
  const { incident, runs } = course.analysis;
  const resolvesOne = (record: number): boolean =>
    incident.ruleOf(record).resolves.some((ended) => conditions.includes(ended));
  return getOrSet(successesBy(course), conditions.join(), () =>
    runs.successes.filter(resolvesOne).map((record) => ({ record })),
  );
}

/** The first success after the failures, of their own process or for the node that they name. */
function successAfter(course: Course, { records, conditions = [], node }: Repeats): number | undefined {
  if (conditions.length === 0) return undefined;
  const { incident } = course.analysis;
  const successes = successesFor(course, conditions);
  const { time, rule, subject } = incident.records;
  const last = lastOf(records);
  const process = incident.processOf(last);
  // If the failure went on after a kind of success, a later success of that kind does not end it.
  const outlived = new Set<string>();
  for (let i = firstWhere(successes.length, (at) => successes[at].record > records[0]); i < successes.length; i++) {
    const { record } = successes[i];
    const resolved = incident.ruleOf(record).resolves.filter((condition) => conditions.includes(condition));
    const named = (successes[i].node ??= nodeIn(chainOf(incident.messageOf(record))));
    const writer = incident.processOf(record);
    // Any process can log that etcd is failing, and etcd's own success ends that.
    const isOfEtcd = writer.component === ETCD && process.component !== ETCD && !resolved.includes('blocker');
    // A node's runtime and its kubelet tell of one pod network.
    const isOfNode = writer.node === process.node && resolved.includes('noPodNetwork');
    if (named ? named !== (node || (process.node ?? named)) : writer !== process && !isOfEtcd && !isOfNode) continue;
    const kind = `${rule[record]} ${subject[record]}`;
    if (record > last && !outlived.has(kind)) return record;
    if (time[last] - time[record] > MIN_PATIENCE_MS) outlived.add(kind);
  }
  return undefined;
}

const knownWrites = cached<Course, Map<number, boolean>>(() => new Map());

/** It takes the request's text, and the episodes of many members ask about the same requests. */
function isWrite(course: Course, row: number): boolean {
  const { incident } = course.analysis;
  const { record, verb } = incident.requests;
  if (incident.records.kind[record[row]] === Kind.Audit && !WRITES.test(incident.requestNames.bytesOf(verb[row])))
    return false;
  return getOrSet(knownWrites(course), row, () => isStoredWrite(requestOfRecord(incident, record[row])));
}

/** The first of some requests that began after the failures and were answered in a way that shows them over. */
function answerAfter(course: Course, { records: failures, conditions = [] }: Repeats): number | undefined {
  const { incident, clients, runs } = course.analysis;
  const { requests, records } = incident;
  const last = lastOf(failures);
  const process = incident.processOf(last);
  const needsWrites = conditions.some((condition) => RESOLVED_BY_WRITES.includes(condition));
  if (!needsWrites && !conditions.some((condition) => RESOLVED_BY_ANSWER.includes(condition))) return undefined;
  // A user agent does not say which of several kubelets or schedulers has asked.
  if (!needsWrites && runs.of(last)?.hasPeers) return undefined;
  const answerBetween = (failure: number, until: number): number | undefined => {
    const answers: number[] = [];
    for (let row = requests.rowFrom(failure + 1); row < requests.length; row++) {
      const [record, status, ms] = [requests.record[row], requests.status[row], requests.ms[row]];
      if (records.time[record] > until) break;
      if (status < 200 || status >= 300 || !(ms < SLOW_MS) || records.time[record] - ms < records.time[failure])
        continue;
      const isOwnServer = incident.processOf(record) === process || !isOrHosts(process.component, APISERVER);
      const counts = needsWrites
        ? isOwnServer && isWrite(course, row)
        : clients.nameOf(records.client[record]).split(' ')[0] === process.component.name;
      if (counts && answers.push(record) === (needsWrites ? MIN_ANSWERS : 1)) return answers[0];
    }
    return undefined;
  };
  const answer = answerBetween(last, Infinity);
  // If requests succeeded while the failure went on, later ones show nothing.
  const wereAnswered = (): boolean => answerBetween(failures[0], records.time[last] - MIN_PATIENCE_MS) !== undefined;
  return answer === undefined || wereAnswered() ? undefined : answer;
}

function namesIn(message: string): Set<string> {
  return new Set(message.match(/[\w.-]+\/[\w.-]*\w|[\w.-]*\w/g)?.flatMap((word) => [word, bareNameOf(word)]));
}

/** By stream and name: the info lines that say that something was done and hold that name. */
const tasksDone = cached(({ analysis: { incident } }: Course): Map<string, number[]> => {
  const { length, severity, stream, site, kind } = incident.records;
  const index = new Map<string, number[]>();
  /** A line of code always says the same, so only the first record of most call sites is read. */
  const isOtherSite = new Uint8Array(incident.sites.size);
  for (let record = 0; record < length; record++) {
    if (severity[record] !== Severity.Info || kind[record] !== Kind.Message || isOtherSite[site[record]]) continue;
    const message = incident.messageOf(record);
    if (DONE.test(message)) for (const name of namesIn(message)) addTo(index, `${stream[record]} ${name}`, record);
    else if (!incident.sites.bytesOf(site[record]).endsWith(':0')) isOtherSite[site[record]] = 1;
  }
  return index;
});

/** Controllers word their successes freely, but name the object in them. */
function taskDoneAfter(course: Course, last: number, task: string): number | undefined {
  const done = tasksDone(course).get(`${course.analysis.incident.records.stream[last]} ${task}`);
  return done?.find((record) => record > last);
}

/** The first node or pod that is listed below the record in its file. */
function stateAfter({ state, analysis: { incident } }: Course, last: number): number | undefined {
  const isLater = (record: number): boolean =>
    incident.sourceOf(record) === incident.sourceOf(last) && incident.localOf(record) > incident.localOf(last);
  return [...state.nodes, ...state.pods].map(({ record }) => record).find(isLater);
}

/** Whether a client could not use its server at all. The server's own error may be of a webhook or a kubelet. */
function wasCutOff(incident: Incident, record: number, conditions: readonly Condition[]): boolean {
  if (conditions.some((one) => RESOLVED_BY_READY_NODE.includes(one) || RESOLVED_BY_WRITES.includes(one))) return true;
  return CANNOT_ASK.test(incident.messageOf(record));
}

/** For how long a failure must stay away before it counts as over. */
export function patienceMsOf(incident: Incident, records: readonly number[]): number {
  if (records.length === 1) return LONE_PATIENCE_MS;
  const gaps = gapsOf(incident, episodesOf(incident, records.slice(-200)).at(-1) ?? []);
  // A failure that comes in bursts has the rhythm of their pauses.
  const rhythm = Math.max(0, ...gaps.slice(-5), gaps.findLast((gap) => gap > USUAL_GAP_MS) ?? 0);
  const forLength = Math.min(LONGEST_SILENCE_MS, SILENT_SHARE * spanMsOf(incident, records));
  return rhythm === 0 ? LONE_PATIENCE_MS : Math.max(MIN_PATIENCE_MS, 3 * rhythm, forLength);
}

/** What shows that the failure is over. Undefined while it goes on. */
export function endOf(course: Course, repeats: Repeats): End | undefined {
  const { incident, runs } = course.analysis;
  const { time, kind } = incident.records;
  const { records, conditions = [], node } = repeats;
  const last = lastOf(records);
  const replacement = course.state.podAt(last)?.replacedBy;
  if (kind[last] === Kind.State) return replacement && { by: 'deletion', record: replacement.record };
  const ages = agesOf(incident, records);
  if (ages) return ages[1] > EVENT_PATIENCE_MS ? { by: 'silence' } : undefined;
  const process = incident.processOf(last);

  // A client got through again if a table follows. That does not mend what else it failed at.
  const isOfClient = incident.records.format[last] === Format.Tool && process.component.role !== 'tool';
  const table = isOfClient && wasCutOff(incident, last, conditions) ? stateAfter(course, last) : undefined;
  if (table !== undefined) return { by: 'success', record: table };
  const success = repeats.task ? taskDoneAfter(course, last, repeats.task) : successAfter(course, repeats);
  if (success !== undefined) return { by: 'success', record: success };
  const answer = answerAfter(course, repeats);
  if (answer !== undefined) return { by: 'requests', record: answer };
  const isOfNode = node || process.component.role === 'node' || process.component.role === 'host';
  const ready = course.state.nodes.find(
    ({ isReady, seen, name }) => isReady && seen >= time[last] && name === (node || process.node),
  );
  if (ready && isOfNode && conditions.some((condition) => RESOLVED_BY_READY_NODE.includes(condition)))
    return { by: 'state', record: ready.record };

  const run = kind[last] === Kind.Event ? undefined : runs.of(last);
  const latest = run && runs.ofProcess(process).at(-1);
  if (course.bootAt(time[last]) < course.reboots.length && run?.hasTime)
    return { by: 'restart', record: latest?.hasStart ? latest.first : undefined };
  if (latest?.ending === 'shutdown') return { by: 'stop', record: latest.phaseOf(Phase.Shutdown)?.first };
  // A process that died has had no chance to say more.
  const logEnd = latest && latest.crash >= 0 ? latest.end : course.endOf(process);
  const least = Math.max(repeats.patienceMs ?? 0, kind[last] === Kind.Event ? EVENT_PATIENCE_MS : 0);
  if (!(logEnd - time[last] > Math.max(least, patienceMsOf(incident, records)))) return undefined;
  return latest !== run && latest?.hasStart ? { by: 'restart', record: latest.first } : { by: 'silence' };
}
