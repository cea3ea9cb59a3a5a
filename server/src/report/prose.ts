// The report for people: in a terminal, and as Markdown for a bug report.
import { clip, counted, duration, figure, listed } from '../base/words';
import type { Place, Report } from './report';
import { escapeMarkdown, type Style, wrapped } from './text';

export interface Screen {
  columns: number;
  /** Lesser findings are left out to fit. */
  rows: number;
  paint(style: Style, text: string): string;
}

const MAX_RUNS = 4;
const DETAILED_FINDINGS = 3;

function baseName(file: string): string {
  return clip(file.replace(/^.*[\\/]/, ''));
}

function placeText({ file, line, column }: Place): string {
  return `${baseName(file)}:${line}${column > 1 ? `:${column}` : ''}`;
}

function overview({ files, records, auditEvents, start, end, skipped }: Report): string {
  const [from, to] = [start, end].map((time) => time.replace(/^--/, '').replace('T', ' ').slice(0, -4));
  const foreign = skipped.filter(({ reason }) => reason === 'foreignLines').reduce((sum, { count }) => sum + count, 0);
  const counts = [
    records.total > 0
      ? `${counted(records.total, 'record')} (${counted(records.warning, 'warning')}, ${counted(records.error + records.fatal, 'error')})`
      : '',
    auditEvents > 0 ? counted(auditEvents, 'audit event') : '',
    foreign > 0 ? `${counted(foreign, 'line')} of other text` : '',
  ];
  return `${listed(files.map(baseName))}: ${counts.filter(Boolean).join(', ')}, ${from} to ${from.slice(0, -8) === to.slice(0, -8) ? to.slice(-8) : to}`;
}

function background({ runs, clients }: Report, maxRuns: number): string[] {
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
    runs.length > maxRuns ? `${counted(runs.length - maxRuns, 'earlier run')}, then:` : '',
    ...runs.slice(-maxRuns).map((run) => run.summary),
    waits.length > 0
      ? `Longest waits for the next Service: ${waits.map(({ waitMs, service }) => `${duration(waitMs)} before ${service}`).join(', ')}.`
      : '',
    busiest.length > 0 ? `Busiest clients, by requests: ${busiest.join(', ')}.` : '',
  ].filter(Boolean);
}

export function reportText(report: Report, screen: Screen): string {
  const width = Math.max(50, Math.min(screen.columns, 120));
  const isWhole = !Number.isFinite(screen.rows);
  const painted = (style: Style, text: string, indent = ''): string[] =>
    wrapped(text, width - indent.length).map((line) => indent + screen.paint(style, line));
  const foot = [
    ...background(report, isWhole ? Infinity : MAX_RUNS).flatMap((line) => wrapped(line, width)),
    ...painted('faint', overview(report)),
  ];
  const indent = ' '.repeat('warning  '.length);
  const leadsWithFinding = report.findings.length > 0 && report.verdict.startsWith(report.findings[0].message);
  const head = leadsWithFinding ? [] : [...painted('strong', report.verdict), ''];
  const body: string[] = [];
  const advised = new Set<string | null>([null]);
  let shown = 0;
  for (const finding of report.findings) {
    const { severity, message, detail, check } = finding;
    const isVerdict = shown === 0 && leadsWithFinding;
    const place = `(${placeText(finding)})`;
    const [first, ...rest] = wrapped(`${isVerdict ? report.verdict : message} ${place}`, width - indent.length).map(
      (line) => (isVerdict ? screen.paint('strong', line) : line.replace(place, () => screen.paint('faint', place))),
    );
    const isDetailed =
      isWhole || (shown < DETAILED_FINDINGS && severity !== 'info') || report.verdict.includes(message);
    const more = isDetailed
      ? [detail, !advised.has(check) && `Check: ${check}`].flatMap((text) =>
          text ? painted('faint', text, indent) : [],
        )
      : [];
    const lines = [
      screen.paint(severity, severity.padEnd(indent.length)) + first,
      ...rest.map((line) => indent + line),
      ...more,
    ];
    if (isVerdict && report.findings.length > 1) lines.push('');
    if (shown >= DETAILED_FINDINGS && head.length + body.length + lines.length + foot.length + 3 > screen.rows) break;
    if (isDetailed) advised.add(check);
    body.push(...lines);
    shown++;
  }
  const left = (['error', 'warning', 'info'] as const).flatMap((level) => {
    const count = report.findings.slice(shown).filter(({ severity }) => severity === level).length;
    return count > 0 ? [level === 'info' ? counted(count, 'remark') : counted(count, level)] : [];
  });
  if (left.length > 0) body.push(...painted('faint', `Not shown: ${listed(left)}. Add --all to see them.`, indent));
  return `${[...head, ...body, ...(body.length > 0 ? [''] : []), ...foot].join('\n')}\n`;
}

export function reportMarkdown(report: Report): string {
  const findings = report.findings.map((finding) => {
    const { severity, code, message, detail, check } = finding;
    const more = [detail, check && `Check: ${check}`].flatMap((text) =>
      text ? [`\n  - ${escapeMarkdown(text)}`] : [],
    );
    return `- **${severity}** \`${code}\` ${escapeMarkdown(`${message} (${placeText(finding)})`)}${more.join('')}`;
  });
  const sections = [
    `**${escapeMarkdown(report.verdict)}**`,
    escapeMarkdown(overview(report)),
    findings.length > 0 ? `### Findings\n\n${findings.join('\n')}` : '',
    `### Background\n\n${background(report, 20)
      .map((line) => `- ${escapeMarkdown(line)}`)
      .join('\n')}`,
  ];
  return `## Klog Lens report\n\n${sections.filter(Boolean).join('\n\n')}\n`;
}
