// Looks for an audit-id in files that are not part of the incident, without indexing those that do not have it.
import { open } from 'node:fs/promises';
import type { Position, Range } from 'vscode-languageserver';
import type { TaskOptions } from '../base/tasks';
import { FileInput, isPlainFile } from '../disk/file-input';
import { columnsIn, type Bytes } from '../input/source';
import { auditHashOf } from '../records/audit-id';
import type { Input } from '../service/input';
import { nameOfUri, type Inputs } from './inputs';

const CHUNK_BYTES = 2 ** 20;
const MAX_RANGES = 1000;
const NEWLINE = 0x0a;

/** Each chunk goes `overlap` bytes into the next, and is overwritten by it. */
async function* chunksIn(path: string, overlap: number, { signal, onProgress }: TaskOptions): AsyncGenerator<Buffer> {
  const file = await open(path);
  try {
    const [buffer, { size }] = [Buffer.allocUnsafe(CHUNK_BYTES + overlap), await file.stat()];
    for (let at = 0; at < size; at += CHUNK_BYTES) {
      signal?.throwIfAborted();
      onProgress?.(at / size);
      yield buffer.subarray(0, (await file.read(buffer, 0, buffer.length, at)).bytesRead);
    }
  } finally {
    await file.close();
  }
}

async function isIndexedIn(input: Input, id: Bytes, options: TaskOptions): Promise<boolean> {
  const { sources } = await input.contents(options);
  return sources.some(({ index }) => index.records.auditHash.includes(auditHashOf(id)));
}

export async function mayHold(inputs: Inputs, uri: string, id: Bytes, options: TaskOptions): Promise<boolean> {
  const path = nameOfUri(uri);
  if (inputs.has(uri)) return isIndexedIn(inputs.get(uri), id, options);
  if (!isPlainFile(path)) {
    const packed = new FileInput(path);
    return isIndexedIn(packed, id, options).finally(() => packed.reset());
  }
  for await (const chunk of chunksIn(path, id.length, options)) if (chunk.includes(id, 0, 'latin1')) return true;
  return false;
}

/** Where a plain file has the id's text. */
export async function rangesIn(path: string, id: Bytes, options: TaskOptions): Promise<Range[]> {
  const ranges: Range[] = [];
  const position: Position = { line: 0, character: 0 };
  for await (const chunk of chunksIn(path, id.length, options)) {
    let at = 0;
    const advanceTo = (to: number): void => {
      for (let end; (end = chunk.indexOf(NEWLINE, at)) >= 0 && end < to; at = end + 1) {
        position.line++;
        position.character = 0;
      }
      position.character += columnsIn(chunk.toString('latin1', at, to), 0, to - at);
      at = to;
    };
    for (let hit = -1; (hit = chunk.indexOf(id, hit + 1, 'latin1')) >= 0 && hit < CHUNK_BYTES;) {
      advanceTo(hit);
      const end = { line: position.line, character: position.character + columnsIn(id, 0, id.length) };
      if (ranges.push({ start: { ...position }, end }) === MAX_RANGES) return ranges;
    }
    advanceTo(Math.min(chunk.length, CHUNK_BYTES));
  }
  return ranges;
}
