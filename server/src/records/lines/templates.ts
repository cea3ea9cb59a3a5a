// Remembers the prefixes that were found, so that the kernel can take them off the lines that differ only in their digits.
import {
  endOfNamingPrefix,
  endOfRuntimePrefix,
  MAX_PREFIX_BYTES,
  Prefixes,
  templateOf,
  type Prefix,
} from '../../input/prefix';
import type { Bytes } from '../../input/source';
import { HashCache } from '../bindings/hash-cache';
import { kernel, load } from '../bindings/kernel';
import { ANY_DIGIT, MORE_DIGITS, NONE, SCRATCH } from '../kernel/memory';
import { lineArea } from './buffered';

const [DIGIT, DIGITS] = String.fromCharCode(ANY_DIGIT, MORE_DIGITS);
/** How many templates are tried on a line where no klog anchor shows the prefix's end. */
const MAX_TRIED = 8;

export class Template {
  /** It is a container runtime's prefix or names a writer. Such a prefix needs no anchor behind it. */
  readonly isKnownForm: boolean;
  private readonly template: Bytes;
  private address = NONE;
  private generation = -1;

  constructor(
    readonly prefix: Prefix,
    text: Bytes,
  ) {
    const end = endOfRuntimePrefix(text);
    this.isKnownForm = (end >= 0 ? end : endOfNamingPrefix(text)) === text.length;
    this.template = templateOf(text, DIGIT, DIGITS);
  }

  /** Where the text starts on this line. `NONE` if the line does not fit, or has no text. */
  endIn(from: number, to: number): number {
    if (this.generation !== lineArea.generation) {
      this.generation = lineArea.generation;
      lineArea.take(load(this.template, (this.address = lineArea.top)));
    }
    return kernel.afterPrefix(from, to, this.address, this.template.length);
  }
}

/** The prefixes of one level of quoting. */
export class Templates {
  readonly prefixes = new Prefixes();
  /** The template of the latest line that had an anchor. */
  latest: Template | undefined;
  private readonly newest: Template[] = [];
  private readonly byHash = new HashCache<Template>();

  use(template: Template | undefined): void {
    if (template && template.prefix !== this.latest?.prefix) this.prefixes.use(template.prefix);
    this.latest = template;
  }

  /** Makes this the latest prefix. */
  learn(text: Bytes): void {
    if (text === '' || text.length > MAX_PREFIX_BYTES) return this.use(undefined);
    const end = load(text);
    const hash = kernel.hashOfPrefix(SCRATCH, end);
    const known = this.byHash.get(hash);
    if (known?.endIn(SCRATCH, end + 1) === end) return this.use(known);
    const template = this.byHash.set(hash, new Template(this.prefixes.learn(text), text));
    if (this.newest.unshift(template) > MAX_TRIED) this.newest.pop();
    this.use(template);
  }

  /** A template to try if the line does not fit the latest. */
  guess(from: number, to: number): Template | undefined {
    const anchor = kernel.findAnchor(from, Math.min(to, from + 2 * MAX_PREFIX_BYTES));
    if (anchor !== NONE) return this.byHash.get(kernel.hashOfPrefix(from, anchor));
    for (const template of this.newest) if (template.endIn(from, to) !== NONE) return template;
    return undefined;
  }
}
