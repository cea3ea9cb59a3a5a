// Logs whose line breaks were turned into spaces.
import { Char } from '../../input/char';
import { type Mapped, Rewritten } from '../../input/mapped';
import { payloadAround } from '../../input/payload';
import { codes, kernel, textAt } from '../bindings/kernel';
import { Anchor, CLOCK_END, NONE } from '../kernel/memory';
import { Header, headerOf, paddedPid } from './header';

const READYZ_SEAMS = / (?=\[[-+]\][\w/-]+ (?:ok|failed))/g;
const MAX_QUOTED_HEADERS = 100;
const inner = new Header();

/** An intact line may quote another log. */
function isOfSameLog(header: Header, at: number, to: number): boolean {
  if (payloadAround(textAt(header.siteTo, at), at - 1 - header.siteTo)) return false;
  kernel.readAnchor(at, to);
  return inner.take(at).pid === header.pid || Math.abs(inner.msOfDay - header.msOfDay) < 600_000;
}

/** Concatenating files that lack their last line feed puts a header right behind a message. A quoted header does not count. */
function isGluedOn(header: Header, at: number, to: number): boolean {
  const isQuoted =
    /(?:[=:[(<'`\t]|\\[nt])$/.test(textAt(at - 2, at)) ||
    payloadAround(textAt(header.siteTo, at + 1), at - header.siteTo) !== undefined;
  return (
    !isQuoted && kernel.readAnchor(at, to) === Anchor.Header && inner.take(at).pid === header.pid && !inner.isSqueezed
  );
}

/** Where this record ends if another follows within its line: at the space before that one's header, if it has one. Else `to`. */
export function beforeNextHeader(header: Header, to: number): number {
  let at = header.siteTo;
  for (let tries = 0; tries < MAX_QUOTED_HEADERS && (at = kernel.findHeader(at + 1, to)) !== NONE; tries++)
    if (codes[at - 1] !== Char.Space) {
      if (isGluedOn(header, at, to)) return at;
    } else if (header.isSqueezed || isOfSameLog(header, at, to)) return at - 1;
  return to;
}

/** The space before the next line that has no header, or `to`. */
export function beforeUnheadedLine(from: number, to: number): number {
  const at = kernel.findUnheadedLine(from + 1, to);
  return at <= from ? to : at - 1;
}

/** Gives a record back its line breaks, nesting and padding. An intact one is returned as it is. */
export function restored(record: Mapped): Mapped {
  const { text } = record;
  const header = headerOf(text);
  const start = header ? header.siteTo + 2 : 0;
  const id = /^Trace\[(\d+)\]: /.exec(text.slice(start, start + 30))?.[1];
  if (!header?.isSqueezed && !(id && text.includes(` Trace[${id}]: `, start))) return record;

  const seams = id ? /\s(Trace\[(\d+)\]:) +(\[")?/g : READYZ_SEAMS;
  const out = new Rewritten();
  let [copied, depth] = [0, 0];
  if (header) {
    copied = CLOCK_END + text.slice(CLOCK_END, header.siteFrom).search(/\d/);
    out.copy(record, 0, CLOCK_END).put(paddedPid(header.pid).replace(/\d+ $/, ''), record, CLOCK_END, copied);
  }
  seams.lastIndex = start;
  for (const { 0: seam, 1: marker, 2: markedId, 3: opens, index } of text.matchAll(seams)) {
    if (markedId !== id) continue;
    for (let at = index - 1; depth > 0 && text.charCodeAt(at) === Char.CloseBracket; at--) depth--;
    out.copy(record, copied, index).put('\n', record, index, index + 1);
    copied = index + 1;
    if (!marker) continue;
    const item = index + seam.length - (opens?.length ?? 0);
    out
      .copy(record, copied, copied + marker.length)
      .put(' '.repeat(1 + Math.min(depth, 32)), record, copied + marker.length, item);
    copied = item;
    if (opens) depth++;
  }
  return out.copy(record, copied);
}
