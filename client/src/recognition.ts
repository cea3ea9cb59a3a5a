// Gives documents that hold klog our language, and never undoes a choice that the user made.
import {
  type ExtensionContext,
  languages,
  Position,
  Range,
  TabInputText,
  type TextDocument,
  window,
  workspace,
} from 'vscode';
import { LANGUAGE, VIEW_SCHEME } from './names';
import { openTabUris } from './places';
import { isKubernetesLog, SNIFFED_CHARACTERS } from './sniff';

const CHOSEN = 'languageChosenByHand';
const SNIFFED_LANGUAGES = new Set(['log', 'plaintext']);
/** A file in one of these is taken only if it has an object on each line, as a log has. */
const JSON_LANGUAGES = new Set(['json', 'jsonl']);
const SKIPPED_SCHEMES = new Set(['output', 'vscode', 'vscode-scm', 'comment', 'debug']);

export function recognizeLogs(context: ExtensionContext, onLog: () => void): void {
  const chosen = new Set(context.workspaceState.get<string[]>(CHOSEN));
  // A change of language arrives as the same document opening again.
  const seen = new WeakSet<TextDocument>();

  function choose(uri: string, isChosen: boolean): void {
    if (chosen.has(uri) === isChosen) return;
    chosen[isChosen ? 'add' : 'delete'](uri);
    void context.workspaceState.update(CHOSEN, [...chosen]);
  }

  async function sniff(document: TextDocument): Promise<void> {
    const { uri, languageId } = document;
    if (languageId === LANGUAGE) return onLog();
    if (chosen.has(uri.toString()) || SKIPPED_SCHEMES.has(uri.scheme)) return;
    const isJsonLines = JSON_LANGUAGES.has(languageId) && /^\{.*\}\s*$/.test(document.lineAt(0).text);
    const isCandidate =
      (SNIFFED_LANGUAGES.has(languageId) || isJsonLines) &&
      workspace.getConfiguration('klogLens').get('recognizeByContent', true);
    const head = (): string => document.getText(new Range(new Position(0, 0), document.positionAt(SNIFFED_CHARACTERS)));
    const isLog = uri.scheme === VIEW_SCHEME || (isCandidate && (await isKubernetesLog(head())));
    if (isLog && !document.isClosed && document.languageId === languageId)
      await languages.setTextDocumentLanguage(document, LANGUAGE);
  }

  function opened(document: TextDocument): void {
    if (seen.has(document)) choose(document.uri.toString(), document.languageId !== LANGUAGE);
    seen.add(document);
    void sniff(document);
  }

  context.subscriptions.push(
    workspace.onDidOpenTextDocument(opened),
    // A paste, or the first lines of a file that was empty.
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (
        document.languageId !== LANGUAGE &&
        contentChanges.some(({ text, rangeOffset }) => text.length > 30 && rangeOffset < SNIFFED_CHARACTERS)
      )
        void sniff(document);
    }),
    workspace.onDidChangeConfiguration(
      (change) =>
        change.affectsConfiguration('klogLens') && workspace.textDocuments.forEach((document) => void sniff(document)),
    ),
    // The editor forgets a chosen language with the tab, and so do we.
    window.tabGroups.onDidChangeTabs(({ closed }) => {
      const open = openTabUris().map((uri) => uri.toString());
      for (const { input } of closed)
        if (input instanceof TabInputText && !open.includes(input.uri.toString())) choose(input.uri.toString(), false);
    }),
  );
  workspace.textDocuments.forEach(opened);
}
