// What is known of one record, in paragraphs. The hover and `explain` both show it.
import type { Analysis } from '../analysis/analysis';
import { NO_CALL } from '../analysis/calls/calls';
import { detailsOf, detailsOfRecord, stepsOf, traceIn, type Step } from '../analysis/calls/details';
import { nameOfRun } from '../analysis/runs/summary';
import { firstWhere } from '../base/search';
import { tableLines, type Markup } from '../base/text';
import { capitalized, clip, counted, duration } from '../base/words';
import { CallFailure, type MessageClass } from '../components/terms';
import { goSourceAt } from '../components/upstream/go-source';
import { Breadth, type Finding } from '../diagnosis/outcome';
import type { Incident } from '../incident/incident';
import { toText } from '../input/source';
import { Kind, SEVERITY_NAMES } from '../records/records';
import { FAILURE_VERBS, causeOf, sentenceOf } from './wording/calls';
import { adviceOf, peerName, whyOf } from './wording/reasons';
import { stallSentence } from './wording/stalls';
import type { WordedFinding } from './wording/words';

const BAR_CELLS = 16;
const MAX_STEPS = 25;
const CLASSES: Record<MessageClass, string> = {
  noise: 'Harmless',
  transient: 'Expected around start-up and shutdown',
  degraded: 'Degraded',
  failed: 'Failed',
  fatal: 'Fatal',
};
export const KIND_NAMES: Record<Kind, string> = {
  [Kind.Message]: 'message',
  [Kind.Trace]: 'Trace block',
  [Kind.Access]: 'access line',
  [Kind.Audit]: 'audit event',
  [Kind.Dump]: 'dump',
  [Kind.State]: 'status',
  [Kind.Event]: 'event',
};

/** Solid where the item is the one to blame, light where it only covers others. */
function barOf({ startMs, ms, ownMs }: Step, totalMs: number): string {
  const from = Math.min(BAR_CELLS - 1, Math.round((startMs / totalMs) * BAR_CELLS) || 0);
  const cells = Math.max(1, Math.min(BAR_CELLS - from, Math.round((ms / totalMs) * BAR_CELLS) || 0));
  return ('·'.repeat(from) + (ownMs * 2 >= ms ? '█' : '░').repeat(cells)).padEnd(BAR_CELLS, '·');
}

function stepsTable(steps: Step[], totalMs: number, index: number): string {
  const current = steps.findLast((step) => step.at <= index);
  const rows = steps.slice(0, MAX_STEPS).flatMap((step) => {
    const indent = '  '.repeat(Math.min(step.depth, 6));
    const isCovered = step.ownMs * 2 < step.ms;
    const note = !isCovered ? step.spentOn : step.isStep ? 'overlaps the steps above: the same wait' : '';
    const row = [barOf(step, totalMs), duration(step.ms), `${indent}${step.name}${step === current ? '  ◂' : ''}`];
    return note ? [row, ['', '', `${indent}↳ ${note}`]] : [row];
  });
  const unaccounted = totalMs - steps.reduce((sum, step) => sum + step.ownMs, 0);
  if (steps.length > MAX_STEPS) rows.push(['', '', `and ${counted(steps.length - MAX_STEPS, 'more step')}`]);
  if (unaccounted > totalMs / 10) rows.push(['', duration(unaccounted), 'in no step that was printed']);
  return tableLines(rows, [1]).join('\n');
}

/** The request, its client and its outcome. */
export function requestLines(analysis: Analysis, record: number, { text, strong }: Markup): string[] {
  const { calls, clients, incident } = analysis;
  const call = calls.of(record);
  const { title, request, user, status, error } =
    call === NO_CALL ? detailsOfRecord(incident, record) : detailsOf(analysis, call);
  const client = call === NO_CALL ? clients.nameOf(incident.records.client[record]) : clients.ofCall(call);
  const address = request?.address && !client.includes(request.address) ? `from ${clip(toText(request.address))}` : '';
  const who = [
    client && `for ${strong(client)}`,
    text(address),
    user && `as ${text(user)}`,
    status && `status ${status}`,
  ]
    .filter(Boolean)
    .join(', ');
  const failure: CallFailure = call === NO_CALL ? CallFailure.None : calls.failure[call];
  return [
    [text(title), who].filter(Boolean).join(' '),
    failure === CallFailure.None ? '' : `${strong(`It ${FAILURE_VERBS[failure]}`)}${error ? `: ${text(error)}` : '.'}`,
  ];
}

function stallLine(analysis: Analysis, call: number, { text }: Markup): string {
  const stall = analysis.stalls.of(call);
  return stall !== undefined && analysis.stalls.size[stall] > 1
    ? `Part of a stall: ${text(stallSentence(analysis, stall))}`
    : '';
}

/** `index` is a place in the record's text, whose step is pointed at. */
export function timedLines(analysis: Analysis, record: number, markup: Markup, index = -1): string[] {
  const { calls, incident } = analysis;
  const call = calls.of(record);
  const { ms = NaN, request } = detailsOfRecord(incident, record);
  const cause = request?.isStream
    ? ' for a stream, which lasts as long as its client wants'
    : call !== NO_CALL && calls.isSlow(call)
      ? `, ${markup.text(causeOf(analysis, call))}`
      : '';
  const isTrace = incident.records.kind[record] === Kind.Trace && !Number.isNaN(ms);
  const steps = isTrace ? stepsOf(traceIn(incident.textOf(record).text)) : [];
  return [
    Number.isNaN(ms)
      ? 'The record was cut off before its total time.'
      : `${markup.strong(duration(ms))} in total${cause}`,
    ...requestLines(analysis, record, markup),
    steps.length > 0 ? markup.block(stepsTable(steps, ms, index)) : '',
    stallLine(analysis, call, markup),
  ];
}

/** When it was logged, and by which run. */
export function headerLines({ incident, runs }: Analysis, record: number, { text, strong }: Markup): string[] {
  const { time, severity, stream } = incident.records;
  const run = runs.of(record);
  const phase = run?.phaseAt(record);
  let previous = record - 1;
  while (run && previous >= run.first && stream[previous] !== stream[record]) previous--;
  const gap = run && previous >= run.first ? time[record] - time[previous] : NaN;
  const sincePrevious = Number.isNaN(gap)
    ? ''
    : gap < 0
      ? `Stamped ${duration(-gap)} before the record above it, as happens when goroutines log at once.`
      : `${duration(gap)} after the record before.`;
  return [
    `${strong(capitalized(SEVERITY_NAMES[severity[record]]))} at ${incident.clockOf(time[record], true)}${run && phase ? `, in "${run.nameOf(phase)}" of ${text(nameOfRun(run))}` : ''}`,
    `${run ? `${duration(time[record] - run.start)} after ${run.hasStart ? 'the run began' : 'its first record'}. ` : ''}${sincePrevious}`,
  ];
}

export function messageLines(analysis: Analysis, record: number, markup: Markup): string[] {
  const { text, strong } = markup;
  const { class: kind, meaning, nextStep: ofRule } = analysis.incident.ruleOf(record);
  const failure = analysis.incident.failureOf(record);
  const why = kind === 'noise' ? undefined : whyOf(failure, true);
  const nextStep = (why && adviceOf(failure)) || ofRule;
  const call = analysis.calls.of(record);
  return [
    meaning ? `${kind ? `${strong(`${CLASSES[kind]}.`)} ` : ''}${text(meaning)}` : '',
    why ? `${strong('Reason:')} ${text(why)}${failure.peer ? text(` (${peerName(failure)})`) : ''}.` : '',
    nextStep ? `Check: ${text(nextStep)}` : '',
    call !== NO_CALL && analysis.calls.record[call] !== record
      ? `It belongs to this call: ${text(sentenceOf(analysis, call))}`
      : '',
    stallLine(analysis, call, markup),
  ];
}

export function sourceLine({ incident, runs }: Analysis, record: number, { link }: Markup): string {
  const run = runs.of(record);
  const site = incident.sites.textOf(incident.records.site[record]);
  const source = run && goSourceAt(site, incident.messageOf(record).slice(0, 2000), run.component.name, run.version);
  return source ? link(source.title, source.url) : '';
}

/** The lines that a finding rests on, each with its part in that. */
export function decidingLines(
  incident: Incident,
  { record, records, end }: Finding,
): { record: number; role: string }[] {
  const roles = new Map([
    [records[0], 'first'],
    [records[records.length - 1], records.length > 1 ? 'last' : 'only'],
  ]);
  if (!roles.has(record)) roles.set(record, 'most telling');
  if (end?.record !== undefined) roles.set(end.record, 'shows it over');
  return [...roles]
    .map(([own, role]) => ({ record: own, role }))
    .sort((a, b) => incident.records.time[a.record] - incident.records.time[b.record]);
}

export function ruleSentence({ severity, rule }: Finding): string {
  return `It is ${severity === 'info' ? 'information' : severity === 'error' ? 'an error' : 'a warning'} by the rule "${rule.name}": ${rule.because.charAt(0).toLowerCase()}${rule.because.slice(1)}`;
}

/** For a hover: the finding that a record is part of, and why that is as severe as it is. */
export function findingLinesOf(
  analysis: Analysis,
  findings: readonly WordedFinding[],
  record: number,
  { text, strong }: Markup,
): string[] {
  const holds = ({ records, breadth, topic }: Finding): boolean =>
    breadth !== Breadth.None &&
    topic.kind !== 'start' &&
    records[firstWhere(records.length, (i) => records[i] >= record)] === record;
  const finding = findings.find(holds);
  if (!finding) return [];
  const { incident } = analysis;
  const lines = decidingLines(incident, finding).map(
    ({ record: own, role }) =>
      `${role} ${incident.sources.length > 1 ? `${clip(incident.labelOf(incident.sourceOf(own)))}:` : 'line '}${incident.positionOf(own).line + 1}`,
  );
  return [
    `${strong(`Finding ${finding.id}:`)} ${text(finding.headline)}`,
    text(`${ruleSentence(finding)} Its lines: ${lines.join(', ')}.`),
  ];
}
