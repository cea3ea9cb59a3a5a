/** UTF-8 held one byte per character. Indexes are byte offsets, and the engine's fast string search applies. */
export type Bytes = string;

/** A log's content. It may grow; any other change needs a new reading. */
export interface Source {
  readonly size: number;
  read(from: number, to: number): Bytes;
}

export enum Char {
  Tab = 9,
  Newline = 10,
  Return = 13,
  Space = 32,
  Quote = 34,
  OpenParen = 40,
  CloseParen = 41,
  Comma = 44,
  Minus = 45,
  Dot = 46,
  Zero = 48,
  Nine = 57,
  Colon = 58,
  Less = 60,
  Equals = 61,
  OpenBracket = 91,
  Backslash = 92,
  CloseBracket = 93,
  OpenBrace = 123,
}

const NOT_ASCII = /[\u0080-\uffff]/;
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

export function toText(bytes: Bytes): string {
  if (!NOT_ASCII.test(bytes)) return bytes;
  const array = new Uint8Array(bytes.length);
  for (let at = 0; at < bytes.length; at++) array[at] = bytes.charCodeAt(at);
  return decoder.decode(array);
}

export function toBytes(text: string): Bytes {
  return NOT_ASCII.test(text) ? Array.from(encoder.encode(text), (byte) => String.fromCharCode(byte)).join('') : text;
}

/** A slice keeps its whole chunk alive, so whatever is stored goes through here. */
export function detached(slice: Bytes): Bytes {
  return [slice.slice(0, 1), slice.slice(1)].join('');
}

function unitsOf(byte: number): number {
  return byte < 0x80 ? 1 : byte < 0xc0 ? 0 : byte < 0xf0 ? 1 : 2;
}

/** The length of a range in UTF-16 units, which editors count columns in. */
export function columnsIn(bytes: Bytes, from: number, to: number): number {
  if (!NOT_ASCII.test(bytes.slice(from, to))) return to - from;
  let columns = 0;
  for (let at = from; at < to; at++) columns += unitsOf(bytes.charCodeAt(at));
  return columns;
}

/** The index that lies `columns` to the right of `from`, or the end of that line. */
export function afterColumns(bytes: Bytes, from: number, columns: number): number {
  let at = from;
  for (let left = columns; at < bytes.length; at++) {
    const byte = bytes.charCodeAt(at);
    left -= unitsOf(byte);
    if (left < 0 || byte === Char.Newline || byte === Char.Return) break;
  }
  return at;
}

export function isDigit(code: number): boolean {
  return code >= Char.Zero && code <= Char.Nine;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
