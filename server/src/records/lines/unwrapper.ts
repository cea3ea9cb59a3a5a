import { hasEscapedBreaks, type Anchors } from '../../input/anchors';
import { Char } from '../../input/char';
import { readRow, type Columns } from '../../input/columns';
import { endOfFluentBitText, fluentBitHeadOf, startOfFluentBitText } from '../../input/fluent-bit';
import type { Layout } from '../../input/layout';
import { MAX_PAYLOAD_DEPTH, MAX_RECORD_BYTES } from '../../input/limits';
import { findLineStart, keysOf, type LineStart } from '../../input/line-start';
import { Raw, Rewritten } from '../../input/mapped';
import { streamNameIn, textAround, type Payload } from '../../input/payload';
import { endOfNamingPrefix, endOfRuntimePrefix, type Prefix } from '../../input/prefix';
import { sectionOf } from '../../input/sections';
import { detached, type Bytes } from '../../input/source';
import { streamKeysIn } from '../../input/stream-keys';
import { fields } from '../bindings/fields';
import { HashCache } from '../bindings/hash-cache';
import { codes, kernel, slots, textAt } from '../bindings/kernel';
import { Anchor, LINES, NONE, Slot } from '../kernel/memory';
import { Buffered, lineArea } from './buffered';
import { Escape, hasEscape, unescape } from './escapes';
import { JsonShapes } from './json-shapes';
import { Line, LineKind, type LineSink } from './line';
import { splitAtPrefixes } from './seams';
import { Templates, type Template } from './templates';

/** What the last anchored line taught about one level of quoting. */
class Level {
  readonly templates = new Templates();
  readonly payload = new Buffered();
  opener: Bytes | undefined;
  /** The keys of the logfmt wrapper that `opener` is from. A line with other keys is that program's own. */
  keys: Bytes = '';
  /** Docker ends each whole line's payload with a newline, so one without is a part. */
  endsLines = false;

  /** Notes a line that has this prefix and no quoted payload. */
  useUnquoted(template: Template | undefined): void {
    this.templates.use(template);
    this.opener = undefined;
  }
}

/** Docker splits a line into parts of this size. */
const DOCKER_PART_BYTES = 16 * 1024;
const PART_MARK_BYTES = 'stdout F '.length;

function joinNames(outer: Bytes, inner: Bytes): Bytes {
  return outer && inner ? `${outer} ${inner}` : outer || inner;
}

function unescaped(escape: Escape, text: Buffered, from: number, to: number): Buffered {
  return Buffered.of(unescape(text.keep(from, to), escape));
}

/**
 * Takes the wrappers off rows, outside in, and hands on the lines that the process wrote. It finds a wrapper
 * in a line's text, and remembers it as a template or a shape, so that the lines like it need no string.
 */
export class Unwrapper {
  /** No line was waiting for a further part when the current row began. */
  isBetweenLines = true;
  /** The stream that is inside a `key=<` value, whose lines may quote other logs. */
  valueStream: Bytes | undefined;

  private readonly isLineByLine: boolean;
  private readonly out = new Line();
  private readonly shapes: JsonShapes;
  /** The lines that were found to have no wrapper and to be no klog, by what they say beside their variables. */
  private readonly bareLines = new HashCache<LineStart>();
  private levels: Level[] = [];
  /** The lines that wait for a further part. A runtime splits stdout and stderr apart, so they wait apart. */
  private readonly parts = new Map<Bytes, { text: Rewritten; depth: number; stream: Bytes }>();
  /** The stream of the Fluent Bit record whose text has not ended on its line. */
  private openText: { depth: number; stream: Bytes } | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly anchors: Anchors,
    private readonly sink: Pick<LineSink, 'line' | 'takesLine' | 'beginSection' | 'release'>,
  ) {
    this.shapes = new JsonShapes(anchors);
    this.isLineByLine =
      !layout.columns && !layout.wrapWidth && !layout.entryStart && !layout.isEscaped && !layout.isRetyped;
  }

  /** A logfmt line is a wrapper or a program's own. This looks ahead to the first line with klog to see which. */
  learnWrappers(head: Bytes): void {
    const anchor = head.includes('level=') ? this.anchors.findKlog(head) : -1;
    if (anchor < 0) return;
    const ignore = (): undefined => undefined;
    const sink = { line: ignore, takesLine: (): boolean => false, beginSection: ignore, release: ignore };
    const scout = new Unwrapper(this.layout, this.anchors, sink);
    const start = this.layout.entryStart
      ? head.lastIndexOf(this.layout.entryStart, anchor)
      : head.lastIndexOf('\n', anchor) + 1;
    const row = head.slice(Math.max(0, start), (head.indexOf('\n', anchor) + 1 || head.length + 1) - 1);
    lineArea.freeFrom(LINES);
    const text = Buffered.of(new Raw(row, 0));
    scout.row(text, text.from, text.to, true);
    scout.flush();
    scout.levels.forEach(({ opener, keys }, depth) => keys && Object.assign(this.levelAt(depth), { opener, keys }));
  }

  row(chunk: Buffered, from: number, to: number, mayBeDecorated: boolean): void {
    this.isBetweenLines = this.parts.size === 0 && !this.openText;
    this.out.wrapperEdges = 0;
    if (!this.isLineByLine) this.exportedRow(chunk, from, to);
    else if (this.sink.takesLine(chunk, from, to)) return;
    else if (mayBeDecorated) this.decorated(chunk, from, to, 0, '');
    else this.line(chunk, from, to, 0, '');
  }

  /** Each row is a line, and the latest had no prefix. */
  get isUnprefixed(): boolean {
    return this.isLineByLine && this.levelAt(0).templates.latest === undefined;
  }

  /** The latest line had no wrapper of any kind, and none waits for a further part. */
  get allowsBatch(): boolean {
    const isWaiting = this.parts.size > 0 || this.openText !== undefined;
    return this.isUnprefixed && !isWaiting && !this.layout.newestFirst && this.levels[0].opener === undefined;
  }

  /** Hands on the lines whose last part never came. */
  flush(): void {
    const waiting = [...this.parts.values()];
    this.parts.clear();
    this.openText = undefined;
    this.isBetweenLines = false;
    this.out.wrapperEdges = 0;
    for (const { stream, text, depth } of waiting) this.joinedLine(text, depth, stream);
  }

  private levelAt(depth: number): Level {
    return (this.levels[depth] ??= new Level());
  }

  private exportedRow(chunk: Buffered, from: number, to: number): void {
    const { columns, wrapWidth, isEscaped, isRetyped } = this.layout;
    if (columns) this.tableRow(chunk, from, to, columns);
    else if (wrapWidth) this.lines(unescaped(Escape.HardWrap, chunk, from, to), 0, '');
    else if (isEscaped && hasEscapedBreaks(textAt(from, to), this.anchors)) this.escapedRow(chunk, from, to);
    else if (isRetyped) this.lines(unescaped(Escape.Typography, chunk, from, to), 0, '');
    else this.decorated(chunk, from, to, 0, '');
  }

  /** Python prints a string in single quotes. */
  private escapedRow(chunk: Buffered, from: number, to: number): void {
    const row = textAt(from, to);
    const start = row.lastIndexOf("'", this.anchors.findKlog(row)) + 1;
    const end = start > 0 && row.lastIndexOf("'") >= start ? row.lastIndexOf("'") : row.length;
    this.lines(new Buffered().unescape(chunk, from + start, from + end), 0, '');
  }

  private tableRow(chunk: Buffered, from: number, to: number, { delimiter, message, names, count }: Columns): void {
    const row = textAt(from, to);
    const { cells } = readRow(row, 0, delimiter);
    if (cells.length < count) return this.decorated(chunk, from, to, 1, '');
    const stream = names.map((index) => row.slice(cells[index].from, cells[index].to).trim()).join(' ');
    // An export that quotes nothing leaves the message's own delimiters as extra cells.
    const [first, last] = [cells[message], cells[message + cells.length - count]];
    this.out.addWrapper(from, from + first.from);
    this.out.addWrapper(from + last.to, to);
    if (first.quoted) this.lines(unescaped(Escape.DoubledQuote, chunk, from + first.from, from + first.to), 1, stream);
    else this.decorated(chunk, from + first.from, from + last.to, 1, stream);
  }

  private lines(text: Buffered, depth: number, stream: Bytes): void {
    const { wrapperEdges } = this.out;
    let { from } = text;
    do {
      const to = kernel.endOfLine(from, text.to);
      if (slots[Slot.MayBeDecorated] === 1) this.decorated(text, from, to, depth, stream);
      else this.line(text, from, to, depth, stream);
      this.out.wrapperEdges = wrapperEdges;
      from = to + 1;
    } while (from < text.to);
  }

  private decorated(text: Buffered, from: number, to: number, depth: number, stream: Bytes): void {
    const line = textAt(from, to);
    if (hasEscape(line, Escape.HiddenBreak))
      return this.lines(unescaped(Escape.HiddenBreak, text, from, to), depth, stream);
    if (!hasEscape(line, Escape.Decoration)) return this.line(text, from, to, depth, stream);
    const plain = unescaped(Escape.Decoration, text, from, to);
    this.line(plain, plain.from, plain.to, depth, stream);
  }

  private line(text: Buffered, from: number, end: number, depth: number, outer: Bytes): void {
    const to = end > from && codes[end - 1] === Char.Return ? end - 1 : end;
    const mayBeFluentBit = this.openText
      ? this.openText.depth === depth
      : codes[from] === Char.OpenBracket && codes[from + 1] >= Char.Zero && codes[from + 1] <= Char.Nine;
    if (mayBeFluentBit && depth < MAX_PAYLOAD_DEPTH && this.takesFluentBit(text, from, to, depth, outer)) return;
    const { templates } = this.levelAt(depth);
    const { latest } = templates;
    if (this.takesFamiliar(text, from, to, depth, outer, latest)) return;
    const other = templates.guess(from, to);
    if (other === latest || !this.takesFamiliar(text, from, to, depth, outer, other))
      this.unfamiliarLine(text, from, to, depth, outer);
  }

  private takesFluentBit(text: Buffered, from: number, to: number, depth: number, outer: Bytes): boolean {
    const line = textAt(from, to);
    const opened = startOfFluentBitText(line);
    const start = Math.max(0, opened);
    const closed = opened >= 0 || this.openText ? endOfFluentBitText(line, start) : -1;
    const end = closed < 0 ? line.length : closed;
    const wrapper = line.slice(0, start) + line.slice(end);
    const head = opened < 0 ? undefined : fluentBitHeadOf(wrapper);
    // The keys may stand on a later line, so they name the stream only where the tag does not.
    const keys = head && !head.container ? streamKeysIn(wrapper).map(([, value]) => value) : [];
    const stream = head ? joinNames(outer, [head.tag, ...keys].join(' ')) : this.openText?.stream;
    if (stream === undefined) return false;
    this.openText = closed < 0 ? { depth, stream } : undefined;
    if (end === 0) return true;
    // Old releases pass Docker's escapes on.
    if (line.endsWith('\\n', end)) {
      this.payload(text, from, from + start, from + end, to, depth, stream);
      return true;
    }
    this.out.addWrapper(from, from + start);
    this.out.addWrapper(from + end, to);
    const goesOn = /"(?:logtag|_p)"=>"P"/.test(wrapper);
    if (!this.isPart(text, from + start, from + end, stream, depth, wrapper, goesOn))
      this.line(text, from + start, from + end, depth + 1, stream);
    return true;
  }

  /** The fast path. Takes the line if it has this prefix, and klog or a known shape stands behind that. */
  private takesFamiliar(
    text: Buffered,
    from: number,
    to: number,
    depth: number,
    outer: Bytes,
    template?: Template,
  ): boolean {
    const start = template ? template.endIn(from, to) : from;
    if (start === NONE || start === to) return false;
    const stream = template ? joinNames(outer, template.prefix.name) : outer;
    const anchor = kernel.readAnchor(start, to);
    const isOfValue = codes[start] === Char.Tab && this.valueStream === stream;
    if (anchor === Anchor.None && !isOfValue) return this.takesInner(text, from, start, to, depth, stream, template);
    const level = this.levels[depth];
    if (template !== level.templates.latest) level.useUnquoted(template);
    // Nothing stands between the runtime's prefix and this klog, whatever stood there in an earlier line.
    const inner = template?.prefix.marksParts ? this.levels.at(depth + 1) : undefined;
    if (inner?.templates.latest) inner.useUnquoted(undefined);
    if (template) this.out.addWrapper(from, start);
    this.out.anchor = anchor;
    this.emit(text, start, to, isOfValue ? LineKind.Plain : LineKind.Klog, stream, depth, template?.prefix);
    return true;
  }

  /** The same for a text that is no klog: a further wrapper, or a JSON record. */
  private takesInner(
    text: Buffered,
    from: number,
    start: number,
    to: number,
    depth: number,
    stream: Bytes,
    template?: Template,
  ): boolean {
    const level = this.levels[depth];
    // A section's banner ends in `=`.
    if (depth === MAX_PAYLOAD_DEPTH || codes[to - 1] === Char.Equals) return false;
    if (template?.isKnownForm) {
      level.templates.use(template);
      this.underKnownPrefix(text, from, start, to, depth, stream, template.prefix.marksParts);
      return true;
    }
    const shape = codes[start] === Char.OpenBrace ? this.shapes.of(start, to) : undefined;
    if (shape?.isRecord(start, to)) {
      level.useUnquoted(template);
      if (template) this.out.addWrapper(from, start);
      this.emit(text, start, to, LineKind.OtherFormat, stream, depth, template?.prefix);
      return true;
    }
    if (!shape?.payload || template) return false;
    const { path, opener } = shape.payload;
    const member = fields.find(path);
    const [payload, end] = [fields.from(member), fields.to(member)];
    const isExpected = shape.isKnownWrapper || (!shape.isAnchored && level.opener === opener);
    if (!fields.isQuoted(member) || (!isExpected && kernel.anchorAt(payload, end) === Anchor.None)) return false;
    level.opener = opener;
    this.payload(text, from, payload, end, to, depth, joinNames(stream, shape.streamName));
    return true;
  }

  private unfamiliarLine(text: Buffered, from: number, to: number, depth: number, outer: Bytes): void {
    const line = textAt(from, to);
    const level = this.levels[depth];
    const { templates } = level;
    const latest = templates.latest?.prefix;
    const emit = (start: number, kind: LineKind, prefix: Prefix | undefined, name = prefix?.name ?? ''): void => {
      const at = Math.min(from + start, to);
      this.out.addWrapper(from, at);
      if (kind === LineKind.Klog) this.out.anchor = kernel.readAnchor(at, to);
      this.emit(text, at, to, kind, joinNames(outer, name), depth, prefix);
    };

    const value = latest && this.valueStream === joinNames(outer, latest.name) ? latest.endIn(line) : -1;
    if (line[value] === '\t') return emit(value, LineKind.Plain, latest);
    const title = depth === 0 ? sectionOf(line) : undefined;
    if (title !== undefined) return this.beginSection(title);
    const canNest = depth < MAX_PAYLOAD_DEPTH;
    const hash = canNest && level.opener === undefined ? kernel.hashBesideVariables(from, to, 0) : undefined;
    const bare = hash === undefined ? undefined : this.bareLines.get(hash);
    if (!bare && canNest && this.takesKnownPrefix(text, from, line, depth, outer)) return;

    const found = bare ?? findLineStart(line, this.anchors, level);
    const { start, kind, payload } = found;
    if (!bare && hash !== undefined && !payload && start <= 0 && kind !== 'klog') this.bareLines.set(hash, found);
    if (payload && canNest) return this.learnPayload(text, from, line, payload, depth, outer);
    if (start >= 0 && !payload) {
      templates.learn(line.slice(0, start));
      if (kind === 'klog' || line[start] === '{') level.opener = undefined;
      return emit(start, kind === 'klog' ? LineKind.Klog : LineKind.OtherFormat, templates.latest?.prefix);
    }
    const known = templates.prefixes.find(line);
    if (known) return emit(known.endIn(`${line} `), LineKind.Plain, known);
    // journalctl prints a record's later lines indented, without the prefix.
    const isBare = (latest ?? level.opener) !== undefined && !/^\s/.test(line);
    emit(0, isBare ? LineKind.Foreign : LineKind.Plain, undefined, latest?.name);
  }

  private beginSection(title: Bytes): void {
    this.flush();
    this.levels = [];
    this.valueStream = undefined;
    this.sink.beginSection(detached(title));
  }

  /** A container runtime's prefix, and one that names a writer, are known by their form, whatever they wrap. */
  private takesKnownPrefix(text: Buffered, from: number, line: Bytes, depth: number, outer: Bytes): boolean {
    const unlessQuoted = (end: number): number =>
      end < 0 || this.anchors.findKlog(line.slice(0, end)) >= 0 ? -1 : end;
    const runtimeEnd = unlessQuoted(endOfRuntimePrefix(line));
    const end = runtimeEnd >= 0 ? runtimeEnd : unlessQuoted(endOfNamingPrefix(line));
    // A flattened journal has further prefixes within its line, which `emit` splits at.
    if (end < 0 || (runtimeEnd < 0 && this.anchors.isKlogAt(line, end))) return false;
    const { templates } = this.levels[depth];
    templates.learn(`${line} `.slice(0, end));
    const stream = joinNames(outer, templates.latest?.prefix.name ?? '');
    this.underKnownPrefix(text, from, from + end, from + line.length, depth, stream, runtimeEnd >= 0);
    return true;
  }

  /** An empty line has lost the space that ends its prefix, so `start` may lie behind `to`. */
  private underKnownPrefix(
    text: Buffered,
    from: number,
    start: number,
    to: number,
    depth: number,
    stream: Bytes,
    marksParts: boolean,
  ): void {
    this.out.addWrapper(from, Math.min(start, to));
    if (!marksParts || !this.isMarkedPart(text, start, to, stream, depth))
      this.line(text, Math.min(start, to), to, depth + 1, stream);
  }

  private learnPayload(text: Buffered, from: number, line: Bytes, payload: Payload, depth: number, outer: Bytes): void {
    const level = this.levels[depth];
    const wrapper = textAround(line, payload);
    const [name, to] = [streamNameIn(wrapper), from + line.length];
    if (level.opener !== payload.opener) level.opener = payload.opener && detached(payload.opener);
    if (level.opener?.endsWith('="')) level.keys = keysOf(wrapper);
    else if (level.opener && line[0] === '{') this.shapes.of(from, to)?.learn(from + payload.from, level.opener, name);
    this.payload(text, from, from + payload.from, from + payload.to, to, depth, joinNames(outer, name));
  }

  /** The line from `from` to `to` holds quoted text from `start` to `end`. */
  private payload(
    text: Buffered,
    from: number,
    start: number,
    end: number,
    to: number,
    depth: number,
    stream: Bytes,
  ): void {
    const level = this.levels[depth];
    this.out.addWrapper(from, start);
    this.out.addWrapper(end, to);
    const inner = level.payload.unescape(text, start, end);
    const length = inner.to - inner.from;
    const endsLine = length > 0 && codes[inner.to - 1] === Char.Newline;
    const isSplit = level.endsLines ? length > 0 : length === DOCKER_PART_BYTES && level.opener === '"log":"';
    level.endsLines ||= endsLine && kernel.endOfLine(inner.from, inner.to) === inner.to - 1;
    const goesOn = isSplit && !endsLine;
    const isPart =
      (goesOn || this.parts.size > 0) &&
      this.isPart(inner, inner.from, inner.to, stream, depth, textAt(from, start) + textAt(end, to), goesOn);
    if (!isPart) this.lines(inner, depth + 1, stream);
  }

  private isMarkedPart(text: Buffered, start: number, to: number, stream: Bytes, depth: number): boolean {
    const goesOn = codes[start - 2] === Char.UpperP;
    if (!goesOn && this.parts.size === 0) return false;
    return this.isPart(text, Math.min(start, to), to, stream, depth, textAt(start - PART_MARK_BYTES, start), goesOn);
  }

  /** Takes the text if it is one part of a line that was split, and hands that line on with its last part. */
  private isPart(
    text: Buffered,
    from: number,
    to: number,
    stream: Bytes,
    depth: number,
    wrapper: Bytes,
    goesOn: boolean,
  ): boolean {
    const key = `${depth} ${wrapper.includes('stdout')} ${stream}`;
    if (!goesOn && !this.parts.has(key)) return false;
    const waiting = this.parts.get(key) ?? { text: new Rewritten(), depth: depth + 1, stream };
    if (waiting.text.text.length < MAX_RECORD_BYTES) waiting.text.copy(text.keep(from, to));
    this.parts.set(key, waiting);
    if (goesOn) return true;
    this.parts.delete(key);
    this.joinedLine(waiting.text, depth + 1, stream);
    return true;
  }

  /** Its parts may come from many chunks, so the memory for lines can fill up within one step. */
  private joinedLine(text: Rewritten, depth: number, stream: Bytes): void {
    const { top } = lineArea;
    this.lines(Buffered.of(text), depth, stream);
    if (!lineArea.isCrowded) return;
    this.sink.release();
    lineArea.freeFrom(top);
  }

  private emit(
    text: Buffered,
    from: number,
    end: number,
    kind: LineKind,
    stream: Bytes,
    depth: number,
    prefix?: Prefix,
  ): void {
    const { out } = this;
    if (prefix?.marksParts && depth < MAX_PAYLOAD_DEPTH && this.isMarkedPart(text, from, end, stream, depth)) return;
    let to = end;
    while (to > from && codes[to - 1] === Char.Space) to--;
    out.text = text;
    out.from = from;
    out.to = to;
    out.name = stream;
    if (prefix && kind === LineKind.Klog && splitAtPrefixes(out, prefix, this.sink)) return;
    if (codes[to - 1] === Char.Less && codes[to - 2] === Char.Equals) this.valueStream = stream;
    else if (kind !== LineKind.Plain) this.valueStream = undefined;
    this.sink.line(out, kind);
  }
}
