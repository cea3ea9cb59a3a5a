// The way into the kernel, which reads the usual forms of record quickly and says so when it meets any other.
import kernelBytes from '../../../../dist/kernel.wasm';
import { UNSET_MS } from '../../base/time';
import { Char } from '../../input/char';
import { codesOf, type Bytes, type LazyChunk } from '../../input/source';
import {
  DURATION,
  ITEMS,
  ItemSlot,
  LINES,
  LOOSE_LINE,
  MAX_LINES,
  MAX_LOOSE_BYTES,
  NONE,
  PADDING_BYTES,
  Slot,
  SLOTS,
  TEMPLATE,
  TEXT,
} from '../kernel/memory';
import { MAX_ITEMS } from '../klog/syntax';
import type { Item, TraceBlock } from '../klog/trace';

interface Kernel {
  memory: WebAssembly.Memory;
  endOfHeader(at: number): number;
  readRecord(from: number, bracket: number, templateLength: number): number;
  summarizeAccess(from: number, to: number): number;
}

function started(): Kernel | undefined {
  try {
    return new WebAssembly.Instance(new WebAssembly.Module(kernelBytes)).exports as unknown as Kernel;
  } catch {
    // Its memory reserves 10 GB of addresses, which `ulimit -v` can forbid. Everything then goes the general way.
    return undefined;
  }
}

/** One serves all sources. What a glance found holds until the next. */
export const kernel = started();
const memory = kernel?.memory.buffer ?? new ArrayBuffer(TEXT);
const bytes = new Uint8Array(memory);
export const slots = new Int32Array(memory, SLOTS, (DURATION - SLOTS) / 4);
const duration = new Float64Array(memory, DURATION, 1);
export const lineEdges = new Int32Array(memory, LINES, 2 * MAX_LINES);
const items = new Int32Array(memory, ITEMS, (1 + MAX_ITEMS) * ItemSlot.Count);
let loaded: Uint8Array | undefined;

function copyText(codes: Uint8Array, at: number): void {
  const end = TEXT + at + codes.length;
  bytes.set(codes, TEXT + at);
  bytes.fill(Char.Newline, end, end + PADDING_BYTES);
}

export function loadChunk(codes: Uint8Array): void {
  if (loaded !== codes) copyText((loaded = codes), 0);
}

export function loadTemplate(template: Bytes): void {
  bytes.set(codesOf(template), TEMPLATE);
}

function fillItem(item: Item, row: number): void {
  item.nameFrom = items[row + ItemSlot.NameFrom];
  item.nameTo = items[row + ItemSlot.NameTo];
  item.fieldsFrom = item.nameTo + 2;
  item.fieldsTo = items[row + ItemSlot.FieldsTo];
}

/** Fills in the block that `readRecord` has just read, as far as a scan needs it. False if it is not of the usual form. */
export function fillBlock(block: TraceBlock, chunk: LazyChunk): boolean {
  const count = slots[Slot.Items];
  if (count === NONE || Number.isNaN(duration[0])) return false;
  block.begin(chunk);
  block.totalMs = duration[0];
  block.startClock = slots[Slot.StartClock];
  block.auditFrom = slots[Slot.IdFrom];
  block.auditTo = slots[Slot.IdTo];
  block.isFromKernel = true;
  fillItem(block.head, 0);
  for (let row = ItemSlot.Count; block.count < count; row += ItemSlot.Count) {
    const item = block.addItem(
      items[row + ItemSlot.IsStep] === 1,
      items[row + ItemSlot.Depth],
      items[row + ItemSlot.Ms],
    );
    fillItem(item, row);
    block.place(item, items[row + ItemSlot.Clock]);
  }
  return true;
}

/** What every access line is counted by. Nearly all are quick successes, and nothing more is ever asked of those. */
export class AccessSummary {
  /** NaN unless it is in µs, ms or s alone. */
  latencyMs = UNSET_MS;
  status = 0;
  isWatch = false;
  isReadyz = false;
  idFrom = 0;
  idTo = 0;

  /** False if the line is not of the usual form; `readAccess` then reads it. */
  read(codes: Uint8Array, from: number, to: number): boolean {
    if (kernel === undefined || to - from > MAX_LOOSE_BYTES) return false;
    const shift = codes === loaded ? 0 : LOOSE_LINE - from;
    if (shift !== 0) copyText(codes.subarray(from, to), LOOSE_LINE);
    if (!kernel.summarizeAccess(from + shift, to + shift)) return false;
    this.latencyMs = duration[0];
    this.status = slots[Slot.Status];
    this.isWatch = slots[Slot.IsWatch] === 1;
    this.isReadyz = slots[Slot.IsReadyz] === 1;
    this.idFrom = slots[Slot.IdFrom] - shift;
    this.idTo = slots[Slot.IdTo] - shift;
    return true;
  }
}
