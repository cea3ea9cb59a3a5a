// Cuts a query into terms.
import { clip } from '../../base/words';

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

export class QueryError extends Error {
  constructor(
    readonly term: Pick<Term, 'text' | 'at'>,
    problem: string,
  ) {
    super(`"${clip(term.text, 60)}" at column ${term.at + 1}: ${problem}`);
  }
}

const START = /(-(?=\S))?(?:([a-z][a-z-]*)(:(?!\/\/)|[<>]=?))?/y;
/** A path such as /api/v1/pods is text: a regular expression ends where its value ends. */
const VALUE = /"((?:[^"\\]|\\.)*)"|\/((?:[^/\\]|\\.)+)\/(?=[\s,]|$)|([^\s,"][^\s,]*)/y;

export function termsOf(query: string): Term[] {
  if (query.length > MAX_QUERY_LENGTH)
    throw new QueryError({ text: query, at: 0 }, `a query can have ${MAX_QUERY_LENGTH} characters at most`);
  const terms: Term[] = [];
  for (let at = 0; at < query.length;) {
    if (/\s/.test(query[at])) {
      at++;
      continue;
    }
    START.lastIndex = at;
    const [start = '', minus, key = '', operator = ''] = START.exec(query) ?? [];
    const values: Term['values'] = [];
    let end = at + start.length;
    do {
      VALUE.lastIndex = end += values.length > 0 ? 1 : 0;
      const found: (string | undefined)[] | null = VALUE.exec(query);
      const typed = { text: query.slice(at, end) + query.slice(end).split(/\s/)[0], at };
      if (!found) throw new QueryError(typed, query[end] === '"' ? 'the quote is not closed' : 'a value is missing');
      values.push({
        text: found[1]?.replace(/\\(["\\])/g, '$1') ?? found[2] ?? found[3] ?? '',
        isRegex: found[2] !== undefined,
      });
      end = VALUE.lastIndex;
    } while (query[end] === ',');
    terms.push({ text: query.slice(at, end), at, isNegated: Boolean(minus), key, operator, values });
    at = end;
  }
  return terms;
}

/** A value as it must be typed in a query. */
export function quoted(value: string): string {
  return /^[\w.-][\w./:-]*$/.test(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`;
}
