// Offers to open the tab in front, if it holds a log that was not recognised by itself or is too large to be.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { window, workspace, type Uri } from 'vscode';
import { activeTabUri, openDocumentOf } from './places';
import { isKubernetesLog, SNIFFED_CHARACTERS } from './sniff';
import { setContextKey, setting, statusItem, subscribe } from './workbench';

/** Over a remote connection VS Code asks before it opens more than this. */
const LARGE_BYTES = 10 * 2 ** 20;
const LOG_NAME = /\.(?:log|gz)(?:[.-][\w.-]*)?$/i;
/** An export in one of these may be wanted as it is, so it is only offered. */
const DATA_LANGUAGES = new Set(['json', 'jsonl', 'csv']);

const OFFERS = {
  openLargeLog: {
    text: '$(database) Open Large Log',
    tooltip: 'Read this Kubernetes log from disk, in slices that have every feature',
  },
  openAsLog: { text: '$(pulse) Open as Kubernetes Log', tooltip: 'This file holds a Kubernetes log' },
};

async function offerFor(uri: Uri): Promise<keyof typeof OFFERS | undefined> {
  const holdsLog = async (): Promise<boolean> =>
    setting('recognizeByContent', true) &&
    (await isKubernetesLog(await text(createReadStream(uri.fsPath, { end: SNIFFED_CHARACTERS }))));
  if (uri.path.endsWith('.gz')) return 'openLargeLog';
  if ((await stat(uri.fsPath)).size > LARGE_BYTES)
    return LOG_NAME.test(uri.path) || (await holdsLog()) ? 'openLargeLog' : undefined;
  const document = openDocumentOf(uri);
  return document && DATA_LANGUAGES.has(document.languageId) && (await holdsLog()) ? 'openAsLog' : undefined;
}

export function offerToOpen(): void {
  const item = statusItem('large', 'Offer to Open');
  let latest = 0;

  async function update(): Promise<void> {
    const [uri, turn] = [activeTabUri(), ++latest];
    // A file that cannot be read gets no offer.
    const offer = uri?.scheme === 'file' ? await offerFor(uri).catch(() => undefined) : undefined;
    if (turn !== latest) return;
    const command = { title: 'Open', command: `klogLens.${offer}`, arguments: [uri] };
    if (offer) Object.assign(item, OFFERS[offer], { command }).show();
    else item.hide();
    await setContextKey('offer', offer);
    // The empty view of findings repeats the offer.
    if (offer === 'openLargeLog') await setContextKey('hasSeenLog', true);
  }

  subscribe(
    window.tabGroups.onDidChangeTabs(update),
    window.tabGroups.onDidChangeTabGroups(update),
    workspace.onDidOpenTextDocument(update),
  );
  void update();
}
