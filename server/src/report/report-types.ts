// The report as plain data. docs/command-line.md describes its JSON.

import type { Traffic } from '../analysis/calls/clients';
import type { Ending } from '../analysis/runs/run';
import type { ServiceWait } from '../analysis/runs/summary';
import type { Level } from '../components/terms';
import type { Status } from '../diagnosis/diagnosis';
import type { Code } from '../diagnosis/episode';
import type { Ignored } from '../diagnosis/site';
import type { StateLine } from './state';
import type { Turn } from './turns';

export interface Place {
  file: string;
  line: number;
  column: number;
}

export interface PlacedQuote extends Place {
  text: string;
}

/** A line that a finding rests on. */
export interface Evidence extends PlacedQuote {
  role: string;
}

export interface RunReport extends Place {
  component: string;
  node: string | null;
  pod: string | null;
  version: string | null;
  stream: string | null;
  firstBoot: boolean | null;
  servingAfterMs: number | null;
  ending: Ending;
  start: string;
  end: string;
  summary: string;
  phases: (Place & { name: string; durationMs: number })[];
  longestWaits: ServiceWait[];
}

export interface StallReport {
  start: string;
  end: string;
  calls: number;
  failed: number;
  inferred: number;
  worstMs: number;
  cause: string;
  webhook: string | null;
}

/** All but the stalls, of which a large log has tens of thousands. Only JSON lists them. */
export interface Report {
  files: string[];
  clusters: number;
  status: Status;
  /** The verdict without the log's words. */
  headline: string;
  verdict: string;
  doubts: (Place & { text: string; quote: string | null })[];
  /** The fingerprints of all the errors that were logged. A baseline knows by them which are new. */
  errorFingerprints: string[];
  ignored: Ignored[];
  rulesFile: string | null;
  hasBaseline: boolean;
  state: (Place & Omit<StateLine, 'record'>)[];
  timeline: (Place & { time: string; kind: Turn['kind']; text: string })[];
  leadingFinding: number | null;
  start: string;
  end: string;
  records: { total: number; info: number; warning: number; error: number; fatal: number };
  auditEvents: number;
  otherRecords: number;
  copiedRecords: number;
  skipped: (Place & { reason: string; count: number; message: string })[];
  runs: RunReport[];
  leases: { name: string; slowestRenewalMs: number; failedRenewals: number; lost: boolean; atRisk: boolean }[];
  clients: Traffic[];
  findings: (Place & {
    id: number;
    causedBy: number | null;
    ongoing: boolean;
    start: string | null;
    end: string | null;
    code: Code;
    severity: Level;
    rule: string;
    hit: string[];
    hitCount: number;
    count: number;
    headline: string;
    extent: string | null;
    quote: PlacedQuote | null;
    means: string | null;
    then: { text: string; quote: PlacedQuote | null }[];
    siteRule: string | null;
    message: string;
    detail: string | null;
    check: string | null;
    fingerprint: string;
    workloadFingerprints: string[];
    particulars: string[];
    episodes: number;
    perMinute: number | null;
    worstMs: number | null;
    cluster: string | null;
    /** How it stands to the baseline, if one was given. */
    baseline: 'new' | 'worse' | 'known' | null;
    /** What is new or worse in it. */
    change: string | null;
    evidence: Evidence[];
  })[];
}
