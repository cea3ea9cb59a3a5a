import { commands, window } from 'vscode';
import { logEditor } from '../places';
import type { Server } from '../server';
import type { Commands } from './register';

async function offerCleanView(): Promise<void> {
  const text =
    'The Trace blocks of this log have no lines of their own, so the editor cannot fold them. The Clean View gives them lines.';
  if (await window.showInformationMessage(text, 'Open Clean View'))
    await commands.executeCommand('klogLens.openCleanView');
}

export function foldingCommands(server: Server): Commands {
  async function run(command: string): Promise<void> {
    const form = await server.ask('traceForm', { uri: logEditor().document.uri.toString() });
    if (form === 'lines') await commands.executeCommand(command);
    else if (form === 'one line') void offerCleanView();
    else void window.showInformationMessage('There is no Trace block here.');
  }

  // The server gives Trace blocks, and nothing else, as regions.
  return {
    foldTraces: () => run('editor.foldAllMarkerRegions'),
    unfoldTraces: () => run('editor.unfoldAllMarkerRegions'),
  };
}
