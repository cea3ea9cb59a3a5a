// Puts the records of several sources into one set of tables, in time order and with each copy once.
import { runningTotals } from '../base/lists';
import type { Bytes } from '../input/source';
import { Names } from '../records/names';
import { Format, Kind } from '../records/records';
import { ClassifiedRecords, Evidence, Failures, Requests, type RecordRows } from './classify/columns';
import type { Clocks } from './clocks';
import { findCopies, joinCopies } from './copies';
import { tablesOf, type Origins, type Tables } from './incident';
import type { IndexedSource } from './indexed-source';
import { sortedOrder, sortKeys } from './order';
import type { IncidentStream } from './process';
import type { Zone } from './zone';

/** The times of a source's records in UTC. Those that have none stay NaN. */
function utcTimesOf({ index }: IndexedSource, yearsMs: number, zones: readonly Zone[]): Float64Array {
  const { time, stream, length } = index.records;
  const converters = zones.map((zone, id) => (index.streams.all[id].hasTime ? zone.converter() : (): number => NaN));
  const times = new Float64Array(length);
  for (let record = 0; record < length; record++) times[record] = converters[stream[record]](time[record] + yearsMs);
  return times;
}

/** Last words without a time came before what follows them in their section. A dump's state is how things stood at the end. */
function placeUntimed(sources: readonly IndexedSource[], times: readonly Float64Array[]): void {
  let [start, end] = [Infinity, -Infinity];
  sources.forEach(({ index: { records } }, i) =>
    times[i].forEach((time, record) => {
      if (records.kind[record] === Kind.State) return;
      if (time < start) start = time;
      if (time > end) end = time;
    }),
  );
  sources.forEach(({ index: { records, streams } }, i) => {
    if (streams.all.every(({ hasTime, format }) => hasTime && format !== Format.State)) return;
    const sectionOf = (record: number): string => streams.all[records.stream[record]].section;
    for (let record = records.length - 1; record >= 0; record--) {
      const hasNext = record + 1 < records.length && sectionOf(record + 1) === sectionOf(record);
      const own = times[i][record];
      if (records.kind[record] === Kind.State && end > 0) times[i][record] = end;
      else if (Number.isNaN(own))
        times[i][record] = hasNext ? times[i][record + 1] : end > 0 ? start : records.time[record];
    }
  });
}

function joined<T extends Float64Array | Uint16Array>(
  whole: T,
  parts: readonly ArrayLike<number>[],
  firsts: readonly number[],
): T {
  parts.forEach((part, i) => whole.set(part, firsts[i]));
  return whole;
}

/** Gives the names of all sources one numbering. Returns, by source, the new number of each of its names. */
function renumber(into: Names, all: readonly Names[]): Uint16Array[] {
  return all.map((names) => Uint16Array.from({ length: names.size }, (_, id) => into.idOf(names.bytesOf(id))));
}

function translate(column: Uint16Array, owners: Uint16Array, ids: readonly Uint16Array[]): void {
  for (let row = 0; row < owners.length; row++) column[row] = ids[owners[row]][column[row]];
}

/** Fills a table whose rows hang on records, less the rows of copies. Returns the source of each row. */
function* gatherRows<T extends RecordRows>(
  into: T,
  tables: readonly T[],
  { source, merged }: Origins,
): Generator<number, Uint16Array> {
  const kept = tables.map((table, i) => table.where((row) => source[merged[i][table.record[row]]] === i));
  const [rows, firsts] = [kept.flat(), runningTotals(kept.map(({ length }) => length))];
  const ownerOf = joined(
    new Uint16Array(rows.length),
    kept.map((own, i) => new Uint16Array(own.length).fill(i)),
    firsts,
  );
  const keys = Float64Array.from(rows, (row, at) => merged[ownerOf[at]][tables[ownerOf[at]].record[row]]);
  // A copy within one source has its twin's number, and comes after it or before it.
  const order = (yield* sortedOrder(keys)).filter((at, i, all) => i === 0 || keys[at] !== keys[all[i - 1]]);
  const owners = Uint16Array.from(order, (at) => ownerOf[at]);
  into.gather(
    tables,
    owners,
    order.map((at) => rows[at]),
  );
  order.forEach((at, row) => (into.record[row] = keys[at]));
  return owners;
}

export function* merge(
  sources: readonly IndexedSource[],
  streams: readonly IncidentStream[],
  clocks: Clocks,
): Generator<number, [Tables, Origins]> {
  const all = sources.map(tablesOf);
  const firsts = runningTotals(all.map(({ records }) => records.length));
  const firstStreams = runningTotals(sources.map(({ index }) => index.streams.all.length));
  const total = firsts[sources.length];
  const tables = emptyTables();
  const [sites, subjects, clients, signatures, requestNames] = (
    ['sites', 'subjects', 'clients', 'signatures', 'requestNames'] as const
  ).map((names) =>
    renumber(
      tables[names],
      all.map((own) => own[names]),
    ),
  );
  const utc: Float64Array[] = [];
  for (const [i, source] of sources.entries()) {
    utc.push(utcTimesOf(source, clocks.years[i], clocks.zones.slice(firstStreams[i], firstStreams[i + 1])));
    yield 1;
  }
  placeUntimed(sources, utc);
  const column = (of: (own: ClassifiedRecords, i: number) => ArrayLike<number>): Uint16Array =>
    joined(
      new Uint16Array(total),
      all.map(({ records }, i) => of(records, i)),
      firsts,
    );
  const ownerOf = column(({ length }, i) => new Uint16Array(length).fill(i));
  const times = joined(new Float64Array(total), utc, firsts);
  const keys = joined(
    new Float64Array(total),
    utc.map((own, i) => sortKeys(own, all[i].records, firstStreams[i + 1] - firstStreams[i])),
    firsts,
  );
  yield 1;
  const stream = column((own, i) => own.stream.subarray(0, own.length).map((id) => firstStreams[i] + id));
  const site = column((own, i) => own.site.subarray(0, own.length).map((id) => sites[i][id]));
  const everything = yield* sortedOrder(keys);
  const textOf = (at: number): Bytes => sources[ownerOf[at]].index.textOf(at - firsts[ownerOf[at]]).text;
  const overlaps = yield* findCopies({ order: everything, keys, times, stream, site, textOf }, streams);
  joinCopies(streams, overlaps);

  const isCopy = new Uint8Array(total);
  for (const { twins } of overlaps) for (let i = 0; i < twins.length; i += 2) isCopy[twins[i]] = 1;
  const order = overlaps.length > 0 ? everything.filter((at) => isCopy[at] === 0) : everything;
  const [numbers, owners, rows] = [
    new Uint32Array(total),
    new Uint16Array(order.length),
    new Uint32Array(order.length),
  ];
  for (let record = 0; record < order.length; record++) {
    numbers[order[record]] = record;
    owners[record] = ownerOf[order[record]];
    rows[record] = order[record] - firsts[owners[record]];
  }
  for (const { twins } of overlaps) for (let i = 0; i < twins.length; i += 2) numbers[twins[i]] = numbers[twins[i + 1]];
  const origins = {
    source: owners,
    record: rows,
    merged: sources.map((_, i) => numbers.subarray(firsts[i], firsts[i + 1])),
    copies: total - order.length,
  };
  yield 1;

  const { records, evidence } = tables;
  records.gather(
    all.map((own) => own.records),
    owners,
    rows,
  );
  yield 1;
  for (let record = 0; record < order.length; record++) {
    records.time[record] = clocks.shown.toLocal(times[order[record]]);
    records.stream[record] = stream[order[record]];
    records.site[record] = site[order[record]];
  }
  translate(records.client, owners, clients);
  translate(records.subject, owners, subjects);
  const evidenceOwners = yield* gatherRows(
    evidence,
    all.map((own) => own.evidence),
    origins,
  );
  for (const names of [evidence.webhook, evidence.lease]) translate(names, evidenceOwners, subjects);
  const failureOwners = yield* gatherRows(
    tables.failures,
    all.map((own) => own.failures),
    origins,
  );
  translate(tables.failures.signature, failureOwners, signatures);
  const { requests } = tables;
  const requestOwners = yield* gatherRows(
    requests,
    all.map((own) => own.requests),
    origins,
  );
  for (const names of [requests.user, requests.verb, requests.resource, requests.namespace])
    translate(names, requestOwners, requestNames);
  return [tables, origins];
}

function emptyTables(): Tables {
  return {
    records: new ClassifiedRecords(),
    evidence: new Evidence(),
    failures: new Failures(),
    requests: new Requests(),
    signatures: new Names(),
    requestNames: new Names(),
    sites: new Names(),
    subjects: new Names(),
    clients: new Names(),
  };
}
