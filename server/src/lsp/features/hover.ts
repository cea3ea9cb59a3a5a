import { MarkupKind, type Hover, type MarkupContent, type Position } from 'vscode-languageserver';
import type { Analysis } from '../../analysis/analysis';
import { NO_CALL } from '../../analysis/calls/calls';
import {
  causeOf,
  detailsOf,
  detailsOfRecord,
  FAILURE_VERBS,
  sentenceOf,
  stepsOf,
  traceIn,
  type Step,
} from '../../analysis/calls/details';
import { usesOf } from '../../analysis/calls/related';
import { nameOfRun } from '../../analysis/runs/summary';
import { capitalized, clip, counted, duration } from '../../base/words';
import { CallFailure, type MessageClass } from '../../components/terms';
import { toText, type Bytes } from '../../input/source';
import { auditIdsIn } from '../../records/audit-id';
import { messageStartOf } from '../../records/klog/header';
import { isJson, isRequest, Kind, SEVERITY_NAMES } from '../../records/records';
import { fenced, escapeMarkdown as md, tableLines } from '../../report/text';
import { peerName, whyOf } from '../../report/wording/reasons';
import { stallSentence } from '../../report/wording/stalls';
import { originalLineOf, placeAt, type Doc, type Placed } from '../doc';
import { ViewDoc } from '../view-doc';

export type MarkdownHover = Hover & { contents: MarkupContent };

const BAR_CELLS = 16;
const MAX_STEPS = 25;
const MAX_USES = 8;

const CLASSES: Record<MessageClass, string> = {
  noise: 'Harmless',
  transient: 'Expected around start-up and shutdown',
  degraded: 'Degraded',
  failed: 'Failed',
  fatal: 'Fatal',
};
const KINDS: Record<Kind, string> = {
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
  return fenced(tableLines(rows, [1]).join('\n'));
}

/** The request, its client and its outcome. */
function requestLines(analysis: Analysis, record: number): string[] {
  const { calls, clients, incident } = analysis;
  const call = calls.of(record);
  const { title, request, user, status, error } =
    call === NO_CALL ? detailsOfRecord(incident, record) : detailsOf(analysis, call);
  const client = call === NO_CALL ? clients.nameOf(incident.records.client[record]) : clients.ofCall(call);
  const address = request?.address && !client.includes(request.address) ? `from ${clip(toText(request.address))}` : '';
  const who = [client && `for **${md(client)}**`, md(address), user && `as ${md(user)}`, status && `status ${status}`]
    .filter(Boolean)
    .join(', ');
  const failure: CallFailure = call === NO_CALL ? CallFailure.None : calls.failure[call];
  return [
    [md(title), who].filter(Boolean).join(' '),
    failure === CallFailure.None ? '' : `**It ${FAILURE_VERBS[failure]}**${error ? `: ${md(error)}` : '.'}`,
  ];
}

function stallLine(analysis: Analysis, call: number): string {
  const stall = analysis.stalls.of(call);
  return stall !== undefined && analysis.stalls.size[stall] > 1
    ? `Part of a stall: ${md(stallSentence(analysis, stall))}`
    : '';
}

function timedLines(analysis: Analysis, { record, text }: Placed, index: number): string[] {
  const { calls, incident } = analysis;
  const call = calls.of(record);
  const { ms = NaN, request } = detailsOfRecord(incident, record);
  const cause = request?.isStream
    ? ' for a stream, which lasts as long as its client wants'
    : call !== NO_CALL && calls.isSlow(call)
      ? `, ${md(causeOf(analysis, call))}`
      : '';
  const steps = incident.records.kind[record] === Kind.Trace && !Number.isNaN(ms) ? stepsOf(traceIn(text)) : [];
  return [
    Number.isNaN(ms) ? 'The record was cut off before its total time.' : `**${duration(ms)}** in total${cause}`,
    ...requestLines(analysis, record),
    steps.length > 0 ? stepsTable(steps, ms, index) : '',
    stallLine(analysis, call),
  ];
}

function auditIdLines({ analysis, context }: Doc, record: number, id: Bytes): string[] {
  const { incident } = analysis;
  const others = [...new Set(usesOf(incident, id).map((use) => use.record))].filter((other) => other !== record);
  const places = others
    .slice(0, MAX_USES)
    .map((other) => `- ${KINDS[incident.records.kind[other] as Kind]}, ${md(originalLineOf(context, other))}`);
  const described =
    incident.records.kind[record] === Kind.Message
      ? (others.find((other) => incident.records.kind[other] !== Kind.Message) ?? record)
      : record;
  return [
    ...requestLines(analysis, described),
    others.length > 0
      ? `This audit-id is also in:\n${places.join('\n')}${others.length > MAX_USES ? '\n- and more' : ''}`
      : 'No other record of this log has this audit-id. "Find All References" also searches the folder, and "Go to Related Call" finds its neighbours.',
  ];
}

function headerLines(doc: Doc, record: number): string[] {
  const { incident, runs } = doc.analysis;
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
    `**${capitalized(SEVERITY_NAMES[severity[record]])}** at ${incident.clockOf(time[record], true)}${run && phase ? `, in "${run.nameOf(phase)}" of ${md(nameOfRun(run))}` : ''}`,
    `${run ? `${duration(time[record] - run.start)} after ${run.hasStart ? 'the run began' : 'its first record'}. ` : ''}${sincePrevious}`,
    doc instanceof ViewDoc ? `From ${md(originalLineOf(doc.context, record))}.` : '',
  ];
}

function messageLines(analysis: Analysis, record: number): string[] {
  const { class: kind, meaning, nextStep: ofRule } = analysis.incident.ruleOf(record);
  const failure = analysis.incident.failureOf(record);
  const why = kind === 'noise' ? undefined : whyOf(failure, true);
  const nextStep = (why && failure.reason?.nextStep) || ofRule;
  const call = analysis.calls.of(record);
  return [
    meaning ? `${kind ? `**${CLASSES[kind]}.** ` : ''}${md(meaning)}` : '',
    why ? `**Reason:** ${md(why)}${failure.peer ? md(` (${peerName(failure)})`) : ''}.` : '',
    nextStep ? `Check: ${md(nextStep)}` : '',
    call !== NO_CALL && analysis.calls.record[call] !== record
      ? `It belongs to this call: ${md(sentenceOf(analysis, call))}`
      : '',
    stallLine(analysis, call),
  ];
}

export function hover(doc: Doc, position: Position): MarkdownHover | null {
  const placed = placeAt(doc, position);
  if (!placed) return null;
  const { analysis } = doc;
  const { record, text, index } = placed;
  const answer = (lines: string[], from: number, to: number): MarkdownHover | null => {
    const value = lines.filter(Boolean).join('\n\n');
    return value ? { contents: { kind: MarkupKind.Markdown, value }, range: placed.rangeOf(from, to) } : null;
  };
  const id = auditIdsIn(text).find(({ from, to }) => from <= index && index <= to);
  if (id) return answer(auditIdLines(doc, record, id.id), id.from, id.to);
  const message = messageStartOf(text);
  if (index < message && !isJson(analysis.incident.records.format[record]))
    return answer(headerLines(doc, record), 0, message - 1);
  const word = /\S*$/.exec(text.slice(Math.max(message, index - 100), index))?.[0].length ?? 0;
  const [from, to] = [index - word, index + (/^\S*/.exec(text.slice(index, index + 100))?.[0].length ?? 0)];
  const kind: Kind = analysis.incident.records.kind[record];
  if (isRequest(kind)) return answer(timedLines(analysis, placed, index), from, to);
  return answer(
    [
      ...messageLines(analysis, record),
      ...(isJson(analysis.incident.records.format[record]) ? headerLines(doc, record) : []),
    ],
    from,
    to,
  );
}
