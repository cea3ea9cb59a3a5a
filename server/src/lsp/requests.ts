// The answers to our own extension's requests.
import type { Connection } from 'vscode-languageserver';
import { PICTURE_PIXELS, reportHtml } from '../print/html';
import { reportMarkdown } from '../print/report-markdown';
import { api } from '../service/api';
import { maskedAnswer } from '../service/masked-answer';
import { comparedAt, comparisonOf } from './comparison';
import type { SourceDoc } from './doc';
import { leadRows } from './features/findings';
import { whereTracesFold } from './features/folding';
import { adjacentStall, cursorAt, recordAtTime, related, timeSpanned } from './features/navigation';
import { processesOf } from './features/processes';
import { original } from './features/references';
import { summaryOf } from './features/summary';
import { surveyTable } from './features/survey-table';
import { historyTable, messagesTable, statisticsTable } from './features/tables';
import { waterfallOf } from './features/waterfall';
import { guarded, isUserError, type DocHandler, type Handler } from './guard';
import { normalized } from './inputs';
import { withCaveats } from './notes';
import { openView } from './open-view';
import { isWhole, type Notifications, type Requests } from './protocol';
import type { Publisher } from './publisher';
import { ViewDoc } from './view-doc';
import type { Site } from './site';
import type { Workspace } from './workspace';

type Handlers = { [Method in keyof Requests]: Handler<Requests[Method][0], Requests[Method][1]> };

const PROGRESS_MS = 100;

export function answerRequests(connection: Connection, workspace: Workspace, publisher: Publisher, site: Site): void {
  let reportedAt = 0;
  const onProgress = (done: number): void => {
    if (Date.now() - reportedAt < PROGRESS_MS) return;
    reportedAt = Date.now();
    void connection.sendNotification('klogLens/progress', { done } satisfies Notifications['progress']);
  };

  function onDoc<P, R>(answer: DocHandler<P, R>): Handler<P & { uri: string }, R> {
    return (params, task) => workspace.read(params.uri, task, (doc) => answer(doc, params, task));
  }

  const handlers: Handlers = {
    trust: () => site.open(workspace.folders.at(0)),
    scope: ({ uri }, task) => workspace.scopeOf(uri, task),
    summary: onDoc((doc) => maskedAnswer(summaryOf(doc, publisher.listingFor(doc)))),
    processes: onDoc(({ analysis }) => maskedAnswer(processesOf(analysis))),
    setIncidents: ({ incidents }) => {
      workspace.incidents.setOpened(incidents);
      publisher.update();
    },
    setWatched: ({ uris }) => publisher.setWatched(uris),
    setInFront: ({ uri }) => publisher.setInFront(normalized(uri)),
    hold: ({ uri, isHeld }) => {
      workspace.tails.hold(uri, isHeld);
      if (!isHeld) publisher.moved(uri);
    },
    leads: onDoc((doc, { finding }) => maskedAnswer(leadRows(doc, finding))),
    locate: onDoc((doc, { record: wanted, inSource }) => {
      const record = Math.min(wanted, doc.incident.records.length - 1);
      const isOfMany = doc instanceof ViewDoc && doc.selection.sources.size > 1 && isWhole(doc.spec);
      return inSource && isOfMany ? workspace.locateInSource(doc.context, record) : workspace.locate(doc, record);
    }),
    cursor: onDoc((doc, { position }) => cursorAt(doc, position)),
    original: onDoc((doc, { position }) => original(workspace, doc, position)),
    related: onDoc((doc, { position }) => maskedAnswer(related(doc, position))),
    adjacentStall: onDoc((doc, { position, direction }) => adjacentStall(doc, position, direction)),
    atTime: onDoc(async (doc, { time }) => recordAtTime(doc, await workspace.recordsAround(doc), time)),
    timeSpanned: onDoc((doc, { range }) => timeSpanned(doc, range)),
    report: onDoc(async ({ result, context }, { format }, task) => {
      const made = await api.report(task, result);
      const [headline, verdict] = [made.headline, made.verdict].map((text) => withCaveats(context, text));
      const report = { ...made, headline, verdict };
      return format === 'html'
        ? reportHtml(report, await api.timeline(task, result, { pixels: PICTURE_PIXELS }))
        : reportMarkdown(report);
    }),
    timeline: onDoc(({ result }, window, task) => api.timeline(task, result, window)),
    waterfall: onDoc((doc, { record }) => maskedAnswer(waterfallOf(doc, record))),
    tracesFold: onDoc(whereTracesFold),
    checkQuery: onDoc(({ result }, { query }, task) => api.checkQuery(task, result, query)),
    statistics: onDoc(statisticsTable),
    history: onDoc(historyTable),
    messages: onDoc(messagesTable),
    survey: ({ sources }, task) => surveyTable(sources, workspace.service.settings, { ...task, onProgress }),
    openView: (params, task) => openView(workspace, params, { ...task, onProgress }),
    viewText: ({ uri }, task) => {
      const [compared, options] = [comparedAt(uri), { ...task, onProgress }];
      const text = compared
        ? comparisonOf(compared, workspace, options)
        : workspace.read(uri, options, (doc) => (doc as SourceDoc | ViewDoc).text);
      return text.catch((error: Error) => (isUserError(error) ? `${error.message}\n` : Promise.reject(error)));
    },
  };
  for (const [method, handler] of Object.entries(handlers))
    connection.onRequest(`klogLens/${method}`, guarded(connection, handler as Handler<unknown, unknown>));
}
