// Which records a view shows, and the URIs of views.
import { URI } from 'vscode-uri';
import { parseQuery } from '../analysis/query/query';
import { inTimeOrder, select } from '../analysis/view';
import { firstWhere } from '../base/search';
import { clip } from '../base/words';
import { runCooperatively, type TaskOptions } from '../disk/tasks';
import type { IndexedSource } from '../incident/indexed-source';
import type { AnalysisResult } from './library';
import type { ViewSpec } from './protocol';

const VIEW_SCHEME = 'klog-lens';
/** Well below the size at which VS Code drops colours and folding, and quick to open over a remote connection. */
const SLICE_BYTES = 4 * 2 ** 20;
const SLICE_RECORDS = 20_000;
/** A followed view shows this many records, found among this many of the latest. */
const FOLLOWED_RECORDS = 1000;
const FOLLOWED_REACH = 20_000;

export function specOf(uri: string): ViewSpec | undefined {
  const { scheme, query } = URI.parse(uri);
  return scheme === VIEW_SCHEME ? (JSON.parse(query) as ViewSpec) : undefined;
}

export function viewUri({ sources, query, context, slice, follow }: ViewSpec): string {
  const [first, ...others] = sources.map((source) => URI.parse(source).path.replace(/^.*\//, ''));
  const what = [
    follow ? 'following' : '',
    query ? clip(query, 40) : '',
    slice === undefined ? '' : `slice ${slice + 1}`,
  ]
    .filter(Boolean)
    .join(', ');
  const title = `${first}${others.length > 0 ? ` + ${others.length} more` : ''} (${what || (others.length > 0 ? 'merged' : 'clean')})`;
  const spec = {
    sources,
    query: query || undefined,
    context: context || undefined,
    slice,
    follow: follow || undefined,
  };
  return URI.from({
    scheme: VIEW_SCHEME,
    path: `/${title.replace(/[\\/]/g, '∕')}`,
    query: JSON.stringify(spec),
  }).toString();
}

export class Selection {
  /** Where in `records` each slice begins, and one more for the end. */
  private readonly starts = [0];

  constructor(
    readonly result: AnalysisResult,
    readonly sources: readonly IndexedSource[],
    readonly records: Uint32Array,
  ) {
    const { incident } = result.analysis;
    for (let i = 0, bytes = 0; i < records.length; i++) {
      bytes += incident.sourceOf(records[i]).index.sizeOf(incident.localOf(records[i]));
      if (i + 1 < records.length && bytes < SLICE_BYTES && i + 1 - this.starts[this.starts.length - 1] < SLICE_RECORDS)
        continue;
      this.starts.push(i + 1);
      bytes = 0;
    }
  }

  get slices(): number {
    return Math.max(1, this.starts.length - 1);
  }

  recordsOf(slice: number): Uint32Array {
    return this.records.subarray(this.starts[slice], this.starts[slice + 1]);
  }

  /** Undefined if the record is not selected. */
  sliceOf(record: number): number | undefined {
    const at = this.records.indexOf(record);
    return at < 0 ? undefined : firstWhere(this.slices, (slice) => this.starts[slice + 1] > at);
  }
}

/** A log may hold more parts than the view names: the audit logs that were joined to it. */
export async function selectionOf(
  reading: AnalysisResult,
  { sources, query, context = 0, follow }: ViewSpec,
  options: TaskOptions,
): Promise<Selection> {
  const { analysis } = reading;
  const { incident } = analysis;
  const parts = incident.sources.slice(0, sources.length);
  const { length } = incident.records;
  const reach = Math.min(length, query ? FOLLOWED_REACH : FOLLOWED_RECORDS);
  let records = follow ? Uint32Array.from({ length: reach }, (_, i) => length - reach + i) : inTimeOrder(incident);
  if (parts.length < incident.sources.length)
    records = records.filter((record) => parts.includes(incident.sourceOf(record)));
  if (query) records = await runCooperatively(select(records, parseQuery(query)(analysis), context), options);
  return new Selection(reading, parts, follow ? records.slice(-FOLLOWED_RECORDS) : records);
}
