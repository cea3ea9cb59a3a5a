import { readFileSync } from 'node:fs';
import type { TextDocumentContentChangeEvent } from 'vscode-languageserver';
import type { TaskOptions } from '../base/tasks';
import { statOf, type FileInput } from '../disk/file-input';
import { TextSource } from '../disk/sources';
import { Input, readText, type Contents } from '../service/input';
import { BufferText } from './buffer-text';

/** An editor's text. */
export class BufferInput extends Input {
  private readonly text: BufferText;
  private bytes: TextSource | undefined;
  private appended = '';
  private compared: { versions: string; isSame: boolean } | undefined;
  private isEdited = false;
  readonly size: number;

  constructor(
    name: string,
    text: string,
    private readonly isOfFile: boolean,
  ) {
    super(name);
    this.text = new BufferText(text);
    this.size = text.length;
  }

  /** True if all changes only added to the end. */
  edit(changes: TextDocumentContentChangeEvent[]): boolean {
    const added = changes.map((change) => this.text.apply(change));
    const isAppend = !added.includes(undefined);
    this.appended += added.join('');
    this.isEdited = true;
    if (isAppend) this.changed();
    else this.reset();
    return isAppend;
  }

  /** Whether it is unedited, and equal to the file's text. */
  shows(file: FileInput): boolean {
    const versions = `${this.version} ${file.version}`;
    if (this.isEdited || Math.abs(file.size - this.size) > this.size) return false;
    if (this.compared?.versions !== versions) this.compared = { versions, isSame: this.equals(file) };
    return this.compared.isSame;
  }

  /** The editor sends changes to the text, so this only checks whether the file is gone. */
  override refresh(): boolean {
    return this.isOfFile && this.noteGone(statOf(this.name) === undefined);
  }

  override reset(): void {
    this.bytes = undefined;
    super.reset();
  }

  protected read(known: Contents | undefined, options: TaskOptions): Promise<Contents> {
    this.bytes?.append(this.appended);
    this.bytes ??= new TextSource(this.text.whole);
    this.appended = '';
    return readText(this.name, this.bytes, known, options);
  }

  private equals({ name, size }: FileInput): boolean {
    try {
      const bytes = readFileSync(name);
      return bytes.length === size && bytes.toString() === this.text.whole;
    } catch {
      // The file is gone, or cannot be read.
      return false;
    }
  }
}
