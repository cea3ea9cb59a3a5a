// Gives documents that hold klog our language, and never undoes a choice that the user made.
import { languages, Position, Range, type TextDocument, window, workspace } from 'vscode';
import { VIEW_SCHEME } from '../../server/src/lsp/protocol';
import { isLog, LANGUAGE } from './names';
import { tabOf, uriOfTab } from './places';
import { isKubernetesLog, SNIFFED_CHARACTERS } from './sniff';
import { context, setting, subscribe } from './workbench';

const CHOSEN = 'languageChosenByHand';
const SNIFFED_LANGUAGES = new Set(['log', 'plaintext']);
/** A file in one of these is taken only if it has an object on each line, as a log has. */
const JSON_LANGUAGES = new Set(['json', 'jsonl']);
const SKIPPED_SCHEMES = new Set(['output', 'vscode', 'vscode-scm', 'comment', 'debug']);

export function recognizeLogs(onLog: () => void): void {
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
    if (isLog(document)) return onLog();
    if (chosen.has(uri.toString()) || SKIPPED_SCHEMES.has(uri.scheme)) return;
    const isJsonLines = JSON_LANGUAGES.has(languageId) && /^\{.*\}\s*$/.test(document.lineAt(0).text);
    const isCandidate = (SNIFFED_LANGUAGES.has(languageId) || isJsonLines) && setting('recognizeByContent', true);
    const head = (): string => document.getText(new Range(new Position(0, 0), document.positionAt(SNIFFED_CHARACTERS)));
    const isOurs = uri.scheme === VIEW_SCHEME || (isCandidate && (await isKubernetesLog(head())));
    if (isOurs && !document.isClosed && document.languageId === languageId)
      await languages.setTextDocumentLanguage(document, LANGUAGE);
  }

  function opened(document: TextDocument): void {
    if (seen.has(document)) choose(document.uri.toString(), !isLog(document));
    seen.add(document);
    void sniff(document);
  }

  subscribe(
    workspace.onDidOpenTextDocument(opened),
    // A paste, or the first lines of a file that was empty.
    workspace.onDidChangeTextDocument(({ document, contentChanges: changes }) => {
      const isPaste = changes.some(({ text, rangeOffset }) => text.length > 30 && rangeOffset < SNIFFED_CHARACTERS);
      if (isPaste && !isLog(document)) void sniff(document);
    }),
    workspace.onDidChangeConfiguration(
      (change) =>
        change.affectsConfiguration('klogLens') && workspace.textDocuments.forEach((document) => void sniff(document)),
    ),
    // The editor forgets a chosen language with the tab, and so do we.
    window.tabGroups.onDidChangeTabs(({ closed }) => {
      for (const uri of closed.map(uriOfTab)) if (uri && !tabOf(uri)) choose(uri.toString(), false);
    }),
  );
  workspace.textDocuments.forEach(opened);
}
