import { ESCAPE_BITS, Rewritten, type Mapped } from '../../input/mapped';
import type { Bytes } from '../../input/source';
import { kernel, load, slots } from '../bindings/kernel';
import { SCRATCH, Slot } from '../kernel/memory';

/** The ways in which a wrapper changes the bytes of a line. Each can be undone on any part of it. */
export enum Escape {
  Backslash = 1,
  DoubledQuote,
  /** syslog's `#012`, and the NUL bytes that a crash leaves where a line was being written. */
  HiddenBreak,
  Decoration,
  HardWrap,
  LineEnd,
  Typography,
}

const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&#39;': "'" };
const NO_BREAK_SPACE = '\xc2\xa0';

/** The kernel reads the backslashes. */
type RareEscape = Exclude<Escape, Escape.Backslash>;

const RULES: Record<RareEscape, { pattern: RegExp; meaning: (found: Bytes) => Bytes }> = {
  [Escape.DoubledQuote]: { pattern: /""/g, meaning: () => '"' },
  [Escape.HiddenBreak]: {
    pattern: /#0(?:1[125]|33)|\0+/g,
    meaning: (found) => (found[0] === '#' ? String.fromCharCode(parseInt(found.slice(1), 8)) : '\n'),
  },
  [Escape.Decoration]: {
    pattern: /\x1b\[[\d;?]{0,40}[A-Za-z]|\xc2\xa0|\xef\xbb\xbf|\xe2\x80\x8b/g,
    meaning: (found) => (found === NO_BREAK_SPACE ? ' ' : ''),
  },
  [Escape.HardWrap]: { pattern: /\r\n?|\n/g, meaning: () => '' },
  [Escape.LineEnd]: { pattern: /\r\n?/g, meaning: () => '\n' },
  [Escape.Typography]: {
    pattern: /&(?:quot|lt|gt|amp|#3[49]);|\xe2\x80[\x9c\x9d]/g,
    meaning: (found) => ENTITIES[found] ?? '"',
  },
};

export function hasEscape(text: Bytes, escape: RareEscape): boolean {
  return text.search(RULES[escape].pattern) >= 0;
}

export function unbackslashInto(out: Rewritten, parent: Mapped, from: number, to: number): Rewritten {
  const text = parent.text.slice(from, to);
  const end = load(text);
  let copied = 0;
  for (let at; (at = text.indexOf('\\', copied)) >= 0;) {
    if (at > copied) out.copy(parent, from + copied, from + at);
    copied = at + kernel.readEscape(SCRATCH + at, end);
    let meaning = '';
    for (let i = 0; i < slots[Slot.MeaningLength]; i++)
      meaning += String.fromCharCode((slots[Slot.Meaning] >> (8 * i)) & 0xff);
    out.put(meaning, parent, from + at, from + copied);
  }
  return out.copy(parent, from + copied, to);
}

export function unescape(parent: Mapped, escape: Escape): Mapped {
  const { text } = parent;
  const out = new Rewritten(escape);
  if (escape === Escape.Backslash) return unbackslashInto(out, parent, 0, text.length);
  const { pattern, meaning } = RULES[escape];
  let copied = 0;
  pattern.lastIndex = 0;
  for (let found; (found = pattern.exec(text)); copied = pattern.lastIndex) {
    if (found.index > copied) out.copy(parent, copied, found.index);
    out.put(meaning(found[0]), parent, found.index, pattern.lastIndex);
  }
  return out.copy(parent, copied);
}

/** Undoes a stack of escapes as `Mapped.cover` packs it: the outermost in the lowest bits. */
export function unescapeAll(raw: Mapped, escapes: number): Mapped {
  let mapped = raw;
  for (let left = escapes; left > 0; left >>>= ESCAPE_BITS) mapped = unescape(mapped, left & ((1 << ESCAPE_BITS) - 1));
  return mapped;
}
