import { detailsOfRecord } from '../../analysis/calls/details';
import { completionsOf } from '../../analysis/query/advice';
import { QUERY_KEYS } from '../../analysis/query/query';
import { clausesOf } from '../../analysis/query/syntax';
import { exampleOf } from '../../analysis/templates';
import { inTimeOrder, marked, markerOf, select } from '../../analysis/view';
import { masked } from '../../base/credentials';
import { UsageError } from '../../base/errors';
import { maskedRecord } from '../../base/secret-bodies';
import { duration, printable, stamp } from '../../base/words';
import type { Incident } from '../../incident/incident';
import { toText } from '../../input/source';
import { Kind, SEVERITY_NAMES } from '../../records/records';
import type { Place } from '../../report/report-types';
import { placeOf } from '../../report/report';
import type { AnalysisResult } from '../result';
import { hintOf, testOf } from './where';

export interface FilterRequest {
  query: string;
  /** How many records to add before and after each match. */
  context?: number;
  isMasked?: boolean;
  /** The numbers of the records to look among, in their order, if not all. */
  among?: Uint32Array;
  /** Set to false to skip working out why nothing matches. */
  givesHint?: boolean;
}

export interface FilteredRecord extends Place {
  time: string;
  severity: string;
  component: string;
  text: string;
  /** Of an audit event: what it says, in one line. */
  summary: string | null;
}

export interface Filtered {
  files: string[];
  count: number;
  numbers: Uint32Array;
  /** Why nothing matches. */
  hint: string;
  /** The plain texts that the query looks for. */
  searched: string[];
  /** As clean klog, each line with the mark of its stream. */
  lines(): Iterable<string>;
  records(first?: number): Iterable<FilteredRecord>;
}

export function* linesOf(incident: Incident, records: Uint32Array): Generator<string> {
  const markerFor = markerOf(incident);
  for (const record of records) yield `${printable(toText(marked(incident.textOf(record).text, markerFor(record))))}\n`;
}

function summaryOf(incident: Incident, record: number): string {
  const { auditId, ms = 0 } = detailsOfRecord(incident, record);
  return `${exampleOf(incident, record)}, ${duration(ms)}, audit-id ${auditId}`;
}

export function* filter(result: AnalysisResult, request: FilterRequest): Generator<number, Filtered> {
  const { query, context = 0, isMasked, among, givesHint = true } = request;
  const { analysis, incident } = result;
  const selected = yield* select(among ?? inTimeOrder(incident), yield* testOf(result, query), context);
  const shown = (text: string): string => (isMasked ? maskedRecord(text) : text);
  return {
    files: incident.sources.map(({ name }) => name),
    count: selected.length,
    numbers: selected,
    searched: clausesOf(query, QUERY_KEYS)
      .flat()
      .flatMap(({ key, isNegated, values }) => (key || isNegated ? [] : values.map(({ text }) => text))),
    hint: selected.length > 0 || !givesHint ? '' : yield* hintOf(result, query),
    *lines(): Generator<string> {
      for (const line of linesOf(incident, selected)) yield shown(line);
    },
    *records(first = 0): Generator<FilteredRecord> {
      for (const record of selected.subarray(first))
        yield {
          time: stamp(incident.records.time[record]),
          severity: SEVERITY_NAMES[incident.records.severity[record]],
          component: (analysis.runs.of(record) ?? incident.processOf(record)).component.name,
          text: shown(toText(incident.textOf(record).text)),
          summary: incident.records.kind[record] === Kind.Audit ? masked(summaryOf(incident, record)) : null,
          ...placeOf(incident, record),
        };
    },
  };
}

/** What is wrong with a query, and what its last word could become. */
export function* checkQuery(
  result: AnalysisResult,
  query: string,
): Generator<number, { problem: string | null; completions: string[] }> {
  const completions = completionsOf(result.analysis, query);
  try {
    yield* testOf(result, query);
    return { problem: null, completions };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { problem: error.message, completions };
  }
}
