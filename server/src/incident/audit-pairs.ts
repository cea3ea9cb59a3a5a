// The requests that stand both in a log and in an audit log. They show which apiserver wrote the audit log, and its zone.
import { evenSample, groupBy } from '../base/lists';
import { APISERVER, isOrHosts } from '../components/registry';
import { auditIdsIn } from '../records/audit-id';
import { Format, isKlog, Kind } from '../records/records';
import type { IndexedSource } from './indexed-source';
import type { IncidentStream } from './process';

interface AuditPair {
  source: number;
  record: number;
  auditSource: number;
  auditRecord: number;
}

export type StreamPair = AuditPair & Record<'stream' | 'auditStream', IncidentStream>;

/** Of one source, spread over its whole length, so that a change of zone is seen. */
const MAX_IDS_TRIED = 10_000;
const MAX_PAIRS = 400;

export function auditPairsIn(sources: readonly IndexedSource[]): AuditPair[] {
  const has = ({ index }: IndexedSource, isWanted: (format: Format) => boolean): boolean =>
    index.streams.all.some(({ format }) => isWanted(format));
  const audited = [...sources.keys()].filter((i) => has(sources[i], (format) => format === Format.Audit));
  if (audited.length === 0) return [];
  const wanted = new Map<number, [source: number, record: number]>();
  sources.forEach((indexed, source) => {
    if (!has(indexed, isKlog)) return;
    const { records } = indexed;
    const withIds = records.where((record) => records.auditHash[record] !== 0 && records.kind[record] !== Kind.Audit);
    for (const record of evenSample(withIds, MAX_IDS_TRIED)) wanted.set(records.auditHash[record], [source, record]);
  });
  const idOf = (source: number, record: number): string | undefined =>
    auditIdsIn(sources[source].index.textOf(record).text).at(0)?.id;
  return (wanted.size > 0 ? audited : []).flatMap((auditSource) => {
    const { records } = sources[auditSource];
    const hits = records.where((row) => records.kind[row] === Kind.Audit && wanted.has(records.auditHash[row]));
    return evenSample(hits, MAX_PAIRS).flatMap((auditRecord) => {
      const [source, record] = wanted.get(records.auditHash[auditRecord]) ?? [0, 0];
      const isSameId = idOf(source, record) === idOf(auditSource, auditRecord);
      return isSameId ? [{ source, record, auditSource, auditRecord }] : [];
    });
  });
}

export function shareAuditIds(a: IndexedSource, b: IndexedSource): boolean {
  return auditPairsIn([a, b]).some(({ source, auditSource }) => source !== auditSource);
}

/** `audit-2` and `apiserver-2`, or `a-audit` and `a`, are the same without these words. */
function bareStemOf({ stem }: IncidentStream): string {
  return stem.replace(/[^/]*$/, (name) => name.replace(/audit|kube|api-?server|[^a-z\d]/gi, ''));
}

function folderOf({ stem }: IncidentStream): string {
  return stem.replace(/[^/]*$/, '');
}

/** Gives each audit log to the apiserver that wrote it, where ids, nodes or names tell. */
export function adoptAuditLogs(streams: readonly IncidentStream[], pairs: readonly StreamPair[]): void {
  const servers = streams.filter(
    ({ stream, process }) => isKlog(stream.format) && isOrHosts(process.component, APISERVER),
  );
  const served = new Set(streams.filter(({ stream }) => stream.format !== Format.Audit).map(({ process }) => process));
  const audits = streams.filter(({ process }) => !served.has(process));
  for (const files of groupBy(audits, ({ process }) => process)) {
    const [audit] = files;
    const { node } = audit.process;
    const here = servers.filter(({ process }) => !node || !process.node || process.node === node);
    const choices = [
      pairs.filter(({ auditStream }) => files.includes(auditStream)).map(({ stream }) => stream),
      here.filter(({ process }) => node && process.node === node),
      here.filter((server) => bareStemOf(server) === bareStemOf(audit)),
      here.filter((server) => folderOf(server) === folderOf(audit)),
      here,
    ].map((streams) => new Set(streams.map(({ process }) => process)));
    const best = choices.find(({ size }) => size > 0);
    if (best?.size === 1) for (const file of files) [file.process] = best;
  }
}
