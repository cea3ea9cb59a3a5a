// What a lens does in a client other than our extension: the server lists places, and the client goes to the one picked.
import {
  MessageType,
  type CodeLens,
  type Connection,
  type ExecuteCommandParams,
  type Position,
} from 'vscode-languageserver';
import { clip } from '../../base/words';
import type { Lead } from '../../report/parts/parts';
import type { Doc } from '../doc';
import type { Workspace } from '../workspace';
import { codeLenses } from './lenses';
import { related } from './navigation';

const MAX_LEADS = 20;

const LEADS = new Map<string, (doc: Doc, at: Position) => Lead[]>([
  [
    'klogLens.showFindings',
    ({ result }): Lead[] => result.verdict.findings.map(({ record, message }) => ({ record, label: message })),
  ],
  ['klogLens.goToRelatedCall', related],
]);

export const SERVER_COMMANDS = [...LEADS.keys()];

/** Drops the lenses that need our extension, and gives the others what the server needs to run them. */
export function portableLenses(doc: Doc): CodeLens[] {
  return codeLenses(doc).flatMap(({ range, command }) =>
    command && LEADS.has(command.command) ? { range, command: { ...command, arguments: [doc.uri, range.start] } } : [],
  );
}

export async function runCommand(
  connection: Connection,
  workspace: Workspace,
  params: ExecuteCommandParams,
): Promise<void> {
  const [uri, at] = params.arguments as [string, Position];
  const { count, places } = await workspace.read(uri, {}, async (doc) => {
    const leads = LEADS.get(params.command)?.(doc, at) ?? [];
    const found = [];
    for (const [i, { record, label }] of leads.slice(0, MAX_LEADS).entries())
      found.push({ title: `${i + 1}. ${clip(label, 200)}`, location: await workspace.locate(doc, record) });
    return { count: leads.length, places: found };
  });
  const heading = count > MAX_LEADS ? `The first ${MAX_LEADS} of ${count}:` : 'Go to:';
  if (!workspace.client.canJump || count === 0) {
    const lines = places.map(({ title, location }) => `${title} (line ${location.range.start.line + 1})`);
    const message = count > 0 ? [heading, ...lines].join('\n') : 'There is nothing more to list.';
    return connection.sendNotification('window/showMessage', { type: MessageType.Info, message });
  }
  const { window } = connection;
  const picked = await window.showInformationMessage(heading, ...places.map(({ title }) => ({ title })));
  const location = places.find(({ title }) => title === picked?.title)?.location;
  if (location) await window.showDocument({ uri: location.uri, selection: location.range, takeFocus: true });
}
