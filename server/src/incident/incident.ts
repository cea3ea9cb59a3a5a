import { DAY_MS } from '../base/time';
import { clip, clock, stamp } from '../base/words';
import { RULES } from '../components/rules';
import type { MessageRule } from '../components/terms';
import type { Mapped } from '../input/mapped';
import type { Position } from '../input/positions';
import type { Bytes } from '../input/source';
import { messageStartOf } from '../records/klog/header';
import type { Names } from '../records/names';
import type { ClassifiedRecords, Evidence } from './classify/columns';
import type { IndexedSource } from './indexed-source';

export interface Tables {
  records: ClassifiedRecords;
  evidence: Evidence;
  sites: Names;
  processes: Names;
  subjects: Names;
  clients: Names;
}

/** Where the records of a merged log came from. */
export interface Origins {
  source: Uint16Array;
  record: Uint32Array;
  /** For each part, the number that each of its records has in the log. */
  merged: Uint32Array[];
  /** A part's clock had to be lined up with UTC on a guess. */
  isOffsetAssumed: boolean;
}

export function tablesOf({ index, evidence, subjects, clients }: IndexedSource): Tables {
  return { records: index.records, evidence, sites: index.sites, processes: index.processes, subjects, clients };
}

/** One or more sources as one sequence of records. A single source is used as it is, and may grow. */
export class Incident implements Tables {
  readonly records: ClassifiedRecords;
  readonly evidence: Evidence;
  readonly sites: Names;
  readonly processes: Names;
  readonly subjects: Names;
  readonly clients: Names;

  constructor(
    readonly sources: readonly IndexedSource[],
    tables = tablesOf(sources[0]),
    readonly origins?: Origins,
  ) {
    ({ records: this.records, evidence: this.evidence, sites: this.sites } = tables);
    ({ processes: this.processes, subjects: this.subjects, clients: this.clients } = tables);
  }

  sourceOf(record: number): IndexedSource {
    return this.sources[this.origins?.source[record] ?? 0];
  }

  /** The record's number within its part. */
  localOf(record: number): number {
    return this.origins?.record[record] ?? record;
  }

  recordOf(source: IndexedSource, local: number): number {
    return this.origins?.merged[this.sources.indexOf(source)][local] ?? local;
  }

  textOf(record: number): Mapped {
    return this.sourceOf(record).index.textOf(this.localOf(record));
  }

  /** The record's text after its header. */
  messageOf(record: number): Bytes {
    const { text } = this.textOf(record);
    return text.slice(messageStartOf(text));
  }

  positionOf(record: number): Position {
    const { index } = this.sourceOf(record);
    return index.positions.positionOf(index.startOf(this.localOf(record)));
  }

  ruleOf(record: number): MessageRule {
    return RULES[this.records.rule[record]];
  }

  subjectOf(record: number): string {
    return clip(this.subjects.textOf(this.records.subject[record]));
  }

  /** A time as sentences give it: with its day, if the log is long enough for the clock to come round. */
  clockOf(at: number, withMilliseconds = false): string {
    const { time, length } = this.records;
    const day = Math.abs(time[length - 1] - time[0]) < DAY_MS ? '' : `${/\d\d-\d\d(?=T)/.exec(stamp(at))?.[0]} `;
    return day + clock(at, withMilliseconds);
  }

  /** The pod, host or file that the record's process is known by. Empty in a plain log. */
  streamOf(record: number): string {
    return clip(this.processes.textOf(this.records.process[record]).replace(/^[^\t]*\t/, ''), 80);
  }
}
