import {
  DiagnosticSeverity,
  type Diagnostic,
  type DiagnosticRelatedInformation,
  type Range,
} from 'vscode-languageserver';
import type { Analysis } from '../../analysis/analysis';
import { detailsOf } from '../../analysis/calls/details';
import { largest } from '../../base/lists';
import { isAddress } from '../../base/text';
import { duration, formatCount } from '../../base/words';
import { CallFailure, type Level } from '../../components/terms';
import type { Code } from '../../diagnosis/episode';
import { messageStartOf } from '../../records/klog/header';
import { Format, Kind } from '../../records/records';
import { causeOf, sentenceOf } from '../../report/calls';
import { quoteOf } from '../../report/quote';
import { type ReportedFinding, withQuote } from '../../report/findings';
import { originalOf, SourceDoc, type Doc } from '../doc';
import type { ProblemListing } from '../listing';
import { STAMP_BYTES } from '../view-lines';

/** VS Code lists 1,000 problems of a file, and underlines 500. */
const MAX_DIAGNOSTICS = 1000;
const MAX_RELATED = 8;
const MAX_UNDERLINED_BYTES = 120;

const SEVERITIES: Record<Level, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};
const WEIGHTS: Record<Level, number> = { error: 2e12, warning: 1e12, info: 0 };
const FINDING_WEIGHT = 5e11;
const KINDS: Partial<Record<Kind, string>> = {
  [Kind.Trace]: 'Its Trace block',
  [Kind.Access]: 'Its access line',
  [Kind.Audit]: 'Its audit event',
};

export interface Problem {
  record: number;
  code: Code;
  level: Level;
  /** A finding's message, or a call, which is worded only if the problem is listed. */
  about: string | number;
  finding?: ReportedFinding;
}

/**
 * The start of the message: for a Trace, its id and name. A finding at a Trace takes the stamp instead, so that the call's
 * hover has room for its steps.
 */
export function underlineOf(doc: Doc, { record, finding }: Problem): Range {
  const placed = doc.place(record);
  const from = messageStartOf(placed.text);
  const { kind, format } = doc.incident.records;
  if (finding && kind[record] === Kind.Trace && format[record] === Format.Klog && from > STAMP_BYTES)
    return placed.rangeOf(0, STAMP_BYTES - 1);
  const message = placed.text.slice(from, from + MAX_UNDERLINED_BYTES);
  const end = /^Trace\[\d+\]: "[^"\n]*"|^[^\n]*/.exec(message)?.[0].replace(/[\x80-\xff]+$/, '').length ?? 0;
  return end > 0 ? placed.rangeOf(from, from + end) : placed.rangeOf(0, from);
}

/** Whether the finding only repeats the diagnostic of its call. */
function isOneCall({ kind, count, severity }: ReportedFinding): boolean {
  return (kind === 'stall' || kind === 'failedCalls') && (count === 1 || severity === 'info');
}

/** Problems cuts a row's end off, so the quote comes before the extent. A stall is placed at its first call over the target. */
function rowOf(analysis: Analysis, finding: ReportedFinding): { record: number; label: string } {
  const { kind, record, records, headline, quote, extent } = finding;
  const isOverTarget = (member: number): boolean => analysis.levelOf(analysis.calls.of(member)) !== 'info';
  return {
    record: kind === 'stall' ? (records.find(isOverTarget) ?? record) : record,
    label: withQuote(headline, quote) + (extent ? ` (${extent})` : ''),
  };
}

/** The worst problems of a document, in the order of the log, and how many there are in all. */
interface Problems {
  kept: readonly Problem[];
  total: number;
}

const problemsByDoc = new WeakMap<Doc, Problems>();

export function problemsOf(doc: Doc): Problems {
  const problems = problemsByDoc.get(doc) ?? findProblems(doc);
  problemsByDoc.set(doc, problems);
  return problems;
}

function findProblems(doc: Doc): Problems {
  const { analysis } = doc;
  const { calls } = analysis;
  const { findings, isIgnored } = doc.result.verdict;
  const problems: Problem[] = [];
  for (const finding of findings.filter((each) => !isOneCall(each)))
    for (const { record, label } of [rowOf(analysis, finding), ...(finding.marks ?? [])])
      if (doc.has(record))
        problems.push({ record, code: finding.code, level: finding.severity, about: label, finding });
  const isOneOfMany = doc instanceof SourceDoc && doc.incident.origins !== undefined;
  const shownRecordOf = (call: number): number | undefined => {
    if (doc.has(calls.record[call])) return calls.record[call];
    return isOneOfMany ? calls.recordsOf(call).find((record) => doc.has(record)) : undefined;
  };
  const shownCalls = calls.where(
    (call) =>
      analysis.levelOf(call) !== undefined && !isIgnored(calls.record[call]) && shownRecordOf(call) !== undefined,
  );
  const total = problems.length + shownCalls.length;
  const weightOfCall = (call: number): number => WEIGHTS[analysis.levelOf(call) ?? 'info'] + calls.ms[call];
  for (const call of largest(shownCalls, MAX_DIAGNOSTICS, weightOfCall)) {
    const code = calls.failure[call] === CallFailure.None ? 'slow-call' : 'failed-call';
    problems.push({ record: shownRecordOf(call) ?? 0, code, level: analysis.levelOf(call) ?? 'info', about: call });
  }
  const weightOf = ({ level, about }: Problem): number =>
    WEIGHTS[level] + (typeof about === 'string' ? FINDING_WEIGHT : calls.ms[about]);
  const kept = largest(problems, total > MAX_DIAGNOSTICS ? MAX_DIAGNOSTICS - 1 : total, weightOf);
  return { kept: kept.sort((a, b) => a.record - b.record), total };
}

/** The other records of a call. Only other clients get them: VS Code would give each a row in Problems. */
function relatedTo(doc: Doc, call: number, shown: number): DiagnosticRelatedInformation[] {
  const { calls, incident } = doc.analysis;
  return calls.recordsOf(call, MAX_RELATED).flatMap((record) => {
    const start = doc.has(record) ? doc.extentOf(record).start : undefined;
    const location = start ? { uri: doc.uri, range: { start, end: start } } : originalOf(doc.context, record);
    const message = KINDS[incident.records.kind[record] as Kind] ?? quoteOf(incident, record);
    return location && record !== shown ? { location, message } : [];
  });
}

/** A list of problems is scanned down its left edge, so a slow call's time comes first. */
function callMessage(analysis: Analysis, call: number): string {
  const { calls, clients } = analysis;
  if (!calls.isSlow(call)) return sentenceOf(analysis, call);
  const took = duration(calls.ms[call]);
  if (calls.failure[call] !== CallFailure.None)
    return `${took}: ${sentenceOf(analysis, call).replace(` after ${took}`, '')}`;
  const { title, user, status = 0 } = detailsOf(analysis, call);
  const client = clients.ofCall(call) || user;
  return `${took}: ${title}${client ? ` for ${client}` : ''}, ${causeOf(analysis, call)}${status >= 400 ? ` (status ${status})` : ''}.`;
}

function diagnosticOf(doc: Doc, problem: Problem): Diagnostic {
  const { record, code, level, about, finding } = problem;
  const { check = '' } = finding ?? {};
  return {
    range: underlineOf(doc, problem),
    severity: SEVERITIES[level],
    code,
    source: 'Klog Lens',
    message: typeof about === 'string' ? about : callMessage(doc.analysis, about),
    codeDescription: isAddress(check) ? { href: check } : undefined,
    relatedInformation: typeof about === 'number' ? relatedTo(doc, about, record) : undefined,
  };
}

interface DiagnosticCache {
  /** How many updates the analysis had had. */
  updates: number;
  /** By call, with its client's name, since later records may give a better one. */
  calls: Map<number, { client: string; diagnostic: Diagnostic }>;
}

/** Wording a call reads its records again, so a growing source keeps the diagnostics of unchanged calls. */
const caches = new WeakMap<Analysis, DiagnosticCache>();

export function isListedElsewhere({ analysis }: Doc, { record, about }: Problem, listing: ProblemListing): boolean {
  return listing.isElsewhere(typeof about === 'number' ? analysis.calls.recordsOf(about) : [record], record);
}

export function diagnosticsOf(doc: Doc, listing: ProblemListing): Diagnostic[] {
  const { kept, total } = problemsOf(doc);
  const about = `Only the worst ${formatCount(kept.length)} of ${formatCount(total)} problems are listed. The findings count them all, and "Filter Log…" shows any of them.`;
  const notice: Problem[] =
    total > kept.length ? [{ record: kept[0].record, code: 'more-problems', level: 'warning', about }] : [];
  const listed = [...notice, ...kept].filter((problem) => !isListedElsewhere(doc, problem, listing));
  const canReuse = doc instanceof SourceDoc && !doc.incident.origins;
  return canReuse ? reusingDiagnostics(doc, listed) : listed.map((problem) => diagnosticOf(doc, problem));
}

function reusingDiagnostics(doc: Doc, listed: Problem[]): Diagnostic[] {
  const { analysis } = doc;
  const before = caches.get(analysis);
  const firstRedone = analysis.redoneFrom.slice(before?.updates).reduce((a, b) => Math.min(a, b), Infinity);
  const calls: DiagnosticCache['calls'] = new Map();
  caches.set(analysis, { updates: analysis.redoneFrom.length, calls });
  return listed.map((problem) => {
    const { about: call, level } = problem;
    if (typeof call === 'string') return diagnosticOf(doc, problem);
    const client = analysis.clients.ofCall(call);
    const known = call < firstRedone ? before?.calls.get(call) : undefined;
    const isKnown = known?.client === client && known.diagnostic.severity === SEVERITIES[level];
    const diagnostic = isKnown ? known.diagnostic : diagnosticOf(doc, problem);
    calls.set(call, { client, diagnostic });
    return diagnostic;
  });
}
