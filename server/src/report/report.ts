// The report as plain data. This is what `--format json` prints, and what the other formats are made from.
import type { Analysis } from '../analysis/analysis';
import type { Run } from '../analysis/runs/run';
import { bootOf, bringUpOf, endingOf, longestWaitsOf, nameOfRun } from '../analysis/runs/summary';
import { exampleOf } from '../analysis/templates';
import { roundedMs } from '../base/time';
import { capitalized, joinParts, stamp } from '../base/words';
import { Cause, CAUSE_NAMES } from '../components/terms';
import { Breadth, lastTimeOf, startOf } from '../diagnosis/episode';
import { skippedIn } from '../diagnosis/notes';
import type { Incident } from '../incident/incident';
import type { Position } from '../input/positions';
import { toBytes } from '../input/source';
import { Format, isKlog, Kind, SEVERITY_NAMES } from '../records/records';
import type { IncidentVerdict } from './clusters';
import { decidingLines } from './explanation';
import type { ReportedFinding } from './findings';
import type { Quote } from './quote';
import type { Evidence, Place, PlacedQuote, Report, RunReport, StallReport } from './report-types';

const MAX_CLIENTS = 10;
const MAX_HIT = 20;

function placeIn(file: string, { line, character }: Position = { line: 0, character: 0 }): Place {
  return { file, line: line + 1, column: character + 1 };
}

export function placeOf(incident: Incident, record: number): Place {
  return placeIn(incident.sourceOf(record).name, incident.positionOf(record));
}

/** A quote is placed where its words begin, or those from a later line of its record. */
function placed(incident: Incident, quote: Quote | undefined): PlacedQuote | null {
  if (!quote) return null;
  const { text, record } = quote;
  const mapped = incident.textOf(record);
  const { name, index } = incident.sourceOf(record);
  // A status or an Event is reworded, so its words are not at those offsets in the file.
  const starts = (incident.records.kind[record] < Kind.State ? text.split('…') : [])
    .map((part) => /[^"\s][^"]{0,40}/.exec(part)?.[0].trim())
    .map((words) => (words ? mapped.text.indexOf(toBytes(words)) : -1))
    .filter((at) => at >= 0)
    .map((at) => index.positions.positionOf(mapped.toSource(at, false)));
  const start = starts.find(({ line }) => line > starts[0].line) ?? starts.at(0);
  return { text, ...placeIn(name, start ?? incident.positionOf(record)) };
}

function countsOf(incident: Incident): Pick<Report, 'records' | 'auditEvents' | 'otherRecords'> {
  const { severity, format, length } = incident.records;
  const bySeverity = new Uint32Array(SEVERITY_NAMES.length);
  let auditEvents = 0;
  for (let record = 0; record < length; record++) {
    if (isKlog(format[record])) bySeverity[severity[record]]++;
    else if (format[record] === Format.Audit) auditEvents++;
  }
  const [info, warning, error, fatal] = bySeverity;
  const total = info + warning + error + fatal;
  return { records: { total, info, warning, error, fatal }, auditEvents, otherRecords: length - total - auditEvents };
}

function runReport(incident: Incident, run: Run): RunReport {
  const { component, version, firstBoot, servingAfterMs, ending } = run;
  return {
    component: component.name,
    node: run.process.node ?? null,
    pod: run.process.pod ?? null,
    version,
    stream: run.process.label || null,
    firstBoot,
    servingAfterMs: servingAfterMs === null ? null : roundedMs(servingAfterMs),
    ending,
    start: stamp(run.start),
    end: stamp(run.end),
    summary: `${joinParts(', ', nameOfRun(run), bootOf(run))}: ${joinParts('; ', bringUpOf(run), endingOf(incident, run))}.`,
    ...placeOf(incident, run.first),
    phases: run.phases.map((phase) => ({
      name: run.nameOf(phase),
      ...placeOf(incident, phase.first),
      durationMs: roundedMs(phase.end - phase.start),
    })),
    longestWaits: longestWaitsOf(incident, run),
  };
}

function stallReport({ stalls, incident }: Analysis, stall: number): StallReport {
  return {
    start: stamp(stalls.start[stall]),
    end: stamp(stalls.end[stall]),
    calls: stalls.size[stall],
    failed: stalls.failed[stall],
    inferred: stalls.inferred[stall],
    worstMs: stalls.worstMs(stall),
    cause: CAUSE_NAMES[stalls.cause[stall]],
    webhook: stalls.cause[stall] === Cause.Webhook ? incident.subjects.textOf(stalls.webhook[stall]) || null : null,
  };
}

export function* stallReports(clusters: readonly Analysis[]): Generator<StallReport> {
  for (const analysis of clusters)
    for (let stall = 0; stall < analysis.stalls.length; stall++) yield stallReport(analysis, stall);
}

function evidenceOf(incident: Incident, finding: ReportedFinding): Evidence[] {
  const lines = finding.breadth === Breadth.None ? [] : decidingLines(incident, finding);
  return lines.map(({ record, role }) => ({ role, text: exampleOf(incident, record), ...placeOf(incident, record) }));
}

function findingReport(incident: Incident, finding: ReportedFinding): Report['findings'][number] {
  const { id, causedBy, end, intervals, code, severity, policy, count, record, headline, message, hit } = finding;
  return {
    id,
    causedBy,
    ongoing: !end,
    start: intervals.length > 0 ? stamp(startOf(finding)) : null,
    end: intervals.length > 0 ? stamp(lastTimeOf(finding)) : null,
    code,
    severity,
    rule: policy.name,
    count,
    ...placeOf(incident, record),
    headline,
    extent: finding.extent || null,
    quote: placed(incident, finding.quote),
    means: finding.means || null,
    then: finding.then.map(({ text, quote }) => ({ text, quote: placed(incident, quote) })),
    siteRule: finding.kind === 'site' ? (finding.observation?.rule?.id ?? null) : null,
    message,
    detail: finding.detail || null,
    hit: hit.slice(0, MAX_HIT),
    hitCount: hit.length,
    check: finding.check ?? null,
    fingerprint: finding.fingerprint,
    workloadFingerprints: finding.workloadFingerprints,
    particulars: finding.particulars,
    episodes: finding.episodeCount,
    perMinute: finding.perMinute,
    worstMs: finding.worstMs,
    cluster: finding.cluster ?? null,
    baseline: null,
    change: null,
    evidence: evidenceOf(incident, finding),
  };
}

function skipsOf(incident: Incident): Report['skipped'] {
  const inFiles = skippedIn(incident).map(({ source: { name, index }, offset, reason, count, message }) => {
    return { reason, count, message: capitalized(message), ...placeIn(name, index.positions.positionOf(offset)) };
  });
  const files = incident.skippedFiles.map(({ name, reason, problem }) => {
    return { reason, count: 1, message: capitalized(problem), ...placeIn(name) };
  });
  return [...inFiles, ...files];
}

export function reportOf(analysis: Analysis, verdict: IncidentVerdict): Report {
  const { incident, span } = analysis;
  const [worst] = verdict.clusters;
  return {
    clusters: verdict.clusterCount,
    files: incident.sources.map((source) => source.name),
    status: verdict.status,
    headline: verdict.headline,
    verdict: verdict.text,
    doubts: verdict.doubts.map(({ text, quote, at }) => ({
      text,
      quote,
      ...(typeof at === 'number' ? placeOf(incident, at) : { ...at, column: 1 }),
    })),
    errorFingerprints: verdict.errors,
    ignored: verdict.ignored,
    rulesFile: verdict.rulesFile,
    hasBaseline: false,
    state: verdict.state.map(({ record, ...line }) => ({ ...line, ...placeOf(incident, record) })),
    timeline: verdict.timeline.map(({ record, time, kind, text }) => ({
      time: stamp(time),
      kind,
      text,
      ...placeOf(incident, record),
    })),
    leadingFinding: verdict.leading,
    start: stamp(span[0]),
    end: stamp(span[1]),
    ...countsOf(incident),
    copiedRecords: incident.origins?.copies ?? 0,
    skipped: skipsOf(incident),
    runs: analysis.runs.all.map((run) => runReport(incident, run)),
    leases: worst.leases.map(({ name, slowestMs, failures, losses, atRisk }) => ({
      name,
      slowestRenewalMs: roundedMs(slowestMs),
      failedRenewals: failures,
      lost: losses.length > 0,
      atRisk,
    })),
    clients: worst.clients.traffic().slice(0, MAX_CLIENTS),
    findings: verdict.findings.map((finding) => findingReport(incident, finding)),
  };
}
