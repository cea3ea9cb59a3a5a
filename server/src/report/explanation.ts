// What is known of one record, in paragraphs. The hover and `explain` both show it.
import type { Analysis } from '../analysis/analysis';
import { NO_CALL } from '../analysis/calls/calls';
import { type Details, detailsOf, detailsOfRecord, stepsOf, type Step } from '../analysis/calls/details';
import { nameOfRun } from '../analysis/runs/summary';
import { firstWhere } from '../base/search';
import { tableLines, type Markup } from '../base/text';
import { capitalized, clip, counted, duration } from '../base/words';
import { CallFailure } from '../components/terms';
import { goSourceAt } from '../components/upstream/go-source';
import { Breadth, type Finding } from '../diagnosis/episode';
import type { Incident } from '../incident/incident';
import { toText } from '../input/source';
import { Harm, saysWhy, type Rule } from '../knowledge/rule';
import { filled } from '../knowledge/template';
import { Kind, SEVERITY_NAMES } from '../records/records';
import { FAILURE_VERBS, causeOf, sentenceOf, stallTitle } from './calls';
import { checkOf, valuesOf } from './parts/rule-words';
import { podValues } from './parts/parts';
import { MAX_QUOTE, shortened } from './quote';
import type { ReportedFinding } from './findings';
import { TraceBlock } from '../records/klog/trace';

const BAR_CELLS = 16;
const MAX_STEPS = 25;
export const KIND_NAMES: Record<Kind, string> = {
  [Kind.Message]: 'message',
  [Kind.Trace]: 'Trace block',
  [Kind.Access]: 'access line',
  [Kind.Audit]: 'audit event',
  [Kind.Dump]: 'dump',
  [Kind.State]: 'status',
  [Kind.Event]: 'event',
};

/** A step's bar is solid for its own time, and light for the time of the steps inside it. */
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

/** What all the records of the call say, or without a call what this record says. */
export function requestDetailsOf(analysis: Analysis, record: number, call: number): Details & { client: string } {
  const { clients, incident } = analysis;
  return call === NO_CALL
    ? { ...detailsOfRecord(incident, record), client: clients.nameOf(incident.records.client[record]) }
    : { ...detailsOf(analysis, call), client: clients.ofCall(call) };
}

/** The request, its client and its outcome. If it `isIntroduced`, only what its diagnostic does not say. */
export function requestLines(analysis: Analysis, record: number, markup: Markup, isIntroduced = false): string[] {
  const { calls } = analysis;
  const { text, strong } = markup;
  const call = calls.of(record);
  const { title, request, client, user, status, error } = requestDetailsOf(analysis, record, call);
  const address = request?.address && !client.includes(request.address) ? `from ${clip(toText(request.address))}` : '';
  const who = [
    client && !isIntroduced && `for ${strong(client)}`,
    text(address),
    user && `as ${text(user)}`,
    status && !(isIntroduced && status >= 400) && `status ${status}`,
  ]
    .filter(Boolean)
    .join(', ');
  if (isIntroduced) return [capitalized(who)];
  const failure: CallFailure = call === NO_CALL ? CallFailure.None : calls.failure[call];
  const why = error ? `: ${text(shortened(error, undefined, MAX_QUOTE))}` : '.';
  const outcome = failure === CallFailure.None ? '' : strong(`It ${FAILURE_VERBS[failure]}`) + why;
  return [[text(title), who].filter(Boolean).join(' '), outcome];
}

function stallLine(analysis: Analysis, call: number, { text }: Markup): string {
  const stall = analysis.stalls.of(call);
  return stall !== undefined && analysis.stalls.size[stall] > 1
    ? `Part of one ${text(stallTitle(analysis, stall).replace(/^S(?=tall|low)/, 's'))}, from ${analysis.incident.clockOf(analysis.stalls.start[stall])}`
    : '';
}

/** `index` is a place in the record's text, whose step is pointed at. If it `isIntroduced`, a diagnostic has given the total and the request. */
export function timedLines(
  analysis: Analysis,
  record: number,
  markup: Markup,
  index = -1,
  isIntroduced = false,
): string[] {
  const { calls, incident } = analysis;
  const call = calls.of(record);
  const { ms = NaN, request } = detailsOfRecord(incident, record);
  const cause = request?.isStream
    ? ' for a stream, which lasts as long as its client wants'
    : call !== NO_CALL && calls.isSlow(call)
      ? `, ${markup.text(causeOf(analysis, call))}`
      : '';
  const isTrace = incident.records.kind[record] === Kind.Trace && !Number.isNaN(ms);
  const steps = isTrace ? stepsOf(TraceBlock.of(incident.textOf(record).text)) : [];
  const total = Number.isNaN(ms)
    ? 'The record was cut off before its total time.'
    : `${markup.strong(duration(ms))} in total${cause}`;
  return [
    isIntroduced ? '' : total,
    ...requestLines(analysis, record, markup, isIntroduced),
    steps.length > 0 ? markup.block(stepsTable(steps, ms, index)) : '',
    stallLine(analysis, call, markup),
  ];
}

function gapSentence(ms: number): string {
  return ms < 0
    ? `Stamped ${duration(-ms)} before the record above it, as happens when goroutines log at once.`
    : `${duration(ms)} after the record before.`;
}

/** When it was logged, and by which run. */
export function headerLines({ incident, runs }: Analysis, record: number, { text, strong }: Markup): string[] {
  const { time, severity, stream } = incident.records;
  const run = runs.of(record);
  const phase = run?.phaseAt(record);
  let previous = record - 1;
  while (run && previous >= run.first && stream[previous] !== stream[record]) previous--;
  const gap = run && previous >= run.first ? time[record] - time[previous] : NaN;
  return [
    `${strong(capitalized(SEVERITY_NAMES[severity[record]]))} at ${incident.clockOf(time[record], true)}${run && phase ? `, in "${run.nameOf(phase)}" of ${text(nameOfRun(run))}` : ''}`,
    `${run ? `${duration(time[record] - run.start)} after ${run.hasStart ? 'the run began' : 'its first record'}. ` : ''}${Number.isNaN(gap) ? '' : gapSentence(gap)}`,
  ];
}

/** What its rule makes of a message, in a word or two. */
function ratingOf({ isNoise, fatal, transient, harm }: Rule): string {
  if (isNoise || fatal) return fatal ? 'Fatal.' : 'Harmless.';
  if (transient) return 'Expected around start-up and shutdown.';
  return harm === Harm.None ? '' : harm === Harm.Critical ? 'Failed.' : 'Degraded.';
}

export function messageLines(analysis: Analysis, record: number, markup: Markup): string[] {
  const { text, strong, marked } = markup;
  const { incident, calls } = analysis;
  const rule = incident.ruleOf(record);
  const failure = incident.failureOf(record);
  const values = { ...valuesOf(failure), ...podValues(incident.podOf(record)) };
  const reason = !rule.isNoise && saysWhy(failure.reason) ? failure.reason : undefined;
  const check = rule.isNoise ? rule.checks.at(0) : checkOf(incident, record, failure, values);
  const call = calls.of(record);
  const rating = ratingOf(rule);
  const meaning = [rating && strong(rating), text(rule.means ?? ''), text(filled(reason?.means ?? '', values) ?? '')];
  const isPartOfCall = call !== NO_CALL && calls.record[call] !== record;
  return [
    meaning.filter(Boolean).join(' '),
    check ? `Check: ${marked(check)}` : '',
    isPartOfCall ? `It belongs to this call: ${text(sentenceOf(analysis, call))}` : '',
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
export function decidingLines(incident: Incident, finding: Finding): { record: number; role: string }[] {
  const { record, records, end } = finding;
  const roles = new Map([
    [records[0], 'first'],
    [records[records.length - 1], records.length > 1 ? 'last' : 'only'],
  ]);
  if (!roles.has(record)) roles.set(record, 'most telling');
  if (end?.record !== undefined) roles.set(end.record, 'shows it over');
  return [...roles]
    .map(([member, role]) => ({ record: member, role }))
    .sort((a, b) => incident.records.time[a.record] - incident.records.time[b.record]);
}

export function policySentence({ severity, policy }: Finding): string {
  const what = { info: 'information', warning: 'a warning', error: 'an error' }[severity];
  return `It is ${what} by the policy "${policy.name}". ${policy.because}`;
}

/** The finding that a record is part of. */
export function findingOf(findings: readonly ReportedFinding[], record: number): ReportedFinding | undefined {
  return findings.find(
    ({ records, breadth, kind }) =>
      breadth !== Breadth.None &&
      kind !== 'start' &&
      records[firstWhere(records.length, (i) => records[i] >= record)] === record,
  );
}
