// The tree of processes: by node, with their runs.
import { ThemeIcon, type ExtensionContext } from 'vscode';
import type { TreeRow } from '../../server/src/lsp/protocol';
import type { CurrentLog } from './current';
import type { Server } from './server';
import { Row, severityIcon, Tree } from './tree';

const ICONS: Record<TreeRow['kind'], ThemeIcon> = {
  node: new ThemeIcon('server'),
  process: new ThemeIcon('server-process'),
  open: new ThemeIcon('play'),
  shutdown: new ThemeIcon('debug-stop'),
  crashed: severityIcon('error'),
  note: new ThemeIcon('file'),
};

function processRow({ kind, label, description, record, children }: TreeRow): Row {
  const row = new Row(label, ICONS[kind], record);
  row.description = description;
  row.tooltip = [label, description].filter(Boolean).join('\n');
  return children ? row.holding(() => children.map(processRow), kind === 'node') : row;
}

export function showProcesses(context: ExtensionContext, server: Server, current: CurrentLog): void {
  const tree = new Tree(context, 'klogLens.processes');
  async function update(): Promise<void> {
    const { shown } = current;
    if (!tree.view.visible) return;
    const rows = shown ? await server.ask('processes', { uri: shown.uri }).catch(() => []) : [];
    if (shown === current.shown) tree.show(rows, () => rows.map(processRow));
  }
  context.subscriptions.push(current.onChange(update), tree.view.onDidChangeVisibility(update));
}
