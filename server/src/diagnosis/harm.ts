// What is worse or better in one incident than in another: its findings, and its clients' traffic.
import type { Analysis } from '../analysis/analysis';
import { type Basis, basisOf, statisticsOf } from '../analysis/requests/statistics';
import { groupBy, largest } from '../base/lists';
import { runToEnd } from '../base/tasks';
import { CAUSE_NAMES, type Level } from '../components/terms';
import { type Finding, LEVELS, worstOf } from './outcome';

/** The findings of one kind and subject. */
export interface HarmSummary {
  name: string;
  severity: Level;
  count: number;
  /** Of the longest call, for stalls. */
  worstMs: number | null;
  message: string;
}

export interface HarmChange {
  change: 'new' | 'worse' | 'better' | 'gone' | 'same';
  name: string;
  a: HarmSummary | null;
  b: HarmSummary | null;
}

export interface ClientLoad {
  requests: number;
  perMinute: number;
  failed: number;
  p99Ms: number | null;
  maxMs: number | null;
}

export interface LoadChange {
  name: string;
  a: ClientLoad | null;
  b: ClientLoad | null;
}

export interface ClientLoads {
  basis: Basis;
  /** By client. */
  all: Map<string, ClientLoad>;
  slow: Map<string, ClientLoad>;
}

const CHANGES: HarmChange['change'][] = ['new', 'worse', 'better', 'gone', 'same'];
const MAX_CLIENTS = 10;
/** Less than these is the play of chance. */
const LEAST_FACTOR = 2;
const LEAST_REQUESTS = 20;
const LEAST_MS = 100;

export function harmsOf({ stalls }: Analysis, findings: readonly (Finding & { message: string })[]): HarmSummary[] {
  const stallsOf = ({ topic }: Finding): number[] =>
    topic.kind === 'stall' ? [topic.stall] : topic.kind === 'stalls' ? topic.stalls : [];
  const nameOf = (finding: Finding): string => {
    const stall = stallsOf(finding).at(0);
    const subject =
      stall === undefined ? finding.about : [CAUSE_NAMES[stalls.cause[stall]], finding.about].filter(Boolean).join(' ');
    return subject ? `${finding.code}: ${subject}` : finding.code;
  };
  return groupBy(findings, nameOf).map((group) => {
    const own = group.flatMap(stallsOf);
    return {
      name: nameOf(group[0]),
      severity: worstOf(group.map(({ severity }) => severity)),
      count: group.reduce((sum, { count }) => sum + count, 0),
      worstMs:
        own.length > 0 ? Math.round(own.reduce((worst, stall) => Math.max(worst, stalls.worstMs(stall)), 0)) : null,
      message: largest(group, 1, ({ severity }) => LEVELS.indexOf(severity))[0].message,
    };
  });
}

function matters(harm: HarmSummary | null): harm is HarmSummary {
  return harm !== null && (harm.severity !== 'info' || harm.worstMs !== null);
}

function isWorse(harm: HarmSummary, other: HarmSummary): boolean {
  if (harm.severity !== other.severity) return LEVELS.indexOf(harm.severity) > LEVELS.indexOf(other.severity);
  const isMore = harm.count >= LEAST_FACTOR * other.count && harm.count >= other.count + 3;
  return isMore || (harm.worstMs ?? 0) > LEAST_FACTOR * (other.worstMs ?? 0);
}

/** Each kind of change is in the order of its report. */
export function harmChanges(ours: HarmSummary[], theirs: HarmSummary[]): HarmChange[] {
  const names = new Set([...theirs, ...ours].map(({ name }) => name));
  return Array.from(names, (name): HarmChange[] => {
    const [a, b] = [ours, theirs].map((harms) => harms.find((harm) => harm.name === name) ?? null);
    if (!matters(a) && !matters(b)) return [];
    const change = !a ? 'new' : !b ? 'gone' : isWorse(b, a) ? 'worse' : isWorse(a, b) ? 'better' : 'same';
    return [{ change, name, a, b }];
  })
    .flat()
    .sort((x, y) => CHANGES.indexOf(x.change) - CHANGES.indexOf(y.change));
}

function loadsOf(analysis: Analysis, basis: Basis): Map<string, ClientLoad> {
  const { groups } = runToEnd(statisticsOf(analysis, { by: ['client'], basis }));
  const [start, end] = groups.reduce(
    ([from, to], own) => [Math.min(from, own.start), Math.max(to, own.end)],
    [Infinity, -Infinity],
  );
  const minutes = Math.max(1000, basis === 'traces' ? analysis.span[1] - analysis.span[0] : end - start) / 60_000;
  const loads = groups.map(({ key, count, failed, p99Ms, maxMs }): [string, ClientLoad] => [
    String(key.client ?? 'unnamed'),
    { requests: count, perMinute: Math.round((count / minutes) * 100) / 100, failed, p99Ms, maxMs },
  ]);
  return new Map(loads);
}

export function trafficOf(analysis: Analysis): ClientLoads {
  const basis = basisOf(analysis);
  return { basis, all: loadsOf(analysis, basis), slow: loadsOf(analysis, 'traces') };
}

/** Where either log has only its slow tail, the slow tails are compared. */
export function loadChanges(...sides: [ClientLoads, ClientLoads]): LoadChange[] {
  const isTail = sides.some(({ basis }) => basis === 'traces');
  const [ours, theirs] = sides.map(({ all, slow }) => (isTail ? slow : all));
  const factorOf = (x: number, y: number, least: number): number => (Math.max(x, y) + least) / (Math.min(x, y) + least);
  const weightOf = ({ a, b }: LoadChange): number => {
    const [x, y] = [a, b].map((load) => ({ rate: load?.perMinute ?? 0, ms: load?.p99Ms ?? load?.maxMs ?? 0 }));
    const isBusy = Math.max(a?.requests ?? 0, b?.requests ?? 0) >= (isTail ? 3 : LEAST_REQUESTS);
    return Math.max(isBusy ? factorOf(x.rate, y.rate, isTail ? 0.01 : 1) : 1, factorOf(x.ms, y.ms, LEAST_MS));
  };
  const all = Array.from(new Set([...theirs.keys(), ...ours.keys()]), (name) => ({
    name,
    a: ours.get(name) ?? null,
    b: theirs.get(name) ?? null,
  }));
  return largest(all, MAX_CLIENTS, weightOf).filter((change) => weightOf(change) >= LEAST_FACTOR);
}
