import { BRIEF_BYTES, briefCodesOf, type Bytes, detached, toText } from '../input/source';

const MAX_NAME_BYTES = 400;
const OTHERS = '(others)';

/** Gives each distinct string a number. 0 is the empty string. Past `limit`, new strings share one name. */
export class Names {
  private readonly ids = new Map<Bytes, number>([['', 0]]);
  private readonly names: Bytes[] = [''];

  constructor(private readonly limit = 50_000) {}

  get size(): number {
    return this.names.length;
  }

  idOf(name: Bytes): number {
    const key = name.length > MAX_NAME_BYTES ? name.slice(0, MAX_NAME_BYTES) : name;
    const id = this.ids.get(key);
    if (id !== undefined) return id;
    if (this.names.length >= this.limit && key !== OTHERS) return this.idOf(OTHERS);
    const kept = detached(key);
    this.ids.set(kept, this.names.length);
    return this.names.push(kept) - 1;
  }

  bytesOf(id: number): Bytes {
    return this.names[id];
  }

  textOf(id: number): string {
    return toText(this.names[id]);
  }
}

/** FNV-1a, never 0 but for an empty range. */
export function hashIn(codes: Uint8Array, from: number, to: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = from; at < to; at++) hash = Math.imul(hash ^ codes[at], 0x01000193);
  return from < to ? hash || 1 : 0;
}

export function hashOf(text: Bytes): number {
  return hashIn(briefCodesOf(text), 0, Math.min(text.length, BRIEF_BYTES));
}
