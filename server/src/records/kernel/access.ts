// The access log of -v=3. In the patterns, 0 is any digit.
import { Char } from '../../input/char';
import { durationAt } from './duration';
import { fromOf, hashOfMember, integerOf, memberAt, pathOfKey, readPairs, toOf } from './fields';
import { hashOfAddress, hashOfAuditId, hashOfUri } from './hash';
import { ABSENT, AccessForm, Double, ROOT, Slot } from './memory';
import { byteAt, find, has, isUpperCaseAt, put, putDouble } from './text';

const VERB = pathOfKey(ROOT, 'verb');
const URI = pathOfKey(ROOT, 'URI');
const LATENCY = pathOfKey(ROOT, 'latency');
const STATUS = pathOfKey(ROOT, 'resp');
const ADDRESS = pathOfKey(ROOT, 'srcIP');
const AUDIT_ID = pathOfKey(ROOT, 'audit-ID');
const HIJACKED = pathOfKey(ROOT, 'hijacked');
const AGENT = pathOfKey(ROOT, 'userAgent');
const OLD_AGENT = pathOfKey(ROOT, 'UserAgent');
const MAX_METHOD_BYTES = 7;

export function accessFormAt(at: i32, to: i32): AccessForm {
  if (has(at, '"HTTP" verb=') || (has(at, 'verb="') && isUpperCaseAt(at + 6))) return AccessForm.Pairs;
  let space = at;
  while (space < at + MAX_METHOD_BYTES && isUpperCaseAt(space)) space++;
  if (space < at + 3 || byteAt(space) != Char.Space || byteAt(space + 1) != Char.Slash) return AccessForm.None;
  const next = find(Char.Space, space + 1, to);
  return next + 2 < to && has(next - 1, ': (0') ? AccessForm.Oldest : AccessForm.None;
}

/** Reads a message of pairs. Its latency is NaN if it is damaged. */
export function readAccess(from: i32, to: i32): void {
  readPairs(from, to);
  const uri = memberAt(URI);
  const id = memberAt(AUDIT_ID);
  const address = memberAt(ADDRESS);
  const agent = memberAt(AGENT);
  const status = integerOf(memberAt(STATUS));
  const isHijacked = status == 0 && (memberAt(HIJACKED) != ABSENT || has(to - 8, 'hijacked'));
  const agentHash = hashOfMember(agent == ABSENT ? memberAt(OLD_AGENT) : agent, 0);
  put(Slot.Status, status);
  put(Slot.IsHijacked, i32(isHijacked));
  put(Slot.AuditHash, hashOfAuditId(fromOf(id), toOf(id)));
  putDouble(Double.TotalMs, fromOf(uri) < toOf(uri) ? durationAt(fromOf(memberAt(LATENCY))) : NaN);
  putDouble(Double.TargetHash, hashOfUri(fromOf(uri), toOf(uri), hashOfMember(memberAt(VERB), f64(i32(isHijacked)))));
  putDouble(Double.ClientHash, hashOfAddress(fromOf(address), toOf(address), agentHash));
}
