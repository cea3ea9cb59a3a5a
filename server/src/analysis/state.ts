// How nodes and pods stood when a dump was taken, from its statuses and tables.
import { evenSample, groupBy, rowsWith } from '../base/lists';
import type { Incident } from '../incident/incident';
import { toText } from '../input/source';
import { pairValue } from '../records/klog/fields';
import { Kind } from '../records/records';
import { utcOf } from '../records/stamp';
import { ageMsOf } from '../records/state/facts';

export interface NodeState {
  name: string;
  record: number;
  isReady: boolean;
  /** When its readiness last changed. */
  since: number;
  /** When its kubelet last reported. */
  seen: number;
}

export interface PodState {
  /** With its namespace, where that is shown. */
  name: string;
  record: number;
  /** `waiting` is any pod that should run and does not, or is not ready. */
  status: 'running' | 'completed' | 'failed' | 'terminating' | 'waiting' | 'unknown';
  /** When it got this status, or NaN if the dump does not say. */
  since: number;
  /** How long ago it or its latest container was made, where a table gives that in place of a time. */
  ageMs: number;
  /** The same for its latest container that has exited. Infinity if a table lists none. */
  exitedAgeMs: number;
  restarts: number;
  /** Its containers that run, if a table lists them. */
  running?: string[];
  node?: string;
  /** All the records that tell of it. */
  records: number[];
  /** For a pod that has failed, as an evicted one has: a pod of its workload that has run or completed since. */
  replacedBy?: PodState;
}

const PHASES: Record<string, PodState['status'] | undefined> = {
  Succeeded: 'completed',
  Failed: 'failed',
  Terminating: 'terminating',
};
const CONTROL_PLANE = /^(?:kube-apiserver|kube-controller-manager|kube-scheduler|etcd)$/;

/** A pod's name without its namespace, which is how a container table gives it. */
export function bareNameOf(pod: string): string {
  return pod.slice(pod.indexOf('/') + 1);
}

/** A pod's name less the suffixes that its controllers gave it. */
export function workloadOf(pod: string): string {
  return pod.replace(/(?:-(?:[b-df-hj-np-tv-xz2-9]{6,10}|\d{8,10}))?-[b-df-hj-np-tv-xz2-9]{5}$|-\d+$/, '');
}

/** How long ago the first and the last of some Events came, where kubectl printed ages in place of times. */
export function agesOf(incident: Incident, records: readonly number[]): [first: number, last: number] | undefined {
  const hasAge = (record: number): boolean =>
    incident.records.kind[record] === Kind.Event && !incident.streamOf(record).stream.hasTime;
  if (!records.some(hasAge)) return undefined;
  const events = evenSample(records, 200).concat(records.slice(-1)).filter(hasAge);
  const ages = events
    .flatMap((record) => ['firstAge', 'age'].map((key) => ageMsOf(pairValue(incident.messageOf(record), key) ?? '')))
    .filter(Number.isFinite);
  return ages.length > 0 ? [Math.max(...ages), Math.min(...ages)] : undefined;
}

/** An Event is about an object, and no process wrote it. */
export function objectOfEvent(incident: Incident, record: number): string {
  if (incident.records.kind[record] !== Kind.Event) return '';
  const [, kind, name] = / reason="\w*" (?!message=)(\w+?)(?:Name)?="([^"]+)/.exec(incident.messageOf(record)) ?? [];
  return name ? `${kind} ${toText(name)}` : '';
}

interface Fact {
  record: number;
  title: string;
  get: (key: string) => string;
  isOfWholeList: boolean;
  /** Its number in its own source. */
  order: number;
}

function factsIn(incident: Incident): Fact[] {
  return rowsWith(incident.records.kind, [Kind.State], 0, incident.records.length).map((record): Fact => {
    const message = incident.messageOf(record);
    return {
      record,
      order: incident.localOf(record),
      title: message.split('"', 2)[1],
      get: (key) => toText(pairValue(message, key) ?? ''),
      isOfWholeList: incident.sourceOf(record).index.state.facts.get(incident.localOf(record))?.isOfWholeList === true,
    };
  });
}

/** A row of `crictl ps`. */
function isRow({ get }: Fact): boolean {
  return get('created') !== '';
}

/** Groups the facts by pod. A fact without a namespace is added to each pod of that name that has one. */
function byPod(facts: Fact[]): Fact[][] {
  const groups = groupBy(facts, ({ get }) => get('pod') || get('container'));
  const nameOf = ([{ get }]: Fact[]): string => get('pod');
  const bare = new Map(groups.filter((group) => /^[^/]+$/.test(nameOf(group))).map((group) => [nameOf(group), group]));
  const qualified = new Set(groups.map(nameOf).flatMap((name) => (name.includes('/') ? bareNameOf(name) : [])));
  return groups.flatMap((group) => {
    const name = nameOf(group);
    if (!name.includes('/')) return qualified.has(name) ? [] : [group];
    return [[...group, ...(bare.get(bareNameOf(name)) ?? [])]];
  });
}

function runningIn(containers: Fact[]): string[] {
  return containers.filter(({ get }) => get('state') === 'running').map(({ get }) => get('container'));
}

/**
 * The table is sorted newest first, and init containers come before those that run. So a container that is newer than
 * all that run, and does not run itself, is an application that has exited beside its sidecar.
 */
function isUpByTable(rows: Fact[]): boolean {
  return rows.length > 0 && runningIn(rows).includes(rows[0].get('container'));
}

export class ClusterState {
  readonly nodes: NodeState[] = [];
  readonly pods: PodState[] = [];
  /** The namespaces whose pods are all listed. A node's description lists only those that were scheduled. */
  private readonly listed = new Set<string>();
  private readonly byName = new Map<string, PodState>();
  private readonly byRecord = new Map<number, PodState>();

  constructor(incident: Incident) {
    const facts = factsIn(incident);
    const titled = (...titles: string[]): Fact[] => facts.filter(({ title }) => titles.includes(title));
    for (const node of groupBy(titled('Node condition', 'Node lease'), ({ get }) => get('node'))) this.addNode(node);
    const pods = byPod(titled('Pod status', 'Container status'));
    const stated = pods.filter((pod) => !pod.every(isRow));
    const nodeOf = (pod: Fact[]): string | undefined => pod.find(({ get }) => get('node'))?.get('node');
    // A table of containers is that of one node, though the pods of all nodes are listed.
    const tabledNodes = new Set(stated.filter((pod) => pod.some(isRow)).map(nodeOf));
    const hasPodColumn = facts.some((fact) => isRow(fact) && fact.get('pod'));
    const isOneNode = new Set(stated.map(nodeOf)).size === 1;
    for (const pod of stated) this.addPod(pod, tabledNodes.has(nodeOf(pod)) || (hasPodColumn && isOneNode));
    // Without a list of pods, a row may be that of a pod that is long gone.
    const hasList = hasPodColumn && facts.some(({ title, isOfWholeList }) => title === 'Pod status' && isOfWholeList);
    for (const rows of hasList ? [] : pods.filter((pod) => pod.every(isRow)))
      if (rows.some(({ get }) => get('state') === 'running' || CONTROL_PLANE.test(get('container'))))
        this.addPod(rows, true);
    this.findReplacements();
  }

  get isEmpty(): boolean {
    return this.nodes.length + this.pods.length === 0;
  }

  /** By its name with or without a namespace, or else by that of its container in a table. */
  podOf(name: string): PodState | undefined {
    return this.byName.get(name) ?? (name.includes('/') ? this.byName.get(`?/${bareNameOf(name)}`) : undefined);
  }

  /** The pod that a status tells of. */
  podAt(record: number): PodState | undefined {
    return this.byRecord.get(record);
  }

  /** Whether the dump would list the pod if it were there. */
  lacks(pod: string, isScheduled: boolean): boolean {
    if (this.listed.size === 0) return false;
    const isListed = this.listed.has(pod.split('/')[0]) || (isScheduled && this.listed.has('*'));
    return isListed && pod !== '' && !this.podOf(pod);
  }

  private addNode(facts: Fact[]): void {
    const ready = facts.find(({ get }) => get('type') === 'Ready');
    if (!ready) return;
    const { record, get } = ready;
    const seen = Math.max(...facts.map((fact) => utcOf(fact.get('seen')) || -Infinity));
    this.nodes.push({ name: get('node'), record, isReady: get('status') === 'True', since: utcOf(get('since')), seen });
  }

  private addPod(facts: Fact[], hasTable: boolean): void {
    const statuses = facts.filter(({ title }) => title === 'Pod status');
    // Of several that a paste has, the last is the newest.
    const status =
      statuses.toSorted((a, b) => a.order - b.order).findLast(({ get }) => get('phase')) ?? statuses.at(0) ?? facts[0];
    const { record, get } = status;
    const containers = facts.filter(({ title }) => title === 'Container status');
    const [phase, running] = [get('phase'), runningIn(containers)];
    const isUp = phase ? phase === 'Running' && get('ready') !== 'False' : isUpByTable(containers);
    const isKnown = phase ? get('reason') !== 'SchedulingGated' : hasTable;
    const ages = facts.map((fact) => ageMsOf(fact.get('created') || fact.get('restarted') || fact.get('age')));
    const pod: PodState = {
      name: facts[0].get('pod') || get('container'),
      record,
      records: facts.map((fact) => fact.record),
      node: get('node') || undefined,
      status: PHASES[phase] ?? (isUp ? 'running' : isKnown ? 'waiting' : 'unknown'),
      since: utcOf(get('since')),
      ageMs: Math.min(...ages),
      exitedAgeMs: Math.min(
        ...ages.filter((_, i) => facts[i].get('state') === 'terminated' || facts[i].get('restarted')),
      ),
      restarts: Math.max(0, ...facts.map((fact) => Number(fact.get('restarts')))),
      running: phase ? undefined : running,
    };
    this.pods.push(pod);
    for (const told of pod.records) this.byRecord.set(told, pod);
    const hasNamespace = pod.name.includes('/');
    if (hasNamespace && status.isOfWholeList) this.listed.add(phase ? pod.name.split('/')[0] : '*');
    const aliases = [pod.name, bareNameOf(pod.name), ...(hasNamespace ? [] : [`?/${pod.name}`])];
    for (const name of [...aliases, ...(phase ? [] : containers.map((fact) => fact.get('container')))])
      if (name === pod.name || this.byName.get(name)?.status !== 'running') this.byName.set(name, pod);
  }

  /** A failed pod stays listed until someone deletes it. A sibling that was there before it failed has not replaced it. */
  private findReplacements(): void {
    for (const siblings of groupBy(this.pods, ({ name }) => workloadOf(name))) {
      const [newest] = siblings
        .filter(({ status }) => status === 'running' || status === 'completed')
        .sort((a, b) => b.since - a.since || a.ageMs - b.ageMs || 0) as (PodState | undefined)[];
      for (const pod of siblings)
        if (newest && pod.status === 'failed' && !(newest.since < pod.since) && !(newest.ageMs > pod.ageMs))
          pod.replacedBy = newest;
    }
  }
}
