// Files that stay open, so that they can still be read after they are renamed or deleted.
import { closeSync, fstatSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Well below the usual limit of 1,024 descriptors. Past it, the file that was opened first is closed until it is read again. */
const MAX_OPEN = 200;

export interface OpenFile {
  read(buffer: Uint8Array, position: number): number;
  close(): void;
}

const open = new Map<NamedFile, number>();

export class NamedFile implements OpenFile {
  private inode: number | undefined;
  private isClosed = false;

  constructor(private readonly path: string) {}

  /** The size of the file that was opened, even if its path now leads to another. */
  get size(): number {
    return fstatSync(this.descriptor).size;
  }

  read(buffer: Uint8Array, position: number): number {
    return readSync(this.descriptor, buffer, 0, buffer.length, position);
  }

  close(): void {
    this.isClosed = true;
    this.release();
  }

  private get descriptor(): number {
    let descriptor = open.get(this);
    if (descriptor !== undefined) return descriptor;
    if (this.isClosed) throw new Error('the file is no longer open');
    if (open.size >= MAX_OPEN) open.keys().next().value?.release();
    open.set(this, (descriptor = openSync(this.path, 'r')));
    const { ino } = fstatSync(descriptor);
    if ((this.inode ??= ino) === ino) return descriptor;
    this.release();
    throw new Error('the file was replaced while it was being read');
  }

  private release(): void {
    const descriptor = open.get(this);
    if (descriptor !== undefined) closeSync(descriptor);
    open.delete(this);
  }
}

/** It is unlinked as soon as it is open, so that a kill cannot leave it behind. It closes with its last user. */
export class TemporaryFile {
  private descriptor: number | undefined;
  private readonly users = new Set<OpenFile>();

  constructor() {
    const path = join(tmpdir(), `klog-lens-${crypto.randomUUID()}`);
    this.descriptor = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
  }

  get isOpen(): boolean {
    return this.descriptor !== undefined;
  }

  use(): OpenFile {
    const user: OpenFile = {
      read: (buffer, position) => readSync(this.opened, buffer, 0, buffer.length, position),
      close: () => void (this.users.delete(user) && this.users.size === 0 && this.close()),
    };
    this.users.add(user);
    return user;
  }

  write(buffer: Uint8Array, position: number): void {
    for (let done = 0; done < buffer.length;)
      done += writeSync(this.opened, buffer, done, buffer.length - done, position + done);
  }

  private close(): void {
    closeSync(this.opened);
    this.descriptor = undefined;
  }

  /** A closed descriptor must not be used, since another file may have its number by now. */
  private get opened(): number {
    if (this.descriptor === undefined) throw new Error('the file is no longer open');
    return this.descriptor;
  }
}
