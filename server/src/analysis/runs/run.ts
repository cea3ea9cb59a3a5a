import { APISERVER, isOrHosts, phaseName, SCHEDULER } from '../../components/registry';
import { type Component, Phase } from '../../components/terms';
import type { Process } from '../../incident/process';
import { Kind } from '../../records/records';

/** A run that lived for longer has come up, even if the line that says so is missing. */
const LONGEST_START_MS = 600_000;

/** A stretch of records, with the times at which it began and ended. */
export interface Stretch {
  first: number;
  last: number;
  start: number;
  end: number;
}

export interface RunPhase extends Stretch {
  phase: Phase;
  milestones: number[];
}

/** `failed` is a command that said why it cannot go on, and exited. One that succeeded has `shutdown`. */
export type Ending = 'open' | 'shutdown' | 'failed' | 'crashed';

/** One life of one process. */
export class Run implements Stretch {
  /** Its process's, unless that is unknown and the run's own lines show it. */
  component: Component;
  version: string | null = null;
  firstBoot: boolean | null = null;
  /** The records at which it created the objects that only a first boot creates. */
  readonly bootstrapRecords: number[] = [];
  servingAfterMs: number | null = null;
  /** The log shows how it began. */
  hasStart = false;
  /** False if its lines have no times. */
  hasTime = true;
  /** A message showed -v=2 or more. */
  saysVerbose = false;
  /** How many records it has. */
  size = 0;
  /** The record that says that a tool was done, or -1: its own line, or a row of minikube's audit table. */
  finish = -1;
  /** A bit for each kind of record that it has. */
  kinds = 0;
  /** The incident has another process of the same component. */
  hasPeers = false;
  /** A message showed that it stores in SQL, through kine. */
  hasSqlStore = false;
  /** The records from which it stood by for a lease, and from which it led. */
  standsByFrom = Infinity;
  leadsFrom = Infinity;

  /** The record with which it died or gave up, or -1. */
  crash = -1;
  /** That record is a command's own account of its failure, and no panic. */
  gaveUp = false;
  /** It logged nothing before it complained about how it was started. */
  diesAtOnce = false;
  last: number;
  end: number;
  readonly phases: RunPhase[] = [];
  /** The records at which Services were created and, after bring-up, API groups first appeared. */
  readonly arrivals: number[] = [];
  /** By cache: the record that still waits for it. */
  readonly waits = new Map<number, number>();

  constructor(
    readonly index: number,
    readonly process: Process,
    readonly first: number,
    readonly start: number,
  ) {
    this.component = process.component;
    this.last = first;
    this.end = start;
  }

  /** NaN if its version is not known. */
  get minor(): number {
    return Number(/^v1\.(\d+)/.exec(this.version ?? '')?.[1]);
  }

  get servesApi(): boolean {
    return isOrHosts(this.component, APISERVER);
  }

  get hasTraces(): boolean {
    return (this.kinds & (1 << Kind.Trace)) !== 0;
  }

  get isVerbose(): boolean {
    return this.saysVerbose || (this.kinds & (1 << Kind.Access)) !== 0;
  }

  get ending(): Ending {
    if (this.crash >= 0) return this.gaveUp ? 'failed' : 'crashed';
    return this.finish >= 0 || this.phaseOf(Phase.Shutdown) ? 'shutdown' : 'open';
  }

  /** The phases before "Running". */
  get bringUp(): RunPhase[] {
    return this.phases.filter(({ phase }) => phase < Phase.Running);
  }

  /** A scheduler without an election, as minikube runs it, logs nothing between its synced caches and its work. */
  get hasComeUp(): boolean {
    const isSynced = this.phaseOf(Phase.CacheSync) && this.waits.size === 0 && !this.phaseOf(Phase.Election);
    return Boolean(this.phaseOf(Phase.Running) ?? (this.component === SCHEDULER && isSynced));
  }

  get hasFailedToStart(): boolean {
    if (this.crash < 0) return false;
    if (this.diesAtOnce || this.crash === this.first) return this.diesAtOnce;
    return this.bringUp.length > 0 && !this.hasComeUp && this.end - this.start < LONGEST_START_MS;
  }

  phaseOf(wanted: Phase): RunPhase | undefined {
    return this.phases.find(({ phase }) => phase === wanted);
  }

  phaseAt(record: number): RunPhase | undefined {
    return this.phases.findLast(({ first }) => first <= record);
  }

  nameOf({ phase }: RunPhase): string {
    return phaseName(this.component, phase) ?? 'Process start';
  }

  /** Whether the run was coming up or going down at this time, or had been up for less than `graceMs`. */
  isOutOfService(time: number, graceMs = 0): boolean {
    const running = this.phaseOf(Phase.Running);
    if (!running || time >= (this.phaseOf(Phase.Shutdown)?.start ?? Infinity) - 1000) return true;
    return running !== this.phases[0] && time < running.start + graceMs;
  }
}
