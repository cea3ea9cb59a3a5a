import { findAnchor, hasEscapedBreaks, isPaddedHeaderAt, isTextAnchorAt, jsonKindOf } from './anchors';
import { Char } from './char';
import { type Columns, readRow } from './columns';
import { Escape, hasEscape, mayBeDecorated, unescape } from './escapes';
import type { Layout } from './layout';
import { MAX_PAYLOAD_DEPTH, MAX_RECORD_BYTES } from './limits';
import { type Mapped, type Raw, Rewritten } from './mapped';
import { type Payload, payloadAfter, payloadAround, streamAround } from './payload';
import { endOfPrefix, endOfRuntimePrefix, type Prefix, Prefixes } from './prefix';
import { type Bytes, detached, type LazyChunk } from './source';

export enum LineKind {
  /** Starts with a klog header or `Trace[`. */
  Anchored,
  /** A JSON object that is a record. */
  Json,
  /** Has the wrappers of a stream, and may continue its record. */
  Plain,
  /** Lacks the wrappers that the klog around it has. */
  Foreign,
}

export interface LineSink {
  line(mapped: Mapped, from: number, to: number, kind: LineKind, stream: Bytes): void;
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
  /** Docker ends each whole line's payload with a newline, so one without is a part. */
  endsLines = false;
}

const PID_COLUMN = 22;
/** A line is searched for others inside it if it has lost its padding, or is longer than this. */
const USUAL_LINE_BYTES = 1000;

function joinNames(outer: Bytes, inner: Bytes): Bytes {
  return outer && inner ? `${outer} ${inner}` : outer || inner;
}

function partKey(stream: Bytes, depth: number): Bytes {
  return `${depth} ${stream}`;
}

/** Takes the wrappers off rows, outside in, and hands on the lines that the process wrote. */
export class Unwrapper {
  /** No line was waiting for a further part when the current row began. */
  isBetweenLines = true;

  private readonly isLineByLine: boolean;
  private readonly levels = Array.from({ length: MAX_PAYLOAD_DEPTH + 1 }, () => new Level());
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

  row(mapped: Raw, from: number, to: number, isDecorated: boolean): void {
    this.isBetweenLines = this.parts.size === 0;
    const { columns, wrapWidth, isEscaped, isRetyped } = this.layout;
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
    if (hasEscape(line, Escape.Syslog)) return this.lines(unescape(mapped, from, to, Escape.Syslog), depth, stream);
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
    const emit = (start: number, kind: LineKind, prefix: Prefix | undefined, name = prefix?.name ?? ''): void =>
      this.emit(mapped, Math.min(from + start, to), to, kind, joinNames(outer, name), depth, prefix);
    const emitAnchored = (start: number, kind: LineKind): void => {
      level.prefix = start > 0 ? level.prefixes.learn(line.slice(0, start)) : undefined;
      level.opener = undefined;
      emit(start, kind, level.prefix);
    };

    const runtimeEnd = depth < MAX_PAYLOAD_DEPTH ? endOfRuntimePrefix(line) : -1;
    if (runtimeEnd >= 0) {
      // What a container wrote may have wrappers of its own.
      const prefix = (level.prefix = level.prefixes.learn(`${line} `.slice(0, runtimeEnd)));
      const [start, stream] = [Math.min(from + runtimeEnd, to), joinNames(outer, prefix?.name ?? '')];
      if (!this.isPart(mapped, start, to, stream, depth, line[runtimeEnd - 2] === 'P'))
        this.line(mapped, start, to, depth + 1, stream);
      return;
    }
    const known = level.prefixes.find(line);
    const knownEnd = known ? endOfPrefix(known, `${line} `, 0) : 0;
    const anchor = findAnchor(line);
    const brace = line.search(/\{\s*"/);
    const isObject = brace >= 0 && (anchor < 0 || brace <= anchor) && !payloadAround(line, brace);
    if (isObject && jsonKindOf(line.slice(brace))) return emitAnchored(brace, LineKind.Json);

    const payload =
      anchor >= 0 ? payloadAround(line, anchor) : level.opener ? payloadAfter(line, level.opener) : undefined;
    if (payload && depth < MAX_PAYLOAD_DEPTH) return this.payload(mapped, from, line, payload, depth, outer);
    if (anchor >= 0 && !payload)
      return emitAnchored(anchor, isTextAnchorAt(line, anchor) ? LineKind.Anchored : LineKind.Plain);
    if (known) return emit(knownEnd, LineKind.Plain, known);
    // journalctl prints a record's later lines indented, without the prefix.
    const isBare = (level.prefix ?? level.opener) !== undefined && !/^\s/.test(line);
    emit(0, isBare ? LineKind.Foreign : LineKind.Plain, undefined, level.prefix?.name);
  }

  private payload(mapped: Mapped, from: number, line: Bytes, payload: Payload, depth: number, outer: Bytes): void {
    const level = this.levels[depth];
    if (level.opener !== payload.opener) level.opener = payload.opener && detached(payload.opener);
    const inner = unescape(mapped, from + payload.from, from + payload.to, Escape.Backslash);
    const stream = joinNames(outer, streamAround(line, payload));
    const endsLine = inner.text.endsWith('\n');
    const isPart = level.endsLines && !endsLine && inner.text !== '';
    level.endsLines ||= endsLine && inner.text.indexOf('\n') === inner.text.length - 1;
    if (!this.isPart(inner, 0, inner.text.length, stream, depth, isPart)) this.lines(inner, depth + 1, stream);
  }

  /** Takes the text if it is one part of a line that was split, and hands that line on with its last part. */
  private isPart(mapped: Mapped, from: number, to: number, stream: Bytes, depth: number, goesOn: boolean): boolean {
    if (!goesOn && (this.parts.size === 0 || !this.parts.has(partKey(stream, depth)))) return false;
    const key = partKey(stream, depth);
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
      this.isPart(mapped, from, to, stream, depth, text[from - 2] === 'P')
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
    this.sink.line(mapped, from, to, kind, stream);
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
      this.sink.line(mapped, from + start, seam ? from + seam.index : to, kind, isPrefixed ? stream : '');
      if (seam) start = seam.index + seam[0].length;
    }
    return true;
  }
}
