// Puts the findings into words, and says in one sentence or two what matters most.

import type { Analysis } from '../analysis/analysis';
import { descendingBy, groupBy, rowsWith } from '../base/lists';
import { baseName, clip, counted, figure, listed } from '../base/words';
import { Harm } from '../components/failures/terms';
import { CAUSE_NAMES, type Level } from '../components/terms';
import { type Status, diagnose, familyOf, recordsBehind } from '../diagnosis/diagnosis';
import { fingerprintsOf } from '../diagnosis/fingerprint';
import { Breadth, type Finding, type Topics, worstOf } from '../diagnosis/outcome';
import { type SkippedFile, isLoss } from '../incident/incident';
import { allClear } from './all-clear';
import { type StateLine, type Turn, stateOf, turnsOf } from './standing';
import { idlePodWords, loggedWords } from './wording/logged';
import {
  cutWords,
  repeatedWords,
  skippedFileWords,
  skippedTextWords,
  unlabelledWords,
  zoneAssumedWords,
} from './wording/reading';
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
  startWords,
  stopWords,
  tracesOffWords,
  unfinishedWords,
  unsyncedWords,
  vanishedWords,
} from './wording/runs';
import { heavyListWords, stallWords, stallsWords } from './wording/stalls';
import { webhookWords } from './wording/webhooks';
import { type Lead, MAX_LEADS, type WordedFinding, type Wording, clause } from './wording/words';

const MAX_VERDICT = 360;

const WORDINGS: { [Kind in keyof Topics]: Wording<Kind> } = {
  logged: loggedWords,
  idlePod: idlePodWords,
  unfinished: unfinishedWords,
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
  start: startWords,
  tracesOff: tracesOffWords,
  skippedText: skippedTextWords,
  skippedFile: skippedFileWords,
  repeated: repeatedWords,
  zoneAssumed: zoneAssumedWords,
  unlabelled: unlabelledWords,
  cut: cutWords,
};

export interface Verdict {
  status: Status;
  text: string;
  /** The verdict after an opening, shortened so that both together fit the limit of length. */
  textAfter: (opening: string) => string;
  /** The id of the finding that it tells of. */
  leading: number | null;
  severity: Level;
  /** By impact, each root before its consequences. */
  findings: WordedFinding[];
  state: StateLine[];
  timeline: Turn[];
}

/**
 * One sentence of the verdict. The first of `choices` that fits is used, and parts with a lower `need` choose first.
 */
interface Part {
  need: number;
  choices: (string | undefined)[];
}

/** What would change how the leading finding is read. */
function caveatOf({ stalls }: Analysis, { topic }: Finding, findings: readonly Finding[]): string | undefined {
  if (findings.some(({ code }) => code === 'input-repeated')) return 'Some records occur twice, and count twice.';
  if (topic.kind === 'stall') {
    const alike = rowsWith(stalls.cause, [stalls.cause[topic.stall]], 0, stalls.length);
    const isLongest = alike.every((stall) => stalls.spanMs(stall) <= stalls.spanMs(topic.stall));
    return alike.length > 4
      ? `It is ${isLongest ? 'the longest' : 'one'} of ${figure(alike.length)} such stalls.`
      : undefined;
  }
  const isAboutCalls = topic.kind === 'failedCalls' || topic.kind === 'webhook';
  return isAboutCalls && stalls.length === 0 && findings.some(({ code }) => code === 'traces-off')
    ? 'Slow calls are not logged below -v=2.'
    : undefined;
}

/** Warns of files that could not be read, since they might have changed the verdict. */
function lossOf({ incident }: Analysis): string | undefined {
  const [first, ...others] = incident.skippedFiles.filter(isLoss) as (SkippedFile | undefined)[];
  const more = others.length > 0 ? `, and ${counted(others.length, 'more file is', 'more files are')} not whole` : '';
  return (
    first &&
    `Only part could be read: ${clip(baseName(first.name), 50)} is ${first.reason === 'cutArchive' ? 'cut short' : 'unreadable or damaged'}${more}.`
  );
}

/** One of each kind, so that three failed calls do not crowd out a lost lease. */
function distinct(findings: readonly WordedFinding[]): WordedFinding[] {
  const kindOf = ({ topic, troubles, key, about }: Finding): string =>
    topic.kind === 'lease' || topic.kind === 'deaths'
      ? `${topic.kind} ${about}`
      : `${topic.kind} ${topic.kind === 'logged' ? key : troubles[0]}`;
  return groupBy(findings, kindOf).map(([first]) => first);
}

/**
 * The "As a result" sentence, longest first. It leaves out what is told elsewhere, such as a stall's calls and leases.
 */
function consequencesOf(root: WordedFinding, family: readonly WordedFinding[]): string[] {
  const isTold = ({ topic, troubles, breadth }: Finding): boolean =>
    root.topic.kind === 'heavyLists' ||
    (root.topic.kind === 'stall' && topic.kind !== 'deaths') ||
    (topic.kind === 'logged' && troubles.includes('vague')) ||
    breadth === Breadth.Command;
  // What happened to etcd or a node shows how the rest came about.
  const briefs = distinct(family.slice(1).filter((own) => own.brief && own.severity !== 'info' && !isTold(own)))
    .sort(descendingBy(({ topic, waits }) => topic.kind === 'logged' && topic.focus === 'story' && !waits))
    .map(({ brief }) => brief);
  return [3, 2, 1]
    .filter((count) => count <= briefs.length)
    .map((count) => `As a result, ${briefs.slice(0, count).join('; ')}.`);
}

/** The next faults that have nothing to do with the first, if they go on or weigh as much. */
function othersOf(top: WordedFinding, findings: readonly WordedFinding[], status: Status): WordedFinding[] {
  const roots = distinct(findings.filter(({ severity }) => severity !== 'info')).filter(
    ({ causedBy, id }) => causedBy === null && id > 1,
  );
  const matters = (root: WordedFinding): boolean =>
    familyOf(findings, root).some(({ end }) => !end) ||
    (root.severity === top.severity && status === 'recovered') ||
    (root.breadth >= Breadth.Node && root.about !== top.about && root.topic.kind !== 'restarts');
  return roots.slice(0, 10).filter((root) => root.harm !== Harm.Vague && matters(root));
}

function partsOf(
  analysis: Analysis,
  status: Status,
  findings: readonly WordedFinding[],
  state: readonly StateLine[],
): Part[] {
  const now = listed(state.filter(({ subject }) => subject === 'nodes' || subject === 'pods').map(({ text }) => text));
  const [top] = findings;
  const family = familyOf(findings, top);
  const command = family.find(({ breadth }) => breadth === Breadth.Command);
  const [other, third] = othersOf(top, findings, status) as (WordedFinding | undefined)[];
  const lead = command && command !== top ? [{ need: 0, choices: [command.headline] }] : [];
  const briefs = [other, third].flatMap((own) => own?.brief ?? []);
  return [
    ...lead,
    {
      need: 0,
      choices: lead.length > 0 ? [`The cause: ${clause(top.headline)}`, `The cause: ${top.brief}.`] : [top.headline],
    },
    { need: status === 'recovered' ? 1 : 4, choices: [top.course] },
    { need: 2, choices: consequencesOf(top, family) },
    { need: 5, choices: [caveatOf(analysis, top, findings)] },
    {
      need: 3,
      choices: [
        other && third?.brief && `Also: ${clause(other.headline).slice(0, -1)}; and ${third.brief}.`,
        other && `Also: ${clause(other.headline)}`,
        ...[2, 1]
          .filter((count) => count <= briefs.length)
          .map((count) => `Also: ${briefs.slice(0, count).join('; ')}.`),
      ],
    },
    {
      need: 2,
      choices:
        status === 'recovered'
          ? [now && `Now ${now}.`, top.course ? undefined : 'Nothing fails at the end of the log.']
          : [],
    },
  ];
}

function composed(opening: string, parts: readonly Part[]): string {
  const chosen = new Map<Part, string | undefined>();
  let room = MAX_VERDICT + 1 - opening.length;
  for (const part of parts.toSorted((a, b) => a.need - b.need)) {
    const fitting = part.choices.find((text) => text && text.length < room);
    const text = fitting ?? (part === parts[0] ? clip(part.choices[0] ?? '', room - 1) : undefined);
    chosen.set(part, text);
    room -= text ? text.length + 1 : 0;
  }
  const text = parts.flatMap((part) => chosen.get(part) ?? []).join(' ');
  return opening ? opening + clause(text) : text;
}

function leadsOf({ incident }: Analysis, { records }: Finding): Lead[] {
  return records.slice(0, MAX_LEADS).map((record, i) => ({
    record,
    label: `${incident.clockOf(incident.records.time[record], true)}, ${i === 0 ? 'first' : 'again'}`,
  }));
}

function measuresOf({ stalls }: Analysis, { topic, code, about }: Finding): Pick<WordedFinding, 'name' | 'worstMs'> {
  const own = topic.kind === 'stall' ? [topic.stall] : topic.kind === 'stalls' ? topic.stalls : [];
  const subject = own.length > 0 ? CAUSE_NAMES[stalls.cause[own[0]]] : about;
  return {
    name: subject ? `${code}: ${subject}` : code,
    worstMs:
      own.length > 0 ? Math.round(own.reduce((worst, stall) => Math.max(worst, stalls.worstMs(stall)), 0)) : null,
  };
}

/** The verdict on the logs of one cluster. `omitted` counts the unlisted findings of other clusters. */
export function* judge(analysis: Analysis, omitted = 0): Generator<number, Verdict> {
  const diagnosis = yield* diagnose(analysis, omitted);
  const { status, findings: all } = diagnosis;
  const findings: WordedFinding[] = [];
  for (const finding of all) {
    yield 1;
    const words = (WORDINGS[finding.topic.kind] as Wording<keyof Topics>)(analysis, finding, finding.topic);
    const { cause } = finding;
    const hit = [...new Set(words.hit ?? [])];
    const isHitTold = hit.slice(0, 3).every((name) => words.message.includes(name));
    findings.push({
      ...finding,
      leads: () => leadsOf(analysis, finding),
      ...words,
      hit,
      headline: words.message,
      ...fingerprintsOf(analysis, finding),
      ...measuresOf(analysis, finding),
      behind: () => recordsBehind(analysis, finding),
      message: [words.message, words.course].filter(Boolean).join(' '),
      detail:
        [cause?.link.evidence, !isHitTold && `It hit ${listed(hit.map((name) => clip(name, 80)))}.`, words.detail]
          .filter(Boolean)
          .join(' ') || undefined,
      id: findings.length + 1,
      causedBy: cause ? all.indexOf(cause.finding) + 1 : null,
    });
  }
  const state = stateOf(diagnosis);
  const parts =
    status === 'healthy'
      ? allClear(analysis, findings, state).map((text, need) => ({ need, choices: [text] }))
      : partsOf(analysis, status, findings, state);
  const textAfter = (opening: string): string =>
    composed(opening, [...parts, { need: -1, choices: [lossOf(analysis)] }]);
  return {
    status,
    text: textAfter(''),
    textAfter,
    leading: status === 'healthy' ? null : 1,
    severity: worstOf(findings.map(({ severity }) => severity)),
    findings,
    state,
    timeline: turnsOf(
      diagnosis,
      findings.map(({ brief, headline }) => brief ?? clause(headline).slice(0, -1)),
    ),
  };
}
