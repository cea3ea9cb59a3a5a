// The log or the page that the user is looking at. It stays while the focus is in the findings.
import { EventEmitter, Uri, window, workspace, type TextDocument } from 'vscode';
import { VIEW_SCHEME, type Summary } from '../../server/src/lsp/protocol';
import { enterIncident, incidentAround, onIncidentsChange } from './incidents';
import { activePageUri, onActivePageChange } from './panels';
import { activeLogEditor, editorsOf, logEditor, replaceTab, tabsInFront, visibleLogs } from './places';
import { ask, onAnalysed } from './server';
import { setContextKey, subscribe } from './workbench';

interface Shown {
  uri?: string;
  /** Undefined while the tab in front is a page, or a file of the incident that is no log. */
  document?: TextDocument;
  summary?: Summary;
  /** Why there is no summary. */
  problem?: string;
}

const changed = new EventEmitter<Shown>();
let latest = 0;

export let shown: Shown = {};
export const onShown = changed.event;

/** For a command that acts on the whole incident. */
export function currentUri(): string {
  return activePageUri() ?? activeLogEditor()?.document.uri.toString() ?? shown.uri ?? String(logEditor().document.uri);
}

async function summarize(uri: string): Promise<Pick<Shown, 'summary' | 'problem'>> {
  // If the server is not there, the summary says so.
  void Promise.allSettled([enterIncident(Uri.parse(uri)), ask('setInFront', { uri })]);
  try {
    const location = { viewId: 'klogLens.findings' };
    return { summary: await window.withProgress({ location }, () => ask('summary', { uri })) };
  } catch (error) {
    return { problem: (error as Error).message };
  } finally {
    await setContextKey('hasSeenLog', true);
  }
}

async function refresh(): Promise<void> {
  const logs = visibleLogs().map(({ document }) => document);
  const document = activePageUri()
    ? undefined
    : (activeLogEditor()?.document ?? logs.find((log) => log === shown.document) ?? logs.at(0));
  // A view that is still being read has a tab, but no document yet, and then for a moment no language.
  const loading = tabsInFront().find(({ scheme }) => scheme === VIEW_SCHEME);
  const uri =
    activePageUri() ??
    (document?.uri ?? loading)?.toString() ??
    window.visibleTextEditors.map((editor) => incidentAround(editor.document.uri)?.view).find(Boolean);
  const turn = ++latest;
  // Between two tabs no editor is visible for a moment, and the trees would lose their place.
  if (!uri) await new Promise((resume) => setTimeout(resume, 300));
  const next: Shown = uri ? { uri, document, ...(await summarize(uri)) } : {};
  if (turn !== latest) return;
  changed.fire((shown = next));
  await setContextKey('isInIncident', uri !== undefined && incidentAround(Uri.parse(uri)) !== undefined);
  if (document && next.summary?.movedTo) await replaceTab(document.uri, Uri.parse(next.summary.movedTo));
}

export function trackCurrentLog(): void {
  subscribe(
    window.onDidChangeActiveTextEditor(refresh),
    window.onDidChangeVisibleTextEditors(refresh),
    window.tabGroups.onDidChangeTabs(({ opened, closed }) => opened.length + closed.length > 0 && refresh()),
    // A change of language arrives as the same document opening again.
    workspace.onDidOpenTextDocument((document) => editorsOf(document).length > 0 && refresh()),
    onActivePageChange(refresh),
    onIncidentsChange(refresh),
    onAnalysed(refresh),
    // A view's new text arrives after its analysis.
    workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === VIEW_SCHEME && refresh()),
  );
}
