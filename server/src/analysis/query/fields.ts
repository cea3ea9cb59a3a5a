// The keys and values of a structured record: klog's and zap's pairs, a Trace's fields, and an audit event's members.
import { masked } from '../../base/credentials';
import { evenSample } from '../../base/lists';
import { isCredential } from '../../base/masking/judge';
import { MASK } from '../../base/masking/spans';
import { maskedRecord } from '../../base/secret-bodies';
import type { Incident } from '../../incident/incident';
import { toText } from '../../input/source';
import { pairValue, traceFields } from '../../records/klog/fields';
import { TraceBlock } from '../../records/klog/trace';
import { Kind } from '../../records/records';
import type { Analysis } from '../analysis';

const MAX_DEPTH = 12;
const MAX_SAMPLED = 1500;
const PER_SITE = 3;
/** A quoted text is passed over, since it may hold what looks like a pair. */
const PAIR = /"(?:[^"\\]|\\.)*"|(?<![^ ])([A-Za-z_][\w./-]*)=/g;
/** Keys whose values have a slash for another reason. */
const NO_OBJECT = /version|type|agent|accept|^resource$|path|^controller$|logger|reflector|image/i;
export const IN_BODY = /^\.?(?:request|response)Object/;
const MAX_MESSAGE_BYTES = 20_000;

/** Each leaf of a JSON value, by its path. A list's item is labelled with its name or type, or else its index. */
export function leavesOf(value: unknown, path = '', into = new Map<string, string>(), depth = 0): Map<string, string> {
  const isLeaf =
    typeof value !== 'object' ||
    value === null ||
    (Array.isArray(value) && value.every((item) => typeof item !== 'object'));
  if (depth > MAX_DEPTH && typeof value === 'object' && value !== null) return into.set(path, '…');
  if (isLeaf) return into.set(path, typeof value === 'string' ? value : JSON.stringify(value));
  const labels = new Set<string>();
  for (const [key, member] of Object.entries(value)) {
    const { name, type } = (member ?? {}) as { name?: unknown; type?: unknown };
    const label = [name, type].find((given): given is string => typeof given === 'string' && !labels.has(given)) ?? key;
    labels.add(label);
    leavesOf(member, Array.isArray(value) ? `${path}[${label}]` : path ? `${path}.${key}` : key, into, depth + 1);
  }
  return into;
}

/** Undefined for an event that was cut short. */
export function auditObjectOf(incident: Incident, record: number): Record<string, unknown> | undefined {
  return parsedEvent(toText(incident.textOf(record).text));
}

export function parsedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function parsedEvent(text: string): Record<string, unknown> | undefined {
  return parsedJson(text.slice(0, text.lastIndexOf('}') + 1)) as Record<string, unknown> | undefined;
}

export function fieldsOf(incident: Incident, record: number): Map<string, string> {
  const kind: Kind = incident.records.kind[record];
  if (kind === Kind.Audit) return leavesOf(auditObjectOf(incident, record) ?? {});
  if (kind === Kind.Trace) {
    const { text, head } = TraceBlock.of(incident.textOf(record).text);
    const fields = traceFields(text.slice(head.fieldsFrom, head.fieldsTo));
    return new Map(Array.from(fields, ([key, value]) => [key, toText(value)]));
  }
  const message = incident.messageOf(record).slice(0, MAX_MESSAGE_BYTES);
  const pairs = [...message.matchAll(PAIR)].filter((found) => found[1]);
  return new Map(pairs.map(({ 1: key, index }) => [key, toText(pairValue(message.slice(index), key) ?? '')]));
}

/** Records that show which keys a log has. A line of code always logs the same keys. */
export function sampleOf({ records: { site, length }, sites }: Incident): number[] {
  const seen = new Uint8Array(sites.size);
  const stride = Math.ceil(length / MAX_SAMPLED);
  const sample: number[] = [];
  for (let record = 0; record < length; record++)
    if ((seen[site[record]] < PER_SITE && ++seen[site[record]] > 0) || record % stride === 0) sample.push(record);
  return evenSample(sample, 8 * MAX_SAMPLED);
}

export function valueOf(incident: Incident, record: number, key: string): string | undefined {
  const mayHaveIt = incident.textOf(record).text.includes(/\w*(?=\W*$)/.exec(key)?.[0] ?? '');
  const fields = mayHaveIt ? fieldsOf(incident, record) : undefined;
  // An audit annotation is known by its own name, which has a domain to tell it from all else.
  return fields?.get(key) ?? fields?.get(`annotations.${key}`);
}

/** `valueOf` with credentials masked. In a body, what stands around a value tells whether it is a credential. */
export function maskedValueOf(incident: Incident, record: number, key: string): string | undefined {
  const value = valueOf(incident, record, key);
  if (!value) return value;
  if (IN_BODY.test(key))
    return leavesOf(parsedEvent(maskedRecord(toText(incident.textOf(record).text))) ?? {}).get(key) ?? MASK;
  return isCredential(key, value) ? MASK : masked(value);
}

/** A field as a query may see it. */
export function searchedValueOf({ incident, settings }: Analysis, record: number, key: string): string | undefined {
  return (settings.searchesMasked ? maskedValueOf : valueOf)(incident, record, key);
}

/** The objects that a message names in its pairs, as in `pod="shop/cart"`. */
export function objectsNamedIn(incident: Incident, record: number): { key: string; namespace: string; name: string }[] {
  const fields = fieldsOf(incident, record);
  const paired = [...fields].flatMap(([key, value]) => {
    const [, namespace, name] = /^([a-z\d][a-z\d-]*)\/([a-z\d][\w.:-]*)$/.exec(value) ?? [];
    if (name && !NO_OBJECT.test(key)) return [{ key, namespace, name }];
    return key === 'node' || key.endsWith('Name') ? [{ key, namespace: '', name: value }] : [];
  });
  return [...paired, { key: 'name', namespace: fields.get('namespace') ?? '', name: fields.get('name') ?? '' }];
}
