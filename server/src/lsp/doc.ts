// A document as the features see it: some records of a log, and where their text stands.
import type { Position, Range } from 'vscode-languageserver';
import type { Analysis } from '../analysis/analysis';
import type { Part } from '../analysis/log/part';
import type { Mapped } from '../input/mapped';
import type { Bytes } from '../input/source';
import type { Input } from './inputs';
import type { Reading } from './library';

/** A record's clean text, and the way between it and the document. */
export interface Placed {
  record: number;
  text: Bytes;
  rangeOf(from: number, to: number): Range;
  /** Undefined in a wrapper. */
  indexAt(position: Position): number | undefined;
}

export interface Doc {
  readonly uri: string;
  readonly reading: Reading;
  readonly analysis: Analysis;
  /** Several records share a line. */
  readonly isFlattened: boolean;
  has(record: number): boolean;
  /** In the order in which they stand. */
  recordsIn(range?: Range): number[];
  /** The record at the position, or else the nearest after or before it. */
  recordNear(position: Position): number | undefined;
  extentOf(record: number): Range;
  place(record: number): Placed;
}

export function comparePositions(a: Position, b: Position): number {
  return a.line - b.line || a.character - b.character;
}

/** The record under the cursor, and the cursor's index in its text. */
export function placeAt(doc: Doc, position: Position): (Placed & { index: number }) | undefined {
  for (const record of doc.recordsIn({ start: position, end: position }).reverse()) {
    const placed = doc.place(record);
    const index = placed.indexAt(position);
    if (index !== undefined) return { ...placed, index };
  }
  return undefined;
}

const FLATTENED_SAMPLE = 200;

/** One input of a log, as it is. */
export class SourceDoc implements Doc {
  readonly uri: string;
  readonly analysis: Analysis;
  readonly part: Part;

  constructor(
    readonly reading: Reading,
    input: Input,
    readonly offeredAuditLogs: readonly string[] = [],
  ) {
    this.uri = input.uri;
    this.analysis = reading.analysis;
    this.part = reading.analysis.log.parts[reading.inputs.indexOf(input)];
  }

  get isFlattened(): boolean {
    const { index } = this.part;
    const lineOf = (local: number): number => index.positions.positionOf(index.startOf(local)).line;
    const count = Math.min(index.records.length, FLATTENED_SAMPLE);
    for (let local = 1; local < count; local++) if (lineOf(local - 1) === lineOf(local)) return true;
    return false;
  }

  has(record: number): boolean {
    return this.analysis.log.partOf(record) === this.part;
  }

  recordsIn(range?: Range): number[] {
    const { positions } = this.part.index;
    return range
      ? this.between(positions.offsetOf(range.start), positions.offsetOf(range.end))
      : this.between(0, Infinity);
  }

  recordNear(position: Position): number | undefined {
    const { index } = this.part;
    const offset = index.positions.offsetOf(position);
    // A record ends one byte before the next begins, and the cursor at its end still belongs to it.
    return this.between(offset, Infinity, 1).at(0) ?? this.analysis.log.recordOf(this.part, index.records.length - 1);
  }

  extentOf(record: number): Range {
    return this.rangeOf(...this.part.index.extentOf(this.analysis.log.localOf(record)));
  }

  mappedOf(record: number): Mapped {
    return this.analysis.log.textOf(record);
  }

  place(record: number): Placed {
    const mapped = this.mappedOf(record);
    return {
      record,
      text: mapped.text,
      rangeOf: (from, to) => this.rangeOf(mapped.toSource(from, false), mapped.toSource(to, to > from)),
      indexAt: (position) => mapped.fromSource(this.part.index.positions.offsetOf(position)),
    };
  }

  rangeOf(from: number, to: number): Range {
    const { positions } = this.part.index;
    return { start: positions.positionOf(Math.min(from, to)), end: positions.positionOf(Math.max(from, to)) };
  }

  private between(from: number, to: number, limit?: number): number[] {
    const { log } = this.analysis;
    const locals = this.part.index.recordsBetween(from, to, limit);
    return log.origins ? locals.map((local) => log.recordOf(this.part, local)) : locals;
  }
}
