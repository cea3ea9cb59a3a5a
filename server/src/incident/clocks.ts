// Finds the zone of each stream, so that all can be put in one order and on one clock: that of the first klog.
import { descendingBy, groupBy } from '../base/lists';
import { HOUR_MS, isDated } from '../base/time';
import { APISERVER } from '../components/registry';
import { addYears, YEAR_MS, zoneOf } from '../records/clock';
import { Format } from '../records/records';
import type { Stream } from '../records/streams';
import type { StreamPair } from './audit-pairs';
import type { IndexedSource } from './indexed-source';
import type { IncidentStream, Process } from './process';
import { Zone, type ZoneSample } from './zone';

/** The clock that an incident's times are on. */
export interface ShownClock {
  zone: Zone;
  /** Something showed its zone, or the user gave it. Otherwise it is taken to be UTC. */
  isKnown: boolean;
  /** Some stream was lined up with it on a guess. */
  isAssumed: boolean;
}

export interface Clocks {
  /** By source: what to add to its times to give them the incident's year. */
  years: number[];
  /** By stream. */
  zones: Zone[];
  shown: ShownClock;
}

/** A request's records lie within its timeout of each other. Those of a watch do not, and show no zone. */
const SAME_REQUEST_MS = 65_000;
const SAME_MOMENT_MS = 2000;
/** For each stream, so that an early one does not use up the votes of a later section. */
const MAX_NEIGHBOURS = 2000;

interface Gap {
  utc: number;
  /** How far the unknown clock was ahead of UTC at one moment, give or take the time between two records. */
  ms: number;
}

/** The closest gap gives the zone. Another offset counts only if it is exact and an hour away, as summer time is. */
function samplesFrom(gaps: readonly Gap[]): ZoneSample[] {
  const errorOf = ({ ms }: Gap): number => Math.abs(ms - (zoneOf(ms, SAME_REQUEST_MS) ?? Infinity));
  const best = zoneOf(gaps.toSorted((a, b) => errorOf(a) - errorOf(b) || 0).at(0)?.ms ?? NaN, SAME_REQUEST_MS);
  if (best === undefined) return [];
  return gaps.flatMap(({ utc, ms }) => {
    const offsetMs = zoneOf(ms, SAME_REQUEST_MS);
    const isSummer =
      offsetMs !== undefined && Math.abs(offsetMs - best) === HOUR_MS && zoneOf(ms, SAME_MOMENT_MS) !== undefined;
    return offsetMs === best || isSummer ? [{ utc, offsetMs: offsetMs ?? best }] : [];
  });
}

/** By section: the offset that a record with a zone shows for a neighbour without one. Most of them must agree. */
function offsetsFromNeighbours({ index }: IndexedSource): Map<string, number> {
  const { all } = index.streams;
  const { time, stream, length } = index.records;
  const isTimed = (candidate: Stream): boolean => candidate.hasTime && candidate.format !== Format.State;
  const votes = new Map<string, { section: string; offset: number; count: number }>();
  const isMixed = new Set(all.filter(isTimed).map(({ utcOffsetMs }) => utcOffsetMs === undefined)).size > 1;
  const voters = new Uint16Array(all.length);
  for (let record = 1; isMixed && record < length; record++) {
    if (stream[record] === stream[record - 1]) continue;
    const local = all[stream[record]].utcOffsetMs === undefined ? record : record - 1;
    if (voters[stream[local]] === MAX_NEIGHBOURS) continue;
    const zoned = local === record ? record - 1 : record;
    const [ours, theirs] = [all[stream[local]], all[stream[zoned]]];
    if (ours.utcOffsetMs !== undefined || theirs.utcOffsetMs === undefined || ours.section !== theirs.section) continue;
    const offset = zoneOf(time[local] - time[zoned] + theirs.utcOffsetMs, SAME_REQUEST_MS);
    if (offset === undefined || !isTimed(ours) || !isTimed(theirs)) continue;
    const key = `${offset} ${ours.section}`;
    votes.set(key, { section: ours.section, offset, count: (votes.get(key)?.count ?? 0) + 1 });
    voters[stream[local]]++;
  }
  return new Map([...votes.values()].sort((a, b) => a.count - b.count).map(({ section, offset }) => [section, offset]));
}

function yearsOf(sources: readonly IndexedSource[]): number[] {
  const starts = sources.map(({ index }) => index.records.time[0]);
  const timed = starts.filter((_, i) => sources[i].index.streams.all.some(({ hasTime }) => hasTime));
  const anchor = starts.find(isDated) ?? timed.at(0) ?? starts[0];
  return starts.map((start) => (isDated(start) ? 0 : addYears(start, Math.round((anchor - start) / YEAR_MS)) - start));
}

export function clocksOf(
  sources: readonly IndexedSource[],
  streams: readonly IncidentStream[],
  pairs: readonly StreamPair[],
  givenOffsetMs: number | undefined,
): Clocks {
  const years = yearsOf(sources);
  const timeOf = (source: number, record: number): number => sources[source].index.records.time[record] + years[source];
  const gapOf = ({ source, record, auditSource, auditRecord, auditStream }: StreamPair): Gap => {
    const utc = timeOf(auditSource, auditRecord) - (auditStream.stream.utcOffsetMs ?? 0);
    return { utc, ms: timeOf(source, record) - utc };
  };
  const byIds = new Map<Process, ZoneSample[]>();
  for (const group of groupBy(pairs, ({ stream }) => stream.process))
    byIds.set(group[0].stream.process, samplesFrom(group.map(gapOf)));
  const neighbours = sources.map(offsetsFromNeighbours);
  const known = streams.map(({ source, stream, process, signs }) => {
    const samples = stream.format === Format.Klog ? (byIds.get(process) ?? []) : [];
    if (samples.length > 0) return new Zone(samples);
    const offset = stream.utcOffsetMs ?? signs.utcOffsetMs ?? neighbours[source].get(stream.section);
    return offset === undefined ? undefined : Zone.fixed(offset);
  });

  // Logs that are read together come from machines that are set up alike. A tool runs on another one.
  const isOfMachine = ({ stream, process }: IncidentStream): boolean =>
    stream.hasTime && stream.format === Format.Klog && process.component.role !== 'tool';
  const local = [...streams.keys()]
    .filter((i) => isOfMachine(streams[i]))
    .sort(descendingBy((i) => streams[i].process.component === APISERVER));
  const usual = givenOffsetMs === undefined ? local.map((i) => known[i]).find(Boolean) : Zone.fixed(givenOffsetMs);
  const onNode = new Map<string, Zone>();
  for (const [i, { stream, process }] of streams.entries())
    if (known[i] && process.node && !process.container && stream.format !== Format.Audit)
      onNode.set(process.node, known[i]);
  // A program that writes its zone writes the machine's, unless it writes UTC.
  const written = streams.find(({ stream, process }) => stream.utcOffsetMs && !process.container)?.stream.utcOffsetMs;
  const guessed = streams.map(
    ({ process }, i) => known[i] ?? (process.container ? undefined : onNode.get(process.node ?? '')) ?? usual,
  );
  const zones = guessed.map((zone, i) => zone ?? Zone.fixed(streams[i].process.container ? 0 : (written ?? 0)));
  const isGuess = ({ stream, process }: IncidentStream, i: number): boolean =>
    !guessed[i] && stream.hasTime && !process.container && process.component.role !== 'tool';
  const firstTimed = streams.findIndex(({ stream }) => stream.hasTime);
  const shown = local.at(0) ?? Math.max(0, firstTimed);
  const isKnown = guessed[shown] !== undefined || zones[shown].fixedOffsetMs !== 0;
  const isAssumed = streams.some(isGuess) && streams.some(({ stream }) => stream.utcOffsetMs !== undefined);
  return { years, zones, shown: { zone: zones[shown], isKnown, isAssumed } };
}
