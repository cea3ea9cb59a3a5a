// From observations to findings: first what was broken, then why, then how much it matters.

import type { Analysis } from '../analysis/analysis';
import { NO_CALL } from '../analysis/calls/calls';
import { united, USUAL_GAP_MS } from '../analysis/spells';
import { descendingBy, groupBy, largest } from '../base/lists';
import { DAY_MS } from '../base/time';
import { IN_START } from '../components/failures/links';
import { Harm } from '../components/failures/terms';
import { endWithCauses, linkCauses } from './causes';
import { Course } from './course';
import { notesOf } from './notes';
import { observationsOf } from './observations';
import {
  Breadth,
  lastTimeOf,
  lengthMsOf,
  startOf,
  worstOf,
  type Finding,
  type Outcome,
  type SeverityRule,
} from './outcome';
import { failedCallOutcomes, leaseOutcomes, webhookOutcomes } from './outcomes/calls';
import { withLastWords } from './outcomes/last-words';
import { loggedOutcomes } from './outcomes/logged';
import { podOutcomes } from './outcomes/pods';
import { requestOutcomes } from './outcomes/requests';
import { runOutcomes, vanishedOutcomes } from './outcomes/runs';
import { heavyListOutcomes, stallOutcomes } from './outcomes/stalls';
import { HARM, rulesFor } from './policy';
import { endlessWaitsOf, LEAST_WAIT_MS } from './waits';

/** Lesser findings past this many are only counted. */
export const MAX_FINDINGS = 200;

export type Status = 'failing' | 'recovered' | 'healthy';

export interface Diagnosis {
  status: Status;
  /** By impact, each root before its consequences. */
  findings: Finding[];
  course: Course;
}

function* outcomesOf(course: Course): Generator<number, Outcome[]> {
  const stalls = stallOutcomes(course);
  yield 1;
  const failed = failedCallOutcomes(course, stalls);
  // A lone call that was slow and failed is told once.
  const lone = new Set(failed.filter(({ count, cause }) => count === 1 && cause?.outcome.count === 1));
  const echoes = new Set(Array.from(lone, ({ cause }) => cause?.outcome));
  for (const outcome of lone) outcome.cause = undefined;
  const measured = [stalls.filter((own) => !echoes.has(own)), failed];
  for (const find of [runOutcomes, heavyListOutcomes, webhookOutcomes, leaseOutcomes, requestOutcomes]) {
    yield 1;
    measured.push(find(course));
  }
  const observations = yield* observationsOf(course.analysis);
  const logged = yield* loggedOutcomes(
    course,
    observations.filter(({ focus }) => focus !== 'pod'),
  );
  const waits = (yield* loggedOutcomes(course, endlessWaitsOf(course))).filter(
    (own) => !own.end && lengthMsOf(own) >= LEAST_WAIT_MS,
  );
  const ofPods = yield* podOutcomes(course, observations.find(({ focus }) => focus === 'pod')?.records ?? []);
  return withLastWords(course, [...measured, logged, waits, ofPods, vanishedOutcomes(course, logged)].flat());
}

/** The one ranking: what stopped the user's command, then what goes on, then the last boot and day, then breadth, then length. */
function byImpact(course: Course): (a: Omit<Finding, 'cause'>, b: Omit<Finding, 'cause'>) => number {
  return descendingBy<Omit<Finding, 'cause'>>(
    ({ severity }) => severity !== 'info',
    ({ breadth }) => breadth === Breadth.Command,
    ({ end }) => end === undefined,
    (own) => course.bootAt(lastTimeOf(own)),
    (own) => !(course.endOf(own.processes[0]) - lastTimeOf(own) > DAY_MS),
    ({ breadth }) => breadth,
    ({ harm }) => harm,
    // A death says more than the lines before it, and a stall more than the sum of the lesser ones.
    ({ topic }) => topic.kind === 'deaths',
    ({ topic }) => topic.kind !== 'stalls' && topic.kind !== 'idlePod',
    lengthMsOf,
    ({ count }) => count,
  );
}

/** Outcomes that share a key, a boot and a cause, and that are judged alike, are one finding. */
function findingsFrom(course: Course, outcomes: readonly Outcome[], rules: Map<Outcome, SeverityRule>): Finding[] {
  const judged = (outcome: Outcome): Omit<Finding, 'cause'> => {
    const rule = rules.get(outcome) ?? HARM;
    return { ...outcome, parts: [outcome], rule, severity: rule.severity };
  };
  const isAlarm = (outcome: Outcome): boolean => rules.get(outcome)?.severity !== 'info';
  const places = new Map(outcomes.map((outcome, i) => [outcome, i]));
  // Info outcomes that can be merged drop their causes, since different causes would keep them apart.
  const causeOf = (outcome: Outcome): Outcome['cause'] =>
    outcome.cause && isAlarm(outcome.cause.outcome) && (isAlarm(outcome) || !outcome.key) ? outcome.cause : undefined;
  const keyOf = (outcome: Outcome | undefined): string => {
    if (!outcome?.key) return String(outcome && places.get(outcome));
    const standing = outcome.topic.kind === 'logged' && outcome.topic.focus === 'pod' && !outcome.end;
    return isAlarm(outcome)
      ? `${outcome.key} ${standing} ${course.bootAt(startOf(outcome))} < ${keyOf(causeOf(outcome)?.outcome)}`
      : outcome.key;
  };
  const findings = new Map<string, Finding>();
  for (const group of groupBy(outcomes, keyOf)) {
    const ranked = group.map(judged).sort(byImpact(course));
    const parts = ranked.map((own) => own.parts[0]);
    const severity = worstOf(ranked.map((own) => own.severity));
    findings.set(keyOf(group[0]), {
      ...ranked[0],
      parts,
      severity,
      rule: (ranked.find((own) => own.severity === severity) ?? ranked[0]).rule,
      records:
        parts.length > 1
          ? Array.from(Uint32Array.from(parts.flatMap(({ records }) => records)).sort())
          : parts[0].records,
      count: parts.reduce((sum, { count }) => sum + count, 0),
      spells:
        parts.length > 1
          ? united(
              parts.flatMap(({ spells }) => spells),
              USUAL_GAP_MS,
            )
          : parts[0].spells,
      end: parts[0].end && largest(parts, 1, (own) => lastTimeOf(own) || 0)[0].end,
      processes: [...new Set(parts.flatMap(({ processes }) => processes))],
      cause: undefined,
    });
  }
  for (const finding of findings.values()) {
    const cause = causeOf(finding.parts[0]);
    const parent = cause && findings.get(keyOf(cause.outcome));
    if (parent) finding.cause = { finding: parent, link: cause.link };
  }
  return [...findings.values()];
}

/** A start leaves many info findings. They get one parent, so that a report shows them in one line. */
function underStart(findings: Finding[]): Finding[] {
  const remarks = findings.filter(({ rule, cause }) => rule.name === 'part-of-a-start' && !cause);
  if (remarks.length < 2) return findings;
  const [first] = largest(remarks, 1, (own) => -startOf(own));
  const start: Finding = {
    ...first,
    code: 'start-up-noise',
    topic: { kind: 'start' },
    about: undefined,
    count: remarks.length,
    harm: Harm.None,
    end: { by: 'silence' },
    troubles: [],
    parts: [],
  };
  for (const remark of remarks) remark.cause = { finding: start, link: IN_START };
  return [...findings, start];
}

/** Puts each root before its consequences. A finding ranks as high as the worst that came of it. */
function inOrder(course: Course, findings: Finding[]): Finding[] {
  const children = new Map<Finding | undefined, Set<Finding>>();
  for (const first of findings.sort(byImpact(course)))
    for (let own: Finding | undefined = first; own; own = own.cause?.finding)
      children.set(own.cause?.finding, (children.get(own.cause?.finding) ?? new Set<Finding>()).add(own));
  const below = (parent?: Finding): Finding[] =>
    [...(children.get(parent) ?? [])].flatMap((own) => [own, ...below(own)]);
  return below();
}

export function* diagnose(analysis: Analysis, omitted: number): Generator<number, Diagnosis> {
  const course = new Course(analysis);
  const outcomes = yield* outcomesOf(course);
  yield* linkCauses(course, outcomes);
  endWithCauses(outcomes);
  const rules = rulesFor(outcomes, course);
  yield 1;
  // An orderly stop, and the elections of a start, are worth a word only if something came of them.
  const isWorthTelling = (outcome: Outcome): boolean =>
    rules.get(outcome)?.severity !== 'info' ||
    !(outcome.topic.kind === 'downtime' || (outcome.troubles.includes('noQuorum') && outcome.count < 4));
  const all = inOrder(course, underStart(findingsFrom(course, outcomes.filter(isWorthTelling), rules)));
  const alarms = all.filter(({ severity }) => severity !== 'info');
  const notes = notesOf(analysis, Math.max(0, all.length - MAX_FINDINGS) + omitted);
  return {
    status: alarms.length === 0 ? 'healthy' : alarms.some(({ end }) => !end) ? 'failing' : 'recovered',
    findings: [...all.slice(0, MAX_FINDINGS), ...findingsFrom(course, notes, rulesFor(notes, course))],
    course,
  };
}

/** The records that a finding rests on, with all the records of their calls. */
export function recordsBehind({ calls, stalls, runs }: Analysis, { topic, record, records }: Finding): number[] {
  const own =
    topic.kind === 'stalls'
      ? topic.stalls.flatMap((stall) => stalls.callsOf(stall).map((call) => calls.record[call]))
      : records;
  const exits = topic.kind === 'lease' ? topic.lease.losses.map((loss) => runs.of(loss)?.crash ?? -1) : [];
  return [record, ...own, ...exits.filter((exit) => exit >= 0)].flatMap((one) =>
    calls.of(one) === NO_CALL ? one : calls.recordsOf(calls.of(one)),
  );
}

/** The finding and all that came of it. */
export function familyOf<T extends Finding>(findings: readonly T[], head: Finding): T[] {
  const descends = (own: Finding | undefined): boolean =>
    own !== undefined && (own.parts === head.parts || descends(own.cause?.finding));
  return findings.filter(descends);
}
