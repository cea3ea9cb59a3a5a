// Views and comparisons are read-only files, since the editor brings back only files after a reload.
import {
  CancellationError,
  Disposable,
  EventEmitter,
  FileChangeType,
  FileSystemError,
  FileType,
  Uri,
  workspace,
  type FileChangeEvent,
  type FileStat,
} from 'vscode';
import { COMPARISON_SCHEME, VIEW_SCHEME } from '../../server/src/lsp/protocol';
import { openDocumentOf } from './places';
import { ask, askWithProgress, onAnalysed } from './server';
import { subscribe } from './workbench';

const SCHEMES = [VIEW_SCHEME, COMPARISON_SCHEME];

const changed = new EventEmitter<FileChangeEvent[]>();
/** The editor reads a file again only if its mtime has changed. One rising mtime serves all files. */
let mtime = Date.now();

function touch(uri: Uri): void {
  mtime = Math.max(Date.now(), mtime + 1);
  changed.fire([{ type: FileChangeType.Changed, uri }]);
}

function refuse(uri: Uri): never {
  throw FileSystemError.NoPermissions(uri);
}

/** The editor also looks for files such as `.editorconfig`, which have no query. */
function stat(uri: Uri): FileStat {
  if (!uri.query) throw FileSystemError.FileNotFound(uri);
  return { type: FileType.File, ctime: 0, mtime, size: 0 };
}

async function readFile(uri: Uri): Promise<Uint8Array> {
  stat(uri);
  const params = { uri: uri.toString() };
  const text = await (openDocumentOf(uri) ? ask('viewText', params) : askWithProgress('viewText', params));
  if (text === undefined) throw new CancellationError();
  // A byte order mark overrules the user's encoding, and a NUL would make the editor take the file for binary.
  const mark = workspace.getConfiguration('files', uri).get('encoding') === 'utf8' ? '' : '\ufeff';
  return Buffer.from(mark + text.replaceAll('\0', '␀'));
}

export function provideFiles(): void {
  const writing = { createDirectory: refuse, writeFile: refuse, delete: refuse, rename: refuse };
  // The server watches all that is open.
  const watching = { onDidChangeFile: changed.event, watch: () => Disposable.from() };
  const files = { stat, readFile, readDirectory: (): [] => [], ...writing, ...watching };
  for (const scheme of SCHEMES)
    subscribe(workspace.registerFileSystemProvider(scheme, files, { isReadonly: true, isCaseSensitive: true }));
  subscribe(onAnalysed((uri) => SCHEMES.includes(Uri.parse(uri).scheme) && touch(Uri.parse(uri))));
}
