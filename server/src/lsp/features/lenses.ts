import type { CodeLens, Position } from 'vscode-languageserver';
import { largest } from '../../base/lists';
import { baseName, clip, counted, formatCount } from '../../base/words';
import { isJson } from '../../records/records';
import { stallTitle } from '../../report/calls';
import { emptyRange, originalOf, SourceDoc, TOP, type Doc } from '../doc';
import { nameOfUri } from '../inputs';
import { headlineOf } from '../notes';
import { isTail } from '../protocol';
import { ViewDoc } from '../view-doc';

/** Each is a node in the editor's page, and thousands freeze it. */
const MAX_STALL_LENSES = 500;

/** `$(name)` in a title would be drawn as an icon. */
function lens(at: Position, title: string, command: string, ...args: unknown[]): CodeLens {
  const text = title.replaceAll('$(', '$\u200b(');
  return { range: emptyRange(at), command: { title: text, command: `klogLens.${command}`, arguments: args } };
}

function sourceLenses(doc: SourceDoc, bundle: string | undefined): CodeLens[] {
  const [first] = doc.recordsIn({ start: TOP, end: { line: 50, character: 0 } });
  const { format } = doc.incident.records;

  const isWrapped =
    doc.isFlattened || first === undefined || doc.extentOf(first).start.character > 0 || isJson(format[first]);
  const offered = doc.context.offeredAuditLogs;
  const name = bundle && bundle !== doc.uri ? `${clip(baseName(nameOfUri(bundle)), 40)} ` : '';
  const merge = `Merge with the ${offered.length > 1 ? 'audit logs' : 'audit log'} beside it`;
  return [
    ...(bundle ? [lens(TOP, `Open ${name}as Incident`, 'openIncident', bundle)] : []),
    ...(isWrapped ? [lens(TOP, 'Open Clean View', 'openCleanView')] : []),
    ...(offered.length > 0 ? [lens(TOP, merge, 'merge', doc.uri, [doc.uri, ...offered])] : []),
  ];
}

function viewLenses(doc: ViewDoc): CodeLens[] {
  const { selection, slice, records, spec, incident } = doc;
  if (records.length === 0) return [];
  const [first, last] = [records[0], records[records.length - 1]];
  // A view is in the order of time, which in a dump is not that of the file.
  const ends = [-1, 1].flatMap((sign) => largest(records, 1, (record) => sign * incident.localOf(record)));
  const numbers = ends.flatMap(
    (record, i) =>
      originalOf(doc.context, record, i > 0 ? incident.textOf(record).text.length : 0)?.range.start.line ?? [],
  );
  const lines =
    selection.sources.size > 1 || numbers.length < 2
      ? ''
      : `, ${numbers[0] === numbers[1] ? 'line' : 'lines'} ${[...new Set(numbers)].map((line) => formatCount(line + 1)).join(' to ')} of ${clip(incident.labelOf(incident.sourceOf(first)))}`;
  const slices = isTail(spec) ? 1 : selection.slices;
  const what =
    slices > 1
      ? `Slice ${slice + 1} of ${formatCount(slices)}, from ${doc.clockOf(first)}`
      : counted(records.length, isTail(spec) ? 'latest record' : 'record');
  const next = (at: Position): CodeLens[] => (slice + 1 < slices ? [lens(at, 'Next slice', 'nextSlice')] : []);
  return [
    ...(slice > 0 ? [lens(TOP, 'Previous slice', 'previousSlice')] : []),
    ...(isTail(spec) && selection.hasEarlier ? [lens(TOP, 'Earlier records', 'previousSlice')] : []),
    ...next(TOP),
    lens(TOP, `${what}${lines}`, 'goToOriginal'),
    ...next({ line: doc.extentOf(last).end.line + 1, character: 0 }),
  ];
}

/** `bundle` is what to offer as an incident. */
export function codeLenses(doc: Doc, bundle?: string): CodeLens[] {
  const { analysis } = doc;
  const { calls, stalls } = analysis;
  // A new lens shifts the lines, which the editor reports as a scroll, and that would stop the following.
  const isMoving = doc instanceof ViewDoc && isTail(doc.spec);
  const present =
    doc.isFlattened || isMoving ? [] : stalls.where((stall) => doc.has(calls.record[stalls.firstCall[stall]]));
  return [
    lens(TOP, headlineOf(doc), 'showFindings'),
    ...(doc instanceof ViewDoc ? viewLenses(doc) : doc instanceof SourceDoc ? sourceLenses(doc, bundle) : []),
    ...largest(present, MAX_STALL_LENSES, stalls.weightOf)
      .sort((a, b) => stalls.firstCall[a] - stalls.firstCall[b])
      .map((stall) => {
        const { start } = doc.extentOf(calls.record[stalls.firstCall[stall]]);
        return lens(start, stallTitle(analysis, stall), 'goToRelatedCall', start);
      }),
  ];
}
