// Read-only documents whose text the server makes: clean, filtered, merged, sliced and followed logs.
import {
  EventEmitter,
  Range,
  TextEditorRevealType,
  Uri,
  window,
  workspace,
  type ExtensionContext,
  type TextDocument,
  type ViewColumn,
} from 'vscode';
import type { Requests, ViewSpec } from '../../server/src/lsp/protocol';
import { VIEW_SCHEME } from './names';
import { show } from './places';
import type { Server } from './server';

/** What a document shows. A source shows all of itself. */
export function specOf(uri: Uri): ViewSpec {
  return uri.scheme === VIEW_SCHEME ? (JSON.parse(uri.query) as ViewSpec) : { sources: [uri.toString()] };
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

export function provideViews(context: ExtensionContext, server: Server): void {
  const changed = new EventEmitter<Uri>();
  const isFollowed = ({ uri }: TextDocument): boolean => specOf(uri).follow === true;
  // Selecting some text holds the view still.
  const keepEndInView = (document: TextDocument): void => {
    const end = new Range(document.lineCount - 1, 0, document.lineCount - 1, 0);
    for (const editor of window.visibleTextEditors) {
      if (editor.document === document && editor.selection.isEmpty)
        editor.revealRange(end, TextEditorRevealType.Default);
    }
  };
  context.subscriptions.push(
    changed,
    workspace.registerTextDocumentContentProvider(VIEW_SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: (uri, token) => server.ask('viewText', { uri: uri.toString() }, token),
    }),
    server.onAnalysed((uri) => uri.startsWith(VIEW_SCHEME) && changed.fire(Uri.parse(uri))),
    workspace.onDidChangeTextDocument(({ document }) => isFollowed(document) && keepEndInView(document)),
    window.onDidChangeActiveTextEditor(
      (editor) => editor && isFollowed(editor.document) && keepEndInView(editor.document),
    ),
  );
}
