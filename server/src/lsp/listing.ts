// One call is one problem, however many open documents show it. This says under which of them it is listed.
import { SourceDoc, type Doc } from './doc';
import { isWithin } from './incidents';
import { normalized } from './inputs';
import { specOf } from './selection';
import { ViewDoc } from './view-doc';
import type { Workspace } from './workspace';

export interface ProblemListing {
  /** Changes when the answers of `isElsewhere` may. */
  key: string;
  /** `records` are those of one problem, the main one first. `shown` is the one that this document has. */
  isElsewhere(records: readonly number[], shown: number): boolean;
}

/** The source of its main record has it, or else that of another of its records, or else the view that was opened first. */
export function listingFor(doc: Doc, openUris: readonly string[], workspace: Workspace): ProblemListing {
  const { context, result } = doc;
  const { origins } = result.incident;
  const open = openUris.map(normalized);
  const isOpenBySource: (boolean | undefined)[] = [];
  const isOpen = (source: number): boolean =>
    (isOpenBySource[source] ??= open.includes(normalized(context.uriOf(source))));
  const earlier = doc instanceof ViewDoc ? open.slice(0, open.indexOf(normalized(doc.uri))) : [];
  const views = earlier.flatMap((uri) => workspace.viewOf(uri, result) ?? []);
  const isAlone = doc instanceof SourceDoc && result.provenance.length === 1;
  const sharing = isAlone
    ? []
    : open.filter((uri) =>
        (specOf(uri)?.sources ?? [uri]).some((own) => context.roots.some((root) => isWithin(normalized(own), root))),
      );
  return {
    key: sharing.join(' '),
    isElsewhere(records, shown) {
      if (isAlone) return false;
      const home = records.map((record) => origins?.source[record] ?? 0).find(isOpen);
      if (home !== undefined) return !(doc instanceof SourceDoc && doc.sourceIndex === home);
      return views.some((view) => view.has(shown));
    },
  };
}
