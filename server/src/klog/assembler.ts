import { isHeaderAt, jsonKindOf } from '../input/anchors';
import { Char } from '../input/char';
import type { Mapped, Raw } from '../input/mapped';
import type { Prefix } from '../input/prefix';
import { type Bytes, detached, type LazyChunk } from '../input/source';
import { LineKind, type LineSink } from '../input/unwrapper';
import { isAccessAt } from './access';
import { auditTimeOf } from './audit';
import { Draft } from './draft';
import { Express, type ExpressSink } from './express';
import { endOfRecord } from './flattened';
import { isForeign, sectionOf, startsDump } from './foreign';
import { Header } from './header';
import { rewriteJsonRecord } from './json-record';
import { Memo } from './memo';
import type { RecordIndex } from './record-index';
import { Kind, Severity } from './records';
import { endsBlock, isTraceHeaderAt, traceIdAt } from './trace';

/** How many later records, and how much later in time, a record waits for its missing lines. */
const MAX_WAITING = 32;
const MAX_WAIT_MS = 2000;
const MAX_EARLY_LINES = 200;

export interface DraftSink {
  /** A record begins. It is settled if none is waiting, so that nothing before its line can change any more. */
  begin(isSettled: boolean): void;
  /** Called in record order. */
  complete(draft: Draft): void;
}

/** Groups lines into records, across interleaved streams. */
export class Assembler implements LineSink {
  section: Bytes = '';
  /** A ring, oldest first. */
  private readonly drafts: Draft[];
  private first = 0;
  private waiting = 0;
  private readonly header = new Header();
  private readonly sites: Memo<number>;
  private readonly shortcut: Express;
  private expressStream: Bytes = '';
  private process = { stream: '', section: '', pid: -1, id: 0 };
  /** Trace lines that came before their header, as they do in an export sorted newest first. */
  private early: { id: number; lines: [Mapped, number, number][] } = { id: -1, lines: [] };

  constructor(
    private readonly index: RecordIndex,
    private readonly sink: DraftSink,
    expressSink: ExpressSink,
  ) {
    this.drafts = Array.from({ length: MAX_WAITING }, () => new Draft(index.pieces));
    this.sites = new Memo((site) => index.sites.idOf(site));
    this.shortcut = new Express(index, (pid) => this.processOf(this.expressStream, pid), expressSink);
  }

  get hasEarlyLines(): boolean {
    return this.early.lines.length > 0;
  }

  line(mapped: Mapped, from: number, to: number, kind: LineKind, stream: Bytes): void {
    if (kind === LineKind.Json) this.jsonLine(mapped, from, to, stream);
    else if (kind !== LineKind.Anchored) this.otherLine(mapped, from, to, kind, stream);
    else if (mapped.codes[from] === Char.UpperT) this.traceLine(mapped, from, to, stream);
    else this.headerLine(mapped, from, to, stream);
  }

  express(
    chunk: LazyChunk,
    base: number,
    from: number,
    prefix: Prefix | undefined,
  ): { end: number; lines: number } | undefined {
    const { shortcut, waiting } = this;
    const stream = prefix?.name ?? '';
    if (waiting > 1 || this.hasEarlyLines || !shortcut.begin(chunk, base, from, prefix)) return undefined;
    if (waiting === 1) {
      // This header ends the record before it, as it would in `open`.
      const latest = this.draftAt(0);
      if (!latest.isComplete && (latest.stream !== stream || (latest.kind === Kind.Trace && expectsEnd(latest))))
        return undefined;
      this.completeFirst();
    }
    this.expressStream = stream;
    return { end: shortcut.run(from), lines: shortcut.lines };
  }

  release({ codes }: Raw): void {
    for (let i = 0; i < this.waiting; i++) if (this.draftAt(i).codes === codes) this.draftAt(i).keep(0);
  }

  flush(): void {
    while (this.waiting > 0) this.completeFirst();
    this.dropEarlyLines();
  }

  private headerLine(mapped: Mapped, start: number, end: number, stream: Bytes): void {
    const { codes } = mapped;
    for (let from = start; from < end;) {
      const header = this.header.read(codes, from, end);
      const isTrace = isTraceHeaderAt(codes, header.message);
      const to = endOfRecord(mapped, header, isTrace, end);
      this.describe(this.open(mapped, from, to, stream, this.index.clock.timeOf(header), header.pid), isTrace);
      from = to < end ? this.skipForeign(mapped, to + 1, end, stream) : end;
    }
  }

  /** What follows a record in a flattened line is the next one, or foreign lines up to the next one. */
  private skipForeign(mapped: Mapped, start: number, end: number, stream: Bytes): number {
    let from = start;
    while (from < end && !isHeaderAt(mapped.text, from)) {
      this.header.siteTo = from;
      const to = endOfRecord(mapped, this.header, false, end);
      this.otherLine(mapped, from, to, LineKind.Plain, stream);
      from = to + 1;
    }
    return from;
  }

  /** Fills in what the header that was just read says. */
  private describe(draft: Draft, isTrace: boolean): void {
    const { header, index } = this;
    const { records } = index;
    const { text, codes, record } = draft;
    draft.message = Math.min(header.message, draft.to);
    records.severity[record] = header.severity;
    records.site[record] = this.sites.get(text, codes, header.siteFrom, header.siteTo);
    if (isTrace) this.beginTrace(draft);
    else if (header.severity === Severity.Info && isAccessAt(draft, header.message, draft.to)) draft.kind = Kind.Access;
  }

  private beginTrace(draft: Draft): void {
    draft.kind = Kind.Trace;
    draft.traceId = traceIdAt(draft.codes, draft.message);
    if (this.early.id === draft.traceId) for (const line of this.early.lines.splice(0).reverse()) draft.append(...line);
    draft.isComplete = endsBlock(draft.codes, draft.to);
  }

  private traceLine(mapped: Mapped, from: number, to: number, stream: Bytes): void {
    const id = traceIdAt(mapped.codes, from);
    for (let back = this.waiting - 1; back >= 0; back--) {
      const draft = this.draftAt(back);
      if (draft.traceId !== id || draft.isComplete) continue;
      draft.append(mapped, from, to);
      draft.isComplete = endsBlock(mapped.codes, to);
      return;
    }
    if (isTraceHeaderAt(mapped.codes, from)) return this.beginTrace(this.openWithoutHeader(mapped, from, to, stream));
    if (this.early.id !== id || this.early.lines.length === MAX_EARLY_LINES) this.dropEarlyLines();
    this.early.id = id;
    this.early.lines.push([mapped, from, to]);
  }

  private dropEarlyLines(): void {
    for (const [mapped, from] of this.early.lines.splice(0))
      this.index.skipped.note('orphanLines', mapped.toSource(from, false));
  }

  private jsonLine(mapped: Mapped, from: number, to: number, stream: Bytes): void {
    const { index } = this;
    const json = mapped.text.slice(from, to);
    const isAudit = jsonKindOf(json) === 'audit';
    const rewritten = isAudit ? undefined : rewriteJsonRecord(mapped, from, to);
    const time = isAudit ? auditTimeOf(json) : (rewritten?.time ?? NaN);
    if (Number.isNaN(time)) return index.skipped.note('brokenJson', mapped.toSource(from, false));
    index.clock.learn(time);
    const draft = this.open(mapped, from, to, stream, time, isAudit ? -1 : 0);
    if (rewritten) {
      const { text, codes } = rewritten.mapped;
      [draft.text, draft.codes, draft.from, draft.to] = [text, codes, 0, text.length];
      index.records.isJson[draft.record] = 1;
      this.describe(draft, isTraceHeaderAt(codes, this.header.read(codes, 0, text.length).message));
    } else draft.kind = Kind.Audit;
    draft.isComplete = true;
  }

  private otherLine(mapped: Mapped, from: number, to: number, kind: LineKind, stream: Bytes): void {
    const draft = this.latestOf(stream);
    const isOpen = draft !== undefined && !draft.isComplete && kind === LineKind.Plain;
    if (isOpen && to > from && mapped.codes[from] === Char.Tab) return draft.append(mapped, from, to);
    const line = mapped.text.slice(from, Math.min(to, from + 500));
    const section = sectionOf(line);
    if (section !== undefined) {
      this.flush();
      this.section = detached(section);
    } else if (startsDump(line) && draft?.kind !== Kind.Dump && this.index.records.length > 0) {
      const dump = this.openWithoutHeader(mapped, from, to, stream);
      dump.kind = Kind.Dump;
      this.index.records.severity[dump.record] = Severity.Fatal;
      dump.isComplete = line.startsWith('Error: ');
    } else if (isOpen && this.continues(draft, line)) {
      // A Trace has no other lines, so this is the rest of one that was wrapped between words.
      draft.append(mapped, from, to, draft.kind === Kind.Trace ? Char.Space : Char.Newline);
    } else {
      if (isOpen && line === '' && draft.kind !== Kind.Trace) draft.isComplete = true;
      if (line.trim() !== '') this.index.skipped.note('foreignLines', mapped.toSource(from, false));
    }
  }

  private continues(draft: Draft, line: Bytes): boolean {
    if (draft.kind === Kind.Trace) return line !== '' && !isForeign(line) && !isClosing(draft.codes[draft.to - 1]);
    // A stack dump has empty lines in it.
    if (line === '') return this.index.records.severity[draft.record] === Severity.Fatal;
    return /^ >|^[\]}]$/.test(line) || !isForeign(line);
  }

  private openWithoutHeader(mapped: Mapped, from: number, to: number, stream: Bytes): Draft {
    const { records, clock } = this.index;
    const previous = this.latestOf(stream)?.record ?? records.length - 1;
    const draft = this.open(mapped, from, to, stream, previous < 0 ? clock.today : records.time[previous], 0);
    if (previous >= 0) records.process[draft.record] = records.process[previous];
    draft.hasHeader = false;
    return draft;
  }

  private open(mapped: Mapped, from: number, to: number, stream: Bytes, time: number, pid: number): Draft {
    const { records, clock } = this.index;
    const latest = this.latestOf(stream);
    // Lines of a Trace carry its id, so it can wait for them behind other records.
    if (latest && (latest.kind !== Kind.Trace || !expectsEnd(latest))) latest.isComplete = true;
    const wasDated = clock.isDated;
    while (this.waiting > 0) {
      const oldest = this.draftAt(0);
      if (!oldest.isComplete && this.waiting < MAX_WAITING && time - records.time[oldest.record] < MAX_WAIT_MS) break;
      this.completeFirst();
    }
    this.sink.begin(this.waiting === 0);
    const record = records.add();
    const draft = this.draftAt(this.waiting++);
    records.firstPiece[record] = draft.begin(record, mapped, from, to);
    records.time[record] = wasDated === clock.isDated ? time : clock.dated(time);
    records.process[record] = this.processOf(stream, pid);
    draft.kind = Kind.Message;
    draft.stream = stream;
    draft.traceId = -1;
    draft.hasHeader = true;
    draft.message = from;
    return draft;
  }

  private processOf(stream: Bytes, pid: number): number {
    const { process, section } = this;
    if (process.pid !== pid || process.stream !== stream || process.section !== section || process.id === 0) {
      this.process = {
        stream,
        section,
        pid,
        id: this.index.processes.idOf(`${pid}\t${`${section} ${stream}`.trim()}`),
      };
    }
    return this.process.id;
  }

  private latestOf(stream: Bytes): Draft | undefined {
    for (let back = this.waiting - 1; back >= 0; back--)
      if (this.draftAt(back).stream === stream) return this.draftAt(back);
    return undefined;
  }

  private draftAt(position: number): Draft {
    return this.drafts[(this.first + position) & (MAX_WAITING - 1)];
  }

  private completeFirst(): void {
    const draft = this.draftAt(0);
    this.first = (this.first + 1) & (MAX_WAITING - 1);
    this.waiting--;
    this.index.records.kind[draft.record] = draft.kind;
    this.sink.complete(draft);
  }
}

/** Up to 1.18 a block may have no END, and its last line is a step's name. */
function expectsEnd({ codes, to, isComplete }: Draft): boolean {
  return !isComplete && isClosing(codes[to - 1]);
}

function isClosing(code: number): boolean {
  return code === Char.CloseParen || code === Char.Colon || code === Char.CloseBracket;
}
