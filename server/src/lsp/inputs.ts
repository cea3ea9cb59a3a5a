// The buffers and files that the server holds, by URI, and for how long.
import { URI } from 'vscode-uri';
import { UnreadableInputError } from '../base/errors';
import { FileInput, isPlainFile, statOf } from '../disk/file-input';
import { FollowedInput } from '../disk/followed-input';
import type { Input } from '../service/input';
import { BufferInput } from './buffer-input';

/** A file that no document needs any more is released after this long. */
const KEEP_MS = 60_000;

/** Clients spell one file's URI in several ways, above all on Windows. */
export function normalized(uri: string): string {
  return URI.parse(uri).toString();
}

export function isFileUri(uri: string): boolean {
  return uri.startsWith('file:');
}

export function nameOfUri(uri: string): string {
  const { scheme, fsPath, path } = URI.parse(uri);
  return scheme === 'file' ? fsPath : path;
}

export class Inputs {
  readonly buffers = new Map<string, BufferInput>();
  private readonly files = new Map<string, FileInput>();
  private readonly following = new Map<string, FollowedInput>();
  /** Closed buffers without a file on disk. A view may still show them. */
  private readonly closed = new Map<string, BufferInput>();
  private readonly uris = new WeakMap<Input, string>();
  private readonly neededAt = new WeakMap<Input, number>();

  open(uri: string, text: string): void {
    this.add(this.buffers, normalized(uri), new BufferInput(nameOfUri(uri), text, isFileUri(uri)), uri);
  }

  close(uri: string): void {
    const key = normalized(uri);
    const buffer = this.buffers.get(key);
    this.buffers.delete(key);
    if (buffer && !(isFileUri(key) && statOf(buffer.name))) this.closed.set(key, buffer);
    else buffer?.reset();
  }

  uriOf(input: Input): string {
    return this.uris.get(input) ?? '';
  }

  /** What the editor holds of a URI, or else the file. */
  get(uri: string): Input {
    // Each request on a folder asks for all its files, and parsing thousands of URIs is slow.
    const key = this.files.has(uri) ? uri : normalized(uri);
    const kept = this.closed.get(key);
    // Its file is back.
    if (kept && isFileUri(key) && statOf(kept.name) && this.closed.delete(key)) kept.reset();
    const buffer = this.buffers.get(key) ?? this.closed.get(key);
    const file = this.files.get(key);
    // Opening a file that was already read must not make its incident be analysed again.
    if (buffer && file && buffer.shows(file)) return file;
    if (!buffer && !isFileUri(key))
      throw new UnreadableInputError(nameOfUri(uri), 'it is not open as a Kubernetes log, and is not a file on disk');
    return buffer ?? this.file(key);
  }

  /** Only a plain file can be followed. A packed one is read again when it changes. */
  followed(uri: string): Input {
    const key = normalized(uri);
    if (!this.following.has(key) && isPlainFile(nameOfUri(key)))
      this.add(this.following, key, new FollowedInput(nameOfUri(key)));
    return this.following.get(key) ?? this.file(key);
  }

  /** Whether it is in the editor, or has been read lately. */
  has(uri: string): boolean {
    return this.buffers.has(normalized(uri)) || this.files.has(normalized(uri));
  }

  private file(key: string): FileInput {
    return this.files.get(key) ?? this.add(this.files, key, new FileInput(nameOfUri(key)));
  }

  holds(input: Input): boolean {
    const isAt = (key: string): boolean =>
      [this.buffers, this.files, this.following, this.closed].some((held) => held.get(key) === input);
    return isAt(this.uriOf(input)) || isAt(normalized(this.uriOf(input)));
  }

  /** Releases the inputs that no open document has needed for a while. */
  collect(needed: ReadonlySet<Input>): void {
    for (const held of [this.files, this.following, this.closed]) {
      for (const [key, input] of held) {
        if (needed.has(input) || input.isInUse) this.neededAt.set(input, Date.now());
        if (Date.now() - (this.neededAt.get(input) ?? 0) < KEEP_MS) continue;
        input.reset();
        held.delete(key);
      }
    }
  }

  private add<T extends Input>(held: Map<string, T>, key: string, input: T, uri = key): T {
    held.set(key, input);
    this.uris.set(input, uri);
    this.neededAt.set(input, Date.now());
    return input;
  }
}
