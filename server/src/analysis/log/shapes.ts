// Most blocks have one step that took nearly all their time. For those the cause follows from the block's shape.
import { Char, type Chunk } from '../../input/source';
import type { TraceGlance } from '../../klog/trace-glance';
import { partMeaning, stepMeaning } from '../knowledge/steps';
import { Cause } from '../knowledge/terms';
import { blockTypeOf, rankOf } from './attribution';
import { Flag, Role } from './columns';

/** Comfortably over half, so that `Attribution` could come to no other cause. */
const DOMINANT_SHARE = 0.6;
const MAX_SHAPES = 10_000;

export interface Shape {
  flags: number;
  /** By item. Unknown for all if the block must be read in full. */
  causes: Cause[];
  ranks: number[];
}

function describe({ text, codes }: Chunk, { quotes, depth, count }: TraceGlance): Shape {
  const names = Array.from(quotes.subarray(0, count), (quote) => text.slice(quote + 1, text.indexOf('"', quote + 1)));
  const items = names
    .map((name, i) => ({ name, depth: depth[i], isStep: codes[quotes[i] - 1] === Char.Minus }))
    .slice(1);
  const causes = items.map(
    ({ name, isStep }) => (isStep ? stepMeaning(name, names[0]) : partMeaning(name))?.cause ?? Cause.Unknown,
  );
  const isPlain =
    blockTypeOf(names[0]).role === Role.Handler &&
    !causes.includes(Cause.Webhook) &&
    !names.some((name) => name.endsWith(' failed'));
  return {
    flags: items.some((item) => item.isStep && item.depth === 0) ? 0 : Flag.Stepless,
    causes: causes.map((cause) => (isPlain ? cause : Cause.Unknown)),
    ranks: items.map((item, i) => rankOf(item, causes[i])),
  };
}

export class Shapes {
  private readonly known = new Map<number, Shape>();

  of(chunk: Chunk, glance: TraceGlance): Shape {
    // Small integers are the keys that a Map finds soonest.
    const key = glance.shape >> 1;
    let shape = this.known.get(key);
    if (shape === undefined) {
      if (this.known.size === MAX_SHAPES) this.known.clear();
      this.known.set(key, (shape = describe(chunk, glance)));
    }
    return shape;
  }
}

/** The cause of an item that keeps most of the time even if all that outrank it lie within it. Else Unknown. */
export function dominantCause({ causes, ranks }: Shape, { ms, totalMs }: TraceGlance): Cause {
  for (let i = 0; i < causes.length; i++) {
    let ownMs = Math.min(ms[i + 1], totalMs);
    for (let other = 0; other < causes.length; other++)
      if (ranks[other] >= ranks[i] && causes[other] !== causes[i]) ownMs -= ms[other + 1];
    if (causes[i] !== Cause.Unknown && ownMs >= totalMs * DOMINANT_SHARE) return causes[i];
  }
  return Cause.Unknown;
}
