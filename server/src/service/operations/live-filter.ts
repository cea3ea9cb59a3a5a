// Filters a pipe's records as they come.
import type { Analysis } from '../../analysis/analysis';
import { NO_CALL } from '../../analysis/calls/calls';
import { intervalOfWindow, type Period } from '../../analysis/excerpts';
import type { Query } from '../../analysis/query/keys';
import { parseQuery } from '../../analysis/query/query';
import { inTimeOrder, select } from '../../analysis/view';
import { Cause } from '../../components/terms';
import { Severity } from '../../records/records';
import type { AnalysisResult } from '../result';
import { type FilterRequest, linesOf } from './filter';
import { hintOf } from './where';

const REJUDGED_RECORDS = 2000;
/** A call's other lines, and the calls that show its cause, come within this time, on the log's clock or of silence. */
const SETTLING_MS = 3000;

export type PipeState = 'busy' | 'paused' | 'silent' | 'ended';

/** Whether later lines may change what a record means: an error may turn out to be a call's, and a call may get a cause. */
function isOpenToChange({ incident, calls }: Analysis, record: number): boolean {
  const { time, severity, length } = incident.records;
  if (time[length - 1] - time[record] > SETTLING_MS || length - record > REJUDGED_RECORDS) return false;
  const call = calls.of(record);
  if (call === NO_CALL) return severity[record] !== Severity.Info;
  return calls.cause[call] === Cause.Unknown || Boolean(calls.isInferred[call]);
}

export class LiveFilter {
  /** How long a pipe must be quiet to count as silent. */
  readonly settlingMs = SETTLING_MS;
  /** By the record's number in its source, which stays as the pipe goes on. */
  private readonly given = new Set<number>();
  private judged = 0;
  private readonly query: Query;

  constructor(private readonly request: Pick<FilterRequest, 'query' | 'context'> & Period) {
    this.query = parseQuery(request.query);
  }

  /** The lines that are due since it was last asked, and at the end why there were none. */
  *linesDue(result: AnalysisResult, state: PipeState): Generator<number, { lines: Iterable<string>; hint?: string }> {
    const { analysis, incident } = result;
    const { query, context = 0 } = this.request;
    const [source] = incident.sources;
    // An export that is newest first can be put in order only once it is whole.
    if (state !== 'ended' && source.isNewestFirst) return { lines: [] };
    const { length } = source.index.records;
    const end = state === 'busy' ? source.settledRecords : length;
    // A later line can make an earlier one match, as a Trace does the error lines of its call. So the latest are judged again.
    const first = state === 'ended' ? 0 : Math.max(0, this.judged - REJUDGED_RECORDS - context);
    const mergedOf = (local: number): number => incident.origins?.merged[0][local] ?? local;
    const count = Math.max(0, end - first);
    const candidates =
      state === 'ended' ? inTimeOrder(incident) : new Uint32Array(count).map((_, i) => mergedOf(first + i));
    // What is printed cannot be taken back, so a record that may change waits, with all that follow it.
    const open =
      state === 'busy' || state === 'paused' ? candidates.findIndex((record) => isOpenToChange(analysis, record)) : -1;
    const due = open < 0 ? candidates : candidates.subarray(0, open);
    const [from, to] = intervalOfWindow(analysis, this.request);
    const { time } = incident.records;
    const selected = yield* select(due, result.testOf(this.query), context);
    const fresh = selected.filter(
      (record) => time[record] >= from && time[record] < to && !this.given.has(incident.localOf(record)),
    );
    for (const record of fresh) this.given.add(incident.localOf(record));
    this.judged = Math.max(this.judged, first + due.length);
    const hint = state === 'ended' && this.given.size === 0 ? yield* hintOf(result, query) : undefined;
    return { lines: linesOf(incident, fresh), hint };
  }
}
