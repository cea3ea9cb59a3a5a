import type { Bytes } from '../input/source';

/** Messages cut an id here and audit events do not, so ids are compared up to here. */
export const AUDIT_ID_BYTES = 64;

const SPELLINGS =
  /(?<=[ ,]audit-id:)[^,\s]+|(?<=\baudit-?ID="|"auditID": ?"|for audit:"|AUDIT: id=")[^"\\\n]+|(?<=\baudit-?ID=\\")[^"\\\n]+/g;

export interface AuditIdUse {
  id: Bytes;
  from: number;
  to: number;
}

/** Every audit-id in a record's text. An empty id is none. */
export function auditIdsIn(text: Bytes): AuditIdUse[] {
  if (!text.includes('audit') && !text.includes('AUDIT')) return [];
  return Array.from(text.matchAll(SPELLINGS), ({ 0: id, index }) => ({
    id: id.slice(0, AUDIT_ID_BYTES),
    from: index,
    to: index + id.length,
  }));
}
