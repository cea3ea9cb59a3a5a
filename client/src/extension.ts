import { commands, env, window, type ExtensionContext } from 'vscode';
import { adaptEditors } from './appearance';
import { filterCommands } from './commands/filtering';
import { foldingCommands } from './commands/folding';
import { navigationCommands } from './commands/navigation';
import { openingCommands } from './commands/opening';
import { register } from './commands/register';
import { CurrentLog } from './current';
import { provideFiles } from './file-system';
import { showFindings } from './findings';
import { followViews } from './following';
import { Incidents, storedIncidents } from './incidents';
import { offerToOpen } from './offers';
import { showProcesses } from './processes';
import { recognizeLogs } from './recognition';
import { Server } from './server';
import { showStatus } from './status';
import { tableCommands } from './table-panel';
import { timelineCommands } from './timeline-panel';
import { watchDocuments } from './watching';

export function activate(context: ExtensionContext): void {
  const server = new Server(context, () => storedIncidents(context).map(({ roots }) => roots));
  const incidents = new Incidents(context, server);
  const current = new CurrentLog(context, server, incidents);
  provideFiles(context, server);
  watchDocuments(context, server);
  showStatus(context, server, current);
  showFindings(context, server, current);
  showProcesses(context, server, current);
  adaptEditors(context, current);
  offerToOpen(context);
  register(context, {
    ...navigationCommands(server, current),
    ...filterCommands(context, server, current),
    ...openingCommands(context, server, incidents),
    ...followViews(context, server),
    ...timelineCommands(context, server, current),
    ...tableCommands(context, server, current),
    ...foldingCommands(server),
    showFindings: () => commands.executeCommand('klogLens.findings.focus'),
    async copyReport(): Promise<void> {
      await env.clipboard.writeText(await server.ask('markdownReport', { uri: current.uri }));
      window.setStatusBarMessage('The report was copied as Markdown.', 5000);
    },
  });
  recognizeLogs(context, () => void server.start());
}
