import { getSystemErrorMap } from 'node:util';
import { clip } from '../base/words';
import type { IndexedSource } from '../incident/indexed-source';
import { HEAD_BYTES } from '../input/limits';

export const MAX_SOURCE_BYTES = 8 * 2 ** 30;
/** A file with no record in this much of its start is not a log. */
export const MAX_SEARCHED_BYTES = 64 * 2 ** 20;
export const MAX_RECORDS = 40_000_000;

/** Input that cannot be read. Its message is one line that names the cause. */
export class UnreadableInputError extends Error {
  constructor(name: string, cause: unknown) {
    const { errno = 0, code = '', message } = cause as NodeJS.ErrnoException;
    const problem = code.startsWith('Z_')
      ? `the gzip data is damaged (${message})`
      : (getSystemErrorMap().get(errno)?.[1] ?? message);
    super(`${clip(name, 300)}: ${typeof cause === 'string' ? cause : problem}`);
  }
}

/** Why a source that was read gave no record. */
export function noRecordsIn({ name, bytes, index }: IndexedSource): UnreadableInputError {
  const head = bytes.read(0, HEAD_BYTES);
  const problems: [boolean, string][] = [
    [head.trim() === '' && bytes.size < HEAD_BYTES, 'the file is empty'],
    [/^(?:[\t-~]\0){20}|^(?:\0[\t-~]){20}/.test(head), 'this is UTF-16 without a byte order mark; save it as UTF-8'],
    [head.includes('\0'), 'this is a binary file, not a log'],
    [index.skipped.all.some(({ reason }) => reason === 'orphanLines'), 'it has Trace lines, but none of their headers'],
  ];
  const searched = bytes.size > MAX_SEARCHED_BYTES ? ' in its first 64 MiB' : '';
  return new UnreadableInputError(
    name,
    problems.find(([holds]) => holds)?.[1] ?? `no klog record or audit event was found${searched}`,
  );
}
