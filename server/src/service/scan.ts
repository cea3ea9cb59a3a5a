// Reads one source within the limits, and says why if it is no log.
import { masked } from '../base/credentials';
import { baseName } from '../base/words';
import { componentCalled } from '../components/registry';
import { MAX_STREAMS, tooManyStreams } from '../incident/assemble';
import type { SkippedFile } from '../incident/incident';
import { IndexedSource } from '../incident/indexed-source';
import { HEAD_BYTES, MAX_SEARCHED_BYTES } from '../input/limits';
import { type Bytes, type Source, toText } from '../input/source';
import { isForeign, isMarkedAsError } from '../records/foreign';
import { Format } from '../records/records';
import { MAX_RECORDS, MAX_SOURCE_BYTES, tooManyBytes, tooManyRecords } from './limits';

/** A crash leaves a run of NUL bytes or two in a log. A binary file has them all over. */
const MAX_NUL_RUNS = 32;
const SOURCE_CODE = /\.(?:go|[cm]?[jt]sx?|py|rb|rs|java|c|h|cpp|cs|php|sh|html?|css|svg|lock)$/i;

export function skippedFile(name: string, reason: SkippedFile['reason'], problem: string): SkippedFile {
  return { name, reason, problem };
}

const MAX_UNKNOWN_BYTES = 2 ** 20;

/** Judged by the start of a file, so that a core dump is not read through. */
export function whyNotText(name: string, head: Bytes): SkippedFile | undefined {
  if (/^(?:[\t-~]\0){20}|^(?:\0[\t-~]){20}/.test(head))
    return skippedFile(name, 'unreadableFile', 'this is UTF-16 without a byte order mark; save it as UTF-8');
  const isBinary = head.includes('\0') && head.split(/\0+/, MAX_NUL_RUNS + 2).length > MAX_NUL_RUNS + 1;
  if (head.startsWith('LPKSHHRH'))
    return skippedFile(name, 'unreadableFile', 'this is a binary journal; print it with journalctl --file');
  return isBinary ? skippedFile(name, 'binaryFile', 'this is a binary file, not a log') : undefined;
}

/** Skips source code in a folder or an archive, since a program's tests and strings can look like a log. */
export function whyNotRead(name: string): SkippedFile | undefined {
  return SOURCE_CODE.test(name) ? skippedFile(name, 'otherFile', 'this is source code') : undefined;
}

/** The last line near a text's end that is marked as an error. */
function failureIn(bytes: Source): SkippedFile['failure'] {
  const from = Math.max(0, bytes.size - MAX_UNKNOWN_BYTES);
  const lines = bytes.read(from, bytes.size).split('\n');
  const at = lines.findLastIndex(isMarkedAsError);
  return at < 0 ? undefined : { line: from === 0 ? at + 1 : 1, text: masked(toText(lines[at].slice(0, 4000))) };
}

function whyNoRecords({ name, bytes, index }: IndexedSource): SkippedFile {
  const head = bytes.read(0, HEAD_BYTES);
  if (head.trim() === '' && bytes.size < HEAD_BYTES) return skippedFile(name, 'emptyFile', 'the file is empty');
  if (head.includes('\0')) return skippedFile(name, 'binaryFile', 'this is a binary file, not a log');
  if (index.skipped.all.some(({ reason }) => reason === 'orphanLines'))
    return skippedFile(name, 'unreadableFile', 'it has Trace lines, but none of their headers');
  const searched = bytes.size > MAX_SEARCHED_BYTES ? ' in its first 64 MiB' : '';
  const problem = `no klog record, audit event or line of another known format was found${searched}`;
  return { ...skippedFile(name, 'otherFile', problem), failure: failureIn(bytes) };
}

/** Reads what the source has gained. Returns why it is skipped, if it has no record. */
export function* scan(source: IndexedSource): Generator<number, SkippedFile | undefined> {
  const { name, bytes, scanner, index } = source;
  if (bytes.size > MAX_SOURCE_BYTES) throw tooManyBytes(name);
  const notText = index.records.length === 0 ? whyNotText(name, bytes.read(0, HEAD_BYTES)) : undefined;
  if (notText) return notText;
  while (scanner && source.step()) {
    if (index.records.length === 0 && scanner.bytesRead > MAX_SEARCHED_BYTES && !source.isNewestFirst) break;
    if (index.streams.all.length > MAX_STREAMS) throw tooManyStreams(name);
    if (index.records.length > MAX_RECORDS) throw tooManyRecords(name);
    yield scanner.bytesRead / bytes.size;
  }
  return index.records.length === 0 ? whyNoRecords(source) : undefined;
}

/**
 * Notes and READMEs quote lines such as `Error: …` and the output of commands. Among other files, such a text counts
 * only if no sentence stands above what it quotes, or its name says that it is a log.
 */
export function isProse({ name, bytes, index }: IndexedSource): boolean {
  const file = baseName(name);
  const { all } = index.streams;
  if (all.some(({ hasTime, format, section }) => section || (hasTime && format !== Format.State))) return false;
  if (/\.(?:md|markdown|rst|adoc)$|^readme/i.test(file)) return true;
  if (all.some(({ format }) => format !== Format.GoExit)) return false;
  const above = bytes.read(0, Math.min(index.startOf(0), HEAD_BYTES)).split(/\r?\n/);
  const hasSentences = above.some((line) => /[a-z]/.test(line) && !isForeign(line));
  return hasSentences && !/log|previous|\.(?:out|err)$/i.test(file) && !componentCalled(file);
}

/** Whether a text that is still being stored is worth storing to its end. */
export function* hasRecord(bytes: Source): Generator<number, boolean> {
  const source = new IndexedSource('', bytes);
  while (source.index.records.length === 0 && source.step()) yield 0;
  return source.index.records.length > 0;
}
