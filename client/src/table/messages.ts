import type { StatisticsOptions, Table } from '../../../server/src/lsp/protocol';

export type ToPage = { type: 'table'; table: Table } | { type: 'problem'; text: string } | { type: 'stale' };

/** A row is given by its place, so that no query comes from the page's cells. */
export type FromPage = ({ type: 'ask' } & StatisticsOptions) | { type: 'open'; row: number };

/** What the page reads of its subject. With an object it shows a history, and else statistics. */
export interface Topic {
  object?: string;
  where: string;
}
