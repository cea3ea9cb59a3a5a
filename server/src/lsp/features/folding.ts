import { type FoldingRange, FoldingRangeKind } from 'vscode-languageserver';
import { Kind } from '../../records/records';
import type { Doc } from '../doc';
import type { Requests } from '../protocol';
import { phasesIn } from './phases';
import { TraceBlock } from '../../records/klog/trace';

/** VS Code keeps 65,000 folds at most. */
const MAX_FOLDS = 65_000;
const MIN_REPEATS = 3;

function* nestedTraces(doc: Doc, record: number): Generator<[number, number]> {
  const placed = doc.place(record);
  const { items, count } = TraceBlock.of(placed.text);
  const lineOf = (item: number): number => placed.rangeOf(items[item].line, items[item].line).start.line;
  for (let first = 0; first < count; first++) {
    let last = first;
    while (last + 1 < count && items[last + 1].depth > items[first].depth) last++;
    if (last > first) yield [lineOf(first), lineOf(last)];
  }
}

/** The records whose lines lie among those of another, as when several pods write to one file. A fold would hide the other. */
function interleavedOf(doc: Doc, records: readonly number[]): Set<number> {
  const found = new Set<number>();
  if (doc.incident.streams.length < 2) return found;
  let furthest = { record: -1, line: -1 };
  for (const record of records) {
    const { start, end } = doc.extentOf(record);
    if (start.line <= furthest.line) found.add(furthest.record).add(record);
    if (end.line > furthest.line) furthest = { record, line: end.line };
  }
  return found;
}

/** Phases first, then whole records, then what lies inside them: past the limit the inner folds go. */
export function* foldingRanges(doc: Doc): Generator<number, FoldingRange[]> {
  const { kind, site, stream } = doc.incident.records;
  const records = doc.recordsIn();
  const interleaved = interleavedOf(doc, records);
  const [outer, whole, inner]: FoldingRange[][] = [[], [], []];
  const fold = (into: FoldingRange[], startLine: number, endLine: number, foldKind?: string): void => {
    if (endLine > startLine && into.length < MAX_FOLDS) into.push({ startLine, endLine, kind: foldKind });
  };
  const phases = [...phasesIn(doc, records).values()];
  const phaseStarts = new Set(phases.map(({ first }) => first));
  for (const { first, last, hasOthers } of phases)
    if (!hasOthers && !interleaved.has(last)) fold(outer, doc.extentOf(first).start.line, doc.extentOf(last).end.line);

  let repeats = { count: 0, startLine: 0, endLine: 0 };
  for (let i = 0; i <= records.length && whole.length < MAX_FOLDS; i++) {
    if (i % 256 === 0) yield i / records.length;
    const [record, previous] = [records[i], records[i - 1]];
    const isAlike = site[record] === site[previous] && stream[record] === stream[previous];
    const isRepeat = i > 0 && kind[record] !== Kind.Trace && isAlike && !phaseStarts.has(record);
    if (!isRepeat && repeats.count >= MIN_REPEATS) fold(inner, repeats.startLine, repeats.endLine);
    if (i === records.length) break;
    const { start, end } = doc.extentOf(record);
    repeats = {
      count: isRepeat ? repeats.count + 1 : 1,
      startLine: isRepeat ? repeats.startLine : start.line,
      endLine: end.line,
    };
    if (interleaved.has(record)) continue;
    // The editor's own commands fold and unfold all regions, so only Trace blocks are regions.
    fold(whole, start.line, end.line, kind[record] === Kind.Trace ? FoldingRangeKind.Region : undefined);
    if (kind[record] === Kind.Trace && end.line - start.line > 2)
      for (const lines of nestedTraces(doc, record)) fold(inner, ...lines);
  }
  // A line can start only one fold, and the record's wins.
  const taken = new Set(whole.map(({ startLine }) => startLine));
  const isFree = ({ startLine }: FoldingRange): boolean => !taken.has(startLine) && Boolean(taken.add(startLine));
  return [...outer.filter(isFree), ...whole, ...inner.filter(isFree)].slice(0, MAX_FOLDS);
}

export function whereTracesFold(doc: Doc): Requests['tracesFold'][1] {
  const { incident } = doc;
  const records = doc.recordsIn();
  const traces = records.filter((record) => incident.records.kind[record] === Kind.Trace);
  const interleaved = interleavedOf(doc, records);
  const hasLines = (record: number): boolean => doc.extentOf(record).end.line > doc.extentOf(record).start.line;
  if (!doc.isFlattened && traces.some(hasLines) && !traces.some((record) => interleaved.has(record))) return 'here';
  return traces.some((record) => incident.textOf(record).text.includes('\n')) ? 'in a clean view' : 'nowhere';
}
