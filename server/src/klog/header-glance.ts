import { isHeaderAt } from '../input/anchors';
import { Char, type Chunk } from '../input/source';
import { CLOCK_END, Header, severityOf } from './header';
import { Memo } from './memo';
import type { Names } from './names';

const HOUR_MS = 3_600_000;
const LONGEST_HEADER = 280;
const SITE = /^[^\s\]]{1,200}:\d{1,7}$/;
const NO_SITE = -1;
/** For four bytes at once: which bits all digits share, and what they are in `mm:s`, `s.uu` and `uuuu`. */
const [MINUTE_MASK, MINUTE_BITS] = [0xf0f0fff0 | 0, 0x30303a30];
const [SECOND_MASK, SECOND_BITS] = [0xf0fff0f0 | 0, 0x302e3030];
const [MICROS_MASK, MICROS_BITS] = [0xf0f0f0f0 | 0, 0x30303030];

function digit(word: number, place: number): number {
  return (word >> (24 - 8 * place)) & 15;
}

/** Reads headers that follow each other. Nearly all share their day, hour and process id with the one before. */
export class HeaderGlance extends Header {
  site = 0;
  /** `mmdd hh:` and the padded process id of the latest header that was read in full. */
  private hourWord = NaN;
  private pidCodes: Uint8Array = new Uint8Array();
  private hourMs = 0;
  private readonly sites: Memo<number>;

  constructor(sites: Names) {
    super();
    this.sites = new Memo((site) => (SITE.test(site) ? sites.idOf(site) : NO_SITE));
  }

  /** False if there is no header at `at`, or the chunk ends too soon to tell. */
  readAt(chunk: Chunk, words: DataView, at: number): boolean {
    const { text, codes } = chunk;
    if (at < 0 || at + LONGEST_HEADER > codes.length) return false;
    const minute = words.getInt32(at + 9);
    const second = words.getInt32(at + 13);
    const micros = words.getInt32(at + 17);
    const severity = severityOf(codes[at]);
    let isFamiliar =
      words.getFloat64(at + 1) === this.hourWord &&
      (minute & MINUTE_MASK) === MINUTE_BITS &&
      (second & SECOND_MASK) === SECOND_BITS &&
      (micros & MICROS_MASK) === MICROS_BITS;
    const { pidCodes } = this;
    for (let i = 0; i < pidCodes.length; i++) if (codes[at + CLOCK_END + i] !== pidCodes[i]) isFamiliar = false;
    if (severity === undefined || !(isFamiliar || this.learn(chunk, words, at))) return false;
    const seconds = digit(minute, 0) * 600 + digit(minute, 1) * 60 + digit(minute, 3) * 10 + digit(second, 0);
    const ms = seconds * 1000 + digit(second, 2) * 100 + digit(second, 3) * 10 + digit(micros, 0);
    this.msOfDay = this.hourMs + ms + (digit(micros, 1) * 100 + digit(micros, 2) * 10 + digit(micros, 3)) / 1000;
    this.severity = severity;
    const from = at + CLOCK_END + this.pidCodes.length;
    const to = text.indexOf(']', from);
    if (to < 0 || to + 2 > at + LONGEST_HEADER || codes[to + 1] !== Char.Space) return false;
    this.siteFrom = from;
    this.siteTo = to;
    this.message = to + 2;
    return (this.site = this.sites.get(text, codes, from, to)) !== NO_SITE;
  }

  private learn({ text, codes }: Chunk, words: DataView, at: number): boolean {
    if (!isHeaderAt(text, at)) return false;
    this.read(codes, at, at + LONGEST_HEADER);

    this.hourMs = Number(text.slice(at + 6, at + 8)) * HOUR_MS;
    this.hourWord = words.getFloat64(at + 1);
    this.pidCodes = codes.slice(at + CLOCK_END, this.siteFrom);
    return true;
  }
}
