// The report for people: in a terminal, and as Markdown for a bug report.
import { groupBy, shortestTails } from '../base/lists';
import { escapeMarkdown, wrapped, type Style } from '../base/text';
import { clip, counted, duration, figure, listed } from '../base/words';
import type { Report } from '../report/report';
import { clockNamer, fileNamer, placeText } from './places';

export interface Screen {
  columns: number;
  /** Lesser findings are left out to fit. */
  rows: number;
  paint: (style: Style, text: string) => string;
}

const MAX_RUNS = 4;
const MAX_SKIPPED_NAMES = 50;
const DETAILED_FINDINGS = 3;

/** The files that gave no record: all with their reasons, or a few by name. */
export function skippedFiles(report: Report, isWhole: boolean): string[] {
  const skipped = report.skipped.filter(({ reason }) => reason.endsWith('File') || reason === 'link');
  const names = shortestTails(skipped.map(({ file }) => file)).map((name) => clip(name, 100));
  if (skipped.length === 0) return [];
  if (!isWhole) return [`Skipped, as no log that can be read: ${listed(names)}.`];
  return groupBy(skipped.keys(), (i) => skipped[i].reason).map(
    (same) =>
      `Skipped ${listed(
        same.map((i) => names[i]),
        MAX_SKIPPED_NAMES,
      )}. ${same.length > 1 ? 'The first: ' : ''}${skipped[same[0]].message}.`,
  );
}

/** One line for a bundle, whose runs would not fit a screen. */
function processes({ runs }: Report): string {
  const names = groupBy(runs, ({ component }) => component).map((own) => {
    const count = new Set(own.map(({ node, pod, stream }) => `${node} ${pod ?? stream}`)).size;
    return `${clip(own[0].component, 60)}${count > 1 ? ` (${figure(count)})` : ''}`;
  });
  const nodes = [...new Set(runs.flatMap(({ node }) => (node ? clip(node, 60) : [])))];
  return `${counted(runs.length, 'run')} of ${listed(names, 14)}${nodes.length > 0 ? `, on ${listed(nodes)}` : ''}.`;
}

export function overview(report: Report): string {
  const { files, records, auditEvents, otherRecords, copiedRecords, start, end, skipped } = report;
  const [from, to] = [start, end].map((time) => time.replace(/^--/, '').replace('T', ' ').slice(0, -4));
  // Last words alone have no time, and get the start of a day.
  const span =
    start === end && start.endsWith('T00:00:00.000')
      ? ''
      : `, ${from} to ${from.slice(0, -8) === to.slice(0, -8) ? to.slice(-8) : to}`;
  const foreign = skipped.filter(({ reason }) => reason === 'foreignLines').reduce((sum, { count }) => sum + count, 0);
  const counts = [
    records.total > 0
      ? `${counted(records.total, 'record')} (${counted(records.warning, 'warning')}, ${counted(records.error + records.fatal, 'error')})`
      : '',
    auditEvents > 0 ? counted(auditEvents, 'audit event') : '',
    otherRecords > 0
      ? counted(
          otherRecords,
          records.total > 0 ? 'record of another format' : 'record',
          records.total > 0 ? 'records of other formats' : 'records',
        )
      : '',
    copiedRecords > 0 ? `${counted(copiedRecords, 'copy', 'copies')} left out` : '',
    foreign > 0 ? `${counted(foreign, 'line')} of other text` : '',
  ];
  return `${files.length > 5 ? counted(files.length, 'file') : listed(files.map(fileNamer(report.files)), 5)}: ${counts.filter(Boolean).join(', ')}${span}`;
}

export function background(report: Report, maxRuns: number): string[] {
  const { runs, clients } = report;
  const waits = runs
    .flatMap((run) => run.longestWaits)
    .sort((a, b) => b.waitMs - a.waitMs)
    .slice(0, 3);
  const busiest = clients
    .slice(0, 3)
    .map(
      ({ name, requests, throttled }) =>
        `${name} ${figure(requests)}${throttled ? ` (${figure(throttled)} rejected)` : ''}`,
    );
  return [
    ...(runs.length > maxRuns ? [processes(report)] : runs.map((run) => run.summary)),
    waits.length > 0
      ? `Longest waits for the next Service: ${waits.map(({ waitMs, service }) => `${duration(waitMs)} before ${service}`).join(', ')}.`
      : '',
    busiest.length > 0 ? `Busiest clients, by requests: ${busiest.join(', ')}.` : '',
  ].filter(Boolean);
}

/** By id: how many causes stand above a finding. */
export function depthsOf({ findings }: Report): number[] {
  const depths: number[] = [];
  for (const { id, causedBy } of findings) depths[id] = causedBy === null ? 0 : depths[causedBy] + 1;
  return depths;
}

/** A remark matters to a first reading only if it changes how all else is taken. */
function isOnFirstScreen({ severity, code }: Report['findings'][number]): boolean {
  return severity !== 'info' || /^(?:input-|clock-)/.test(code);
}

export function timelineRows({ timeline }: Report): [time: string, text: string][] {
  const clockOf = clockNamer(timeline.map(({ time }) => time));
  return timeline.map(({ time, text }) => [clockOf(time), text]);
}

/** With its cluster, and how it stands to the baseline. */
export function findingText(
  { message, cluster, baseline, severity }: Report['findings'][number],
  told = message,
): string {
  const marks = [severity !== 'info' && baseline, told === message && cluster].filter(Boolean).join(', ');
  return marks ? `[${marks}] ${told}` : told;
}

/** The state at the end, and the way there. */
function standingLines(report: Report, screen: Screen, width: number): string[] {
  const block = (title: string, rows: string[]): string[] =>
    rows.length > 0
      ? [
          screen.paint('strong', title),
          ...rows.flatMap((row) =>
            wrapped(clip(row, 3 * width), width - 4).map((line, i) => (i > 0 ? '    ' : '  ') + line),
          ),
          '',
        ]
      : [];
  const turns = timelineRows(report).map(([time, text]) => clip(`${time} ${text}`, width - 4));
  return [
    ...block(
      `At the end: ${report.status}`,
      report.state.map(({ isWell, text }) => `${isWell ? '✓' : '✗'} ${text}`),
    ),
    ...block('Timeline', turns.length > 1 ? turns : []),
  ];
}

export function reportText(report: Report, screen: Screen): string {
  const width = Math.max(50, Math.min(screen.columns, 120));
  const nameOf = fileNamer(report.files);
  const isWhole = !Number.isFinite(screen.rows);
  const painted = (style: Style, text: string, indent = ''): string[] =>
    wrapped(text, width - indent.length).map((line) => indent + screen.paint(style, line));
  const foot = [
    ...standingLines(report, screen, width),
    ...background(report, isWhole ? Infinity : MAX_RUNS).flatMap((line) => wrapped(line, width)),
    ...[overview(report), ...skippedFiles(report, isWhole)].flatMap((line) => painted('faint', line)),
  ];
  const margin = ' '.repeat('warning  '.length);
  const depths = depthsOf(report);
  const told = report.findings.filter((finding) => isWhole || isOnFirstScreen(finding));
  const leadsWithFinding = report.leadingFinding === 1;
  const head = leadsWithFinding ? [] : [...painted('strong', report.verdict), ''];
  const body: string[] = [];
  const advised = new Set<string | null>([null]);
  let [shown, roots] = [0, 0];
  for (const finding of told) {
    const { severity, message, detail, check } = finding;
    const depth = Math.min(depths[finding.id], 4);
    const branch = depth > 0 ? `${'  '.repeat(depth - 1)}↳ ` : '';
    const indent = margin + ' '.repeat(branch.length);
    const isVerdict = shown === 0 && leadsWithFinding;
    const place = `(${isWhole ? `finding:${finding.id}, ` : ''}${placeText(finding, nameOf)})`;
    const [first, ...rest] = wrapped(
      `${findingText(finding, isVerdict ? report.verdict : message)} ${place}`,
      width - indent.length,
    ).map((line) =>
      isVerdict ? screen.paint('strong', line) : line.replace(place, () => screen.paint('faint', place)),
    );
    const isDetailed =
      isWhole ||
      (roots < DETAILED_FINDINGS && depth === 0 && severity !== 'info') ||
      finding.id === report.leadingFinding;
    const more = isDetailed
      ? [detail, !advised.has(check) && `Check: ${check}`].flatMap((text) =>
          text ? painted('faint', text, indent) : [],
        )
      : [];
    const lines = [
      screen.paint(severity, severity.padEnd(margin.length)) + branch + first,
      ...rest.map((line) => indent + line),
      ...more,
    ];
    const next = told.at(shown + 1);
    if (roots + Number(depth === 0) === 1 && leadsWithFinding && next?.causedBy === null) lines.push('');
    if (shown >= DETAILED_FINDINGS && head.length + body.length + lines.length + foot.length + 3 > screen.rows) break;
    if (isDetailed) advised.add(check);
    body.push(...lines);
    shown++;
    if (depth === 0) roots++;
  }
  const left = (['error', 'warning', 'info'] as const).flatMap((level) => {
    const count = report.findings.filter((own) => own.severity === level && !told.slice(0, shown).includes(own)).length;
    return count > 0 ? [level === 'info' ? counted(count, 'remark') : counted(count, level)] : [];
  });
  if (left.length > 0) body.push(...painted('faint', `Not shown: ${listed(left)}. Add --all to see them.`, margin));
  return `${[...head, ...body, ...(body.length > 0 ? [''] : []), ...foot].join('\n')}\n`;
}

export function reportMarkdown(report: Report): string {
  const nameOf = fileNamer(report.files);
  const depths = depthsOf(report);
  const findings = report.findings.map((finding) => {
    const indent = '  '.repeat(depths[finding.id]);
    const { severity, code, detail, check } = finding;
    const more = [detail, check && `Check: ${check}`].flatMap((text) =>
      text ? [`\n${indent}  - ${escapeMarkdown(text)}`] : [],
    );
    return `${indent}- **${severity}** \`${code}\` ${escapeMarkdown(`${findingText(finding)} (${placeText(finding, nameOf)})`)}${more.join('')}`;
  });
  const section = (title: string, lines: string[]): string =>
    lines.length > 0 ? `### ${title}\n\n${lines.map((line) => `- ${escapeMarkdown(line)}`).join('\n')}` : '';
  const sections = [
    `**${escapeMarkdown(report.verdict)}**`,
    ...[overview(report), ...skippedFiles(report, false)].map(escapeMarkdown),
    section(
      `At the end: ${report.status}`,
      report.state.map(({ isWell, text }) => `${isWell ? '✓' : '✗'} ${text}`),
    ),
    section(
      'Timeline',
      timelineRows(report).map((row) => row.join(' ')),
    ),
    findings.length > 0 ? `### Findings\n\n${findings.join('\n')}` : '',
    section('Background', background(report, 20)),
  ];
  return `## Klog Lens report\n\n${sections.filter(Boolean).join('\n\n')}\n`;
}

/** Whether `--fail-on` counts it. */
export function meetsGate({ severity, baseline }: Report['findings'][number], failOn: 'error' | 'warning'): boolean {
  return baseline !== 'known' && (severity === 'error' || severity === failOn);
}
