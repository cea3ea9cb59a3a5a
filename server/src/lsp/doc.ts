// A document as the features see it: some records of a log, and where their text stands.
import type { Position, Range } from 'vscode-languageserver';
import type { Analysis } from '../analysis/analysis';
import type { IndexedSource } from '../incident/indexed-source';
import type { Mapped } from '../input/mapped';
import type { Bytes } from '../input/source';
import type { Input } from './inputs';
import type { AnalysisResult } from './library';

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
  readonly result: AnalysisResult;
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
  readonly source: IndexedSource;

  constructor(
    readonly result: AnalysisResult,
    input: Input,
    readonly offeredAuditLogs: readonly string[] = [],
  ) {
    this.uri = input.uri;
    this.analysis = result.analysis;
    this.source = result.analysis.incident.sources[result.inputs.indexOf(input)];
  }

  get isFlattened(): boolean {
    const { index } = this.source;
    const lineOf = (local: number): number => index.positions.positionOf(index.startOf(local)).line;
    const count = Math.min(index.records.length, FLATTENED_SAMPLE);
    for (let local = 1; local < count; local++) if (lineOf(local - 1) === lineOf(local)) return true;
    return false;
  }

  has(record: number): boolean {
    return this.analysis.incident.sourceOf(record) === this.source;
  }

  recordsIn(range?: Range): number[] {
    const { positions } = this.source.index;
    return range
      ? this.between(positions.offsetOf(range.start), positions.offsetOf(range.end))
      : this.between(0, Infinity);
  }

  recordNear(position: Position): number | undefined {
    const { index } = this.source;
    const offset = index.positions.offsetOf(position);
    // A record ends one byte before the next begins, and the cursor at its end still belongs to it.
    return (
      this.between(offset, Infinity, 1).at(0) ?? this.analysis.incident.recordOf(this.source, index.records.length - 1)
    );
  }

  extentOf(record: number): Range {
    return this.rangeOf(...this.source.index.extentOf(this.analysis.incident.localOf(record)));
  }

  mappedOf(record: number): Mapped {
    return this.analysis.incident.textOf(record);
  }

  place(record: number): Placed {
    const mapped = this.mappedOf(record);
    return {
      record,
      text: mapped.text,
      rangeOf: (from, to) => this.rangeOf(mapped.toSource(from, false), mapped.toSource(to, to > from)),
      indexAt: (position) => mapped.fromSource(this.source.index.positions.offsetOf(position)),
    };
  }

  rangeOf(from: number, to: number): Range {
    const { positions } = this.source.index;
    return { start: positions.positionOf(Math.min(from, to)), end: positions.positionOf(Math.max(from, to)) };
  }

  private between(from: number, to: number, limit?: number): number[] {
    const { incident } = this.analysis;
    const locals = this.source.index.recordsBetween(from, to, limit);
    return incident.origins ? locals.map((local) => incident.recordOf(this.source, local)) : locals;
  }
}
