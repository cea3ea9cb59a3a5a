// An outcome is a stretch in which something did not do its job. It holds facts; the policy judges them.

import type { Lease } from '../analysis/calls/leases';
import type { Run } from '../analysis/runs/run';
import { type Interval, intervalOf, spellsOf } from '../analysis/spells';
import type { PodState } from '../analysis/state';
import { evenSample } from '../base/lists';
import { APISERVER } from '../components/apiserver/component';
import { ETCD } from '../components/etcd/component';
import type { Link } from '../components/failures/links';
import type { Failure } from '../components/failures/read';
import type { Harm, Trouble } from '../components/failures/terms';
import { isOrHosts } from '../components/registry';
import type { Component, Level } from '../components/terms';
import type { Incident, SkippedFile } from '../incident/incident';
import type { IndexedSource } from '../incident/indexed-source';
import type { Process } from '../incident/process';
import type { Skip } from '../records/skipped';

/** Findings and diagnostics share these. Each has its section in docs/diagnostics.md. */
export const CODES = [
  'slow-call',
  'failed-call',
  'webhook-failed',
  'auth-failed',
  'throttled',
  'request-refused',
  'heavy-lists',
  'write-fight',
  'lease-at-risk',
  'startup-failed',
  'process-crashed',
  'process-restarted',
  'process-stopped',
  'cache-not-synced',
  'known-problem',
  'unknown-problem',
  'start-up-noise',
  'traces-off',
  'input-skipped',
  'input-repeated',
  'clock-assumed',
  'more-problems',
] as const;

export type Code = (typeof CODES)[number];

/** How much stops working with the subject. */
export enum Breadth {
  /** A note about the input, which is no outcome of the cluster's. */
  None,
  Call,
  Workload,
  Node,
  /** Nothing new is scheduled or reconciled, but the API answers. */
  Controller,
  Cluster,
  /** The command that the user ran, which is what they ask about. */
  Command,
}

/** What shows that an outcome is over. */
export interface End {
  by: 'success' | 'requests' | 'state' | 'deletion' | 'restart' | 'stop' | 'cause' | 'silence';
  /** The line that shows it, if one does. */
  record?: number;
}

/** Which part of a logged failure names its subject. */
export type Focus = 'story' | 'pod' | 'action' | 'peer' | 'reason' | 'rule' | 'message' | 'wait';

export interface SkippedText extends Skip {
  source: IndexedSource;
}

/** By kind of outcome: what its words are made from, besides its records. */
export interface Topics {
  logged: { focus: Focus; failure: Failure; isCutOff?: boolean; lastWords?: number };
  idlePod: { pod: PodState };
  stall: { stall: number };
  stalls: { stalls: number[] };
  failedCalls: { calls: number[] };
  heavyLists: { lists: number[]; victims: number[]; items: number };
  throttled: object;
  evictions: object;
  refused: { users: string[] };
  unauthenticated: object;
  writeFight: { writers: number[]; conflicts: number };
  webhook: object;
  lease: { lease: Lease };
  deaths: { runs: Run[]; backOff?: Outcome };
  unfinished: { run: Run };
  restarts: { runs: Run[] };
  stops: { runs: Run[] };
  vanished: { run: Run; address: string };
  downtime: { run: Run; next: Run | undefined };
  unsynced: { run: Run };
  start: object;
  tracesOff: { run: Run };
  skippedText: { skip: SkippedText };
  skippedFile: { file: SkippedFile };
  repeated: object;
  zoneAssumed: object;
  unlabelled: object;
  cut: object;
}

export type Topic = { [Kind in keyof Topics]: { kind: Kind } & Topics[Kind] }[keyof Topics];

export interface Outcome {
  code: Code;
  topic: Topic;
  /** The webhook, lease, client or reason that it is about, by which two logs' findings are lined up. */
  about?: string;
  /** Outcomes that share this are told as one finding, if they are judged alike. */
  key?: string;
  breadth: Breadth;
  harm: Harm;
  /** The record that says most, and all that are behind it, in order. */
  record: number;
  records: readonly number[];
  count: number;
  /** When it held. There are several only if it came and went. None if the log has no time. */
  spells: Interval[];
  /** Undefined while it goes on. */
  end: End | undefined;
  /** How often it was tried, if it matters only when repeated. Undefined if once is enough, as for a death. */
  attempts?: number;
  /** For slowness: the waits that were measured. */
  waits?: { count: number; worstMs: number };
  /** A healthy cluster shows it too as it starts or stops. */
  isEarly?: boolean;
  /** How long a healthy cluster can take to get over it. */
  graceMs?: number;
  processes: Process[];
  /** The pods, programs, webhooks and addresses that it names. */
  names: string[];
  /** All the pods that it stands for, if they were judged together. */
  pods?: string[];
  troubles: Trouble[];
  /** It has a reason of its own, so nothing else explains it. */
  isExplained?: boolean;
  cause?: { outcome: Outcome; link: Link };
}

/** Outcomes as the user is told of them: the first of `parts`, with the records and times of all. */
export interface Finding extends Omit<Outcome, 'cause'> {
  parts: Outcome[];
  severity: Level;
  rule: SeverityRule;
  cause?: { finding: Finding; link: Link };
}

export interface SeverityRule {
  name: string;
  severity: Level;
  /** Why, in a sentence for `explain` and the hover. */
  because: string;
}

export const LEVELS: readonly Level[] = ['info', 'warning', 'error'];

export function worstOf(levels: Iterable<Level | undefined>): Level {
  const all = new Set(levels);
  return all.has('error') ? 'error' : all.has('warning') ? 'warning' : 'info';
}

/** NaN if the log has no time. */
export function startOf({ spells }: Pick<Outcome, 'spells'>): number {
  return spells.at(0)?.[0] ?? NaN;
}

export function lastTimeOf({ spells }: Pick<Outcome, 'spells'>): number {
  return spells.at(-1)?.[1] ?? NaN;
}

export function lengthMsOf({ spells }: Pick<Outcome, 'spells'>): number {
  return spells.reduce((sum, [from, to]) => sum + to - from, 0);
}

export function breadthOf(component: Component): Breadth {
  if (component.role === 'control plane')
    return component === ETCD || isOrHosts(component, APISERVER) ? Breadth.Cluster : Breadth.Controller;
  return { tool: Breadth.Command, node: Breadth.Node, host: Breadth.Node, workload: Breadth.Workload }[component.role];
}

/** The facts that follow from an outcome's records. */
export function behind(
  incident: Incident,
  records: readonly number[],
): Pick<Outcome, 'record' | 'records' | 'count' | 'spells' | 'processes' | 'names' | 'troubles'> {
  const hasTime = incident.streamOf(records[0]).stream.hasTime;
  return {
    record: records[0],
    records,
    count: records.length,
    spells: hasTime ? spellsOf(incident, records).map((spell) => intervalOf(incident, spell)) : [],
    processes: [...new Set(evenSample(records, 200).map((record) => incident.processOf(record)))],
    names: [],
    troubles: [],
  };
}
