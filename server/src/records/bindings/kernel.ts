// The way into the kernel. One instance serves all sources, so what a call has noted holds only until the next such call.
// A place in a text is its address in the kernel's memory.
import kernelBytes from '../../../../dist/kernel.wasm';
import { Char } from '../../input/char';
import type { Bytes } from '../../input/source';
import {
  AREA_BYTES,
  DOUBLES,
  ITEMS,
  PADDING_BYTES,
  SCRATCH,
  SLOTS,
  type AccessForm,
  type Anchor,
  type Double,
} from '../kernel/memory';

/** Each is described where `../kernel/` defines it. */
interface Kernel {
  memory: WebAssembly.Memory;
  accessFormAt: (at: number, to: number) => AccessForm;
  afterPrefix: (from: number, to: number, template: number, length: number) => number;
  afterUnescaped: (from: number, to: number, length: number) => number;
  anchorAt: (at: number, to: number) => Anchor;
  copy: (from: number, to: number, start: number) => number;
  durationAt: (from: number) => number;
  endOfContinuation: (from: number, to: number, traceId: number) => number;
  endOfLine: (from: number, to: number) => number;
  endOfValue: (from: number, to: number) => number;
  endsBlock: (to: number) => number;
  findAnchor: (from: number, to: number) => number;
  findHeader: (from: number, to: number) => number;
  findUnheadedLine: (from: number, to: number) => number;
  hashBesideVariables: (from: number, to: number, seed: number) => number;
  hashOf: (from: number, to: number, seed: number) => number;
  hashOfPrefix: (from: number, to: number) => number;
  memberAt: (path: number) => number;
  pathOf: (parent: number, from: number, to: number) => number;
  readAccess: (from: number, to: number) => void;
  readAnchor: (at: number, to: number) => Anchor;
  readBatch: (from: number, to: number) => number;
  readBlock: (from: number, to: number, firstItem: number) => void;
  readDateTime: (from: number, to: number) => number;
  readEscape: (at: number, to: number) => number;
  readEvent: () => number;
  readJson: (from: number, to: number) => number;
  readPairs: (from: number, to: number) => void;
  shortHashOf: (from: number, to: number) => number;
  unescape: (from: number, to: number, start: number) => number;
}

export const kernel = new WebAssembly.Instance(new WebAssembly.Module(kernelBytes)).exports as unknown as Kernel;

const { buffer } = kernel.memory;
export const codes = new Uint8Array(buffer);
/** All rows. One is named by the index of its first slot, so the first row is 0. */
export const slots = new Int32Array(buffer, SLOTS, (ITEMS - SLOTS) / 4);
const doubles = new Float64Array(buffer, DOUBLES, (ITEMS - DOUBLES) / 8);
/** Only a `Buffer` turns bytes into a string and back without decoding them. */
const latin1 = Buffer.from(buffer);

/** Grows whenever text is written over, so that what was read at an address is known to be stale. */
export const writes = { count: 0 };

export function doubleAt(row: number, slot: Double): number {
  return doubles[(row >> 1) + slot];
}

export function textAt(from: number, to: number): Bytes {
  return latin1.toString('latin1', from, to);
}

/** Line feeds follow every text, so that no pattern fits what an earlier one left there. */
export function endText(at: number): number {
  codes[at] = codes[at + 1] = Char.Newline;
  writes.count++;
  return at;
}

/** Returns the text's end. */
export function load(text: Bytes, at = SCRATCH): number {
  return endText(at + latin1.write(text, at, AREA_BYTES - PADDING_BYTES, 'latin1'));
}
