import { type Bytes, detached, toText } from '../input/source';
import { kernel, load } from './bindings/kernel';
import { SCRATCH } from './kernel/memory';

const MAX_NAME_BYTES = 400;
const MAX_HASHED_BYTES = 1024;
/** No program has this many lines that log. Only damaged text could, and its sites then share a name. */
export const MAX_SITES = 50_000;
const OTHERS = '(others)';

/** Gives each distinct string a number. 0 is the empty string. Past `limit`, new strings share one name. */
export class Names {
  /** Made with the first name, since most of a short log's tables get none. */
  private ids: Map<Bytes, number> | undefined;
  private readonly names: Bytes[] = [''];

  constructor(
    private readonly limit = Infinity,
    private readonly maxBytes = MAX_NAME_BYTES,
  ) {}

  get size(): number {
    return this.names.length;
  }

  idOf(name: Bytes): number {
    const key = name.length > this.maxBytes ? name.slice(0, this.maxBytes) : name;
    const id = key === '' ? 0 : this.ids?.get(key);
    if (id !== undefined) return id;
    if (this.names.length >= this.limit && key !== OTHERS) return this.idOf(OTHERS);
    const kept = detached(key);
    (this.ids ??= new Map<Bytes, number>()).set(kept, this.names.length);
    return this.names.push(kept) - 1;
  }

  bytesOf(id: number): Bytes {
    return this.names[id];
  }

  textOf(id: number): string {
    return toText(this.names[id]);
  }
}

/** 32 bits, which are 0 only for an empty text. */
export function hashOf(text: Bytes): number {
  return kernel.shortHashOf(SCRATCH, load(text.slice(0, MAX_HASHED_BYTES)));
}
