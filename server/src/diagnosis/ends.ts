// Whether a failure is over. It goes on if it is its subject's last word, unless something worked after it,
// or the log went on for much longer than the failure's rhythm.

import { requestOfRecord } from '../analysis/calls/details';
import { gapsOf, spellsOf } from '../analysis/spells';
import { firstWhere } from '../base/search';
import { APISERVER } from '../components/apiserver/component';
import { ETCD } from '../components/etcd/component';
import { chainOf } from '../components/failures/chain';
import { nodeIn } from '../components/failures/read';
import type { Trouble } from '../components/failures/terms';
import { GOT_THROUGH, NODE_WORKS } from '../components/libraries/successes';
import { isOrHosts } from '../components/registry';
import { Phase } from '../components/terms';
import { SLOW_MS } from '../incident/classify/record-classifier';
import type { Incident } from '../incident/incident';
import { Kind, Severity } from '../records/records';
import { isStoredWrite } from '../records/request';
import type { Course } from './course';
import type { End } from './outcome';

const LEAST_PATIENCE_MS = 10_000;
const LONE_PATIENCE_MS = 30_000;
/** The cluster updates an Event that repeats only now and then. */
export const EVENT_PATIENCE_MS = 660_000;
const LEAST_ANSWERS = 3;
const MAX_REQUESTS_TRIED = 3000;
const MAX_LINES_TRIED = 50;
const DONE = /(?<!un|not )succe(?:eded|ssful)|\b(?:reconciled|synced|deleted)\b(?!.*(?:fail|error))/i;
/** A write that is answered quickly has been to etcd and back. */
const MENDED_BY_WRITES: Trouble[] = ['etcdUnreachable', 'etcdErrors', 'etcdSlow', 'slowDisk', 'noLeader', 'noQuorum'];

export interface Repeats {
  records: readonly number[];
  troubles?: readonly Trouble[];
  /** The node that it is about, if that is not its process's. */
  node?: string;
  /** The object of a task that is retried. */
  task?: string;
  /** The shortest silence that may count as its end. */
  patienceMs?: number;
}

/** The first success after the failures, of their own process or for the node that they name. */
function successAfter(
  { analysis: { incident, runs } }: Course,
  { records, troubles = [], node }: Repeats,
): number | undefined {
  const { successes } = runs;
  const { time, rule, subject } = incident.records;
  const last = records[records.length - 1];
  const process = incident.processOf(last);
  // If the failure went on after a kind of success, a later success of that kind does not end it.
  const outlived = new Set<string>();
  for (
    let i = firstWhere(successes.length, (at) => successes[at] > records[0]);
    troubles.length > 0 && i < successes.length;
    i++
  ) {
    const record = successes[i];
    const mended = incident.ruleOf(record).mends?.filter((trouble) => troubles.includes(trouble)) ?? [];
    if (mended.length === 0) continue;
    const named = nodeIn(chainOf(incident.messageOf(record)));
    const own = incident.processOf(record);
    // Any process may tell of the trouble of etcd's cluster, but only etcd of its end.
    const isOfEtcd = own.component === ETCD && process.component !== ETCD && !mended.includes('blocker');
    if (named ? named !== (node || (process.node ?? named)) : own !== process && !isOfEtcd) continue;
    const kind = `${rule[record]} ${subject[record]}`;
    if (record > last && !outlived.has(kind)) return record;
    if (time[last] - time[record] > LEAST_PATIENCE_MS) outlived.add(kind);
  }
  return undefined;
}

/** The first of some requests that began after the record and were answered in a way that shows it over. */
function answerAfter(
  { analysis: { incident, clients } }: Course,
  last: number,
  { troubles = [] }: Repeats,
): number | undefined {
  const { requests, records } = incident;
  const process = incident.processOf(last);
  const needsWrites = troubles.some((trouble) => MENDED_BY_WRITES.includes(trouble));
  if (!needsWrites && !troubles.some((trouble) => GOT_THROUGH.includes(trouble))) return undefined;
  const first = requests.rowFrom(last + 1);
  const answers: number[] = [];
  for (let row = first; row < Math.min(requests.length, first + MAX_REQUESTS_TRIED); row++) {
    const [record, status, ms] = [requests.record[row], requests.status[row], requests.ms[row]];
    if (status < 200 || status >= 300 || !(ms < SLOW_MS) || records.time[record] - ms < records.time[last]) continue;
    const isOwnServer = incident.processOf(record) === process || !isOrHosts(process.component, APISERVER);
    const isTelling = needsWrites
      ? isOwnServer && isStoredWrite(requestOfRecord(incident, record))
      : clients.nameOf(records.client[record]).split(' ')[0] === process.component.name;
    if (isTelling && answers.push(record) === (needsWrites ? LEAST_ANSWERS : 1)) return answers[0];
  }
  return undefined;
}

/** Controllers word their successes freely, but name the object in them. */
function taskDoneAfter({ analysis: { incident } }: Course, last: number, task: string): number | undefined {
  const { length, severity, stream } = incident.records;
  for (let record = last + 1; record < Math.min(length, last + MAX_LINES_TRIED); record++) {
    const message =
      severity[record] === Severity.Info && stream[record] === stream[last] ? incident.messageOf(record) : '';
    if (message.includes(task) && DONE.test(message)) return record;
  }
  return undefined;
}

function patienceMsOf(incident: Incident, records: readonly number[]): number {
  const rhythm = Math.max(0, ...gapsOf(incident, spellsOf(incident, records.slice(-200)).at(-1) ?? []).slice(-5));
  return rhythm === 0 ? LONE_PATIENCE_MS : Math.max(LEAST_PATIENCE_MS, 3 * rhythm);
}

/** What shows that the failure is over. Undefined while it goes on. */
export function endOf(course: Course, repeats: Repeats): End | undefined {
  const { incident, runs } = course.analysis;
  const { time, kind } = incident.records;
  const { records, troubles = [], node } = repeats;
  const last = records[records.length - 1];
  if (kind[last] === Kind.State) return undefined;
  const process = incident.processOf(last);

  const success = repeats.task ? taskDoneAfter(course, last, repeats.task) : successAfter(course, repeats);
  if (success !== undefined) return { by: 'success', record: success };
  const answer = answerAfter(course, last, repeats);
  if (answer !== undefined) return { by: 'requests', record: answer };
  const isOfNode = node || process.component.role === 'node' || process.component.role === 'host';
  const ready = course.state.nodes.find(
    (own) => own.isReady && own.seen >= time[last] && own.name === (node || process.node),
  );
  if (ready && isOfNode && troubles.some((trouble) => NODE_WORKS.includes(trouble)))
    return { by: 'state', record: ready.record };

  const run = kind[last] === Kind.Event ? undefined : runs.of(last);
  const latest = run && runs.ofProcess(process).at(-1);
  if (course.bootAt(time[last]) < course.reboots.length && run?.hasTime)
    return { by: 'restart', record: latest?.hasStart ? latest.first : undefined };
  if (latest?.ending === 'shutdown') return { by: 'stop', record: latest.phaseOf(Phase.Shutdown)?.first };
  // A process that died has had no chance to say more.
  const logEnd = latest?.ending === 'crashed' ? latest.end : course.endOf(process);
  const least = Math.max(repeats.patienceMs ?? 0, kind[last] === Kind.Event ? EVENT_PATIENCE_MS : 0);
  if (!(logEnd - time[last] > Math.max(least, patienceMsOf(incident, records)))) return undefined;
  return latest !== run && latest?.hasStart ? { by: 'restart', record: latest.first } : { by: 'silence' };
}
