// Which records a view shows, and the URIs of views.
import { URI } from 'vscode-uri';
import { inTimeOrder } from '../analysis/view';
import { firstWhere } from '../base/search';
import type { TaskOptions } from '../base/tasks';
import { clip } from '../base/words';
import type { ReportedFinding } from '../report/findings';
import { api } from '../service/api';
import type { AnalysisResult } from '../service/result';
import type { DocContext } from './doc';
import { normalized } from './inputs';
import { isWithin, rangeText, VIEW_SCHEME, type ViewSpec } from './protocol';

/** Well below the size at which VS Code drops colours and folding, and quick to open over a remote connection. */
const SLICE_BYTES = 4 * 2 ** 20;
const SLICE_RECORDS = 20_000;

export function specOf(uri: string): ViewSpec | undefined {
  const { scheme, query } = URI.parse(uri);
  return scheme === VIEW_SCHEME ? (JSON.parse(query) as ViewSpec) : undefined;
}

/** What a view's URI holds, in a fixed order, so that one view has one URI. */
const KEYS = ['sources', 'query', 'context', 'slice', 'follow', 'alone', 'within', 'since', 'until', 'title', 'began'];

function titleOf(spec: ViewSpec): string {
  const { sources, query, slice, follow, title } = spec;
  const [first, ...others] = sources.map((source) => URI.parse(source).path.replace(/\/$|^.*\/(?=.)/g, ''));
  const about = title ? clip(title, 44) : query && `filtered: ${clip(query, 30)}`;
  // A stored view may have its range as its title, which must not be said twice.
  const parts = new Set([follow && 'following', rangeText(spec), about, slice !== undefined && `slice ${slice + 1}`]);
  const what = [...parts].filter(Boolean).join(', ') || (others.length > 0 ? 'merged' : 'clean view');
  return `${first}${others.length > 0 ? ` + ${others.length} more` : ''} (${what})`;
}

export function viewUri(spec: ViewSpec): string {
  const { sources, member, query, context, follow } = spec;
  if (member !== undefined) {
    // The path is the member's own, so that the editor shows where it is from.
    const path = `/${member.replaceAll('\\', '/').replace(/^\/+/, '')}`;
    return URI.from({ scheme: VIEW_SCHEME, path, query: JSON.stringify({ sources, member }) }).toString();
  }
  const given = { ...spec, query: query || undefined, context: context || undefined, follow: follow || undefined };
  const path = `/${titleOf(spec).replace(/[\\/]/g, '∕')}`;
  return URI.from({ scheme: VIEW_SCHEME, path, query: JSON.stringify(given, KEYS) }).toString();
}

/** Replaces the numbers in `finding:` with stable names, since a number changes with the ranking. */
export function withStableFindings(spec: ViewSpec, result: AnalysisResult): ViewSpec {
  const { findings } = result.verdict;
  const named = (number: string): ReportedFinding | undefined => findings[Number(number) - 1];
  const query = spec.query?.replace(/(?<=(?:^|[\s-])finding:(?:\d+,)*)\d{1,4}(?![^\s,])/g, (number) => {
    const finding = named(number);
    return finding ? result.lastingNameOf(finding) : number;
  });
  const only = named(/^finding:(\d+)$/.exec(spec.query ?? '')?.[1] ?? '');
  return { ...spec, query, title: spec.title ?? (only ? only.headline : `filtered: ${spec.query}`) };
}

export class Selection {
  /** Where in `records` each slice begins, and one more for the end. */
  private readonly starts = [0];

  constructor(
    readonly context: DocContext,
    /** The sources that it is drawn from. */
    readonly sources: ReadonlySet<number>,
    readonly records: Uint32Array,
    /** Why its query matches nothing. */
    readonly hint = '',
    /** Whether it is the end of a followed file, and leaves out earlier records. */
    readonly hasEarlier = false,
  ) {
    const { incident } = context.result;
    for (let i = 0, bytes = 0; i < records.length; i++) {
      bytes += incident.sourceOf(records[i]).index.sizeOf(incident.localOf(records[i]));
      if (i + 1 < records.length && bytes < SLICE_BYTES && i + 1 - this.starts[this.starts.length - 1] < SLICE_RECORDS)
        continue;
      this.starts.push(i + 1);
      bytes = 0;
    }
  }

  get result(): AnalysisResult {
    return this.context.result;
  }

  get slices(): number {
    return Math.max(1, this.starts.length - 1);
  }

  recordsOf(slice: number): Uint32Array {
    return this.records.subarray(this.starts[slice], this.starts[slice + 1]);
  }

  /** A view with one slice has no number, unless it is followed: there a spec without a slice means the end. */
  specOfSlice(spec: ViewSpec, slice: number): ViewSpec {
    return { ...spec, slice: this.slices > 1 || spec.follow ? slice : undefined };
  }

  /** Undefined if the record is not selected. */
  sliceOf(record: number): number | undefined {
    const at = this.records.indexOf(record);
    return at < 0 ? undefined : firstWhere(this.slices, (slice) => this.starts[slice + 1] > at);
  }
}

/** Selects among the sources that the view names. For a followed file it starts at the record `first`. */
export async function selectionOf(
  docContext: DocContext,
  { sources: named, query, context = 0, follow }: ViewSpec,
  options: TaskOptions,
  first = 0,
): Promise<Selection> {
  const { result } = docContext;
  const { incident } = result;
  const { origins } = incident;
  const roots = named.map(normalized);
  const isNamed = (source: number): boolean =>
    roots.some((root) => isWithin(normalized(docContext.inputUriOf(source)), root));
  const sources = new Set([...incident.sources.keys()].filter(isNamed));
  const { length } = incident.records;
  let records = follow ? new Uint32Array(length - first).map((_, i) => first + i) : inTimeOrder(incident);
  if (origins && sources.size < incident.sources.length) {
    const isShown = new Uint8Array(length);
    for (const source of sources) for (const record of origins.merged[source]) isShown[record] = 1;
    records = records.filter((record) => isShown[record] === 1);
  }
  if (!query) return new Selection(docContext, sources, records);
  const { numbers, hint } = await api.filter(options, result, { query, context, among: records, givesHint: !follow });
  return new Selection(docContext, sources, numbers, hint);
}
