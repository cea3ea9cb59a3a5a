// What the operations that take a query share.
import { whyNoMatch } from '../../analysis/query/advice';
import { requireAnswerable } from '../../analysis/query/answerable';
import type { Test } from '../../analysis/query/keys';
import { parseQuery } from '../../analysis/query/query';
import { templatesOf } from '../../analysis/templates';
import { masked } from '../../base/credentials';
import type { AnalysisResult } from '../result';

/** A query may name a finding or a template. Those are long work, so they are found in steps first. */
export function* testOf(result: AnalysisResult, query: string): Generator<number, Test> {
  const parsed = parseQuery(query);
  if (query.includes('finding')) yield* result.judge();
  if (query.includes('template')) yield* templatesOf(result.analysis);
  return result.testOf(parsed);
}

/** The same for an answer that counts, which refuses a key that the logs cannot have. Undefined without a query. */
export function* checkedTestOf(
  result: AnalysisResult,
  where = '',
  isForTraces = false,
): Generator<number, Test | undefined> {
  if (!where) return undefined;
  const test = yield* testOf(result, where);
  yield* requireAnswerable(result.analysis, where, isForTraces);
  return test;
}

/** Why a query matches nothing. */
export function* hintOf({ analysis, recordsOfFinding }: AnalysisResult, query: string): Generator<number, string> {
  return masked(yield* whyNoMatch(analysis, recordsOfFinding, query));
}
