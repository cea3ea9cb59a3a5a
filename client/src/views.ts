// Read-only documents whose text the server makes: clean, filtered, merged, sliced and followed logs.
import { Uri, type TextDocumentShowOptions } from 'vscode';
import type { Requests } from '../../server/src/lsp/protocol';
import { show, visibleLogs } from './places';
import { keyOf, specOf } from './scope';
import { ask, askWithProgress } from './server';

/** Gives the view's URI, unless the user cancelled. */
export async function openView(
  params: Requests['openView'][0],
  options?: TextDocumentShowOptions,
): Promise<string | undefined> {
  const view = await askWithProgress('openView', params);
  if (view) await show(view, { preview: false, ...options });
  return view?.uri;
}

/** Whether a record's number means the same in both. */
export async function shareScope(...uris: [string, string]): Promise<boolean> {
  const [a, b] = await Promise.all(uris.map((uri) => ask('scope', { uri }).then(keyOf, () => uri)));
  return a === b;
}

/** A page has no lines, so it shows a record in a log of its scope that is in sight, if there is one. */
export async function showRecord(params: Requests['locate'][0], options?: TextDocumentShowOptions): Promise<void> {
  const logs = specOf(Uri.parse(params.uri)).isPage ? visibleLogs().map(({ document }) => document.uri.toString()) : [];
  const areInScope = await Promise.all(logs.map((log) => shareScope(params.uri, log)));
  await show(await ask('locate', { ...params, uri: logs.find((_, i) => areInScope[i]) ?? params.uri }), options);
}
