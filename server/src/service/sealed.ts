// The last step of every answer: whatever text it holds is masked.
import { masked } from '../base/credentials';

/**
 * Values under these keys are not masked, since a program uses them to open a file or run a query. The user chose the
 * paths, and a query is shown only through `clip`.
 */
const KEPT = new Set(['file', 'files', 'path', 'uri', 'roots', 'movedTo', 'query', 'arguments']);

function* eachSealed(items: Iterable<unknown>): Generator<unknown> {
  for (const item of items) yield sealed(item);
}

/** A copy of plain data with no credential in it. A generator's items are masked as they are taken. */
export function sealed<T>(data: T): T {
  if (typeof data === 'string') return masked(data) as T;
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map(sealed) as T;
  if (Symbol.iterator in data) return eachSealed(data as Iterable<unknown>) as T;
  const copy = { ...data } as Record<string, unknown>;
  for (const key in copy) if (typeof copy[key] !== 'number' && !KEPT.has(key)) copy[key] = sealed(copy[key]);
  return copy as T;
}
