import * as z from 'zod/mini';
import type { Table } from '../../../server/src/lsp/protocol';

export type ToPage = { type: 'table'; table: Table } | { type: 'problem'; text: string } | { type: 'stale' };

const SORT = z.object({ key: z.string(), isDescending: z.boolean() });

/** The page names a row by its index, so that it can never supply a query. */
const FROM_PAGE = z.union([
  z.object({ type: z.literal('ask'), by: z.array(z.string()), where: z.string(), sort: z.optional(SORT) }),
  z.object({ type: z.literal('again') }),
  z.object({ type: z.literal('open'), row: z.int() }),
  z.object({ type: z.literal('act'), ticks: z.array(z.string()) }),
]);
export type FromPage = z.infer<typeof FROM_PAGE>;
export const isValid = (message: unknown): boolean => FROM_PAGE.safeParse(message).success;

/** What the page reads of its subject. Without a kind it shows an object's history if it has one, and else statistics. */
export interface Topic {
  kind?: 'messages' | 'survey';
  object?: string;
  where: string;
}
