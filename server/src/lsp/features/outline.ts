import { SymbolKind, type DocumentSymbol } from 'vscode-languageserver';
import type { Run, RunPhase } from '../../analysis/runs/run';
import { bootOf, endingOf, nameOfRun } from '../../analysis/runs/summary';
import { addTo, groupBy, largest } from '../../base/lists';
import { firstWhere } from '../../base/search';
import { counted, duration, formatCount, listed } from '../../base/words';
import { filled } from '../../knowledge/template';
import { stallTitle } from '../../report/calls';
import { quoteOf } from '../../report/quote';
import { comparePositions, emptyRange, type Doc } from '../doc';
import { phaseLabelOf, phasesIn, runOf } from './phases';

const MAX_STALLS = 1000;
const MAX_ARRIVALS = 2000;
const MAX_NAMES = 30;

/** Sorts siblings, and ends each that has no children, such as a stall, before the next begins. */
function inSequence(siblings: DocumentSymbol[]): DocumentSymbol[] {
  siblings.sort((a, b) => comparePositions(a.range.start, b.range.start));
  return siblings.map((sibling, i) => {
    const next = siblings.at(i + 1)?.range.start;
    if (!next || sibling.children?.length || comparePositions(sibling.range.end, next) <= 0) return sibling;
    return { ...sibling, range: { ...sibling.range, end: next } };
  });
}

/** A symbol whose range covers its records and its children. */
export function symbol(
  doc: Doc,
  kind: SymbolKind,
  name: string,
  detail: string,
  records: number[],
  children: DocumentSymbol[] = [],
): DocumentSymbol {
  const extents = records.map((record) => doc.extentOf(record));
  const range = [...extents, ...children.map((child) => child.range)].reduce((all, { start, end }) => ({
    start: comparePositions(start, all.start) < 0 ? start : all.start,
    end: comparePositions(end, all.end) > 0 ? end : all.end,
  }));
  const selectionRange = emptyRange(extents.at(0)?.start ?? range.start);
  return { name: name.trim() || 'unnamed', detail, kind, range, selectionRange, children: inSequence(children) };
}

/**
 * The editor shows an outline unfolded, so all Services and API groups that arrive between two of `others` share one row.
 * It has their names, for Go to Symbol to find.
 */
function arrivalSymbols(doc: Doc, records: number[], others: DocumentSymbol[]): DocumentSymbol[] {
  const { incident } = doc;
  const isService = (record: number): boolean => incident.ruleOf(record).effect === 'service';
  const starts = others.map(({ range }) => range.start).sort(comparePositions);
  const othersBefore = (record: number): number =>
    firstWhere(starts.length, (i) => comparePositions(starts[i], doc.extentOf(record).start) > 0);
  return groupBy(records, othersBefore).map((arrivals) => {
    const kinds = groupBy(arrivals, isService).sort(([a], [b]) => Number(isService(b)) - Number(isService(a)));
    const nounOf = (record: number): string => (isService(record) ? 'Service' : 'API group');
    const counts = kinds.map((same) => counted(same.length, nounOf(same[0])));
    const what = arrivals.length > 1 ? `${counts.join(', ')}:` : nounOf(arrivals[0]);
    const names = kinds.flat().map((record) => incident.subjectOf(record));
    const kind = isService(kinds[0][0]) ? SymbolKind.Interface : SymbolKind.Package;
    return symbol(doc, kind, `${what} ${listed(names, MAX_NAMES)}`, doc.clockOf(arrivals[0]), arrivals);
  });
}

/** The stalls by phase. Those of an audit log have no phase. */
function stallSymbols(doc: Doc): Map<RunPhase | undefined, DocumentSymbol[]> {
  const { analysis } = doc;
  const { calls, incident, stalls } = analysis;
  const { firstCall, worstCall, lastCall } = stalls;
  const recordOf = (call: number): number | undefined => calls.recordsOf(call).find((record) => doc.has(record));
  const keyCallsOf = (stall: number): number[] => [firstCall[stall], worstCall[stall], lastCall[stall]];
  const phaseOf = (record: number): RunPhase | undefined => runOf(doc, record)?.phaseAt(record);
  const present = stalls.where((stall) => keyCallsOf(stall).some((call) => recordOf(call) !== undefined));
  const symbols = new Map<RunPhase | undefined, DocumentSymbol[]>();
  const cut = present.length > MAX_STALLS ? `, one of the worst ${formatCount(MAX_STALLS)}` : '';
  for (const stall of largest(present, MAX_STALLS, stalls.weightOf).sort((a, b) => a - b)) {
    const all = keyCallsOf(stall).flatMap((call) => recordOf(call) ?? []);
    const phase = phaseOf(all[0]);
    const records = all.filter((record) => phaseOf(record) === phase);
    const time = incident.clockOf(stalls.start[stall]) + cut;
    addTo(symbols, phase, symbol(doc, SymbolKind.Event, stallTitle(analysis, stall), time, records));
  }
  return symbols;
}

/** The milestones, the death and the arrivals of one phase, around its stalls. */
function eventSymbols(doc: Doc, run: Run, phase: RunPhase, stalls: DocumentSymbol[] = []): DocumentSymbol[] {
  const { incident } = doc;
  const isHere = (record: number): boolean => record >= 0 && run.phaseAt(record) === phase && doc.has(record);
  const at = (record: number, kind: SymbolKind, name = ''): DocumentSymbol =>
    symbol(doc, kind, name, doc.clockOf(record), [record]);
  const headlineOf = (record: number): string | undefined =>
    filled(incident.ruleOf(record).headline ?? '', { subject: incident.subjectOf(record) || ' ' });
  // The record that closes a bring-up begins "Running" if the log ends there.
  const milestones = run.phases.flatMap((each) => each.milestones).filter(isHere);
  const others = [...milestones.map((record) => at(record, SymbolKind.Key, headlineOf(record))), ...stalls];
  if (isHere(run.crash)) others.push(at(run.crash, SymbolKind.Null, `Died: ${quoteOf(incident, run.crash)}`));
  return [...others, ...arrivalSymbols(doc, run.arrivals.filter(isHere).slice(0, MAX_ARRIVALS), others)];
}

/** Every row's time is the log's clock. */
export function outline(doc: Doc): DocumentSymbol[] {
  const { incident } = doc;
  const stalls = stallSymbols(doc);
  const runs = groupBy(phasesIn(doc, doc.recordsIn()), ([, { run }]) => run).map((phases) => {
    const [[, { run }]] = phases;
    const children = phases.map(([phase, { first, last }]) => {
      const { start, end } = phase;
      const detail = `${incident.clockOf(start)}${end > start ? ` for ${duration(end - start)}` : ''}`;
      const events = eventSymbols(doc, run, phase, stalls.get(phase));
      return symbol(doc, SymbolKind.Namespace, phaseLabelOf(run, phase, first), detail, [first, last], events);
    });
    const name = [nameOfRun(run), bootOf(run)].filter(Boolean).join(', ');
    const detail = `${incident.clockOf(run.start)}, ${endingOf(incident, run)}`;
    return symbol(doc, SymbolKind.Module, name, detail, [], children);
  });
  return inSequence([...runs, ...(stalls.get(undefined) ?? [])]);
}
