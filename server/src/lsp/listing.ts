// One call is one problem, however many open documents show it. This says under which of them it is listed.
import { SourceDoc, type Doc } from './doc';
import { normalized } from './inputs';
import { isWhole, isWithin } from './protocol';
import { specOf } from './selection';
import { ViewDoc } from './view-doc';
import type { Workspace } from './workspace';

export interface ProblemListing {
  /** Changes when the answers of `isElsewhere` may. */
  key: string;
  /** `records` are those of one problem, the main one first. `shown` is the one that this document has. */
  isElsewhere(records: readonly number[], shown: number): boolean;
}

/**
 * Lists each problem under one document: the active view of whole logs, else an open file with one of its records, else the
 * view that was opened first. A range's problems are not added to those of its incident.
 */
export function listingFor(doc: Doc, openUris: string[], inFront: string, workspace: Workspace): ProblemListing {
  const { context, result } = doc;
  const { origins } = result.incident;
  const [uri, open] = [normalized(doc.uri), openUris.map(normalized)];
  const isOpenBySource: (boolean | undefined)[] = [];
  const isOpen = (source: number): boolean =>
    (isOpenBySource[source] ??= open.includes(normalized(context.uriOf(source))));
  const earlier = doc instanceof ViewDoc ? open.slice(0, open.indexOf(uri)) : [];
  const views = earlier.flatMap((other) => workspace.viewOf(other, result) ?? []);
  const frontSpec = open.includes(inFront) ? specOf(inFront) : undefined;
  const front = frontSpec && isWhole(frontSpec) ? workspace.viewOf(inFront, result) : undefined;
  const isAlone = doc instanceof SourceDoc && result.provenance.length === 1 && !front;
  const isInScope = (source: string): boolean =>
    context.scope.sources.some((root) => isWithin(normalized(source), root));
  const sharing = isAlone ? [] : open.filter((other) => (specOf(other)?.sources ?? [other]).some(isInScope));
  const isInOpenWhole = Boolean(context.scope.since) && sharing.some((other) => !specOf(other)?.since);
  return {
    key: [...sharing, ...(front ? [inFront] : [])].join(' '),
    isElsewhere(records, shown) {
      if (isAlone || isInOpenWhole) return isInOpenWhole;
      if (front?.has(records[0])) return uri !== inFront;
      const home = records.map((record) => origins?.source[record] ?? 0).find(isOpen);
      if (home !== undefined) return !(doc instanceof SourceDoc && doc.sourceIndex === home);
      return views.some((view) => view.has(shown));
    },
  };
}
