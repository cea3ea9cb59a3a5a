// klog in one column of a CSV or TSV export. A CSV library would give the values but not their offsets.
import type { Anchors } from './anchors';
import { Char } from './char';
import type { Bytes } from './source';
import { STREAM_KEY } from './stream-keys';

export interface Columns {
  delimiter: string;
  message: number;
  count: number;
  /** The columns that name a stream. */
  names: number[];
}

const SAMPLE_ROWS = 50;

export interface Cell {
  from: number;
  to: number;
  quoted: boolean;
}

function endOfQuoted(text: Bytes, from: number): number {
  let at = text.indexOf('"', from);
  while (at >= 0 && text.charCodeAt(at + 1) === Char.Quote) at = text.indexOf('"', at + 2);
  return at;
}

/** Reads the row at `from`. Its `end` is the line break after it, or -1 if the text stops first. */
export function readRow(text: Bytes, from: number, delimiter: string): { cells: Cell[]; end: number } {
  const cells: Cell[] = [];
  for (let at = from, lineEnd = -1; ;) {
    const quoted = text.charCodeAt(at) === Char.Quote;
    const closed = quoted ? endOfQuoted(text, at + 1) : at;
    if (closed < 0) return { cells: [...cells, { from: at + 1, to: text.length, quoted }], end: -1 };
    if (lineEnd < closed) lineEnd = (text.indexOf('\n', closed) + 1 || text.length + 1) - 1;
    const next = text.slice(closed, lineEnd).indexOf(delimiter);
    const to = next < 0 ? lineEnd : closed + next;
    cells.push(quoted ? { from: at + 1, to: closed, quoted } : { from: at, to, quoted });
    if (next < 0) return { cells, end: lineEnd < text.length ? lineEnd : -1 };
    at = to + 1;
  }
}

/** A table is recognised by klog text that starts a cell, under a row of titles, in quotes, or before a further cell. */
export function findColumns(head: Bytes, anchors: Anchors): Columns | undefined {
  if (/^\s*[[{]/.test(head)) return undefined;
  const hasQuotedRow = `\n${head}`.includes('\n"');
  // Klog that starts a file has no titles above it, so without quotes only a further cell could show a table.
  const signs = anchors.isKlogAt(head, 0) && !hasQuotedRow ? ['\t', '|'] : [',', ';', '\t', '|'];
  // Without its delimiter, a text can only be one column of quoted rows.
  for (const delimiter of signs.filter((sign) => head.includes(sign) || hasQuotedRow)) {
    const textOf = ({ from, to }: Cell): Bytes => head.slice(from, to).trim();
    // Other formats have commas, quotes and tabs of their own, so they count only as a whole quoted cell.
    const isWhole = ({ quoted, to }: Cell): boolean => quoted && `${delimiter}\r\n`.includes(head.charAt(to + 1));
    const holdsRecord = (cell: Cell): boolean =>
      anchors.findKlog(textOf(cell)) >= 0 || (isWhole(cell) && anchors.findOther(textOf(cell)) === 0);
    const [rows, logRows]: Cell[][][] = [[], []];
    for (let at = 0; at < head.length && logRows.length < SAMPLE_ROWS;) {
      while (head[at] === '\n') at++;
      const { cells, end } = readRow(head, at, delimiter);
      rows.push(cells);
      if (cells.some(holdsRecord)) logRows.push(cells);
      at = end < 0 ? head.length : end + 1;
    }
    if (logRows.length === 0) continue;
    const [message, count] = [logRows[0].findIndex(holdsRecord), logRows[0].length];
    const isTitles = (cells: Cell[]): boolean =>
      count > 1 &&
      cells.length === count &&
      // A sentence with a comma is no row of titles. Taking it for one would cut every line at its first comma.
      (message > 0 || cells.every(({ from }) => head[from] !== ' ')) &&
      cells.every((cell) => /^[@_A-Za-z][\w.@ ()[\]/-]{0,60}$/.test(textOf(cell)));
    const titles = rows.slice(0, rows.indexOf(logRows[0])).find(isTitles);
    const isQuoted = logRows.some((cells) => cells.length === count && cells[message].quoted);
    const isRegular = logRows.filter((cells) => cells.length === count).length >= logRows.length - 1;

    // One message may have a delimiter of its own, but different ones do not all have the same number.
    const siteOf = (cells: Cell[]): Bytes | undefined => /\S+\]/.exec(textOf(cells[message] ?? cells[0]))?.[0];
    const hasLaterCell =
      /[\t|]/.test(delimiter) && message < count - 1 && logRows.length > 3 && new Set(logRows.map(siteOf)).size > 1;
    if (!isRegular || !(titles ?? (isQuoted || hasLaterCell))) continue;
    if (count === 1 && delimiter !== '\t' && /"[;\t]|[;\t]"[IWEFT]/.test(head)) continue;
    const names = (titles ?? []).flatMap((cell, index) => (STREAM_KEY.test(textOf(cell)) ? [index] : []));
    return { delimiter, message, count, names };
  }
  return undefined;
}
