import { cached } from '../base/cached';
import { masked } from '../base/credentials';
import { shortestTails } from '../base/lists';
import { DAY_MS, HOUR_MS } from '../base/time';
import { clip, clock, stamp } from '../base/words';
import type { Mapped } from '../input/mapped';
import type { Position } from '../input/positions';
import type { Bytes } from '../input/source';
import type { Failure } from '../knowledge/failure';
import type { Knowledge } from '../knowledge/knowledge';
import type { Rule } from '../knowledge/rule';
import { messageStartOf } from '../records/klog/header';
import { Tables } from './classify/tables';
import type { ShownClock } from './clocks';
import type { IndexedSource } from './indexed-source';
import type { IncidentStream, Process } from './process';

/** In `Origins.merged`, a record that an excerpt does not have. */
export const LEFT_OUT = 2 ** 32 - 1;

/** Where the records of a merged incident came from. */
export interface Origins {
  source: Uint16Array;
  record: Uint32Array;
  /** For each source, the number that each of its records has in the incident. A copy has that of its original. */
  merged: Uint32Array[];
  /** How many records were left out as copies. */
  copies: number;
}

/** A file or an archive's member that gave no record, or was not read to its end. */
export interface SkippedFile {
  name: string;
  reason: 'emptyFile' | 'binaryFile' | 'otherFile' | 'link' | 'unreadableFile' | 'cutArchive';
  /** Such as "the file is empty". */
  problem: string;
  /** Its last line that tells of a failure, if it is a text in no known format. */
  failure?: { line: number; text: string };
}

/** Whether skipping this file may have lost log lines. */
export function isLoss({ reason }: SkippedFile): boolean {
  return reason === 'unreadableFile' || reason === 'cutArchive';
}

const UNSETTLED_MERGED = 50;
/** An incident and its excerpts share their sources, and so their labels. */
const labelsOf = cached(
  (sources: readonly IndexedSource[]) =>
    new Map(shortestTails(sources.map(({ name }) => name)).map((label, i) => [sources[i], label])),
);

/** All that is analysed together: one file, or a bundle of thousands, as one sequence of records. */
export class Incident extends Tables {
  readonly knowledge: Knowledge;
  /** By stream: see `MessageRules.indexesIn`. */
  private readonly rules: Uint16Array[];
  private readonly knownFailures: (Failure | undefined)[] = [];

  constructor(
    tables: Tables,
    readonly sources: readonly IndexedSource[],
    readonly skippedFiles: readonly SkippedFile[],
    readonly streams: readonly IncidentStream[],
    readonly clock: ShownClock,
    readonly origins?: Origins,
  ) {
    super(tables);
    this.knowledge = sources[0].knowledge;
    this.rules = streams.map(({ process }) => this.knowledge.messages.indexesIn(process.component));
  }

  get isZoneAssumed(): boolean {
    return this.clock.isAssumed;
  }

  /** Whether this is `earlier` with more records at its end, all of the processes that it had. */
  continues(earlier: Incident): boolean {
    const isAsBefore = ({ process, writer }: IncidentStream, i: number): boolean =>
      process.component.name === earlier.streams[i].process.component.name && writer === earlier.streams[i].writer;
    return (
      this.records === earlier.records &&
      this.isZoneAssumed === earlier.isZoneAssumed &&
      this.streams.length === earlier.streams.length &&
      this.streams.every(isAsBefore)
    );
  }

  /** How many records an append is not expected to change. In merged logs it still may, if one of them lags. */
  get settledRecords(): number {
    return this.origins ? Math.max(0, this.records.length - UNSETTLED_MERGED) : this.sources[0].settledRecords;
  }

  sourceOf(record: number): IndexedSource {
    return this.sources[this.origins?.source[record] ?? 0];
  }

  /** As much of the end of its path as tells a source from the others. */
  labelOf(source: IndexedSource): string {
    return labelsOf(this.sources).get(source) ?? '';
  }

  /** The record's number within its source. */
  localOf(record: number): number {
    return this.origins?.record[record] ?? record;
  }

  /** The number of a source's record, unless this is an excerpt that leaves it out. */
  recordOf(source: IndexedSource, local: number): number | undefined {
    const record = this.origins?.merged[this.sources.indexOf(source)][local] ?? local;
    return record === LEFT_OUT ? undefined : record;
  }

  textOf(record: number): Mapped {
    return this.sourceOf(record).index.textOf(this.localOf(record));
  }

  /** The record's text after its header. Sentences are cut from this, so it is masked while it is whole. */
  messageOf(record: number): Bytes {
    const { text } = this.textOf(record);
    return masked(text.slice(messageStartOf(text)));
  }

  positionOf(record: number): Position {
    const { index } = this.sourceOf(record);
    return index.positions.positionOf(index.startOf(this.localOf(record)));
  }

  streamOf(record: number): IncidentStream {
    return this.streams[this.records.stream[record]];
  }

  processOf(record: number): Process {
    return this.streamOf(record).process;
  }

  /** An index into the rules of messages. It is never another component's rule. */
  ruleIdOf(record: number): number {
    return this.rules[this.records.stream[record]][this.records.rule[record]];
  }

  ruleOf(record: number): Rule {
    return this.knowledge.messages.all[this.ruleIdOf(record)];
  }

  /** It has no reason and no action where the record tells of no failure. */
  failureOf(record: number): Failure {
    const row = this.failures.rowOf(record);
    const id = row < 0 ? 0 : this.failures.signature[row];
    const failure = (this.knownFailures[id] ??= this.knowledge.failures.failureOf(this.signatures.textOf(id)));
    const peer = this.knowledge.failures.peerFor(failure.peer, this.processOf(record).component);
    return peer === failure.peer ? failure : { ...failure, peer };
  }

  /** The pod that a failed action was for, among the `subjects`, or 0. It is `namespace/name` where the message gives both. */
  podIdOf(record: number): number {
    const isOfPod = this.failureOf(record).action?.scope === 'pod' && !this.ruleOf(record).subject;
    return isOfPod ? this.records.subject[record] : 0;
  }

  podOf(record: number): string {
    return this.subjects.textOf(this.podIdOf(record));
  }

  /** The time that a failure's message says something took, or 0. */
  tookMsOf(record: number): number {
    return this.failures.ms[this.failures.rowOf(record)] ?? 0;
  }

  subjectOf(record: number): string {
    return clip(this.subjects.textOf(this.records.subject[record]));
  }

  /** A time as sentences give it: with its day, if the log goes on for an hour or more and past midnight. */
  clockOf(at: number, withMilliseconds = false): string {
    const { time, length } = this.records;
    const [first, last] = [time[0], time[length - 1]];
    const isOneDay = Math.floor(first / DAY_MS) === Math.floor(last / DAY_MS) || Math.abs(last - first) < HOUR_MS;
    const day = isOneDay ? '' : `${/\d\d-\d\d(?=T)/.exec(stamp(at))?.[0]} `;
    return day + clock(at, withMilliseconds);
  }
}
