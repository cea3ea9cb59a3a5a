// A request boiled down to the numbers that the columns hold.
import type { Bytes } from '../../input/source';
import { hashOf } from '../../records/names';
import { isWrite, type Request } from '../../records/request';
import { Flag } from './columns';
import type { Tables } from './tables';

export interface RequestKey {
  client: number;
  flags: number;
  lease: number;
  object: number;
  family: number;
}

const MAX_AGENT_BYTES = 300;

export function clientKey(agent: Bytes, address: Bytes): Bytes {
  return agent || address ? `${agent.slice(0, MAX_AGENT_BYTES).replaceAll('\t', ' ')}\t${address}` : '';
}

/** `configmaps`, `ConfigMap` and `/configmaps/shop` begin alike. A custom resource's Go type tells nothing. */
export function familyOf(resourceOrKind: Bytes): number {
  const start = resourceOrKind.slice(0, 3).toLowerCase();
  return start === 'uns' ? 0 : hashOf(start);
}

/** Node and apiserver leases are heartbeats: nobody steps down when one is late. */
function isElection({ verb, resource, namespace, name, agent }: Request): boolean {
  if (!name || (verb !== 'get' && verb !== 'update')) return false;
  if (resource !== 'leases') return agent.endsWith('/leader-election');
  return namespace !== 'kube-node-lease' && !/^(?:kube-)?apiserver-/.test(name);
}

export function requestKeyOf(request: Request, { subjects, clients }: Tables): RequestKey {
  const { verb, name, namespace, resource } = request;
  const isCollection = verb === 'list' || (verb === 'delete' && !name);
  return {
    client: clients.idOf(clientKey(request.agent, request.address)),
    flags: (request.isStream ? Flag.Stream : 0) | (isCollection ? Flag.List : 0) | (isWrite(request) ? Flag.Write : 0),
    lease: isElection(request) ? subjects.idOf(`${namespace}/${name}`) : 0,
    object: hashOf(request.path),
    family: familyOf(resource),
  };
}

/** Leases and events have several writers by design. */
export function writtenBy({ verb, resource, subresource, namespace, name }: Request): number {
  const isChange = (verb === 'update' || verb === 'patch') && resource !== 'leases' && resource !== 'events';
  return isChange ? hashOf(`${resource}/${subresource}/${namespace}/${name}`) : 0;
}
