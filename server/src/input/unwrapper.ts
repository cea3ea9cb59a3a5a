import { findAnchor, hasEscapedBreaks, isPaddedHeaderAt, isTextAnchorAt, type OtherFormats } from './anchors';
import { Char } from './char';
import { readRow, type Columns } from './columns';
import { Escape, hasEscape, mayBeDecorated, unescape } from './escapes';
import type { Layout } from './layout';
import { MAX_PAYLOAD_DEPTH, MAX_RECORD_BYTES } from './limits';
import { findLineStart, keysOf } from './line-start';
import { Raw, Rewritten, type Mapped } from './mapped';
import { streamNameIn, textAround, type Payload } from './payload';
import { endOfJournalPrefix, endOfPrefix, endOfRuntimePrefix, Prefixes, type Prefix } from './prefix';
import { sectionOf } from './sections';
import { detached, type Bytes, type LazyChunk } from './source';

export enum LineKind {
  /** Starts with a klog header or `Trace[`. */
  Anchored,
  /** Starts with the anchor of another format, or is a JSON object that is a record. */
  OtherFormat,
  /** Has the wrappers of a stream, and may continue its record. */
  Plain,
  /** Lacks the wrappers that the klog around it has. */
  Foreign,
}

export interface LineSink {
  readonly formats: OtherFormats;
  /** `wrapper` is the text of the wrappers that were taken off. It may be empty for klog whose stream is not new. */
  line(mapped: Mapped, from: number, to: number, kind: LineKind, stream: Bytes, wrapper: Bytes): void;
  /** Sees each line as it stands in the file, and says whether it has taken it, as a line of a dump's objects. */
  takesLine(mapped: Raw, from: number, to: number): boolean;
  /** Another program's part of the file begins. The title is empty where one ends. */
  beginSection(title: Bytes): void;
  /** Takes ordinary records in bulk from the line at `from`. Gives where it stopped, and how many lines that was. */
  scanFast(
    chunk: LazyChunk,
    base: number,
    from: number,
    prefix: Prefix | undefined,
  ): { end: number; lines: number } | undefined;
  /** Whoever still needs the chunk's codes must copy them now. */
  release(chunk: Raw): void;
}

/** What the last anchored line taught about one level of quoting. */
class Level {
  readonly prefixes = new Prefixes();
  prefix: Prefix | undefined;
  opener: Bytes | undefined;
  /** The keys of the logfmt wrapper that `opener` is from. A line with other keys is that program's own. */
  keys: Bytes = '';
  /** Docker ends each whole line's payload with a newline, so one without is a part. */
  endsLines = false;
}

function newLevels(): Level[] {
  return Array.from({ length: MAX_PAYLOAD_DEPTH + 1 }, () => new Level());
}

/** Docker splits a line into parts of this size. */
const DOCKER_PART_BYTES = 16 * 1024;
const PID_COLUMN = 22;
/** A line is searched for others inside it if it has lost its padding, or is longer than this. */
const USUAL_LINE_BYTES = 1000;

function joinNames(outer: Bytes, inner: Bytes): Bytes {
  return outer && inner ? `${outer} ${inner}` : outer || inner;
}

/** A runtime splits stdout and stderr apart, so one's lines can lie between the other's parts. */
function partKey(stream: Bytes, depth: number, wrapper: Bytes): Bytes {
  return `${depth} ${wrapper.includes('stdout')} ${stream}`;
}

/** Takes the wrappers off rows, outside in, and hands on the lines that the process wrote. */
export class Unwrapper {
  /** No line was waiting for a further part when the current row began. */
  isBetweenLines = true;

  private readonly isLineByLine: boolean;
  private levels = newLevels();
  /** The text of the wrappers that have been taken off the current row. */
  private wrapper: Bytes = '';
  /** The lines that wait for a further part, by `partKey`. */
  private readonly parts = new Map<Bytes, { text: Rewritten; depth: number; stream: Bytes }>();
  /** The stream that is inside a `key=<` value, whose lines may quote other logs. */
  private valueStream: Bytes | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly sink: LineSink,
  ) {
    this.isLineByLine =
      !layout.columns && !layout.wrapWidth && !layout.entryStart && !layout.isEscaped && !layout.isRetyped;
  }

  /** A logfmt line is a wrapper or a program's own. The first line with klog shows which, for those before it too. */
  learnWrappers(head: Bytes): void {
    const anchor = head.includes('level=') ? findAnchor(head) : -1;
    if (anchor < 0) return;
    const ignore = (): undefined => undefined;
    const sink = {
      line: ignore,
      takesLine: (): boolean => false,
      beginSection: ignore,
      scanFast: ignore,
      release: ignore,
    };
    const scout = new Unwrapper(this.layout, { ...sink, formats: this.sink.formats });
    const start = this.layout.entryStart
      ? head.lastIndexOf(this.layout.entryStart, anchor)
      : head.lastIndexOf('\n', anchor) + 1;
    const row = head.slice(Math.max(0, start), (head.indexOf('\n', anchor) + 1 || head.length + 1) - 1);
    scout.row(new Raw(row, 0), 0, row.length, true);
    scout.flush();
    scout.levels.forEach(({ opener, keys }, depth) => keys && Object.assign(this.levels[depth], { opener, keys }));
  }

  row(mapped: Raw, from: number, to: number, isDecorated: boolean): void {
    this.isBetweenLines = this.parts.size === 0;
    this.wrapper = '';
    const { columns, wrapWidth, isEscaped, isRetyped } = this.layout;
    if (this.isLineByLine && this.sink.takesLine(mapped, from, to)) return;
    if (columns) this.tableRow(mapped, from, to, columns);
    else if (wrapWidth) this.lines(unescape(mapped, from, to, Escape.HardWrap), 0, '');
    else if (isEscaped && hasEscapedBreaks(mapped.text.slice(from, to))) this.escapedRow(mapped, from, to);
    else if (isRetyped) this.lines(unescape(mapped, from, to, Escape.Typography), 0, '');
    else if (isDecorated) this.decorated(mapped, from, to, 0, '');
    else this.line(mapped, from, to, 0, '');
  }

  /** While lines have one prefix or none, and no other wrapper, the sink can read them by itself. */
  scanFast(chunk: LazyChunk, base: number, from: number): ReturnType<LineSink['scanFast']> {
    const { prefix, opener } = this.levels[0];
    return this.isLineByLine && opener === undefined && this.parts.size === 0
      ? this.sink.scanFast(chunk, base, from, prefix)
      : undefined;
  }

  /** Hands on the lines whose last part never came. */
  flush(): void {
    const waiting = [...this.parts.values()];
    this.parts.clear();
    this.isBetweenLines = false;
    for (const { stream, text, depth } of waiting) this.lines(text, depth, stream);
  }

  /** Python prints a string in single quotes. */
  private escapedRow(mapped: Mapped, from: number, to: number): void {
    const row = mapped.text.slice(from, to);
    const start = row.lastIndexOf("'", findAnchor(row)) + 1;
    const end = start > 0 && row.lastIndexOf("'") >= start ? row.lastIndexOf("'") : row.length;
    this.lines(unescape(mapped, from + start, from + end, Escape.Backslash), 0, '');
  }

  private tableRow(mapped: Mapped, from: number, to: number, { delimiter, message, names, count }: Columns): void {
    const row = mapped.text.slice(from, to);
    const { cells } = readRow(row, 0, delimiter);
    if (cells.length < count) return this.decorated(mapped, from, to, 1, '');
    const stream = names.map((index) => row.slice(cells[index].from, cells[index].to).trim()).join(' ');
    // An export that quotes nothing leaves the message's own delimiters as extra cells.
    const [first, last] = [cells[message], cells[message + cells.length - count]];
    this.wrapper = row.slice(0, first.from) + row.slice(last.to);
    if (first.quoted) this.lines(unescape(mapped, from + first.from, from + first.to, Escape.DoubledQuote), 1, stream);
    else this.decorated(mapped, from + first.from, from + last.to, 1, stream);
  }

  private lines(mapped: Mapped, depth: number, stream: Bytes): void {
    const { text } = mapped;
    const isDecorated = mayBeDecorated(text);
    let from = 0;
    do {
      const to = (text.indexOf('\n', from) + 1 || text.length + 1) - 1;
      if (isDecorated) this.decorated(mapped, from, to, depth, stream);
      else this.line(mapped, from, to, depth, stream);
      from = to + 1;
    } while (from < text.length);
  }

  private decorated(mapped: Mapped, from: number, to: number, depth: number, stream: Bytes): void {
    const line = mapped.text.slice(from, to);
    if (hasEscape(line, Escape.HiddenBreak))
      return this.lines(unescape(mapped, from, to, Escape.HiddenBreak), depth, stream);
    if (!hasEscape(line, Escape.Decoration)) return this.line(mapped, from, to, depth, stream);
    const plain = unescape(mapped, from, to, Escape.Decoration);
    this.line(plain, 0, plain.text.length, depth, stream);
  }

  /** The common cases, which allocate nothing: the line looks like the one before it. */
  private line(mapped: Mapped, from: number, to: number, depth: number, outer: Bytes): void {
    const { text, codes } = mapped;
    const level = this.levels[depth];
    const { prefix } = level;
    const start = prefix ? endOfPrefix(prefix, text, from) : from;
    if (start >= 0 && start < to) {
      const stream = prefix ? joinNames(outer, prefix.name) : outer;
      if (this.valueStream === stream && codes[start] === Char.Tab) {
        return this.emit(mapped, start, to, LineKind.Plain, stream, depth, prefix);
      }
      if (isPaddedHeaderAt(codes, start) || isTextAnchorAt(text, start))
        return this.emit(mapped, start, to, LineKind.Anchored, stream, depth, prefix);
    }
    this.unfamiliarLine(mapped, from, to, depth, outer);
  }

  private unfamiliarLine(mapped: Mapped, from: number, to: number, depth: number, outer: Bytes): void {
    const line = mapped.text.slice(from, to);
    const level = this.levels[depth];
    const emit = (start: number, kind: LineKind, prefix: Prefix | undefined, name = prefix?.name ?? ''): void => {
      this.wrapper += line.slice(0, start);
      this.emit(mapped, Math.min(from + start, to), to, kind, joinNames(outer, name), depth, prefix);
    };
    const emitAnchored = (start: number, kind: LineKind): void => {
      level.prefix = start > 0 ? level.prefixes.learn(line.slice(0, start)) : undefined;
      if (kind === LineKind.Anchored || line[start] === '{') level.opener = undefined;
      emit(start, kind, level.prefix);
    };

    const title = depth === 0 ? sectionOf(line) : undefined;
    if (title !== undefined) return this.beginSection(title);
    const canNest = depth < MAX_PAYLOAD_DEPTH;
    if (canNest && this.takesKnownPrefix(mapped, from, line, depth, outer)) return;

    const { start, kind, payload } = findLineStart(line, this.sink.formats, level);
    if (payload && canNest) return this.payload(mapped, from, line, payload, depth, outer);
    if (start >= 0 && !payload) return emitAnchored(start, kind === 'klog' ? LineKind.Anchored : LineKind.OtherFormat);
    const known = level.prefixes.find(line);
    if (known) return emit(endOfPrefix(known, `${line} `, 0), LineKind.Plain, known);
    // journalctl prints a record's later lines indented, without the prefix.
    const isBare = (level.prefix ?? level.opener) !== undefined && !/^\s/.test(line);
    emit(0, isBare ? LineKind.Foreign : LineKind.Plain, undefined, level.prefix?.name);
  }

  private beginSection(title: Bytes): void {
    this.flush();
    this.levels = newLevels();
    this.valueStream = undefined;
    this.sink.beginSection(detached(title));
  }

  /** A container runtime's prefix and a journal's are known by their form, whatever they wrap. */
  private takesKnownPrefix(mapped: Mapped, from: number, line: Bytes, depth: number, outer: Bytes): boolean {
    const runtimeEnd = endOfRuntimePrefix(line);
    const end = runtimeEnd >= 0 ? runtimeEnd : endOfJournalPrefix(line);
    // A flattened journal has further prefixes within its line, which `emit` splits at.
    if (end < 0 || (runtimeEnd < 0 && isTextAnchorAt(line, end))) return false;
    const level = this.levels[depth];
    const text = `${line} `.slice(0, end);
    level.prefix = level.prefixes.learn(text);
    this.wrapper += text;
    const to = from + line.length;
    const [start, stream] = [Math.min(from + end, to), joinNames(outer, level.prefix?.name ?? '')];
    const isPart =
      runtimeEnd >= 0 &&
      this.isPart(mapped, start, to, stream, depth, text.slice(-'stdout F '.length), line[end - 2] === 'P');
    if (!isPart) this.line(mapped, start, to, depth + 1, stream);
    return true;
  }

  private payload(mapped: Mapped, from: number, line: Bytes, payload: Payload, depth: number, outer: Bytes): void {
    const level = this.levels[depth];
    const wrapper = textAround(line, payload);
    if (level.opener !== payload.opener) level.opener = payload.opener && detached(payload.opener);
    if (level.opener?.endsWith('="')) level.keys = keysOf(wrapper);
    this.wrapper += wrapper;
    const inner = unescape(mapped, from + payload.from, from + payload.to, Escape.Backslash);
    const { length } = inner.text;
    const stream = joinNames(outer, streamNameIn(wrapper));
    const endsLine = inner.text.endsWith('\n');
    const isSplit = level.endsLines ? length > 0 : length === DOCKER_PART_BYTES && level.opener === '"log":"';
    level.endsLines ||= endsLine && inner.text.indexOf('\n') === length - 1;
    if (!this.isPart(inner, 0, length, stream, depth, wrapper, isSplit && !endsLine))
      this.lines(inner, depth + 1, stream);
  }

  /** Takes the text if it is one part of a line that was split, and hands that line on with its last part. */
  private isPart(
    mapped: Mapped,
    from: number,
    to: number,
    stream: Bytes,
    depth: number,
    wrapper: Bytes,
    goesOn: boolean,
  ): boolean {
    if (!goesOn && this.parts.size === 0) return false;
    const key = partKey(stream, depth, wrapper);
    if (!goesOn && !this.parts.has(key)) return false;
    const waiting = this.parts.get(key) ?? { text: new Rewritten(), depth: depth + 1, stream };
    if (waiting.text.text.length < MAX_RECORD_BYTES)
      waiting.text.copy(mapped, from, goesOn && mapped.codes[to - 1] === Char.Return ? to - 1 : to);
    this.parts.set(key, waiting);
    if (goesOn) return true;
    this.parts.delete(key);
    this.lines(waiting.text, depth + 1, stream);
    return true;
  }

  private emit(
    mapped: Mapped,
    from: number,
    end: number,
    kind: LineKind,
    stream: Bytes,
    depth: number,
    prefix?: Prefix,
  ): void {
    const { text, codes } = mapped;

    let to = end > from && codes[end - 1] === Char.Return ? end - 1 : end;
    if (
      prefix?.marksParts &&
      depth < MAX_PAYLOAD_DEPTH &&
      this.isPart(mapped, from, to, stream, depth, text.slice(from - 'stdout F '.length, from), text[from - 2] === 'P')
    )
      return;
    if (
      prefix &&
      kind === LineKind.Anchored &&
      (codes[from + PID_COLUMN] !== Char.Space || to - from > USUAL_LINE_BYTES)
    ) {
      if (this.splitAtPrefixes(mapped, from, to, stream, prefix)) return;
    }
    while (to > from && codes[to - 1] === Char.Space) to--;
    if (codes[to - 1] === Char.Less && codes[to - 2] === Char.Equals) this.valueStream = stream;
    else if (kind !== LineKind.Plain) this.valueStream = undefined;
    this.sink.line(mapped, from, to, kind, stream, this.wrapper);
  }

  /** A flattened paste of prefixed lines has the prefix in the middle of its one line. */
  private splitAtPrefixes(mapped: Mapped, from: number, to: number, stream: Bytes, prefix: Prefix): boolean {
    const line = mapped.text.slice(from, to);
    if (findAnchor(line.slice(PID_COLUMN + 30).replace(/^.{0,40}?Trace\[/, '')) < 0) return false;
    const seams = /\S/.test(prefix.pattern.source)
      ? [...line.matchAll(new RegExp(` (?:${prefix.pattern.source})`, 'g'))]
      : [];
    const isPrefixed = seams.some((seam) => isTextAnchorAt(line, seam.index + seam[0].length));
    if (!isPrefixed && line[PID_COLUMN] === ' ') return false;
    let start = 0;
    for (const seam of [...(isPrefixed ? seams : []), undefined]) {
      const kind = isTextAnchorAt(line, start) ? LineKind.Anchored : LineKind.Plain;
      // Words that stand only before the first record are prose and name no stream.
      this.sink.line(mapped, from + start, seam ? from + seam.index : to, kind, isPrefixed ? stream : '', this.wrapper);
      if (seam) start = seam.index + seam[0].length;
    }
    return true;
  }
}
