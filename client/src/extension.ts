import { commands, env, window, type ExtensionContext } from 'vscode';
import { adaptEditors } from './appearance';
import { filterCommands } from './commands/filtering';
import { navigationCommands } from './commands/navigation';
import { openingCommands } from './commands/opening';
import { register } from './commands/register';
import { CurrentLog } from './current';
import { showFindings } from './findings';
import { Incidents, storedIncidents } from './incidents';
import { offerLargeLogs } from './large-tabs';
import { showProcesses } from './processes';
import { recognizeLogs } from './recognition';
import { Server } from './server';
import { showStatus } from './status';
import { openTimeline } from './timeline-panel';
import { provideViews } from './views';

export function activate(context: ExtensionContext): void {
  const server = new Server(context, () => storedIncidents(context).map(({ roots }) => roots));
  const incidents = new Incidents(context, server);
  const current = new CurrentLog(context, server, incidents);
  provideViews(context, server);
  showStatus(context, server, current);
  showFindings(context, server, current);
  showProcesses(context, server, current);
  adaptEditors(context, current);
  offerLargeLogs(context);
  register(context, {
    ...navigationCommands(server, current),
    ...filterCommands(context, server),
    ...openingCommands(context, server, incidents),
    openTimeline: () => openTimeline(context, server, current.uri),
    showFindings: () => commands.executeCommand('klogLens.findings.focus'),
    // The server gives Trace blocks, and nothing else, as regions.
    foldTraces: () => commands.executeCommand('editor.foldAllMarkerRegions'),
    unfoldTraces: () => commands.executeCommand('editor.unfoldAllMarkerRegions'),
    async copyReport(): Promise<void> {
      await env.clipboard.writeText(await server.ask('markdownReport', { uri: current.uri }));
      window.setStatusBarMessage('The report was copied as Markdown.', 5000);
    },
  });
  recognizeLogs(context, () => void server.start());
}
