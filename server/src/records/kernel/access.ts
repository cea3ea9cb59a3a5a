// The few parts of a modern access line that every one is counted by. `../access.ts` reads such a line in full.
// In the patterns, 0 is any digit.
import { Char } from '../../input/char';
import { putDuration } from './duration';
import { putHash, withText } from './hash';
import { NONE, Slot } from './memory';
import { afterKey, beforeDigits, byteAt, find, has, numberIn, put } from './text';

/** The start of the value that follows the one at `from`, if `seam` stands between them. Else `NONE`. */
function nextValue(from: i32, seam: string, to: i32): i32 {
  if (from == NONE) return NONE;
  const quote = find(Char.Quote, from, to);
  return byteAt(quote - 1) != Char.Backslash && has(quote, seam) ? quote + seam.length : NONE;
}

/** False if the message is not of the usual form. */
export function summarizeAccess(from: i32, to: i32): boolean {
  const start = '"HTTP" verb="';
  const beforeId = '" audit-ID="';
  const beforeAddress = '" srcIP="';
  if (!has(from, start) || !has(to - 9, ' resp=000')) return false;
  const uri = nextValue(from + start.length, '" URI="', to);
  const latency = nextValue(uri, '" latency="', to);
  const agent = nextValue(latency, '" userAgent="', to);
  const id = nextValue(agent, beforeId, to);
  const address = nextValue(id, beforeAddress, to);
  if (address == NONE) return false;
  const idTo = address - beforeAddress.length;
  if (find(Char.Backslash, id, idTo) < idTo || find(Char.Newline, id, idTo) < idTo) return false;
  const addressEnd = find(Char.Quote, address, to);
  const colon = beforeDigits(addressEnd) - 1;
  if (!has(colon, ':0') || afterKey(' resp=', addressEnd, to) != to - 3) return false;
  put(Slot.IsWatch, i32(has(from + start.length, 'WATCH"')));
  put(Slot.IsReadyz, i32(has(uri, '/readyz')));
  putDuration(latency);
  put(Slot.IdFrom, id);
  put(Slot.IdTo, idTo);
  put(Slot.Status, numberIn(to - 3, to));
  putHash(Slot.ClientHash, withText(withText(0, agent, id - beforeId.length), address, colon));
  return true;
}
