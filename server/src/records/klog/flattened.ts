// Logs whose line breaks were turned into spaces.
import { HEADER } from '../../input/anchors';
import { Char } from '../../input/char';
import { type Mapped, Rewritten } from '../../input/mapped';
import { payloadAround } from '../../input/payload';
import { type Chunk, codesOf } from '../../input/source';
import { Header, paddedPid } from './header';
import { CLOCK_END } from './syntax';

const NEXT_LINE = new RegExp(String.raw` (?:${HEADER}|\{"level":"|SIGQUIT: quit|panic: (?<!a panic: ))`, 'g');
const HEADER_FIRST = new RegExp(`^${HEADER}`);
const READYZ_ITEM = String.raw`(?=\[[-+]\][\w/-]+ (?:ok|failed))`;
const TRACE_ID_END = 'Trace[2147483647]'.length;
const inner = new Header();

/** Where the record that has `header` stops within its line: before the next record, or at `to`. */
export function endOfRecord({ text, codes }: Chunk, header: Header, isTrace: boolean, to: number): number {
  if (!header.isSqueezed) {
    // Every header has a bracket, and most intact lines have no second one.
    const bracket = text.indexOf(']', isTrace ? Math.min(header.message + TRACE_ID_END, to) : header.message);
    if (bracket < 0 || bracket >= to) return to;
  }
  const line = text.slice(header.siteTo, to);
  NEXT_LINE.lastIndex = 0;
  for (let found, tries = 0; tries < 100 && (found = NEXT_LINE.exec(line)); tries++) {
    const at = header.siteTo + found.index;
    if (header.isSqueezed) return at;
    // An intact line may quote another log.
    if (!HEADER_FIRST.test(found[0].slice(1)) || payloadAround(line, found.index)) continue;
    if (inner.read(codes, at + 1, to).pid === header.pid || Math.abs(inner.msOfDay - header.msOfDay) < 600_000)
      return at;
  }
  return to;
}

/** Gives a record back its line breaks, nesting and padding. An intact one is returned as it is. */
export function restored(record: Mapped): Mapped {
  const { text } = record;
  const header = HEADER_FIRST.test(text) ? new Header().read(codesOf(text.slice(0, 300)), 0, text.length) : undefined;
  const start = header?.message ?? 0;
  const id = /^Trace\[(\d+)\]: /.exec(text.slice(start, start + 30))?.[1];
  const seams = id ? new RegExp(String.raw`\s(Trace\[${id}\]:) +(\[")?`, 'g') : new RegExp(` ${READYZ_ITEM}`, 'g');
  if (!header?.isSqueezed && !(id && text.includes(` Trace[${id}]: `, start))) return record;

  const out = new Rewritten();
  let [copied, depth] = [0, 0];
  if (header) {
    copied = CLOCK_END + text.slice(CLOCK_END, header.siteFrom).search(/\d/);
    out.copy(record, 0, CLOCK_END).put(paddedPid(header.pid).replace(/\d+ $/, ''), record, CLOCK_END, copied);
  }
  seams.lastIndex = start;
  for (const { 0: seam, 1: marker, 2: opens, index } of text.matchAll(seams)) {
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
  return out.copy(record, copied, text.length);
}
