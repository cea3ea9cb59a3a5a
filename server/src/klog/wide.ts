// Reading eight bytes at a time. A double is the widest value that the engine loads without allocating.

export const WORD_BYTES = 8;

let latest: Uint8Array = new Uint8Array();
let view: DataView = new DataView(latest.buffer);

/** Callers work through one chunk at a time, so only the latest view is kept. */
export function wordsOf(codes: Uint8Array): DataView {
  if (codes !== latest) view = new DataView((latest = codes).buffer, codes.byteOffset, codes.length);
  return view;
}

/** `length` is at least a word. Bytes that spell NaN, which no ASCII text does, count as different. */
export function areSame(a: DataView, inA: number, b: DataView, inB: number, length: number): boolean {
  for (let at = length - WORD_BYTES; at > 0; at -= WORD_BYTES)
    if (a.getFloat64(inA + at, true) !== b.getFloat64(inB + at, true)) return false;
  return a.getFloat64(inA, true) === b.getFloat64(inB, true);
}
