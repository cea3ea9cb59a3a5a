import { firstWhere } from '../base/search';
import { afterColumns, type Bytes, columnsIn, type Source } from './source';

/** Counted from 0, with the column in UTF-16 units, as in the language server protocol. */
export interface Position {
  line: number;
  character: number;
}

interface Mark extends Position {
  offset: number;
}

/** Makes a lone CR a line feed. Offsets do not move. */
export function withLineFeeds(text: Bytes): Bytes {
  return text.includes('\r') ? text.replace(/\r(?!\n)/g, '\n') : text;
}

function advance(mark: Mark, text: Bytes): Mark {
  let [breaks, lineStart] = [0, 0];
  for (let next; (next = text.indexOf('\n', lineStart) + 1) > 0; breaks++) lineStart = next;
  const character = (breaks > 0 ? 0 : mark.character) + columnsIn(text, lineStart, text.length);
  return { offset: mark.offset + text.length, line: mark.line + breaks, character };
}

/** Converts between offsets and positions from one mark per chunk, so that lines cost no memory. */
export class Positions {
  private readonly marks: Mark[] = [{ offset: 0, line: 0, character: 0 }];
  /** Most callers ask in file order, so the last answer is the nearest mark. */
  private latest: Mark = this.marks[0];

  constructor(private readonly source: Source) {}

  /** Notes that the reader has passed `text`, which starts at `offset`. */
  pass(offset: number, text: Bytes): void {
    this.marks.push(advance(this.goBackTo(offset), text));
  }

  /** The same for whole lines, which need no text. */
  passLines(offset: number, length: number, lines: number): void {
    this.marks.push({ offset: offset + length, line: this.goBackTo(offset).line + lines, character: 0 });
  }

  positionOf(offset: number): Position {
    const { line, character } = this.markAt(offset);
    return { line, character };
  }

  offsetOf({ line, character }: Position): number {
    const { marks, source } = this;
    const isPast = (mark: Mark): boolean => mark.line > line || (mark.line === line && mark.character > character);
    const next = firstWhere(marks.length, (i) => isPast(marks[i]));
    const mark = marks[Math.max(0, next - 1)];
    const text = withLineFeeds(source.read(mark.offset, marks[next]?.offset ?? source.size));
    let at = 0;
    for (let left = line - mark.line; left > 0; left--) {
      at = text.indexOf('\n', at) + 1;
      if (at === 0) return mark.offset + text.length;
    }
    return mark.offset + afterColumns(text, at, line === mark.line ? character - mark.character : character);
  }

  private goBackTo(offset: number): Mark {
    const mark = this.markAt(offset);
    while (this.marks[this.marks.length - 1].offset > offset) this.marks.pop();
    return mark;
  }

  private markAt(offset: number): Mark {
    const { marks, latest } = this;
    const mark = marks[firstWhere(marks.length, (i) => marks[i].offset > offset) - 1];
    const start = latest.offset <= offset && latest.offset > mark.offset ? latest : mark;
    if (start.offset === offset) return start;
    // One byte more tells a lone CR from the first half of CRLF.
    const text = withLineFeeds(this.source.read(start.offset, offset + 1)).slice(0, offset - start.offset);
    return (this.latest = advance(start, text));
  }
}
