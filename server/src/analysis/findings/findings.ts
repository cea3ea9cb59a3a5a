// All findings of an analysis, linked and ranked.

import type { Analysis } from '../analysis';
import { NO_CALL } from '../calls/calls';
import { Course } from '../episodes/course';
import { inOrder, linkCauses } from './causes';
import { episodeFindings, withQuietJoined } from './episodes';
import { failedCallFindings, webhookFindings } from './failures';
import { type Finding, MAX_FINDINGS, Rank } from './finding';
import { leaseFindings } from './leases';
import { readingFindings, remark } from './reading';
import { refusedFindings, throttledFindings, unauthenticatedFindings, writeFightFindings } from './requests';
import { runFindings, vanishedFindings } from './runs';
import { heavyListFindings, stallFindings } from './stalls';

const FINDERS = [
  runFindings,
  stallFindings,
  heavyListFindings,
  failedCallFindings,
  webhookFindings,
  leaseFindings,
  throttledFindings,
  unauthenticatedFindings,
  refusedFindings,
  writeFightFindings,
];

/** A lone call that was slow and failed is told once. */
function withoutEchoes(findings: Finding[]): Finding[] {
  const lone = new Set(
    findings.filter(({ code, count }) => code === 'failed-call' && count === 1).map(({ record }) => record),
  );
  return findings.filter(({ topic, count, record }) => topic.kind !== 'stall' || count > 1 || !lone.has(record));
}

/** Each root is followed by its consequences. */
export function* findingsOf(analysis: Analysis): Generator<number, Finding[]> {
  const course = new Course(analysis);
  const lists = [];
  for (const find of FINDERS) {
    lists.push(find(analysis, course));
    yield 1;
  }
  const found = withoutEchoes([...lists, yield* episodeFindings(analysis, course), readingFindings(analysis)].flat());
  yield 1;
  found.push(...vanishedFindings(analysis, found));
  linkCauses(analysis.incident, found);
  const ranked = inOrder(withQuietJoined(analysis, found));
  const isIdle = ({ code, severity }: Finding): boolean => code === 'process-stopped' && severity === 'info';
  for (const finding of ranked) if (finding.cause && isIdle(finding.cause.finding)) finding.cause = undefined;
  const all = inOrder(ranked.filter((finding) => !isIdle(finding)));
  // What could not be read changes how all else is taken, so it is never cut.
  const kept = all.filter(
    ({ rank }, i) => i < MAX_FINDINGS || (rank === Rank.Remark && i >= all.length - MAX_FINDINGS),
  );
  const cut = all.length - kept.length;
  return cut > 0 ? [...kept, remark('more-problems', { kind: 'cut' }, 0, cut)] : all;
}

/** The records that a finding rests on, with all the records of their calls. */
export function recordsBehind({ calls, stalls, runs }: Analysis, { topic, record, records }: Finding): number[] {
  const own =
    topic.kind === 'stalls'
      ? topic.stalls.flatMap((stall) => stalls.callsOf(stall).map((call) => calls.record[call]))
      : records;
  const exits = topic.kind === 'lease' ? topic.lease.losses.map((loss) => runs.of(loss)?.crash ?? -1) : [];
  return [record, ...own, ...exits.filter((exit) => exit >= 0)].flatMap((one) =>
    calls.of(one) === NO_CALL ? one : calls.recordsOf(calls.of(one)),
  );
}
