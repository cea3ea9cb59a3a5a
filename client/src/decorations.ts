// What is drawn into a log's text: the names of phases, the totals, and the underlines of problems that are listed elsewhere.
import {
  OverviewRulerLane,
  Range,
  ThemeColor,
  window,
  workspace,
  type DecorationOptions,
  type ExtensionContext,
  type InlayHint,
  type TextDocument,
  type TextEditor,
  type TextEditorDecorationType,
} from 'vscode';
import type { Middleware } from 'vscode-languageclient/node';
import { LANGUAGE, VIEW_SCHEME } from './names';
import { rangeOf } from './places';
import type { Server } from './server';

const COLOURS = { error: 'editorError', warning: 'editorWarning', info: 'editorInfo' } as const;
/** The hints of lines that were scrolled past are kept up to this many. */
const MAX_HINTS = 5000;

function editorsOf(document: TextDocument): TextEditor[] {
  return window.visibleTextEditors.filter((editor) => editor.document === document);
}

/** The editor's requests for the outline and for inlay hints say when to draw, so this is the client's middleware. */
export function decorate(context: ExtensionContext, server: () => Server): Middleware {
  const underlines = Object.entries(COLOURS).map(([severity, colour]) => ({
    severity,
    type: window.createTextEditorDecorationType({
      textDecoration: `underline wavy var(--vscode-${colour}-foreground)`,
      overviewRulerColor: new ThemeColor(`${colour}.foreground`),
      overviewRulerLane: OverviewRulerLane.Right,
    }),
  }));
  const heading = window.createTextEditorDecorationType({
    before: {
      color: new ThemeColor('editor.foreground'),
      backgroundColor: new ThemeColor('editorWidget.background'),
      border: '1px solid',
      borderColor: new ThemeColor('focusBorder'),
      fontWeight: 'bold',
      margin: '0 1ch 0 0',
    },
  });
  // The light themes' inlay hints are too pale to read, and their colour can be set only for all languages at once.
  const total = window.createTextEditorDecorationType({
    before: {
      color: new ThemeColor('klogLens.hintForeground'),
      backgroundColor: new ThemeColor('klogLens.hintBackground'),
      margin: '0 1ch 0 0',
    },
  });
  const hints = new WeakMap<TextDocument, { version: number; all: InlayHint[] }>();
  const labelled = (range: Range, label: string): DecorationOptions => ({
    range,
    renderOptions: { before: { contentText: `\u00a0${label}\u00a0` } },
  });
  const set = (document: TextDocument, type: TextEditorDecorationType, all: Range[] | DecorationOptions[]): void => {
    for (const editor of editorsOf(document)) editor.setDecorations(type, document.languageId === LANGUAGE ? all : []);
  };

  function drawHints(document: TextDocument): void {
    const isWanted = String(workspace.getConfiguration('editor', document).get('inlayHints.enabled')).startsWith('on');
    const all = (isWanted && hints.get(document)?.all) || [];
    set(
      document,
      total,
      all.map(({ position, label }) => labelled(new Range(position, position), label as string)),
    );
  }

  async function draw(document: TextDocument): Promise<void> {
    const isLog = document.languageId === LANGUAGE && editorsOf(document).length > 0;
    const summary = isLog
      ? await server()
          .ask('summary', { uri: document.uri.toString() })
          .catch(() => undefined)
      : undefined;
    const { headings = [], marks = [] } = summary ?? {};
    set(
      document,
      heading,
      headings.map(({ line, label }) => labelled(new Range(line, 0, line, 0), label)),
    );
    for (const { severity, type } of underlines)
      set(
        document,
        type,
        marks.filter((mark) => mark.severity === severity).map(({ range }) => rangeOf(range)),
      );
    drawHints(document);
  }

  const drawWhere = (isDue: (document: TextDocument) => boolean): void => {
    for (const document of new Set(window.visibleTextEditors.map((editor) => editor.document)))
      if (isDue(document)) void draw(document);
  };
  context.subscriptions.push(
    heading,
    total,
    ...underlines.map(({ type }) => type),
    window.onDidChangeVisibleTextEditors(() => drawWhere(({ languageId }) => languageId === LANGUAGE)),
    // A change of language arrives as the same document opening again.
    workspace.onDidOpenTextDocument((opened) => drawWhere((document) => document === opened)),
    // A view's new text comes after its analysis, and sweeps away what was drawn on the old one.
    workspace.onDidChangeTextDocument((change) =>
      drawWhere((document) => document === change.document && document.uri.scheme === VIEW_SCHEME),
    ),
    workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('editor.inlayHints') && drawWhere(() => true),
    ),
  );
  queueMicrotask(() =>
    context.subscriptions.push(server().onAnalysed((uri) => drawWhere((document) => document.uri.toString() === uri))),
  );
  return {
    // Sticky scroll copies its lines when the outline comes, and does not see what is drawn on them later.
    async provideDocumentSymbols(document, token, next) {
      await draw(document);
      return next(document, token);
    },
    async provideInlayHints(document, range, token, next) {
      const { version } = document;
      const fresh = await next(document, range, token);
      const known = hints.get(document);
      const kept = known?.version === version ? known.all.filter(({ position }) => !range.contains(position)) : [];
      if (fresh)
        hints.set(document, {
          version,
          all: [...kept, ...fresh.filter(({ position }) => range.contains(position))].slice(-MAX_HINTS),
        });
      drawHints(document);
      return [];
    },
  };
}
