import { HEADER } from '../input/anchors';
import { type Bytes, Char, isDigit } from '../input/source';
import { Severity } from './records';

const LETTERS = 'IWEF';
const PID_WIDTH = 7;
export const CLOCK_END = 21;

export function twoDigits(text: Bytes, at: number): number {
  return text.charCodeAt(at) * 10 + text.charCodeAt(at + 1) - Char.Zero * 11;
}

/** Milliseconds since midnight of the `hh:mm:ss.mmm` at `at`. */
export function clockAt(text: Bytes, at: number): number {
  const seconds = twoDigits(text, at) * 3600 + twoDigits(text, at + 3) * 60 + twoDigits(text, at + 6);
  return seconds * 1000 + twoDigits(text, at + 9) * 10 + text.charCodeAt(at + 11) - Char.Zero;
}

/** `I0423 01:13:35.785898       1 server.go:148] `. One instance is read into again and again. */
export class Header {
  severity = Severity.Info;
  month = 0;
  day = 0;
  msOfDay = 0.5;
  pid = 0;
  /** The padding before the process id is gone, as it is when white space has been squeezed. */
  isSqueezed = false;
  siteFrom = 0;
  siteTo = 0;
  message = 0;

  /** The text at `from` must be a header. */
  read(text: Bytes, from: number, to: number): this {
    const letter = text[from];
    this.severity = letter === 'I' ? Severity.Info : LETTERS.indexOf(letter);
    this.month = twoDigits(text, from + 1);
    this.day = twoDigits(text, from + 3);
    const micros = twoDigits(text, from + 18) * 10 + text.charCodeAt(from + 20) - Char.Zero;
    this.msOfDay = clockAt(text, from + 6) + micros / 1000;
    let at = from + CLOCK_END;
    while (text.charCodeAt(at) === Char.Space) at++;
    let pid = 0;
    for (let code; isDigit((code = text.charCodeAt(at))); at++) pid = pid * 10 + code - Char.Zero;
    this.pid = pid;
    this.isSqueezed = at <= from + CLOCK_END + PID_WIDTH;
    this.siteFrom = at + 1;
    this.siteTo = text.indexOf(']', at);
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
