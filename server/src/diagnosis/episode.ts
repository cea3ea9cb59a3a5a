// An episode is a stretch in which something did not do its job. It holds facts; the policy judges them.

import { episodesOf, type Interval, intervalOf } from '../analysis/repeats';
import { concatenated, evenSample } from '../base/lists';
import { APISERVER, ETCD, isOrHosts } from '../components/registry';
import type { Component, Level } from '../components/terms';
import type { Incident } from '../incident/incident';
import type { Process } from '../incident/process';
import type { Condition } from '../knowledge/conditions';
import type { Failure } from '../knowledge/failure';
import { Harm, type Rule } from '../knowledge/rule';
import type { Link } from '../knowledge/schema';

/**
 * Findings and diagnostics share these codes, and each has its section in docs/diagnostics.md. With each are the kinds
 * of episode that have it by default. A kind says what found an episode, and fingerprints hold these names.
 */
const KINDS_BY_CODE = {
  'slow-call': ['stall'],
  'failed-call': ['failedCalls'],
  'webhook-failed': ['webhook'],
  'auth-failed': ['unauthenticated'],
  throttled: ['throttled'],
  'request-refused': ['refused', 'evictions'],
  'heavy-lists': ['heavyLists'],
  'write-fight': ['writeFight'],
  'deprecated-api': ['deprecatedApi', 'unaudited'],
  'lease-at-risk': ['lease'],
  'startup-failed': ['unfinished'],
  'process-crashed': ['deaths'],
  'process-restarted': ['restarts', 'stops'],
  'process-stopped': ['vanished', 'downtime', 'slowShutdown'],
  'cache-not-synced': ['unsynced'],
  'known-problem': ['logged', 'site', 'pod', 'idlePod'],
  'unknown-problem': [],
  'start-up-noise': ['start'],
  'traces-off': ['tracesOff'],
  'input-skipped': ['skippedText', 'skippedFile', 'unlabelled'],
  'input-repeated': ['repeated'],
  'clock-assumed': ['zoneAssumed'],
  'more-problems': ['cut'],
} as const;

export type Code = keyof typeof KINDS_BY_CODE;
export type EpisodeKind = (typeof KINDS_BY_CODE)[Code][number];

export const CODES = Object.keys(KINDS_BY_CODE) as Code[];
const CODE_BY_KIND = Object.fromEntries(CODES.flatMap((code) => KINDS_BY_CODE[code].map((kind) => [kind, code])));

/** How much stops working with the subject. */
export enum Breadth {
  /** A note about the input, which says nothing of the cluster. */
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

/** What shows that an episode is over. */
export interface End {
  by: 'success' | 'requests' | 'state' | 'deletion' | 'restart' | 'stop' | 'cause' | 'silence';
  /** The line that shows it, if one does. */
  record?: number;
}

/** What one record says has failed. */
export interface Observation {
  /** Which part of the record leads. `observe` gives their precedence. */
  basis: 'site' | 'fault' | 'pod' | 'action' | 'peer' | 'reason' | 'message' | 'wait' | 'unknown';
  /** The rule of that part. */
  rule: Rule | undefined;
  failure: Failure;
  /** The same for all subjects that fail in this way. */
  key: string;
  harm: Harm;
  conditions: Condition[];
}

export interface Episode {
  kind: EpisodeKind;
  code: Code;
  /** The webhook, lease, client or reason that it is about, by which two logs' findings are lined up. */
  about?: string;
  /** Episodes that share this and their cause are one finding. */
  key?: string;
  /** Tells subjects with the same key apart. A subject's brief episodes are counted with its long ones. */
  instance?: string;
  breadth: Breadth;
  harm: Harm;
  /** Its most informative record, and all of its records in order. */
  record: number;
  records: readonly number[];
  count: number;
  /** When it held. There are several only if it came and went, and none if no time is known. */
  intervals: Interval[];
  /** Undefined while it goes on. */
  end: End | undefined;
  /** How often it was tried, if it matters only when repeated. Undefined if once is enough, as for a death. */
  attempts?: number;
  /** For slowness: the waits that were measured. */
  waits?: { count: number; worstMs: number };
  /** A healthy cluster shows it too as it starts or stops. */
  isTransient?: boolean;
  /** How long a healthy cluster can take to get over it. */
  graceMs?: number;
  /** For a pod that does not run: an upper bound on how long it has been down. */
  ageMs?: number;
  processes: Process[];
  /** The pods, programs, webhooks and addresses that it names. */
  names: string[];
  /** The pods that it is about. */
  pods?: string[];
  /** The stalls that it stands for. */
  stalls?: number[];
  /** For heavy lists: the calls of other clients that were slow meanwhile. */
  victims?: number[];
  /** What `record` says, if the episode was logged and not measured. */
  observation?: Observation;
  /** A line of another writer that says why: a container's last error, or systemd on a restart. */
  witness?: number;
  /** For a note: what it says. */
  note?: { headline: string; check?: string };
  conditions: Condition[];
  /** It has a reason of its own, so nothing else explains it. */
  isExplained?: boolean;
  cause?: { episode: Episode; link: Pick<Link, 'because' | 'sameFault'> };
}

/** One fault, as it is reported: the highest ranked of its episodes, with the records and times of all. */
export interface Finding extends Omit<Episode, 'cause'> {
  episodes: Episode[];
  severity: Level;
  policy: Policy;
  cause?: { finding: Finding; link: Pick<Link, 'because' | 'sameFault'> };
}

/** A row of the policy, which gives a finding its severity. */
export interface Policy {
  name:
    | 'note'
    | 'command-failed'
    | 'removed-api'
    | 'attempt'
    | 'harmless'
    | 'part-of-a-stop'
    | 'part-of-a-start'
    | 'new-pod'
    | 'pending'
    | 'mentioned'
    | 'few-requests'
    | 'slow-but-working'
    | 'brief'
    | 'unplaced'
    | 'passed'
    | 'still-down'
    | 'work-lost'
    | 'harm'
    | 'cause-of-harm'
    | 'site-rule'
    | 'not-in-baseline';
  severity: Level;
  /** Why, in a sentence for `explain`. */
  because: string;
}

export const LEVELS: readonly Level[] = ['info', 'warning', 'error'];
export const HARM_BY_LEVEL: Record<Level, Harm> = { error: Harm.Critical, warning: Harm.Major, info: Harm.None };

export function worstOf(levels: Iterable<Level | undefined>): Level {
  const all = new Set(levels);
  return all.has('error') ? 'error' : all.has('warning') ? 'warning' : 'info';
}

/** The pods of all its episodes, with repeats. */
export function podsOf({ episodes }: Finding): string[] {
  return concatenated(episodes.map(({ pods = [] }) => pods));
}

export function isAlarm({ severity }: { severity: Level }): boolean {
  return severity !== 'info';
}

/** NaN if no time is known. */
export function startOf({ intervals }: Pick<Episode, 'intervals'>): number {
  return intervals.at(0)?.[0] ?? NaN;
}

export function lastTimeOf({ intervals }: Pick<Episode, 'intervals'>): number {
  return intervals.at(-1)?.[1] ?? NaN;
}

export function lengthMsOf({ intervals }: Pick<Episode, 'intervals'>): number {
  return intervals.reduce((sum, [from, to]) => sum + to - from, 0);
}

export function breadthOf(component: Component): Breadth {
  if (component.role === 'control plane')
    return component === ETCD || isOrHosts(component, APISERVER) ? Breadth.Cluster : Breadth.Controller;
  return { tool: Breadth.Command, node: Breadth.Node, host: Breadth.Node, workload: Breadth.Workload }[component.role];
}

/** An episode of these records. Unless `facts` say otherwise, it does major harm to calls, and goes on. */
export function newEpisode(
  incident: Incident,
  kind: EpisodeKind,
  records: readonly number[],
  facts: Partial<Episode>,
): Episode {
  const hasTime = incident.streamOf(records[0]).stream.hasTime;
  return {
    kind,
    code: CODE_BY_KIND[kind],
    breadth: Breadth.Call,
    harm: Harm.Major,
    end: undefined,
    record: records[0],
    records,
    count: records.length,
    intervals: hasTime ? episodesOf(incident, records).map((stretch) => intervalOf(incident, stretch)) : [],
    processes: [...new Set(evenSample(records, 200).map((record) => incident.processOf(record)))],
    names: [],
    conditions: [],
    ...facts,
  };
}

/** The finding and all that came of it. */
export function familyOf<T extends Finding>(findings: readonly T[], head: Finding): T[] {
  const descends = (finding: Finding | undefined): boolean =>
    finding !== undefined && (finding.episodes === head.episodes || descends(finding.cause?.finding));
  return findings.filter(descends);
}
