import type { StatisticsOptions, Table } from '../../../server/src/lsp/protocol';

export type ToPage = { type: 'table'; table: Table } | { type: 'problem'; text: string } | { type: 'stale' };

/** A row is given by its place, so that no query comes from the page's cells. */
export type FromPage =
  ({ type: 'ask' } & StatisticsOptions) | { type: 'open'; row: number } | { type: 'act'; rows: number[] };

/** What the page reads of its subject. Without a kind it shows an object's history if it has one, and else statistics. */
export interface Topic {
  kind?: 'messages' | 'survey';
  object?: string;
  where: string;
}

export function isFromPage(message: unknown): message is FromPage {
  const { type, row, rows, by, where, sort } = (message ?? {}) as Record<string, unknown>;
  const isListOf = (list: unknown, isItem: (item: unknown) => boolean): boolean =>
    Array.isArray(list) && list.every(isItem);
  const isText = (value: unknown): boolean => typeof value === 'string';
  if (type === 'open') return Number.isInteger(row);
  if (type === 'act') return isListOf(rows, Number.isInteger);
  return type === 'ask' && isListOf(by, isText) && isText(where) && (!sort || isText((sort as { key?: unknown }).key));
}
