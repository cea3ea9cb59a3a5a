import type { Analysis } from '../../analysis/analysis';
import { exampleOf, type Template, templatesOf, wordsOf } from '../../analysis/templates';
import { select } from '../../analysis/view';
import { descendingBy, groupBy } from '../../base/lists';
import { stamp } from '../../base/words';
import { patienceMsOf } from '../../diagnosis/ends';
import { Harm, saysWhy } from '../../knowledge/rule';
import { startOf } from '../../diagnosis/episode';
import { Severity, SEVERITY_NAMES } from '../../records/records';
import type { ReportedFinding } from '../../report/findings';
import type { Place } from '../../report/report-types';
import { placeOf } from '../../report/report';
import type { AnalysisResult } from '../result';
import { hintOf, testOf } from './where';

export interface FoldedMessage extends Place {
  id: string;
  template: string;
  component: string;
  severity: string;
  count: number;
  start: string;
  end: string;
  /** How many of its records lie in each of `BINS` equal parts of the log's time. */
  histogram: number[];
  /** The real line at its place, which is that of its first record. */
  example: string;
  isNoise: boolean;
  /** The id of the warning or error that it begins beside, or is part of. */
  finding: number | null;
  isOfFinding: boolean;
  /** It tells of a failure, and still repeats at the end of its log. */
  ongoing: boolean;
  query: string;
}

export interface MessagesRequest {
  where?: string;
  /** How many to pass over, and how many to give at most. */
  offset?: number;
  limit?: number;
}

export interface Messages {
  files: string[];
  messages: FoldedMessage[];
  /** How many messages there are before `offset` and `limit` apply. */
  total: number;
  /** How many records those messages stand for. */
  records: number;
  omitted: number;
  hint: string;
}

/** The records of a template that belong to one fault, or to none, with what ranks them. */
interface Row extends Template, Pick<FoldedMessage, 'isNoise' | 'isOfFinding' | 'ongoing' | 'query'> {
  isProblem: boolean;
  /** The fault that it is part of, or begins beside. */
  near: ReportedFinding | undefined;
}

const BINS = 16;
const BEFORE_FAULT_MS = 30_000;
const AFTER_FAULT_MS = 5000;
const RARE = 5;

function histogramOf({ incident, span: [start, end] }: Analysis, records: readonly number[]): number[] {
  const bins = new Array<number>(BINS).fill(0);
  const binOf = (time: number): number => Math.floor(((time - start) / (end - start + 1)) * BINS);
  for (const record of records) bins[Math.max(0, Math.min(BINS - 1, binOf(incident.records.time[record])))]++;
  return bins;
}

function repeatsAtEnd({ incident, runs, span }: Analysis, records: readonly number[]): boolean {
  const last = records[records.length - 1];
  const logEnd = runs.ofProcess(incident.processOf(last)).at(-1)?.end ?? span[1];
  return records.length > 1 && logEnd - incident.records.time[last] <= patienceMsOf(incident, records);
}

/** The fault that began at about the same time as this record. */
function faultNear({ incident, runs, span }: Analysis, faults: ReportedFinding[], record: number): Row['near'] {
  const [time, run] = [incident.records.time[record], runs.of(record)];
  // Every line of a start is new, so there only an error counts.
  const isStarting = run?.isOutOfService(time, BEFORE_FAULT_MS) || time - (run?.start ?? span[0]) <= AFTER_FAULT_MS;
  if (isStarting && incident.records.severity[record] < Severity.Error) return undefined;
  return faults.find((fault) => time >= startOf(fault) - BEFORE_FAULT_MS && time <= startOf(fault) + AFTER_FAULT_MS);
}

function* rowsOf(result: AnalysisResult, where: string): Generator<number, Row[]> {
  const { analysis, incident } = result;
  const faults = (yield* result.judge()).findings.filter((finding) => finding.severity !== 'info');
  const passes = yield* testOf(result, where);
  const faultOf = new Map(faults.toReversed().flatMap((fault) => fault.records.map((record) => [record, fault])));
  const rows: Row[] = [];
  for (const { id, component, records: all } of yield* templatesOf(analysis)) {
    const passing = Array.from(yield* select(Uint32Array.from(all), passes, 0));
    const byFault = groupBy(passing, (record) => faultOf.get(record));
    const owners = byFault.flatMap(([first]) => faultOf.get(first) ?? []).sort((a, b) => a.id - b.id);
    // Two webhooks log one message, and are two findings.
    const isSplit = owners.length > 1;
    for (const records of isSplit || passing.length === 0 ? byFault : [passing]) {
      const [first] = records;
      const { reason, wording } = incident.failureOf(first);
      const isProblem =
        incident.records.severity[first] !== Severity.Info || saysWhy(reason) || (wording !== '' && records.length > 2);
      const owner = isSplit ? faultOf.get(first) : owners.at(0);
      const terms = !isSplit ? [] : owner ? [`finding:${owner.id}`] : owners.map((other) => `-finding:${other.id}`);
      rows.push({
        id,
        component,
        records,
        isProblem,
        isNoise: !owner && (analysis.isNoise(first) || reason?.harm === Harm.None || exampleOf(incident, first) === ''),
        near: owner ?? faultNear(analysis, faults, first),
        isOfFinding: owner !== undefined,
        ongoing: isProblem && repeatsAtEnd(analysis, records),
        query: [`template:${id}`, ...terms, where].filter(Boolean).join(' '),
      });
    }
  }
  return rows;
}

export function* messages(result: AnalysisResult, request: MessagesRequest): Generator<number, Messages> {
  const { where = '', offset = 0, limit = Infinity } = request;
  const { analysis, incident } = result;
  const { time, severity } = incident.records;
  const rows = (yield* rowsOf(result, where)).sort(
    descendingBy(
      ({ isNoise }) => !isNoise,
      ({ ongoing }) => ongoing,
      ({ isOfFinding, near }) => (isOfFinding && near ? -near.id : -1e6),
      ({ isProblem, near }) => isProblem && near !== undefined,
      ({ records }) => severity[records[0]] >= Severity.Error && records.length <= RARE,
      ({ isProblem }) => isProblem,
      ({ near }) => -(near?.id ?? 1e6),
      ({ records }) => severity[records[0]],
      ({ records, isProblem }) => (isProblem ? -records.length : records.length),
    ),
  );
  const shown: FoldedMessage[] = [];
  for (const { records, near, isProblem: _, ...row } of rows.slice(offset, offset + limit)) {
    yield 1;
    shown.push({
      template: wordsOf(incident, records),
      ...row,
      severity: SEVERITY_NAMES[severity[records[0]]],
      count: records.length,
      start: stamp(records.reduce((least, record) => Math.min(least, time[record]), Infinity)),
      end: stamp(records.reduce((most, record) => Math.max(most, time[record]), 0)),
      histogram: histogramOf(analysis, records),
      example: exampleOf(incident, records[0]),
      finding: near?.id ?? null,
      ...placeOf(incident, records[0]),
    });
  }
  return {
    files: incident.sources.map(({ name }) => name),
    messages: shown,
    total: rows.length,
    records: rows.reduce((sum, { records }) => sum + records.length, 0),
    omitted: Math.max(0, rows.length - offset - shown.length),
    hint: where && rows.length === 0 ? yield* hintOf(result, where) : '',
  };
}
