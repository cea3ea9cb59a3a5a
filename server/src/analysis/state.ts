// How nodes and pods stood when a dump was taken, from its statuses and tables.
import { groupBy, rowsWith } from '../base/lists';
import type { Incident } from '../incident/incident';
import { toText } from '../input/source';
import { pairValue } from '../records/klog/fields';
import { Kind } from '../records/records';
import { utcOf } from '../records/stamp';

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
  /** Its containers that do not run. */
  idle: string[];
  /** Its containers that run, if a table lists them. */
  running?: string[];
}

const UNIT_MS: Record<string, number> = {
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
  month: 2_592_000_000,
  y: 31_536_000_000,
};
const PHASES: Record<string, PodState['status'] | undefined> = {
  Succeeded: 'completed',
  Failed: 'failed',
  Terminating: 'terminating',
};
const CONTROL_PLANE = /^(?:kube-apiserver|kube-controller-manager|kube-scheduler|etcd)$/;

/** Reads an age such as `2m30s`, `4 minutes ago` or `About an hour ago`. */
function ageMsOf(age: string): number {
  const parts = age.replace(/\ban? /, '1 ').matchAll(/(\d+) ?(month|[smhdwy])/g);
  return Array.from(parts).reduce((sum, [, count, unit]) => sum + Number(count) * UNIT_MS[unit], age ? 0 : NaN);
}

/** A pod's name without its namespace, which is how a container table gives it. */
export function bareNameOf(pod: string): string {
  return pod.slice(pod.indexOf('/') + 1);
}

/** A pod's name less the suffixes that its controllers gave it. */
export function workloadOf(pod: string): string {
  return pod.replace(/(?:-(?:[b-df-hj-np-tv-xz2-9]{6,10}|\d{8,10}))?-[b-df-hj-np-tv-xz2-9]{5}$|-\d+$/, '');
}

interface Fact {
  record: number;
  title: string;
  get: (key: string) => string;
}

export class ClusterState {
  readonly nodes: NodeState[] = [];
  readonly pods: PodState[] = [];
  /** The namespaces whose pods are all listed. A node's description lists only those that were scheduled. */
  private readonly listed = new Set<string>();
  private readonly byName = new Map<string, PodState>();

  constructor(incident: Incident) {
    const facts = rowsWith(incident.records.kind, [Kind.State], 0, incident.records.length).map((record): Fact => {
      const message = incident.messageOf(record);
      return { record, title: message.split('"', 2)[1], get: (key) => toText(pairValue(message, key) ?? '') };
    });
    const titled = (...titles: string[]): Fact[] => facts.filter(({ title }) => titles.includes(title));
    for (const own of groupBy(titled('Node condition', 'Node lease'), ({ get }) => get('node'))) this.addNode(own);
    const ofPods = groupBy(titled('Pod status', 'Container status'), ({ get }) => get('pod') || get('container'));
    const hasPodColumn = titled('Container status').some(({ get }) => get('created') && get('pod'));
    const inTable = new Map(ofPods.filter(([{ get }]) => get('created')).map((own) => [own[0].get('pod'), own]));
    for (const own of ofPods.filter(([{ get }]) => !get('created'))) {
      const name = bareNameOf(own[0].get('pod'));
      this.addPod([...own, ...(inTable.get(name) ?? [])], hasPodColumn);
      inTable.delete(name);
    }
    // Without a list of pods, a row may be that of a pod that is long gone.
    const hasList = this.pods.length > 0 && hasPodColumn;
    for (const own of ofPods.filter(([{ get }]) => get('created') && inTable.has(get('pod')) && !hasList))
      if (own.some(({ get }) => get('state') === 'running' || CONTROL_PLANE.test(get('container'))))
        this.addPod(own, true);
  }

  get isEmpty(): boolean {
    return this.nodes.length + this.pods.length === 0;
  }

  /** By its name with or without a namespace, or else by that of its container in a table. */
  podOf(name: string): PodState | undefined {
    return this.byName.get(name) ?? (name.includes('/') ? this.byName.get(`?/${bareNameOf(name)}`) : undefined);
  }

  /** Whether the dump would list the pod if it were there. */
  lacks(pod: string, isScheduled: boolean): boolean {
    const isListed = this.listed.has(pod.split('/')[0]) || (isScheduled && this.listed.has('*'));
    return isListed && pod !== '' && !this.podOf(pod);
  }

  private addNode(facts: Fact[]): void {
    const ready = facts.find(({ get }) => get('type') === 'Ready');
    if (!ready) return;
    const { record, get } = ready;
    const seen = Math.max(...facts.map((own) => utcOf(own.get('seen')) || -Infinity));
    this.nodes.push({ name: get('node'), record, isReady: get('status') === 'True', since: utcOf(get('since')), seen });
  }

  private addPod(facts: Fact[], hasTable: boolean): void {
    const [{ record, get }] = facts;
    const containers = facts.filter(({ title }) => title === 'Container status');
    const namesOf = (isRunning: boolean): string[] =>
      containers.filter((own) => (own.get('state') === 'running') === isRunning).map((own) => own.get('container'));
    const [phase, running] = [get('phase'), namesOf(true)];
    const isUp = phase ? phase === 'Running' && get('ready') !== 'False' : running.length > 0;
    const isKnown = phase ? get('reason') !== 'SchedulingGated' : hasTable;
    const ages = facts.map((own) => ageMsOf(own.get('created') || own.get('age')));
    const pod: PodState = {
      name: get('pod') || get('container'),
      record,
      status: PHASES[phase] ?? (isUp ? 'running' : isKnown ? 'waiting' : 'unknown'),
      since: utcOf(get('since')),
      ageMs: Math.min(...ages),
      exitedAgeMs: Math.min(...ages.filter((_, i) => facts[i].get('state') === 'terminated')),
      restarts: Math.max(0, ...containers.map((own) => Number(own.get('restarts')))),
      idle: namesOf(false).filter((name) => !running.includes(name)),
      running: phase ? undefined : running,
    };
    this.pods.push(pod);
    const hasNamespace = pod.name.includes('/');
    if (hasNamespace) this.listed.add(phase ? pod.name.split('/')[0] : '*');
    const aliases = [pod.name, bareNameOf(pod.name), ...(hasNamespace ? [] : [`?/${pod.name}`])];
    for (const name of [...aliases, ...(phase ? [] : [...running, ...pod.idle])])
      if (name === pod.name || this.byName.get(name)?.status !== 'running') this.byName.set(name, pod);
  }
}
