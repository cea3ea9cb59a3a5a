import { commands, Uri, type ExtensionContext } from 'vscode';
import { filterCommands } from './commands/filtering';
import { foldingCommands } from './commands/folding';
import { navigationCommands } from './commands/navigation';
import { openingCommands } from './commands/opening';
import { reportCommands } from './commands/reports';
import { currentUri, trackCurrentLog } from './current';
import { decorate } from './decorations';
import { revealDefinitions } from './definitions';
import { provideFiles } from './file-system';
import { followViews, resumeFollowing } from './following';
import { closeIncident, rootsOfIncidents, trackIncidents } from './incidents';
import { offerToOpen } from './offers';
import { restorePages } from './panels';
import { recognizeLogs } from './recognition';
import { configureServer, startServer } from './server';
import { addRule, supportSiteRules } from './site-rules';
import { showStatus } from './status';
import { TABLE, tableCommands } from './table-panel';
import { openTimeline, TIMELINE } from './timeline-panel';
import { offerTools } from './tools';
import { showTrees } from './trees';
import { watchDocuments } from './watching';
import { setExtensionContext, showError, subscribe } from './workbench';
import { wrapFlattened } from './wrapping';

/** By id, without the prefix `klogLens.`. */
const COMMANDS: Record<string, (...args: never[]) => unknown> = {
  ...navigationCommands,
  ...filterCommands,
  ...openingCommands,
  ...tableCommands,
  ...foldingCommands,
  ...reportCommands,
  addRule,
  openTimeline,
  resumeFollowing,
  showFindings: () => commands.executeCommand('klogLens.findings.focus'),
  closeIncident: () => closeIncident(Uri.parse(currentUri())),
};

export function activate(context: ExtensionContext): void {
  setExtensionContext(context);
  configureServer({ middleware: { ...decorate(), ...revealDefinitions() }, openIncidents: rootsOfIncidents });
  trackIncidents();
  trackCurrentLog();
  provideFiles();
  watchDocuments();
  showStatus();
  showTrees();
  wrapFlattened();
  offerToOpen();
  offerTools(context);
  followViews();
  restorePages(TIMELINE);
  restorePages(TABLE);
  supportSiteRules();
  for (const [id, command] of Object.entries(COMMANDS)) {
    const run = async (args: never[]): Promise<void> => void (await command(...args));
    // A command that fails shows the error's message, which names the cause.
    subscribe(commands.registerCommand(`klogLens.${id}`, (...args: never[]) => run(args).catch(showError)));
  }
  // If the server cannot start, the status bar says why.
  recognizeLogs(() => void startServer().catch(() => undefined));
}
