import type { Bytes } from '../input/source';

/** What was asked of the server, and by whom. A part that the record does not show is empty. */
export interface Request {
  /** The API's verb: get, list, watch, create, update, patch, delete or connect. */
  verb: string;
  path: Bytes;
  resource: Bytes;
  subresource: Bytes;
  namespace: Bytes;
  name: Bytes;
  agent: Bytes;
  address: Bytes;
  /** Lasts as long as the client wants: a watch, logs, exec. */
  isStream: boolean;
}

const VERBS = new Map([
  ['post', 'create'],
  ['put', 'update'],
  ['apply', 'patch'],
  ['deletecollection', 'delete'],
  ['head', 'get'],
]);
const STREAM_SUBRESOURCES = new Set(['log', 'exec', 'attach', 'portforward', 'proxy']);
const WITH_PORT = /^\[(.*)\]:\d+$|^([\d.]+):\d+$/;
const NAMESPACE_SUBRESOURCES = new Set(['status', 'finalize']);

export function describeRequest(method: string, uri: Bytes, agent = '', source = ''): Request {
  const mark = uri.indexOf('?');
  const path = mark < 0 ? uri : uri.slice(0, mark);
  let parts = path.startsWith('/api') ? path.split('/').slice(path.startsWith('/apis/') ? 4 : 3) : [];
  const isWatch = parts[0] === 'watch' || (mark >= 0 && /[?&]watch=(?!(?:0|false)(?:&|$))/i.test(uri));
  if (parts[0] === 'watch') parts = parts.slice(1);
  const isNamespaced = parts[0] === 'namespaces' && parts.length > 2 && !NAMESPACE_SUBRESOURCES.has(parts[2]);
  const first = isNamespaced ? 2 : 0;
  const resource = parts.at(first) ?? '';
  const name = parts.at(first + 1) ?? '';
  const subresource = parts.at(first + 2) ?? '';
  const given = VERBS.get(method.toLowerCase()) ?? method.toLowerCase();
  const verb = isWatch ? 'watch' : given === 'get' && resource && !name ? 'list' : given;
  const isStream =
    verb === 'watch' || verb === 'connect' || STREAM_SUBRESOURCES.has(subresource) || path.startsWith('/debug/pprof');
  const host = WITH_PORT.exec(source);
  const address = host ? host[1] || host[2] || '' : source;
  return { verb, path, resource, subresource, namespace: isNamespaced ? parts[1] : '', name, agent, address, isStream };
}

/** Such as `pods` or `pods/status`. */
export function resourceOf({ resource, subresource }: Request): Bytes {
  return subresource ? `${resource}/${subresource}` : resource;
}

export function isWrite({ verb }: Request): boolean {
  return verb === 'create' || verb === 'update' || verb === 'patch' || verb === 'delete';
}

export function isHealthCheck({ path }: Request): boolean {
  return /^\/(?:ready|live|health)z\b/.test(path);
}

/** The request of a handler's Trace block. Up to 1.15 the path is in the block's name. */
export function requestOfTrace(name: Bytes, fields: Map<string, Bytes>): Request | undefined {
  const [, handler, path] = /^(Get|List|Create|Update|Patch|Delete|WatchList)(?: (\/.*))?$/.exec(name) ?? [];
  const url = fields.get('url') ?? path;
  // A WatchList trace ends with the initial events, so it times a list, whatever its verb.
  const method = handler === 'WatchList' ? 'list' : (fields.get('verb') ?? fields.get('method') ?? handler);
  if (url === undefined || method === undefined) return undefined;
  return describeRequest(method, url, fields.get('user-agent'), fields.get('client'));
}

const IN_ERROR = /\b(GET|PUT|POST|PATCH|DELETE)\b(?:\\?" (?:path|URI)=| URI=| )\\?"?(\/[^\s"\\]*)/;

/** The request that a timeout or panic line names. */
export function requestOfError(message: Bytes): Request | undefined {
  const found = IN_ERROR.exec(message);
  return found ? describeRequest(found[1], found[2]) : undefined;
}

/** Whether it had to go to etcd and back. */
export function isStoredWrite(request: Request | undefined): boolean {
  return request !== undefined && isWrite(request) && !request.resource.endsWith('reviews');
}
