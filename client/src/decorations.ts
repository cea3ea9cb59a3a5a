// What is drawn into a log's text: the names of phases, the colours of summaries, and the underlines of problems that are listed elsewhere.
import {
  DecorationRangeBehavior,
  OverviewRulerLane,
  Range,
  ThemeColor,
  window,
  workspace,
  type TextDocument,
} from 'vscode';
import type { Middleware } from 'vscode-languageclient/node';
import { VIEW_SCHEME } from '../../server/src/lsp/protocol';
import { isLog } from './names';
import { editorsOf, rangeOf } from './places';
import { ask, onAnalysed } from './server';
import { subscribe } from './workbench';

const COLOURS = { error: 'editorError', warning: 'editorWarning', info: 'editorInfo' } as const;
/** The editor's colours for the three kinds of inlay hint, and ours in their place. */
const HINT_COLOURS = {
  foreground: 'hintForeground',
  background: 'hintBackground',
  typeForeground: 'slowHintForeground',
  typeBackground: 'slowHintBackground',
  parameterForeground: 'failedHintForeground',
  parameterBackground: 'failedHintBackground',
};

/** Returns middleware, because labels must be drawn before the editor gets the outline. */
export function decorate(): Middleware {
  const underlines = Object.entries(COLOURS).map(([severity, colour]) => ({
    severity,
    type: window.createTextEditorDecorationType({
      textDecoration: `underline wavy var(--vscode-${colour}-foreground)`,
      overviewRulerColor: new ThemeColor(`${colour}.foreground`),
      overviewRulerLane: OverviewRulerLane.Right,
    }),
  }));
  // A decoration has no option for the font, so that is passed in through `textDecoration`.
  const heading = window.createTextEditorDecorationType({
    before: {
      color: new ThemeColor('editor.foreground'),
      margin: '0 1ch 0 0',
      textDecoration: '; font: bold 12px system-ui, sans-serif',
    },
  });
  const rule = window.createTextEditorDecorationType({
    isWholeLine: true,
    borderWidth: '1px 0 0',
    borderStyle: 'solid',
    borderColor: new ThemeColor('editorIndentGuide.activeBackground1'),
  });
  // The light themes' inlay hints are too pale to read, and a setting would change them for all languages. So our colours
  // are style variables of a log's text. Summaries are hints because word wrap makes room only for those.
  const hintColours = window.createTextEditorDecorationType({
    isWholeLine: true,
    rangeBehavior: DecorationRangeBehavior.OpenOpen,
    textDecoration: `;${Object.entries(HINT_COLOURS)
      .map(([theirs, ours]) => `--vscode-editorInlayHint-${theirs}: var(--vscode-klogLens-${ours})`)
      .join(';')}`,
  });

  async function draw(document: TextDocument): Promise<void> {
    for (const editor of editorsOf(document))
      editor.setDecorations(hintColours, isLog(document) ? [new Range(0, 0, document.lineCount, 0)] : []);
    const isWanted = isLog(document) && editorsOf(document).length > 0;
    const summary = isWanted && (await ask('summary', { uri: document.uri.toString() }).catch(() => undefined));
    // Its language may have changed meanwhile.
    const { headings = [], marks = [] } = (isLog(document) && summary) || {};
    const labels = headings.map(({ position, label }) => ({
      range: rangeOf({ start: position, end: position }),
      renderOptions: { before: { contentText: label } },
    }));
    const starts = labels.map(({ range }) => range);
    const rangesOf = (severity: string): Range[] =>
      marks.filter((mark) => mark.severity === severity).map(({ range }) => rangeOf(range));
    for (const editor of editorsOf(document)) {
      editor.setDecorations(heading, labels);
      editor.setDecorations(rule, starts);
      for (const { severity, type } of underlines) editor.setDecorations(type, rangesOf(severity));
    }
  }

  const drawWhere = (isDue: (document: TextDocument) => boolean): void => {
    for (const document of new Set(window.visibleTextEditors.map((editor) => editor.document)))
      if (isDue(document)) void draw(document);
  };
  subscribe(
    heading,
    rule,
    hintColours,
    ...underlines.map(({ type }) => type),
    window.onDidChangeVisibleTextEditors(() => drawWhere(isLog)),
    // A change of language arrives as the same document opening again.
    workspace.onDidOpenTextDocument((opened) => drawWhere((document) => document === opened)),
    // A view's new text arrives after its analysis, and clears the decorations.
    workspace.onDidChangeTextDocument((change) =>
      drawWhere((document) => document === change.document && document.uri.scheme === VIEW_SCHEME),
    ),
    onAnalysed((uri) => drawWhere((document) => document.uri.toString() === uri)),
  );
  return {
    // Sticky scroll copies its lines when the outline comes, and does not see what is drawn on them later.
    async provideDocumentSymbols(document, token, next) {
      await draw(document);
      return next(document, token);
    },
  };
}
