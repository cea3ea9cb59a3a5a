import { LSPErrorCodes, ResponseError, type CancellationToken, type Connection } from 'vscode-languageserver';
import { UnreadableInputError, UsageError } from '../base/errors';
import type { TaskOptions } from '../base/tasks';
import { forEditor } from './advice';
import type { Doc } from './doc';

export type Handler<P, R> = (params: P, task: { signal: AbortSignal }) => R | Promise<R>;
export type DocHandler<P, R> = (doc: Doc, params: P, task: TaskOptions) => R | Promise<R>;
export type Guarded<P, R> = (params: P, token: CancellationToken) => Promise<R | ResponseError>;

/** An error in the input or the question, as opposed to a bug of ours. */
export function isUserError(error: unknown): boolean {
  return error instanceof UnreadableInputError || error instanceof UsageError;
}

/** Makes a handler cancellable, and logs its failure. The answer to a failure is `fallback`, or else its message. */
export function guarded<P, R>(connection: Connection, handler: Handler<P, R>, fallback?: R): Guarded<P, R> {
  return async (params, token) => {
    const work = new AbortController();
    const listener = token.onCancellationRequested(() => work.abort());
    try {
      if (token.isCancellationRequested) work.abort();
      work.signal.throwIfAborted();
      return await handler(params, { signal: work.signal });
    } catch (error) {
      const { name, message, stack } = error as Error;
      if (work.signal.aborted) return new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled');
      if (!isUserError(error) && name !== 'AbortError') connection.console.error(stack ?? message);
      return fallback === undefined ? new ResponseError(LSPErrorCodes.RequestFailed, forEditor(message)) : fallback;
    } finally {
      listener.dispose();
    }
  };
}
