// Finds the records that stand in two files: kind exports each pod's log twice, and a journal holds its units' logs.
import { addTo } from '../base/lists';
import { firstWhere } from '../base/search';
import { UNKNOWN } from '../components/registry';
import type { Bytes } from '../input/source';
import { hashOf } from '../records/names';
import { Format } from '../records/records';
import type { IncidentStream, Process } from './process';

/** Where two streams overlap in time, one is a copy if this much of it is in the other. */
const COPIED_SHARE = 0.9;
const RECORDS_PER_STEP = 2 ** 14;

/** The records of all sources, one source after another. */
export interface AllRecords {
  order: Uint32Array;
  keys: Float64Array;
  times: Float64Array;
  stream: Uint16Array;
  site: Uint16Array;
  textOf(record: number): Bytes;
}

export interface Overlap {
  copy: number;
  original: number;
  /** Each record of the copy, and then its twin. */
  twins: number[];
}

function isSamePlace(a: IncidentStream, b: IncidentStream): boolean {
  return a.source === b.source && a.stream.section === b.stream.section;
}

/** Pairs the equal records of one moment. A call site and a microsecond identify one; with a coarser stamp, the text is compared too. */
function pairUp(
  moment: number[],
  all: AllRecords,
  streams: readonly IncidentStream[],
  addPair: (record: number, twin: number) => void,
): void {
  const { stream, site, times } = all;
  const sizeOf = (record: number): number => streams[stream[record]].signs.records;
  const seen = new Map<string, { originals: number[]; stream: number; taken: number }>();
  for (const record of moment.sort((a, b) => sizeOf(b) - sizeOf(a) || stream[a] - stream[b] || a - b)) {
    const time = times[record];
    const ours = streams[stream[record]];
    const { format, hasTime } = ours.stream;
    const isCoarse = time % 1 === 0 || !hasTime || format === Format.State;
    const key = `${site[record]} ${time} ${isCoarse ? hashOf(all.textOf(record)) : ''}`;
    const same = seen.get(key) ?? { originals: [], stream: -1, taken: 0 };
    seen.set(key, same);
    if (same.stream !== stream[record]) [same.stream, same.taken] = [stream[record], 0];
    const { node } = ours.process;
    const fits = (other: number): boolean => {
      const theirs = streams[stream[other]];
      return !isSamePlace(theirs, ours) && (theirs.process.node ?? node) === (node ?? theirs.process.node);
    };
    while (same.taken < same.originals.length && !fits(same.originals[same.taken])) same.taken++;
    const twin = same.originals.at(same.taken++);
    if (twin === undefined) same.originals.push(record);
    else addPair(record, twin);
  }
}

/** The overlaps in which one stream is a copy of the other, and whether any comes near to being one. */
export function* findCopies(
  all: AllRecords,
  streams: readonly IncidentStream[],
): Generator<number, { overlaps: Overlap[]; hasNearCopy: boolean }> {
  const { order, keys, stream } = all;
  const overlaps = new Map<number, Overlap>();
  /** By stream: the keys of its records that have a twin, in order. A copy of a copy has twins in several streams. */
  const twinned = new Map<number, number[]>();
  const addPair = (record: number, twin: number): void => {
    const pair = stream[record] * streams.length + stream[twin];
    if (!overlaps.get(pair)?.twins.push(record, twin))
      overlaps.set(pair, { copy: stream[record], original: stream[twin], twins: [record, twin] });
    addTo(twinned, stream[record], keys[record]);
  };
  const pairFrom = (first: number): number => {
    let from = first;
    for (let to; from < Math.min(order.length, first + RECORDS_PER_STEP); from = to) {
      let isShared = false;
      for (to = from + 1; to < order.length && keys[order[to]] === keys[order[from]]; to++)
        isShared ||= !isSamePlace(streams[stream[order[to]]], streams[stream[order[from]]]);
      if (isShared) pairUp(Array.from(order.subarray(from, to)), all, streams, addPair);
    }
    return from;
  };
  for (let from = 0; from < order.length; from = pairFrom(from)) yield 1;
  const sorted = new Map<number, number[]>();
  for (const { copy, original } of overlaps.values()) sorted.set(copy, []).set(original, []);
  if (sorted.size > 0) for (const record of order) sorted.get(stream[record])?.push(keys[record]);
  const shares = Array.from(overlaps.values(), ({ copy, original }) => {
    const both = [copy, original].map((stream) => sorted.get(stream) ?? []);
    const start = Math.max(...both.map((times) => times[0]));
    const end = Math.min(...both.map((times) => times[times.length - 1]));
    const countIn = (times: number[]): number =>
      firstWhere(times.length, (i) => times[i] > end) - firstWhere(times.length, (i) => times[i] >= start);
    const fewest = Math.min(...both.map(countIn));
    return fewest === 0 ? 1 : countIn(twinned.get(copy) ?? []) / fewest;
  });
  return {
    overlaps: [...overlaps.values()].filter((_, i) => shares[i] >= COPIED_SHARE),
    hasNearCopy: shares.some((share) => share >= COPIED_SHARE / 2),
  };
}

/** A copy is from the same process and writer as its original. What either knows of that process is kept. */
export function joinCopies(streams: readonly IncidentStream[], overlaps: readonly Overlap[]): void {
  const [processes, writers] = [new Map<Process, Process>(), new Map<number, number>()];
  const rootOf = <T>(links: Map<T, T>, start: T): T =>
    links.has(start) ? rootOf(links, links.get(start) as T) : start;
  const link = <T>(links: Map<T, T>, from: T, to: T): boolean =>
    !links.has(from) && rootOf(links, to) !== from && Boolean(links.set(from, to));
  for (const overlap of overlaps) {
    const [copy, original] = [streams[overlap.copy], streams[overlap.original]];
    const { process } = original;
    if (link(processes, copy.process, process)) {
      for (const key of ['node', 'namespace', 'pod', 'container'] as const) process[key] ??= copy.process[key];
      process.isInSnapshot ||= copy.process.isInSnapshot;
      if (process.component === UNKNOWN) process.component = copy.process.component;
    }
    if (rootOf(processes, copy.process) === rootOf(processes, process)) link(writers, copy.writer, original.writer);
  }
  for (const stream of streams)
    [stream.process, stream.writer] = [rootOf(processes, stream.process), rootOf(writers, stream.writer)];
}
