// The file of a site's rules: adding an entry to it, and completing its keys.
import {
  CompletionItem,
  CompletionItemKind,
  extensions,
  languages,
  Position,
  Range,
  SnippetString,
  Uri,
  window,
  workspace,
  WorkspaceEdit,
  type TextDocument,
} from 'vscode';
import type { RuleEntry } from '../../server/src/lsp/protocol';
import { SITE_FILE_NAME } from './names';
import { ask } from './server';
import { context, subscribe } from './workbench';

const SCHEMA = 'dist/site-rules.schema.json';

interface Schema {
  description?: string;
  enum?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
}

function linesOf(document: TextDocument): string[] {
  return document.getText().split(/\r?\n/);
}

/** Inserts the entry at the top of its section, since the first matching rule wins. Draft values are tab stops. */
export async function addRule({ section, fields }: RuleEntry): Promise<void> {
  const root = workspace.workspaceFolders?.at(0)?.uri;
  if (!root) throw new Error(`Open a folder first: a site's rules are in ${SITE_FILE_NAME} at the workspace's root.`);
  if (!workspace.isTrusted) throw new Error("A site's rules are used only in a trusted workspace.");
  const uri = Uri.joinPath(root, SITE_FILE_NAME);
  const edit = new WorkspaceEdit();
  edit.createFile(uri, { ignoreIfExists: true, contents: new TextEncoder().encode('version: 1\n') });
  await workspace.applyEdit(edit);
  const editor = await window.showTextDocument(uri, { preview: false });
  const lines = linesOf(editor.document);
  const heading = lines.findIndex((line) => line.startsWith(`${section}:`));
  const firstEntry = heading < 0 ? '' : lines.slice(heading + 1).find((line) => /^ *[^\s#]/.test(line));
  const margin = /^ *(?=- )/.exec(firstEntry ?? '')?.[0] ?? '  ';
  const snippet = new SnippetString().appendText(`${heading < 0 && lines.at(-1) ? '\n' : ''}${section}:`);
  fields.forEach(({ key, value, isDraft }, i) => {
    // Two rules may not share an id.
    const isTaken = key === 'id' && lines.some((line) => line.includes(value));
    const [text, quote] = /^[a-z][a-z\d-]*$/.test(value)
      ? [isTaken ? `${value}-${lines.length}` : value, '']
      : [value.replaceAll("'", "''"), "'"];
    snippet.appendText(`\n${margin}${i === 0 ? '- ' : '  '}${key}: ${quote}`);
    snippet[isDraft ? 'appendPlaceholder' : 'appendText'](text).appendText(quote);
  });
  const line = heading < 0 ? lines.length - 1 : heading;
  const end = new Position(line, lines[line].length);
  if (heading < 0) await editor.insertSnippet(snippet.appendText('\n'), end);
  else await editor.insertSnippet(snippet, new Range(end.with(line, 0), end));
}

/** A YAML extension completes from the same schema. */
async function provideCompletionItems(document: TextDocument, at: Position): Promise<CompletionItem[]> {
  if (extensions.getExtension('redhat.vscode-yaml')) return [];
  const bytes = await workspace.fs.readFile(Uri.joinPath(context.extensionUri, SCHEMA));
  const { properties: sections = {} } = JSON.parse(new TextDecoder().decode(bytes)) as Schema;
  const lines = linesOf(document).slice(0, at.line + 1);
  const typed = lines[at.line].slice(0, at.character);
  const section = /^[\s-]/.test(typed) ? /^\w+/.exec(lines.findLast((line) => /^\w/.test(line)) ?? '')?.[0] : undefined;
  const keys = section ? (sections[section]?.anyOf?.at(0)?.items?.properties ?? {}) : sections;
  const key = /(\w+): /.exec(typed)?.[1];
  if (key) return (keys[key]?.enum ?? []).map((value) => new CompletionItem(value, CompletionItemKind.EnumMember));
  return Object.entries(keys).map(([name, { description }]) =>
    Object.assign(new CompletionItem(name, CompletionItemKind.Property), {
      insertText: `${name}: `,
      documentation: description,
    }),
  );
}

export function supportSiteRules(): void {
  subscribe(
    workspace.onDidGrantWorkspaceTrust(() => ask('trust', {})),
    languages.registerCompletionItemProvider({ pattern: `**/${SITE_FILE_NAME}` }, { provideCompletionItems }),
  );
}
