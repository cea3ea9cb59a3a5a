// What the editor of one log needs beyond its language's settings.
import {
  commands,
  OverviewRulerLane,
  Range,
  ThemeColor,
  window,
  workspace,
  type ExtensionContext,
  type TextDocument,
} from 'vscode';
import type { CurrentLog } from './current';
import { rangeOf } from './places';

const COLOURS = { error: 'editorError', warning: 'editorWarning', info: 'editorInfo' } as const;

export function adaptEditors(context: ExtensionContext, current: CurrentLog): void {
  const wrapped = new WeakSet<TextDocument>();
  // A view's problems are listed under its source, so in the view they are only underlined.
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

  context.subscriptions.push(
    heading,
    ...underlines.map(({ type }) => type),
    current.onChange((shown) => {
      if (!shown?.document || typeof shown.summary === 'string') return;
      const { document, summary } = shown;
      for (const editor of window.visibleTextEditors.filter((own) => own.document === document)) {
        editor.setDecorations(
          heading,
          summary.headings.map(({ line, label }) => ({
            range: new Range(line, 0, line, 0),
            renderOptions: { before: { contentText: `\u00a0${label}\u00a0` } },
          })),
        );
        for (const { severity, type } of underlines)
          editor.setDecorations(
            type,
            summary.marks.filter((mark) => mark.severity === severity).map(({ range }) => rangeOf(range)),
          );
      }
      if (!summary.isFlattened || wrapped.has(document) || window.activeTextEditor?.document !== document) return;
      wrapped.add(document);
      if (workspace.getConfiguration('editor', document).get('wordWrap') === 'off')
        void commands.executeCommand('editor.action.toggleWordWrap');
    }),
  );
}
