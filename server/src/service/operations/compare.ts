import { MIN_DIFFERENCE_MS } from '../../analysis/runs/milestones';
import { descendingBy, largest } from '../../base/lists';
import { rulesNote } from '../../base/site-rules';
import { duration } from '../../base/words';
import type { HarmSummary } from '../../diagnosis/baseline';
import {
  compare,
  type Comparison,
  type HarmChange,
  type Measured,
  type Pair,
  sideOfComparison,
} from '../../diagnosis/compare';
import { LEVELS, startOf } from '../../diagnosis/episode';
import { summaryOf } from '../../report/findings';
import type { AnalysisResult } from '../result';

export interface Side extends Measured {
  /** Why the run is unclear, if it is. */
  doubt: string | undefined;
  rulesFile: string | null;
}

/** Of several clusters, the worst is compared. */
export function* side(result: AnalysisResult): Generator<number, Side> {
  const { clusters, findings, status, doubts, rulesFile } = yield* result.judge();
  const compared = findings
    .filter(({ cluster }) => cluster === findings[0].cluster)
    .map((finding) => ({ ...summaryOf(finding), name: finding.name, code: finding.code, start: startOf(finding) }));
  const measured = sideOfComparison(clusters[0], compared);
  return { ...measured, doubt: status === 'unclear' ? (doubts.at(0)?.text ?? 'see its report') : undefined, rulesFile };
}

/** A harm that one run has and the other lacks, or has less of. */
interface Excess {
  run: 'A' | 'B';
  harm: HarmSummary;
  inOther: HarmSummary | null;
  isBeyondOther: boolean;
}

function excessOf({ change, a, b, isBeyondOther }: HarmChange): Excess[] {
  const [run, harm, inOther] = change === 'new' || change === 'worse' ? (['B', b, a] as const) : (['A', a, b] as const);
  return harm && harm.severity !== 'info' && change !== 'same' ? [{ run, harm, inOther, isBeyondOther }] : [];
}

function excessText({ run, harm, inOther, isBeyondOther }: Excess): string {
  const other = run === 'A' ? 'B' : 'A';
  const [rate, otherRate] = [harm.perMinute, inOther?.perMinute];
  const rates = rate && otherRate && rate > otherRate ? `, ${otherRate} a minute against ${rate}` : '';
  const has = `${other} has ${inOther ? `less of that${rates}` : 'none of that'}`;
  return `${harm.message.replace(/: “.*/, '')}; ${isBeyondOther ? `${other}'s log ends before that time` : has}.`;
}

/** Which run was worse, and why. A run that is unclear may hide a fault, so it gets no all-clear. */
function whichIsWorse({ changes }: Comparison, isEitherUnclear: boolean): string {
  const order = descendingBy<Excess>(
    ({ isBeyondOther }) => !isBeyondOther,
    ({ harm }) => LEVELS.indexOf(harm.severity),
  );
  const all = changes.flatMap(excessOf).sort(order);
  const haveFaults = changes.some(({ a }) => a && a.severity !== 'info');
  if (all.length === 0 && isEitherUnclear)
    return haveFaults ? 'The same faults are established in both.' : 'No fault is established in either.';
  if (all.length === 0) return haveFaults ? 'Neither is worse: they have the same faults.' : 'Neither has a fault.';
  const [first] = all;
  const rival = all.find((other) => other.run !== first.run && order(first, other) === 0);
  return rival
    ? `Neither is plainly worse. In ${first.run}, ${excessText(first)} In ${rival.run}, ${excessText(rival)}`
    : `${first.run} ${first.isBeyondOther ? 'looks' : 'is'} worse: ${excessText(first)}`;
}

/** Which run came up later: at the last Service that both have, or else over the phases that both went through. */
function paceIn({ services, phases }: Comparison): string {
  const inBoth = (pairs: Pair[]): { name: string; a: number; b: number }[] =>
    pairs.flatMap(({ name, a, b }) =>
      a === null || b === null || name === 'Running' || name === 'Shutdown' ? [] : { name, a, b },
    );
  const last = largest(inBoth(services), 1, ({ a, b }) => a + b).at(0);
  const shared = last ? [last] : inBoth(phases);
  const laterMs = shared.reduce((sum, { a, b }) => sum + b - a, 0);
  if (shared.length === 0) return '';
  if (Math.abs(laterMs) < MIN_DIFFERENCE_MS) return 'They came up equally fast.';
  const by = duration(Math.abs(laterMs));
  const how = last
    ? `it reached ${last.name}, the last Service that both have, ${by} later`
    : `its phases took ${by} longer`;
  return `${laterMs > 0 ? 'B' : 'A'} was slower to come up: ${how}.`;
}

export function* comparison(a: Side, b: Side): Generator<number, Comparison & { verdict: string }> {
  yield 0;
  const found = compare(a, b);
  const doubts = [a, b].flatMap(({ doubt }, i) => (doubt ? `${'AB'[i]} is unclear: ${doubt}.` : []));
  const worse = whichIsWorse(found, doubts.length > 0);
  const sentences = [worse, ...doubts, paceIn(found), ...rulesNote(a.rulesFile ?? b.rulesFile)];
  return { verdict: sentences.filter(Boolean).join(' '), ...found };
}
