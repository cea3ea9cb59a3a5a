// The other logs in a log's folder.
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, posix } from 'node:path';
import { URI } from 'vscode-uri';
import { largest } from '../base/lists';
import { pauseIfDue } from '../base/tasks';
import { componentCalled } from '../components/registry';
import { looksLikeLog } from '../disk/folders';
import { shareAuditIds } from '../incident/audit-pairs';
import type { IndexedSource } from '../incident/indexed-source';
import { bundleRootOf, stemOf } from '../incident/layouts';
import type { Input } from '../service/input';
import { isFileUri, nameOfUri, type Inputs } from './inputs';

const MAX_NEIGHBOURS = 100;
const MAX_COMPANIONS = 10;
/** Reading more than this would hold back the first diagnostics, so a larger audit log is only offered. */
const MAX_JOINED_BYTES = 32 * 2 ** 20;
const AUDIT = /audit/i;

export function isAuditName(uri: string): boolean {
  return AUDIT.test(basename(nameOfUri(uri)));
}

/** The URIs of the files beside this one that look like logs. */
export async function neighboursOf(uri: string, isWanted?: (name: string) => boolean): Promise<string[]> {
  const path = nameOfUri(uri);
  const entries = isFileUri(uri) ? await readdir(dirname(path), { withFileTypes: true }).catch(() => []) : [];
  const found: string[] = [];
  const wanted = entries.filter((entry) => !entry.isDirectory() && (isWanted?.(entry.name) ?? true));
  for (const { name } of wanted.slice(0, 10 * MAX_NEIGHBOURS)) {
    await pauseIfDue();
    if (name === basename(path) || !looksLikeLog(join(dirname(path), name))) continue;
    if (found.push(URI.file(join(dirname(path), name)).toString()) === MAX_NEIGHBOURS) break;
  }
  return found;
}

/** The folder of the bundle that a log seems to be part of: by its path, or since another program's log lies beside it. */
export async function bundleAround(uri: string): Promise<string | undefined> {
  if (!isFileUri(uri)) return undefined;
  const file = URI.parse(uri);
  const root = bundleRootOf(file.path);
  const others = root ? [] : await neighboursOf(uri, (name) => componentCalled(name) !== undefined);
  const isBundle = others.some((other) => stemOf(URI.parse(other).path) !== stemOf(file.path));
  return (root ?? isBundle) ? file.with({ path: root ?? posix.dirname(file.path) }).toString() : undefined;
}

/** A log and the audit logs that are analysed with it. Each of them has the same companions. */
export interface Companions {
  joined: string[];
  /** Audit logs that share no id with it, or are too large to look into. */
  offered: string[];
}

async function firstSourceOf(input: Input): Promise<IndexedSource | undefined> {
  return (await input.contents().catch(() => undefined))?.sources.at(0);
}

/** The files that share an audit-id with the source. At most `MAX_JOINED_BYTES` are read. */
async function sharingIds(inputs: Inputs, source: IndexedSource | undefined, uris: string[]): Promise<string[]> {
  let room = source?.index.records.auditHash.some(Boolean) ? MAX_JOINED_BYTES : -1;
  const found: string[] = [];
  for (const uri of uris) {
    const input = inputs.get(uri);
    const size = input.size * (/\.(?:gz|xz|zst)$/.test(uri) ? 10 : 1);
    const other = size <= room || inputs.buffers.has(uri) ? await firstSourceOf(input) : undefined;
    if (other) room -= size;
    if (source && other && shareAuditIds(source, other)) found.push(uri);
  }
  return found;
}

export async function companionsOf(inputs: Inputs, uri: string): Promise<Companions> {
  const source = await firstSourceOf(inputs.get(uri));
  const alone = { joined: [uri], offered: [] };
  if (!isAuditName(uri)) {
    const audits = source ? (await neighboursOf(uri, (name) => AUDIT.test(name))).slice(-MAX_COMPANIONS).reverse() : [];
    const joined = await sharingIds(inputs, source, audits);
    return { joined: [uri, ...joined], offered: audits.filter((audit) => !joined.includes(audit)) };
  }
  const rankOf = (other: string): number =>
    2 * Number(inputs.buffers.has(other)) + Number(/api-?server[^/]*$/.test(other));
  const logs = largest(await neighboursOf(uri, (name) => !AUDIT.test(name)), MAX_COMPANIONS, rankOf);
  const [server] = await sharingIds(inputs, source, logs);
  const its = server ? await companionsOf(inputs, server) : alone;
  return its.joined.includes(uri) ? { joined: its.joined, offered: [] } : alone;
}
