// Tells the clusters of an incident apart. Logs are of one cluster unless something shows that they cannot be.
import { descendingBy, rowsWith } from '../base/lists';
import { DAY_MS } from '../base/time';
import { ETCD, UNKNOWN } from '../components/registry';
import type { Process } from '../incident/process';
import type { Analysis } from './analysis';
import { intervalOf } from './repeats';
import type { Run } from './runs/run';

const MIN_MONTHS_MS = 45 * DAY_MS;
/** A first boot that dies this soon leaves the rest of its work to the next start. */
const BOOTING_MS = 120_000;
const ADDRESS = /\] external host was not specified, using (?!127\.|::1)(\S+)/;
const ETCD_ID = /(?<!remote-peer-)cluster-id="?([\da-f]{12,16})/;

/** A run, or a stream that has none, with what places it. */
interface Member {
  process: Process;
  source: number;
  /** The paths of the folders above its file, outermost first, and then the file's. */
  folders: string[];
  start: number;
  end: number;
  run?: Run;
  /** An apiserver's address, or the id of etcd's cluster. */
  identity?: string;
  /** What it created in an empty store. */
  created: string[];
}

interface Cluster {
  /** For each process, the member that joined last. */
  members: Member[];
  places: Map<Process, number>;
  sources: Set<number>;
  folders: Set<string>;
  firstBoot?: Member;
  created: Set<string>;
  start: number;
  end: number;
}

function gapMs(a: Pick<Member, 'start' | 'end'>, b: Pick<Member, 'start' | 'end'>): number {
  return Math.max(a.start - b.end, b.start - a.end);
}

/** Both are logged before the run serves, behind any number of flags. */
function identityOf({ incident }: Analysis, run: Run): string | undefined {
  const sign = run.servesApi ? ADDRESS : run.component === ETCD ? ETCD_ID : undefined;
  const { stream } = incident.records;
  const last = sign && run.hasPeers && run.hasStart ? (run.bringUp.at(-1)?.last ?? -1) : -1;
  for (const record of rowsWith(stream, [stream[run.first]], run.first, last + 1)) {
    const mayTell = !run.servesApi || incident.ruleOf(record).effect === 'starts';
    const found = mayTell && sign?.exec(incident.textOf(record).text);
    if (found) return found[1];
  }
  return undefined;
}

/** It found the store empty. Each member of etcd has a first boot of its own. */
function isFirstBoot({ firstBoot, servesApi }: Run): boolean {
  return firstBoot === true && servesApi;
}

/** Apiservers that boot one store together share out what is to be created. No two of them create the same. */
function bootedTogether(member: Member, { firstBoot, created }: Cluster): boolean {
  return (
    Math.abs(member.start - (firstBoot?.start ?? NaN)) <= BOOTING_MS &&
    !member.created.some((object) => created.has(object))
  );
}

/** Whether the run's store already held data: it logged so, or it was at work before its log begins. */
function hasServed({ run }: Member): boolean {
  return run !== undefined && (run.firstBoot === false || (!run.hasStart && run.hasTraces));
}

/** Whether the member cannot be of the cluster. */
function cannotJoin(member: Member, cluster: Cluster): boolean {
  const { run, process, source, identity } = member;
  const { firstBoot, members } = cluster;
  if (!run || (run.component === UNKNOWN && !isFirstBoot(run))) return false;
  if (isFirstBoot(run) && bootedTogether(member, cluster)) return false;
  if (isFirstBoot(run) && firstBoot && firstBoot.source !== source && firstBoot.process !== process) return true;
  // What one command gathered is of one cluster, whatever was tried and wiped before.
  if (process.isInSnapshot && cluster.sources.has(source)) return false;
  const isPeer = (other: Member): boolean =>
    other.run?.component.name === run.component.name || (other.run?.servesApi === true && run.servesApi);
  if (isFirstBoot(run) && firstBoot) return firstBoot.process !== process || run.start - firstBoot.start > BOOTING_MS;
  if (isFirstBoot(run))
    return members.some((other) => isPeer(other) && other.end < run.start - BOOTING_MS && hasServed(other));
  if (cluster.places.has(process) || !members.some(isPeer)) return false;
  const known = identity ? members.filter((other) => other.identity && isPeer(other)) : [];
  // Two apiservers of one cluster cannot share an address at one time.
  const sharesAddress = (other: Member): boolean =>
    other.identity === identity && gapMs(other, member) < -BOOTING_MS && other.process.node !== process.node;
  if (run.servesApi && known.some(sharesAddress)) return true;
  // An etcd member whose cluster id differs from its running peers' is a fault in their cluster, and belongs to it.
  const isLikeNone = known.length > 0 && known.every((other) => other.identity !== identity);
  const isApart = (other: Member): boolean => gapMs(other, member) > (run.servesApi ? DAY_MS : BOOTING_MS);
  if (isLikeNone && members.filter(isPeer).every(isApart)) return true;
  return gapMs(cluster, member) > MIN_MONTHS_MS && (run.servesApi || !process.isInSnapshot);
}

/** The cluster nearest to the member: first by shared folders, and then by time. */
function nearest(member: Member, clusters: Cluster[]): Cluster | undefined {
  const order = descendingBy<Cluster>(
    ({ folders }) => member.folders.findLastIndex((folder) => folders.has(folder)),
    (cluster) => -Math.max(0, gapMs(cluster, member)),
    ({ start }) => start <= member.end && start,
  );
  return clusters.sort(order).at(0);
}

function add(member: Member, cluster: Cluster): void {
  const { start, end, run, process } = member;
  const place = cluster.places.get(process) ?? cluster.members.length;
  cluster.places.set(process, place);
  cluster.members[place] = member;
  cluster.sources.add(member.source);
  for (const folder of member.folders) cluster.folders.add(folder);
  if (run && isFirstBoot(run)) cluster.firstBoot ??= member;
  for (const object of member.created) cluster.created.add(object);
  if (run?.hasTime) Object.assign(cluster, { start: Math.min(cluster.start, start), end: Math.max(cluster.end, end) });
}

function emptyCluster({ start, end }: Member): Cluster {
  return { members: [], places: new Map(), sources: new Set(), folders: new Set(), created: new Set(), start, end };
}

function memberAt(analysis: Analysis, record: number, run?: Run): Member {
  const { incident } = analysis;
  const { process, source } = incident.streamOf(record);
  const folders = incident.sources[source].name.split(/[\\/]/).map((_, i, parts) => parts.slice(0, i + 1).join('/'));
  const [start, end] = run ? [run.start, run.end] : intervalOf(incident, [record]);
  const bootstrapRecords = run && isFirstBoot(run) ? run.bootstrapRecords : [];
  const created = bootstrapRecords.map((at) => `${incident.ruleIdOf(at)} ${incident.subjectOf(at)}`);
  return { process, source, folders, start, end, run, identity: run && identityOf(analysis, run), created };
}

/** The apiservers mark the clusters out, and the other processes join them. */
const apiserversFirst = descendingBy<Run>(
  ({ servesApi }) => servesApi,
  ({ hasTime }) => hasTime,
  ({ start }) => -start,
);

/** The records of each cluster. Undefined if there is only one. */
export function* clustersOf(analysis: Analysis): Generator<number, Uint32Array[] | undefined> {
  const { incident, runs } = analysis;
  const clusters: Cluster[] = [];
  const join = (member: Member): number => {
    const possible = clusters.filter((cluster) => !cannotJoin(member, cluster));
    const cluster = nearest(member, possible) ?? clusters[clusters.push(emptyCluster(member)) - 1];
    add(member, cluster);
    return clusters.indexOf(cluster);
  };
  if (runs.all.length < 2 || !runs.all.some((run) => run.hasPeers || isFirstBoot(run))) return undefined;
  const ofRun: number[] = [];
  for (const run of runs.all.toSorted(apiserversFirst)) {
    ofRun[run.index] = join(memberAt(analysis, run.first, run));
    yield 1;
  }
  if (clusters.length < 2) return undefined;
  const { stream, length } = incident.records;
  const ofStream: number[] = [];
  const records = clusters.map((): number[] => []);
  for (let record = 0; record < length; record++) {
    const run = runs.of(record);
    const cluster = run ? ofRun[run.index] : (ofStream[stream[record]] ??= join(memberAt(analysis, record)));
    records[cluster].push(record);
  }
  return records.filter(({ length }) => length > 0).map((ofCluster) => Uint32Array.from(ofCluster));
}
