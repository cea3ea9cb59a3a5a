import { commands, languages, window } from 'vscode';
import { VIEW_SCHEME } from '../../../server/src/lsp/protocol';
import { isLog, LANGUAGE } from '../names';
import { logEditor } from '../places';
import { ask } from '../server';

/** False if no view opened. A view opens as plain text, and has no folds until it gets our language. */
async function openCleanView(): Promise<boolean> {
  await commands.executeCommand('klogLens.openCleanView');
  const document = window.activeTextEditor?.document;
  if (document?.uri.scheme !== VIEW_SCHEME) return false;
  if (!isLog(document)) await languages.setTextDocumentLanguage(document, LANGUAGE);
  return true;
}

/** The server gives Trace blocks, and nothing else, as regions. */
export const foldingCommands = {
  async foldTraces(): Promise<void> {
    const where = await ask('tracesFold', { uri: logEditor().document.uri.toString() });
    if (where === 'nowhere') void window.showInformationMessage('No Trace block here has steps to fold.');
    else if (where === 'here' || (await openCleanView())) await commands.executeCommand('editor.foldAllMarkerRegions');
  },
  unfoldTraces: () => commands.executeCommand('editor.unfoldAllMarkerRegions'),
};
