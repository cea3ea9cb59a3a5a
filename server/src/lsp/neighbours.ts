// The other logs in a log's folder.
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { URI } from 'vscode-uri';
import { looksLikeLog } from '../disk/files';
import { sharedAuditIds } from '../incident/clocks';
import type { IndexedSource } from '../incident/indexed-source';
import { FileInput, type Input } from './inputs';
import { type AnalysisCache, normalized } from './library';

const MAX_NEIGHBOURS = 100;
const MAX_AUDIT_LOGS = 10;
/** Reading more than this would hold back the first diagnostics, so a larger audit log is only offered. */
const MAX_JOINED_BYTES = 32 * 2 ** 20;

export async function neighboursOf(library: AnalysisCache, uri: string, name = /./): Promise<Input[]> {
  const { scheme, fsPath } = URI.parse(uri);
  const entries = scheme === 'file' ? await readdir(dirname(fsPath), { withFileTypes: true }).catch(() => []) : [];
  const found: Input[] = [];
  for (const entry of entries
    .filter((own) => !own.isDirectory() && name.test(own.name))
    .slice(0, 10 * MAX_NEIGHBOURS)) {
    const path = join(dirname(fsPath), entry.name);
    const other = URI.file(path).toString();
    if (other === normalized(uri) || !(library.files.has(other) || looksLikeLog(path))) continue;
    const input = library.input(other);
    if (input instanceof FileInput) input.refresh(false);
    if (found.push(input) === MAX_NEIGHBOURS) break;
  }
  return found;
}

export interface AuditLogs {
  /** They share an audit-id with the log, and are analysed with it. */
  joined: string[];
  offered: string[];
}

export async function auditLogsOf(
  library: AnalysisCache,
  input: Input,
  part: IndexedSource | undefined,
): Promise<AuditLogs> {
  const logs: AuditLogs = { joined: [], offered: [] };
  if (!part || /audit/i.test(part.label)) return logs;
  let room = part.index.records.auditHash.some(Boolean) ? MAX_JOINED_BYTES : -1;
  for (const other of (await neighboursOf(library, input.uri, /audit/i)).slice(-MAX_AUDIT_LOGS).reverse()) {
    const size = other instanceof FileInput ? other.size * (other.isCompressed ? 10 : 1) : 0;
    const audit = size <= room ? await other.part().catch(() => undefined) : undefined;
    if (audit) room -= size;
    logs[audit && sharedAuditIds(part, audit).length > 0 ? 'joined' : 'offered'].push(other.uri);
  }
  return logs;
}
