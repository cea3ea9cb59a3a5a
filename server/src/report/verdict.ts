// Puts the findings into words, and says in one sentence or two what matters most.

import type { Analysis } from '../analysis/analysis';
import type { Episode } from '../analysis/episodes/episodes';
import { type Finding, type Topics, worstOf } from '../analysis/findings/finding';
import { findingsOf } from '../analysis/findings/findings';
import { nameOfRun } from '../analysis/runs/summary';
import { groupBy, rowsWith } from '../base/lists';
import { runToEnd } from '../base/tasks';
import { clip, counted, duration, figure } from '../base/words';
import { APISERVER } from '../components/apiserver/component';
import { Harm } from '../components/failures/terms';
import type { Level } from '../components/terms';
import { Severity } from '../records/records';
import { episodeWords } from './wording/episodes';
import { cutWords, repeatedWords, skippedFileWords, skippedTextWords, zoneAssumedWords } from './wording/reading';
import { gistOf } from './wording/reasons';
import {
  evictionWords,
  failedCallWords,
  refusedWords,
  throttledWords,
  unauthenticatedWords,
  writeFightWords,
} from './wording/requests';
import {
  deathWords,
  downtimeWords,
  leaseWords,
  restartWords,
  stopWords,
  tracesOffWords,
  unsyncedWords,
  vanishedWords,
} from './wording/runs';
import { heavyListWords, stallWords, stallsWords } from './wording/stalls';
import { webhookWords } from './wording/webhooks';
import { type Lead, MAX_LEADS, type Wording, type Words } from './wording/words';

const MAX_VERDICT = 360;
const NOTABLE_MS = 5000;
const MANY_ERRORS = 10;

const WORDINGS: { [Kind in keyof Topics]: Wording<Kind> } = {
  episodes: episodeWords,
  stall: stallWords,
  stalls: stallsWords,
  failedCalls: failedCallWords,
  heavyLists: heavyListWords,
  throttled: throttledWords,
  evictions: evictionWords,
  refused: refusedWords,
  unauthenticated: unauthenticatedWords,
  writeFight: writeFightWords,
  webhook: webhookWords,
  lease: leaseWords,
  deaths: deathWords,
  restarts: restartWords,
  stops: stopWords,
  vanished: vanishedWords,
  downtime: downtimeWords,
  unsynced: unsyncedWords,
  tracesOff: tracesOffWords,
  skippedText: skippedTextWords,
  skippedFile: skippedFileWords,
  repeated: repeatedWords,
  zoneAssumed: zoneAssumedWords,
  cut: cutWords,
};

export interface WordedFinding extends Finding, Words {
  /** Its place in the list, from 1, and that of its cause. */
  id: number;
  causedBy: number | null;
}

export interface Verdict {
  text: string;
  /** The id of the finding that it tells of. */
  leading: number | null;
  severity: Level;
  /** By impact, each root before its consequences. */
  findings: WordedFinding[];
}

/** Silence is not health: only what the logs could have shown is ruled out. */
function allClear({ runs, incident }: Analysis, findings: WordedFinding[]): string {
  const damage = findings.find(({ code }) => code === 'input-skipped');
  const passing = findings.filter(
    ({ topic }) =>
      topic.kind === 'deaths' ||
      (topic.kind === 'episodes' &&
        topic.episodes[0].harm > Harm.None &&
        incident.records.severity[topic.episodes[0].telling] !== Severity.Info),
  );
  const unsettled = passing.find(({ isOngoing, code }) => isOngoing && code !== 'unknown-problem');
  // Lines that make up much of a log are those that someone wants to know about.
  const isMuch = ({ count }: Finding): boolean => count * 4 >= incident.records.length;
  const harmless = findings.find(
    (own) =>
      own.topic.kind === 'episodes' &&
      (own.count >= MANY_ERRORS || isMuch(own)) &&
      incident.records.severity[own.record] >= Severity.Error,
  );
  const unjudged = findings.find((own) => own.code === 'unknown-problem' && isMuch(own));
  const scope = damage ? ' in what could be read' : '';
  const head = unsettled
    ? `No lasting failure shows${scope}, but one is too recent to judge: ${unsettled.brief}.`
    : passing.length > 0
      ? `No lasting failure shows${scope}: ${counted(passing.length, 'kind')} of error ${passing.length > 1 ? 'were' : 'was'} brief, or part of a start.`
      : harmless
        ? `No lasting failure shows${scope}, only errors that are usually harmless, ${figure(harmless.count)} of them like ${gistOf(incident, harmless.record)}.`
        : unjudged
          ? `No error is logged${scope}, but ${counted(unjudged.count, 'warning')} that cannot be judged: ${gistOf(incident, unjudged.record)}.`
          : `No failure is logged${scope}.`;
  const run = runs.all.find(({ servingAfterMs, servesApi }) => servesApi && servingAfterMs !== null);
  const mayBeQuiet = runs.all.some(
    ({ component, version, hasTraces, isVerbose }) => component === APISERVER && !version && !hasTraces && !isVerbose,
  );
  const wasInService = ({ harm, interval: [start, end], records }: Episode): boolean =>
    harm >= Harm.Plain &&
    end - start >= NOTABLE_MS &&
    runs.of(records[0])?.servesApi === true &&
    !runs.of(records[0])?.isOutOfService(start, 2000);
  const notable = passing.find(({ topic }) => topic.kind === 'episodes' && wasInService(topic.episodes[0]));
  const remark =
    (notable && !unsettled ? `For a while, ${notable.brief}.` : undefined) ??
    (damage ?? findings.find(({ code }) => code === 'traces-off'))?.message ??
    (mayBeQuiet && incident.requests.length === 0
      ? 'From 1.31 an apiserver logs slow calls only at -v=2.'
      : run && `${nameOfRun(run)} was serving after ${duration(run.servingAfterMs ?? 0)}.`);
  return [head, remark].filter(Boolean).join(' ');
}

/** What would change how the worst finding is read. */
function caveat({ stalls }: Analysis, { topic }: Finding, findings: Finding[]): string {
  if (findings.some(({ code }) => code === 'input-repeated')) return 'Some records occur twice, and count twice.';
  if (topic.kind === 'stall') {
    const alike = rowsWith(stalls.cause, [stalls.cause[topic.stall]], 0, stalls.length).length;
    return alike > 4 ? `It is the worst of ${figure(alike)} such stalls.` : '';
  }
  const isAboutCalls = topic.kind === 'failedCalls' || topic.kind === 'webhook';
  return isAboutCalls && stalls.length === 0 && findings.some(({ code }) => code === 'traces-off')
    ? 'Slow calls are not logged below -v=2.'
    : '';
}

/** What came of the root, in ever fewer words. A stall's own sentence tells of its calls and leases. */
function outcomesOf(root: WordedFinding, findings: WordedFinding[]): string[] {
  const end = findings.findIndex(({ id, causedBy }) => id > root.id && causedBy === null);
  const isTold = ({ topic, troubles }: Finding): boolean =>
    root.topic.kind === 'heavyLists' ||
    (root.topic.kind === 'stall' && topic.kind !== 'deaths') ||
    (troubles?.at(-1) === 'vague' && topic.kind === 'episodes');
  const below = findings
    .slice(root.id, end < 0 ? undefined : end)
    .filter((own) => own.brief && own.severity !== 'info' && !isTold(own));
  const kinds = groupBy(below, ({ topic, troubles }) =>
    topic.kind === 'lease' ? Symbol() : `${topic.kind} ${troubles?.[0]}`,
  ).map(([first]) => first.brief ?? '');
  const opening = below.some(({ cause }) => cause?.isInferred) ? 'Probably as a result,' : 'As a result,';
  return [3, 2, 1]
    .filter((count) => count <= kinds.length)
    .map((count) => `${opening} ${kinds.slice(0, count).join('; ')}.`);
}

/** The next fault that has nothing to do with the worst, if it goes on or weighs as much. */
function otherFault(top: WordedFinding, findings: WordedFinding[]): WordedFinding | undefined {
  const other = findings.find(
    ({ id, causedBy, severity, code }) =>
      id > top.id && causedBy === null && severity !== 'info' && code !== 'unknown-problem',
  );
  if (!other || (other.topic.kind === top.topic.kind && other.troubles?.[0] === top.troubles?.[0])) return undefined;
  return other.severity === top.severity || (other.isOngoing && !top.isOngoing) ? other : undefined;
}

function textOf(analysis: Analysis, top: WordedFinding, words: Words[], findings: WordedFinding[]): string {
  const headline = words[top.id - 1].message;
  const outcomes = outcomesOf(top, findings);
  const choices = [
    ...outcomes.map((outcome) => [top.message, outcome]),
    ...outcomes.map((outcome) => [headline, outcome]),
    [top.message, caveat(analysis, top, findings)],
    [top.message],
  ];
  const fits = ({ length }: string): boolean => length <= MAX_VERDICT;
  const text = choices.map((parts) => parts.filter(Boolean).join(' ')).find(fits) ?? headline;
  const other = otherFault(top, findings);
  const both = other ? `${text} Also: ${words[other.id - 1].message}` : text;
  return fits(both) ? both : text;
}

function leadsOf({ incident }: Analysis, { records }: Finding): Lead[] {
  return records.slice(0, MAX_LEADS).map((record, i) => ({
    record,
    label: `${incident.clockOf(incident.records.time[record], true)}, ${i === 0 ? 'first' : 'again'}`,
  }));
}

export function verdictOf(analysis: Analysis): Verdict {
  return runToEnd(judge(analysis));
}

/** The same, in steps. */
export function* judge(analysis: Analysis): Generator<number, Verdict> {
  const all = yield* findingsOf(analysis);
  const words: Words[] = [];
  for (const own of all) {
    yield 1;
    words.push((WORDINGS[own.topic.kind] as Wording<keyof Topics>)(analysis, own, own.topic));
  }
  const findings = all.map((finding, i): WordedFinding => {
    const { cause } = finding;
    const evidence = cause?.isInferred
      ? 'The log of its cause begins later, so the link is inferred.'
      : cause?.link.evidence;
    return {
      ...finding,
      leads: () => leadsOf(analysis, finding),
      ...words[i],
      message: [words[i].message, words[i].course].filter(Boolean).join(' '),
      detail: [evidence, words[i].detail].filter(Boolean).join(' ') || undefined,
      id: i + 1,
      causedBy: cause ? all.indexOf(cause.finding) + 1 : null,
    };
  });
  // A call below its target is still the most that a quiet apiserver's log has to say.
  const isSlowCall = ({ topic, troubles, cause }: Finding): boolean =>
    topic.kind === 'stall' && !cause && troubles?.[0] !== 'clientStall';
  const top = findings.find((finding) => finding.severity !== 'info' || isSlowCall(finding));
  return {
    text: clip(top ? textOf(analysis, top, words, findings) : allClear(analysis, findings), MAX_VERDICT),
    leading: top?.id ?? null,
    severity: worstOf(findings.map(({ severity }) => severity)),
    findings,
  };
}
