// A finding is data. `report/wording/` puts it into words.

import { evenSample } from '../../base/lists';
import type { Link } from '../../components/failures/links';
import type { Trouble } from '../../components/failures/terms';
import type { Level } from '../../components/terms';
import type { Incident, SkippedFile } from '../../incident/incident';
import type { IndexedSource } from '../../incident/indexed-source';
import type { Process } from '../../incident/process';
import type { Skip } from '../../records/skipped';
import type { Lease } from '../calls/leases';
import { type Interval, burstsOf, intervalOf } from '../episodes/bursts';
import type { Episode } from '../episodes/episodes';
import type { Run } from '../runs/run';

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
  'traces-off',
  'input-skipped',
  'input-repeated',
  'clock-assumed',
  'more-problems',
] as const;

export type Code = (typeof CODES)[number];

export interface SkippedText extends Skip {
  source: IndexedSource;
}

/** By kind of finding: what its words are made from, besides its records. */
export interface Topics {
  episodes: { episodes: Episode[] };
  stall: { stall: number };
  stalls: { stalls: number[] };
  failedCalls: { calls: number[] };
  heavyLists: { lists: number[]; victims: number[] };
  throttled: object;
  evictions: object;
  refused: { users: string[] };
  unauthenticated: object;
  writeFight: { writers: number[]; conflicts: number };
  webhook: object;
  lease: { lease: Lease };
  deaths: { runs: Run[] };
  restarts: { runs: Run[] };
  stops: { runs: Run[] };
  vanished: { run: Run; address: string };
  downtime: { run: Run; next: Run | undefined };
  unsynced: { run: Run };
  tracesOff: { run: Run };
  skippedText: { skip: SkippedText };
  skippedFile: { file: SkippedFile };
  repeated: object;
  zoneAssumed: object;
  cut: object;
}

export type Topic = { [Kind in keyof Topics]: { kind: Kind } & Topics[Kind] }[keyof Topics];

/** One thing worth telling the user. */
export interface Finding {
  code: Code;
  topic: Topic;
  severity: Level;
  count: number;
  /** The webhook, lease, client or reason that it is about, by which two logs' findings are lined up. */
  about?: string;
  /** The programs, pods or webhooks that links match by name. Without it, `about`. */
  names?: string[];
  /** The record to look at first, and all that are behind it. */
  record: number;
  records: readonly number[];
  isOngoing?: boolean;
  /** How much harm it does. Without one, that of its severity. */
  rank?: Rank;
  weight: number;
  /** What links go by: what is wrong, when, and in which processes. */
  troubles?: Trouble[];
  intervals?: Interval[];
  /** As an effect it goes by these, where they are narrower than its intervals. */
  moments?: Interval[];
  processes?: Process[];
  /** Its own reason is the end of the matter, so nothing else explains it. */
  isFinal?: boolean;
  /** It sums up what lies far apart, and so explains nothing. */
  isSummary?: boolean;
  /** The link is inferred where the cause's log begins only after the effect. */
  cause?: { finding: Finding; link: Link; isInferred: boolean };
}

export enum Rank {
  Remark,
  Info,
  InfoStall,
  Unexplained,
  Warning,
  WarningStall,
  OngoingWarning,
  Error,
  LeaseLost,
  StallWithFailures,
  Outage,
  Death,
}

/** Of one kind. */
export const MAX_FINDINGS = 200;

export const LEVELS: readonly Level[] = ['info', 'warning', 'error'];
const RANKS: Record<Level, Rank> = { info: Rank.Info, warning: Rank.Warning, error: Rank.Error };

export function rankOf({ rank, severity }: Finding): Rank {
  return rank ?? RANKS[severity];
}

export function worstOf(levels: Iterable<Level | undefined>): Level {
  const all = new Set(levels);
  return all.has('error') ? 'error' : all.has('warning') ? 'warning' : 'info';
}

/** For each of a sample of the records, the time up to it. */
export function momentsOf({ records: { time } }: Incident, records: readonly number[], beforeMs = 0): Interval[] {
  return evenSample([...records], 200).map((record) => [time[record] - beforeMs, time[record]]);
}

/** The parts that follow from a finding's records. */
export function behind(
  incident: Incident,
  records: readonly number[],
): Pick<Finding, 'record' | 'records' | 'count' | 'weight' | 'intervals' | 'processes'> {
  return {
    record: records[0],
    records,
    count: records.length,
    weight: records.length,
    intervals: burstsOf(incident, records).map((burst) => intervalOf(incident, burst)),
    processes: [...new Set(evenSample([...records], 200).map((record) => incident.processOf(record)))],
  };
}
