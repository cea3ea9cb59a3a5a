// The few parts of an ordinary Trace block that every one is counted by, as `AccessGlance` has those of an access line.
import { Char, type Chunk, isDigit } from '../input/source';
import { auditHashIn, UUID_BYTES } from './audit-id';
import { durationAt } from './duration';

const MAX_GLANCED_ITEMS = 12;
/** The `t-id` of `audit-id`. */
const ID_KEY_END = 0x742d6964;
const DATE_AND_TOTAL = ' (23-Apr-2026 01:15:23.268) (total time:'.length;
const CLOCK = 'ms (01:15:23.268)'.length;
/** `len:123456` and `count:500`, but no error. */
const MAX_STEP_FIELDS = 13;
const LOWER_A = 'a'.charCodeAt(0);

/** A request's block of 1.26 or later, with a UUID and no failed step. Each method says false for anything else. */
export class TraceGlance {
  /** A hash of the names and nesting of the block and its items. Blocks that share it differ only in their figures. */
  shape = 0;
  auditHash = 0;
  /** The fields after the audit-id. */
  fieldsFrom = 0;
  fieldsTo = 0;
  totalMs = 0.5;
  /** Item 0 is the block itself. */
  count = 0;
  readonly ms = new Int32Array(MAX_GLANCED_ITEMS);
  readonly depth = new Int32Array(MAX_GLANCED_ITEMS);
  /** Each name's opening quote. A step has a dash before it. */
  readonly quotes = new Int32Array(MAX_GLANCED_ITEMS);
  private openDepth = 0;

  /** `from` is at the quote after `Trace[id]: `. */
  readHead({ text, codes }: Chunk, words: DataView, from: number, to: number): boolean {
    this.shape = this.count = this.openDepth = 0;
    const fields = this.readName(codes, from, to) + 2;
    if (codes[fields] !== LOWER_A || codes[to - 1] !== Char.Colon) return false;
    const id = text.indexOf(':', fields + 'accept:'.length) + 1;
    let total = to - '1ms):'.length;
    while (isDigit(codes[total])) total--;
    this.fieldsFrom = id + UUID_BYTES;
    this.fieldsTo = total - DATE_AND_TOTAL;
    if (id < fields || this.fieldsFrom >= this.fieldsTo || codes[this.fieldsFrom] !== Char.Comma) return false;
    this.auditHash = auditHashIn(codes, id, this.fieldsFrom);
    return (
      words.getInt32(id - 5) === ID_KEY_END &&
      codes[id + 8] === Char.Minus &&
      codes[this.fieldsTo + 1] === Char.OpenParen
    );
  }

  /** `from` is after `Trace[id]: `. */
  readItem(codes: Uint8Array, from: number, end: number): boolean {
    let at = from;
    while (codes[at] === Char.Space) at++;
    const isStep = codes[at] === Char.Minus;
    let to = end;
    while (codes[to - 1] === Char.CloseBracket) to--;
    at += isStep ? 3 : 1;
    if (codes[at] !== Char.Quote || codes[to - 1] !== Char.CloseParen || this.count === MAX_GLANCED_ITEMS) return false;
    let ms = 0;
    let digit = to - CLOCK - 1;
    for (let unit = 1; isDigit(codes[digit]) && unit < 1e8; unit *= 10) ms += (codes[digit--] - Char.Zero) * unit;
    this.ms[this.count] = ms;
    this.depth[this.count] = this.openDepth;
    this.shape = (Math.imul(this.shape, 31) + 2 * this.openDepth + (isStep ? 1 : 0)) | 0;
    this.openDepth += (isStep ? 0 : 1) - (end - to);
    const fields = digit - this.readName(codes, at, to) - 1;
    const hasNoError = !isStep || fields === 0 || (fields <= MAX_STEP_FIELDS && isDigit(codes[digit - 1]));
    return hasNoError && codes[digit] === Char.Space && this.openDepth >= 0;
  }

  readEnd(codes: Uint8Array, from: number): boolean {
    this.totalMs = durationAt(codes, from + 1);
    return this.totalMs > 0;
  }

  /** Returns the closing quote. */
  private readName(codes: Uint8Array, quote: number, to: number): number {
    let { shape } = this;
    let at = quote + 1;
    for (let code; (code = codes[at]) !== Char.Quote && at < to; at++) shape = (Math.imul(shape, 31) + code) | 0;
    this.shape = shape;
    this.quotes[this.count++] = quote;
    return at;
  }
}
