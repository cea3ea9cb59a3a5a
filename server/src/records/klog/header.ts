// `I0423 01:13:35.785898       1 server.go:148] `. Its grammar is in `../kernel/header.ts`.
import { UNSET_MS } from '../../base/time';
import { stamp } from '../../base/words';
import { Char } from '../../input/char';
import type { Bytes } from '../../input/source';
import { HashCache } from '../bindings/hash-cache';
import { codes, doubleAt, kernel, load, slots, textAt } from '../bindings/kernel';
import { Anchor, Double, NONE, PID_WIDTH, SCRATCH, Slot } from '../kernel/memory';
import type { Names } from '../names';
import { Severity } from '../records';

const LETTERS = 'IWEF';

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

  /** Takes the header at `from`, which the kernel has read into this row. */
  take(from: number, row = 0): this {
    this.severity = severityOf(codes[from]);
    this.month = slots[row + Slot.Month];
    this.day = slots[row + Slot.Day];
    this.msOfDay = slots[row + Slot.MsOfDay] + slots[row + Slot.Micros] / 1000;
    this.pid = slots[row + Slot.Pid];
    this.siteFrom = slots[row + Slot.SiteFrom];
    this.siteTo = slots[row + Slot.SiteTo];
    this.siteHash = doubleAt(row, Double.SiteHash);
    this.isSqueezed = slots[row + Slot.IsSqueezed] === 1;
    this.traceId = slots[row + Slot.MessageAnchor] === Anchor.TraceStart ? slots[row + Slot.TraceId] : -1;
    return this;
  }
}

/** Numbers the `file.go:123` of headers, and makes a string only of one that is new. */
export class SiteIds {
  private readonly known = new HashCache<number>();

  constructor(private readonly sites: Names) {}

  of({ siteHash, siteFrom, siteTo }: Header): number {
    return this.known.get(siteHash) ?? this.known.set(siteHash, this.sites.idOf(textAt(siteFrom, siteTo)));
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
  const when = stamp(Math.floor(micros / 1000)).slice(-18);
  const fraction = String(micros % 1000).padStart(3, '0');
  return `${LETTERS[severity]}${when.slice(0, 2)}${when.slice(3, 5)} ${when.slice(6)}${fraction}${paddedPid(0)}${site}] `;
}
