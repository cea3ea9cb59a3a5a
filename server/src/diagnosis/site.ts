// Applies a site's rules: which records they ignore, and which episodes they create.

import type { Analysis } from '../analysis/analysis';
import { analysisLike } from '../analysis/excerpts';
import { candidatesOf, needlesOf } from '../analysis/query/prefilter';
import { parseQuery, type Test } from '../analysis/query/query';
import { QueryError } from '../base/errors';
import { groupBy, lastOf } from '../base/lists';
import type { SiteRules } from '../base/site-rules';
import { mutedIn } from '../incident/excerpt';
import { compileRule } from '../knowledge/rule';
import { Severity } from '../records/records';
import type { Course } from './course';
import { endOf } from './ends';
import { Breadth, type End, type Episode, HARM_BY_LEVEL, newEpisode } from './episode';

export interface Ignored {
  match: string;
  reason: string;
  /** How many warnings, errors and records of slow or failed calls it took out of the judgement. */
  records: number;
  /** Its last day, if that has passed. It then ignores nothing. */
  expired: string | null;
}

const RECORDS_PER_STEP = 4096;

/** A rule is for all logs, so a key that this one lacks is no mistake. */
function testOf(analysis: Analysis, query: string): Test {
  try {
    return parseQuery(query)(analysis, () => 'a rule cannot name a finding');
  } catch (error) {
    if (error instanceof QueryError) return () => false;
    throw error;
  }
}

/** By query: the records that it matches, in order. */
export function* matchesOf(analysis: Analysis, queries: readonly string[]): Generator<number, Map<string, number[]>> {
  const { incident } = analysis;
  const distinct = [...new Set(queries)].map((query) => ({ query, needles: needlesOf(query) }));
  const all = distinct.flatMap(({ needles = [] }) => needles);
  const candidates = yield* candidatesOf(incident, all);
  const matches = new Map<string, number[]>();
  for (const { query, needles } of distinct) {
    const test = testOf(analysis, query);
    const few =
      needles && Uint32Array.from(new Set(needles.flatMap((needle) => candidates[all.indexOf(needle)]))).sort();
    const found: number[] = [];
    for (let i = 0, count = few?.length ?? incident.records.length; i < count; i++) {
      if (i % RECORDS_PER_STEP === 0) yield i / count;
      if (test(few ? few[i] : i)) found.push(few ? few[i] : i);
    }
    matches.set(query, found);
  }
  return matches;
}

export interface AtSite {
  /** The analysis with ignored records muted. Record numbers stay the same. */
  analysis: Analysis;
  ignored: Ignored[];
  /** The site's file, if one of its rules or ignores matched. */
  rulesFile: string | null;
  isIgnored: (record: number) => boolean;
  /** By query of a rule: the records that it matches and that are not ignored. */
  matches: Map<string, number[]>;
}

export function* atSite(whole: Analysis): Generator<number, AtSite> {
  const { incident, calls, settings } = whole;
  const { rules = [], ignores = [] }: Partial<SiteRules> = settings.site ?? {};
  const ofRules = rules.flatMap(({ match, resolvedBy }) => [match, resolvedBy ?? []].flat());
  const ofIgnores = ignores.flatMap(({ match, expired }) => (expired ? [] : match));
  const matches = yield* matchesOf(whole, [...ofRules, ...ofIgnores]);
  const named = new Set(rules.flatMap(({ match }) => matches.get(match) ?? []));
  const { severity, status } = incident.records;
  const counts = (record: number): boolean =>
    severity[record] !== Severity.Info ||
    status[record] >= 400 ||
    named.has(record) ||
    incident.failures.rowOf(record) >= 0 ||
    incident.evidence.rowOf(record) >= 0;
  const muted = new Set<number>();
  const ignored = ignores.map(({ match, reason, expired }): Ignored => {
    const before = muted.size;
    for (const record of expired ? [] : (matches.get(match) ?? []).filter(counts))
      for (const one of calls.withItsCall(record)) muted.add(one);
    return { match, reason, records: muted.size - before, expired: expired ?? null };
  });
  const isIgnored = (record: number): boolean => muted.has(record);
  return {
    analysis: muted.size > 0 ? yield* analysisLike(whole, mutedIn(incident, muted)) : whole,
    ignored,
    rulesFile: settings.site && named.size + muted.size > 0 ? settings.site.source : null,
    isIgnored,
    matches: new Map(
      ofRules.map((query) => [query, (matches.get(query) ?? []).filter((record) => !isIgnored(record))]),
    ),
  };
}

/** A record belongs to the first rule that matches it. `taken` gains the records of all. */
export function siteEpisodes(course: Course, matches: AtSite['matches'], taken: Set<number>): Episode[] {
  const { incident, settings } = course.analysis;
  const { rules = [], source = '' }: Partial<SiteRules> = settings.site ?? {};
  return rules.flatMap((entry): Episode[] => {
    const successes = new Set(matches.get(entry.resolvedBy ?? ''));
    const records = (matches.get(entry.match) ?? []).filter((record) => !taken.has(record) && !successes.has(record));
    for (const record of records) taken.add(record);
    const harm = HARM_BY_LEVEL[entry.severity];
    const rule = compileRule(entry, { source });
    const endIn = (ofProcess: number[]): End | undefined => {
      if (!entry.resolvedBy) return endOf(course, { records: ofProcess });
      const last = lastOf(ofProcess);
      const record = [...successes].find((one) => one > last && incident.processOf(one) === incident.processOf(last));
      return record === undefined ? undefined : { by: 'success', record };
    };
    return groupBy(records, (record) => incident.processOf(record)).map((ofProcess) => {
      const failure = incident.failureOf(ofProcess[0]);
      return newEpisode(incident, 'site', ofProcess, {
        about: entry.id,
        key: `site ${entry.id}`,
        observation: { basis: 'site', rule, failure, key: entry.id, harm, conditions: [] },
        breadth: entry.severity === 'error' ? Breadth.Cluster : Breadth.Workload,
        harm,
        end: endIn(ofProcess),
        isExplained: true,
      });
    });
  });
}
