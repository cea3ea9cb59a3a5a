import {
  createConnection,
  DidChangeConfigurationNotification,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type Location,
  type ServerCapabilities,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
} from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import { settingsFrom } from '../analysis/settings';
import { runCooperatively } from '../base/tasks';
import { SourceDoc, type Doc } from './doc';
import { foldingRanges } from './features/folding';
import { restoringEdits } from './features/formatting';
import { inlayHints } from './features/hints';
import { hover } from './features/hover';
import { codeLenses } from './features/lenses';
import { outline } from './features/outline';
import { definition, highlights, references } from './features/references';
import { semanticTokens, TOKEN_TYPES } from './features/tokens';
import { guarded } from './guard';
import { normalized } from './inputs';
import { Publisher } from './publisher';
import { answerRequests } from './requests';
import { specOf } from './selection';
import { Workspace } from './workspace';

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  hoverProvider: true,
  foldingRangeProvider: true,
  documentSymbolProvider: { label: 'Klog Lens' },
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  documentFormattingProvider: true,
  inlayHintProvider: true,
  codeLensProvider: {},
  semanticTokensProvider: { legend: { tokenTypes: TOKEN_TYPES, tokenModifiers: [] }, full: true, range: true },
};

/** The language server, on standard input and output. */
export function serve(): void {
  const connection = createConnection(process.stdin, process.stdout);
  const workspace = new Workspace();
  const { inputs, service } = workspace;
  let client: ClientCapabilities['workspace'];
  // The editor asks again by itself only when a document's own text changes.
  const publisher = new Publisher(connection, workspace, () => {
    const refreshes = {
      codeLens: client?.codeLens,
      semanticTokens: client?.semanticTokens,
      inlayHint: client?.inlayHint,
    };
    for (const [feature, own] of Object.entries(refreshes))
      if (own?.refreshSupport) connection.sendRequest(`workspace/${feature}/refresh`).catch(() => undefined);
  });

  connection.onInitialize(({ capabilities, initializationOptions }) => {
    const options = initializationOptions as
      { views?: boolean; settings?: unknown; incidents?: string[][] } | undefined;
    client = capabilities.workspace;
    workspace.incidents.setOpened(options?.incidents ?? []);
    workspace.hasViews = options?.views === true;
    service.settings = settingsFrom(options?.settings);
    return { capabilities: CAPABILITIES, serverInfo: { name: 'klog-lens', version } };
  });
  connection.onNotification(DidChangeConfigurationNotification.type, ({ settings }) => {
    const given = (settings as { klogLens?: unknown } | null)?.klogLens;
    if (!given || JSON.stringify(settingsFrom(given)) === JSON.stringify(service.settings)) return;
    service.settings = settingsFrom(given);
    publisher.update();
  });

  // A view's text is the server's own, so what the editor says of it is not needed.
  connection.onDidOpenTextDocument(({ textDocument: { uri, text } }) => {
    if (!specOf(uri)) inputs.open(uri, text);
    publisher.opened(uri);
  });
  connection.onDidChangeTextDocument(({ textDocument: { uri }, contentChanges }) => {
    const buffer = inputs.buffers.get(normalized(uri));
    if (buffer) publisher.edited(uri, buffer.edit(contentChanges));
  });
  connection.onDidCloseTextDocument(({ textDocument: { uri } }) => {
    inputs.close(uri);
    publisher.closed(uri);
  });

  const feature = <P extends { textDocument: TextDocumentIdentifier }, R>(
    answer: (doc: Doc, params: P, signal: AbortSignal) => R | Promise<R>,
  ): ReturnType<typeof guarded<P, R | null>> =>
    guarded<P, R | null>(
      connection,
      (params, signal) => workspace.read(params.textDocument.uri, { signal }, (doc) => answer(doc, params, signal)),
      null,
    );

  connection.onHover(feature((doc, { position }) => hover(doc, position)));
  connection.onFoldingRanges(feature((doc, _, signal) => runCooperatively(foldingRanges(doc), { signal })));
  connection.onDocumentSymbol(feature((doc) => outline(doc)));
  connection.onDefinition(
    guarded(
      connection,
      ({ textDocument, position }: TextDocumentPositionParams, signal) =>
        definition(workspace, textDocument.uri, position, { signal }),
      null,
    ),
  );
  connection.onReferences(
    guarded<TextDocumentPositionParams, Location[] | null>(
      connection,
      ({ textDocument, position }, signal) => references(workspace, textDocument.uri, position, { signal }),
      null,
    ),
  );
  connection.onDocumentHighlight(feature((doc, { position }) => highlights(doc, position)));
  connection.onDocumentFormatting(
    feature((doc, _, signal) => (doc instanceof SourceDoc ? runCooperatively(restoringEdits(doc), { signal }) : [])),
  );
  connection.onCodeLens(feature(async (doc) => codeLenses(doc, await workspace.bundleAround(doc))));
  connection.languages.inlayHint.on(feature((doc, { range }) => inlayHints(doc, range)));
  connection.languages.semanticTokens.on(
    feature((doc, _, signal) => runCooperatively(semanticTokens(doc), { signal })),
  );
  connection.languages.semanticTokens.onRange(
    feature((doc, { range }, signal) => runCooperatively(semanticTokens(doc, range), { signal })),
  );
  answerRequests(connection, workspace, publisher);
  connection.listen();
}
