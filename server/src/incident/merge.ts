import { toBytes } from '../input/source';
import { Names } from '../records/names';
import { ClassifiedRecords, Evidence } from './classify/columns';
import { align } from './clocks';
import { Incident, type Tables, tablesOf } from './incident';
import { type IndexedSource, labelOf } from './indexed-source';
import { orderBy, sortTimes } from './order';

/** The longest silence between two files of one process. */
const ROTATION_MS = 3_600_000;

interface Interleaving {
  owners: Uint16Array;
  rows: Uint32Array;
}

/** The rows of several tables in the order of their keys. */
function interleave(keys: Float64Array[]): Interleaving {
  const total = keys.reduce((sum, own) => sum + own.length, 0);
  const [all, ownerOf, firsts] = [new Float64Array(total), new Uint16Array(total), [0]];
  keys.forEach((own, owner) => {
    all.set(own, firsts[owner]);
    ownerOf.fill(owner, firsts[owner], firsts[owner] + own.length);
    firsts.push(firsts[owner] + own.length);
  });
  const order = orderBy(all);
  return { owners: new Uint16Array(order.map((at) => ownerOf[at])), rows: order.map((at) => at - firsts[ownerOf[at]]) };
}

/** Files of one program have a name or call sites in common. Their process ids say little: in a container all are 1. */
function isSameProgram(a: IndexedSource, b: IndexedSource): boolean {
  const [name, other] = [a, b].map(({ label }) => label.replace(/\.(?:log|gz)\b|[^a-z]/g, ''));
  const [ours, theirs] = [a, b].map(
    ({ index: { sites } }) =>
      new Set(Array.from({ length: sites.size }, (_, site) => sites.bytesOf(site)).filter(Boolean)),
  );
  return (
    (name !== '' && name === other) ||
    3 * [...ours].filter((site) => theirs.has(site)).length >= Math.min(ours.size, theirs.size)
  );
}

/**
 * What tells each part's processes from the others'. Files that follow each other in time are rotations
 * of one log, so a process goes on from one into the next.
 */
function processLabels(parts: readonly IndexedSource[], times: Float64Array[]): string[] {
  const chains: { label: string; end: number; process: string; part: IndexedSource }[] = [];
  const labels: string[] = [];
  for (const i of orderBy(Float64Array.from(times, (own) => own[0]))) {
    const { index } = parts[i];
    const processAt = (record: number): string => index.processes.bytesOf(index.records.process[record]);
    let chain = chains.find(
      ({ end, process, part }) =>
        times[i][0] - end > -1000 &&
        times[i][0] - end < ROTATION_MS &&
        process === processAt(0) &&
        isSameProgram(part, parts[i]),
    );
    if (!chain) chains.push((chain = { label: labelOf(parts[i], parts), end: 0, process: '', part: parts[i] }));
    chain.part = parts[i];
    chain.end = times[i][times[i].length - 1];
    chain.process = processAt(times[i].length - 1);
    labels[i] = chain.label;
  }
  return labels;
}

/** Several sources as one log in time order. Each must hold a record. */
export function merge(parts: readonly IndexedSource[], utcOffsetMs: number | undefined): Incident {
  if (parts.length === 1) return new Incident(parts);
  const sources = parts.map(tablesOf);
  const { shifts, isOffsetAssumed } = align(parts, utcOffsetMs);
  const times = sources.map(({ records }, i) => sortTimes(records).map((time) => time + shifts[i]));
  const { owners, rows } = interleave(times);
  const merged = sources.map(({ records }) => new Uint32Array(records.length));
  rows.forEach((row, record) => (merged[owners[record]][row] = record));
  const proofs = interleave(
    sources.map(({ evidence }, i) =>
      Float64Array.from(evidence.record.subarray(0, evidence.length), (record) => merged[i][record]),
    ),
  );

  const [records, evidence] = [new ClassifiedRecords(), new Evidence()];
  const tables: Tables = {
    records,
    evidence,
    sites: new Names(),
    processes: new Names(),
    subjects: new Names(),
    clients: new Names(),
  };
  records.gather(
    sources.map((source) => source.records),
    owners,
    rows,
  );
  evidence.gather(
    sources.map((source) => source.evidence),
    proofs.owners,
    proofs.rows,
  );
  owners.forEach((owner, record) => (records.time[record] += shifts[owner]));
  proofs.owners.forEach((owner, row) => (evidence.record[row] = merged[owner][evidence.record[row]]));

  const labels = processLabels(parts, times).map(toBytes);
  const rename = (
    names: 'sites' | 'processes' | 'subjects' | 'clients',
    ownerOf: Uint16Array,
    ...columns: Uint16Array[]
  ): void => {
    const ids = sources.map((source, i) =>
      Uint16Array.from({ length: source[names].size }, (_, id) => {
        const name = source[names].bytesOf(id);
        return tables[names].idOf(names === 'processes' ? name.replace('\t', () => `\t${labels[i]} `).trimEnd() : name);
      }),
    );
    for (const column of columns) ownerOf.forEach((owner, row) => (column[row] = ids[owner][column[row]]));
  };
  rename('sites', owners, records.site);
  rename('processes', owners, records.process);
  rename('clients', owners, records.client);
  rename('subjects', owners, records.subject);
  rename('subjects', proofs.owners, evidence.webhook, evidence.lease);
  return new Incident(parts, tables, { source: owners, record: rows, merged, isOffsetAssumed });
}
