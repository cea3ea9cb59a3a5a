// A document as the features see it: some records of a log, and where their text stands.
import type { Location, Position, Range } from 'vscode-languageserver';
import type { Analysis } from '../analysis/analysis';
import { clip, formatCount } from '../base/words';
import { FollowedInput, type Restart } from '../disk/followed-input';
import type { Incident } from '../incident/incident';
import type { IndexedSource } from '../incident/indexed-source';
import type { Mapped } from '../input/mapped';
import type { Bytes } from '../input/source';
import type { AnalysisResult } from '../service/result';
import type { Scope } from './protocol';

/** A record's clean text, and the mapping between it and the document. */
export interface Placed {
  record: number;
  text: Bytes;
  rangeOf(from: number, to: number): Range;
  /** Undefined if the position is in a wrapper around the text. */
  indexAt(position: Position): number | undefined;
}

/** The analysis behind a document, and the URIs of its sources. */
export interface DocContext {
  readonly result: AnalysisResult;
  readonly scope: Scope;
  readonly offeredAuditLogs: readonly string[];
  /** What has happened to its files, as clauses to show to the user. */
  readonly changesOnDisk: Partial<Record<'gone' | 'replaced' | 'lost' | 'damaged', string>>;
  /** The URI of the document that shows a source as it is. */
  uriOf(source: number): string;
  /** The URI of the file that a source is, or was unpacked from. */
  inputUriOf(source: number): string;
}

export abstract class Doc {
  readonly result: AnalysisResult;
  readonly analysis: Analysis;
  readonly incident: Incident;
  /** Several records share a line. */
  abstract readonly isFlattened: boolean;

  constructor(
    readonly context: DocContext,
    readonly uri: string,
  ) {
    this.result = context.result;
    this.analysis = context.result.analysis;
    this.incident = context.result.incident;
  }

  abstract has(record: number): boolean;
  /** In the order in which they stand. */
  abstract recordsIn(range?: Range): number[];
  /** The record at the position, or else the nearest after or before it. */
  abstract recordNear(position: Position): number | undefined;
  abstract extentOf(record: number): Range;
  /** The first bytes of the line on which the record begins, with its wrapper. */
  abstract lineStartOf(record: number, length: number): Bytes;
  abstract place(record: number): Placed;

  clockOf(record: number): string {
    return this.incident.clockOf(this.incident.records.time[record]);
  }
}

export const TOP: Position = { line: 0, character: 0 };

export function emptyRange(at: Position): Range {
  return { start: at, end: at };
}

export function comparePositions(a: Position, b: Position): number {
  return a.line - b.line || a.character - b.character;
}

/** The record under the cursor, and the cursor's index in its text. */
export function placeAt(doc: Doc, position: Position): (Placed & { index: number }) | undefined {
  for (const record of doc.recordsIn(emptyRange(position)).reverse()) {
    const placed = doc.place(record);
    const index = placed.indexAt(position);
    if (index !== undefined) return { ...placed, index };
  }
  return undefined;
}

/** Where a followed source's file started over. */
export function restartsOf({ provenance }: AnalysisResult, source: number): readonly Restart[] {
  const input = provenance.at(source)?.input;
  return input instanceof FollowedInput ? input.restarts : [];
}

/** Where a record's text, from `index` on, stands in its file. Undefined if the file has started over since. */
export function originalOf(context: DocContext, record: number, index = 0): Location | undefined {
  const doc = SourceDoc.of(context, record);
  const { start } = doc.place(record).rangeOf(index, index);
  const restart = restartsOf(context.result, doc.sourceIndex).at(-1);
  const line = start.line - (restart ? doc.source.index.positions.positionOf(restart.offset).line : 0);
  return line < 0 ? undefined : { uri: doc.uri, range: emptyRange({ ...start, line }) };
}

/** `line 12 of a.log`. */
export function originalLineOf(context: DocContext, record: number): string {
  const { incident } = context.result;
  const line = originalOf(context, record)?.range.start.line;
  const name = clip(incident.labelOf(incident.sourceOf(record)));
  return line === undefined ? `an earlier ${name}` : `line ${formatCount(line + 1)} of ${name}`;
}

const FLATTENED_SAMPLE = 200;

/** Maps a record to the number of its copy in another source. The key is that source's `Origins.merged`. */
const copiesBySource = new WeakMap<Uint32Array, Map<number, number>>();

/** One source of an incident, as it is. */
export class SourceDoc extends Doc {
  readonly source: IndexedSource;

  constructor(
    context: DocContext,
    readonly sourceIndex: number,
    uri = context.uriOf(sourceIndex),
  ) {
    super(context, uri);
    this.source = context.result.incident.sources[sourceIndex];
  }

  static of(context: DocContext, record: number): SourceDoc {
    return new SourceDoc(context, context.result.incident.origins?.source[record] ?? 0);
  }

  /** The record's number in this source, which may hold only a copy of it. */
  localOf(record: number): number | undefined {
    const { origins } = this.incident;
    if (!origins || origins.source[record] === this.sourceIndex) return origins?.record[record] ?? record;
    if (origins.copies === 0) return undefined;
    const merged = origins.merged[this.sourceIndex];
    let copies = copiesBySource.get(merged);
    if (!copies) {
      copiesBySource.set(merged, (copies = new Map<number, number>()));
      for (const [local, record] of merged.entries())
        if (origins.source[record] !== this.sourceIndex) copies.set(record, local);
    }
    return copies.get(record);
  }

  /** For a packed file, which the editor cannot open itself. */
  get text(): string {
    const { bytes } = this.source;
    return Buffer.from(bytes.read(0, bytes.size), 'latin1').toString();
  }

  get isFlattened(): boolean {
    const { index } = this.source;
    const lineOf = (local: number): number => index.positions.positionOf(index.startOf(local)).line;
    const count = Math.min(index.records.length, FLATTENED_SAMPLE);
    for (let local = 1; local < count; local++) if (lineOf(local - 1) === lineOf(local)) return true;
    return false;
  }

  has(record: number): boolean {
    return this.localOf(record) !== undefined;
  }

  recordsIn(range?: Range): number[] {
    const { positions } = this.source.index;
    if (!range) return this.between(0, Infinity);
    return this.between(positions.offsetOf(range.start), positions.offsetOf(range.end));
  }

  recordNear(position: Position): number | undefined {
    const { index } = this.source;
    const offset = index.positions.offsetOf(position);
    // A record ends one byte before the next begins, and the cursor at its end still belongs to it.
    return this.between(offset, Infinity, 1).at(0) ?? this.recordOf(index.records.length - 1);
  }

  extentOf(record: number): Range {
    return this.rangeOf(...this.source.index.extentOf(this.localOf(record) ?? 0));
  }

  lineStartOf(record: number, length: number): Bytes {
    const { bytes, index } = this.source;
    const from = index.positions.offsetOf({ line: this.extentOf(record).start.line, character: 0 });
    return bytes.read(from, Math.min(bytes.size, from + length));
  }

  mappedOf(record: number): Mapped {
    return this.source.index.textOf(this.localOf(record) ?? 0);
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

  private recordOf(local: number): number {
    return this.incident.origins?.merged[this.sourceIndex][local] ?? local;
  }

  private between(from: number, to: number, limit?: number): number[] {
    const locals = this.source.index.recordsBetween(from, to, limit);
    return this.incident.origins ? [...new Set(locals.map((local) => this.recordOf(local)))] : locals;
  }
}
