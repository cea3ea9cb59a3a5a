// What the layouts of a report share.
import { groupBy, largest, shortestTails } from '../base/lists';
import { rulesNote } from '../base/site-rules';
import { clip, counted, duration, formatCount, listed } from '../base/words';
import type { Place, Report } from '../report/report-types';
import { linesOf } from './lines';
import { clockNamer, fileNamer, placeText } from './places';

type Finding = Report['findings'][number];
export type FailOn = 'error' | 'warning' | 'unclear';

export interface ShownFinding extends Finding {
  /** The headline, with its cluster and how it stands to the baseline. */
  title: string;
  /** Where its quote is, or else its main record. */
  place: string;
  /** How many causes stand above it. */
  depth: number;
  root: Finding;
}

/** A report with the words that every layout needs. */
export interface ShownReport extends Report {
  findings: ShownFinding[];
  /** Each root with its consequences. New findings come first, then known ones, and remarks last. */
  ordered: ShownFinding[];
  doubts: (Report['doubts'][number] & { place: string })[];
  /** The timeline, with times of day. */
  events: [time: string, text: string][];
  /** What was read, skipped and ignored. */
  sources: string[];
  placeOf: (place: Place) => string;
}

const MAX_SKIPPED_NAMES = 50;
const MAX_THEN = 3;

export function shown(report: Report): ShownReport {
  const nameOf = fileNamer([...report.files, ...report.doubts.map(({ file }) => file)]);
  const placeOf = (place: Place): string => placeText(place, nameOf);
  const clockOf = clockNamer(report.timeline.map(({ time }) => time));
  const findings: ShownFinding[] = [];
  for (const finding of report.findings) {
    const { causedBy, headline, cluster, baseline, severity, quote, line, column } = finding;
    const cause = causedBy === null ? undefined : findings[causedBy - 1];
    const marks = [severity !== 'info' && baseline, cluster].filter(Boolean).join(', ');
    findings.push({
      ...finding,
      title: marks ? `[${marks}] ${headline}` : headline,
      // Only a line that holds many records needs the column.
      place: placeOf(quote ? { ...quote, column: quote.line === line ? column : 1 } : finding),
      depth: cause ? cause.depth + 1 : 0,
      root: cause?.root ?? finding,
    });
  }
  return {
    ...report,
    findings,
    ordered: newFirst(findings),
    doubts: report.doubts.map((doubt) => ({ ...doubt, place: placeOf(doubt) })),
    events: report.timeline.map(({ time, text }) => [clockOf(time), text]),
    sources: [overview(report), ...skippedFiles(report, false), ...siteLines(report)],
    placeOf,
  };
}

/** A root ranks with the newest of its consequences. */
function newFirst(findings: readonly ShownFinding[]): ShownFinding[] {
  const rankOf = ({ severity, baseline }: Finding): number =>
    severity === 'info' ? 3 : ['new', 'worse', 'known'].indexOf(baseline ?? 'new');
  return groupBy(findings, ({ root }) => root)
    .sort((a, b) => Math.min(...a.map(rankOf)) - Math.min(...b.map(rankOf)))
    .flat();
}

export function isAlarm({ severity }: Finding): boolean {
  return severity !== 'info';
}

/** The files that gave no record: all with their reasons, or a few by name. */
export function skippedFiles(report: Report, isWhole: boolean): string[] {
  const skipped = report.skipped.filter(({ reason }) => reason.endsWith('File') || reason === 'link');
  const names = shortestTails(skipped.map(({ file }) => file)).map((name) => clip(name, 100));
  if (skipped.length === 0) return [];
  if (!isWhole) return [`Skipped, as no log that can be read: ${listed(names)}.`];
  return groupBy(skipped.keys(), (i) => skipped[i].reason).map((same) => {
    const files = same.map((i) => names[i]);
    return `Skipped ${listed(files, MAX_SKIPPED_NAMES)}. ${same.length > 1 ? 'The first: ' : ''}${skipped[same[0]].message}.`;
  });
}

/** One line for a bundle, whose runs would not fit a screen. */
function processes({ runs }: Report): string {
  const names = groupBy(runs, ({ component }) => component).map((ofProgram) => {
    const count = new Set(ofProgram.map(({ node, pod, stream }) => `${node} ${pod ?? stream}`)).size;
    return `${clip(ofProgram[0].component, 60)}${count > 1 ? ` (${formatCount(count)})` : ''}`;
  });
  const nodes = [...new Set(runs.flatMap(({ node }) => (node ? clip(node, 60) : [])))];
  return `${counted(runs.length, 'run')} of ${listed(names, 14)}${nodes.length > 0 ? `, on ${listed(nodes)}` : ''}.`;
}

export function overview(report: Report): string {
  const { files, records, auditEvents, otherRecords, copiedRecords, start, end, skipped } = report;
  const [from, to] = [start, end].map((time) => time.replace(/^--/, '').replace('T', ' ').slice(0, -4));
  // A crash message with no log around it has no time, and is placed at the start of a day.
  const span =
    start === end && start.endsWith('T00:00:00.000')
      ? ''
      : `, ${from} to ${from.slice(0, -8) === to.slice(0, -8) ? to.slice(-8) : to}`;
  const foreign = skipped.filter(({ reason }) => reason === 'foreignLines').reduce((sum, { count }) => sum + count, 0);
  const only = report.runs.length === 1 && report.runs[0].version ? report.runs[0] : undefined;
  const others = records.total > 0 ? ['record of another format', 'records of other formats'] : ['record', 'records'];
  const counts = linesOf(
    only && only.component !== 'unknown' && `${only.component} ${only.version}`,
    records.total > 0 &&
      `${counted(records.total, 'record')} (${counted(records.warning, 'warning')}, ${counted(records.error + records.fatal, 'error')})`,
    auditEvents > 0 && counted(auditEvents, 'audit event'),
    otherRecords > 0 && counted(otherRecords, others[0], others[1]),
    copiedRecords > 0 && `${counted(copiedRecords, 'copy', 'copies')} left out`,
    foreign > 0 && `${counted(foreign, 'line')} of other text`,
  );
  return `${files.length > 5 ? counted(files.length, 'file') : listed(files.map(fileNamer(files)), 5)}: ${counts.join(', ')}${span}`;
}

/** Where a deployment spent its time. */
export function longestWaits({ runs }: Report, limit: number): string[] {
  const all = runs.flatMap((run) => run.longestWaits);
  const told = largest(all, limit, ({ waitMs }) => waitMs).map(
    ({ waitMs, service }) => `${duration(waitMs)} before ${service}`,
  );
  return told.length > 0 ? [`Longest waits for the next Service: ${told.join(', ')}.`] : [];
}

export function background(report: Report, maxRuns: number): string[] {
  const { runs, clients } = report;
  const busiest = clients.slice(0, 3).map(({ name, requests, throttled }) => {
    const rejected = throttled ? ` (${formatCount(throttled)} rejected)` : '';
    return `${name} ${formatCount(requests)}${rejected}`;
  });
  return linesOf(
    runs.length > maxRuns ? processes(report) : runs.map((run) => run.summary),
    longestWaits(report, 3),
    busiest.length > 0 && `Busiest clients, by requests: ${busiest.join(', ')}.`,
  );
}

type Label = 'new' | 'worse' | 'means' | 'then' | 'hit' | 'check' | 'note';

/** The parts below a finding's quote, in their order. `isWhole` is for a layout that lists its consequences anyway. */
export function partsOf(finding: Finding, isWhole: boolean): [Label, string][] {
  const { baseline, change, means, then, hit, check, detail, headline } = finding;
  const rows = then.slice(0, then.length > MAX_THEN + 1 ? MAX_THEN : undefined).map(({ text }) => text);
  const more = then.length > rows.length && `and ${formatCount(then.length - rows.length)} more`;
  const isHitTold = hit.every((name) => [headline, means ?? '', ...rows].some((text) => text.includes(name)));
  const names = hit.map((name) => clip(name, 70));
  const maxNames = isWhole ? 8 : hit.slice(0, 3).join().length > 90 ? 1 : 3;
  const parts: [Label, string | null | false][] = [
    [baseline === 'new' ? 'new' : 'worse', change],
    ['means', means],
    ['then', linesOf(rows, more).join('; ')],
    ['hit', !isHitTold && listed(names, maxNames, finding.hitCount)],
    ['note', isWhole && detail],
    ['check', check],
  ];
  return parts.filter((part): part is [Label, string] => Boolean(part[1]));
}

/** A finding as plain text, with each part on an indented line. */
export function findingText(finding: ShownFinding, isWhole: boolean): string {
  const { title, extent, quote, place } = finding;
  return linesOf(
    `${title}${extent ? ` (${extent})` : ''}`,
    quote ? `“${quote.text}” ${place}` : place,
    isWhole && partsOf(finding, true).map(([label, text]) => `${label}: ${text}`),
  ).join('\n  ');
}

/** Whether `--fail-on` counts it. */
export function meetsGate({ severity, baseline }: Finding, failOn: FailOn): boolean {
  return baseline !== 'known' && (severity === 'error' || (severity === 'warning' && failOn !== 'error'));
}

export function failsGate({ findings, doubts }: Report, failOn: FailOn): boolean {
  return findings.some((finding) => meetsGate(finding, failOn)) || (failOn === 'unclear' && doubts.length > 0);
}

/** How the findings stand to the baseline, and what the gate makes of that. Empty without a baseline. */
export function gateLine(report: Report, failOn: FailOn | undefined): string {
  if (!report.hasBaseline) return '';
  const alarms = report.findings.filter(isAlarm);
  const counts = (['new', 'worse', 'known'] as const).map(
    (kind) => `${formatCount(alarms.filter(({ baseline }) => baseline === kind).length)} ${kind}`,
  );
  const doubts = failOn === 'unclear' && report.doubts.length > 0 && counted(report.doubts.length, 'doubt');
  return `${failOn ? `Gate ${failsGate(report, failOn) ? 'failed' : 'passed'}` : 'Against the baseline'}: ${linesOf(counts, doubts).join(', ')}`;
}

/** The file of the site's rules if they took effect, and up to `limit` of its ignores. */
export function siteLines({ ignored, rulesFile }: Pick<Report, 'ignored' | 'rulesFile'>, limit = Infinity): string[] {
  const lines = linesOf(
    ignored.map(({ match, reason, records, expired }) =>
      expired
        ? `The ignore of ${clip(match, 60)} expired on ${expired}.`
        : records > 0 && `Ignored ${counted(records, 'record')} of ${clip(match, 60)}: ${clip(reason, 120)}`,
    ),
  );
  const more = lines.length > limit && `And ${counted(lines.length - limit, 'more ignore')}, which --all lists.`;
  return linesOf(lines.slice(0, limit), more, rulesNote(rulesFile));
}
