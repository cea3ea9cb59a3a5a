// Helps with typing a query: what could follow, and why nothing matched.
import { groupBy } from '../../base/lists';
import { clip, listed } from '../../base/words';
import { CAUSE_NAMES } from '../../components/terms';
import { isRequest, SEVERITY_NAMES } from '../../records/records';
import type { Analysis } from '../analysis';
import { FACTS, type FactName } from '../requests/facts';
import { anyPasses } from '../view';
import { NEEDS } from './answerable';
import { fieldsOf, IN_BODY, maskedValueOf, objectsNamedIn, sampleOf } from './fields';
import { CLASSES, type FindingRecords } from './keys';
import { parseQuery, QUERY_KEYS } from './query';
import { clausesOf, quoted } from './syntax';

const MAX_COMPLETIONS = 40;
const MAX_VALUE_LENGTH = 120;

function commonestFirst(values: (string | undefined)[]): string[] {
  const usable = values.flatMap((value) =>
    value && value.length <= MAX_VALUE_LENGTH && !/\p{C}/u.test(value) ? value : [],
  );
  return groupBy(usable, (value) => value)
    .sort((a, b) => b.length - a.length)
    .map(([value]) => value);
}

/** One record of each user, client and namespace, so that a rare one is offered too. */
function requestSampleOf({ incident }: Analysis): number[] {
  const { requests, records } = incident;
  const seen = new Set<number>();
  const isNew = (id: number): boolean => seen.size < 5000 && seen.size < seen.add(id).size;
  const { user, namespace, resource, verb, status, record } = requests;
  // Clients and statuses are moved out of the range of the names' ids.
  const rare = requests.where((row) =>
    [user[row], namespace[row], resource[row], verb[row], -records.client[record[row]], 2 ** 16 + status[row]].some(
      isNew,
    ),
  );
  return [...sampleOf(incident), ...rare.map((row) => record[row])];
}

/** The values that a key has in this log, the commonest first. */
function valuesOf(analysis: Analysis, key: string): string[] {
  const { incident, calls, runs } = analysis;
  const { evidence, subjects } = incident;
  const inSample = (valueOf: (record: number) => string | undefined): string[] =>
    commonestFirst(sampleOf(incident).map(valueOf));
  const listers: Record<string, (() => string[]) | undefined> = {
    is: () => Object.keys(CLASSES),
    severity: () => [...SEVERITY_NAMES],
    cause: () =>
      commonestFirst(calls.where((call) => calls.isSlow(call)).map((call) => CAUSE_NAMES[calls.cause[call]])),
    source: () => inSample((record) => incident.sites.textOf(incident.records.site[record]).replace(/:\d+$/, '')),
    from: () => commonestFirst(incident.streams.map(({ label }) => label)),
    component: () => commonestFirst(runs.all.map(({ component }) => component.name)),
    reason: () => inSample((record) => incident.failureOf(record).reason?.id),
    webhook: () => {
      const ofCalls = Array.from(evidence.webhook.subarray(0, evidence.length), (id) => subjects.textOf(id));
      const failedOpen = analysis.runs.problemsWith('failedOpen');
      return commonestFirst(ofCalls.concat(failedOpen.map((record) => incident.subjectOf(record))));
    },
  };
  if (Object.hasOwn(listers, key)) return listers[key]?.() ?? [];
  // An object in an audit event may be a Secret, so its values are never offered.
  if (!Object.hasOwn(FACTS, key))
    return QUERY_KEYS.includes(key) || IN_BODY.test(key)
      ? []
      : inSample((record) => maskedValueOf(incident, record, key.replace(/^\./, '')));
  const fact = FACTS[key as FactName](analysis);
  const isNamed = key === 'name' || key === 'namespace';
  return commonestFirst(
    requestSampleOf(analysis).flatMap((record) => [
      fact(record, incident.requests.rowOf(record)),
      ...(isNamed && !isRequest(incident.records.kind[record])
        ? objectsNamedIn(incident, record).map((object) => object[key])
        : []),
    ]),
  );
}

/** The whole queries that the last word of `typed` could become. */
export function completionsOf(analysis: Analysis, typed: string): string[] {
  const [, before = '', key = '', part = ''] = /^((?:.*\s)?-?)(?:([\w./-]+):(?=\S*$))?(\S*)$/s.exec(typed) ?? [];
  const chosen = part.slice(0, part.lastIndexOf(',') + 1);
  const begun = part.slice(chosen.length).replace(/^"/, '').toLowerCase();
  const { incident } = analysis;
  const fields = key || !begun ? [] : sampleOf(incident).flatMap((record) => [...fieldsOf(incident, record).keys()]);
  const ownKeys = commonestFirst(fields).filter((field) => /^[A-Za-z][\w./-]*$/.test(field));
  const all = key
    ? valuesOf(analysis, key).map(quoted)
    : [...new Set([...QUERY_KEYS, ...ownKeys])].map((term) => (term === 'took' ? 'took>=' : `${term}:`));
  return all
    .filter((candidate) => (key ? candidate.toLowerCase().includes(begun) : candidate.toLowerCase().startsWith(begun)))
    .slice(0, MAX_COMPLETIONS)
    .map((candidate) => `${before}${key && `${key}:${chosen}`}${candidate}`);
}

/** For a query that matches nothing: the clause to blame, and what the log has in its place. */
export function* whyNoMatch(analysis: Analysis, recordsOf: FindingRecords, query: string): Generator<number, string> {
  const clauses = clausesOf(query, QUERY_KEYS);
  const word = clauses.flat().find(({ text }) => /^(?:or|and|not)$/.test(text));
  if (word && clauses.length > 1) return `"${word.text}" was searched for as text: write ${word.text.toUpperCase()}.`;
  for (const clause of clauses) {
    const [{ key, isNegated, text }] = clause;
    if (clause.length > 1 || isNegated) continue;
    const { length } = analysis.incident.records;
    if (clauses.length > 1 && (yield* anyPasses(length, parseQuery(text)(analysis, recordsOf)))) continue;
    // These two keys offer all their values, whether the log has them or not.
    const values = key && key !== 'is' && key !== 'severity' ? valuesOf(analysis, key) : [];
    const begun = clause[0].values[0].text.toLowerCase();
    const near = [...new Set([...values.filter((known) => known.toLowerCase().includes(begun)), ...values])];
    const terms = near.map((known) => `${key}:${quoted(known)}`);
    const help = terms.length > 0 ? `The log has ${listed(terms, 4)}.` : NEEDS.get(key);
    return [clauses.length > 1 && `None has ${clip(text, 80)}.`, help].filter(Boolean).join(' ');
  }
  return clauses.length > 1 ? 'All terms must hold for one record. For either, put OR between them.' : '';
}
