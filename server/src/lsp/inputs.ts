// The sources that the server reads: editor buffers and files. Each reads again only what has changed.
import { type Stats, statSync } from 'node:fs';
import type { TextDocumentContentChangeEvent } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { type FileIndex, readFile, scan } from '../disk/files';
import { TextSource } from '../disk/sources';
import { Spool } from '../disk/spool';
import { runCooperatively } from '../disk/tasks';
import { noRecordsIn } from '../disk/unreadable';
import { IndexedSource } from '../incident/indexed-source';
import { BufferText } from './buffer-text';

let lastVersion = 0;

export abstract class Input {
  /** Unique among all inputs, and new after each change. */
  version = ++lastVersion;
  usedAt = Date.now();
  /** One for each piece of work that waits for it. */
  readonly claims = new Set<symbol>();
  onProgress: ((done: number) => void) | undefined;
  protected work = new AbortController();
  private reading: { version: number; part: Promise<IndexedSource> } | undefined;

  constructor(readonly uri: string) {}

  get name(): string {
    const { scheme, fsPath, path } = URI.parse(this.uri);
    return scheme === 'file' ? fsPath : path;
  }

  /** An editor cannot show its lines. */
  get isCompressed(): boolean {
    return this.name.endsWith('.gz');
  }

  /** Rejects with a `Refusal`, or with an abort if the input is replaced meanwhile. */
  part(): Promise<IndexedSource> {
    this.usedAt = Date.now();
    if (this.reading?.version !== this.version) {
      const { signal } = this.work;
      const previous = this.reading?.part.catch(() => undefined) ?? Promise.resolve(undefined);
      const part = previous.then((known) => {
        signal.throwIfAborted();
        return this.read(known, signal);
      });
      this.reading = { version: this.version, part };
    }
    return this.reading.part;
  }

  /** Stops the reading that is under way. The next one starts from nothing. */
  reset(): void {
    this.work.abort();
    this.work = new AbortController();
    this.changed();
  }

  protected changed(): void {
    this.version = ++lastVersion;
  }

  protected abstract read(known: IndexedSource | undefined, signal: AbortSignal): Promise<IndexedSource>;
}

export class BufferInput extends Input {
  private readonly text: BufferText;
  private source: TextSource | undefined;
  private appended = '';

  constructor(uri: string, text: string) {
    super(uri);
    this.text = new BufferText(text);
  }

  /** True if all changes only added to the end. */
  edit(changes: TextDocumentContentChangeEvent[]): boolean {
    const added = changes.map((change) => this.text.apply(change));
    const isAppend = !added.includes(undefined);
    this.appended += added.join('');
    if (isAppend) this.changed();
    else this.reset();
    return isAppend;
  }

  override reset(): void {
    this.source = undefined;
    super.reset();
  }

  protected async read(known: IndexedSource | undefined, signal: AbortSignal): Promise<IndexedSource> {
    this.source?.append(this.appended);
    this.source ??= new TextSource(this.text.whole);
    this.appended = '';
    const part =
      known?.bytes === this.source && known.scanner.canResume ? known : new IndexedSource(this.name, this.source);
    await runCooperatively(scan(part), { signal });
    if (part.index.records.length === 0) throw noRecordsIn(part);
    return part;
  }
}

/** The end of what was read is kept, to tell a file that grew from one that was emptied and has filled again. */
const TAIL_BYTES = 256;

export class FileInput extends Input {
  private stats = this.stat();
  private open: FileIndex | undefined;
  private tail = { end: 0, text: '' };

  get size(): number {
    return this.stats?.size ?? 0;
  }

  get isRead(): boolean {
    return this.open !== undefined;
  }

  /** An editor would not show this file as it was read. */
  get isSpooled(): boolean {
    return this.open?.bytes instanceof Spool;
  }

  /** Looks at the file again. Growth counts only if asked for; truncation and rotation always do. */
  refresh(takesGrowth: boolean): void {
    const [old, now] = [this.stats, this.stat()];
    // A file that has gone stays readable, and its successor may not be there yet.
    if (!now || (old?.ino === now.ino && old.size === now.size && old.mtimeMs === now.mtimeMs)) return;
    const hasGrown =
      old?.ino === now.ino &&
      now.size > old.size &&
      (this.isSpooled || this.tail.text === this.textBefore(this.tail.end));
    if (hasGrown && !takesGrowth) return;
    this.stats = now;
    if (hasGrown && !this.isSpooled) this.changed();
    else this.reset();
  }

  override reset(): void {
    this.open?.bytes.close();
    this.open = undefined;
    this.tail = { end: 0, text: '' };
    super.reset();
  }

  protected async read(_known: IndexedSource | undefined, signal: AbortSignal): Promise<IndexedSource> {
    const options = { signal, onProgress: (done: number): void => this.onProgress?.(done) };
    let part = this.open;
    if (part?.scanner.canResume) {
      part.bytes.size = Math.max(part.bytes.size, this.size);
      await runCooperatively(scan(part), options);
    } else {
      const fresh = await readFile(this.name, options);
      (signal.aborted ? fresh : part)?.bytes.close();
      signal.throwIfAborted();
      this.open = part = fresh;
    }
    this.tail = { end: part.bytes.size, text: this.textBefore(part.bytes.size) };
    return part;
  }

  private textBefore(end: number): string {
    return this.open?.bytes.readChunk(Math.max(0, end - TAIL_BYTES), end).text.slice(0, TAIL_BYTES) ?? '';
  }

  private stat(): Stats | undefined {
    try {
      return statSync(this.name);
    } catch {
      // Reading the file names the cause.
      return undefined;
    }
  }
}
