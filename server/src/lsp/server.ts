import {
  createConnection,
  DidChangeConfigurationNotification,
  TextDocumentSyncKind,
  type ServerCapabilities,
  type TextDocumentPositionParams,
} from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import { settingsFrom } from '../base/settings';
import { runCooperatively } from '../base/tasks';
import { maskedAnswer } from '../service/masked-answer';
import { Client } from './client';
import { SourceDoc } from './doc';
import { breadcrumbSymbols } from './features/breadcrumbs';
import { portableLenses, runCommand, SERVER_COMMANDS } from './features/commands';
import { foldingRanges } from './features/folding';
import { restoringEdits } from './features/formatting';
import { inlayHints } from './features/hints';
import { hover } from './features/hover';
import { codeLenses } from './features/lenses';
import { outline } from './features/outline';
import { definition, highlights, references, type Search } from './features/references';
import { ruleActions } from './features/rule-entries';
import { semanticTokens, TOKEN_TYPES } from './features/tokens';
import { guarded, type DocHandler, type Guarded, type Handler } from './guard';
import { normalized } from './inputs';
import { Publisher } from './publisher';
import { answerRequests } from './requests';
import { specOf } from './selection';
import { Site } from './site';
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
  semanticTokensProvider: { legend: { tokenTypes: [...TOKEN_TYPES], tokenModifiers: [] }, full: true, range: true },
};

/** The language server, on standard input and output. */
export function serve(): void {
  const connection = createConnection(process.stdin, process.stdout);
  const client = new Client(connection);
  const workspace = new Workspace(client, () => publisher.update());
  const { inputs, service } = workspace;
  const publisher: Publisher = new Publisher(connection, workspace, client);

  let userSettings = settingsFrom(undefined);
  const applySettings = (): void => {
    service.settings = { ...userSettings, site: site.rules };
    publisher.update();
  };
  const site = new Site(connection, applySettings);

  connection.onInitialize(async ({ capabilities, initializationOptions, workspaceFolders }) => {
    const options = initializationOptions as
      | { views?: boolean; settings?: unknown; incidents?: string[][]; watched?: string[]; isTrusted?: boolean }
      | undefined;
    client.capabilities = capabilities;
    workspace.folders = workspaceFolders?.map(({ uri }) => normalized(uri)) ?? [];
    workspace.incidents.setOpened(options?.incidents ?? []);
    client.isOurs = options?.views === true;
    service.settings = userSettings = settingsFrom(options?.settings);
    if (options?.isTrusted !== false) await site.open(workspace.folders.at(0));
    publisher.setWatched(options?.watched ?? []);
    // Our extension has commands of these names itself.
    const executeCommandProvider = client.isOurs ? undefined : { commands: SERVER_COMMANDS };
    return {
      capabilities: { ...CAPABILITIES, executeCommandProvider, codeActionProvider: client.isOurs },
      serverInfo: { name: 'klog-lens', version },
    };
  });
  connection.onNotification(DidChangeConfigurationNotification.type, ({ settings }) => {
    const given = (settings as { klogLens?: unknown } | null)?.klogLens;
    if (!given || JSON.stringify(settingsFrom(given)) === JSON.stringify(userSettings)) return;
    userSettings = settingsFrom(given);
    applySettings();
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

  // A feature that fails answers null, so that the editor shows no error.
  const feature = <P extends { textDocument: { uri: string } }, R>(answer: DocHandler<P, R>): Guarded<P, R | null> => {
    const run: Handler<P, R | null> = (params, task) =>
      workspace.read(params.textDocument.uri, task, (doc) => answer(doc, params, task));
    return guarded(connection, run, null);
  };
  const search = <R>(find: Search<R>): Guarded<TextDocumentPositionParams, R | null> => {
    const run: Handler<TextDocumentPositionParams, R | null> = ({ textDocument: { uri }, position }, { signal }) =>
      client.withProgress('Searching for the audit-id', signal, (task) => find(workspace, { uri, position }, task));
    return guarded(connection, run, null);
  };

  connection.onHover(
    feature((doc, { position }) => maskedAnswer(hover(doc, position, client.hoverFormat, client.isOurs))),
  );
  connection.onFoldingRanges(
    feature(async (doc, _, task) => client.folds(await runCooperatively(foldingRanges(doc), task))),
  );
  connection.onDocumentSymbol(
    feature((doc) =>
      client.symbols(doc.uri, maskedAnswer([...(client.isOurs ? breadcrumbSymbols(doc) : []), ...outline(doc)])),
    ),
  );
  connection.onCodeAction(feature((doc, params) => maskedAnswer(ruleActions(doc, params))));
  connection.onDefinition(search(definition));
  connection.onReferences(search(references));
  connection.onDocumentHighlight(feature((doc, { position }) => highlights(doc, position)));
  connection.onDocumentFormatting(
    feature((doc, _, task) => (doc instanceof SourceDoc ? runCooperatively(restoringEdits(doc), task) : [])),
  );
  connection.onCodeLens(
    feature(async (doc) =>
      maskedAnswer(client.isOurs ? codeLenses(doc, await workspace.bundleAround(doc)) : portableLenses(doc)),
    ),
  );
  connection.onExecuteCommand(guarded(connection, (params) => runCommand(connection, workspace, params)));
  const { inlayHint, semanticTokens: tokens } = connection.languages;
  inlayHint.on(feature((doc, { range }) => maskedAnswer(inlayHints(doc, range))));
  tokens.on(feature((doc, _, task) => runCooperatively(semanticTokens(doc), task)));
  tokens.onRange(feature((doc, { range }, task) => runCooperatively(semanticTokens(doc, range), task)));
  answerRequests(connection, workspace, publisher, site);
  connection.listen();
}
