// How a file is cut into rows, and in which order they stand. Judged once, from where its records begin.
import { remembered } from '../base/cached';
import { earliest, findRecord, hasEscapedBreaks, type Anchors } from './anchors';
import { findColumns, type Columns } from './columns';
import { JOURNAL_PREFIX } from './prefix';
import { closingQuote } from './quotes';
import { firstBannerIn } from './sections';
import { columnsIn, type Bytes } from './source';

export interface Layout {
  columns?: Columns;
  /** In one JSON document, the text with which each entry begins. */
  entryStart?: Bytes;
  /** The width at which a terminal broke the lines. */
  wrapWidth?: number;
  /** The width at which a pager cut the lines off, or a mail program broke them between words. Neither can be undone. */
  damagedWidth?: number;
  /** No line is wider than a terminal, as in a paste that was wrapped between words. */
  isNarrow: boolean;
  /** Line breaks are written as `\n`, as a program prints a string. */
  isEscaped: boolean;
  /** A web page or a word processor has replaced the quotes. */
  isRetyped: boolean;
  newestFirst: boolean;
}

const MIN_WRAP_WIDTH = 60;
const LONGEST_WORD = 30;
const WIDEST_TERMINAL = 133;
const KUBERNETES_LIST = /^\s*(?:\{\s*"(?:kind|apiVersion|selfLink|metadata)"|\[\s*\{\s*"metadata"): /;
const RETYPED_QUOTE = /(?:\.go:\d+\]|Trace\[\d+\]:) (?:&quot;|&#34;|\xe2\x80\x9c)/;

/** The entry is the innermost array element, or else the top-level value, around the first record. */
function findEntryStart(head: Bytes, anchors: Anchors): Bytes | undefined {
  if (!/^\s*(?:\{\s*"|\[\s*[{["])/.test(head)) return undefined;
  const record = findRecord(head, anchors);
  // A dump's lists are no export, though a pod's last message in them may quote its log.
  if (KUBERNETES_LIST.test(head.slice(0, 2000)) && !head.includes('"auditID"')) return undefined;
  const open: number[] = [];
  for (let at = 0; at < record; at++) {
    if (head[at] === '"') at = closingQuote(head, at + 1);
    else if ('{['.includes(head[at])) open.push(at);
    else if ('}]'.includes(head[at])) open.pop();
  }
  if (head[record] === '{' && !/["\\]/.test(head[record - 1] ?? '') && head[record + 1] === '"') open.push(record);
  if (open.length === 0) return undefined;
  const element = open.findLastIndex((_, i) => i > 0 && head[open[i - 1]] === '[');
  const depth = Math.max(0, element);
  const entry = open[depth];
  const line = head.slice(head.lastIndexOf('\n', entry) + 1, entry + 1);
  if (/^\r?\n/.test(head.slice(entry + 1, entry + 3))) return /^\s*.$/.test(line) ? `\n${line}` : undefined;
  return depth === 0 ? undefined : /^(?:\{ ?"[^"]*"|\[ ?")/.exec(head.slice(entry, entry + 80))?.[0];
}

/** Whether a line ends inside a quoted value. */
function hasOpenQuote(line: Bytes): boolean {
  return (line.replace(/\\./g, '').split('"').length & 1) === 0;
}

/**
 * The wrap width of a paste that is too short for statistics. A widest line counts as wrapped if it holds one record
 * together with the next, and either that is as wide or the line ends inside a quoted value.
 */
function widthOfShortPaste(
  lines: Bytes[],
  widths: number[],
  anchors: Anchors,
  isAnchored: (line: number) => boolean,
): number | undefined {
  const width = widths.reduce((a, b) => Math.max(a, b), 0);
  const startsWrap = (line: Bytes, i: number): boolean =>
    widths[i] === width &&
    Boolean(lines[i + 1]) &&
    !isAnchored(i + 1) &&
    !JOURNAL_PREFIX.test(lines[i + 1]) &&
    anchors.findKlog(line + lines[i + 1]) >= 0 &&
    (widths[i + 1] === width || (hasOpenQuote(line) && !/^\s/.test(lines[i + 1])));
  const isBrokenEarly = (line: Bytes, i: number): boolean =>
    widths[i] < width && widths[i] > width - LONGEST_WORD && hasOpenQuote(line) && isAnchored(i);
  return width >= MIN_WRAP_WIDTH && lines.some(startsWrap) && !lines.some(isBrokenEarly) ? width : undefined;
}

/** Wrapped or cut lines all have one width, and no klog line is longer. After a wrapped one, no new record begins. */
function findWidths(head: Bytes, lines: Bytes[], anchors: Anchors): Pick<Layout, 'wrapWidth' | 'damagedWidth'> {
  const widths = lines.map((line) => columnsIn(line, 0, line.length));
  const isAnchored = remembered((i) => anchors.findKlog(lines[i]) >= 0);
  const wrapWidth = widthOfShortPaste(lines, widths, anchors, isAnchored);
  if (wrapWidth) return { wrapWidth };
  if (anchors.findKlog(head) < 0) return {};
  const width = widths.reduce((most, next, i) => (next > most && isAnchored(i) ? next : most), 0);
  if (width < MIN_WRAP_WIDTH) return {};
  const reaching = (least: number): number[] =>
    [...widths.keys()].filter((i) => widths[i] >= least && widths[i] <= width && lines[i + 1]);
  if (reaching(width - LONGEST_WORD).length < 2) return {};

  const goesOn = (i: number): boolean =>
    !isAnchored(i + 1) &&
    anchors.findOther(lines[i + 1]) !== 0 &&
    !/^\t|^\[(?:[-+]\]|[a-z][a-z/-]+\] [A-Z])/.test(lines[i + 1]);
  const endings = (rows: number[]): number => new Set(rows.map((i) => lines[i].slice(-20).replace(/\d/g, '0'))).size;
  const full = reaching(width);
  const broken = full.filter(goesOn);
  const brokenEarly = reaching(width - LONGEST_WORD).filter((i) => widths[i] < width && isAnchored(i) && goesOn(i));

  const isCommon = (rows: number[]): boolean =>
    endings(rows) >= 4 && rows.length * 10 > lines.filter((_, i) => isAnchored(i)).length;
  if (isCommon(brokenEarly) && brokenEarly.length > broken.length) return { damagedWidth: width };
  if (endings(broken) >= 2 && broken.length * 2 > full.length) return { wrapWidth: width };
  const siteOf = (i: number): Bytes | undefined => /\w\.go:\d+\]/.exec(lines[i])?.[0];
  return isCommon(full) && new Set(full.map(siteOf)).size >= 3 ? { damagedWidth: width } : {};
}

/** The timestamps of logs without klog headers: in JSON, in logfmt or at a line's start, and a journal's. */
const CLOCKS = [
  /"ts\\*": ?(\d{10}[\d.]*)/g,
  /"(?:stageTimestamp|timestamp|ts)\\*": ?\\*"(\d{4}-[\d:T.-]{1,21})/g,
  /(?:^|\btime=")(\d{4}[-/]\d\d[-/]\d\d[T ][\d:.]{8,18})/gm,
  /^([A-Z][a-z]{2} [ \d]\d [\d:.]{8,15}) /gm,
];

function isNewestFirst(head: Bytes, hasWholeRecordsInRows: boolean, anchors: Anchors): boolean {
  // A store sorts by milliseconds, and leaves the lines of one in any order.
  let times = anchors.headersIn(head).map((at) => head.slice(at + 1, at + 18));
  for (const clock of CLOCKS) if (times.length === 0) times = Array.from(head.matchAll(clock), (found) => found[1]);
  const falling = times.filter((time, i) => i > 0 && time < times[i - 1]).length;
  const rising = times.filter((time, i) => i > 0 && time > times[i - 1]).length;
  if (falling < 2 || falling <= 2 * rising) return false;
  const hasForwardBlock = /(Trace\[\d+\]: )"[^\n]{0,2000}\n[^\n]{0,300}\1/.test(head);
  return hasWholeRecordsInRows || !hasForwardBlock;
}

export function findLayout(head: Bytes, anchors: Anchors): Layout {
  const isSectioned = firstBannerIn(head) >= 0;
  const columns = isSectioned ? undefined : findColumns(head, anchors);
  const entryStart = columns ? undefined : findEntryStart(head, anchors);
  const isExport = Boolean(columns ?? entryStart);
  const lines = head.replaceAll('\r\n', '\n').split('\n');
  return {
    columns,
    entryStart,
    ...(isExport || KUBERNETES_LIST.test(head) ? {} : findWidths(head, lines, anchors)),
    isEscaped: !isExport && !isSectioned && lines.some((line) => hasEscapedBreaks(line, anchors)),
    isNarrow: !isSectioned && lines.every(({ length }) => length <= WIDEST_TERMINAL),
    isRetyped: RETYPED_QUOTE.test(head),
    newestFirst: !isSectioned && isNewestFirst(head, isExport, anchors),
  };
}

/** A table's titles, and the start of a line that was wrapped within its header, stand within so many lines of a record. */
const LEADING_LINES = 3;

/**
 * Where the log begins in a text that may begin with notes, or -1 if it has no record. Notes are read as they stand,
 * and say nothing of the layout.
 */
export function startOfLog(text: Bytes, anchors: Anchors): number {
  const klog = anchors.findKlog(text);
  if (klog === 0) return 0;
  const before = klog < 0 ? text : text.slice(0, klog);
  const record = earliest(klog, findRecord(before, anchors), before.search(JOURNAL_PREFIX), firstBannerIn(before));
  if (record < 0) return -1;
  const above = (line: number): number => (line > 1 ? text.lastIndexOf('\n', line - 2) + 1 : 0);
  let start = text.lastIndexOf('\n', record) + 1;
  // A JSON document begins at the last line that is not indented.
  while (start > 0 && /[ \t]/.test(text[start])) start = above(start);
  if (/^(?:\{|\[\s*[{["])/.test(text.slice(start, start + 100)))
    return text[above(start)] === '[' ? above(start) : start;
  for (let lines = 0; lines < LEADING_LINES; lines++) start = above(start);
  return start;
}
