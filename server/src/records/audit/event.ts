import { toBytes, toText, type Bytes } from '../../input/source';
import { durationOf } from '../duration';
import { describeRequest, type Request } from '../request';
import { utcOf } from '../stamp';

export interface AuditEvent {
  id: Bytes;
  /** The last event of its request, which has the status and the latency. */
  isFinal: boolean;
  request: Request;
  /** Who it acted as, and who authenticated. They differ under impersonation. */
  user: Bytes;
  caller: Bytes;
  /** As the event gives them: `deletecollection`, and the namespace that is itself the object. */
  verb: Bytes;
  namespace: Bytes;
  status: number;
  message: Bytes;
  latencyMs: number;
  /** The `apiserver.latency.k8s.io/*` annotations, by the part after the slash. */
  layers: Map<string, number>;
}

const UNAUTHORIZED = 401;
const LATENCY = 'apiserver.latency.k8s.io/';

function member(value: unknown, key: string | number): unknown {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[key] : undefined;
}

/** Undefined for an event that was cut short. */
export function readAuditEvent(json: Bytes): AuditEvent | undefined {
  let event: unknown;
  try {
    event = JSON.parse(toText(json.slice(0, json.lastIndexOf('}') + 1)));
  } catch {
    return undefined;
  }
  const text = (...path: (string | number)[]): Bytes => {
    const value = path.reduce(member, event);
    return typeof value === 'string' ? toBytes(value) : '';
  };
  const layers = Object.keys(member(event, 'annotations') ?? {})
    .filter((key) => key.startsWith(LATENCY))
    .map((key): [string, number] => [key.slice(LATENCY.length), durationOf(text('annotations', key)) || 0]);
  const status = Number(member(member(event, 'responseStatus'), 'code')) || 0;
  return {
    id: text('auditID'),
    // A request that fails authentication has no event after `ResponseStarted`.
    isFinal: ['ResponseComplete', 'Panic'].includes(text('stage')) || status === UNAUTHORIZED,
    request: describeRequest(text('verb'), text('requestURI'), text('userAgent'), text('sourceIPs', 0)),
    user: text('impersonatedUser', 'username') || text('user', 'username'),
    caller: text('user', 'username'),
    verb: text('verb').toLowerCase(),
    namespace: text('objectRef', 'namespace'),
    status,
    message: text('responseStatus', 'message'),
    latencyMs: utcOf(text('stageTimestamp')) - utcOf(text('requestReceivedTimestamp')) || 0,
    layers: new Map(layers),
  };
}
