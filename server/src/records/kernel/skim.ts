// Lists only the members that the columns need, where they stand in the order and the spacing that the apiserver writes.
// Each step stays where it is if its key is not there. A caller that does not reach the end lists all members instead.
import { Char } from '../../input/char';
import { closingQuote, endOfValue, note } from './fields';
import { NONE, ROOT } from './memory';
import { byteAt, isAt } from './text';

/** Passes the member that has this key, which is given with what separates it. */
export function pass(at: i32, to: i32, key: string): i32 {
  return isAt(at, key) ? endOfValue(at + key.length, to) : at;
}

/** As `pass`, and lists the value under this path. */
export function take(at: i32, to: i32, key: string, path: i32): i32 {
  const end = pass(at, to, key);
  const isQuoted = i32(byteAt(at + key.length) == Char.Quote);
  if (end > at) note(path, ROOT, NONE, NONE, at + key.length + isQuoted, end - isQuoted, 0);
  return end;
}

/** As `pass`, and lists one member of the object that is the value. */
export function takeWithin(at: i32, to: i32, key: string, inner: string, path: i32): i32 {
  const end = pass(at, to, key);
  for (let member = at + key.length + 1; member < end - 1;) {
    const taken = take(member, end, inner, path);
    if (taken > member) return taken > member + inner.length ? end : at;
    const colon = closingQuote(member + 1, end) + 1;
    if (byteAt(member) != Char.Quote || byteAt(colon) != Char.Colon) return at;
    member = endOfValue(colon + 1, end) + 1;
  }
  return end;
}
