import { Char } from '../input/char';
import type { Layout } from '../input/layout';
import type { Mapped } from '../input/mapped';
import { LAST_START, opensLastStart } from '../input/sections';
import type { Bytes } from '../input/source';
import { Batch } from './batch';
import { codes, kernel, slots } from './bindings/kernel';
import { isShellPrompt } from './console/prompt';
import { ConsoleReader } from './console/reader';
import { EntryAssembler } from './entry-assembler';
import { isForeign } from './foreign';
import { Anchor, Slot } from './kernel/memory';
import { endsOldAccess, isAccessAt } from './klog/access';
import { beforeNextHeader, beforeUnheadedLine } from './klog/flattened';
import { Header, SiteIds } from './klog/header';
import { LineText } from './line-format';
import type { Buffered } from './lines/buffered';
import { Line, LineKind, type LineSink, type Stretch } from './lines/line';
import { isClosing, PendingQueue, type PendingRecordSink } from './pending-queue';
import type { PendingRecord } from './pending-record';
import type { RecordIndex } from './record-index';
import type { RecordSink } from './record-sink';
import { Format, Kind, Severity } from './records';
import { ListReader } from './state/lists';
import { StreamTracker } from './stream-tracker';

const MAX_EARLY_LINES = 200;

/** Of the formats with an anchor, only a tool's begins with a bracket and a small letter. */
function beginsAsTool({ from }: Line): boolean {
  return codes[from] === Char.OpenBracket && codes[from + 1] >= Char.LowerA;
}

/** Groups lines into records, across interleaved streams. It reads klog text, and hands other lines on. */
export class Assembler implements LineSink {
  readonly streams: StreamTracker;
  /** See `Layout`. */
  private isNarrow = false;
  /** minikube's latest record has begun to quote a command's output. A paste of its log has no title to show that. */
  private isQuoting = false;
  private readonly queue: PendingQueue;
  private readonly entries: EntryAssembler;
  private readonly lists: ListReader;
  private readonly console: ConsoleReader;
  private readonly header = new Header();
  private readonly continuation = new Line();
  private readonly sites: SiteIds;
  private readonly batch: Batch;
  /** Trace lines that came before their header, as they do in an export sorted newest first. */
  private readonly early: { id: number; lines: Mapped[] } = { id: -1, lines: [] };

  constructor(
    private readonly index: RecordIndex,
    sink: PendingRecordSink,
    recordSink: RecordSink,
  ) {
    this.streams = new StreamTracker(index);
    this.queue = new PendingQueue(index, sink);
    this.entries = new EntryAssembler(index, this.queue, this.streams);
    this.sites = new SiteIds(index.sites);
    this.batch = new Batch(index, this.streams, this.sites, recordSink);
    this.lists = new ListReader(index.state, this.entries);
    this.console = new ConsoleReader(index, this.queue, this.streams, this.entries);
  }

  /** It holds lines that are in no record yet, or state on which later lines depend. */
  get isHolding(): boolean {
    return this.early.lines.length > 0 || this.lists.isOpen || this.console.isOpen || this.isQuoting;
  }

  takesLine(chunk: Buffered, from: number, to: number): boolean {
    return this.lists.takes(chunk, from, to);
  }

  takeContinuation(chunk: Buffered, from: number, to: number, isInValue: boolean): number {
    const { queue, continuation } = this;
    const pending = queue.length > 0 ? queue.at(queue.length - 1) : undefined;
    if (!pending || pending.isComplete || pending.from > from || pending.to !== to) return to;
    if (isInValue === (pending.kind === Kind.Trace)) return to;
    continuation.text = chunk;
    continuation.from = to + 1;
    continuation.to = kernel.endOfContinuation(to, chunk.to, pending.traceId);
    if (continuation.to === to) return to;
    pending.append(continuation);
    pending.isComplete = !isInValue && kernel.endsBlock(continuation.to) === 1;
    return continuation.to;
  }

  takeBatch(chunk: Buffered, from: number): Stretch | undefined {
    const { queue, batch } = this;
    if (this.isHolding || this.streams.section === LAST_START || !queue.endsAtNextRecord || !batch.read(from, chunk.to))
      return undefined;
    queue.flush();
    batch.add(chunk);
    return batch;
  }

  beginLog({ isNarrow, damagedWidth }: Layout): void {
    this.isNarrow = isNarrow;
    if (damagedWidth) this.index.skipped.note('cutLines', 0);
  }

  beginSection(title: Bytes): void {
    this.flush();
    this.streams.section = title;
  }

  line(line: Line, kind: LineKind): void {
    if ((this.isQuoting || this.streams.section === LAST_START) && this.takesQuoted(line, kind)) return;
    this.isQuoting = false;
    const isBare = kind === LineKind.OtherFormat ? beginsAsTool(line) : kind !== LineKind.Klog;
    if (isBare) return this.bareLine(line, kind === LineKind.Foreign ? kind : LineKind.Plain);
    if (this.console.isOpen) {
      if (this.console.takesQuoted(line)) return;
      // Facts may have been made since the kernel read this line.
      if (kind === LineKind.Klog) kernel.readAnchor(line.from, line.to);
    }
    if (kind === LineKind.OtherFormat) this.entries.anchored(line);
    else if (line.anchor === Anchor.Header) this.headerLine(line);
    else this.traceLine(line, slots[Slot.TraceId]);
  }

  release(): void {
    this.queue.keep();
  }

  flush(): void {
    this.isQuoting = false;
    this.lists.close();
    this.console.close();
    this.queue.flush();
    this.dropEarlyLines();
  }

  /** Whatever stands between two of a tool's own headers is output that it quotes. */
  private takesQuoted(line: Line, kind: LineKind): boolean {
    const { queue, index } = this;
    const open = queue.length > 0 ? queue.at(queue.length - 1) : undefined;
    if (!open || open.isComplete) return false;
    const isHeader = kind === LineKind.Klog && line.anchor === Anchor.Header;
    const { pid } = index.streams.all[index.records.stream[open.record]];
    if (isHeader && (this.header.take(line.from).pid === pid || !open.hasMoreLines)) return false;
    if (this.isQuoting && isShellPrompt(new LineText(line.from, line.to).text)) return false;
    if (line.to > line.from) open.append(line);
    return true;
  }

  /** In a flattened log the line goes on with further records, and with other lines between them. */
  private headerLine(line: Line): void {
    const end = line.to;
    for (;;) {
      const header = this.header.take(line.from);
      const next = beforeNextHeader(header, end);
      line.to = header.isSqueezed ? beforeUnheadedLine(header.siteTo, next) : next;
      let { to } = line;
      this.open(line, header);
      while (to < next) {
        line.from = to + 1;
        line.to = to = beforeUnheadedLine(line.from, next);
        this.line(line, codes[line.from] === Char.OpenBrace ? LineKind.OtherFormat : LineKind.Plain);
      }
      if (next === end) return;
      kernel.readAnchor((line.from = next + Number(codes[next] === Char.Space)), end);
    }
  }

  private open(line: Line, header: Header): void {
    const { records, clock } = this.index;
    const { severity, siteTo, traceId } = header;
    const pending = this.queue.open(line, this.streams.ofKlog(line, header.pid, header), clock.timeOf(header));
    const message = Math.min(siteTo + 2, line.to);
    pending.headerBytes = message - line.from;
    records.severity[pending.record] = severity;
    records.site[pending.record] = this.sites.of(header);
    if (traceId >= 0) this.beginTrace(pending, traceId);
    else if (severity === Severity.Info && isAccessAt(message, line.to)) pending.kind = Kind.Access;
  }

  private beginTrace(pending: PendingRecord, id: number): void {
    pending.kind = Kind.Trace;
    pending.traceId = id;
    pending.isComplete = kernel.endsBlock(pending.to) === 1;
    if (this.early.id !== id) return;
    for (const line of this.early.lines.splice(0).reverse()) {
      pending.appendKept(line);
      pending.isComplete = line.text.endsWith('] END');
    }
  }

  private traceLine(line: Line, id: number): void {
    for (let back = this.queue.length - 1; back >= 0; back--) {
      const pending = this.queue.at(back);
      if (pending.traceId !== id || pending.isComplete) continue;
      pending.append(line);
      pending.isComplete = kernel.endsBlock(line.to) === 1;
      return;
    }
    if (line.anchor === Anchor.TraceStart) return this.beginTrace(this.openHeaderless(line), id);
    if (this.early.id !== id || this.early.lines.length === MAX_EARLY_LINES) this.dropEarlyLines();
    this.early.id = id;
    this.early.lines.push(line.text.keep(line.from, line.to));
  }

  /** Such a block gets its time from its own start and total, once it is whole. */
  private openHeaderless(line: Line): PendingRecord {
    const { records, clock } = this.index;
    const latest = this.queue.latestOf(line.name)?.record;
    const stream = latest === undefined ? this.streams.ofKlog(line, 0) : records.stream[latest];
    const pending = this.queue.open(line, stream, clock.timeOfRecord(latest ?? records.length - 1));
    pending.hasHeader = false;
    return pending;
  }

  private dropEarlyLines(): void {
    for (const line of this.early.lines.splice(0)) this.index.skipped.note('orphanLines', line.toSource(0, false));
  }

  private bareLine(line: Line, kind: LineKind): void {
    const { from, to } = line;
    const latest = this.queue.latestOf(line.name);
    let open = latest?.isComplete === false && kind === LineKind.Plain ? latest : undefined;
    const isOfTool = open !== undefined && this.index.records.format[open.record] === Format.Tool;
    if (open && !isOfTool && to > from && codes[from] === Char.Tab) return open.append(line);
    const whole = new LineText(from, to);
    if (this.console.takes(line, whole, open)) return;
    if (open?.isComplete) open = undefined;
    if (to > from && this.entries.takesBare(line, whole, open)) return;
    // The rest of a line that was wrapped between words has no prefix.
    const mayBeRest =
      this.isNarrow && kind === LineKind.Foreign && latest?.isComplete === false && latest.kind === Kind.Message;
    if (mayBeRest && to > from && !isForeign(whole.text)) return latest.append(line, Char.Space);
    const text = whole.text.slice(0, 500);
    if (opensLastStart(this.streams.section, text)) this.streams.section = LAST_START;
    if (open && this.continues(open, text)) {
      // A Trace has no other lines, so this is the rest of one that was wrapped between words.
      open.append(line, open.kind === Kind.Trace ? Char.Space : Char.Newline);
      open.isComplete = open.kind === Kind.Access && endsOldAccess(text);
      this.isQuoting = text === 'stdout:' && this.console.isInMinikubeLog;
    } else {
      if (open && (text === '' || open.kind === Kind.Dump) && open.kind !== Kind.Trace) open.isComplete = true;
      if (text.trim() !== '') this.index.skipped.note('foreignLines', line.text.toSource(from), whole.text);
    }
  }

  private continues(pending: PendingRecord, line: Bytes): boolean {
    const { severity, format } = this.index.records;
    if (pending.kind === Kind.Trace) return line !== '' && !isForeign(line) && !isClosing(pending.lastCode);
    // A stack dump has empty lines in it, and so has the stack in the access record of a 500.
    if (line === '')
      return (
        severity[pending.record] === Severity.Fatal ||
        (pending.kind === Kind.Access && pending.hasMoreLines && pending.lastCode !== Char.Newline)
      );
    if (format[pending.record] === Format.GoExit && line.startsWith('[ERROR')) return true;
    return /^ >|^[\]}]$/.test(line) || !isForeign(line);
  }
}
