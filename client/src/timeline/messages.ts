import * as z from 'zod/mini';
import type { Waterfall, WindowContent } from '../../../server/src/lsp/protocol';

export type ToPage =
  | { type: 'log'; headline: string; verdict: string; span: [number, number] }
  | { type: 'content'; content: WindowContent }
  | { type: 'call'; call: Waterfall | null }
  | { type: 'cursor'; time: number }
  | { type: 'problem'; text: string };

const FROM_PAGE = z.union([
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('window'), from: z.number(), to: z.number(), pixels: z.number() }),
  z.object({ type: z.literal('select'), record: z.number(), takesFocus: z.boolean() }),
  z.object({ type: z.literal('describe'), record: z.number() }),
  z.object({ type: z.literal('range'), from: z.number(), to: z.number() }),
]);
export type FromPage = z.infer<typeof FROM_PAGE>;
export const isValid = (message: unknown): boolean => FROM_PAGE.safeParse(message).success;
