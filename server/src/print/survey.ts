import { groupBy, largest } from '../base/lists';
import { rulesNote } from '../base/site-rules';
import { escapeMarkdown, tableLines, wrapped } from '../base/text';
import { clip, counted, duration, formatCount, listed } from '../base/words';
import type { Milestone } from '../report/milestones';
import type { Figure } from '../report/outliers';
import type { Survey, SurveyRow } from '../service/operations/survey';
import { type Lines, page } from './lines';
import { bullet, section } from './report-markdown';
import type { Screen } from './report-text';

export const FIGURE_COLUMNS: { key: Figure; title: string; format: (value: number) => string }[] = [
  { key: 'servingAfterMs', title: 'To serve', format: duration },
  { key: 'slowCallsPerMinute', title: 'Slow/min', format: String },
  { key: 'failedCallsPerMinute', title: 'Failed/min', format: String },
  { key: 'etcdWaitMsPerMinute', title: 'etcd wait/min', format: duration },
];
const TITLES = ['Incident', 'Status', 'Length', ...FIGURE_COLUMNS.map(({ title }) => title)];
const MAX_ROWS = 30;
const MAX_ITEMS = 12;
const MAX_DELAYS = 5;
const BAR_WIDTH = 50;

export function figureCells(row: SurveyRow): string[] {
  return FIGURE_COLUMNS.map(({ key, format }) => (row[key] === null ? '-' : format(row[key])));
}

function cellsOf(row: SurveyRow): string[] {
  return [row.status, duration(row.lengthMs), ...figureCells(row)];
}

export function surveyHeadline({ incidents }: Survey): string {
  const counts = groupBy(incidents, ({ status }) => status).map(
    (same) => `${formatCount(same.length)} ${same[0].status}`,
  );
  return `${counted(incidents.length, 'incident')}: ${listed(counts)}.`;
}

function notShown(count: number, howToSeeMore: string): string[] {
  return count > 0 ? [`Not shown: ${formatCount(count)} more. ${howToSeeMore}`] : [];
}

/** What follows the table, each part cut to `most` items. A finding that is always another's consequence is left to the JSON. */
export function surveySections(
  { incidents, findings, outliers, delays, shortfalls, skipped, rulesFile }: Survey,
  most: number,
  howToSeeMore = '',
): { title: string; items: string[] }[] {
  const told = (isRare: boolean): string[] =>
    findings
      .filter((finding) => finding.isRare === isRare && finding.isRoot && finding.severity !== 'info')
      .map(({ incidents: all, message }) => {
        const names = all.map((name) => clip(name, 60));
        const share = `In ${formatCount(names.length)} of ${formatCount(incidents.length)}`;
        // The figures in the message are those of the worst run.
        return names.length > 1
          ? `${share}, worst in ${names[0]}: ${message}. Also in ${listed(names.slice(1), 5)}.`
          : `${share}, ${names[0]}: ${message}`;
      });
  const messagesOf = (items: { message: string }[]): string[] => items.map(({ message }) => message);
  return [
    { title: 'Rare findings', items: told(true) },
    { title: 'Usual findings', items: told(false) },
    { title: 'Outliers', items: messagesOf(outliers) },
    { title: 'Where time was lost', items: messagesOf(delays), limit: most === Infinity ? most : MAX_DELAYS },
    { title: 'Not reached', items: messagesOf(shortfalls) },
    { title: 'Not read', items: skipped.map(({ name, message }) => `${clip(name, 100)}: ${clip(message, 300)}.`) },
    { title: 'Rules', items: rulesNote(rulesFile) },
  ]
    .filter(({ items }) => items.length > 0)
    .map(({ title, items, limit = most }) => ({
      title,
      items: [...items.slice(0, limit), ...notShown(items.length - limit, howToSeeMore)],
    }));
}

/** Each run as a bar on one axis, with a mark where Services arrived, and its longest wait for one. */
function bringUpLines({ bringUps }: Survey, limit: number, howToSeeMore: string): Lines {
  const all = bringUps.filter(({ arrivals }) => arrivals.length > 1);
  const runs = all.slice(0, limit);
  const axisMs = Math.max(...runs.map(({ arrivals }) => arrivals[arrivals.length - 1].ms));
  const rows = runs.map(({ incident, arrivals }) => {
    const marks = new Set(arrivals.map(({ ms }) => Math.round((ms / axisMs) * (BAR_WIDTH - 1))));
    const bar = Array.from({ length: Math.max(...marks) + 1 }, (_, at) => (marks.has(at) ? '┃' : '─')).join('');
    const waits = arrivals.map(({ name, ms }, i) => ({ name, ms: ms - (arrivals[i - 1]?.ms ?? 0) }));
    const [{ name, ms }] = largest(waits, 1, (wait) => wait.ms);
    return [clip(incident, 30), bar, `${duration(ms)} for ${clip(name, 45)}`];
  });
  const head = ['BRING-UP', `┃ SERVICES ARRIVE, 0 TO ${duration(axisMs)}`, 'LONGEST WAIT'];
  return runs.length > 0 && [tableLines([head, ...rows]), notShown(all.length - limit, howToSeeMore)];
}

/** A row for each milestone, and a column for each run that has any. */
export function milestoneTable({ milestones }: Survey): {
  runs: string[];
  rows: [Milestone, (number | undefined)[]][];
} {
  const runs = [...new Set(milestones.flatMap((milestone) => milestone.runs.map(({ incident }) => incident)))];
  const timesOf = (milestone: Milestone): (number | undefined)[] => {
    const times = new Map(milestone.runs.map(({ incident, ms }) => [incident, ms]));
    return runs.map((run) => times.get(run));
  };
  return { runs, rows: milestones.map((milestone) => [milestone, timesOf(milestone)]) };
}

export function surveyText(survey: Survey, { columns, rows, paint }: Screen, howToSeeMore: string): string {
  const isWhole = !Number.isFinite(rows);
  const maxRows = isWhole ? Infinity : MAX_ROWS;
  const shown = survey.incidents.slice(0, maxRows);
  const cells = shown.map((row) => [clip(row.name, 50), ...cellsOf(row)]);
  const [head, ...lines] = tableLines([TITLES.map((title) => title.toUpperCase()), ...cells], [2, 3, 4, 5, 6]);
  const indented = (text: string): string[] =>
    wrapped(text, columns - 4).map((line, i) => `${i > 0 ? '    ' : '  '}${line}`);
  const incidents = shown.map(({ headline, verdict }, i) => [
    lines[i],
    (isWhole ? indented(verdict) : [`  ${clip(headline, columns - 2)}`]).map((line) => paint('faint', line)),
  ]);
  const left = survey.incidents.length - shown.length;
  const sections = surveySections(survey, isWhole ? Infinity : MAX_ITEMS, howToSeeMore);
  return page(
    paint('strong', surveyHeadline(survey)),
    [head, incidents, left > 0 && `Not shown: the ${counted(left, 'incident')} that did best. ${howToSeeMore}`],
    bringUpLines(survey, maxRows, howToSeeMore),
    ...sections.map(({ title, items }) => [paint('strong', title), items.map(indented)]),
  );
}

/** All columns but the first have the alignment of `rule`. */
function markdownTable(head: string[], rows: string[][], rule: '---' | '---:'): Lines {
  const line = (cells: string[]): string => `| ${cells.map((cell) => escapeMarkdown(clip(cell, 600))).join(' | ')} |`;
  return [line(head), `| --- |${` ${rule} |`.repeat(head.length - 1)}`, rows.map(line)];
}

export function surveyMarkdown(survey: Survey): string {
  const incidents = survey.incidents.map((row) => [row.name, ...cellsOf(row), row.verdict]);
  const { runs, rows } = milestoneTable(survey);
  const timeOf = (ms: number | undefined): string => (ms === undefined ? '-' : duration(ms));
  const milestones = rows.map(([{ name, medianMs }, times]) => [name, ...[medianMs, ...times].map(timeOf)]);
  return page(
    '## Klog Lens survey',
    `**${surveyHeadline(survey)}**`,
    markdownTable([...TITLES, 'Verdict'], incidents, '---'),
    ...surveySections(survey, Infinity).map(({ title, items }) => section(title, items.map(bullet))),
    rows.length > 0 && [
      '### Milestones\n\nA phase has its length, and a Service its time since the start.\n',
      markdownTable(['Milestone', 'Median', ...runs], milestones, '---:'),
    ],
  );
}

/** An entry that could not be read has a row too, with the reason as its verdict. */
export function surveyRows({ incidents, skipped }: Survey): unknown[][] {
  const figures = FIGURE_COLUMNS.map(({ key }) => key);
  const columns: (keyof SurveyRow)[] = ['name', 'status', 'severity', 'clusters', 'lengthMs', ...figures, 'verdict'];
  const unread = skipped.map(({ name, message }) => ({ name, status: 'unreadable', verdict: message }));
  return [columns, ...[...incidents, ...unread].map((row) => columns.map((key) => (row as Partial<SurveyRow>)[key]))];
}
