// What a dump says of nodes and pods. Each fact becomes a record, written as a structured klog message.
import { toBytes, type Bytes } from '../../input/source';
import { Kind, Severity } from '../records';
import type { Stamp } from '../stamp';

export interface Fact {
  kind: Kind.State | Kind.Event;
  severity: Severity;
  stamp: Stamp | undefined;
  text: Bytes;
  /** Texts that stand in the object in this order. The fact's line is that of the last. */
  path: string[];
}

type Fields = Record<string, string | number | undefined>;

const MAX_VALUE_CHARACTERS = 2000;
const FINE_WAITS = new Set(['ContainerCreating', 'PodInitializing']);

function message(title: string, fields: Fields): Bytes {
  const pairs = Object.entries(fields)
    .filter(([, value]) => value !== undefined && value !== '')
    .map(
      ([key, value]) =>
        ` ${key}=${JSON.stringify(typeof value === 'string' ? value.slice(0, MAX_VALUE_CHARACTERS) : value)}`,
    );
  return toBytes(`"${title}"${pairs.join('')}`);
}

function fact(title: string, fields: Fields, isBad: boolean, stamp: Stamp | undefined, path: string[]): Fact {
  const kind = title === 'Event' ? Kind.Event : Kind.State;
  return { kind, severity: isBad ? Severity.Warning : Severity.Info, stamp, text: message(title, fields), path };
}

export function nodeCondition(
  fields: { node: string; type: string; status: string; reason: string; message: string; since: string; seen: string },
  stamp: Stamp | undefined,
): Fact {
  const { type, status, reason } = fields;
  // Add-ons set conditions of their own, of which some are good when true, such as EtcdIsVoter.
  const isBad =
    type === 'Ready' ? status !== 'True' : status === 'True' && /Pressure$|Unavailable$|Deadlock$|^Readonly/.test(type);
  return fact('Node condition', fields, isBad, stamp, reason ? ['onditions', reason] : ['onditions', type]);
}

export function nodeLease(node: string, seen: string): Fact {
  return fact('Node lease', { node, seen }, false, undefined, []);
}

/** `isOfFinishedPod`: a pod that has succeeded may have stopped its sidecars with a signal. */
export function containerStatus(
  fields: Fields & { container: string; state: string; reason?: string; restarts: number; exitCode?: number },
  stamp: Stamp | undefined,
  isOfFinishedPod = false,
): Fact {
  const { container, state, reason = '', exitCode } = fields;
  const isBad = state === 'waiting' ? !FINE_WAITS.has(reason) : state === 'terminated' && Boolean(exitCode);
  return fact('Container status', fields, isBad && !isOfFinishedPod, stamp, ['ontainerStatuses', reason || container]);
}

/** A pod with scheduling gates waits on purpose. */
export function podStatus(fields: Fields & { pod: string; reason?: string }, stamp: Stamp | undefined): Fact {
  const { pod, reason } = fields;
  const isBad = Boolean(reason) && reason !== 'SchedulingGated';
  return fact('Pod status', fields, isBad, stamp, [reason || pod.replace(/^.*\//, '')]);
}

export function event(fields: Fields & { type: string; reason: string }, stamp: Stamp | undefined): Fact {
  return fact('Event', fields, fields.type === 'Warning', stamp, ['eason', fields.reason]);
}

export function loadAverage(load: number, cpus: number | undefined): Fact {
  // Without a count of CPUs, only a load that few small machines could bear is remarked on.
  return fact('Load average', { load, cpus }, load > 2 * (cpus ?? 6), undefined, []);
}

/** What one source's dump has said. */
export class DumpState {
  /** By record: its message. */
  readonly facts = new Map<number, Bytes>();
  /** By `namespace/name` of a pod: its node. */
  readonly nodesOfPods = new Map<string, string>();
  readonly nodes = new Set<string>();

  forget(first: number): void {
    for (const record of this.facts.keys()) if (record >= first) this.facts.delete(record);
  }
}
