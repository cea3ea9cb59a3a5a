import { getOrSet } from '../../base/cached';
import type { Bytes } from '../../input/source';
import { Answer } from '../answer';
import { fields, pathOf, type Member, type Path } from '../bindings/fields';
import { kernel, load, slots } from '../bindings/kernel';
import { NONE, RECORD, Slot } from '../kernel/memory';
import { describeRequest, type Request } from '../request';

const [URI, VERB, AGENT, ADDRESSES] = ['requestURI', 'verb', 'userAgent', 'sourceIPs'].map((key) => pathOf(key));
const CALLER = pathOf('user', 'username');
const IMPERSONATED = pathOf('impersonatedUser', 'username');
const NAMESPACE = pathOf('objectRef', 'namespace');
const NAME = pathOf('objectRef', 'name');
const MESSAGE = pathOf('responseStatus', 'message');

const DEPRECATED = pathOf('annotations', 'k8s.io/deprecated');
const REMOVED_IN = pathOf('annotations', 'k8s.io/removed-release');

const layerPaths = new Map<string, Path>();

/**
 * A view of the event that was read last. It holds until the next record of any kind is read.
 * Its `targetHash` also stands for `verb` and `namespace`, and its `clientHash` for `caller`.
 */
export class AuditEvent extends Answer {
  /** False for an event that was cut short. */
  read(from: number, to: number): boolean {
    if (fields.readJson(from, to).end === NONE) return false;
    kernel.readEvent();
    this.take(0, from, to);
    return true;
  }

  /** The last event of its request, which has the status and the latency. */
  get isFinal(): boolean {
    return slots[this.row + Slot.IsFinal] === 1;
  }

  get request(): Request {
    const address = /^\[\s*"([^"]*)"/.exec(fields.raw(this.find(ADDRESSES)))?.[1];
    return describeRequest(this.stringAt(VERB), this.stringAt(URI), this.stringAt(AGENT), address);
  }

  /** Who authenticated, and who it acted as. They differ under impersonation. */
  get caller(): Bytes {
    return this.stringAt(CALLER);
  }

  get user(): Bytes {
    return this.stringAt(IMPERSONATED) || this.caller;
  }

  /** As the event gives them: `deletecollection`, and the namespace that is itself the object. */
  get verb(): Bytes {
    return this.stringAt(VERB).toLowerCase();
  }

  get namespace(): Bytes {
    return this.stringAt(NAMESPACE);
  }

  get name(): Bytes {
    return this.stringAt(NAME);
  }

  get message(): Bytes {
    return this.stringAt(MESSAGE);
  }

  /** The release that removes its API. Empty if none is planned, and undefined if the API is not deprecated. */
  get removedIn(): Bytes | undefined {
    return this.stringAt(DEPRECATED) === 'true' ? this.stringAt(REMOVED_IN) : undefined;
  }

  /** An `apiserver.latency.k8s.io/*` annotation, by the part after the slash. 0 if it has none. */
  layerMs(layer: string): number {
    const path = getOrSet(layerPaths, layer, () => pathOf('annotations', `apiserver.latency.k8s.io/${layer}`));
    return fields.durationMs(this.find(path)) || 0;
  }

  private find(path: Path): Member {
    return fields.readJson(this.from, this.to).find(path);
  }

  private stringAt(path: Path): Bytes {
    return fields.string(this.find(path));
  }
}

/** Undefined for an event that was cut short. */
export function readAuditEvent(
  json: Bytes,
): Pick<AuditEvent, 'request' | 'user' | 'name' | 'status' | 'message' | 'latencyMs'> | undefined {
  const event = new AuditEvent();
  if (!event.read(RECORD, load(json, RECORD))) return undefined;
  const { request, user, name, status, message, latencyMs } = event;
  return { request, user, name, status, message, latencyMs };
}
