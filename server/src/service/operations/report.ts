import { UnreadableInputError } from '../../base/errors';
import { groupBy } from '../../base/lists';
import { type HarmSummary, harmsOf, standingOf, worstOfEach } from '../../diagnosis/harm';
import { LEVELS } from '../../diagnosis/outcome';
import { type Report, type StallReport, reportOf, stallReports } from '../../report/report';
import type { AnalysisResult } from '../result';

export interface ReportRequest {
  /** The text of an earlier report or survey in JSON, and what the user calls it. */
  baseline?: { name: string; text: string };
}

const NEW_BASELINE = 'make a new one with: klog-lens report PATH --format json';

function isHarm(value: Partial<Record<keyof HarmSummary, unknown>> | null): boolean {
  return (
    typeof value?.fingerprint === 'string' &&
    typeof value.count === 'number' &&
    LEVELS.some((level) => level === value.severity)
  );
}

function harmsIn({ name, text }: NonNullable<ReportRequest['baseline']>): HarmSummary[] {
  const refusal = (problem: string): Error => new UnreadableInputError(name, `${problem}; ${NEW_BASELINE}`);
  let stored: { findings?: unknown; clusters?: unknown; incidents?: unknown } | null;
  try {
    stored = JSON.parse(text) as typeof stored;
  } catch {
    throw refusal('this baseline is not JSON, or is cut short');
  }
  const findings = stored?.findings;
  if (!Array.isArray(findings) || !(stored && ('verdict' in stored || 'incidents' in stored)) || 'changes' in stored)
    throw refusal('this baseline is no report and no survey');
  if ((stored.clusters ?? stored.incidents) === undefined || !findings.every(isHarm))
    throw refusal('this baseline is too old to hold fingerprints');
  return worstHarmsOf(findings as (HarmSummary & { cluster?: string })[]);
}

/** Each cluster's harms count by themselves, and of a fault that several have, the worst. */
function worstHarmsOf(findings: readonly (HarmSummary & { cluster?: string | null })[]): HarmSummary[] {
  return worstOfEach(groupBy(findings, ({ cluster }) => cluster).flatMap(harmsOf));
}

export function* report(
  result: AnalysisResult,
  { baseline }: ReportRequest = {},
): Generator<number, Report & { stalls: Iterable<StallReport> }> {
  const earlier = baseline && harmsIn(baseline);
  const verdict = yield* result.judge();
  const own = reportOf(result.analysis, verdict);
  for (const findings of earlier ? groupBy(own.findings, ({ cluster }) => cluster) : []) {
    const standings = new Map(harmsOf(findings).map((harm) => [harm.fingerprint, standingOf(harm, earlier ?? [])]));
    for (const finding of findings) finding.baseline = standings.get(finding.fingerprint) ?? null;
  }
  return { ...own, stalls: stallReports(verdict.clusters) };
}
