// Statistics as rows, which a terminal, a spreadsheet and the editor's table all show.
import { tableLines } from '../base/text';
import { clip, counted, duration, formatCount } from '../base/words';
import type { Stats, StatsGroup } from '../service/operations/stats';
import { page } from './lines';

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

export function measuresOf({ basis }: Stats): Measure[] {
  return MEASURES.filter((measure) => basis !== 'traces' || !['rejected', 'p50Ms', 'p99Ms'].includes(measure));
}

export function measureText(group: StatsGroup, measure: Measure): string {
  const value = group[measure];
  return value === null ? '-' : measure.endsWith('Ms') ? duration(value) : formatCount(value);
}

export function keyText({ key }: StatsGroup, dimension: string): string {
  const text = String(key[dimension] ?? '-');
  return dimension === 'time' ? text.replace(/^--|\.000$/g, '').replace('T', ' ') : clip(text, 100);
}

export function statisticsText(statistics: Stats, howToSeeMore: string): string {
  const { by, groups, omitted, note } = statistics;
  const measures = measuresOf(statistics);
  const rows = Array.from(groups, (group) => [
    ...by.map((dimension) => keyText(group, dimension)),
    ...measures.map((measure) => measureText(group, measure)),
  ]);
  const head = [...by, ...measures.map((measure) => MEASURE_TITLES[measure])].map((title) => title.toUpperCase());
  const right = measures.map((_, i) => by.length + i);
  return page(rows.length > 0 && tableLines([head, ...rows], right), [
    omitted > 0 && `Not shown: ${counted(omitted, 'group')}. ${howToSeeMore}`,
    note,
  ]);
}

export function statisticsRows({ by, groups }: Stats): unknown[][] {
  const rows = Array.from(groups, (group) => [
    ...by.map((key) => group.key[key]),
    ...MEASURES.map((key) => group[key]),
  ]);
  return [[...by, ...MEASURES], ...rows];
}
