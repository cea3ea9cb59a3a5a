// Whose requests changed between two incidents.
import type { Analysis } from '../analysis/analysis';
import { type Basis, basisOf, statisticsOf } from '../analysis/requests/statistics';
import { largest } from '../base/lists';
import { runToEnd } from '../base/tasks';

/** Differences below these limits are taken for chance. */
const MIN_FACTOR = 2;
const MIN_REQUESTS = 20;
const MIN_MS = 100;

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
  all: [string, ClientLoad][];
  slow: [string, ClientLoad][];
}

function loadsOf(analysis: Analysis, basis: Basis): [string, ClientLoad][] {
  const { groups } = runToEnd(statisticsOf(analysis, { by: ['client'], basis }));
  const [start, end] = groups.reduce(
    ([from, to], group) => [Math.min(from, group.start), Math.max(to, group.end)],
    [Infinity, -Infinity],
  );
  const minutes = Math.max(1000, basis === 'traces' ? analysis.span[1] - analysis.span[0] : end - start) / 60_000;
  return groups.map(({ key, count, failed, p99Ms, maxMs }): [string, ClientLoad] => [
    String(key.client ?? 'unnamed'),
    { requests: count, perMinute: Math.round((count / minutes) * 100) / 100, failed, p99Ms, maxMs },
  ]);
}

export function trafficOf(analysis: Analysis): ClientLoads {
  const basis = basisOf(analysis);
  return { basis, all: loadsOf(analysis, basis), slow: loadsOf(analysis, 'traces') };
}

/** The greatest change first. Where either log has only its slow tail, the slow tails are compared. */
export function loadChanges(...sides: [ClientLoads, ClientLoads]): LoadChange[] {
  const isTail = sides.some(({ basis }) => basis === 'traces');
  const [ours, theirs] = sides.map(({ all, slow }) => new Map(isTail ? slow : all));
  const factorOf = (x: number, y: number, least: number): number => (Math.max(x, y) + least) / (Math.min(x, y) + least);
  const weightOf = ({ a, b }: LoadChange): number => {
    const [x, y] = [a, b].map((load) => ({ rate: load?.perMinute ?? 0, ms: load?.p99Ms ?? load?.maxMs ?? 0 }));
    const isBusy = Math.max(a?.requests ?? 0, b?.requests ?? 0) >= (isTail ? 3 : MIN_REQUESTS);
    return Math.max(isBusy ? factorOf(x.rate, y.rate, isTail ? 0.01 : 1) : 1, factorOf(x.ms, y.ms, MIN_MS));
  };
  const names = [...new Set([...theirs.keys(), ...ours.keys()])];
  const all = names.map((name) => ({ name, a: ours.get(name) ?? null, b: theirs.get(name) ?? null }));
  return largest(all, all.length, weightOf).filter((change) => weightOf(change) >= MIN_FACTOR);
}
