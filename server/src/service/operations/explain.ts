// All that is known of one request or line.
import type { Analysis } from '../../analysis/analysis';
import { NO_CALL } from '../../analysis/calls/calls';
import { detailsOfRecord } from '../../analysis/calls/details';
import { usesOf } from '../../analysis/calls/related';
import { recordsNamed } from '../../analysis/query/lookup';
import { exampleOf } from '../../analysis/templates';
import { UsageError } from '../../base/errors';
import { descendingBy, largest } from '../../base/lists';
import { PLAIN_TEXT } from '../../base/text';
import { duration, listed, stamp } from '../../base/words';
import { Cause, CAUSE_NAMES } from '../../components/terms';
import { Breadth } from '../../diagnosis/episode';
import type { Incident } from '../../incident/incident';
import type { Rule } from '../../knowledge/rule';
import { toText } from '../../input/source';
import { isRequest, Kind } from '../../records/records';
import {
  decidingLines,
  headerLines,
  KIND_NAMES,
  messageLines,
  policySentence,
  requestDetailsOf,
  sourceLine,
  timedLines,
} from '../../report/explanation';
import { placeOf } from '../../report/report';
import type { Evidence } from '../../report/report-types';
import { causeOf } from '../../report/calls';
import type { ReportedFinding } from '../../report/findings';
import type { AnalysisResult } from '../result';

/** One request, line or finding. */
export interface Explained {
  /** Prose for a person. A paragraph with a line break or a bar is already laid out, and must not be wrapped. */
  paragraphs: string[];
  /** The ids of the findings that it belongs to, and of their causes. */
  findings: number[];
  request: {
    title: string;
    auditId: string | null;
    client: string | null;
    user: string | null;
    status: number | null;
    totalMs: number | null;
    cause: string | null;
    inferred: boolean;
  } | null;
  records: (Evidence & { time: string })[];
  omittedRecords: number;
  /** Where the line of code that logged it is, upstream. */
  source: string | null;
}

const MAX_RECORDS = 30;
const MAX_SUBJECTS = 5;

/** The records of the same call, and those that share its audit-id. */
function companionsOf({ incident, calls }: Analysis, record: number): number[] {
  const call = calls.of(record);
  const records = call === NO_CALL ? [record] : calls.recordsOf(call);
  const id = records.map((one) => detailsOfRecord(incident, one).auditId).find(Boolean);
  return [...new Set([...records, ...(id ? usesOf(incident, id).map((use) => use.record) : [])])].sort((a, b) => a - b);
}

/** What shows the cause of a slow call. */
function causeSentence(analysis: Analysis, call: number): string {
  const { incident, calls } = analysis;
  if (call === NO_CALL || !calls.isSlow(call) || calls.cause[call] === Cause.Unknown) return '';
  if (calls.isInferred[call]) return 'Evidence: none of its own. The cause is inferred from the calls of its stall.';
  const { evidence, records } = incident;
  const rows = calls.recordsOf(call).map((record) => evidence.rowOf(record));
  const witnesses = rows.filter((one) => evidence.cause[one] === calls.cause[call]);
  const row = largest(witnesses, 1, (one) => evidence.causeMs[one]).at(0);
  if (row === undefined) return '';
  const witness = KIND_NAMES[records.kind[evidence.record[row]] as Kind];
  return evidence.causeMs[row] > 0
    ? `Evidence: its ${witness} shows ${duration(evidence.causeMs[row])} spent ${causeOf(analysis, call)}.`
    : `Evidence: the error in its ${witness}.`;
}

function recordOf({ incident }: Analysis, record: number, role: string): Explained['records'][number] {
  const kind: Kind = incident.records.kind[record];
  const { title, status } = detailsOfRecord(incident, record);
  const text = isRequest(kind)
    ? `${KIND_NAMES[kind]}: ${title}${status ? `, status ${status}` : ''}`
    : exampleOf(incident, record);
  return { time: stamp(incident.records.time[record]), role, text, ...placeOf(incident, record) };
}

/** A sentence for each finding that the records belong to, each followed by its causes. */
function findingsOf(findings: readonly ReportedFinding[], records: number[]): Map<ReportedFinding, string> {
  const told = new Map<ReportedFinding, string>();
  const tell = (finding: ReportedFinding, opening: string): void => {
    if (told.has(finding)) return;
    told.set(finding, `${opening} finding ${finding.id} (${finding.severity}): ${finding.message}`);
    if (finding.causedBy !== null) tell(findings[finding.causedBy - 1], 'That is caused by');
  };
  for (const finding of findings.toReversed())
    if (finding.breadth !== Breadth.None && finding.behind().some((record) => records.includes(record)))
      tell(finding, 'It belongs to');
  return told;
}

/** The rules that a record matched, each with its file. */
function rulesSentence(incident: Incident, record: number, lead?: Rule): string {
  const { reason, action, peer } = incident.failureOf(record);
  const rules = [...new Set([lead, incident.ruleOf(record), action, peer, reason])].filter((rule) => rule?.source);
  return rules.length > 0 ? `Rules: ${rules.map((rule) => `${rule?.id} (${rule?.source})`).join(', ')}.` : '';
}

function requestIn(analysis: Analysis, record: number, call: number): Explained['request'] {
  const { calls } = analysis;
  const { title, auditId, client, user, status, ms } = requestDetailsOf(analysis, record, call);
  return {
    title,
    auditId: toText(auditId ?? '') || null,
    client: client || null,
    user: user || null,
    status: status || null,
    totalMs: ms || null,
    cause: call !== NO_CALL && calls.isSlow(call) ? CAUSE_NAMES[calls.cause[call]] : null,
    inferred: call !== NO_CALL && calls.isInferred[call] === 1,
  };
}

function ofRecord({ analysis, incident, verdict }: AnalysisResult, record: number, records: number[]): Explained {
  const { kind } = incident.records;
  const call = records.map((record) => analysis.calls.of(record)).find((number) => number !== NO_CALL) ?? NO_CALL;
  const timed =
    call !== NO_CALL && isRequest(kind[analysis.calls.record[call]])
      ? analysis.calls.record[call]
      : records.findLast((record) => isRequest(kind[record]));
  const findings = findingsOf(verdict.findings, records);
  const paragraphs = [
    ...(isRequest(kind[record]) ? [] : messageLines(analysis, record, PLAIN_TEXT)),
    ...(timed === undefined ? [] : timedLines(analysis, timed, PLAIN_TEXT)),
    causeSentence(analysis, call),
    ...findings.values(),
    rulesSentence(incident, record, [...findings.keys()].find(({ kind: told }) => told === 'site')?.observation?.rule),
    headerLines(analysis, record, PLAIN_TEXT).filter(Boolean).join('. '),
  ];
  return {
    paragraphs: [...new Set(paragraphs.filter(Boolean))],
    findings: Array.from(findings.keys(), ({ id }) => id),
    request: timed === undefined ? null : requestIn(analysis, timed, call),
    records: records.slice(0, MAX_RECORDS).map((record) => recordOf(analysis, record, '')),
    omittedRecords: Math.max(0, records.length - MAX_RECORDS),
    source: sourceLine(analysis, record, PLAIN_TEXT) || null,
  };
}

function ofFinding({ analysis, incident }: AnalysisResult, finding: ReportedFinding): Explained {
  const { id, causedBy, message, means, then, hit, detail, check } = finding;
  return {
    paragraphs: [
      message,
      means,
      then.length > 0 && `Then: ${then.map(({ text }) => text).join('; ')}.`,
      hit.length > 0 && `Hit: ${listed(hit, 10)}.`,
      detail,
      policySentence(finding),
      rulesSentence(incident, finding.quote?.record ?? finding.record, finding.observation?.rule),
      check && `Check: ${check}`,
    ].filter((paragraph) => typeof paragraph === 'string' && paragraph !== '') as string[],
    findings: causedBy === null ? [id] : [id, causedBy],
    request: null,
    records: decidingLines(incident, finding).map(({ record, role }) => recordOf(analysis, record, role)),
    omittedRecords: 0,
    source: null,
  };
}

export interface Explanation {
  files: string[];
  subjects: Explained[];
  /** How many more go by that name. */
  omitted: number;
}

/** `what` is an audit-id, a Trace's id, FILE:LINE or finding:N. */
export function* explain(result: AnalysisResult, what: string): Generator<number, Explanation> {
  const { analysis, incident } = result;
  yield* result.judge();
  const files = incident.sources.map((source) => source.name);
  const name = /^finding:([1-9]\d*|[\da-f]{16})$/.exec(what)?.[1];
  const findings = name === undefined ? undefined : result.findingsNamed(name);
  if (typeof findings === 'string') throw new UsageError(`${what}: ${findings}`);
  if (findings) {
    const subjects = findings.slice(0, MAX_SUBJECTS).map((finding) => ofFinding(result, finding));
    return { files, subjects, omitted: findings.length - subjects.length };
  }
  const told = new Set<number>();
  const subjects: Explained[] = [];
  // A Trace's id is random, and can occur twice. A request is told from its main record.
  const named = recordsNamed(incident, what).sort(
    descendingBy((record) => incident.records.kind[record] === Kind.Trace),
  );
  for (const record of named) {
    if (told.has(record) || subjects.length === MAX_SUBJECTS) continue;
    const records = companionsOf(analysis, record);
    for (const part of records) told.add(part);
    subjects.push(ofRecord(result, record, records));
  }
  return { files, subjects, omitted: named.filter((record) => !told.has(record)).length };
}
