// What a dump says of nodes and pods. Each fact becomes a record, written as a structured klog message.
import { masked } from '../../base/credentials';
import { toBytes, type Bytes } from '../../input/source';
import { Kind, Severity } from '../records';
import type { Stamp } from '../stamp';

export interface KeptFact {
  text: Bytes;
  /** A later fact of its source with the same key takes its place, as when a command was run twice. */
  key?: string;
  /** How long before the list was printed an Event last happened, where that is all it says of its time. */
  ageMs?: number;
  /** Its list has all the pods of its namespace or of its node. A paste may have any few. */
  isOfWholeList?: boolean;
}

export interface Fact extends KeptFact {
  kind: Kind.State | Kind.Event;
  severity: Severity;
  stamp: Stamp | undefined;
  /** Texts that lead, in this order, to the fact's line in its object. A key lacks its first letter, whose case varies. */
  path: string[];
}

type Fields = Record<string, string | number | undefined>;

const MAX_VALUE_CHARACTERS = 2000;
const FINE_WAITS = new Set(['ContainerCreating', 'PodInitializing']);

const UNIT_MS: Record<string, number> = {
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
  month: 2_592_000_000,
  y: 31_536_000_000,
};
/** A longer age is a damaged number, and would throw dates out of range. */
const MAX_AGE_MS = 100 * UNIT_MS.y;

/** Reads an age such as `2m30s`, `4 minutes ago` or `About an hour ago`. NaN if it is empty, unknown or damaged. */
export function ageMsOf(age: string): number {
  const parts = age.replace(/\ban? /, '1 ').matchAll(/(\d+) ?(month|[smhdwy])/g);
  const total = Array.from(parts).reduce((sum, [, count, unit]) => sum + Number(count) * UNIT_MS[unit], 0);
  return age === '' || age.startsWith('<') || total > MAX_AGE_MS ? NaN : total;
}

/** The reason stands at the end, so a long text loses its middle. It is masked first, since a cut credential is not recognised. */
function shortened(value: string): string {
  const text = value.length > MAX_VALUE_CHARACTERS ? masked(value) : value;
  const half = MAX_VALUE_CHARACTERS / 2;
  return text.length > MAX_VALUE_CHARACTERS ? `${text.slice(0, half)} … ${text.slice(-half)}` : text;
}

function message(title: string, fields: Fields): Bytes {
  const pairs = Object.entries(fields)
    .filter(([, value]) => value !== undefined && value !== '')
    .map(([key, value]) => ` ${key}=${JSON.stringify(typeof value === 'string' ? shortened(value) : value)}`);
  return toBytes(`"${title}"${pairs.join('')}`);
}

function fact(title: string, fields: Fields, isBad: boolean, stamp?: Stamp, path: string[] = []): Fact {
  const kind = title === 'Event' ? Kind.Event : Kind.State;
  return { kind, severity: isBad ? Severity.Warning : Severity.Info, stamp, text: message(title, fields), path };
}

export function nodeCondition(fields: Fields & Record<'type' | 'status' | 'reason', string>, stamp?: Stamp): Fact {
  const { type, status, reason } = fields;
  // Add-ons set conditions of their own, of which some are good when true, such as EtcdIsVoter.
  const isBad =
    type === 'Ready' ? status !== 'True' : status === 'True' && /Pressure$|Unavailable$|Deadlock$|^Readonly/.test(type);
  return fact('Node condition', fields, isBad, stamp, ['onditions', reason || type]);
}

/** A node needs its kubelet, but may well have a runtime that is not in use. */
export function unitStatus(unit: string, message: string): Fact {
  const isBad =
    /^Active: (?:failed|activating \(auto-restart)/.test(message) ||
    (unit === 'kubelet' && message.includes('inactive'));
  return { ...fact('Unit status', { unit, message }, isBad), key: `unit ${unit}` };
}

export type ObjectState = 'fine' | 'waiting' | 'terminating' | 'not ready' | 'failed' | 'expired';

/** Of any object but a pod or a node. `kind` is empty where the paste does not show it. */
export function objectStatus(
  { kind, namespace, name }: Record<'kind' | 'namespace' | 'name', string>,
  state: ObjectState,
  message: string,
  age?: string,
): Fact {
  const object = `${kind} ${namespace && `${namespace}/`}${name}`.trim();
  // A CronJob's jobs are numbered by their time and listed in that order, so its latest counts.
  const key = `object ${object.replace(/-\d{8,10}$/, '')}`;
  return { ...fact('Object status', { object, state, message, age }, state !== 'fine'), key };
}

export function nodeLease(node: string, seen: string): Fact {
  return fact('Node lease', { node, seen }, false);
}

/** `isOfFinishedPod`: a pod that has succeeded may have stopped its sidecars with a signal. */
export function containerStatus(
  fields: Fields & { container: string; state: string; reason?: string; restarts: number; exitCode?: number },
  stamp?: Stamp,
  isOfFinishedPod = false,
): Fact {
  const { container, state, reason = '', exitCode } = fields;
  const isBad = state === 'waiting' ? !FINE_WAITS.has(reason) : state === 'terminated' && Boolean(exitCode);
  return fact('Container status', fields, isBad && !isOfFinishedPod, stamp, ['ontainerStatuses', reason || container]);
}

/** A pod with scheduling gates waits on purpose. */
export function podStatus(fields: Fields & { pod: string; reason?: string }, stamp?: Stamp): Fact {
  const { pod, reason } = fields;
  const isBad = Boolean(reason) && reason !== 'SchedulingGated';
  return fact('Pod status', fields, isBad, stamp, [reason || pod.replace(/^.*\//, '')]);
}

export function event(fields: Fields & { type: string; reason: string }, stamp?: Stamp): Fact {
  const ageMs = ageMsOf(String(fields.age ?? '')) || 0;
  return { ...fact('Event', fields, fields.type === 'Warning', stamp, ['eason', fields.reason]), ageMs };
}

/** A row of minikube's audit table. Its times are on the clock of the user's machine, and one that failed has no end. */
export function command(fields: Record<'command' | 'args' | 'profile' | 'start' | 'end', string>): Fact {
  return fact('Command', fields, false);
}

export function loadAverage(load: number, cpus: number | undefined): Fact {
  // Without a count of CPUs, only a load that few small machines could bear is remarked on.
  return fact('Load average', { load, cpus }, load > 2 * (cpus ?? 6));
}

/** What one source's dump has said. */
export class DumpState {
  /** By record. */
  readonly facts = new Map<number, KeptFact>();
  /** By `namespace/name` of a pod: its node. */
  readonly nodesOfPods = new Map<string, string>();
  readonly nodes = new Set<string>();

  forget(first: number): void {
    for (const record of this.facts.keys()) if (record >= first) this.facts.delete(record);
  }
}
