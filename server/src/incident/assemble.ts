// Makes one incident of some sources.
import { TooLargeError } from '../base/errors';
import { runningTotals } from '../base/lists';
import { formatCount } from '../base/words';
import { Format } from '../records/records';
import { adoptAuditLogs, auditPairsIn } from './audit-pairs';
import type { ClassifiedRecords } from './classify/columns';
import { clocksOf, type Clocks } from './clocks';
import { identify } from './identity';
import { Incident, type SkippedFile } from './incident';
import type { IndexedSource } from './indexed-source';
import { Merger } from './merge';
import type { IncidentStream } from './process';
import { findRepeats, type Repeats } from './repetition';
import type { Zone } from './zone';

/** A record's stream is a 16-bit number, and one more chunk may be read before this is checked. */
export const MAX_STREAMS = 60_000;

export function tooManyStreams(name: string): TooLargeError {
  const problem = `the logs have more than the limit of ${formatCount(MAX_STREAMS)} streams; give fewer`;
  return new TooLargeError(name, problem);
}

/** Whether the streams of a lone source need no reordering. It is then used as it is, and can grow. */
function isInOrder(streams: readonly IncidentStream[], { zones, shown: { zone: shown } }: Clocks): boolean {
  const isOnShownClock = (zone: Zone): boolean => zone === shown || (zone.fixedOffsetMs ?? NaN) === shown.fixedOffsetMs;
  const isAlike = ({ stream }: IncidentStream): boolean =>
    stream.section === streams[0].stream.section && stream.hasTime && stream.format !== Format.State;
  return streams.every(isAlike) && zones.every(isOnShownClock);
}

/** Keyed by a merged incident's records, so that the next `assemble` can resume its merge. */
const mergers = new WeakMap<ClassifiedRecords, Merger>();

function* merged(
  sources: readonly IndexedSource[],
  streams: readonly IncidentStream[],
  clocks: Clocks,
  repeats: readonly Repeats[],
  earlier: Incident | undefined,
): Generator<number, Merger> {
  const known = earlier && mergers.get(earlier.records);
  if (known?.canResume(sources, clocks, repeats) && (yield* known.update(streams, repeats))) return known;
  const merger = new Merger(sources, clocks);
  yield* merger.update(streams, repeats);
  mergers.set(merger.tables.records, merger);
  return merger;
}

/** Each source must hold a record. `earlier` is their incident before they grew, and must not be used afterwards. */
export function* assemble(
  sources: readonly IndexedSource[],
  skippedFiles: readonly SkippedFile[],
  utcOffsetMs: number | undefined,
  earlier?: Incident,
): Generator<number, Incident> {
  const streams = identify(sources);
  if (streams.length > MAX_STREAMS) throw tooManyStreams(sources[0].name);
  yield 1;
  const firstStreams = runningTotals(sources.map(({ index }) => index.streams.all.length));
  const streamOf = (source: number, record: number): IncidentStream =>
    streams[firstStreams[source] + sources[source].records.stream[record]];
  const pairs = auditPairsIn(sources).map((pair) => ({
    ...pair,
    stream: streamOf(pair.source, pair.record),
    auditStream: streamOf(pair.auditSource, pair.auditRecord),
  }));
  const clocks = clocksOf(sources, streams, pairs, utcOffsetMs);
  yield 1;
  const repeats: Repeats[] = [];
  for (const source of sources) repeats.push(yield* findRepeats(source));
  const needsMerge = sources.length > 1 || repeats[0].count > 0 || !isInOrder(streams, clocks);
  const merger = needsMerge ? yield* merged(sources, streams, clocks, repeats, earlier) : undefined;
  adoptAuditLogs(streams, pairs);
  return new Incident(merger?.tables ?? sources[0], sources, skippedFiles, streams, clocks.shown, merger?.origins);
}
