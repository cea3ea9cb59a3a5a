import { UNSET_MS } from '../../base/time';
import { HEADER } from '../../input/anchors';
import { Char } from '../../input/char';
import { isDigit, type Bytes } from '../../input/source';
import { Severity } from '../records';
import { CLOCK_END } from './syntax';

const LETTERS = 'IWEF';
const PID_WIDTH = 7;

export function severityOf(letter: Char): Severity | undefined {
  if (letter === Char.UpperI) return Severity.Info;
  if (letter === Char.UpperE) return Severity.Error;
  return letter === Char.UpperW ? Severity.Warning : letter === Char.UpperF ? Severity.Fatal : undefined;
}

function twoDigits(codes: Uint8Array, at: number): number {
  return codes[at] * 10 + codes[at + 1] - Char.Zero * 11;
}

/** Milliseconds since midnight of the `hh:mm:ss.mmm` at `at`. */
export function clockAt(codes: Uint8Array, at: number): number {
  const seconds = twoDigits(codes, at) * 3600 + twoDigits(codes, at + 3) * 60 + twoDigits(codes, at + 6);
  return seconds * 1000 + twoDigits(codes, at + 9) * 10 + codes[at + 11] - Char.Zero;
}

/** `I0423 01:13:35.785898       1 server.go:148] `. One instance is read into again and again. */
export class Header {
  severity = Severity.Info;
  month = 0;
  day = 0;
  msOfDay = UNSET_MS;
  pid = 0;
  /** The padding before the process id is gone, as it is when white space has been squeezed. */
  isSqueezed = false;
  siteFrom = 0;
  siteTo = 0;
  message = 0;

  /** The text at `from` must be a header. */
  read(codes: Uint8Array, from: number, to: number): this {
    this.severity = severityOf(codes[from]) ?? Severity.Error;
    this.month = twoDigits(codes, from + 1);
    this.day = twoDigits(codes, from + 3);
    const micros = twoDigits(codes, from + 18) * 10 + codes[from + 20] - Char.Zero;
    this.msOfDay = clockAt(codes, from + 6) + micros / 1000;
    let at = from + CLOCK_END;
    while (codes[at] === Char.Space) at++;
    let pid = 0;
    for (let code; isDigit((code = codes[at])); at++) pid = pid * 10 + code - Char.Zero;
    this.pid = pid;
    this.isSqueezed = at <= from + CLOCK_END + PID_WIDTH;
    this.siteFrom = at + 1;
    while (at < to && codes[at] !== Char.CloseBracket) at++;
    this.siteTo = at;
    this.message = Math.min(this.siteTo + 2, to);
    return this;
  }
}

export function paddedPid(pid: number): string {
  return ` ${String(pid).padStart(PID_WIDTH)} `;
}

/** The header that klog would have printed. `time` is in epoch milliseconds. */
export function headerText(severity: Severity, time: number, site: Bytes): Bytes {
  const micros = Math.round(time * 1000);
  const iso = new Date(Math.floor(micros / 1000)).toISOString();
  const fraction = String(micros % 1000).padStart(3, '0');
  return `${LETTERS[severity]}${iso.slice(5, 7)}${iso.slice(8, 10)} ${iso.slice(11, 23)}${fraction}${paddedPid(0)}${site}] `;
}

const WHOLE_HEADER = new RegExp(`^${HEADER} ?`);

/** 0 for a record that has no header. */
export function messageStartOf(record: Bytes): number {
  return WHOLE_HEADER.exec(record)?.[0].length ?? 0;
}
