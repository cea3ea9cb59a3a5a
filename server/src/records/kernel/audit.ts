// Reads the numbers and hashes that a scan needs of every audit event.
import { finish, fromOf, hashOfMember, integerOf, memberAt, pathOfKey, toOf } from './fields';
import { hashOfAuditId, hashOfUri } from './hash';
import { ABSENT, Double, ROOT, Slot } from './memory';
import { pass, take, takeWithin } from './skim';
import { readDateTime, utcOfLatest } from './stamp';
import { has, put, putDouble } from './text';

const ID = pathOfKey(ROOT, 'auditID');
const STAGE = pathOfKey(ROOT, 'stage');
const STAGE_TIME = pathOfKey(ROOT, 'stageTimestamp');
const RECEIVED = pathOfKey(ROOT, 'requestReceivedTimestamp');
const URI = pathOfKey(ROOT, 'requestURI');
const VERB = pathOfKey(ROOT, 'verb');
const AGENT = pathOfKey(ROOT, 'userAgent');
const ADDRESSES = pathOfKey(ROOT, 'sourceIPs');
const CALLER = pathOfKey(pathOfKey(ROOT, 'user'), 'username');
const NAMESPACE = pathOfKey(pathOfKey(ROOT, 'objectRef'), 'namespace');
const STATUS = pathOfKey(pathOfKey(ROOT, 'responseStatus'), 'code');
const UNAUTHORIZED = 401;

function is(member: i32, text: string): boolean {
  return toOf(member) - fromOf(member) == text.length && has(fromOf(member), text);
}

function readTime(path: i32): f64 {
  const member = memberAt(path);
  const msOfDay = readDateTime(fromOf(member), toOf(member));
  putDouble(Double.MsOfDay, msOfDay);
  return utcOfLatest(msOfDay);
}

/** Lists what `readEvent` takes, from behind the kind. False if the event is written in another way, or damaged. */
export function skimEvent(from: i32, to: i32): boolean {
  let at = pass(from, to, ',"apiVersion":');
  at = pass(at, to, ',"level":');
  at = take(at, to, ',"auditID":', ID);
  at = take(at, to, ',"stage":', STAGE);
  at = take(at, to, ',"requestURI":', URI);
  at = take(at, to, ',"verb":', VERB);
  at = takeWithin(at, to, ',"user":', '"username":', CALLER);
  at = pass(at, to, ',"impersonatedUser":');
  at = take(at, to, ',"sourceIPs":', ADDRESSES);
  at = take(at, to, ',"userAgent":', AGENT);
  at = takeWithin(at, to, ',"objectRef":', '"namespace":', NAMESPACE);
  at = takeWithin(at, to, ',"responseStatus":', '"code":', STATUS);
  at = pass(at, to, ',"requestObject":');
  at = pass(at, to, ',"responseObject":');
  at = take(at, to, ',"requestReceivedTimestamp":', RECEIVED);
  at = take(at, to, ',"stageTimestamp":', STAGE_TIME);
  at = pass(at, to, ',"annotations":');
  finish();
  return at + 1 == to && has(at, '}');
}

/** Reads the object whose members are listed. False if it lacks an id, a stage or that stage's time. */
export function readEvent(): boolean {
  const id = memberAt(ID);
  const uri = memberAt(URI);
  const stage = memberAt(STAGE);
  const status = integerOf(memberAt(STATUS));
  const received = readTime(RECEIVED);
  const reached = readTime(STAGE_TIME);
  const verbHash = hashOfMember(memberAt(VERB), hashOfMember(memberAt(NAMESPACE), 0));
  const agentHash = hashOfMember(memberAt(AGENT), hashOfMember(memberAt(CALLER), 0));
  put(Slot.Status, status);
  // A request that fails authentication has no event after `ResponseStarted`.
  put(Slot.IsFinal, i32(is(stage, 'ResponseComplete') || is(stage, 'Panic') || status == UNAUTHORIZED));
  put(Slot.AuditHash, hashOfAuditId(fromOf(id), toOf(id)));
  putDouble(Double.TotalMs, isNaN(reached - received) ? 0 : reached - received);
  putDouble(Double.TargetHash, hashOfUri(fromOf(uri), toOf(uri), verbHash));
  putDouble(Double.ClientHash, hashOfMember(memberAt(ADDRESSES), agentHash));
  return id != ABSENT && stage != ABSENT && !isNaN(reached);
}
