// From records to findings: observe → episodes → causes → policy → findings.

import type { Analysis } from '../analysis/analysis';
import { sortedTogether } from '../base/lists';
import { Harm } from '../knowledge/rule';
import { Severity } from '../records/records';
import { endWithCauses, linkCauses } from './causes';
import { Course } from './course';
import { type Doubt, doubtOn, doubtsOf } from './doubts';
import { type Episode, type Finding, isAlarm } from './episode';
import { failedCallEpisodes, leaseEpisodes, webhookEpisodes } from './episodes/calls';
import { deathEpisodes, unfinishedEpisodes } from './episodes/deaths';
import { deprecationEpisodes } from './episodes/deprecations';
import { withLastWords, withUnitsLastWords } from './episodes/last-words';
import { loggedEpisodes } from './episodes/logged';
import { withObjectsJudged } from './episodes/objects';
import { podEpisodes } from './episodes/pods';
import { requestEpisodes } from './episodes/requests';
import { runEpisodes, vanishedEpisodes } from './episodes/runs';
import { heavyListEpisodes, stallEpisodes } from './episodes/stalls';
import { findingsFrom, inOrder, underStart } from './findings';
import { fingerprintsOf } from './fingerprint';
import { notesOf } from './notes';
import { observeAll } from './observe';
import { isOfStartOrStop, NOT_IN_BASELINE, policiesFor } from './policy';
import { type AtSite, siteEpisodes } from './site';

/** Lesser findings past this many are only counted. */
export const MAX_FINDINGS = 200;

/** From the best to the worst. */
export const STATUSES = ['healthy', 'recovered', 'unclear', 'failing'] as const;
export type Status = (typeof STATUSES)[number];

export interface Diagnosis {
  status: Status;
  /** By impact, each root before its consequences. */
  findings: Finding[];
  /** None if something is failing. */
  doubts: Doubt[];
  /** The fingerprints of all errors that were logged, whether they are listed or not. */
  errors: string[];
  course: Course;
}

export interface DiagnosisOptions {
  /** How many findings of other clusters are not listed. */
  omitted?: number;
  /** An error that the baseline's `errors` lack is a warning at least, and is never left out. */
  baseline?: { errors: ReadonlySet<string> | undefined };
  site?: Pick<AtSite, 'matches' | 'isIgnored' | 'ignored'>;
}

/** The finders that need no other episodes. */
const FINDERS = [
  deathEpisodes,
  unfinishedEpisodes,
  runEpisodes,
  heavyListEpisodes,
  webhookEpisodes,
  leaseEpisodes,
  requestEpisodes,
  deprecationEpisodes,
];

function* episodesOf(course: Course, site: DiagnosisOptions['site']): Generator<number, Episode[]> {
  const stalls = stallEpisodes(course);
  yield 1;
  const failed = failedCallEpisodes(course, stalls);
  // A lone call that was slow and failed is reported as failed, and its stall is dropped.
  const lone = failed.filter(({ count, cause }) => count === 1 && cause?.episode.count === 1);
  const echoes = new Set(lone.map(({ cause }) => cause?.episode));
  for (const episode of lone) episode.cause = undefined;
  const measured = [stalls.filter((stall) => !echoes.has(stall)), failed];
  for (const find of FINDERS) {
    yield 1;
    measured.push(find(course));
  }
  const taken = new Set<number>();
  const ofSite = site ? siteEpisodes(course, site.matches, taken) : [];
  const observed = yield* observeAll(course, taken);
  const ofProcesses = observed.filter(({ basis }) => basis !== 'pod');
  const logged = withObjectsJudged(course, withUnitsLastWords(course, yield* loggedEpisodes(course, ofProcesses)));
  const ofPods = yield* podEpisodes(course, observed.find(({ basis }) => basis === 'pod')?.records ?? []);
  const all = withLastWords(course, [...measured, logged, ofPods, vanishedEpisodes(course, logged)].flat());
  // An episode of a site's rule replaces ours on the same records, unless ours is a death.
  const isLeft = ({ kind, records }: Episode): boolean =>
    !records.every((record) => site?.isIgnored(record) ?? false) &&
    (kind === 'deaths' || !records.every((record) => taken.has(record)));
  const left = new Set(all.filter(isLeft));
  for (const episode of left) {
    const named = ofSite.find(({ records }) => taken.has(episode.record) && records.includes(episode.record));
    if (episode.cause && !left.has(episode.cause.episode)) episode.cause = undefined;
    if (named) episode.cause = { episode: named, link: { because: "The site's rule matches its line." } };
  }
  return [...ofSite, ...left];
}

/** The fingerprints of the errors among the findings. With a baseline, those that it never had become warnings. */
function errorsAmong(analysis: Analysis, findings: Finding[], known: ReadonlySet<string> | undefined): string[] {
  const errors = new Set<string>();
  for (const finding of findings) {
    const { observation, record, policy, harm, code } = finding;
    if (!observation || analysis.incident.records.severity[record] < Severity.Error) continue;
    const { fingerprint } = fingerprintsOf(analysis, finding);
    errors.add(fingerprint);
    // Which of its usual errors a start logs is a matter of chance.
    const isRoutine =
      harm === Harm.None || policy.name === 'attempt' || (isOfStartOrStop(policy) && code !== 'unknown-problem');
    if (known && !known.has(fingerprint) && !isAlarm(finding) && !isRoutine)
      Object.assign(finding, { policy: NOT_IN_BASELINE, severity: NOT_IN_BASELINE.severity });
  }
  return [...errors].sort();
}

function withCauses(findings: readonly (Finding | undefined)[]): Set<Finding | undefined> {
  const all = new Set(findings);
  for (const finding of all) all.add(finding?.cause?.finding);
  return all;
}

export function* diagnose(
  analysis: Analysis,
  { omitted = 0, baseline, site }: DiagnosisOptions,
): Generator<number, Diagnosis> {
  const course = new Course(analysis);
  const episodes = yield* episodesOf(course, site);
  yield* linkCauses(course, episodes);
  endWithCauses(episodes);
  const policies = policiesFor(episodes, course);
  yield 1;
  // An orderly stop, or the elections of a start, is reported only if it caused something.
  const isWorthReporting = (episode: Episode): boolean =>
    policies.get(episode)?.severity !== 'info' ||
    !(episode.kind === 'downtime' || (episode.conditions.includes('noQuorum') && episode.count < 4));
  const found = findingsFrom(course, episodes.filter(isWorthReporting), policies);
  const errors = errorsAmong(analysis, found, baseline?.errors);
  const all = inOrder(course, underStart(found));
  const alarms = all.filter(isAlarm);
  const isFailing = alarms.some(({ end }) => !end);
  // The limit must not hide what decides the status or a gate.
  const isUnknown = (alarm: Finding): boolean => !baseline?.errors?.has(fingerprintsOf(analysis, alarm).fingerprint);
  const deciding = [
    ...(baseline && all.length > MAX_FINDINGS ? alarms.filter(isUnknown) : []),
    isFailing ? undefined : all.find((one) => doubtOn(course, one)),
  ];
  const kept = withCauses([...all.slice(0, MAX_FINDINGS), ...deciding]);
  const listed = all.filter((finding) => kept.has(finding));
  const noted = notesOf(analysis, all.length - listed.length + omitted);
  const notes = findingsFrom(course, noted, policiesFor(noted, course));
  const doubts = isFailing ? [] : doubtsOf(course, [...listed, ...notes]);
  return {
    status: isFailing ? 'failing' : doubts.length > 0 ? 'unclear' : alarms.length > 0 ? 'recovered' : 'healthy',
    findings: [...listed, ...notes],
    doubts,
    errors,
    course,
  };
}

/** The stalls that a finding stands for, in order. */
export function stallsOf({ episodes }: Finding): number[] {
  return sortedTogether(episodes.map(({ stalls = [] }) => stalls));
}

/** The records that a finding rests on, with all the records of their calls. */
export function recordsBehind({ calls, stalls, runs }: Analysis, finding: Finding): number[] {
  const { kind, record, records, witness } = finding;
  const main =
    kind === 'stall'
      ? stallsOf(finding).flatMap((stall) => stalls.callsOf(stall).map((call) => calls.record[call]))
      : records;
  const exits = finding.conditions.includes('leaseLost') ? records.map((loss) => runs.of(loss)?.crash ?? -1) : [];
  return [record, witness ?? [], main, exits.filter((exit) => exit >= 0)]
    .flat()
    .flatMap((one) => calls.withItsCall(one));
}
