// Keeps all that is open in step with the disk. The server watches its files, and the editor has to watch its own.
import { RelativePattern, Uri, workspace, type Disposable, type TextDocument } from 'vscode';
import { COMPARISON_SCHEME } from '../../server/src/lsp/protocol';
import { isLog } from './names';
import { watch } from './server';
import { subscribe } from './workbench';

export function watchDocuments(): void {
  const watches = new Map<TextDocument, Disposable>();

  function opened(document: TextDocument): void {
    const { uri } = document;
    if (uri.scheme === COMPARISON_SCHEME) watches.set(document, watch(uri.toString()));
    // Outside the workspace the editor reloads only the tabs in front, unless somebody watches their folder.
    else if (isLog(document) && uri.scheme === 'file' && !workspace.getWorkspaceFolder(uri))
      watches.set(document, workspace.createFileSystemWatcher(new RelativePattern(Uri.joinPath(uri, '..'), '*')));
  }

  function closed(document: TextDocument): void {
    watches.get(document)?.dispose();
    watches.delete(document);
  }

  subscribe(workspace.onDidOpenTextDocument(opened), workspace.onDidCloseTextDocument(closed), {
    dispose: () => [...watches.keys()].forEach(closed),
  });
  workspace.textDocuments.forEach(opened);
}
