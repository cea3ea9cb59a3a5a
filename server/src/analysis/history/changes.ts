// Which fields of an object each write changed, as far as the audit log holds bodies.
import { leavesOf } from '../query/fields';

/** A side is null where the field did not exist, and missing where it is not known or must not be shown. */
export interface FieldChange {
  path: string;
  from?: string | null;
  to?: string | null;
}

/** They change with every write, or repeat the whole object. */
const BOOKKEEPING =
  /^(?:kind|apiVersion|metadata\.(?:resourceVersion|generation|managedFields|uid|creationTimestamp|selfLink|name|namespace|annotations\.kubectl\.kubernetes\.io\/last-applied-configuration))(?![\w])|\$setElementOrder|\$retainKeys/;

function fieldsOfBody(body: unknown): Map<string, string> {
  return new Map([...leavesOf(body)].filter(([path]) => !BOOKKEEPING.test(path)));
}

function ofPatch(patch: unknown): FieldChange[] {
  if (!Array.isArray(patch))
    return Array.from(fieldsOfBody(patch), ([path, to]) => ({ path, to: to === 'null' ? null : to }));
  return (patch as ({ op?: unknown; path?: unknown; value?: unknown } | null)[]).flatMap((step) => {
    const path = String(step?.path).slice(1).replaceAll('/', '.').replaceAll('~1', '/');
    if (step?.op === 'remove') return [{ path, to: null }];
    const leaves = step?.op === 'add' || step?.op === 'replace' ? leavesOf(step.value ?? null, path) : [];
    return Array.from(leaves, ([own, to]): FieldChange => ({ path: own, to })).filter(
      (own) => !BOOKKEEPING.test(own.path),
    );
  });
}

/** Follows one object through its audit events. */
export class ObjectState {
  private fields: Map<string, string> | undefined;

  constructor(private readonly isSecret: boolean) {}

  /** Takes in a request that succeeded, and tells what it changed. Undefined if the log does not show that. */
  apply(
    verb: string,
    subresource: string,
    { requestObject, responseObject }: Record<string, unknown>,
  ): FieldChange[] | undefined {
    const changes = this.changesOf(verb, subresource, requestObject, responseObject);
    // An annotation can hold a Secret's data too, so no value is kept.
    return this.isSecret ? changes?.map(({ path }) => ({ path })) : changes;
  }

  private changesOf(verb: string, subresource: string, request: unknown, response: unknown): FieldChange[] | undefined {
    const before = this.fields;
    // Other subresources have bodies of their own kind, such as a token.
    if (subresource && subresource !== 'status') {
      if (verb === 'get') return undefined;
      const asked =
        request === undefined
          ? []
          : ofPatch(request).filter(({ path }) => /^(?:spec\.replicas|target\.name)$/.test(path));
      const changes = asked.map(({ path, to }) => ({ path: path.replace('target.name', 'spec.nodeName'), to }));
      for (const { path, to } of changes) if (to) before?.set(path, to);
      return changes.length > 0 ? changes : undefined;
    }
    const isObject = (response as { kind?: unknown } | null | undefined)?.kind !== 'Status' && Boolean(response);
    const whole = isObject ? response : verb === 'create' || verb === 'update' ? request : undefined;
    if (verb === 'get' && !whole) return undefined;
    const after = (this.fields = whole && !verb.startsWith('delete') ? fieldsOfBody(whole) : undefined);
    if (verb !== 'update' && verb !== 'patch') return undefined;
    if (!before || !after) return verb === 'patch' && request !== undefined ? ofPatch(request) : undefined;
    return [...new Set([...before.keys(), ...after.keys()])]
      .filter((path) => before.get(path) !== after.get(path))
      .map((path) => ({ path, from: before.get(path) ?? null, to: after.get(path) ?? null }));
  }
}
