// Reads all that a packed file or a pipe holds. No member is written under its own name: all go into one spool.
import { posix } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { TooLargeError } from '../base/errors';
import { pauseIfDue, runCooperatively, type TaskOptions } from '../base/tasks';
import { IndexedSource } from '../incident/indexed-source';
import type { Contents } from '../service/input';
import { MAX_ARCHIVE_DEPTH, MAX_FILES, MAX_UNPACKED_BYTES, tooManyFiles } from '../service/limits';
import { scan, skippedFile, whyNotRead } from '../service/scan';
import type { Member } from './archives';
import { buffersOf, chunksOf, packingOf, peek, SIGNATURE_BYTES, type Chunks, type Packing } from './chunks';
import { FileSource } from './sources';
import { Spool } from './spool';

/** The libraries' messages for data that ends early. The one for xz gives only a number. */
const TRUNCATED = /unexpected (?:end|eof)|incomplete stream|error code 8$/i;

const UNREAD = {
  link: 'it is a link; to pack what links lead to, use tar -h',
  encrypted: 'it is encrypted; unpack it first',
  otherMethod: 'it is packed with another method than deflate, such as bzip2; unpack it first',
};

export function problemOf(error: unknown): string {
  const { errno = 0, code = '', message } = error as NodeJS.ErrnoException;
  return (String(code).startsWith('Z_') ? undefined : getSystemErrorMap().get(errno)?.[1]) ?? message;
}

/** A packed file that waits for its turn. The xz library can unpack only one stream at a time, and zip needs all of its file. */
interface Packed {
  name: string;
  bytes: FileSource;
  depth: number;
}

export class Unpacker {
  private readonly contents: Contents = { sources: [], skipped: [], isPacked: false };
  private readonly spool = new Spool();
  private readonly waiting: Packed[] = [];
  private readonly names = new Set<string>();
  private unpackedBytes = 0;

  constructor(
    private readonly name: string,
    private readonly options: TaskOptions,
  ) {}

  async read(input: FileSource | Chunks): Promise<Contents> {
    const { contents, name } = this;
    try {
      if (!(input instanceof FileSource)) await this.keep(name, input, 0);
      else if (packingOf(input.readBuffer(0, SIGNATURE_BYTES))) this.waiting.push({ name, bytes: input, depth: 0 });
      else await this.keep(name, chunksOf(input), 0);
      for (const packed of this.waiting) await this.unpack(packed);
      this.spool.finish();
      if (contents.sources.length === 0) this.spool.close();
      return contents;
    } catch (error) {
      this.spool.close();
      throw error;
    }
  }

  private async unpack({ name, bytes, depth }: Packed): Promise<void> {
    if (depth >= MAX_ARCHIVE_DEPTH)
      throw new TooLargeError(
        name,
        `it is packed more than the limit of ${MAX_ARCHIVE_DEPTH} levels deep; unpack it first`,
      );
    this.contents.isPacked = true;
    const archives = await import('./archives');
    const packing = packingOf(bytes.readBuffer(0, SIGNATURE_BYTES)) ?? 'tar';
    const onRead = (at: number): void => void (depth === 0 && this.options.onProgress?.(at / bytes.size));
    const range = (from = 0, to = bytes.size): Chunks =>
      chunksOf(bytes, from, to, to === bytes.size && from > 0 ? undefined : onRead);
    const damage: unknown[] = [];
    try {
      if (packing === 'zip') {
        const members = await archives.listZip(bytes.size, range, MAX_FILES);
        if (members && members.length > MAX_FILES) throw tooManyFiles(this.name);
        this.checkRoom((members ?? []).reduce((sum, { size }) => sum + size, 0));
        await this.keepMembers(name, members ?? archives.salvageZip(range()), depth, true);
      } else {
        const plain =
          packing === 'tar'
            ? range()
            : untilDamage(archives.DECOMPRESSORS[packing](range(), buffersOf(bytes, 0, bytes.size, onRead)), damage);
        const [head, chunks] = await peek(this.counted(plain));
        if (packingOf(head) === 'tar') await this.keepMembers(name, archives.tarMembers(chunks), depth, false);
        else await this.keep(name, chunks, depth + 1);
      }
    } catch (error) {
      this.rethrowIfFatal(error);
      damage.push(error);
    }
    if (damage.length > 0) this.noteDamage(name, packing, damage[0]);
  }

  private async keepMembers(
    archive: string,
    members: Iterable<Member> | AsyncIterable<Member>,
    depth: number,
    isZip: boolean,
  ): Promise<void> {
    for await (const member of members) {
      const name = this.freeName(`${archive}${posix.normalize(`/${member.name}`)}`);
      if (this.names.size > MAX_FILES) throw tooManyFiles(this.name);
      this.checkRoom(member.size);
      const skipped =
        member.kind === 'file'
          ? whyNotRead(name)
          : skippedFile(name, member.kind === 'link' ? 'link' : 'unreadableFile', UNREAD[member.kind]);
      if (skipped) this.contents.skipped.push(skipped);
      else if (!isZip) await this.keep(name, member.chunks, depth + 1);
      else {
        // A zip's members are packed one by one, so the others outlive one that is damaged.
        await this.keep(name, this.counted(member.chunks), depth + 1).catch((error: unknown) => {
          this.rethrowIfFatal(error);
          this.noteDamage(name, 'zip', error);
        });
      }
    }
  }

  /** Reads text now, and puts what is packed aside. Text that breaks off is read as far as it goes. */
  private async keep(name: string, input: Chunks, depth: number): Promise<void> {
    const { spool, contents, options } = this;
    const damage: unknown[] = [];
    const [head, chunks] = await peek(untilDamage(input, damage));
    if (packingOf(head)) this.waiting.push({ name, bytes: await spool.store(chunks), depth });
    else {
      const bytes = spool.begin();
      for (const filling = spool.fill(bytes, chunks); !(await filling.next()).done;);
      for (const error of damage) this.rethrowIfFatal(error);
      const source = new IndexedSource(name, bytes);
      const skipped = await runCooperatively(scan(source), { signal: options.signal });
      source.seal();
      if (skipped) spool.discard(bytes);
      if (skipped) contents.skipped.push(skipped);
      else contents.sources.push(source);
    }
    if (damage.length > 0) throw damage[0];
  }

  private async *counted(chunks: Chunks): Chunks {
    for await (const chunk of chunks) {
      await pauseIfDue();
      this.options.signal?.throwIfAborted();
      this.unpackedBytes += chunk.length;
      this.checkRoom(0);
      yield chunk;
    }
  }

  private checkRoom(bytes: number): void {
    if (this.unpackedBytes + bytes > MAX_UNPACKED_BYTES)
      throw new TooLargeError(
        this.name,
        'it unpacks to more than the limit of 16 GiB; unpack it, and give only the logs',
      );
  }

  private rethrowIfFatal(error: unknown): void {
    this.options.signal?.throwIfAborted();
    if (error instanceof TooLargeError || (error as NodeJS.ErrnoException).syscall) throw error;
  }

  private noteDamage(name: string, packing: Packing, error: unknown): void {
    const problem = problemOf(error);
    this.contents.skipped.push(
      TRUNCATED.test(problem)
        ? skippedFile(name, 'cutArchive', `the ${packing} data is cut short, so its end is missing`)
        : skippedFile(name, 'unreadableFile', `the ${packing} data is damaged (${problem})`),
    );
  }

  /** An archive may hold one name twice. */
  private freeName(wanted: string): string {
    const name = this.names.has(wanted) ? `${wanted} (${this.names.size})` : wanted;
    this.names.add(name);
    return name;
  }
}

/** Ends where the stream fails, so that what came before is kept. */
async function* untilDamage(chunks: Chunks, damage: unknown[]): Chunks {
  try {
    yield* chunks;
  } catch (error) {
    damage.push(error);
  }
}
