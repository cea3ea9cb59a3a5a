import type { TaskOptions } from '../base/tasks';
import { Input, readText, type Contents } from '../service/input';
import type { Chunks } from './chunks';
import { Spool } from './spool';
import { Unpacker } from './unpacker';

/** Standard input, read to its end. */
export class PipeInput extends Input {
  readonly size = 0;

  constructor(
    name: string,
    private readonly chunks: Chunks,
  ) {
    super(name);
  }

  protected read(_known: Contents | undefined, options: TaskOptions): Promise<Contents> {
    return new Unpacker(this.name, options).read(this.chunks);
  }
}

/** Text that is read while it still arrives. */
export class LiveInput extends Input {
  private readonly spool = new Spool();
  private readonly bytes = this.spool.begin();

  get size(): number {
    return this.bytes.size;
  }

  /** Stores the next chunk with each step. */
  fill(chunks: Chunks): AsyncGenerator<void> {
    return this.spool.fill(this.bytes, chunks);
  }

  /** The next reading takes in what has been stored. */
  catchUp(): void {
    this.changed();
  }

  protected read(known: Contents | undefined, options: TaskOptions): Promise<Contents> {
    return readText(this.name, this.bytes, known, options);
  }
}
