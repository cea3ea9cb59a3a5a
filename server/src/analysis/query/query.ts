// Turns the text of a query into a test of records.
import type * as Re2 from 're2js';
import { QueryError } from '../../base/errors';
import { listed } from '../../base/words';
import { sampleOf, valueOf } from './fields';
import { KEYS, ofField, type Query, type Test, type Value } from './keys';
import { clausesOf, type Term } from './syntax';

export const QUERY_KEYS = Object.keys(KEYS).filter(Boolean);
const COMPARABLE = ['took', 'status'];

function valueOfTerm(term: Term, { text, isRegex }: Term['values'][number]): Value {
  const reject = (problem: string): never => {
    throw new QueryError(term, problem);
  };
  const common = { text, isRegex, operator: term.operator === '=' ? ':' : term.operator, reject };
  const lower = text.toLowerCase();
  const is = (searched: string): boolean => searched.toLowerCase() === lower;
  if (!isRegex) return { ...common, occursIn: (searched) => searched.toLowerCase().includes(lower), is };
  try {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few queries have a pattern, and every report loads this module.
    const pattern = (require('re2js') as typeof Re2).RE2JS.compile(text);
    return { ...common, occursIn: (searched) => pattern.test(searched), is: (searched) => pattern.test(searched) };
  } catch (error) {
    return reject((error as Error).message.replace('error parsing regexp: ', 'not RE2 syntax: '));
  }
}

function anyOf(queries: Query[]): Query {
  return (analysis, recordsOf) => {
    const tests = queries.map((query) => query(analysis, recordsOf));
    return tests.length === 1 ? tests[0] : (record): boolean => tests.some((test) => test(record));
  };
}

/** A key that is not ours must be one that the log has, so that a typing mistake does not pass for an empty result. */
function ofForeignKey(term: Term, values: Value[], asText: Query): Query {
  const field = anyOf(values.map((value) => ofField(term.key.replace(/^\./, ''), value)));
  return (analysis, recordsOf) => {
    const { incident } = analysis;
    if (sampleOf(incident).some((record) => valueOf(incident, record, term.key) !== undefined))
      return field(analysis, recordsOf);
    // It may be a key too rare for the sample, or text such as dispatcher.go:225.
    if (!/^[a-z-]+$/.test(term.key)) return anyOf([field, asText])(analysis, recordsOf);
    return values[0].reject(
      `"${term.key}" is no key, and was not seen in this log. Quote the term to search for its text, or use ${listed(QUERY_KEYS, 30)}`,
    );
  };
}

function compileTerm(term: Term, after: string | undefined): Query {
  const { key, operator } = term;
  const values = term.values.map((value) => ({ ...valueOfTerm(term, value), after }));
  const asText = KEYS[''](valueOfTerm(term, { text: term.text.replace(/^-/, ''), isRegex: false }));
  const byKey = (): Query => anyOf(values.map(KEYS[key]));
  if (key && operator !== ':' && operator !== '=' && !COMPARABLE.includes(key))
    return /^[a-z-]+$/.test(key) ? values[0].reject(`write ${key}:VALUE, or quote the term`) : asText;
  if (!Object.hasOwn(KEYS, key))
    return operator === '='
      ? anyOf([asText, ...values.map((value) => ofField(key, value))])
      : ofForeignKey(term, values, asText);
  if (operator !== '=' || key === 'took') return byKey();
  // With an equals sign it may also be a piece of a line, as `status=Running` is.
  try {
    return anyOf([byKey(), asText]);
  } catch {
    return asText;
  }
}

function not(query: Query): Query {
  return (analysis, recordsOf) => {
    const test = query(analysis, recordsOf);
    return (record) => !test(record);
  };
}

/** Throws a `QueryError` that points at the first bad term. So does its result, for a key that the log lacks. */
export function parseQuery(query: string): Query {
  const order = Object.keys(KEYS);
  const costOf = ({ key }: Term): number => (order.includes(key) ? order.indexOf(key) : order.length);
  const terms = clausesOf(query, QUERY_KEYS);
  const after = terms.find(([{ key, isNegated }, other]) => key === 'after' && !isNegated && !other)?.[0].values[0]
    .text;
  const queryOf = (term: Term): Query => (term.isNegated ? not(compileTerm(term, after)) : compileTerm(term, after));
  const clauses = terms
    .map((clause) => ({ cost: Math.max(...clause.map(costOf)), query: anyOf(clause.map(queryOf)) }))
    .sort((a, b) => a.cost - b.cost);
  return (analysis, recordsOf): Test => {
    const tests = clauses.map((clause) => clause.query(analysis, recordsOf));
    return (record) => tests.every((test) => test(record));
  };
}

export type { Test };
