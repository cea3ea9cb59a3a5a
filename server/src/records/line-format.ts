// What a line format gives the scanner. To add one, write its parser in a folder of its own and list it in formats.ts.
import { Char } from '../input/char';
import type { Bytes } from '../input/source';
import { fields, type Fields, type Member } from './bindings/fields';
import { codes, textAt } from './bindings/kernel';
import { Severity, type Format, type Kind } from './records';
import { stampAt, type Stamp } from './stamp';

/** Indexes in a line. */
export type Span = [from: number, to: number];

/** A line as a format sees it: as a string, or as fields, which need none. */
export class LineText {
  private knownText: Bytes | undefined;

  constructor(
    private readonly from: number,
    private readonly to: number,
  ) {}

  get text(): Bytes {
    return (this.knownText ??= textAt(this.from, this.to));
  }

  /** The members of the JSON object that starts at this index, if one does. */
  json(start = 0): Fields | undefined {
    return codes[this.from + start] === Char.OpenBrace ? fields.readJson(this.from + start, this.to) : undefined;
  }

  pairs(): Fields {
    return fields.readPairs(this.from, this.to);
  }

  /** The span of a value without its quotes. */
  insideOf(member: Member): Span {
    return [fields.from(member) - this.from, fields.to(member) - this.from];
  }

  /** The span of a value with its quotes. */
  spanOf(member: Member): Span {
    const quote = Number(fields.isQuoted(member));
    return [fields.from(member) - quote - this.from, Math.min(fields.to(member) + quote, this.to) - this.from];
  }

  stampOf(member: Member): Stamp | undefined {
    return stampAt(fields.from(member), fields.to(member));
  }

  codeAt(index: number): number {
    return codes[this.from + index];
  }
}

/** A value is a span to copy, or text that stands for one. */
export type Field = [key: Bytes, value: Span, text?: Bytes];

/** One line, taken apart. Spans are places in the text that was read. */
export interface Entry {
  /** If absent, the wrapper's stamp counts, or else the time of the record before. */
  stamp?: Stamp;
  severity: Severity;
  /** `file.go:123`, or the name of what wrote it with line 0. */
  site: Bytes;
  kind?: Kind;
  message: Span;
  /** The message stands in quotes, with backslash escapes. */
  isQuoted?: boolean;
}

export interface LineFormat {
  readonly id: Format;
  /** The source of a pattern for the start of its lines, by which they are found under any wrapper. */
  readonly anchor?: string;
  /** For a format that has no anchor: whether this line of this program is in it. `mayContinue`: a record is open above it. */
  claims?(line: Bytes, program: string | undefined, mayContinue?: boolean): boolean;
  /** Only the lines around one show that it is of this format, so `console/reader.ts` decides that. */
  readonly isSetByContext?: boolean;
  /** Undefined if the line is not of this format. It must give the same for a record's text with its later lines. */
  read(line: LineText): Entry | undefined;
  /** The fields of the line that `read` has just taken. */
  fields?(line: LineText): Field[];
  /** Whether lines that have no anchor may follow, as a stack does. */
  readonly hasMoreLines?: boolean;
}

/** The `read` of a format whose lines are a header and then their message. `entryOf` gets the header's groups. */
export function headerReader(
  header: string,
  entryOf: (groups: RegExpExecArray, message: Span) => Entry | undefined,
): LineFormat['read'] {
  const start = new RegExp(`^(?:${header})`);
  return ({ text }) => {
    const found = start.exec(text);
    return found ? entryOf(found, [found[0].length, text.length]) : undefined;
  };
}

export const UNKNOWN_SITE = '???:1';

/** The severity of a level as zap, logrus and their like spell it. */
export function severityOfLevel(level: Bytes): Severity {
  if (/^(?:fata|pani|crit)/i.test(level)) return Severity.Fatal;
  return /^(?:err|dpanic)/i.test(level) ? Severity.Error : /^warn/i.test(level) ? Severity.Warning : Severity.Info;
}

/** The severity of a level's first letter, where C stands for critical. */
export function severityOfLetter(letter: Bytes): Severity {
  if (letter === 'C' || letter === 'F') return Severity.Fatal;
  return letter === 'E' ? Severity.Error : letter === 'W' ? Severity.Warning : Severity.Info;
}

/** The last folder and the file of a caller, since etcd has many files of one name. */
export function siteOfCaller(caller: Bytes, otherwise: Bytes): Bytes {
  return /(?:[^\s\]/]{1,90}\/)?[^\s\]/]{1,100}:\d{1,7}$/.exec(caller.slice(-200))?.[0] ?? otherwise;
}
