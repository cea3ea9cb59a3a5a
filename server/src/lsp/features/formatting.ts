// Gives a flattened log its line breaks, nesting and padding back. Only white space changes.
import type { TextEdit } from 'vscode-languageserver';
import { Format } from '../../records/records';
import type { SourceDoc } from '../doc';

export function* restoringEdits(doc: SourceDoc): Generator<number, TextEdit[]> {
  const { incident } = doc;
  const { bytes, index } = doc.source;
  const edits = new Map<number, TextEdit>();
  const replace = (from: number, to: number, newText: string): void => {
    const old = bytes.read(from, to);
    if (old !== newText && /^ +$/.test(old)) edits.set(from, { range: doc.rangeOf(from, to), newText });
  };
  const records = doc.recordsIn();
  let previousEnd = -1;
  for (const [i, record] of records.entries()) {
    if (i % 256 === 0) yield i / records.length;
    const local = doc.localOf(record) ?? 0;
    // A line break inside a quoted payload would break its wrapper.
    if (incident.records.format[record] !== Format.Klog || index.isEscaped(local)) continue;
    const [start, end] = index.extentOf(local);
    if (previousEnd >= 0 && start > previousEnd && !/[\r\n]/.test(bytes.read(previousEnd, start))) {
      replace(previousEnd, previousEnd + 1, '\n');
      // What lies between two records is another program's line, or the next record's prefix.
      if (index.streams.all[index.records.stream[local]].name !== '' || start === previousEnd + 1) previousEnd = start;
      else if (/^ [{[a-z]/.test(bytes.read(previousEnd, previousEnd + 2))) replace(start - 1, start, '\n');
    }
    previousEnd = end;
    const mapped = doc.mappedOf(record);
    for (const { 0: space, index: at } of mapped.text.matchAll(/\n| {2,}/g)) {
      const from = mapped.toSource(at, false);
      const to = mapped.toSource(at + space.length, true);
      // A break that the source has in front of a prefix is kept there.
      if (from === to && space === '\n') replace(from, from + 1, space);
      else if (to - from === 1) replace(from, to, space);
    }
  }
  return [...edits.values()];
}
