// Cuts a query into terms.
import { QueryError } from '../../base/errors';
import { escapeRegExp } from '../../input/source';

export interface Term {
  /** As it was typed, and where. */
  text: string;
  at: number;
  isNegated: boolean;
  /** Empty for free text and for a regular expression. */
  key: string;
  operator: string;
  values: { text: string; isRegex: boolean }[];
}

const MAX_QUERY_LENGTH = 2000;

const START = /(-(?=\S))?(?:(\.?[A-Za-z][\w./-]*)(:(?!\/\/)|[<>]=?|=(?=[^\s,])))?/y;
/** One of our own keys is also known with spaces or a spare sign around its operator: `took >= 1s`, `took:>1s`. */
const LOOSE_START = /(-)?([a-z-]+)\s*(?::\s*(?=[<>]))?(:(?!\/\/)|[<>]=?|=(?=\s*[^\s,]))=?\s*/y;
const WORD = /(OR|AND|NOT|\|\|?|&&)(?=\s|$)/y;
/** A path such as /api/v1/pods is text: a regular expression ends where its value ends. */
const VALUE = /"((?:[^"\\]|\\.)*)"|\/((?:[^/\\]|\\.)+)\/(?=[\s,]|$)|([^\s,"][^\s,]*)/y;

function termAt(query: string, at: number, ownKeys: readonly string[]): Term {
  START.lastIndex = LOOSE_START.lastIndex = at;
  const loose = LOOSE_START.exec(query);
  const [start = '', minus, key = '', operator = ''] =
    (loose && ownKeys.includes(loose[2]) ? loose : START.exec(query)) ?? [];
  const values: Term['values'] = [];
  let end = at + start.length;
  do {
    VALUE.lastIndex = end += values.length > 0 ? 1 : 0;
    const found: (string | undefined)[] | null = VALUE.exec(query);
    const typed = { text: query.slice(at, end) + query.slice(end).split(/\s/)[0], at };
    // What only looks like a key with no value, such as `Error:`, is free text.
    if (!found && values.length === 0 && key && !/^[a-z-]+[:<>]/.test(key + operator)) {
      const text = typed.text.slice(minus ? 1 : 0);
      return { ...typed, isNegated: Boolean(minus), key: '', operator: '', values: [{ text, isRegex: false }] };
    }
    if (!found) throw new QueryError(typed, query[end] === '"' ? 'the quote is not closed' : 'a value is missing');
    const [, inQuotes, pattern, bare = ''] = found;
    values.push({ text: inQuotes?.replace(/\\(["\\])/g, '$1') ?? pattern ?? bare, isRegex: pattern !== undefined });
    end = VALUE.lastIndex;
  } while (query[end] === ',');
  return { text: query.slice(at, end), at, isNegated: Boolean(minus), key, operator, values };
}

/** All clauses must hold, and one holds if any of its terms does. */
export function clausesOf(query: string, ownKeys: readonly string[]): Term[][] {
  if (query.length > MAX_QUERY_LENGTH)
    throw new QueryError({ text: query, at: 0 }, `a query can have ${MAX_QUERY_LENGTH} characters at most`);
  const clauses: Term[][] = [];
  let words: Pick<Term, 'text' | 'at'>[] = [];
  const isOr = ({ text }: Pick<Term, 'text'>): boolean => /^(?:OR|\|)/.test(text);
  const stray = (word: Pick<Term, 'text' | 'at'>): QueryError =>
    new QueryError(word, 'it must stand between terms. Quote it to search for its text');
  for (let at = 0; at < query.length;) {
    WORD.lastIndex = at;
    const word = WORD.exec(query)?.[0];
    if (word) words.push({ text: word, at });
    if (word || /\s/.test(query[at])) {
      at += word?.length ?? 1;
      continue;
    }
    const term = termAt(query, at, ownKeys);
    at += term.text.length;
    if (words.some(({ text }) => text === 'NOT')) term.isNegated = !term.isNegated;
    const or = words.find(isOr);
    if (!or) clauses.push([term]);
    else if (!clauses.at(-1)?.push(term)) throw stray(or);
    words = [];
  }
  if (words.length > 0) throw stray(words[0]);
  const bracketed = clauses.find((clause) => clause.length > 1 && clause[0].text.startsWith('('));
  if (bracketed) throw new QueryError(bracketed[0], 'leave the brackets out: OR joins the terms next to it');
  return clauses;
}

/** A value as it must be typed in a query. */
export function quoted(value: string): string {
  return /^[\w.-][\w./:@-]*$/.test(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`;
}

/** A value that matches this text and no longer one. */
export function exactly(value: string): string {
  return `/^${escapeRegExp(value).replaceAll('/', '\\/')}$/`;
}
