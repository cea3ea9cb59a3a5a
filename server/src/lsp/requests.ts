// The answers to our own extension's requests.
import type { Connection } from 'vscode-languageserver';
import { compare } from '../analysis/compare';
import { parseQuery } from '../analysis/query/query';
import { windowOf } from '../analysis/timeline';
import { UnreadableInputError } from '../disk/unreadable';
import { comparisonText } from '../report/comparison';
import { reportMarkdown } from '../report/prose';
import { reportOf } from '../report/report';
import type { Doc } from './doc';
import { adjacentStall, cursorAt, recordAtTime, related, timeSpanned } from './features/navigation';
import { original } from './features/references';
import { summaryOf, waterfallOf } from './features/summary';
import { guarded, type Handler } from './guard';
import { FileInput } from './inputs';
import type { Notifications, Requests } from './protocol';
import { viewUri } from './selection';
import type { ViewDoc } from './view-doc';
import type { Workspace } from './workspace';

type Handlers = { [Method in keyof Requests]: Handler<Requests[Method][0], Requests[Method][1]> };

const PROGRESS_MS = 100;
const MAX_PIXELS = 8000;

export function answerRequests(connection: Connection, workspace: Workspace): void {
  let reportedAt = 0;
  const onProgress = (done: number): void => {
    if (Date.now() - reportedAt < PROGRESS_MS) return;
    reportedAt = Date.now();
    void connection.sendNotification('klogLens/progress', { done } satisfies Notifications['progress']);
  };

  /** For work that the user started and can cancel, on files as they are now. */
  function readAfresh(uri: string, signal: AbortSignal): Promise<Doc> {
    for (const input of workspace.ownInputsOf(uri)) {
      input.onProgress = onProgress;
      if (input instanceof FileInput) input.refresh(true);
    }
    return workspace.doc(uri, { signal, onProgress });
  }

  const onDoc =
    <P extends { uri: string }, R>(answer: (doc: Doc, params: P) => R | Promise<R>): Handler<P, R> =>
    async (params, signal) =>
      answer(await workspace.doc(params.uri, { signal }), params);

  const handlers: Handlers = {
    summary: onDoc((doc) => summaryOf(doc, (record) => workspace.isListedElsewhere(doc, record))),
    leads: onDoc((doc, { finding }) => doc.result.verdict.findings.at(finding)?.leads?.() ?? []),
    locate: onDoc((doc, { record }) =>
      workspace.locate(doc, Math.min(record, doc.analysis.incident.records.length - 1)),
    ),
    cursor: onDoc((doc, { position }) => cursorAt(doc, position)),
    original: onDoc((doc, { position }) => {
      const record = doc.recordNear(position);
      const input = record === undefined ? undefined : doc.result.inputOf(record);
      if (input?.isCompressed)
        throw new UnreadableInputError(input.name, 'it is compressed, so the editor cannot show its lines');
      return original(doc, position);
    }),
    related: onDoc((doc, { position }) => related(doc, position)),
    adjacentStall: onDoc((doc, { position, direction }) => adjacentStall(doc, position, direction)),
    atTime: onDoc((doc, { time }) => recordAtTime(doc, time)),
    timeSpanned: onDoc((doc, { range }) => timeSpanned(doc, range)),
    markdownReport: onDoc(({ analysis, result }) => reportMarkdown(reportOf(analysis, result.verdict))),
    timeline: onDoc(({ analysis, result }, { from, to, pixels }) =>
      windowOf(analysis, result.verdict.findings, result.lanes, {
        from,
        to,
        pixels: Math.max(1, Math.min(pixels, MAX_PIXELS)),
      }),
    ),
    waterfall: onDoc((doc, { record }) => waterfallOf(doc, record)),
    compare: async ({ a, b }, signal) =>
      comparisonText(compare((await readAfresh(a, signal)).analysis, (await readAfresh(b, signal)).analysis)),
    checkQuery: ({ query }) => {
      try {
        parseQuery(query);
        return null;
      } catch (error) {
        return (error as Error).message;
      }
    },
    openView: async ({ spec, near }, signal) => {
      const { selection, slice, result } = (await readAfresh(viewUri(spec), signal)) as ViewDoc;
      const from = near && (await workspace.doc(near.uri, { signal }));
      const record = from?.result === result && near ? from.recordNear(near.position) : undefined;
      const own = record === undefined ? undefined : selection.sliceOf(record);
      const view = workspace.view({ ...spec, slice: selection.slices > 1 ? (own ?? slice) : undefined }, selection);
      const start = record !== undefined && view.has(record) ? view.extentOf(record).start : { line: 0, character: 0 };
      return { uri: view.uri, range: { start, end: start }, slices: selection.slices };
    },
    viewText: ({ uri }, signal) =>
      workspace.doc(uri, { signal }).then(
        (doc) => (doc as ViewDoc).text,
        (error: unknown) =>
          error instanceof UnreadableInputError ? `${error.message}\n` : Promise.reject(error as Error),
      ),
  };
  for (const [method, handler] of Object.entries(handlers))
    connection.onRequest(`klogLens/${method}`, guarded(connection, handler as Handler<unknown, unknown>));
}
