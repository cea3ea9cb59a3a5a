// Trace blocks of 1.8 to today. Lines are found by their `Trace[id]: ` and depth by brackets, so a flattened
// block reads like an intact one. Each line is read from its end, because fields are not escaped.
import { DAY_MS, UNSET_MS } from '../../base/time';
import { Char } from '../../input/char';
import { isDigit, type Bytes, type Chunk, type LazyChunk, type Sliceable } from '../../input/source';
import { durationAt } from '../duration';
import { NONE } from '../kernel/memory';
import { clockAt } from './header';
import { ID_KEY, MARKER, MAX_DEPTH, MAX_ITEMS, TOTAL } from './syntax';

const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const LOWER_T = TOTAL.charCodeAt(1);
const DATE_WIDTH = '(23-Apr-2026 01:15:23.268) '.length;
const CLOCK_WIDTH = ' (01:15:23.268)'.length;
/** Whole milliseconds and separate readings of the clock disagree by this much. */
const ROUNDING_MS = 5;

/** A step, a nested trace, or the block itself. */
export class Item {
  isStep = false;
  depth = 0;
  /** Where its line begins, at `Trace[`. */
  line = 0;
  nameFrom = 0;
  nameTo = 0;
  fieldsFrom = 0;
  fieldsTo = 0;
  /** Since the block began. */
  startMs = UNSET_MS;
  ms = UNSET_MS;
}

/** The id after the `Trace[` at `at`, cut to what the engine holds without allocating. */
export function traceIdAt(codes: Uint8Array, at: number): number {
  let id = 0;
  for (let i = at + MARKER.length, code; isDigit((code = codes[i])); i++) id = (Math.imul(id, 10) + code) & 0x3fffffff;
  return id;
}

/** Whether a block starts here. False for its later lines. */
export function isTraceHeaderAt(codes: Uint8Array, at: number): boolean {
  if (codes[at] !== Char.UpperT || codes[at + MARKER.length - 1] !== Char.OpenBracket) return false;
  let end = at + MARKER.length;
  while (isDigit(codes[end])) end++;
  return (
    end > at + MARKER.length &&
    codes[end] === Char.CloseBracket &&
    codes[end + 1] === Char.Colon &&
    codes[end + 3] === Char.Quote
  );
}

export function endsBlock(codes: Uint8Array, to: number): boolean {
  return codes[to - 1] === Char.UpperD && codes[to - 3] === Char.UpperE && codes[to - 5] === Char.CloseBracket;
}

function trimmedEnd(codes: Uint8Array, from: number, end: number): number {
  let to = end;
  while (to > from && codes[to - 1] <= Char.Space) to--;
  return to;
}

function lastBefore(codes: Uint8Array, code: Char, from: number, end: number): number {
  let at = end - 1;
  while (at >= from && codes[at] !== code) at--;
  return at;
}

/** One instance is read into again and again, so that a scan allocates nothing for a block. */
export class TraceBlock {
  text: Bytes = '';
  codes: Uint8Array = new Uint8Array();
  readonly head = new Item();
  readonly items: Item[] = [];
  count = 0;
  idFrom = 0;
  idTo = 0;
  /** From END, else from the header. NaN when the block was cut before either. */
  totalMs = UNSET_MS;
  /** Where the header's total and the END line stand, or -1. */
  totalAt = 0;
  endLine = 0;
  /** The header's audit-id, or `NONE`. */
  auditFrom = 0;
  auditTo = 0;
  /** The kernel has just read it and left its hashes. `text`, the id, the date and all lines' places are then not set. */
  isFromKernel = false;
  /** Milliseconds since midnight. */
  startClock = 0;
  private source: Sliceable = '';
  private dateAt = 0;
  private depth = 0;
  private cursorMs = UNSET_MS;

  get name(): Bytes {
    return this.slice(this.head.nameFrom, this.head.nameTo);
  }

  slice(from: number, to: number): Bytes {
    return this.source.slice(from, to);
  }

  /** The start as the header gives it, the one place where a klog text shows the year. NaN if absent. */
  get startTime(): number {
    if (this.dateAt < 0) return NaN;
    const date = this.text.slice(this.dateAt, this.dateAt + 50);
    const old = /^\(started: (\S+) ([\d:]+(?:\.\d{1,3})?)/.exec(date);
    if (old) return Date.parse(`${old[1]}T${old[2]}Z`);
    return (
      Date.UTC(Number(date.slice(8, 12)), MONTHS.indexOf(date.slice(4, 7)) / 3, Number(date.slice(1, 3))) +
      this.startClock
    );
  }

  /** Empties the block. */
  begin({ text, codes }: LazyChunk): void {
    this.source = text;
    this.text = '';
    this.codes = codes;
    this.count = this.depth = this.cursorMs = 0;
    this.isFromKernel = false;
  }

  /** `from` must be at `Trace[id]: "`. */
  read(chunk: Chunk, from: number, to: number): this {
    const { codes } = chunk;
    this.begin(chunk);
    this.text = chunk.text;
    this.idFrom = from + MARKER.length;
    this.idTo = this.idFrom;
    while (isDigit(codes[this.idTo])) this.idTo++;
    this.endLine = -1;
    const width = this.idTo + 3 - from;
    const end = this.readEnd(from + width, trimmedEnd(codes, from, to), width);
    let next = this.nextLine(this.idTo + 1, end, width);
    this.readHead(from, from + width, trimmedEnd(codes, from, next));
    for (const closed = this.endLine; next < end && this.endLine === closed;) {
      const line = next;
      next = this.nextLine(line + width, end, width);
      this.readLine(line, line + width, trimmedEnd(codes, line, next));
    }
    this.head.ms = this.totalMs = Math.max(0, this.totalMs);
    return this;
  }

  /** Nearly every block ends in `[total] [total] END`. Returns where the lines before that end. */
  private readEnd(from: number, to: number, width: number): number {
    const { codes } = this;
    if (!endsBlock(codes, to)) return to;
    const second = lastBefore(codes, Char.OpenBracket, from, to - ' END'.length);
    // From 1.19 the two figures are the same, and so of the same length.
    const mirrored = 2 * second - to + ' END'.length - 1;
    const total = codes[mirrored] === Char.OpenBracket ? mirrored : lastBefore(codes, Char.OpenBracket, from, second);
    const line = total - width;
    this.totalMs = durationAt(codes, total + 1);
    if (line < from || codes[line] !== Char.UpperT || Number.isNaN(this.totalMs)) return to;
    return (this.endLine = line);
  }

  private nextLine(from: number, to: number, width: number): number {
    const { text, codes, idFrom, idTo } = this;
    for (let at = text.indexOf(']', from); at >= 0 && at < to; at = text.indexOf(']', at + 1)) {
      const line = at + 3 - width;
      const isMarker =
        codes[at + 1] === Char.Colon &&
        codes[line] === Char.UpperT &&
        codes[line + MARKER.length - 1] === Char.OpenBracket;
      if (
        isMarker &&
        line >= from &&
        codes[at - 1] === codes[idTo - 1] &&
        codes[line + MARKER.length] === codes[idFrom]
      )
        return line;
    }
    return to;
  }

  private readName(item: Item, quote: number, to: number): void {
    const { codes } = this;
    let close = quote + 1;
    while (close < to && codes[close] !== Char.Quote) close++;
    item.nameFrom = quote + 1;
    item.nameTo = close;
    item.fieldsFrom = item.nameTo + 2;
    item.fieldsTo = Math.max(to, item.fieldsFrom);
  }

  private readHead(line: number, from: number, to: number): void {
    const { text, codes, head } = this;
    let total = lastBefore(codes, Char.OpenParen, from, to - TOTAL.length);
    if (codes[total + TOTAL.length - 2] !== Char.Colon || codes[total + 1] !== LOWER_T) {
      const found = text.slice(from, to).lastIndexOf(TOTAL);
      total = found < 0 ? -1 : from + found;
    }
    this.totalAt = total < from ? -1 : total + TOTAL.length;
    if (this.endLine < 0) this.totalMs = total < from ? NaN : durationAt(codes, this.totalAt);
    const isShortDate = codes[total - DATE_WIDTH] === Char.OpenParen && codes[total - DATE_WIDTH + 3] === Char.Minus;
    this.dateAt = total < from ? -1 : isShortDate ? total - DATE_WIDTH : lastBefore(codes, Char.OpenParen, from, total);
    if (this.dateAt < from) this.dateAt = -1;
    this.startClock = isShortDate ? clockAt(codes, this.dateAt + 13) : -1;
    head.line = line;
    head.startMs = 0;
    this.readName(head, from, this.dateAt < 0 ? to : this.dateAt - 1);
    this.readAuditId();
  }

  private readAuditId(): void {
    const { fieldsFrom, fieldsTo } = this.head;
    const fields = this.text.slice(fieldsFrom, fieldsTo);
    const key = fields.indexOf(ID_KEY);
    const comma = fields.indexOf(',', key);
    this.auditFrom = key < 0 ? NONE : fieldsFrom + key + ID_KEY.length;
    this.auditTo = key < 0 ? NONE : comma < 0 ? fieldsTo : fieldsFrom + comma;
  }

  private readLine(line: number, after: number, to: number): void {
    const { codes } = this;
    let from = after;
    while (codes[from] === Char.Space) from++;
    if (from >= to) return;
    const isStep = codes[from] === Char.Minus;
    if (isStep || codes[from + 1] === Char.Quote) this.readItem(line, from + (isStep ? 3 : 1), to, isStep);
    else this.readOldStep(line, from, to);
  }

  /** `---"step" fields 12ms (clock)` or `["nested" fields 12ms (clock)`, and a `]` for each level that it closes. */
  private readItem(line: number, quote: number, end: number, isStep: boolean): void {
    const { codes, depth } = this;
    let to = end;
    while (codes[to - 1] === Char.CloseBracket) to--;
    this.depth = Math.max(0, Math.min(depth + (isStep ? 0 : 1), MAX_DEPTH) - (end - to));
    const hasClock = codes[to - 1] === Char.CloseParen && codes[to - CLOCK_WIDTH + 1] === Char.OpenParen;
    const duration = lastBefore(codes, Char.Space, quote, hasClock ? to - CLOCK_WIDTH : to);
    const ms = durationAt(codes, duration + 1);
    if (Number.isNaN(ms) || this.count === MAX_ITEMS) return;
    const item = this.addItem(isStep, depth, ms);
    item.line = line;
    this.readName(item, quote, duration);
    this.place(item, hasClock ? clockAt(codes, to - CLOCK_WIDTH + 2) : NaN);
  }

  /** Gives the latest item its start. A step prints the time of day at its end, and a nested trace at its start. */
  place(item: Item, msOfDay: number): void {
    const { isStep, ms } = item;
    const clock = msOfDay - this.startClock;
    const start = (clock < -ROUNDING_MS ? clock + DAY_MS : clock) - (isStep ? ms : 0);
    // In 1.19 to 1.21 the clocks are stuck at second 00. Nothing nests there, so steps follow each other.
    const fits = start >= -ROUNDING_MS && start + (isStep ? ms : 0) <= this.totalMs + ROUNDING_MS;
    item.startMs = fits ? Math.max(0, start) : this.cursorMs;
    if (isStep) this.cursorMs = item.startMs + item.ms;
  }

  /** `[since start] [since previous] name`: every step up to 1.18, and END in all versions. */
  private readOldStep(line: number, from: number, to: number): void {
    const { text, codes } = this;
    const second = text.indexOf('[', from + 1);
    const name = text.indexOf(']', second) + 2;
    const sinceStart = durationAt(codes, from + 1);
    if (second < 0 || name < 2 || name > to || Number.isNaN(sinceStart)) return;
    if (text.startsWith('END', name)) {
      this.totalMs = sinceStart;
      this.endLine = line;
    } else if (this.count < MAX_ITEMS) {
      const item = this.addItem(true, 0, durationAt(codes, second + 1) || 0);
      item.line = line;
      const fields = text.slice(name, to).search(/ [\w-]+:/);
      item.startMs = Math.max(0, sinceStart - item.ms);
      item.nameFrom = name;
      item.nameTo = fields < 0 ? to : name + fields;
      item.fieldsFrom = Math.min(item.nameTo + 1, to);
      item.fieldsTo = to;
    }
  }

  addItem(isStep: boolean, depth: number, ms: number): Item {
    if (this.count === this.items.length) this.items.push(new Item());
    const item = this.items[this.count++];
    item.isStep = isStep;
    item.depth = depth;
    item.ms = Math.max(0, ms);
    return item;
  }
}
