// What each key of a query asks of a record.
import { remembered } from '../../base/cached';
import { maskedRecord } from '../../base/secret-bodies';
import { runToEnd } from '../../base/tasks';
import { baseName, listed } from '../../base/words';
import { UNKNOWN } from '../../components/registry';
import { CallFailure, CAUSE_NAMES } from '../../components/terms';
import { Flag } from '../../incident/classify/columns';
import { SLOW_MS } from '../../incident/classify/record-classifier';
import type { IncidentStream } from '../../incident/process';
import { toBytes, toText } from '../../input/source';
import type { Rule } from '../../knowledge/rule';
import { AUDIT_ID_BYTES, auditHashOf } from '../../records/audit-id';
import { durationOf } from '../../records/duration';
import { isRequest, Kind, SEVERITY_NAMES } from '../../records/records';
import { describeRequest } from '../../records/request';
import type { Analysis } from '../analysis';
import { NO_CALL } from '../calls/calls';
import { detailsOfRecord } from '../calls/details';
import { usesOf } from '../calls/related';
import { historyOf, objectNameOf } from '../history/history';
import { type FactName, FACTS, requestOf } from '../requests/facts';
import { countedTest } from '../requests/statistics';
import { templatesOf } from '../templates';
import { objectsNamedIn, searchedValueOf } from './fields';
import { recordsNamed } from './lookup';
import { MOMENT_HELP, momentIn, momentOf } from './moment';

export type Test = (record: number) => boolean;
/** Gives the records of the finding with this name, or says why there is none. */
export type FindingRecords = (name: string) => readonly number[] | string;
export type Query = (analysis: Analysis, recordsOf: FindingRecords) => Test;

export interface Value {
  text: string;
  operator: string;
  isRegex: boolean;
  /** The time of the query's `after:`, if it has one. */
  after?: string;
  /** Whether the text contains it, ignoring case. A regular expression is searched for. */
  occursIn(text: string): boolean;
  /** Whether the text equals it, ignoring case. A regular expression is searched for. */
  is(text: string): boolean;
  reject(problem: string): never;
}

/** Checks a value at once, and gives what tests records with it. */
type Key = (value: Value) => Query;

function oneOf<T extends string>(value: Value, names: readonly T[]): T {
  return names.find((name) => name === value.text.toLowerCase()) ?? value.reject(`choose from ${listed(names, 20)}`);
}

function ofCall({ calls }: Analysis, holds: (call: number) => boolean): Test {
  return (record) => {
    const call = calls.of(record);
    return call !== NO_CALL && holds(call);
  };
}

function ofFact(name: FactName, holds: (fact: string) => boolean): Query {
  return (analysis) => {
    const fact = FACTS[name](analysis);
    return (record) => holds(fact(record, analysis.incident.requests.rowOf(record)));
  };
}

/** An empty fact is one that the record does not have, and no value matches it. */
function whole(name: FactName): Key {
  return (value) => ofFact(name, (fact) => fact !== '' && value.is(fact));
}

/** Of a request, or of an object that a message names. */
function ofObject(part: 'namespace' | 'name'): Key {
  return (value) => (analysis, recordsOf) => {
    const { incident, calls } = analysis;
    const isOfRequest = whole(part)(value)(analysis, recordsOf);
    return (record) =>
      isRequest(incident.records.kind[record]) || calls.of(record) !== NO_CALL
        ? isOfRequest(record)
        : objectsNamedIn(incident, record).some((object) => object[part] !== '' && value.is(object[part]));
  };
}

export function ofField(key: string, value: Value): Query {
  return (analysis) => (record) => {
    const field = searchedValueOf(analysis, record, key);
    return field !== undefined && value.occursIn(field);
  };
}

const finding: Key = (value) => {
  if (!/^(?:[1-9]\d*|[\da-f]{16}(?:@\d+)?)$/.test(value.text))
    value.reject("give the finding's number or fingerprint, as in finding:1");
  return (_, recordsOf) => {
    const found = recordsOf(value.text);
    const records = new Set(typeof found === 'string' ? value.reject(found) : found);
    return (record) => records.has(record);
  };
};

/** The row of an object's history that holds a line. No other terms can tell two changes by one client apart. */
const historyRow: Key = (value) => {
  const parts: (string | undefined)[] = /^(?:([^/@]+)\/)?([^/@]+\/[^/]+?)@(.+:\d+)$/.exec(value.text) ?? [];
  const [, namespace, typed = '', place = ''] = parts;
  const object = objectNameOf(typed, namespace) ?? value.reject('write it as history:shop/pods/cart@audit.log:57');
  return (analysis) => {
    const [first] = recordsNamed(analysis.incident, place);
    const row = runToEnd(historyOf(analysis, object)).rows.find(({ records }) => records.includes(first));
    const records = new Set(row?.records ?? value.reject('that line is not in the history of that object'));
    return (record) => records.has(record);
  };
};

const status: Key = (value) => {
  const isCompared = value.operator !== ':';
  if (!(isCompared ? /^\d{3}$/ : /^[1-5][\dx]{2}$/i).test(value.text)) value.reject('write a status as 429 or 5xx');
  const pattern = new RegExp(value.text.replace(/x/gi, '.'));
  return ofFact('status', (status) =>
    isCompared ? status !== '' && compares(Number(status), value.operator, Number(value.text)) : pattern.test(status),
  );
};

function compares(measured: number, operator: string, limit: number): boolean {
  return measured === limit ? operator.endsWith('=') : operator.startsWith('>') ? measured > limit : measured < limit;
}

/** `namesOf` gives the names that a stream goes by. */
function ofStream({ incident }: Analysis, value: Value, namesOf: (stream: IncidentStream) => string[]): Test {
  const holds = incident.streams.map((stream) => namesOf(stream).some((name) => value.occursIn(name)));
  return (record) => holds[incident.records.stream[record]];
}

function moment(isAfter: boolean): Key {
  return (value) => {
    if (momentOf(value.text, [0, 0]) === undefined) value.reject(MOMENT_HELP);
    return (analysis) => {
      const time = momentIn(analysis, value.text, isAfter ? undefined : value.after) ?? 0;
      return (record) => analysis.incident.records.time[record] >= time === isAfter;
    };
  };
}

function ofColumn(column: 'kind' | 'severity', value: number): Query {
  return ({ incident }) =>
    (record) =>
      incident.records[column][record] === value;
}

export const CLASSES: Record<string, Query> = {
  noise: (analysis) => (record) => analysis.isNoise(record),
  trace: ofColumn('kind', Kind.Trace),
  access: ofColumn('kind', Kind.Access),
  audit: ofColumn('kind', Kind.Audit),
  request: countedTest,
  slow: (analysis) => ofCall(analysis, (call) => analysis.calls.isSlow(call)),
  failed: (analysis) => ofCall(analysis, (call) => analysis.calls.failure[call] !== CallFailure.None),
  problem: (analysis) => {
    const problems = new Set(analysis.runs.problems.flat());
    const isOfCall = ofCall(analysis, (call) => (analysis.levelOf(call) ?? 'info') !== 'info');
    return (record) => problems.has(record) || analysis.incident.records.kind[record] === Kind.Dump || isOfCall(record);
  },
};

const took: Key = (value) => {
  const limit = /^(?:[\d.]+(?:ms|s|m|h|us|µs))+$/.test(value.text) ? durationOf(toBytes(value.text)) : NaN;
  if (Number.isNaN(limit) || value.operator === ':')
    value.reject('compare with a duration, as in took>=1s or took<750ms');
  const isOver = value.operator.startsWith('>');
  return ({ incident }) =>
    (record) => {
      const { evidence, records } = incident;
      if (!isRequest(records.kind[record])) return false;
      const row = evidence.rowOf(record);
      // A request with no evidence was quick, or was a stream, whose length is no latency.
      if (row < 0 && isOver && limit >= SLOW_MS) return false;
      const details = row < 0 ? detailsOfRecord(incident, record) : undefined;
      if (details ? details.request?.isStream : evidence.flags[row] & Flag.Stream) return false;
      const ms = details ? (details.ms ?? NaN) : evidence.ms[row];
      return compares(ms, value.operator, limit);
    };
};

const WEBHOOK_EFFECTS: Rule['effect'][] = ['failedOpen', 'failedClosed', 'repeatsFailedOpen'];

/** Cheapest first: a query's terms are tried in this order. */
export const KEYS: Record<string, Key> = {
  after: moment(true),
  before: moment(false),
  severity: (value) => ofColumn('severity', SEVERITY_NAMES.indexOf(oneOf(value, SEVERITY_NAMES))),
  status,
  finding,
  template: (value) => (analysis) => {
    const isOf = new Uint8Array(analysis.incident.records.length);
    for (const { id, records } of runToEnd(templatesOf(analysis)))
      if (value.is(id)) for (const record of records) isOf[record] = 1;
    return (record) => isOf[record] === 1;
  },
  history: historyRow,
  source: (value) => (analysis) => {
    const { incident } = analysis;
    const holds = remembered((site) => value.occursIn(incident.sites.textOf(site)));
    return (record) => holds(incident.records.site[record]);
  },
  from: (value) => (analysis) =>
    ofStream(analysis, value, ({ label, source }) => [label, baseName(analysis.incident.sources[source].name)]),
  component: (value) => (analysis) => {
    const { incident, runs } = analysis;
    const holds = ofStream(analysis, value, ({ process }) => [process.component.name]);
    // Where nothing names a file's program, its runs may each be of another.
    return (record) =>
      incident.processOf(record).component === UNKNOWN
        ? value.occursIn(runs.of(record)?.component.name ?? '')
        : holds(record);
  },
  node: (value) => (analysis) => ofStream(analysis, value, ({ process }) => (process.node ? [process.node] : [])),
  'audit-id': (value) => (analysis) => {
    const { incident, calls } = analysis;
    const id = toBytes(value.text).slice(0, AUDIT_ID_BYTES);
    const uses = id ? usesOf(incident, id) : [];
    const ofCalls = uses.map(({ record }) => calls.of(record)).filter((call) => call !== NO_CALL);
    const records = new Set(ofCalls.flatMap((call) => calls.recordsOf(call)));
    const hash = uses.length > 0 ? auditHashOf(id) : NaN;
    return (record) =>
      records.has(record) || (incident.records.auditHash[record] === hash && incident.textOf(record).text.includes(id));
  },
  is: (value) => CLASSES[oneOf(value, Object.keys(CLASSES))],
  cause: (value) => {
    const cause = CAUSE_NAMES.indexOf(oneOf(value, CAUSE_NAMES));
    return (analysis) =>
      ofCall(analysis, (call) => analysis.calls.isSlow(call) && analysis.calls.cause[call] === cause);
  },
  client: (value) => (analysis) => {
    const { incident, clients, calls } = analysis;
    const isNamed = (id: number): boolean =>
      value.occursIn(incident.clients.textOf(id)) || value.occursIn(clients.nameOf(id));
    const holds = remembered((id) => id !== 0 && isNamed(id));
    const isOfCall = ofCall(analysis, (call) => holds(calls.client[call]) || value.occursIn(clients.ofCall(call)));
    return (record) => holds(incident.records.client[record]) || isOfCall(record);
  },
  took,
  reason: (value) => (analysis) => (record) => {
    const { incident } = analysis;
    const id = incident.failureOf(record).reason?.id;
    if (id !== undefined && value.is(id)) return true;
    // A status or an Event gives its own reason.
    const given = isRequest(incident.records.kind[record]) ? undefined : searchedValueOf(analysis, record, 'reason');
    return given !== undefined && value.is(given);
  },
  webhook: (value) => (analysis) => {
    const { incident, calls } = analysis;
    const holds = remembered((name) => name !== 0 && value.occursIn(incident.subjects.textOf(name)));
    const isOfCall = ofCall(analysis, (call) => holds(calls.webhook[call]));
    const hasFailed = (record: number): boolean => WEBHOOK_EFFECTS.includes(incident.ruleOf(record).effect);
    return (record) => isOfCall(record) || (hasFailed(record) && holds(incident.records.subject[record]));
  },
  user: whole('user'),
  verb: (value) => {
    const meant = describeRequest(value.text, '').verb;
    return ofFact('verb', (verb) => verb !== '' && (value.occursIn(verb) || verb === meant));
  },
  resource: (value) => ofFact('resource', (resource) => resource !== '' && value.occursIn(resource)),
  subresource: whole('subresource'),
  priority: whole('priority'),
  namespace: ofObject('namespace'),
  name: ofObject('name'),
  object: (value) => (analysis) => (record) => {
    const request = requestOf(analysis, record);
    const path = toText(request?.path ?? '');
    return request !== undefined && (value.text.startsWith('/') ? path === value.text : value.occursIn(path));
  },
  '': (value) => (analysis) => (record) => {
    const text = toText(analysis.incident.textOf(record).text);
    if (!analysis.settings.searchesMasked) return value.occursIn(text);
    // Masking is slow, and adds no text to search for. A pattern, though, may match the mask.
    return (value.isRegex || value.occursIn(text)) && value.occursIn(maskedRecord(text));
  },
};
