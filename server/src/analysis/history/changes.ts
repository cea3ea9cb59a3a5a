// Which fields of an object each write changed, as far as the audit log holds bodies.
import { applyPatch, type Operation } from 'rfc6902';
import { masked } from '../../base/credentials';
import { leavesOf, parsedJson } from '../query/fields';

/** A side is null where the field did not exist, and missing where it is not known or must not be shown. */
export interface FieldChange {
  path: string;
  from?: string | null;
  to?: string | null;
}

type Body = Record<string, unknown>;

/** Fields that are not worth showing: they change with every write, name the object, or repeat all of it. */
const BOOKKEEPING =
  /^(?:kind|apiVersion|metadata\.(?:resourceVersion|generation|managedFields|uid|creationTimestamp|selfLink|name|namespace|annotations\.kubectl\.kubernetes\.io\/last-applied-configuration))(?![\w])|\$setElementOrder|\$retainKeys/;
/** The fields that a write to a subresource can change. Those that are not here, such as `token` and `exec`, change none. */
const REACH = new Map(
  Object.entries({
    status: /^(?:status|metadata)\b/,
    approval: /^status\b/,
    scale: /^spec\.replicas$/,
    binding: /^(?:spec\.nodeName|status|metadata\.(?:annotations|labels))\b/,
    eviction: /^(?:metadata\.deletion|status\b)/,
    ephemeralcontainers: /^spec\.ephemeralContainers\b/,
    resize: /^spec\.(?:containers|initContainers|resources)\b/,
    finalize: /^spec\.finalizers\b/,
  }),
);
/** These subresources take a Scale, a Binding or an Eviction as their body, and not the object itself. */
const OWN_BODY = ['scale', 'binding', 'eviction'];

function fieldsOfBody(body: unknown): Map<string, string> {
  return new Map([...leavesOf(body)].filter(([path]) => !BOOKKEEPING.test(path)));
}

/** What a patch asks for, where the object that it met is not known. */
function ofPatch(patch: unknown): FieldChange[] {
  if (!Array.isArray(patch))
    return Array.from(fieldsOfBody(patch), ([path, to]) => ({ path, to: to === 'null' ? null : to }));
  const pathOf = (pointer: unknown): string =>
    String(pointer).slice(1).replaceAll('/', '.').replaceAll('~1', '/').replaceAll('~0', '~');
  const changes = (patch as (Body | null)[]).flatMap((step): FieldChange[] => {
    const path = pathOf(step?.path);
    if (step?.op === 'remove') return [{ path, to: null }];
    if (step?.op === 'move') return [{ path: pathOf(step.from), to: null }, { path }];
    if (step?.op === 'copy') return [{ path }];
    const leaves = step?.op === 'add' || step?.op === 'replace' ? leavesOf(step.value ?? null, path) : [];
    return Array.from(leaves, ([leaf, to]) => ({ path: leaf, to }));
  });
  return changes.filter(({ path }) => !BOOKKEEPING.test(path));
}

/** Undefined unless it is a JSON Patch that fits the object. */
function patched(object: Body | undefined, patch: unknown): Body | undefined {
  const isOperation = (step: Body | null): boolean =>
    typeof step?.path === 'string' && typeof (step.from ?? '') === 'string';
  if (!object || !Array.isArray(patch) || !patch.every(isOperation)) return undefined;
  const copy = JSON.parse(JSON.stringify(object)) as Body;
  return applyPatch(copy, patch as Operation[]).some(Boolean) ? undefined : copy;
}

/** What a Scale or a Binding sets in its object's spec. A Scale leaves out a zero. */
function specSetBy(subresource: string, verb: string, request: unknown, response: unknown): Body | undefined {
  const [asked, answered] = [request, response].map((body) => leavesOf(body ?? {}));
  if (subresource === 'binding') return asked.has('target.name') ? { nodeName: asked.get('target.name') } : undefined;
  const whole = answered.get('kind') === 'Scale' ? answered : verb === 'update' && request ? asked : undefined;
  const replicas = whole
    ? (whole.get('spec.replicas') ?? '0')
    : ofPatch(request ?? {}).find(({ path }) => path === 'spec.replicas')?.to;
  return subresource === 'scale' && replicas !== undefined ? { replicas: Number(replicas) } : undefined;
}

/** The fields of a body or a patch that are known to be credentials only from their context. */
function credentialPathsIn(body: unknown): string[] {
  const text = JSON.stringify(body ?? null);
  const maskedText = masked(text);
  if (maskedText === text) return [];
  const shown = new Map(ofPatch(parsedJson(maskedText) ?? {}).map(({ path, to }) => [path, to]));
  return ofPatch(body)
    .filter(({ path, to }) => to && shown.get(path) !== to && shown.get(path) !== masked(to))
    .map(({ path }) => path);
}

/** Follows one object through its audit events. */
export class ObjectState {
  private object: Body | undefined;
  /** The fields that a write without a body may have changed since. The next write is not credited with those. */
  private doubts: RegExp[] = [];
  /** What the latest changes were read from. */
  private bodies: unknown[] = [];

  /** Takes in a request that succeeded, and tells what it changed. Undefined if the log does not show that. */
  apply(verb: string, subresource: string, event: Body): FieldChange[] | undefined {
    const { requestObject: request, responseObject: response } = event;
    const { object: before, doubts } = this;
    const reach = subresource ? REACH.get(subresource) : /^/;
    const isWrite = verb !== 'get';
    const hasOwnBody = OWN_BODY.includes(subresource);
    if (!reach || (hasOwnBody && !isWrite)) return undefined;
    const spec = hasOwnBody ? specSetBy(subresource, verb, request, response) : undefined;
    const isObject = Boolean(response) && (response as Body).kind !== 'Status';
    const objectAfter = (): unknown => {
      if (hasOwnBody) return spec && before && { ...before, spec: { ...(before.spec as Body), ...spec } };
      if (isObject) return response;
      if (subresource) return undefined;
      return verb === 'create' || verb === 'update' ? request : patched(before, request);
    };
    const after = objectAfter() as Body | undefined;
    if (!isWrite && !after) return undefined;
    this.bodies = [before, after, request];
    if (subresource && !after) this.doubts = [...doubts, reach];
    else this.object = verb.startsWith('delete') ? undefined : after;
    if (after && (isObject || verb !== 'patch') && !hasOwnBody) this.doubts = [];
    if (!spec && verb !== 'update' && verb !== 'patch') return undefined;
    const patch = spec ? { spec } : verb === 'patch' ? request : undefined;
    if (!before || !after) return patch === undefined ? undefined : ofPatch(patch);
    const [old, now] = [fieldsOfBody(before), fieldsOfBody(after)];
    const asked = new Set(ofPatch(patch ?? {}).map(({ path }) => path));
    // Controllers write the status all day, and most policies do not log them.
    const isOwn = (path: string): boolean =>
      reach.test(path) && (subresource !== '' || verb !== 'patch' || !request || !/^status\b/.test(path));
    return [...new Set([...old.keys(), ...now.keys()])]
      .filter((path) => old.get(path) !== now.get(path))
      .flatMap((path) => {
        const [from, to] = [old.get(path) ?? null, now.get(path) ?? null];
        if (doubts.some((doubt) => doubt.test(path))) return asked.has(path) ? { path, to } : [];
        return isOwn(path) || asked.has(path) ? { path, from, to } : [];
      });
  }

  /** Takes the changes that `apply` gave last. Any field of a Secret may hold its data, an annotation too. */
  withoutCredentials(changes: FieldChange[], isSecret: boolean): FieldChange[] {
    const hidden = new Set(isSecret || changes.length === 0 ? [] : this.bodies.flatMap(credentialPathsIn));
    return changes.map((change) => (isSecret || hidden.has(change.path) ? { path: change.path } : change));
  }
}
