// The language server. It starts when it is first needed, and the client library restarts it if it dies.
import { CancellationTokenSource, Disposable, EventEmitter, ProgressLocation, window, workspace } from 'vscode';
import {
  CancellationToken,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  TransportKind,
  type ErrorHandler,
  type Middleware,
} from 'vscode-languageclient/node';
import { whyNotRunnable } from '../../server/src/base/host';
import type { Notifications, Requests } from '../../server/src/lsp/protocol';
import { LANGUAGE } from './names';
import { context, subscribe } from './workbench';

/** Work that ends sooner shows no progress. */
const QUIET_MS = 400;

const analysed = new EventEmitter<string>();
const progressed = new EventEmitter<number>();
const watches = new Set<{ uri: string }>();
let options: { middleware: Middleware; openIncidents: () => string[][] };
let client: LanguageClient | undefined;

/** Gives the URI of a document whose analysis is new. */
export const onAnalysed = analysed.event;

export function configureServer(given: typeof options): void {
  options = given;
}

export async function startServer(): Promise<LanguageClient> {
  const problem = whyNotRunnable();
  if (problem) throw new Error(`Klog Lens: ${problem}.`);
  client ??= createClient();
  if (!client.isRunning()) await client.start();
  return client;
}

export async function ask<Method extends keyof Requests>(
  method: Method,
  params: Requests[Method][0],
  token = CancellationToken.None,
): Promise<Requests[Method][1]> {
  return (await startServer()).sendRequest(`klogLens/${method}`, params, token);
}

/** Shows progress with a cancel button if the answer takes a while. Undefined if the user cancelled. */
export async function askWithProgress<Method extends keyof Requests>(
  method: Method,
  params: Requests[Method][0],
  title = 'Klog Lens is reading',
): Promise<Requests[Method][1] | undefined> {
  const work = new CancellationTokenSource();
  const answer = ask(method, params, work.token);
  const settled = Promise.allSettled([answer]);
  const notification = { location: ProgressLocation.Notification, title, cancellable: true };
  const timer = setTimeout(() => {
    void window.withProgress(notification, async (progress, token) => {
      let shown = 0;
      const listener = progressed.event((done) => {
        progress.report({ increment: Math.max(0, done - shown) * 100 });
        shown = Math.max(shown, done);
      });
      token.onCancellationRequested(() => work.cancel());
      await settled;
      listener.dispose();
    });
  }, QUIET_MS);
  await settled;
  clearTimeout(timer);
  return work.token.isCancellationRequested ? undefined : answer;
}

/** Keeps the analysis of a URI up to date although it is not open as a log, until the result is disposed. */
export function watch(uri: string, onChange?: () => unknown): Disposable {
  const entry = { uri };
  // A server that is not running gets the list when it starts.
  const send = (): void => void ask('setWatched', { uris: watchedUris() }).catch(() => undefined);
  watches.add(entry);
  send();
  return Disposable.from(
    onAnalysed((changed) => changed === uri && onChange?.()),
    { dispose: () => watches.delete(entry) && client?.isRunning() && send() },
  );
}

function watchedUris(): string[] {
  return [...new Set(Array.from(watches, ({ uri }) => uri))];
}

function createClient(): LanguageClient {
  const outputChannel = window.createOutputChannel('Klog Lens', { log: true });
  const server = { module: context.asAbsolutePath('dist/cli.js'), args: ['lsp'], transport: TransportKind.stdio };
  const created = new LanguageClient('klogLens', 'Klog Lens', server, {
    documentSelector: [{ language: LANGUAGE }],
    outputChannel,
    middleware: options.middleware,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    errorHandler: {
      // A write to a server that has just died fails. By default that stops the client before it can restart it.
      error: () => ({ action: ErrorAction.Continue }),
      closed: () => restarts.closed(),
    },
    initializationOptions: () => ({
      views: true,
      isTrusted: workspace.isTrusted,
      settings: workspace.getConfiguration('klogLens'),
      incidents: options.openIncidents(),
      watched: watchedUris(),
    }),
    synchronize: { configurationSection: 'klogLens' },
  });
  const restarts: ErrorHandler = created.createDefaultErrorHandler();
  created.onNotification('klogLens/analysed', ({ uri }: Notifications['analysed']) => analysed.fire(uri));
  created.onNotification('klogLens/progress', ({ done }: Notifications['progress']) => progressed.fire(done));
  subscribe({ dispose: () => created.isRunning() && created.stop() }, outputChannel);
  return created;
}
