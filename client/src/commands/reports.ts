// Commands that copy or export the report.
import { commands, env, Uri, window, workspace } from 'vscode';
import { currentUri } from '../current';
import { nameOf } from '../names';
import { ask } from '../server';
import { say } from '../workbench';

export const reportCommands = {
  async copyReport(): Promise<void> {
    await env.clipboard.writeText(await ask('report', { uri: currentUri(), format: 'markdown' }));
    say('The report was copied as Markdown.');
  },
  async exportReport(): Promise<void> {
    const uri = currentUri();
    const first = Uri.parse((await ask('scope', { uri })).sources[0]);
    const path = `${first.path.replace(/(?:\.[a-z]\w*)+$/, '')}-report.html`;
    const defaultUri = first.scheme === 'file' ? first.with({ path }) : undefined;
    const target = await window.showSaveDialog({ title: 'Export Report', defaultUri, filters: { HTML: ['html'] } });
    if (!target) return;
    await workspace.fs.writeFile(target, Buffer.from(await ask('report', { uri, format: 'html' })));
    say(`The report was saved as ${nameOf(target)}.`);
    await commands.executeCommand('revealInExplorer', target);
  },
};
