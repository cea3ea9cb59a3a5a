// What cannot be read in place (a pipe, a packed file, UTF-16) goes to a private temporary file. Members lie in it one after another.
import { runCooperatively } from '../base/tasks';
import { HEAD_BYTES, MAX_SEARCHED_BYTES } from '../input/limits';
import { MAX_SOURCE_BYTES } from '../service/limits';
import { hasRecord, whyNotText } from '../service/scan';
import { asUtf8, type Chunks } from './chunks';
import { type OpenFile, TemporaryFile } from './open-file';
import { FileSource } from './sources';

/** Up to this size the next spool reuses a file, so that a thousand packed logs do not take a thousand descriptors. */
const SHARED_BYTES = 64 * 2 ** 20;

let reusable: { temporary: TemporaryFile; end: number } | undefined;

export class Spool {
  private readonly temporary: TemporaryFile;
  private readonly file: OpenFile;
  private end: number;

  constructor() {
    const earlier = reusable?.temporary.isOpen ? reusable : undefined;
    reusable = undefined;
    this.temporary = earlier?.temporary ?? new TemporaryFile();
    this.end = earlier?.end ?? 0;
    this.file = this.temporary.use();
  }

  /** Nothing more will be stored, so the next spool may go on in its file. */
  finish(): void {
    if (this.end < SHARED_BYTES) reusable = { temporary: this.temporary, end: this.end };
  }

  /** Stores the bytes as they are. */
  async store(chunks: Chunks): Promise<FileSource> {
    const start = this.end;
    for await (const chunk of chunks) this.append(chunk);
    return new FileSource(this.file, this.end - start, start);
  }

  /** A source for the text that `fill` stores next. */
  begin(): FileSource {
    return new FileSource(this.file, 0, this.end);
  }

  /**
   * Stores text as UTF-8, and yields after each chunk. The source's size stops at the last whole line until the input
   * has ended. It stops early where the start shows that this is no log.
   */
  async *fill(source: FileSource, input: Chunks): AsyncGenerator<void> {
    let [written, isLog] = [0, false];
    try {
      for await (const chunk of asUtf8(input)) {
        this.append(chunk);
        if (chunk.includes('\n')) source.size = written + chunk.lastIndexOf('\n') + 1;
        const isBinary = written === 0 && whyNotText('', chunk.toString('latin1', 0, HEAD_BYTES)) !== undefined;
        written += chunk.length;
        if (!isLog && source.size > MAX_SEARCHED_BYTES && !(isLog = await runCooperatively(hasRecord(source)))) break;
        if (isBinary || written > MAX_SOURCE_BYTES) break;
        yield;
      }
    } finally {
      source.size = written;
    }
  }

  /** Gives back the room of the text that was stored last. */
  discard(source: FileSource): void {
    this.end -= source.size;
  }

  close(): void {
    this.file.close();
  }

  private append(chunk: Buffer): void {
    this.temporary.write(chunk, this.end);
    this.end += chunk.length;
  }
}
