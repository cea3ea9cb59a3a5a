// What each term of a query asks of a record.
import { RE2JS } from 're2js';
import { listed } from '../../base/words';
import { UNKNOWN } from '../../components/registry';
import { CallFailure, CAUSE_NAMES } from '../../components/terms';
import { Flag } from '../../incident/classify/columns';
import { SLOW_MS } from '../../incident/classify/record-classifier';
import type { Incident } from '../../incident/incident';
import type { IncidentStream } from '../../incident/process';
import { toBytes, toText } from '../../input/source';
import { AUDIT_ID_BYTES, auditHashOf } from '../../records/audit-id';
import { durationOf } from '../../records/duration';
import type { Names } from '../../records/names';
import { isRequest, Kind, SEVERITY_NAMES } from '../../records/records';
import type { Analysis } from '../analysis';
import { NO_CALL } from '../calls/calls';
import { detailsOfRecord } from '../calls/details';
import { usesOf } from '../calls/related';
import { MOMENT_HELP, momentOf } from './moment';
import { QueryError, termsOf, type Term } from './syntax';

export type Test = (record: number) => boolean;
export type Query = (analysis: Analysis) => Test;

interface Value {
  text: string;
  operator: string;
  /** As a part of the text in any case, or as the regular expression that it is. */
  occursIn(text: string): boolean;
  reject(problem: string): never;
}

/** Checks a value at once, and gives what tests records with it. */
type Key = (value: Value) => Query;

function oneOf<T extends string>(value: Value, names: readonly T[]): T {
  return names.find((name) => name === value.text.toLowerCase()) ?? value.reject(`choose from ${listed(names, 20)}`);
}

/** Tests each interned name once. */
function byName(names: Names, holds: (id: number) => boolean): (id: number) => boolean {
  const known: (boolean | undefined)[] = new Array<undefined>(names.size);
  return (id) => (known[id] ??= holds(id));
}

function ofCall({ calls }: Analysis, holds: (call: number) => boolean): Test {
  return (record) => {
    const call = calls.of(record);
    return call !== NO_CALL && holds(call);
  };
}

/** The request is read from the record's call, so that its error lines and storage blocks match too. */
function ofRequest(part: 'resource' | 'path' | 'verb', holds: (text: string) => boolean): Query {
  return ({ incident, calls }) =>
    (record) => {
      const call = calls.of(record);
      if (call === NO_CALL && !isRequest(incident.records.kind[record])) return false;
      const { request } = detailsOfRecord(incident, call === NO_CALL ? record : calls.record[call]);
      return request !== undefined && holds(toText(request[part]));
    };
}

function ofStream(namesOf: (stream: IncidentStream, incident: Incident) => string[]): Key {
  return (value) =>
    ({ incident }) => {
      const holds = incident.streams.map((stream) => namesOf(stream, incident).some((name) => value.occursIn(name)));
      return (record) => holds[incident.records.stream[record]];
    };
}

function moment(isAfter: boolean): Key {
  return (value) => {
    if (momentOf(value.text, [0, 0]) === undefined) value.reject(MOMENT_HELP);
    return ({ span, incident }) => {
      const time = momentOf(value.text, span) ?? 0;
      return (record) => incident.records.time[record] >= time === isAfter;
    };
  };
}

const isOfKind =
  (kind: Kind): Query =>
  ({ incident }) =>
  (record) =>
    incident.records.kind[record] === kind;

const CLASSES: Record<string, Query> = {
  noise: (analysis) => (record) => analysis.isNoise(record),
  trace: isOfKind(Kind.Trace),
  access: isOfKind(Kind.Access),
  audit: isOfKind(Kind.Audit),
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
      return ms === limit ? value.operator.endsWith('=') : isOver ? ms > limit : ms < limit;
    };
};

/** Cheapest first: a query's terms are tried in this order. */
const KEYS: Record<string, Key> = {
  after: moment(true),
  before: moment(false),
  severity: (value) => {
    const severity = SEVERITY_NAMES.indexOf(oneOf(value, SEVERITY_NAMES));
    return ({ incident }) =>
      (record) =>
        incident.records.severity[record] === severity;
  },
  status: (value) => {
    const pattern = /^[1-5][\dx]{2}$/.test(value.text)
      ? new RegExp(value.text.replaceAll('x', '.'))
      : value.reject('write a status as 429 or 5xx');
    return ({ incident }) =>
      (record) =>
        pattern.test(String(incident.records.status[record]));
  },
  source:
    (value) =>
    ({ incident }) => {
      const holds = byName(incident.sites, (site) => value.occursIn(incident.sites.textOf(site)));
      return (record) => holds(incident.records.site[record]);
    },
  from: ofStream(({ label, source }, { sources }) => [label, sources[source].name.replace(/^.*[\\/]/, '')]),
  component: (value) => (analysis) => {
    const { incident, runs } = analysis;
    const holds = ofStream(({ process }) => [process.component.name])(value)(analysis);
    // A file of several programs that nothing else names has their runs to tell them apart.
    return (record) =>
      incident.processOf(record).component === UNKNOWN
        ? value.occursIn(runs.of(record)?.component.name ?? '')
        : holds(record);
  },
  node: ofStream(({ process }) => (process.node ? [process.node] : [])),
  'audit-id': (value) => (analysis) => {
    const { incident, calls } = analysis;
    const id = toBytes(value.text).slice(0, AUDIT_ID_BYTES);
    const uses = id ? usesOf(incident, id) : [];
    const records = new Set(
      uses.flatMap(({ record }) => (calls.of(record) === NO_CALL ? [] : calls.recordsOf(calls.of(record)))),
    );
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
    const holds = byName(
      incident.clients,
      (client) =>
        client !== 0 && (value.occursIn(incident.clients.textOf(client)) || value.occursIn(clients.nameOf(client))),
    );
    const isOfCall = ofCall(analysis, (call) => holds(calls.client[call]) || value.occursIn(clients.ofCall(call)));
    return (record) => holds(incident.records.client[record]) || isOfCall(record);
  },
  took,
  verb: (value) => ofRequest('verb', (verb) => value.occursIn(verb)),
  resource: (value) => ofRequest('resource', (resource) => value.occursIn(resource)),
  object: (value) =>
    ofRequest('path', (path) => (value.text.startsWith('/') ? path === value.text : value.occursIn(path))),
  '':
    (value) =>
    ({ incident }) =>
    (record) =>
      value.occursIn(toText(incident.textOf(record).text)),
};

export const QUERY_KEYS = Object.keys(KEYS).filter(Boolean);

function matcherOf({ text, isRegex }: Term['values'][number], reject: Value['reject']): Value['occursIn'] {
  const lower = text.toLowerCase();
  if (!isRegex) return (candidate) => candidate.toLowerCase().includes(lower);
  try {
    const pattern = RE2JS.compile(text);
    return (candidate) => pattern.test(candidate);
  } catch (error) {
    return reject((error as Error).message.replace('error parsing regexp: ', 'not RE2 syntax: '));
  }
}

function compileTerm(term: Term): Query {
  const reject = (problem: string): never => {
    throw new QueryError(term, problem);
  };
  if (!Object.hasOwn(KEYS, term.key))
    reject(`"${term.key}" is no key. Quote the term to search for its text, or use ${listed(QUERY_KEYS, 20)}`);
  if (term.key && term.key !== 'took' && term.operator !== ':') reject(`write ${term.key}:VALUE`);
  const choices = term.values.map((value) =>
    KEYS[term.key]({ text: value.text, operator: term.operator, occursIn: matcherOf(value, reject), reject }),
  );
  return (analysis) => {
    const tests = choices.map((choice) => choice(analysis));
    return (record) => tests.some((test) => test(record)) !== term.isNegated;
  };
}

/** Throws a `QueryError` that points at the first bad term. */
export function parseQuery(query: string): Query {
  const order = Object.keys(KEYS);
  const terms = termsOf(query).map((term) => ({ cost: order.indexOf(term.key), query: compileTerm(term) }));
  return (analysis) => {
    const tests = terms.toSorted((a, b) => a.cost - b.cost).map((term) => term.query(analysis));
    return (record) => tests.every((test) => test(record));
  };
}
