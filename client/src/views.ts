// Read-only documents whose text the server makes: clean, filtered, merged, sliced and followed logs.
import { Uri, type ViewColumn } from 'vscode';
import type { Requests, ViewSpec } from '../../server/src/lsp/protocol';
import { VIEW_SCHEME } from './names';
import { show } from './places';
import type { Server } from './server';

/** What a document shows. A source shows all of itself. */
export function specOf(uri: Uri): ViewSpec {
  return uri.scheme === VIEW_SCHEME ? (JSON.parse(uri.query) as ViewSpec) : { sources: [uri.toString()] };
}

export type WholeIncident = Pick<ViewSpec, 'sources' | 'follow' | 'since' | 'until'>;

/** A view of all the incident that a document shows a part of, in the same window of time. */
export async function incidentOf(server: Server, uri: string): Promise<WholeIncident> {
  const { roots } = await server.ask('summary', { uri });
  const { follow, since, until } = specOf(Uri.parse(uri));
  return { sources: roots, follow, since, until };
}

/** Gives the view's URI, unless the user cancelled. */
export async function openView(
  server: Server,
  params: Requests['openView'][0],
  options: { preview?: boolean; viewColumn?: ViewColumn } = {},
): Promise<string | undefined> {
  const view = await server.askAtLength('Klog Lens is reading', 'openView', params);
  if (view) await show(view, { preview: false, ...options });
  return view?.uri;
}
