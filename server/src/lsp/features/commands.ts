// What a lens does in a client other than our extension: the server lists places, and the client goes to the one picked.
import {
  MessageType,
  ShowMessageNotification,
  type CodeLens,
  type Connection,
  type Position,
} from 'vscode-languageserver';
import { clip } from '../../base/words';
import type { Client } from '../client';
import type { Doc } from '../doc';
import type { Lead } from '../protocol';
import type { Workspace } from '../workspace';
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
export function portableLenses(uri: string, lenses: CodeLens[]): CodeLens[] {
  return lenses.flatMap(({ range, command }) =>
    command && LEADS.has(command.command) ? { range, command: { ...command, arguments: [uri, range.start] } } : [],
  );
}

export async function runCommand(
  connection: Connection,
  workspace: Workspace,
  client: Client,
  command: string,
  [uri, at]: [string, Position],
): Promise<void> {
  const { message, places } = await workspace.read(uri, {}, async (doc) => {
    const leads = LEADS.get(command)?.(doc, at) ?? [];
    const found = [];
    for (const [i, { record, label }] of leads.slice(0, MAX_LEADS).entries())
      found.push({ title: `${i + 1}. ${clip(label, 200)}`, location: await workspace.locate(doc, record) });
    const message =
      leads.length > MAX_LEADS
        ? `The first ${MAX_LEADS} of ${leads.length}:`
        : leads.length > 0
          ? 'Go to:'
          : 'There is nothing more to list.';
    return { message, places: found };
  });
  const { window } = connection;
  if (!client.canJump || places.length === 0) {
    const lines = places.map(({ title, location }) => `${title} (line ${location.range.start.line + 1})`);
    return connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType.Info,
      message: [message, ...lines].join('\n'),
    });
  }
  const picked = await window.showInformationMessage(message, ...places.map(({ title }) => ({ title })));
  const location = places.find(({ title }) => title === picked?.title)?.location;
  if (location) await window.showDocument({ uri: location.uri, selection: location.range, takeFocus: true });
}
