import { statisticsOf, type Dimension, type Statistics } from '../analysis/requests/statistics';
import type { Settings } from '../analysis/settings';
import { runToEnd } from '../base/tasks';
import { printable, stamp } from '../base/words';
import { SCHEMA_VERSION } from '../report/report';
import { MEASURES, statisticsText } from '../report/statistics';
import { analyse } from './inputs';
import { json, print } from './output';

export interface StatsOptions {
  by: Dimension[];
  where?: string;
  bucket?: number;
  sort?: string;
  all?: boolean;
  format: 'table' | 'json' | 'csv';
}

const TERMINAL_ROWS = 40;

async function asCsv({ by, groups }: Statistics): Promise<string> {
  const { stringify } = await import('csv-stringify/sync');
  const rows = groups.map((group) => [...by.map((own) => group.key[own]), ...MEASURES.map((own) => group[own])]);
  return stringify([[...by, ...MEASURES], ...rows], { escape_formulas: true, cast: { string: printable } });
}

function asJson({ basis, groups }: Statistics): string {
  const stamped = groups.map((group) => ({ ...group, start: stamp(group.start), end: stamp(group.end) }));
  return `${json({ schemaVersion: SCHEMA_VERSION, basis, groups: stamped }, process.stdout.isTTY ? 2 : undefined)}\n`;
}

export async function printStats(
  paths: string[],
  settings: Settings,
  { by, where, bucket, sort, all, format }: StatsOptions,
): Promise<void> {
  // The query engine is slow to load, and most runs have no query.
  const query = where === undefined ? undefined : (await import('../analysis/query/query')).parseQuery(where);
  const { analysis, recordsOfFinding } = await analyse(paths, settings);
  const statistics = runToEnd(
    statisticsOf(analysis, { by, bucketMs: bucket, where: query?.(analysis, recordsOfFinding) }),
  );
  const measure = MEASURES.find((own) => own.replace('Ms', '') === sort);
  if (measure) statistics.groups.sort((a, b) => (b[measure] ?? -1) - (a[measure] ?? -1));
  if (format !== 'table') return print([format === 'json' ? asJson(statistics) : await asCsv(statistics)]);
  const isCut = process.stdout.isTTY && !all && !by.includes('time');
  const hint =
    where && statistics.groups.length === 0
      ? runToEnd((await import('../analysis/query/advice')).whyNoMatch(analysis, recordsOfFinding, where))
      : '';
  await print([statisticsText(statistics, isCut ? TERMINAL_ROWS : Infinity), hint && `${hint}\n`]);
}
