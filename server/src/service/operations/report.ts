import { exampleOf } from '../../analysis/templates';
import { UnreadableInputError } from '../../base/errors';
import { groupBy } from '../../base/lists';
import { harmsOf, type HarmSummary, standingOf, worstOfEach } from '../../diagnosis/baseline';
import { LEVELS } from '../../diagnosis/episode';
import { judgeIncident } from '../../report/clusters';
import { quoteOf } from '../../report/quote';
import { placeOf, reportOf, stallReports } from '../../report/report';
import type { Place, Report, StallReport } from '../../report/report-types';
import type { AnalysisResult } from '../result';

export interface ReportRequest {
  /** The text of an earlier report or survey in JSON, and what the user calls it. */
  baseline?: { name: string; text: string };
}

const AROUND = 3;
const NEW_BASELINE = 'make a new one with: klog-lens report PATH --format json';

function isHarm(value: Partial<Record<keyof HarmSummary, unknown>> | null): boolean {
  return (
    typeof value?.fingerprint === 'string' &&
    typeof value.count === 'number' &&
    [value.particulars, value.workloadFingerprints].every((list) => list === undefined || Array.isArray(list)) &&
    LEVELS.some((level) => level === value.severity)
  );
}

type Baseline = { harms: HarmSummary[]; errors: Set<string> | undefined };

function readBaseline({ name, text }: NonNullable<ReportRequest['baseline']>): Baseline {
  const refusal = (problem: string): Error => new UnreadableInputError(name, `${problem}; ${NEW_BASELINE}`);
  let stored: { findings?: unknown; clusters?: unknown; incidents?: unknown; errorFingerprints?: unknown } | null;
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
  const errors = stored.errorFingerprints;
  // Each cluster's harms count by themselves, and of a fault that several have, the worst.
  const byCluster = groupBy(findings as (HarmSummary & { cluster?: string })[], ({ cluster }) => cluster);
  return {
    harms: worstOfEach(byCluster.flatMap(harmsOf)),
    errors: Array.isArray(errors) ? new Set(errors.map(String)) : undefined,
  };
}

export function* report(
  result: AnalysisResult,
  { baseline }: ReportRequest = {},
): Generator<number, Report & { stalls: Iterable<StallReport> }> {
  const earlier = baseline && readBaseline(baseline);
  const verdict = yield* earlier ? judgeIncident(result.analysis, { baseline: earlier }) : result.judge();
  const made = reportOf(result.analysis, verdict);
  for (const findings of earlier ? groupBy(made.findings, ({ cluster }) => cluster) : []) {
    const harms = harmsOf(findings);
    const standings = new Map(harms.map((harm) => [harm.fingerprint, standingOf(harm, earlier?.harms ?? [])]));
    for (const finding of findings) Object.assign(finding, standings.get(finding.fingerprint));
  }
  return { ...made, hasBaseline: earlier !== undefined, stalls: stallReports(verdict.clusters) };
}

/** The few records of its own writer before and after the leading quote, and that record. */
export function* surroundings(result: AnalysisResult): Generator<number, (Place & { text: string })[]> {
  const { incident } = result;
  const { findings, leading, doubts } = yield* result.judge();
  const at = leading === null ? doubts.at(0)?.at : findings[leading - 1].quote?.record;
  if (typeof at !== 'number') return [];
  const { stream, length } = incident.records;
  const near = [at];
  for (let i = 0, from = at; i < AROUND && from > 0 && (from = stream.lastIndexOf(stream[at], from - 1)) >= 0; i++)
    near.unshift(from);
  for (let i = 0, from = at; i < AROUND && (from = stream.subarray(0, length).indexOf(stream[at], from + 1)) >= 0; i++)
    near.push(from);
  return near.map((record) => ({
    text: quoteOf(incident, record, 300) || exampleOf(incident, record),
    ...placeOf(incident, record),
  }));
}
