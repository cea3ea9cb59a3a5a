// What is worse or better in one incident than in another. A comparison, a survey and a baseline all judge by this.
import { descendingBy, groupBy } from '../base/lists';
import type { Level } from '../components/terms';
import { LEVELS, worstOf } from './outcome';

/** The findings that share a fingerprint. */
export interface HarmSummary {
  fingerprint: string;
  /** See `fingerprintsOf`. */
  workloadFingerprints?: string[];
  severity: Level;
  ongoing: boolean;
  count: number;
  /** For stalls, how long the longest call took. */
  worstMs: number | null;
  message: string;
}

const LEAST_FACTOR = 2;

/** Merges the findings that share a fingerprint. Other fields come from the most severe of them. */
function joined<T extends HarmSummary>(findings: readonly T[], countOf: (a: number, b: number) => number): T[] {
  return groupBy(findings, ({ fingerprint }) => fingerprint).map((group) => {
    const times = group.flatMap(({ worstMs }) => worstMs ?? []);
    const severity = worstOf(group.map((own) => own.severity));
    return {
      ...(group.find((own) => own.severity === severity) ?? group[0]),
      ongoing: group.some((own) => own.ongoing && own.severity !== 'info'),
      count: group.reduce((sum, { count }) => countOf(sum, count), 0),
      worstMs: times.length > 0 ? Math.max(...times) : null,
    };
  });
}

/** The harms of one run. */
export function harmsOf<T extends HarmSummary>(findings: readonly T[]): T[] {
  return joined(findings, (a, b) => a + b);
}

/** Of the harms of several runs, how bad each has been at most. */
export function worstOfEach<T extends HarmSummary>(harms: readonly T[]): T[] {
  return joined(harms, Math.max);
}

export function matters<T extends HarmSummary>(harm: T | null): harm is T {
  return harm !== null && (harm.severity !== 'info' || harm.worstMs !== null);
}

/** More severe, or going on where the other ended, or twice as frequent or as slow. */
export function isWorse(harm: HarmSummary, other: HarmSummary): boolean {
  if (harm.severity !== other.severity) return LEVELS.indexOf(harm.severity) > LEVELS.indexOf(other.severity);
  if (harm.ongoing !== other.ongoing) return harm.ongoing;
  const isMore = harm.count >= LEAST_FACTOR * other.count && harm.count >= other.count + 3;
  return isMore || (harm.worstMs ?? 0) > LEAST_FACTOR * (other.worstMs ?? 0);
}

function printsOf({ fingerprint, workloadFingerprints = [] }: HarmSummary): string[] {
  return workloadFingerprints.length > 0 ? workloadFingerprints : [fingerprint];
}

/** Those that are the same fault, in one of its workloads at least. The very same comes first. */
export function twinsOf<T extends HarmSummary>(harm: HarmSummary, others: readonly T[]): T[] {
  const prints = new Set(printsOf(harm));
  const twins = others.filter((other) => printsOf(other).some((print) => prints.has(print)));
  return twins.sort(descendingBy(({ fingerprint }) => fingerprint === harm.fingerprint));
}

/** Whether it has a workload that none of them has. */
export function goesBeyond(harm: HarmSummary, twins: readonly HarmSummary[]): boolean {
  const known = new Set(twins.flatMap(printsOf));
  return printsOf(harm).some((print) => !known.has(print));
}

/** How a harm stands to those of an earlier run. */
export function standingOf(harm: HarmSummary, earlier: readonly HarmSummary[]): 'new' | 'worse' | 'known' {
  const twins = twinsOf(harm, earlier);
  if (twins.length === 0) return 'new';
  return goesBeyond(harm, twins) || twins.every((twin) => isWorse(harm, twin)) ? 'worse' : 'known';
}
