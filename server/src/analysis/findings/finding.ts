import type { Level } from '../../components/terms';

/** Findings and diagnostics share these. Each has its section in docs/diagnostics.md. */
export const CODES = [
  'slow-call',
  'failed-call',
  'webhook-failed',
  'auth-failed',
  'throttled',
  'lease-at-risk',
  'startup-failed',
  'process-crashed',
  'process-restarted',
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

export interface Lead {
  record: number;
  label: string;
}

/** One thing worth telling the user. */
export interface Finding {
  code: Code;
  severity: Level;
  count: number;
  /** The webhook, lease, client or message that it is about, by which two logs' findings are lined up. */
  about?: string;
  record: number;
  message: string;
  /** Who was hit, and other facts that the first sentence leaves out. */
  detail?: string;
  /** What to look at next. */
  nextStep?: string;
  /** Lifts a cause above its consequences. Otherwise findings rank by severity, then by `weight`. */
  rank?: Rank;
  weight: number;
  /** The records behind it. Lazy, since only an editor asks. */
  leads?: () => Lead[];
  /** Where it is marked in the log, if not once at `record`. */
  marks?: Lead[];
  /** Where each burst of it begins, if `marks` leaves some out. */
  onsets?: number[];
}

export enum Rank {
  Remark,
  Info,
  InfoStall,
  Warning,
  WarningStall,
  Error,
  LeaseLost,
  StallWithFailures,
  Death,
}

export const MAX_LEADS = 100;

const RANKS: Record<Level, Rank> = { info: Rank.Info, warning: Rank.Warning, error: Rank.Error };

export function byImpact(a: Finding, b: Finding): number {
  return (b.rank ?? RANKS[b.severity]) - (a.rank ?? RANKS[a.severity]) || b.weight - a.weight || a.record - b.record;
}

export function worstOf(levels: Iterable<Level | undefined>): Level {
  const all = new Set(levels);
  return all.has('error') ? 'error' : all.has('warning') ? 'warning' : 'info';
}
