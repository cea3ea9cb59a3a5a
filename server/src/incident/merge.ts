// Puts the records of several sources into one set of tables, in time order and with each copy once.
import { runningTotals } from '../base/lists';
import { firstWhere } from '../base/search';
import type { Bytes } from '../input/source';
import { FIRST_CAPACITY, Table } from '../records/table';
import { NAME_TABLES, ROW_TABLES, Tables, type NameIds } from './classify/tables';
import type { Clocks } from './clocks';
import { findCopies, joinCopies, type AllRecords, type Overlap } from './copies';
import type { Origins } from './incident';
import type { IndexedSource } from './indexed-source';
import { fillSortKeys, sortedOrder } from './order';
import type { IncidentStream } from './process';
import type { Repeats } from './repetition';
import { hasOwnTimes, placeUntimed, utcTimesOf } from './times';

const RECORDS_PER_STEP = 2 ** 15;
/** An append reads the last records again. Up to this many are compared to see whether they changed. */
const MAX_COMPARED = 100;

/** Where each merged record came from. */
class Places extends Table {
  source = new Uint16Array(FIRST_CAPACITY);
  record = new Uint32Array(FIRST_CAPACITY);
}

/** A source's part in the merge. Its rows are the source's records. */
class MergeInput extends Table {
  key = new Float64Array(FIRST_CAPACITY);
  merged = new Uint32Array(FIRST_CAPACITY);
  readonly ids: NameIds = { sites: [], subjects: [], clients: [], signatures: [], requestNames: [] };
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

/** All that the order of records depends on, besides the records. */
function basisOf(sources: readonly IndexedSource[], { years, zones, shown }: Clocks): string {
  const ofSources = sources.map(({ index }) => [index.streams.all.length, index.records.time[0]]);
  return JSON.stringify([ofSources, years, zones, shown.zone]);
}

/** After its sources have grown, it merges again only from the earliest new record on. */
export class Merger {
  readonly tables = new Tables();
  readonly origins: Origins = { source: new Uint16Array(), record: new Uint32Array(), merged: [], copies: 0 };
  private readonly places = new Places();
  private readonly inputs: MergeInput[];
  private readonly basis: string;
  private readonly firstStreams: number[];
  /** By source. */
  private repeats: readonly Repeats[] = [];

  constructor(
    private readonly sources: readonly IndexedSource[],
    private readonly clocks: Clocks,
  ) {
    this.inputs = sources.map((source) => new MergeInput(source));
    this.basis = basisOf(sources, clocks);
    this.firstStreams = runningTotals(sources.map(({ index }) => index.streams.all.length));
  }

  /** Copies, records without a time and a changing zone are judged from the whole logs, so they need a new merge. */
  canResume(sources: readonly IndexedSource[], clocks: Clocks, repeats: readonly Repeats[]): boolean {
    return (
      this.origins.copies === 0 &&
      repeats.every(({ count }) => count === 0) &&
      basisOf(sources, clocks) === this.basis &&
      sources.every((source, i) => source === this.sources[i] && hasOwnTimes(source)) &&
      clocks.zones.every(({ fixedOffsetMs }) => fixedOffsetMs !== undefined)
    );
  }

  /** False if a resumed merge met a possible copy. The caller must then start a new merge. */
  *update(streams: readonly IncidentStream[], repeats: readonly Repeats[]): Generator<number, boolean> {
    this.repeats = repeats;
    const { tables, places, inputs, origins } = this;
    const changed = inputs.map((input) => input.takeChanges());
    const times: Float64Array[] = [];
    for (const [i, first] of changed.entries()) {
      times.push(this.timesOf(i, first));
      yield 1;
    }
    placeUntimed(this.sources, times);
    const kept = yield* this.takeKeys(changed, times);
    const all = yield* this.candidatesFrom(kept, changed, times);
    const { overlaps, hasNearCopy } = yield* findCopies(all, streams);
    if (hasNearCopy && kept > 0) return false;
    joinCopies(streams, overlaps);

    if (places.length > 0) tables.withdraw(kept);
    tables.records.truncate(kept);
    places.truncate(kept);
    yield* this.addRecords(all, overlaps);
    inputs.forEach(({ merged, length }, i) => {
      for (let row = 0; repeats[i].count > 0 && row < length; row++) merged[row] = merged[repeats[i].originalOf(row)];
    });
    origins.source = places.source.subarray(0, places.length);
    origins.record = places.record.subarray(0, places.length);
    origins.merged = inputs.map(({ merged, length }) => merged.subarray(0, length));
    origins.copies = inputs.reduce((sum, { length }) => sum + length, 0) - places.length;
    return true;
  }

  private timesOf(source: number, first: number): Float64Array {
    const { years, zones } = this.clocks;
    const ofStreams = zones.slice(this.firstStreams[source], this.firstStreams[source + 1]);
    return utcTimesOf(this.sources[source], first, years[source], ofStreams);
  }

  /** Gives the changed records their keys. Returns how many merged records come before all of them. */
  private *takeKeys(changed: readonly number[], times: readonly Float64Array[]): Generator<number, number> {
    const { places, inputs } = this;
    let kept = places.length;
    let earliest = Infinity;
    for (const [i, input] of inputs.entries()) {
      const { records, streams } = input.source.index;
      for (let record = changed[i]; record < input.length; record++) kept = Math.min(kept, input.merged[record]);
      input.truncate(changed[i]);
      input.grow(records.length - changed[i]);
      const least = fillSortKeys(input.key, changed[i], times[i], records, streams.all.length, this.repeats[i]);
      earliest = Math.min(earliest, least);
      yield 1;
    }
    return firstWhere(kept, (at) => inputs[places.source[at]].key[places.record[at]] >= earliest);
  }

  /** The changed records, and those that were merged behind the first `kept`. */
  private *candidatesFrom(
    kept: number,
    changed: readonly number[],
    known: readonly Float64Array[],
  ): Generator<number, Candidates> {
    const { places, inputs, sources } = this;
    const firsts = [...changed];
    let total = inputs.reduce((sum, { length }, i) => sum + length - changed[i] - this.repeats[i].count, 0);
    for (let at = kept; at < places.length; at++) {
      if (places.record[at] < changed[places.source[at]]) total++;
      firsts[places.source[at]] = Math.min(firsts[places.source[at]], places.record[at]);
    }
    const [source, stream, site] = [0, 0, 0].map(() => new Uint16Array(total));
    const [record, keys, times] = [new Uint32Array(total), new Float64Array(total), new Float64Array(total)];
    let count = 0;
    const add = (i: number, values: Float64Array): void => {
      const { key, merged, ids, length } = inputs[i];
      const { records } = sources[i];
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
    for (let i = 0; i < inputs.length; i++) {
      add(i, firsts[i] === changed[i] ? known[i] : this.timesOf(i, firsts[i]));
      yield 1;
    }
    const textOf = (at: number): Bytes => sources[source[at]].index.textOf(record[at]).text;
    return { order: yield* sortedOrder(keys), source, record, keys, times, stream, site, textOf };
  }

  private addNames(): void {
    for (const { source, ids } of this.inputs)
      for (const names of NAME_TABLES)
        while (ids[names].length < source[names].size)
          ids[names].push(this.tables[names].idOf(source[names].bytesOf(ids[names].length)));
  }

  private *addRecords(all: Candidates, overlaps: readonly Overlap[]): Generator<number> {
    const { places, inputs, tables, sources } = this;
    const isCopy = new Uint8Array(overlaps.length > 0 ? all.order.length : 0);
    for (const { twins } of overlaps) for (let i = 0; i < twins.length; i += 2) isCopy[twins[i]] = 1;
    const order = overlaps.length > 0 ? all.order.filter((at) => isCopy[at] === 0) : all.order;
    for (const table of [places, tables.records]) table.reserve(table.length + order.length);
    for (const name of ROW_TABLES) tables[name].reserve(sources.reduce((sum, source) => sum + source[name].length, 0));
    const ids = inputs.map((input) => input.ids);
    const gather = tables.gatherer(sources, ids);
    for (let from = 0; from < order.length; from += RECORDS_PER_STEP) {
      const [batch, first] = [order.subarray(from, from + RECORDS_PER_STEP), places.length];
      this.place(all, batch);
      gather(places.source.subarray(first, places.length), places.record.subarray(first, places.length));
      this.overwrite(all, batch, first);
      yield 1;
    }
    for (const { twins } of overlaps)
      for (let i = 0; i < twins.length; i += 2)
        inputs[all.source[twins[i]]].merged[all.record[twins[i]]] =
          inputs[all.source[twins[i + 1]]].merged[all.record[twins[i + 1]]];
  }

  private place({ source, record }: Candidates, batch: Uint32Array): void {
    const { places, inputs } = this;
    for (let i = 0; i < batch.length; i++) {
      const merged = places.add();
      places.source[merged] = source[batch[i]];
      places.record[merged] = record[batch[i]];
      inputs[source[batch[i]]].merged[record[batch[i]]] = merged;
    }
  }

  private overwrite({ times, stream }: Candidates, batch: Uint32Array, first: number): void {
    const { records } = this.tables;
    const { zone } = this.clocks.shown;
    for (let i = 0; i < batch.length; i++) {
      records.time[first + i] = zone.toLocal(times[batch[i]]);
      records.stream[first + i] = stream[batch[i]];
    }
  }
}
