import { commands, env, type ExtensionContext, window } from 'vscode';
import { adaptEditors } from './appearance';
import { filterCommands } from './commands/filtering';
import { navigationCommands } from './commands/navigation';
import { openingCommands } from './commands/opening';
import { register } from './commands/register';
import { CurrentLog } from './current';
import { showFindings } from './findings';
import { offerLargeLogs } from './large-tabs';
import { cursorOf, logEditor } from './places';
import { recognizeLogs } from './recognition';
import { Server } from './server';
import { showStatus } from './status';
import { openTimeline } from './timeline-panel';
import { provideViews } from './views';

export function activate(context: ExtensionContext): void {
  const server = new Server(context);
  const current = new CurrentLog(context, server);
  provideViews(context, server);
  showStatus(context, server, current);
  showFindings(context, server, current);
  adaptEditors(context, current);
  offerLargeLogs(context);
  register(context, {
    ...navigationCommands(server),
    ...filterCommands(context, server),
    ...openingCommands(context, server),
    openTimeline: () => openTimeline(context, server, logEditor()),
    showFindings: () => commands.executeCommand('klogLens.findings.focus'),
    // The server gives Trace blocks, and nothing else, as regions.
    foldTraces: () => commands.executeCommand('editor.foldAllMarkerRegions'),
    unfoldTraces: () => commands.executeCommand('editor.unfoldAllMarkerRegions'),
    async copyReport(): Promise<void> {
      await env.clipboard.writeText(await server.ask('markdownReport', { uri: cursorOf(logEditor()).uri }));
      window.setStatusBarMessage('The report was copied as Markdown.', 5000);
    },
  });
  recognizeLogs(context, () => void server.start());
}
