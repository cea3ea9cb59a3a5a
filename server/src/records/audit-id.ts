import { Char } from '../input/char';
import { briefCodesOf, type Bytes } from '../input/source';
import { UUID_BYTES } from './klog/syntax';
import { hashIn } from './names';

/** Messages cut an id here and audit events do not, so ids are compared up to here. */
export const AUDIT_ID_BYTES = 64;

const SPELLINGS = /audit(?:-id:([^,\s]+)|(?:-?ID=\\?"|ID": ?"|:")([^"\\\n]+))|AUDIT: id="([^"\\\n]+)/g;

export interface AuditIdUse {
  id: Bytes;
  from: number;
  to: number;
}

/** Every audit-id in a record's text. An empty id is none. */
export function auditIdsIn(text: Bytes): AuditIdUse[] {
  const uses: AuditIdUse[] = [];
  const start = text.startsWith('AUDIT') || text.includes(' AUDIT: ') ? 0 : text.indexOf('audit');
  SPELLINGS.lastIndex = start;
  for (let found; start >= 0 && (found = SPELLINGS.exec(text));) {
    const id = found[1] || found[2] || found[3];
    const isOwnWord = found[1]
      ? ' ,'.includes(text[found.index - 1])
      : !found[0].startsWith('audit:') || text.endsWith('for ', found.index);
    if (isOwnWord)
      uses.push({ id: id.slice(0, AUDIT_ID_BYTES), from: SPELLINGS.lastIndex - id.length, to: SPELLINGS.lastIndex });
  }
  return uses;
}

export function isUuidAt(codes: Uint8Array, at: number): boolean {
  return (
    codes[at + 8] === Char.Minus &&
    codes[at + 13] === Char.Minus &&
    codes[at + 18] === Char.Minus &&
    codes[at + 23] === Char.Minus
  );
}

const MIXER = 0x9e3779b1 | 0;

function wordAt(codes: Uint8Array, at: number): number {
  return codes[at] | (codes[at + 1] << 8) | (codes[at + 2] << 16) | (codes[at + 3] << 24);
}

/** The two ends of a UUID are random enough to stand for it. */
export function auditHashIn(codes: Uint8Array, from: number, to: number): number {
  if (to - from !== UUID_BYTES || !isUuidAt(codes, from))
    return hashIn(codes, from, Math.min(to, from + AUDIT_ID_BYTES));
  const start = Math.imul(wordAt(codes, from), MIXER);
  const middle = Math.imul(start ^ (start >>> 15) ^ wordAt(codes, from + 4), MIXER);
  return middle ^ (middle >>> 15) ^ wordAt(codes, to - 4) || 1;
}

export function auditHashOf(id: Bytes): number {
  return auditHashIn(briefCodesOf(id), 0, id.length);
}
