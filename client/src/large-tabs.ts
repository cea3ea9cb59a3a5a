// Above 50 MB an extension gets no document, so a large file is found through its tab.
import { commands, type ExtensionContext, StatusBarAlignment, TabInputText, type Uri, window, workspace } from 'vscode';

/** Over a remote connection VS Code asks before it opens more than this. */
const LARGE_BYTES = 10 * 2 ** 20;
const LOG_NAME = /\.(?:log|gz)(?:[.-][\w.-]*)?$/i;

export function activeTabUri(): Uri | undefined {
  const input = window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof TabInputText ? input.uri : undefined;
}

export function offerLargeLogs(context: ExtensionContext): void {
  const offer = window.createStatusBarItem('klogLens.large', StatusBarAlignment.Left);
  Object.assign(offer, {
    name: 'Klog Lens: Large Log',
    text: '$(database) Open Large Log',
    command: 'klogLens.openLargeLog',
  });
  offer.tooltip = 'Read this Kubernetes log from disk, in slices that have every feature';

  async function update(): Promise<void> {
    const uri = activeTabUri();
    const isLog = uri?.scheme === 'file' && LOG_NAME.test(uri.path);
    const isLarge =
      isLog &&
      (uri.path.endsWith('.gz') ||
        (await workspace.fs.stat(uri).then(
          ({ size }) => size > LARGE_BYTES,
          () => false,
        )));
    if (uri?.toString() !== activeTabUri()?.toString()) return;
    offer[isLarge ? 'show' : 'hide']();
    await commands.executeCommand('setContext', 'klogLens.hasSmallTab', uri !== undefined && !isLarge);
  }

  context.subscriptions.push(
    offer,
    window.tabGroups.onDidChangeTabs(update),
    window.tabGroups.onDidChangeTabGroups(update),
  );
  void update();
}
