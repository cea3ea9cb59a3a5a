// The records that stand twice in one file, as after a double paste or when exports overlap.
import { messageStartOf } from '../records/klog/header';
import type { RecordIndex } from '../records/record-index';
import type { Incident } from './incident';
import type { IndexedSource } from './indexed-source';

/** Goroutines' lines are out of order by less than this, and two can log the same words in one microsecond. */
const CROSSING_MS = 100;
/** Equal records at so many different times in a row are no chance. */
const MIN_MOMENTS = 3;
/** How many earlier records with the same time and call site are tried. A copy that is missed is found at its next record. */
const MAX_TRIED = 8;
const RECORDS_PER_STEP = 2 ** 14;

export class Repeats {
  count = 0;
  /** The first record of the second copy, or Infinity. */
  first = Infinity;
  /** By record: the one that stands for it, plus 1. */
  private originals = new Uint32Array();

  constructor(readonly records: number) {}

  has(record: number): boolean {
    return this.count > 0 && this.originals[record] > 0;
  }

  /** The record itself, unless it is left out. */
  originalOf(record: number): number {
    let original = record;
    while (this.has(original)) original = this.originals[original] - 1;
    if (original !== record) this.originals[record] = original + 1;
    return original;
  }

  add(leftOut: number, kept: number): void {
    const [from, to] = [this.originalOf(leftOut), this.originalOf(kept)];
    if (from === to) return;
    if (this.count++ === 0) this.originals = new Uint32Array(this.records);
    this.originals[from] = to + 1;
  }
}

/** A stamp of whole milliseconds is too coarse to tell one record from the next that says the same. */
function isFine(time: number): boolean {
  return time % 1 !== 0;
}

/** Learning the year moves the times so far, which may round their last bit. */
function microsOf(time: number): number {
  return Math.round(time * 1000);
}

function saySame(index: RecordIndex, a: number, b: number): boolean {
  if (index.records.site[a] !== index.records.site[b]) return false;
  const [first, second] = [a, b].map((record) => index.textOf(record).text);
  return first.slice(messageStartOf(first)) === second.slice(messageStartOf(second));
}

function isSame(index: RecordIndex, a: number, b: number): boolean {
  const { time, stream } = index.records;
  const areTimed = index.streams.all[stream[a]].hasTime && index.streams.all[stream[b]].hasTime;
  return (!areTimed || (microsOf(time[a]) === microsOf(time[b]) && stream[a] === stream[b])) && saySame(index, a, b);
}

/** `returns` are the records at a time that their stream has already passed. `ties` have the time of the record before. */
function returnsIn({ records, streams }: RecordIndex): { returns: Map<number, number>; ties: number[] } {
  const { time, stream, length } = records;
  const [previous, latest] = [0, 0].map(() => new Float64Array(streams.all.length).fill(-Infinity));
  /** By record: the time of its stream's record before. */
  const returns = new Map<number, number>();
  const ties: number[] = [];
  for (let record = 0; record < length; record++) {
    const now = time[record];
    const id = stream[record];
    if (now > latest[id]) latest[id] = now;
    else if (now !== previous[id]) returns.set(record, previous[id]);
    else if (isFine(now)) ties.push(record);
    previous[id] = now;
  }
  return { returns, ties };
}

/** Gives the earlier records that have the time and the call site of one of the `wanted`. */
function twinFinder({ records }: RecordIndex, wanted: Iterable<number>, count: number): (record: number) => number[] {
  const { time, site, length } = records;
  const bits = Math.min(24, Math.ceil(Math.log2(16 * count)));
  const slotOf = (record: number): number =>
    Math.imul(microsOf(time[record]) ^ site[record], 0x9e3779b1) >>> (32 - bits);
  // Each slot is the head of a chain of records, each plus 1. It is -1 while it is wanted and empty.
  const [heads, links] = [new Int32Array(2 ** bits), new Int32Array(length)];
  for (const record of wanted) heads[slotOf(record)] = -1;
  for (let record = 0; record < length; record++) {
    const slot = slotOf(record);
    if (heads[slot] === 0) continue;
    links[record] = heads[slot];
    heads[slot] = record + 1;
  }
  return (record) => {
    const twins: number[] = [];
    for (let at = links[record] - 1; at >= 0 && twins.length < MAX_TRIED; at = links[at] - 1)
      if (microsOf(time[at]) === microsOf(time[record])) twins.push(at);
    return twins;
  };
}

/**
 * Whether a stretch that equals an earlier one is a copy of it. The goroutines of a busy loop also log the same words
 * at times that go back and forth. `stepMs` is how far its stream's clock moved at its start.
 */
function isCopy(index: RecordIndex, from: number, to: number, stepMs: number): boolean {
  const { time, site, stream } = index.records;
  const [moments, sites] = [new Set<number>(), new Set<number>()];
  for (let record = from; record < to && (moments.size < MIN_MOMENTS || sites.size < 2); record++) {
    if (index.streams.all[stream[record]].hasTime) moments.add(time[record]);
    sites.add(site[record]);
  }
  const isPrecise = [...moments].some(isFine);
  if (Math.abs(stepMs) > CROSSING_MS) return isPrecise || moments.size >= MIN_MOMENTS;
  return sites.size > 1 && moments.size >= (isPrecise ? 2 : MIN_MOMENTS);
}

/** A copy begins where the clock goes back, and reaches as far to either side as its records equal the earlier ones. */
function* addStretches(index: RecordIndex, returns: Map<number, number>, repeats: Repeats): Generator<number> {
  const { time, stream, length } = index.records;
  const twinsOf = twinFinder(index, returns.keys(), returns.size);
  let [done, steps] = [0, 0];
  for (const [record, before] of returns) {
    if (++steps % RECORDS_PER_STEP === 0) yield 1;
    for (const twin of record < done || !index.streams.all[stream[record]].hasTime ? [] : twinsOf(record)) {
      const distance = record - twin;
      let [from, to] = [record, record];
      for (; to < length && isSame(index, to - distance, to); to++) if (++steps % RECORDS_PER_STEP === 0) yield 1;
      if (to === record) continue;
      while (from > Math.max(done, distance) && isSame(index, from - 1 - distance, from - 1)) from--;
      done = to;
      if (!isCopy(index, from, to, time[record] - before)) continue;
      // If lines were quoted above the whole log, the later ones are kept, since those are in their context.
      const isInPlace = before < time[record];
      for (let later = from; later < to; later++)
        repeats.add(isInPlace ? later - distance : later, isInPlace ? later : later - distance);
      repeats.first = Math.min(repeats.first, from);
      break;
    }
  }
}

/** Where times are too coarse to show it, or there are none, a text is still a double paste if its halves are equal. */
function addSecondHalf(index: RecordIndex, repeats: Repeats): void {
  const half = index.records.length / 2;
  if (!Number.isInteger(half) || half < MIN_MOMENTS || repeats.count > 0) return;
  for (let record = 0; record < half; record++)
    if (!isSame(index, record, record + half) || (record > 0 && saySame(index, 0, record))) return;
  for (let record = 0; record < half; record++) repeats.add(record + half, record);
  repeats.first = half;
}

/** In overlapping exports that were sorted by time, each record follows its twin. */
function* addPairs(index: RecordIndex, ties: readonly number[], repeats: Repeats): Generator<number> {
  const { time } = index.records;
  let [pairs, moments]: [number[], number] = [[], 0];
  const close = (): void => {
    if (moments >= MIN_MOMENTS) {
      for (const record of pairs) repeats.add(record, record - 1);
      repeats.first = Math.min(repeats.first, pairs[0]);
    }
    [pairs, moments] = [[], 0];
  };
  for (const [i, record] of ties.entries()) {
    if (i % RECORDS_PER_STEP === 0) yield 1;
    const last = pairs.at(-1) ?? -Infinity;
    const isNear = record - last <= 2 || ties[i + 1] - record <= 2;
    if (!isNear || !isSame(index, record - 1, record)) continue;
    if (record - last > 2) close();
    if (time[record] !== time[last]) moments++;
    pairs.push(record);
  }
  close();
}

function addOutdatedFacts({ state }: RecordIndex, repeats: Repeats): void {
  const latest = new Map<string, number>();
  for (const [record, { key }] of state.facts) {
    if (!key || repeats.has(record)) continue;
    const earlier = latest.get(key);
    if (earlier !== undefined) repeats.add(earlier, record);
    latest.set(key, record);
  }
}

const known = new WeakMap<IndexedSource, { size: number; repeats: Repeats }>();

/** A program may log the same words twice at one time, so one equal record with a coarse stamp is no copy. */
export function* findRepeats(source: IndexedSource): Generator<number, Repeats> {
  const { index, bytes } = source;
  const earlier = known.get(source);
  if (earlier?.size === bytes.size && earlier.repeats.records === index.records.length) return earlier.repeats;
  const repeats = new Repeats(index.records.length);
  const { returns, ties } = returnsIn(index);
  if (returns.size > 0) yield* addStretches(index, returns, repeats);
  yield* addPairs(index, ties, repeats);
  addSecondHalf(index, repeats);
  addOutdatedFacts(index, repeats);
  known.set(source, { size: bytes.size, repeats });
  return repeats;
}

/** The record that the first copy within a file repeats. The copies themselves are not in the incident. */
export function firstRepeatIn(incident: Incident): number | undefined {
  for (const source of incident.origins?.copies ? incident.sources : []) {
    const first = known.get(source)?.repeats.first ?? Infinity;
    const record = first < Infinity ? incident.recordOf(source, first) : undefined;
    if (record !== undefined) return record;
  }
  return undefined;
}
