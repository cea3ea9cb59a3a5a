import type { Bytes } from '../input/source';
import { AUDIT_ID_BYTES } from './kernel/memory';
import { hashOf } from './names';

export { AUDIT_ID_BYTES };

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

export function auditHashOf(id: Bytes): number {
  return id ? hashOf(id.slice(0, AUDIT_ID_BYTES)) : 0;
}
