// `I0423 01:13:35.785898       1 server.go:148] `. Its grammar is in `../kernel/header.ts`.
import { UNSET_MS } from '../../base/time';
import { Char } from '../../input/char';
import type { Bytes } from '../../input/source';
import { codes, doubles, kernel, load, slots } from '../bindings/kernel';
import { Anchor, Double, NONE, SCRATCH, Slot } from '../kernel/memory';
import { Severity } from '../records';

const LETTERS = 'IWEF';
const PID_WIDTH = 7;
/** The length of `I0423 01:13:35.785898`. */
export const CLOCK_END = 21;
/** No anchor is longer. */
const MAX_ANCHOR_BYTES = 300;

function severityOf(letter: Char): Severity {
  if (letter === Char.UpperI) return Severity.Info;
  return letter === Char.UpperE ? Severity.Error : letter === Char.UpperW ? Severity.Warning : Severity.Fatal;
}

/** One instance is filled again and again. */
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
  siteHash = UNSET_MS;
  /** The id of the Trace block that its message begins, or -1. */
  traceId = -1;

  /** Takes the header at `from`, which `readAnchor` has just read. */
  take(from: number): this {
    this.severity = severityOf(codes[from]);
    this.month = slots[Slot.Month];
    this.day = slots[Slot.Day];
    this.msOfDay = slots[Slot.MsOfDay] + slots[Slot.Micros] / 1000;
    this.pid = slots[Slot.Pid];
    this.siteFrom = slots[Slot.SiteFrom];
    this.siteTo = slots[Slot.SiteTo];
    this.siteHash = doubles[Double.SiteHash];
    this.isSqueezed = this.siteFrom <= from + CLOCK_END + PID_WIDTH + 1;
    this.traceId = slots[Slot.MessageAnchor] === Anchor.TraceStart ? slots[Slot.TraceId] : -1;
    return this;
  }
}

const shared = new Header();

/** The header that starts a text, with its places as indexes. It holds until the next call. */
export function headerOf(text: Bytes): Header | undefined {
  if (kernel.readAnchor(SCRATCH, load(text.slice(0, MAX_ANCHOR_BYTES))) !== Anchor.Header) return undefined;
  shared.take(SCRATCH);
  shared.siteFrom -= SCRATCH;
  shared.siteTo -= SCRATCH;
  return shared;
}

/** Where the message of the record at `from` begins. A record that has no header is all message. */
export function messageAt(from: number, to: number): number {
  if (kernel.readAnchor(from, to) !== Anchor.Header) return from;
  const end = slots[Slot.SiteTo] + 1;
  return codes[end] === Char.Space && end < to ? end + 1 : end;
}

export function messageStartOf(record: Bytes): number {
  return messageAt(SCRATCH, load(record.slice(0, MAX_ANCHOR_BYTES))) - SCRATCH;
}

export function findKlog(text: Bytes): number {
  const at = kernel.findAnchor(SCRATCH, load(text));
  return at === NONE ? -1 : at - SCRATCH;
}

export function headersIn(text: Bytes): number[] {
  const [end, headers]: [number, number[]] = [load(text), []];
  for (let at = kernel.findHeader(SCRATCH, end); at !== NONE; at = kernel.findHeader(at + 1, end))
    headers.push(at - SCRATCH);
  return headers;
}

export function isKlogAt(text: Bytes, at: number): boolean {
  return kernel.anchorAt(SCRATCH, load(text.slice(at, at + MAX_ANCHOR_BYTES))) !== Anchor.None;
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
