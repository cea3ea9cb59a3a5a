// Up to 1.7 a Trace block has no id, and its total stands on its last line alone.
import { Char } from '../../input/char';
import { Rewritten, type Mapped } from '../../input/mapped';
import { codes, kernel, textAt } from '../bindings/kernel';
import { messageStartOf } from './header';

const START = 'Trace "';
const MARKER = 'Trace[0]: ';
const END = /^(?:"[^\n]*" )?(\[(\S+)\] \[\S+\] END)$/;

export function isOldTrace(message: number, to: number): boolean {
  return (
    codes[message] === Char.UpperT && kernel.endsBlock(to) === 1 && textAt(message, message + START.length) === START
  );
}

/** The block as 1.8 would have written it, so that one parser reads both. */
export function withMarkers(record: Mapped): Mapped {
  const { text } = record;
  const [head, ...lines] = text.split('\n');
  const end = END.exec(lines.at(-1) ?? '');
  const [message, started] = [messageStartOf(text), head.lastIndexOf('(started ') + '(started'.length];
  if (!end || started < message + START.length) return record;
  const name = message + START.length - 1;
  const out = new Rewritten()
    .copy(record, 0, message)
    .put(MARKER, record, message, name)
    .copy(record, name, started)
    .put(':', record, started, started)
    .copy(record, started, head.length - 1)
    .put(` (total time: ${end[2]}):`, record, head.length - 1, head.length);
  let at = head.length;
  lines.forEach((line, i) => {
    const to = at + 1 + line.length;
    const from = i + 1 < lines.length ? at + 1 : to - end[1].length;
    out
      .copy(record, at, at + 1)
      .put(MARKER, record, at + 1, from)
      .copy(record, from, to);
    at = to;
  });
  return out;
}
