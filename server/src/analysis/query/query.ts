// What each term of a query asks of a record.
import { RE2JS } from 're2js';
import { toBytes, toText } from '../../input/source';
import { AUDIT_ID_BYTES, auditHashOf } from '../../klog/audit-id';
import { durationOf } from '../../klog/duration';
import type { Names } from '../../klog/names';
import { Kind, SEVERITY_NAMES } from '../../klog/records';
import type { Analysis } from '../analysis';
import { NO_CALL } from '../calls/calls';
import { detailsOfRecord } from '../calls/details';
import { usesOf } from '../calls/related';
import { CAUSE_NAMES, Failure } from '../knowledge/terms';
import { Flag } from '../log/columns';
import { SLOW_MS } from '../log/marker';
import { listed } from '../words';
import { MOMENT_HELP, momentOf } from './moment';
import { QueryError, type Term, termsOf } from './syntax';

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
  return ({ log, calls }) =>
    (record) => {
      const call = calls.of(record);
      if (call === NO_CALL && log.records.kind[record] === Kind.Message) return false;
      const { request } = detailsOfRecord(log, call === NO_CALL ? record : calls.record[call]);
      return request !== undefined && holds(toText(request[part]));
    };
}

function moment(isAfter: boolean): Key {
  return (value) => {
    if (momentOf(value.text, [0, 0]) === undefined) value.reject(MOMENT_HELP);
    return ({ span, log }) => {
      const time = momentOf(value.text, span) ?? 0;
      return (record) => log.records.time[record] >= time === isAfter;
    };
  };
}

const isOfKind =
  (kind: Kind): Query =>
  ({ log }) =>
  (record) =>
    log.records.kind[record] === kind;

const CLASSES: Record<string, Query> = {
  noise: (analysis) => (record) => analysis.isNoise(record),
  trace: isOfKind(Kind.Trace),
  access: isOfKind(Kind.Access),
  audit: isOfKind(Kind.Audit),
  slow: (analysis) => ofCall(analysis, (call) => analysis.calls.isSlow(call)),
  failed: (analysis) => ofCall(analysis, (call) => analysis.calls.failure[call] !== Failure.None),
  problem: (analysis) => {
    const problems = new Set(analysis.runs.problems.flat());
    const isOfCall = ofCall(analysis, (call) => (analysis.levelOf(call) ?? 'info') !== 'info');
    return (record) => problems.has(record) || analysis.log.records.kind[record] === Kind.Dump || isOfCall(record);
  },
};

const took: Key = (value) => {
  const limit = /^(?:[\d.]+(?:ms|s|m|h|us|µs))+$/.test(value.text) ? durationOf(toBytes(value.text)) : NaN;
  if (Number.isNaN(limit) || value.operator === ':')
    value.reject('compare with a duration, as in took>=1s or took<750ms');
  const isOver = value.operator.startsWith('>');
  return ({ log }) =>
    (record) => {
      const { evidence, records } = log;
      if (records.kind[record] === Kind.Message) return false;
      const row = evidence.rowOf(record);
      // A request with no evidence was quick, or was a stream, whose length is no latency.
      if (row < 0 && isOver && limit >= SLOW_MS) return false;
      const details = row < 0 ? detailsOfRecord(log, record) : undefined;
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
    return ({ log }) =>
      (record) =>
        log.records.severity[record] === severity;
  },
  status: (value) => {
    const pattern = /^[1-5][\dx]{2}$/.test(value.text)
      ? new RegExp(value.text.replaceAll('x', '.'))
      : value.reject('write a status as 429 or 5xx');
    return ({ log }) =>
      (record) =>
        pattern.test(String(log.records.status[record]));
  },
  source:
    (value) =>
    ({ log }) => {
      const holds = byName(log.sites, (site) => value.occursIn(log.sites.textOf(site)));
      return (record) => holds(log.records.site[record]);
    },
  from:
    (value) =>
    ({ log }) => {
      const holds = byName(log.processes, (process) =>
        value.occursIn(log.processes.textOf(process).replace(/^.*\t/, '')),
      );
      return (record) => holds(log.records.process[record]) || value.occursIn(log.partOf(record).label);
    },
  'audit-id': (value) => (analysis) => {
    const { log, calls } = analysis;
    const id = toBytes(value.text).slice(0, AUDIT_ID_BYTES);
    const uses = id ? usesOf(log, id) : [];
    const records = new Set(
      uses.flatMap(({ record }) => (calls.of(record) === NO_CALL ? [] : calls.recordsOf(calls.of(record)))),
    );
    const hash = uses.length > 0 ? auditHashOf(id) : NaN;
    return (record) =>
      records.has(record) || (log.records.auditHash[record] === hash && log.textOf(record).text.includes(id));
  },
  is: (value) => CLASSES[oneOf(value, Object.keys(CLASSES))],
  cause: (value) => {
    const cause = CAUSE_NAMES.indexOf(oneOf(value, CAUSE_NAMES));
    return (analysis) =>
      ofCall(analysis, (call) => analysis.calls.isSlow(call) && analysis.calls.cause[call] === cause);
  },
  client: (value) => (analysis) => {
    const { log, clients, calls } = analysis;
    const holds = byName(
      log.clients,
      (client) =>
        client !== 0 && (value.occursIn(log.clients.textOf(client)) || value.occursIn(clients.nameOf(client))),
    );
    const isOfCall = ofCall(analysis, (call) => holds(calls.client[call]) || value.occursIn(clients.ofCall(call)));
    return (record) => holds(log.records.client[record]) || isOfCall(record);
  },
  took,
  verb: (value) => ofRequest('verb', (verb) => value.occursIn(verb)),
  resource: (value) => ofRequest('resource', (resource) => value.occursIn(resource)),
  object: (value) =>
    ofRequest('path', (path) => (value.text.startsWith('/') ? path === value.text : value.occursIn(path))),
  '':
    (value) =>
    ({ log }) =>
    (record) =>
      value.occursIn(toText(log.textOf(record).text)),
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
