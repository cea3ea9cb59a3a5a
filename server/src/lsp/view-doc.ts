import type { Position, Range } from 'vscode-languageserver';
import { marked } from '../analysis/view';
import { firstWhere } from '../base/search';
import { afterColumns, columnsIn, toBytes, type Bytes } from '../input/source';
import { Doc, type Placed } from './doc';
import { notesOf } from './notes';
import type { ViewSpec } from './protocol';
import type { Selection } from './selection';
import { madeUpPartOf, shortMarkerOf } from './view-lines';

function lineBreaksIn(text: Bytes, to = text.length): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < to; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** One slice of a selection, written as clean klog. */
export class ViewDoc extends Doc {
  readonly isFlattened = false;
  readonly records: number[];
  readonly text: string;
  readonly slice: number;
  private readonly extents: Range[] = [];
  private readonly places: Map<number, number>;
  private readonly markerFor: (record: number) => Bytes;

  constructor(
    uri: string,
    readonly spec: ViewSpec,
    readonly selection: Selection,
  ) {
    super(selection.context, uri);
    this.slice = Math.max(0, Math.min(spec.slice ?? 0, selection.slices - 1));
    this.records = Array.from(selection.recordsOf(this.slice));
    this.places = new Map(this.records.map((record, i) => [record, i]));
    this.markerFor = shortMarkerOf(this.incident, selection.sources);
    const notes = notesOf(spec, selection, this.records);
    const texts: Bytes[] = [];
    for (let i = 0, line = 0, note = 0; i <= this.records.length; i++) {
      for (; notes[note]?.at === i; note++, line++) texts.push(`--- ${toBytes(notes[note].text)} ---\n`);
      if (i === this.records.length) break;
      const text = this.writtenOf(this.records[i]);
      const character = columnsIn(text, text.lastIndexOf('\n') + 1, text.length);
      const end = { line: line + lineBreaksIn(text), character };
      this.extents.push({ start: { line, character: 0 }, end });
      texts.push(`${text}\n`);
      line = end.line + 1;
    }
    if (this.records.length === 0)
      texts.push(`${`No record matches${spec.follow ? ' yet' : ''}. ${toBytes(selection.hint)}`.trim()}\n`);
    this.text = Buffer.from(texts.join(''), 'latin1').toString();
  }

  has(record: number): boolean {
    return this.places.has(record);
  }

  recordsIn(range?: Range): number[] {
    if (!range) return this.records;
    return this.records.slice(this.placeOfLine(range.start.line), this.placeOfLine(range.end.line) + 1);
  }

  recordNear({ line }: Position): number | undefined {
    return this.records.at(this.placeOfLine(line)) ?? this.records.at(-1);
  }

  extentOf(record: number): Range {
    return this.extents[this.places.get(record) ?? 0];
  }

  lineStartOf(record: number, length: number): Bytes {
    return this.writtenOf(record).slice(0, length);
  }

  place(record: number): Placed {
    const { whole, text, cut } = this.textOf(record);
    const firstLine = this.extentOf(record).start.line;
    const marker = this.markerFor(record);
    const indent = columnsIn(marker, 0, marker.length);
    const positionOf = (index: number): Position => ({
      line: firstLine + lineBreaksIn(text, index),
      character: indent + columnsIn(text, index > 0 ? text.lastIndexOf('\n', index - 1) + 1 : 0, index),
    });
    const cutBytes = whole.length - text.length;
    const shownAt = (index: number): Position => positionOf(index <= cut ? index : Math.max(cut, index - cutBytes));
    const indexAt = ({ line, character }: Position): number | undefined => {
      if (character < indent || line < firstLine) return undefined;
      let start = 0;
      for (let left = line - firstLine; left > 0; left--) start = text.indexOf('\n', start) + 1;
      const index = afterColumns(text, start, character - indent);
      return index >= cut ? index + cutBytes : index;
    };
    return { record, text: whole, rangeOf: (from, to) => ({ start: shownAt(from), end: shownAt(to) }), indexAt };
  }

  private writtenOf(record: number): Bytes {
    return marked(this.textOf(record).text, this.markerFor(record));
  }

  /** The clean text, what the view shows of it, and where the rest was cut out. Only a bundle's view cuts anything. */
  private textOf(record: number): { whole: Bytes; text: Bytes; cut: number } {
    const { incident, provenance } = this.result;
    // A CR would be a line break to the editor.
    const whole = incident.textOf(record).text.replaceAll('\r', ' ');
    const isOfBundle = this.markerFor(record) !== '' || provenance[incident.streamOf(record).source].isPacked;
    const [cut, rest] = isOfBundle ? madeUpPartOf(incident, record, whole) : [0, 0];
    return { whole, text: whole.slice(0, cut) + whole.slice(rest), cut };
  }

  private placeOfLine(line: number): number {
    return firstWhere(this.records.length, (i) => this.extents[i].end.line >= line);
  }
}
