// All that is known of one request or line.
import type { Analysis } from '../analysis/analysis';
import { NO_CALL } from '../analysis/calls/calls';
import { detailsOfRecord } from '../analysis/calls/details';
import { usesOf } from '../analysis/calls/related';
import { recordsNamed } from '../analysis/query/lookup';
import type { Settings } from '../analysis/settings';
import { largest } from '../base/lists';
import { clip, counted, duration } from '../base/words';
import { Cause } from '../components/terms';
import { recordsBehind } from '../diagnosis/diagnosis';
import { isRequest, Kind } from '../records/records';
import {
  decidingLines,
  headerLines,
  KIND_NAMES,
  messageLines,
  ruleSentence,
  sourceLine,
  timedLines,
} from '../report/explanation';
import { placeOf } from '../report/report';
import { PLAIN_TEXT, tableLines, wrapped } from '../report/text';
import { causeOf } from '../report/wording/calls';
import { quoteOf } from '../report/wording/reasons';
import { WordedFinding } from '../report/wording/words';
import type { AnalysisResult } from '../service/result';
import { analyse } from './inputs';
import { print, screen } from './output';

const MAX_RECORDS = 30;
const MAX_SUBJECTS = 5;

/** Those of its call, and those that share its audit-id. */
function companionsOf({ incident, calls }: Analysis, record: number): number[] {
  const call = calls.of(record);
  const own = call === NO_CALL ? [record] : calls.recordsOf(call);
  const id = own.map((one) => detailsOfRecord(incident, one).auditId).find(Boolean);
  return [...new Set([...own, ...(id ? usesOf(incident, id).map((use) => use.record) : [])])].sort((a, b) => a - b);
}

/** An audit event is not quoted: it may hold a Secret. */
function recordsTable({ incident }: Analysis, records: number[]): string {
  const rows = records.slice(0, MAX_RECORDS).map((record) => {
    const kind: Kind = incident.records.kind[record];
    const { title, status } = detailsOfRecord(incident, record);
    const { line, column } = placeOf(incident, record);
    return [
      incident.clockOf(incident.records.time[record], true),
      `${clip(incident.labelOf(incident.sourceOf(record)))}:${line}${column > 1 ? `:${column}` : ''}`,
      isRequest(kind)
        ? `${KIND_NAMES[kind]}: ${title}${status ? `, status ${status}` : ''}`
        : quoteOf(incident, record),
    ];
  });
  const more = records.length > MAX_RECORDS ? [`and ${counted(records.length - MAX_RECORDS, 'more', 'more')}`] : [];
  return [records.length > 1 ? 'Its records:' : 'Its record:', ...tableLines(rows), ...more].join('\n  ');
}

/** What shows the cause of a slow call. */
function evidenceOf(analysis: Analysis, call: number): string {
  const { incident, calls } = analysis;
  if (call === NO_CALL || !calls.isSlow(call) || calls.cause[call] === Cause.Unknown) return '';
  if (calls.isInferred[call]) return 'Evidence: none of its own. The cause is inferred from the calls of its stall.';
  const { evidence, records } = incident;
  const rows = calls.recordsOf(call).map((record) => evidence.rowOf(record));
  const row = largest(
    rows.filter((own) => evidence.cause[own] === calls.cause[call]),
    1,
    (own) => evidence.causeMs[own],
  ).at(0);
  if (row === undefined) return '';
  const witness = KIND_NAMES[records.kind[evidence.record[row]] as Kind];
  return evidence.causeMs[row] > 0
    ? `Evidence: its ${witness} shows ${duration(evidence.causeMs[row])} spent ${causeOf(analysis, call)}.`
    : `Evidence: the error in its ${witness}.`;
}

function findingLines({ analysis, verdict: { findings } }: AnalysisResult, records: number[]): string[] {
  const own = findings.filter((finding) =>
    recordsBehind(analysis, [finding]).some((record) => records.includes(record)),
  );
  const told = new Set<number>();
  const chainOf = ({ id, severity, message, causedBy }: WordedFinding, opening: string): string[] =>
    told.size === told.add(id).size
      ? []
      : [
          `${opening} finding ${id} (${severity}): ${message}`,
          ...(causedBy === null ? [] : chainOf(findings[causedBy - 1], 'That is caused by')),
        ];
  return own.toReversed().flatMap((finding) => chainOf(finding, 'It belongs to'));
}

function explanationOf(result: AnalysisResult, record: number, records: number[]): string {
  const { analysis, incident } = result;
  const { kind } = incident.records;
  const call = records.map((own) => analysis.calls.of(own)).find((own) => own !== NO_CALL) ?? NO_CALL;
  const timed =
    call !== NO_CALL && isRequest(kind[analysis.calls.record[call]])
      ? analysis.calls.record[call]
      : records.findLast((own) => isRequest(kind[own]));
  const ofMessage = isRequest(kind[record]) ? [] : messageLines(analysis, record, PLAIN_TEXT);
  const paragraphs = [
    ...ofMessage,
    ...(timed === undefined ? [] : timedLines(analysis, timed, PLAIN_TEXT)),
    evidenceOf(analysis, call),
    ...findingLines(result, records),
    headerLines(analysis, record, PLAIN_TEXT).filter(Boolean).join('. '),
    recordsTable(analysis, records),
    sourceLine(analysis, record, PLAIN_TEXT),
  ];
  const { columns } = screen(true);
  const isLaidOut = (paragraph: string): boolean => /\n|[█░]/.test(paragraph);
  return [...new Set(paragraphs.filter(Boolean))]
    .map((paragraph) => (isLaidOut(paragraph) ? paragraph : wrapped(paragraph, columns).join('\n')))
    .join('\n\n');
}

function findingText({ analysis, incident, verdict: { findings } }: AnalysisResult, number: number): string {
  const finding = findings.at(number - 1);
  if (!finding) throw new Error(`finding:${number}: this log has ${counted(findings.length, 'finding')}`);
  const rows = decidingLines(analysis, finding).map(({ record, role }) => [
    role,
    `${clip(incident.labelOf(incident.sourceOf(record)))}:${placeOf(incident, record).line}`,
    quoteOf(incident, record),
  ]);
  const paragraphs = [
    finding.message,
    finding.detail,
    ruleSentence(finding),
    finding.nextStep && `Check: ${finding.nextStep}`,
  ];
  return [
    ...paragraphs.flatMap((text) => (text ? wrapped(text, screen(true).columns).join('\n') : [])),
    tableLines(rows).join('\n'),
  ].join('\n\n');
}

export async function printExplanation(typed: string, paths: string[], settings: Settings): Promise<void> {
  const result = await analyse(paths, settings);
  const { analysis, incident } = result;
  const number = /^finding:([1-9]\d*)$/.exec(typed)?.[1];
  if (number) return print([`${findingText(result, Number(number))}\n`]);
  const named = recordsNamed(incident, typed);
  const told = new Set<number>();
  const texts: string[] = [];
  // A Trace's id is random, and can occur twice. A request is told from its main record.
  for (const record of named.toSorted(
    (a, b) => Number(incident.records.kind[b] === Kind.Trace) - Number(incident.records.kind[a] === Kind.Trace),
  )) {
    if (told.has(record) || texts.length === MAX_SUBJECTS) continue;
    const records = companionsOf(analysis, record);
    for (const own of records) told.add(own);
    texts.push(explanationOf(result, record, records));
  }
  await print([`${texts.join('\n\n---\n\n')}\n`]);
}
