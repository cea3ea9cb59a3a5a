// Reads a site's rules, lists all rules, and tries their examples.
import { Analysis } from '../../analysis/analysis';
import { parseQuery } from '../../analysis/query/query';
import { QueryError } from '../../base/errors';
import { DEFAULT_SETTINGS } from '../../base/settings';
import type { SiteRules } from '../../base/site-rules';
import { runToEnd } from '../../base/tasks';
import { clip } from '../../base/words';
import { matchesOf } from '../../diagnosis/site';
import { assemble } from '../../incident/assemble';
import { IndexedSource } from '../../incident/indexed-source';
import { sourceOf, toBytes } from '../../input/source';
import { BUILT_IN } from '../../knowledge/knowledge';
import { listOf } from '../../knowledge/rule';
import { type Mistake, parseRuleFile } from '../../knowledge/rule-file';
import { type RuleEntry, SITE_FILE } from '../../knowledge/schema';

export interface SiteFile {
  /** What the user calls it. */
  name: string;
  text: string;
  /** As 2027-06-01, to tell which ignores have expired. */
  today: string;
}

export interface ReadRules {
  /** Undefined if the file has mistakes. */
  site: SiteRules | undefined;
  mistakes: Mistake[];
  /** Examples that fail, and ignores that have expired. The rules are used all the same. */
  warnings: (Mistake & { isExample: boolean })[];
}

export interface ListedRule {
  id: string;
  source: string;
  kind: string;
  headline: string | null;
}

const MAX_FILE_CHARACTERS = 2 ** 20;
const HEADER = 'E0101 00:00:00.000000       1 example.go:1] ';

function mistakeIn(query: string | undefined): string | undefined {
  try {
    parseQuery(query ?? 'a');
    return /(?:^|\s)-?finding:/.test(query ?? '') ? 'a rule cannot name a finding' : undefined;
  } catch (error) {
    if (error instanceof QueryError) return error.message;
    throw error;
  }
}

/** An example is a whole line of a log, or else the message of an error. */
function matchesExample(query: string, example: string): boolean {
  const [source] = [example, HEADER + example]
    .map((line) => new IndexedSource('example', sourceOf(`${line}\n`)))
    .filter((candidate) => {
      while (candidate.step());
      return candidate.index.records.length > 0;
    });
  const analysis = runToEnd(new Analysis(runToEnd(assemble([source], [], undefined)), DEFAULT_SETTINGS).update());
  return runToEnd(matchesOf(analysis, [query])).get(query)?.length !== 0;
}

function failedExamples(entry: RuleEntry, matches: (example: string) => boolean): { key: string; message: string }[] {
  const failed = (key: 'examples' | 'counterexamples', words: string): { key: string; message: string }[] =>
    listOf(entry[key])
      .filter((example) => matches(example) !== (key === 'examples'))
      .map((example) => ({ key, message: `the rule ${entry.id} ${words} "${clip(example, 80)}"` }));
  return [
    ...failed('examples', 'does not match its example'),
    ...failed('counterexamples', 'matches its counterexample'),
  ];
}

/** `triesExamples` costs a little, and only those who edit or list the rules need it. */
export function readRules({ name, text, today }: SiteFile, triesExamples: boolean): ReadRules {
  if (text.length > MAX_FILE_CHARACTERS)
    return { site: undefined, mistakes: [{ line: 1, message: 'a file of rules can have up to 1 MiB' }], warnings: [] };
  const { value, mistakes, lineOf } = parseRuleFile(text, SITE_FILE);
  const [rules, ignores] = [value?.rules ?? [], value?.ignore ?? []];
  const builtIn = new Set(BUILT_IN.files.flatMap((file) => file.rules.map(({ id }) => id)));
  const check = (path: [string, number, string], problem: string | false | undefined): void => {
    if (problem) mistakes.push({ line: lineOf(path), message: `"${path[2]}": ${problem}` });
  };
  rules.forEach(({ id, match, resolvedBy }, i) => {
    const isTaken = builtIn.has(id) || rules.findIndex((other) => other.id === id) < i;
    check(['rules', i, 'id'], isTaken && `expected a name of its own, but another rule is called ${id}`);
    check(['rules', i, 'match'], mistakeIn(match));
    check(['rules', i, 'resolvedBy'], mistakeIn(resolvedBy));
  });
  ignores.forEach(({ match }, i) => check(['ignore', i, 'match'], mistakeIn(match)));
  if (mistakes.length > 0) return { site: undefined, mistakes, warnings: [] };
  const dated = ignores.map(({ match, reason, until = today }) => ({
    match,
    reason,
    expired: until < today ? until : undefined,
  }));
  const warnings: ReadRules['warnings'] = [];
  for (const [i, rule] of triesExamples ? rules.entries() : [])
    for (const { key, message } of failedExamples(rule, (example) => matchesExample(rule.match, example)))
      warnings.push({ line: lineOf(['rules', i, key]), message, isExample: true });
  for (const [i, { expired }] of dated.entries())
    if (expired)
      warnings.push({
        line: lineOf(['ignore', i, 'until']),
        message: `this ignore expired on ${expired}`,
        isExample: false,
      });
  return { site: { source: name, rules, ignores: dated }, mistakes, warnings };
}

/** The built-in examples that fail. A rule must win its examples against all the others. */
export function tryBuiltIn(): string[] {
  const { files, messages, failures } = BUILT_IN;
  const winnersOf = (example: string): (string | undefined)[] => {
    const text = toBytes(example);
    const { reason, action, peer } = failures.failureOf(failures.signatureOf(text).signature);
    return [messages.all[messages.indexOf(text, true)], reason, action, peer].map((rule) => rule?.id);
  };
  return files.flatMap(({ source, rules }) =>
    rules
      .flatMap((entry) => failedExamples(entry, (example) => winnersOf(example).includes(entry.id)))
      .map(({ message }) => `${source}: ${message}`),
  );
}

/** The site's come first, as they do when a log is judged. */
export function listRules(site: SiteRules | undefined): ListedRule[] {
  const files: readonly { source: string; rules: RuleEntry[] }[] = [...(site ? [site] : []), ...BUILT_IN.files];
  return files.flatMap(({ source, rules }) =>
    rules.map((entry) => ({
      id: entry.id,
      source,
      kind: ['message', 'reason', 'action', 'peer'].find((key) => key in entry) ?? 'query',
      headline: entry.headline ?? null,
    })),
  );
}
