// The answers to our own extension's requests.
import type { Connection } from 'vscode-languageserver';
import { compare, sideOfComparison, type Side } from '../analysis/compare';
import { parseQuery } from '../analysis/query/query';
import { windowOf } from '../analysis/timeline';
import { UnreadableInputError } from '../base/errors';
import { comparisonText } from '../report/comparison';
import { reportMarkdown } from '../report/prose';
import { reportOf } from '../report/report';
import { SourceDoc, type Doc } from './doc';
import { adjacentStall, cursorAt, recordAtTime, related, timeSpanned } from './features/navigation';
import { processesOf } from './features/processes';
import { original } from './features/references';
import { summaryOf, waterfallOf } from './features/summary';
import { guarded, type Handler } from './guard';
import type { Notifications, Requests } from './protocol';
import type { Publisher } from './publisher';
import { viewUri } from './selection';
import { ViewDoc } from './view-doc';
import type { Workspace } from './workspace';

type Handlers = { [Method in keyof Requests]: Handler<Requests[Method][0], Requests[Method][1]> };

const PROGRESS_MS = 100;
const MAX_PIXELS = 8000;

export function answerRequests(connection: Connection, workspace: Workspace, publisher: Publisher): void {
  let reportedAt = 0;
  const onProgress = (done: number): void => {
    if (Date.now() - reportedAt < PROGRESS_MS) return;
    reportedAt = Date.now();
    void connection.sendNotification('klogLens/progress', { done } satisfies Notifications['progress']);
  };

  /** For work that the user started and can cancel, on files as they are now. */
  async function readAfresh<T>(uri: string, signal: AbortSignal, use: (doc: Doc) => T): Promise<T> {
    const options = { signal, onProgress };
    if (await workspace.refresh([await workspace.resolve(uri, options)])) publisher.update();
    return workspace.read(uri, options, use);
  }

  const onDoc =
    <P extends { uri: string }, R>(answer: (doc: Doc, params: P) => R | Promise<R>): Handler<P, R> =>
    (params, signal) =>
      workspace.read(params.uri, { signal }, (doc) => answer(doc, params));

  const handlers: Handlers = {
    summary: onDoc((doc) => summaryOf(doc, publisher.listingFor(doc))),
    processes: onDoc(({ analysis }) => processesOf(analysis)),
    setIncidents: ({ incidents }) => {
      workspace.incidents.setOpened(incidents);
      publisher.update();
      return null;
    },
    leads: onDoc((doc, { finding }) => doc.result.verdict.findings.at(finding)?.leads?.() ?? []),
    locate: onDoc((doc, { record: wanted, inSource }) => {
      const record = Math.min(wanted, doc.analysis.incident.records.length - 1);
      const isOfMany = doc instanceof ViewDoc && doc.selection.sources.size > 1 && !doc.spec.query && !doc.spec.follow;
      return inSource && isOfMany ? workspace.locateInSource(doc.context, record) : workspace.locate(doc, record);
    }),
    cursor: onDoc((doc, { position }) => cursorAt(doc, position)),
    original: onDoc((doc, { position }) => original(workspace, doc, position)),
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
    compare: async ({ a, b }, signal) => {
      const sideOf = (uri: string): Promise<Side> =>
        readAfresh(viewUri({ sources: [uri] }), signal, ({ result }) =>
          sideOfComparison(result.analysis, result.verdict),
        );
      return comparisonText(compare(await sideOf(a), await sideOf(b)));
    },
    checkQuery: ({ query }) => {
      try {
        parseQuery(query);
        return null;
      } catch (error) {
        return (error as Error).message;
      }
    },
    openView: async ({ spec, near, atVerdict }, signal) => {
      const from =
        near &&
        (await workspace.read(near.uri, { signal }, (doc) => ({
          result: doc.result,
          record: doc.recordNear(near.position),
        })));
      return readAfresh(viewUri(spec), signal, (doc) => {
        const { selection, slice, result } = doc as ViewDoc;
        const worst = atVerdict
          ? result.verdict.findings.find(({ severity }) => severity !== 'info')?.record
          : undefined;
        const record = from?.result === result ? from.record : worst;
        const own = record === undefined ? undefined : selection.sliceOf(record);
        const view = workspace.view({ ...spec, slice: selection.slices > 1 ? (own ?? slice) : undefined }, selection);
        const start =
          record !== undefined && view.has(record) ? view.extentOf(record).start : { line: 0, character: 0 };
        return { uri: view.uri, range: { start, end: start }, slices: selection.slices };
      });
    },
    viewText: ({ uri }, signal) =>
      workspace
        .read(uri, { signal }, (doc) => (doc instanceof SourceDoc ? doc.text : (doc as ViewDoc).text))
        .catch((error: Error) =>
          error instanceof UnreadableInputError ? `${error.message}\n` : Promise.reject(error),
        ),
  };
  for (const [method, handler] of Object.entries(handlers))
    connection.onRequest(`klogLens/${method}`, guarded(connection, handler as Handler<unknown, unknown>));
}
