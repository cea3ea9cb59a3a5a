import { tableLines, wrapped } from '../base/text';
import { formatCount, printable } from '../base/words';
import type { Explanation } from '../service/operations/explain';
import { linesOf, page } from './lines';
import { clockNamer, fileNamer, placeText } from './places';

export function explanationText({ subjects, omitted, files }: Explanation, columns: number): string {
  const nameOf = fileNamer(files);
  const pages = subjects.map(({ paragraphs, records, omittedRecords, source }) => {
    const times = records.map(({ time }) => time);
    const clockOf = clockNamer(times, true);
    const rows = records.map((one) => [one.role, clockOf(one.time), placeText(one, nameOf), one.text].filter(Boolean));
    const lines = linesOf(tableLines(rows), omittedRecords > 0 && `and ${formatCount(omittedRecords)} more`);
    return page(
      ...paragraphs.map((text) => (/\n|[█░]/.test(text) ? text : wrapped(text, columns))),
      [records.length > 1 ? 'Its records:' : 'Its record:', lines.map((line) => `  ${line}`)],
      source,
    );
  });
  if (omitted > 0) pages.push(`Not shown: ${formatCount(omitted)} more by that name.\n`);
  return printable(pages.join('\n---\n\n'));
}
