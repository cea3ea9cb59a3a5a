import type { Bytes } from '../../input/source';
import { auditHashAt } from '../audit-id';
import { fields, pathOf, type Path } from '../bindings/fields';
import { RangeMemo } from '../bindings/hash-cache';
import { kernel, load } from '../bindings/kernel';
import { NONE, RECORD } from '../kernel/memory';
import { Memo } from '../memo';
import { describeRequest, type Answer, type Request } from '../request';
import { stampAt, utcOfStamp } from '../stamp';

const UNAUTHORIZED = 401;
export const [ID, STAGE, STAGE_TIME] = ['auditID', 'stage', 'stageTimestamp'].map((key) => pathOf(key));
const [URI, VERB, AGENT, ADDRESSES, RECEIVED] = 'requestURI verb userAgent sourceIPs requestReceivedTimestamp'
  .split(' ')
  .map((key) => pathOf(key));
const CALLER = pathOf('user', 'username');
const IMPERSONATED = pathOf('impersonatedUser', 'username');
const NAMESPACE = pathOf('objectRef', 'namespace');
const STATUS = pathOf('responseStatus', 'code');
const MESSAGE = pathOf('responseStatus', 'message');

const layerPaths = new Memo((layer) => pathOf('annotations', `apiserver.latency.k8s.io/${layer}`));
const finalStages = new RangeMemo((stage) => stage === 'ResponseComplete' || stage === 'Panic');

function stringAt(path: Path): Bytes {
  return fields.string(fields.find(path));
}

function timeAt(path: Path): number {
  const member = fields.find(path);
  return utcOfStamp(stampAt(fields.from(member), fields.to(member)));
}

/** A view of the event that was read last. It holds until the next record of any kind is read. */
export class AuditEvent implements Answer {
  /** The last event of its request, which has the status and the latency. */
  isFinal = false;
  status = 0;

  /** False for an event that was cut short. */
  read(from: number, to: number): boolean {
    if (fields.readJson(from, to).end === NONE) return false;
    this.status = fields.integer(fields.find(STATUS));
    // A request that fails authentication has no event after `ResponseStarted`.
    this.isFinal = fields.through(finalStages, fields.find(STAGE)) || this.status === UNAUTHORIZED;
    return true;
  }

  get latencyMs(): number {
    return timeAt(STAGE_TIME) - timeAt(RECEIVED) || 0;
  }

  get request(): Request {
    const address = /^\[\s*"([^"]*)"/.exec(fields.raw(fields.find(ADDRESSES)))?.[1];
    return describeRequest(stringAt(VERB), stringAt(URI), stringAt(AGENT), address);
  }

  /** It also stands for `verb` and `namespace`. */
  get targetHash(): number {
    const uri = fields.find(URI);
    const seed = fields.hashOf(fields.find(VERB), fields.hashOf(fields.find(NAMESPACE), 0));
    return kernel.hashOfUri(fields.from(uri), fields.to(uri), seed);
  }

  /** It also stands for `caller`. */
  get clientHash(): number {
    return fields.hashOf(
      fields.find(ADDRESSES),
      fields.hashOf(fields.find(AGENT), fields.hashOf(fields.find(CALLER), 0)),
    );
  }

  get auditHash(): number {
    const id = fields.find(ID);
    return auditHashAt(fields.from(id), fields.to(id));
  }

  /** Who authenticated, and who it acted as. They differ under impersonation. */
  get caller(): Bytes {
    return stringAt(CALLER);
  }

  get user(): Bytes {
    return stringAt(IMPERSONATED) || this.caller;
  }

  /** As the event gives them: `deletecollection`, and the namespace that is itself the object. */
  get verb(): Bytes {
    return stringAt(VERB).toLowerCase();
  }

  get namespace(): Bytes {
    return stringAt(NAMESPACE);
  }

  get message(): Bytes {
    return stringAt(MESSAGE);
  }

  /** An `apiserver.latency.k8s.io/*` annotation, by the part after the slash. 0 if it has none. */
  layerMs(layer: string): number {
    return fields.durationMs(fields.find(layerPaths.ofText(layer))) || 0;
  }
}

/** Undefined for an event that was cut short. */
export function readAuditEvent(
  json: Bytes,
): Pick<AuditEvent, 'request' | 'user' | 'status' | 'message' | 'latencyMs'> | undefined {
  const event = new AuditEvent();
  if (!event.read(RECORD, load(json, RECORD))) return undefined;
  const { request, user, status, message, latencyMs } = event;
  return { request, user, status, message, latencyMs };
}
