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

/** A view of all the incident that a document is a window on. */
export async function incidentOf(server: Server, uri: string): Promise<Pick<ViewSpec, 'sources' | 'follow'>> {
  const { roots } = await server.ask('summary', { uri });
  return { sources: roots, follow: specOf(Uri.parse(uri)).follow };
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
