// What the extension shows around a document: its verdict, its findings and its marks.
import type { Doc } from '../doc';
import type { ProblemListing } from '../listing';
import { changeNoteOf, headlineOf, scopeNameOf, withCaveats } from '../notes';
import type { Summary } from '../protocol';
import { viewUri } from '../selection';
import { ViewDoc } from '../view-doc';
import { isListedElsewhere, problemsOf, underlineOf } from './diagnostics';
import { findingRows } from './findings';
import { headingsOf } from './phases';

function movedUriOf({ spec, selection, slice }: ViewDoc): string | undefined {
  const now = selection.specOfSlice(spec, slice);
  return !spec.follow && spec.slice !== undefined && now.slice !== spec.slice ? viewUri(now) : undefined;
}

export function summaryOf(doc: Doc, listing: ProblemListing): Summary {
  const { verdict, analysis } = doc.result;
  const text = withCaveats(doc.context, verdict.text);
  const isVerdictShown = verdict.status === 'healthy' || verdict.clusterCount > 1;
  return {
    name: scopeNameOf(doc.context),
    status: verdict.status,
    headline: headlineOf(doc),
    verdict: text,
    note: isVerdictShown ? text : withCaveats(doc.context, '').replace(/: $/, '.') || undefined,
    findings: findingRows(doc),
    marks: (listing.key === '' ? [] : problemsOf(doc).kept)
      .filter((problem) => isListedElsewhere(doc, problem, listing))
      .map((problem) => ({ range: underlineOf(doc, problem), severity: problem.level })),
    headings: headingsOf(doc),
    gone: changeNoteOf(doc.context),
    movedTo: doc instanceof ViewDoc ? movedUriOf(doc) : undefined,
    isFlattened: doc.isFlattened,
    span: analysis.span,
  };
}
