// A survey as the table and the bars that the extension shows.
import { URI } from 'vscode-uri';
import type { Settings } from '../../base/settings';
import type { TaskOptions } from '../../base/tasks';
import { clip, counted, duration, formatCount, joinParts } from '../../base/words';
import { surveyEntries } from '../../disk/incident-inputs';
import { FIGURE_COLUMNS, figureCells, milestoneTable, surveyHeadline, surveySections } from '../../print/survey';
import { api } from '../../service/api';
import type { Survey } from '../../service/operations/survey';
import { nameOfUri } from '../inputs';
import type { Table } from '../protocol';
import { BY_RANK, MAX_ROWS, RANK, rankCell } from './tables';

const MAX_BARS = 30;

/** Each run as a bar on one axis: its waits from one Service to the next, or else its phases. */
function bringUpsOf(survey: Survey): Table['bringUps'] {
  const { runs, rows } = milestoneTable(survey);
  const hasServices = survey.bringUps.some(({ arrivals }) => arrivals.length > 1);
  const worst = survey.incidents.flatMap(({ name }) => (runs.includes(name) ? name : [])).slice(0, MAX_BARS);
  const shown = runs.filter((name) => worst.includes(name));
  const bars = survey.bringUps
    .filter(({ incident }) => shown.includes(incident))
    .map(({ incident, arrivals }) => ({
      incident,
      waits: hasServices
        ? arrivals.map(({ name, ms }, i) => ({ name, ms: ms - (arrivals[i - 1]?.ms ?? 0) }))
        : rows.flatMap(([{ kind, name }, times]) =>
            kind === 'phase' ? { name, ms: times[runs.indexOf(incident)] ?? 0 } : [],
          ),
    }));
  const totals = bars.map(({ waits }) => waits.reduce((sum, { ms }) => sum + ms, 0));
  const axisMs = Math.max(...totals);
  if (!(axisMs > 0)) return undefined;
  const timeOf = (ms: number | undefined): string => (ms === undefined ? '-' : duration(ms));
  const milestones = rows
    .slice(0, MAX_ROWS)
    .map(([{ name, medianMs }, times]) => [
      name,
      timeOf(medianMs),
      ...shown.map((run) => timeOf(times[runs.indexOf(run)])),
    ]);
  const cut = runs.length > MAX_BARS && `Only the worst ${MAX_BARS} of ${formatCount(runs.length)} runs are shown.`;
  return {
    barsNote: joinParts(
      ' ',
      `Each part is ${hasServices ? 'the wait for a Service' : 'a phase'}, and an amber one took longer than in most runs.`,
      cut,
    ),
    runs: bars.map(({ incident, waits }, i) => ({
      name: incident,
      total: duration(totals[i]),
      waits: waits
        .filter(({ ms }) => ms > 0)
        .map(({ name, ms }) => ({
          title: `${name}: ${duration(ms)}`,
          label: `${duration(ms)} ${name.replace(/.*\//, '')}`,
          size: ms / axisMs,
          isDelay: survey.delays.some((delay) => delay.incident === incident && delay.name === name),
        })),
    })),
    milestonesNote: joinParts(
      ' ',
      'A phase has its length, and a Service its time since the start.',
      cut,
      rows.length > MAX_ROWS && `Not shown: the last ${counted(rows.length - MAX_ROWS, 'milestone')}.`,
    ),
    milestones: [['Milestone', 'Median', ...shown], ...milestones],
  };
}

export async function surveyTable(sources: readonly string[], settings: Settings, task: TaskOptions): Promise<Table> {
  const entries = await surveyEntries(sources.map(nameOfUri), task);
  const survey = await api.survey(task, { entries, settings });
  // A part of an archive is no file that could be opened or compared.
  const arePacked = entries.length > 1 && entries[0].archive !== undefined;
  const { incidents } = survey;
  const outliers = survey.outliers.filter(({ standsOut }) => standsOut);
  const most = FIGURE_COLUMNS.map(({ key }) => incidents.reduce((top, row) => Math.max(top, row[key] ?? 0), 0));
  return {
    columns: [
      RANK,
      { key: 'name', title: 'Incident', kind: 'line' },
      { key: 'status', title: 'Status' },
      ...FIGURE_COLUMNS.map(({ key, title }) => ({ key, title, kind: 'number' as const })),
    ],
    rows: incidents.map((row, rank) => {
      const incident = arePacked ? undefined : URI.file(row.path).toString();
      const figures = figureCells(row).map((text, i) => {
        const { key } = FIGURE_COLUMNS[i];
        const standsOut = outliers.some(({ incident, figure }) => incident === row.name && figure === key);
        return { text, order: row[key] ?? -1, bar: { size: (row[key] ?? 0) / (most[i] || 1), standsOut } };
      });
      const severity = row.status === 'failing' ? 'error' : row.status === 'healthy' ? undefined : 'warning';
      const name = { text: `${clip(row.name, 60)}\n${row.headline}` };
      return { cells: [rankCell(rank), name, { text: row.status, severity }, ...figures], incident, tick: incident };
    }),
    sort: BY_RANK,
    note: `${surveyHeadline(survey)} The worst comes first.`,
    bringUps: bringUpsOf(survey),
    sections: surveySections(survey, 100),
    action: arePacked ? undefined : { kind: 'compare', title: 'Compare two', ticks: [2, 2] },
  };
}
