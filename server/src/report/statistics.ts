// Statistics as rows, which a terminal, a spreadsheet and the editor's table all show.
import { exactly, quoted } from '../analysis/query/syntax';
import type { Basis, Dimension, Group, Statistics } from '../analysis/requests/statistics';
import { clip, counted, duration, figure, stamp } from '../base/words';
import { tableLines } from './text';

export const MEASURES = ['count', 'failed', 'rejected', 'p50Ms', 'p99Ms', 'maxMs', 'totalMs'] as const;
export type Measure = (typeof MEASURES)[number];

export const MEASURE_TITLES: Record<Measure, string> = {
  count: 'Requests',
  failed: 'Failed',
  rejected: '4xx',
  p50Ms: 'p50',
  p99Ms: 'p99',
  maxMs: 'Max',
  totalMs: 'Total',
};

const BASES: Record<Basis, string> = {
  audit: 'from the audit log. A watch has no latency.',
  access: 'from the access lines. A watch has no latency.',
  traces: 'from Trace blocks alone. That is the slow tail, from 500 ms, so there are no percentiles.',
};

export function measuresOf({ basis }: Statistics): Measure[] {
  return MEASURES.filter((measure) => basis !== 'traces' || !['rejected', 'p50Ms', 'p99Ms'].includes(measure));
}

export function measureText(group: Group, measure: Measure): string {
  const value = group[measure];
  return value === null ? '-' : measure.endsWith('Ms') ? duration(value) : figure(value);
}

export function keyText({ key }: Group, dimension: Dimension): string {
  const text = String(key[dimension] ?? '-');
  return dimension === 'time' ? text.replace(/^--|\.000$/g, '').replace('T', ' ') : clip(text, 100);
}

/** What the figures rest on, and what they cannot show. */
export function noteOn({ basis, by, bucketMs, groups }: Statistics): string {
  const total = groups.reduce((sum, { count }) => sum + count, 0);
  if (total === 0 && basis === 'traces')
    return 'No request is logged. That takes an audit log, access lines (-v=3) or Trace blocks.';
  const isUnknown = (dimension: Dimension): boolean =>
    by.includes(dimension) && groups.length > 0 && groups.every(({ key }) => key[dimension] === null);
  const [start, end] = groups.reduce(
    ([from, to], own) => [Math.min(from, own.start), Math.max(to, own.end)],
    [Infinity, -Infinity],
  );
  return [
    `${counted(total, 'request')}${end > start ? ` in ${duration(end - start)}` : ''}, ${BASES[basis]}`,
    by.includes('time') && `A bucket is ${duration(bucketMs)}, and holds the requests that ended in it.`,
    isUnknown('user') && 'Only an audit log names users: try client.',
    isUnknown('priority') && 'Only access lines, from -v=3, name the priority level.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** The query that selects a group's requests. */
export function queryOf({ by, bucketMs }: Statistics, { key, start }: Group): string {
  const terms = by.map((dimension) => {
    const value = key[dimension] ?? null;
    if (dimension === 'time') {
      const from = Math.floor(start / bucketMs) * bucketMs;
      return `after:${stamp(from)} before:${stamp(from + bucketMs)}`;
    }
    if (value === null)
      return dimension === 'status' ? '-status>=100' : dimension === 'cause' ? '-is:slow' : `-${dimension}:/./`;
    const isWhole = !['client', 'verb', 'resource', 'node'].includes(dimension);
    return `${dimension}:${isWhole ? quoted(String(value)) : exactly(String(value))}`;
  });
  return ['is:request', ...terms].join(' ');
}

export function statisticsText(statistics: Statistics, mostRows: number): string {
  const { by, groups } = statistics;
  const measures = measuresOf(statistics);
  const rows = groups
    .slice(0, mostRows)
    .map((group) => [
      ...by.map((dimension) => keyText(group, dimension)),
      ...measures.map((measure) => measureText(group, measure)),
    ]);
  const head = [...by, ...measures.map((measure) => MEASURE_TITLES[measure])].map((title) => title.toUpperCase());
  const left = groups.length - rows.length;
  return `${[
    ...(rows.length > 0
      ? [
          ...tableLines(
            [head, ...rows],
            measures.map((_, i) => by.length + i),
          ),
          '',
        ]
      : []),
    ...(left > 0 ? [`Not shown: ${counted(left, 'group')}. Add --all to see them.`] : []),
    noteOn(statistics),
  ].join('\n')}\n`;
}
