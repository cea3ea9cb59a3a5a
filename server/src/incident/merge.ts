// Puts the records of several sources into one set of tables, in time order and with each copy once.
import { runningTotals } from '../base/lists';
import { firstWhere } from '../base/search';
import type { Bytes } from '../input/source';
import { MAX_SITES, Names } from '../records/names';
import { FIRST_CAPACITY, Table } from '../records/table';
import {
  ClassifiedRecords,
  Evidence,
  Failures,
  Requests,
  widenFor,
  withdraw,
  type RecordRows,
} from './classify/columns';
import type { Clocks } from './clocks';
import { findCopies, joinCopies, type AllRecords, type Overlap } from './copies';
import { tablesOf, type Origins, type Tables } from './incident';
import type { IndexedSource } from './indexed-source';
import { fillSortKeys, sortedOrder } from './order';
import type { IncidentStream } from './process';
import type { Repeats } from './repetition';
import { hasOwnTimes, placeUntimed, utcTimesOf } from './times';

const NAMES = ['sites', 'subjects', 'clients', 'signatures', 'requestNames'] as const;
const RECORDS_PER_STEP = 2 ** 15;
/** Of the records that an append reads again, this many can be told to have come out the same. */
const MAX_COMPARED = 100;

/** Where each merged record came from. */
class Places extends Table {
  source = new Uint16Array(FIRST_CAPACITY);
  record = new Uint32Array(FIRST_CAPACITY);
}

/** A source's part in the merge. Its rows are the source's records. */
class Share extends Table {
  key = new Float64Array(FIRST_CAPACITY);
  merged = new Uint32Array(FIRST_CAPACITY);
  /** The number in the incident of each of its names. */
  readonly ids: Record<(typeof NAMES)[number], number[]> = {
    sites: [],
    subjects: [],
    clients: [],
    signatures: [],
    requestNames: [],
  };
  private settled = 0;
  private unsettled: string[] = [];

  constructor(readonly source: IndexedSource) {
    super();
  }

  /** The first record that is new since the last call, or has changed. */
  takeChanges(): number {
    const { index, settledRecords } = this.source;
    const extentOf = (record: number): string =>
      `${index.startOf(record)} ${index.sizeOf(record)} ${index.records.time[record]}`;
    let first = this.settled;
    while (first < index.records.length && this.unsettled[first - this.settled] === extentOf(first)) first++;
    this.settled = this.source.canResume ? settledRecords : index.records.length;
    const length = Math.min(MAX_COMPARED, index.records.length - this.settled);
    this.unsettled = Array.from({ length }, (_, i) => extentOf(this.settled + i));
    return first;
  }
}

/** The records that are to be merged, source after source. */
interface Candidates extends AllRecords {
  source: Uint16Array;
  record: Uint32Array;
}

function translate(
  column: Uint16Array | Uint32Array,
  first: number,
  owners: Uint16Array,
  ids: readonly (readonly number[])[],
): void {
  for (let i = 0; i < owners.length; i++) column[first + i] = ids[owners[i]][column[first + i]];
}

/** All that the order of records depends on, besides the records. */
function basisOf(sources: readonly IndexedSource[], { years, zones, shown }: Clocks): string {
  const ofSources = sources.map(({ index }) => [index.streams.all.length, index.records.time[0]]);
  return JSON.stringify([ofSources, years, zones, shown]);
}

/** After its sources have grown, it merges again only from the earliest new record on. */
export class Merger {
  readonly tables: Tables = {
    records: new ClassifiedRecords(),
    evidence: new Evidence(),
    failures: new Failures(),
    requests: new Requests(),
    signatures: new Names(Infinity, Infinity),
    requestNames: new Names(),
    sites: new Names(MAX_SITES),
    subjects: new Names(),
    clients: new Names(),
    withdrawals: [],
  };
  readonly origins: Origins = { source: new Uint16Array(), record: new Uint32Array(), merged: [], copies: 0 };
  private readonly places = new Places();
  private readonly shares: Share[];
  private readonly basis: string;
  private readonly firstStreams: number[];
  /** By source. */
  private repeats: readonly Repeats[] = [];

  constructor(
    private readonly sources: readonly IndexedSource[],
    private readonly clocks: Clocks,
  ) {
    this.shares = sources.map((source) => new Share(source));
    this.basis = basisOf(sources, clocks);
    this.firstStreams = runningTotals(sources.map(({ index }) => index.streams.all.length));
  }

  /** Copies, records without a time and a zone that changes are all judged from the whole of the logs. */
  canResume(sources: readonly IndexedSource[], clocks: Clocks, repeats: readonly Repeats[]): boolean {
    return (
      this.origins.copies === 0 &&
      repeats.every(({ count }) => count === 0) &&
      basisOf(sources, clocks) === this.basis &&
      sources.every((source, i) => source === this.sources[i] && hasOwnTimes(source)) &&
      clocks.zones.every(({ fixedOffsetMs }) => fixedOffsetMs !== undefined)
    );
  }

  /** False if it went on from an earlier merge and met what may be a copy. It is then of no further use. */
  *update(streams: readonly IncidentStream[], repeats: readonly Repeats[]): Generator<number, boolean> {
    this.repeats = repeats;
    const { tables, places, shares, origins } = this;
    const changed = shares.map((share) => share.takeChanges());
    const times: Float64Array[] = [];
    for (const [i, first] of changed.entries()) {
      times.push(this.timesOf(i, first));
      yield 1;
    }
    placeUntimed(this.sources, times);
    const kept = yield* this.takeKeys(changed, times);
    const all = yield* this.candidatesFrom(kept, changed, times);
    widenFor(tables, Math.max(tables.subjects.size, tables.clients.size, tables.requestNames.size));
    const { overlaps, isClose } = yield* findCopies(all, streams);
    if (isClose && kept > 0) return false;
    joinCopies(streams, overlaps);

    if (places.length > 0) withdraw(tables, kept);
    tables.records.truncate(kept);
    places.truncate(kept);
    yield* this.addRecords(all, overlaps);
    shares.forEach(({ merged, length }, i) => {
      for (let row = 0; repeats[i].count > 0 && row < length; row++) merged[row] = merged[repeats[i].originalOf(row)];
    });
    const { evidence, failures, requests } = tables;
    yield* this.addRows(
      evidence,
      ({ evidence: table }) => table,
      kept,
      'subjects',
      () => [evidence.webhook, evidence.lease],
    );
    yield* this.addRows(
      failures,
      ({ failures: table }) => table,
      kept,
      'signatures',
      () => [failures.signature],
    );
    yield* this.addRows(
      requests,
      ({ requests: table }) => table,
      kept,
      'requestNames',
      () => [requests.user, requests.verb, requests.resource, requests.namespace],
    );
    origins.source = places.source.subarray(0, places.length);
    origins.record = places.record.subarray(0, places.length);
    origins.merged = shares.map(({ merged, length }) => merged.subarray(0, length));
    origins.copies = shares.reduce((sum, { length }) => sum + length, 0) - places.length;
    return true;
  }

  private timesOf(source: number, first: number): Float64Array {
    const { years, zones } = this.clocks;
    return utcTimesOf(
      this.sources[source],
      first,
      years[source],
      zones.slice(this.firstStreams[source], this.firstStreams[source + 1]),
    );
  }

  /** Gives the changed records their keys. Returns how many merged records come before all of them. */
  private *takeKeys(changed: readonly number[], times: readonly Float64Array[]): Generator<number, number> {
    const { places, shares } = this;
    let kept = places.length;
    let earliest = Infinity;
    for (const [i, share] of shares.entries()) {
      const { records, streams } = share.source.index;
      for (let record = changed[i]; record < share.length; record++) kept = Math.min(kept, share.merged[record]);
      share.truncate(changed[i]);
      share.grow(records.length - changed[i]);
      earliest = Math.min(
        earliest,
        fillSortKeys(share.key, changed[i], times[i], records, streams.all.length, this.repeats[i]),
      );
      yield 1;
    }
    return firstWhere(kept, (at) => shares[places.source[at]].key[places.record[at]] >= earliest);
  }

  /** The changed records, and those that were merged behind the first `kept`. */
  private *candidatesFrom(
    kept: number,
    changed: readonly number[],
    known: readonly Float64Array[],
  ): Generator<number, Candidates> {
    const { places, shares, sources } = this;
    const firsts = [...changed];
    let most = shares.reduce((sum, { length }, i) => sum + length - changed[i] - this.repeats[i].count, 0);
    for (let at = kept; at < places.length; at++) {
      if (places.record[at] < changed[places.source[at]]) most++;
      firsts[places.source[at]] = Math.min(firsts[places.source[at]], places.record[at]);
    }
    const [source, stream, site] = [0, 0, 0].map(() => new Uint16Array(most));
    const [record, keys, times] = [new Uint32Array(most), new Float64Array(most), new Float64Array(most)];
    let count = 0;
    const add = (i: number, values: Float64Array): void => {
      const { key, merged, ids, length } = shares[i];
      const { records } = sources[i].index;
      for (let row = firsts[i]; row < length; row++) {
        if ((row < changed[i] && merged[row] < kept) || this.repeats[i].has(row)) continue;
        source[count] = i;
        record[count] = row;
        keys[count] = key[row];
        times[count] = values[row - firsts[i]];
        stream[count] = this.firstStreams[i] + records.stream[row];
        site[count++] = ids.sites[records.site[row]];
      }
    };
    this.addNames();
    for (let i = 0; i < shares.length; i++) {
      add(i, firsts[i] === changed[i] ? known[i] : this.timesOf(i, firsts[i]));
      yield 1;
    }
    const textOf = (at: number): Bytes => sources[source[at]].index.textOf(record[at]).text;
    return { order: yield* sortedOrder(keys), source, record, keys, times, stream, site, textOf };
  }

  private addNames(): void {
    for (const { source, ids } of this.shares) {
      const ofSource = tablesOf(source);
      for (const names of NAMES)
        while (ids[names].length < ofSource[names].size)
          ids[names].push(this.tables[names].idOf(ofSource[names].bytesOf(ids[names].length)));
    }
  }

  private *addRecords(all: Candidates, overlaps: readonly Overlap[]): Generator<number> {
    const { places, shares } = this;
    const { records } = this.tables;
    const isCopy = new Uint8Array(overlaps.length > 0 ? all.order.length : 0);
    for (const { twins } of overlaps) for (let i = 0; i < twins.length; i += 2) isCopy[twins[i]] = 1;
    const order = overlaps.length > 0 ? all.order.filter((at) => isCopy[at] === 0) : all.order;
    for (const table of [places, records]) table.reserve(table.length + order.length);
    const [clients, subjects] = [shares.map(({ ids }) => ids.clients), shares.map(({ ids }) => ids.subjects)];
    const gather = records.gatherer(this.sources.map(({ index }) => index.records));
    for (let from = 0; from < order.length; from += RECORDS_PER_STEP) {
      const [batch, first] = [order.subarray(from, from + RECORDS_PER_STEP), places.length];
      this.place(all, batch);
      const owners = places.source.subarray(first, places.length);
      gather(owners, places.record.subarray(first, places.length));
      this.overwrite(all, batch, first);
      translate(records.client, first, owners, clients);
      translate(records.subject, first, owners, subjects);
      yield 1;
    }
    for (const { twins } of overlaps)
      for (let i = 0; i < twins.length; i += 2)
        shares[all.source[twins[i]]].merged[all.record[twins[i]]] =
          shares[all.source[twins[i + 1]]].merged[all.record[twins[i + 1]]];
  }

  private place({ source, record }: Candidates, batch: Uint32Array): void {
    const { places, shares } = this;
    for (let i = 0; i < batch.length; i++) {
      const merged = places.add();
      places.source[merged] = source[batch[i]];
      places.record[merged] = record[batch[i]];
      shares[source[batch[i]]].merged[record[batch[i]]] = merged;
    }
  }

  private overwrite({ times, stream, site }: Candidates, batch: Uint32Array, first: number): void {
    const { records } = this.tables;
    const { shown } = this.clocks;
    for (let i = 0; i < batch.length; i++) {
      records.time[first + i] = shown.toLocal(times[batch[i]]);
      records.stream[first + i] = stream[batch[i]];
      records.site[first + i] = site[batch[i]];
    }
  }

  /** Fills a table whose rows hang on records, for the merged records from `first` on. */
  private *addRows<T extends RecordRows>(
    into: T,
    tableOf: (source: IndexedSource) => T,
    first: number,
    names: (typeof NAMES)[number],
    namedColumns: () => (Uint16Array | Uint32Array)[],
  ): Generator<number> {
    const { places, shares } = this;
    const tables = this.sources.map(tableOf);
    /** By merged record: its row in its source's table, plus 1. */
    const rowOf = new Uint32Array(places.length - first);
    let count = 0;
    for (const [i, table] of tables.entries()) {
      count += this.noteRows(i, table, first, rowOf);
      yield 1;
    }
    into.reserve(into.length + count);
    const [gather, ids] = [into.gatherer(tables), shares.map((share) => share.ids[names])];
    const size = Math.min(count, RECORDS_PER_STEP);
    const [owners, rows, records] = [new Uint16Array(size), new Uint32Array(size), new Uint32Array(size)];
    for (let at = 0; count > 0;) {
      const [batch, start] = [Math.min(count, size), into.length];
      for (let taken = 0; taken < batch; at++) {
        if (rowOf[at] === 0) continue;
        owners[taken] = places.source[first + at];
        rows[taken] = rowOf[at] - 1;
        records[taken++] = first + at;
      }
      gather(owners.subarray(0, batch), rows);
      into.record.set(records.subarray(0, batch), start);
      for (const column of namedColumns()) translate(column, start, owners.subarray(0, batch), ids);
      count -= batch;
      yield 1;
    }
  }

  /** Returns how many of the table's rows belong to the merged records from `first` on, and are not a copy's. */
  private noteRows(source: number, { record, length }: RecordRows, first: number, rowOf: Uint32Array): number {
    const { places } = this;
    const { merged } = this.shares[source];
    let count = 0;
    for (let row = 0; row < length; row++) {
      const at = merged[record[row]];
      if (at < first || places.source[at] !== source || places.record[at] !== record[row]) continue;
      rowOf[at - first] = row + 1;
      count++;
    }
    return count;
  }
}
