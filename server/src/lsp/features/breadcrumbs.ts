import { SymbolKind, type DocumentSymbol } from 'vscode-languageserver';
import type { Run } from '../../analysis/runs/run';
import { nameOfRun } from '../../analysis/runs/summary';
import { Kind } from '../../records/records';
import type { Doc } from '../doc';
import { symbol } from './outline';
import { runOf } from './phases';

/** As many as a slice has records. */
const MAX_STRETCHES = 20_000;

/**
 * Breadcrumbs name the first symbol around the cursor, which in a merged view is the run that began first. These symbols
 * precede the outline, and name the right process for the other runs' lines. The manifest hides their kind in the Outline.
 */
export function breadcrumbSymbols(doc: Doc): DocumentSymbol[] {
  const { incident } = doc;
  const records = doc.recordsIn();
  const lasts = new Map(records.map((record, i) => [runOf(doc, record), i]));
  const begun = new Set<Run>();
  const stretches: { name: string; first: number; last: number }[] = [];
  for (const [i, record] of records.entries()) {
    const run = runOf(doc, record);
    if (run) begun.add(run);
    let [named] = begun;
    while (named && (lasts.get(named) ?? 0) < i && begun.delete(named)) [named] = begun;
    if (!named || named === run) continue;
    const isAudit = incident.records.kind[record] === Kind.Audit;
    const name = run ? nameOfRun(run) : isAudit ? 'Audit log' : incident.streamOf(record).label;
    const latest = stretches.at(-1);
    if (latest?.name === name && latest.last === records[i - 1]) latest.last = record;
    else if (stretches.push({ name, first: record, last: record }) === MAX_STRETCHES) break;
  }
  return stretches.map(({ name, first, last }) => symbol(doc, SymbolKind.Object, name, '', [first, last]));
}
