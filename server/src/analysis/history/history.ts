// What happened to one object: the requests that changed it, and what the components logged about it.
import { groupOf, pluralOf, stemOf } from '../../components/resources';
import { toBytes, toText } from '../../input/source';
import { isRequest, Kind } from '../../records/records';
import type { Analysis } from '../analysis';
import { auditObjectOf, fieldsOf, leavesOf, objectsNamedIn } from '../query/fields';
import { FACTS, requestOf, type FactName } from '../requests/facts';
import { countedTest } from '../requests/statistics';
import { inTimeOrder, select } from '../view';
import { ObjectState, type FieldChange } from './changes';

export interface ObjectName {
  /** In the plural, as a path has it. */
  resource: string;
  name: string;
  /** Undefined matches any namespace. */
  namespace?: string;
  /** Its API group, which is empty for the core one. Undefined matches any group. */
  group?: string;
}

export interface ObjectRequest extends Record<'verb' | 'subresource' | 'user' | 'client', string> {
  status: number | null;
  /** The user that the caller impersonated, if any. */
  impersonated: string | undefined;
  isDryRun: boolean;
  changes: FieldChange[] | undefined;
}

/** One request or message, or its routine repeats. */
export interface HistoryRow {
  records: number[];
  /** The last of the row's requests. Undefined for a row of messages. */
  request: ObjectRequest | undefined;
}

export interface History {
  object: ObjectName;
  /** The namespaces in which requests show an object of this name. */
  namespaces: string[];
  /** The API groups that have an object of this name. */
  groups: string[];
  rows: HistoryRow[];
  /** Requests that only read it, and have no row. */
  reads: number;
}

interface ObjectEvent {
  record: number;
  request?: ObjectRequest;
  /** Events with the same key are repeats, and may be folded into one row. */
  key: string;
}

const MIN_REPEATS = 4;
const RECORDS_PER_STEP = 1024;
/** A path may have the name percent-encoded, and the deletion of a collection has none. */
const ENCODED_OR_DELETE = /%|[Dd]elete|DELETE/;
const SESSIONS = ['exec', 'attach', 'portforward'];

/** Undefined unless it is RESOURCE/NAME, or as a request's title has it: `pods/status shop/cart`, `nodes cp1`. */
export function objectNameOf(typed: string, given?: string): ObjectName | undefined {
  const [, resource, namespace = given, name] =
    /^([A-Za-z][\w.-]*)(?:\/|(?:\/\w+)? +(?:([^\s/]+)\/)?)([^\s/]+)$/.exec(typed) ?? [];
  return name ? { resource: pluralOf(resource), name, namespace, group: groupOf(resource) } : undefined;
}

/** The object that a record is about: that of its request, or the first that its pairs name. */
export function objectOfRecord(analysis: Analysis, record: number): ObjectName | undefined {
  const { incident } = analysis;
  const row = incident.requests.rowOf(record);
  const [resource, name, namespace] = (['resource', 'name', 'namespace'] as const).map((fact) =>
    FACTS[fact](analysis)(record, row),
  );
  if (resource && name)
    return { resource, name, namespace: resource === 'namespaces' ? undefined : namespace || undefined };
  const fields = fieldsOf(incident, record);
  const named = objectsNamedIn(incident, record).filter(({ key }) => !/^(?:key|name)$|Name$/.test(key));
  const first = named.find((object) => object.namespace) ?? named.at(0);
  const kind = first?.key === 'object' ? fields.get('kind') : first?.key;
  return first && kind
    ? { resource: pluralOf(kind), name: first.name, namespace: first.namespace || undefined }
    : undefined;
}

/** A Deployment and its Service often share a name, so the message must name the kind too. */
function mentionTest({ resource, name, namespace }: ObjectName): (text: string) => boolean {
  const [namePattern, space] = [name, namespace ?? ''].map((part) => part.replace(/[^\w-]/g, '\\$&'));
  const anySpace = space || '[a-z\\d-]+';
  const qualified = new RegExp(
    `(?<![\\w.-])(?:${anySpace}/(?:${resource.replace(/\W/g, '')}/)?${namePattern}|${namePattern}_${anySpace})(?![\\w-]|\\.\\w)`,
  );
  const bare = new RegExp(`(?<![\\w./-])${namePattern}(?![\\w/-]|\\.\\w)`);
  const inSpace = new RegExp(`(?<![\\w.-])${anySpace}(?![\\w.-])`);
  const [stem, isNamespaced] = [stemOf(resource), resource !== 'nodes' && resource !== 'namespaces'];
  return (text) =>
    text.toLowerCase().replaceAll('_', '').includes(stem) &&
    ((isNamespaced && qualified.test(text)) || (bare.test(text) && inSpace.test(text)));
}

/** Folds repeats into one row, even where two routines alternate. A new kind of event closes the folded rows. */
function folded(events: readonly ObjectEvent[]): HistoryRow[] {
  const open = new Map<string, ObjectEvent[]>();
  const groups: ObjectEvent[][] = [];
  for (const event of events) {
    const { request, key } = event;
    const isLifeChange =
      request !== undefined && /^(?:create|delete)/.test(request.verb) && (request.status ?? 0) < 400;
    if (!isLifeChange && open.get(key)?.push(event)) continue;
    for (const [other, group] of open)
      if (isLifeChange || group.length >= MIN_REPEATS || open.size > 50) open.delete(other);
    groups.push([event]);
    open.set(key, groups[groups.length - 1]);
  }
  const places = new Map(events.map((event, i) => [event, i]));
  return groups
    .flatMap((group) => (group.length >= MIN_REPEATS ? [group] : group.map((single) => [single])))
    .sort((a, b) => (places.get(a[0]) ?? 0) - (places.get(b[0]) ?? 0))
    .map((group) => ({ records: group.map(({ record }) => record), request: group[group.length - 1].request }));
}

/** In the order of time: the records that may tell of the object, whatever its namespace and group. */
function candidatesFor(analysis: Analysis, { resource, name }: ObjectName): Generator<number, Uint32Array> {
  const { incident } = analysis;
  const { kind } = incident.records;
  const [nameBytes, resourceOf] = [toBytes(name), FACTS.resource(analysis)];
  const mayTellOfIt = (record: number): boolean => {
    if (kind[record] === Kind.Audit && resourceOf(record, incident.requests.rowOf(record)) !== resource) return false;
    const { text } = incident.textOf(record);
    return text.includes(nameBytes) || (isRequest(kind[record]) && ENCODED_OR_DELETE.test(text));
  };
  return select(inTimeOrder(incident), mayTellOfIt, 0);
}

/** `candidates` are those of an earlier pass, which has narrowed the object down. */
export function* historyOf(
  analysis: Analysis,
  object: ObjectName,
  candidates?: Uint32Array,
): Generator<number, History> {
  const order = candidates ?? (yield* candidatesFor(analysis, object));
  const { incident } = analysis;
  const { kind, site, stream } = incident.records;
  const facts = new Map(Object.entries(FACTS).map(([name, fact]) => [name, fact(analysis)]));
  const isCounted = countedTest(analysis);
  const isMentioned = mentionTest(object);
  const state = new ObjectState();
  const nameBytes = toBytes(object.name);
  const [namespaces, groups] = [new Set<string>(), new Set<string>()];
  const events: ObjectEvent[] = [];
  let [reads, isGone] = [0, false];

  function ofRequest(record: number): void {
    const row = incident.requests.rowOf(record);
    const fact = (name: FactName): string => facts.get(name)?.(record, row) ?? '';
    if (fact('resource') !== object.resource || !isCounted(record)) return;
    const [verb, subresource] = [fact('verb'), fact('subresource')];
    const namespace = object.resource === 'namespaces' ? '' : fact('namespace');
    if (object.namespace !== undefined && namespace !== '' && namespace !== object.namespace) return;
    const { text } = incident.textOf(record);
    const isNamed = (text.includes(nameBytes) || text.includes('%')) && fact('name') === object.name;
    const isOfCollection = verb.startsWith('delete') && !isGone && namespaces.has(namespace) && fact('name') === '';
    if (!isNamed && !isOfCollection) return;
    const group = /^\/apis\/([^/]+)/.exec(requestOf(analysis, record)?.path ?? '')?.[1] ?? '';
    // Old releases served the same Deployments and Ingresses under "extensions" too.
    if (group !== 'extensions') groups.add(group);
    if (group !== (object.group ?? group) && group !== 'extensions') return;
    namespaces.add(namespace);
    const status = Number(fact('status')) || null;
    const hasSucceeded = (status ?? 0) < 400;
    const body = (kind[record] === Kind.Audit && auditObjectOf(incident, record)) || {};
    const { requestObject, impersonatedUser } = body as Partial<Record<string, Record<string, unknown> | null>>;
    // The options of a delete are in its body, and those of an eviction one level down.
    const options = leavesOf({ options: requestObject?.deleteOptions ?? { dryRun: requestObject?.dryRun ?? null } });
    const isDryRun =
      /(?:[?&]|\\u0026)dryRun=All/.test(text.slice(0, 2000)) || options.get('options.dryRun') === '["All"]';
    const changes = hasSucceeded && !isDryRun ? state.apply(verb, subresource, body) : undefined;
    // A read is worth a row if it was refused or failed. A 404 is an answer.
    if (['get', 'list', 'watch'].includes(verb) && !SESSIONS.includes(subresource) && (hasSucceeded || status === 404))
      return void reads++;
    if (hasSucceeded && !subresource && !isDryRun) isGone = verb === 'delete' && !isOfCollection;
    const request = {
      verb: isOfCollection ? 'deletecollection' : verb,
      subresource,
      user: fact('user'),
      client: fact('client'),
      status,
      impersonated: typeof impersonatedUser?.username === 'string' ? impersonatedUser.username : undefined,
      isDryRun,
      changes: changes && state.withoutCredentials(changes, object.resource === 'secrets'),
    };
    // A renewal is the same change each time, though it writes another time.
    const key = JSON.stringify({ ...request, changes }).replace(/\d{4}-\d\d-\d\dT[\d:.]+/g, '');
    events.push({ record, request, key });
  }

  for (let i = 0; i < order.length; i++) {
    if (i % RECORDS_PER_STEP === 0) yield 1;
    const record = order[i];
    if (isRequest(kind[record])) ofRequest(record);
    else if (isMentioned(toText(incident.textOf(record).text))) {
      const words = incident.messageOf(record).slice(0, 400);
      events.push({ record, key: `${stream[record]} ${site[record]} ${words.replace(/[\da-f]*\d[\da-f]*/g, '')}` });
    }
  }
  const found = [...namespaces].filter(Boolean);
  // Where a plural is that of several groups, it means Kubernetes' own, as it does to kubectl.
  const builtIn = [...groups].sort().find((group) => !group.includes('.') || group.endsWith('.k8s.io'));
  if (object.group === undefined && groups.size > 1 && builtIn !== undefined)
    return yield* historyOf(analysis, { ...object, group: builtIn }, order);
  // The messages were matched in any namespace. Now that the namespace is known, match them again within it.
  if (object.namespace === undefined && found.length === 1)
    return yield* historyOf(analysis, { ...object, namespace: found[0] }, order);
  return { object, namespaces: found, groups: [...groups], rows: folded(events), reads };
}
