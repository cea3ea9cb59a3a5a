// What a view or a page is about. A view holds its scope in its URI and a page in its state, so neither depends on what else is open.
import { Uri } from 'vscode';
import { rangeText, VIEW_SCHEME, wholeOf, type Scope, type ViewSpec } from '../../server/src/lsp/protocol';
import { nameOf } from './names';

/** What a document shows. A file shows all of its records. */
export function specOf(uri: Uri): ViewSpec {
  return uri.scheme === VIEW_SCHEME ? (JSON.parse(uri.query) as ViewSpec) : { sources: [uri.toString()] };
}

/** The URI by which a page asks the server about its scope. */
export function pageUriOf(scope: Scope): string {
  const spec: ViewSpec = { ...wholeOf(scope), isPage: true };
  return Uri.from({ scheme: VIEW_SCHEME, path: '/page', query: JSON.stringify(spec) }).toString();
}

export function keyOf({ sources, follow, since, until }: Scope): string {
  return JSON.stringify([sources, follow, since, until]);
}

/** `a.log + 2 more (16:25:09 to 16:25:40)`. */
export function titleOf(scope: Scope): string {
  const [first, ...others] = scope.sources;
  const kind = [scope.follow && 'following', rangeText(scope)].filter(Boolean).join(', ');
  return `${nameOf(Uri.parse(first))}${others.length > 0 ? ` + ${others.length} more` : ''}${kind && ` (${kind})`}`;
}
