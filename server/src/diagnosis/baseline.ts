// What is worse or better in one incident than in another. A comparison, a survey and a baseline all judge by this.
import { descendingBy, groupBy } from '../base/lists';
import { duration, formatCount, listed } from '../base/words';
import type { Level } from '../components/terms';
import { LEVELS, worstOf } from './episode';

/** The findings that share a fingerprint. */
export interface HarmSummary {
  fingerprint: string;
  /** See `fingerfingerprintsIn`. */
  workloadFingerprints?: string[];
  /** See `particularsOf`. A baseline of 0.2 has none of these three. */
  particulars?: string[];
  episodes?: number;
  perMinute?: number | null;
  severity: Level;
  ongoing: boolean;
  count: number;
  /** For stalls, how long the longest call took. */
  worstMs: number | null;
  message: string;
}

const MIN_FACTOR = 2;
/** Fewer episodes than this are a burst or two, whose rate says only how long the log is. */
const MIN_EPISODES = 5;

/** Merges the findings that share a fingerprint. Other fields come from the most severe of them. */
function joined<T extends HarmSummary>(findings: readonly T[], countOf: (a: number, b: number) => number): T[] {
  return groupBy(findings, ({ fingerprint }) => fingerprint).map((group) => {
    const times = group.flatMap(({ worstMs }) => worstMs ?? []);
    const severity = worstOf(group.map((harm) => harm.severity));
    return {
      ...(group.find((harm) => harm.severity === severity) ?? group[0]),
      ongoing: group.some((harm) => harm.ongoing && harm.severity !== 'info'),
      count: group.reduce((sum, { count }) => countOf(sum, count), 0),
      ...(group.every(({ particulars }) => particulars) && {
        particulars: [...new Set(group.flatMap(({ particulars = [] }) => particulars))],
        episodes: group.reduce((sum, { episodes = 0 }) => countOf(sum, episodes), 0),
        perMinute: Number(group.reduce((sum, { perMinute }) => countOf(sum, perMinute ?? 0), 0).toPrecision(3)) || null,
      }),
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

function frequencyChangeOf(harm: HarmSummary, other: HarmSummary): string | undefined {
  const isMore = harm.count >= MIN_FACTOR * other.count && harm.count >= other.count + 3;
  const counts = `from ${formatCount(other.count)} to ${formatCount(harm.count)} times`;
  if (!harm.perMinute || !other.perMinute) return isMore ? counts : undefined;
  const isFaster = harm.perMinute >= MIN_FACTOR * other.perMinute;
  const isSustained = (harm.episodes ?? 0) >= MIN_EPISODES;
  return isFaster && (isMore || isSustained) ? `from ${other.perMinute} to ${harm.perMinute} a minute` : undefined;
}

/** What got worse, if anything: it is more severe, goes on where the other ended, or is twice as frequent or as slow. */
export function worseningOf(harm: HarmSummary, other: HarmSummary): string | undefined {
  const isGraver = LEVELS.indexOf(harm.severity) > LEVELS.indexOf(other.severity);
  if (harm.severity !== other.severity) return isGraver ? `from ${other.severity} to ${harm.severity}` : undefined;
  if (harm.ongoing !== other.ongoing) return harm.ongoing ? 'it goes on, where it had ended' : undefined;
  const [ms, otherMs] = [harm.worstMs ?? 0, other.worstMs ?? 0];
  return ms > MIN_FACTOR * otherMs
    ? `its slowest call went from ${duration(otherMs)} to ${duration(ms)}`
    : frequencyChangeOf(harm, other);
}

function fingerprintsIn({ fingerprint, workloadFingerprints = [] }: HarmSummary): string[] {
  return workloadFingerprints.length > 0 ? workloadFingerprints : [fingerprint];
}

/** The earlier findings that match this one in at least one workload. An exact match comes first. */
export function twinsOf<T extends HarmSummary>(harm: HarmSummary, others: readonly T[]): T[] {
  const ours = new Set(fingerprintsIn(harm));
  const twins = others.filter((other) => fingerprintsIn(other).some((one) => ours.has(one)));
  return twins.sort(descendingBy(({ fingerprint }) => fingerprint === harm.fingerprint));
}

/** Whether it has a workload that none of them has. */
export function goesBeyond(harm: HarmSummary, twins: readonly HarmSummary[]): boolean {
  const known = new Set(twins.flatMap(fingerprintsIn));
  return fingerprintsIn(harm).some((one) => !known.has(one));
}

/** Whether a finding is new, worse or known against an earlier run, and what changed. */
export function standingOf(
  harm: HarmSummary,
  earlier: readonly HarmSummary[],
): { baseline: 'new' | 'worse' | 'known'; change: string | null } {
  const twins = twinsOf(harm, earlier);
  if (twins.length === 0) return { baseline: 'new', change: null };
  const known = new Set(twins.flatMap(({ particulars = [] }) => particulars));
  const all = twins.every(({ particulars }) => particulars) ? (harm.particulars ?? []) : [];
  const unknown = all.filter((particular) => !known.has(particular));
  if (unknown.length > 0)
    return { baseline: unknown.length < all.length ? 'worse' : 'new', change: `the baseline lacks ${listed(unknown)}` };
  if (goesBeyond(harm, twins)) return { baseline: 'worse', change: 'it has spread to more workloads' };
  const changes = twins.map((twin) => worseningOf(harm, twin));
  return changes.every(Boolean)
    ? { baseline: 'worse', change: changes[0] ?? null }
    : { baseline: 'known', change: null };
}
