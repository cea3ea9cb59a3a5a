// The trees of findings and of processes, drawn from the server's rows.
import {
  commands,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItemCollapsibleState,
  Uri,
  window,
  type Command,
  type TreeItem,
  type TreeView,
} from 'vscode';
import type { TreeRow } from '../../server/src/lsp/protocol';
import { currentUri, onShown, shown } from './current';
import { SAMPLE } from './names';
import { ask } from './server';
import { context, subscribe } from './workbench';

/** The key under which the workspace stores whether the findings were visible. */
const WAS_VISIBLE = 'findingsInSight';
const COLOURS = { error: 'Error', warning: 'Warning', info: 'Info' };

/** A row's record is a number within the incident that is in front. */
function commandOf({ link, record }: TreeRow): Command | undefined {
  if (link) return { title: 'Open', command: 'vscode.open', arguments: [Uri.parse(link)] };
  return record === undefined
    ? undefined
    : { title: 'Go to its line', command: 'klogLens.revealInIncident', arguments: [record] };
}

function itemOf(row: TreeRow): TreeItem {
  const { id, label, description, tooltip, icon, severity, query, children, leadsOf, isOpen } = row;
  const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
  return {
    id,
    label,
    description,
    tooltip: tooltip ?? [label, description].filter(Boolean).join('\n'),
    iconPath: new ThemeIcon(icon, severity && new ThemeColor(`problems${COLOURS[severity]}Icon.foreground`)),
    command: commandOf(row),
    contextValue: query && 'finding',
    collapsibleState: children?.length || leadsOf !== undefined ? (isOpen ? Expanded : Collapsed) : None,
  };
}

function createTree(id: string): { view: TreeView<TreeRow>; setRows: (rows: TreeRow[]) => void } {
  const changed = new EventEmitter<void>();
  let roots: TreeRow[] = [];
  const childrenOf = async ({ children, leadsOf }: TreeRow): Promise<TreeRow[] | undefined> =>
    leadsOf === undefined ? children : ask('leads', { uri: currentUri(), finding: leadsOf });
  const view = window.createTreeView<TreeRow>(id, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: itemOf,
      getChildren: (row) => (row ? childrenOf(row) : roots),
    },
  });
  function setRows(rows: TreeRow[]): void {
    // The tree stays as the user left it while its rows are the same.
    if (JSON.stringify(rows) === JSON.stringify(roots)) return;
    roots = rows;
    changed.fire();
  }
  subscribe(view);
  return { view, setRows };
}

/** The tree does not exist until a log is seen, so after a reload the editor shows another panel in its place. */
function keepVisible(findings: TreeView<TreeRow>): void {
  let wasVisible = context.workspaceState.get(WAS_VISIBLE, false);
  let hasSeenSample = false;
  subscribe(findings.onDidChangeVisibility(({ visible }) => context.workspaceState.update(WAS_VISIBLE, visible)));
  onShown(async ({ uri }) => {
    // Someone who opens the sample is new, and would not look for the findings.
    const isSample = uri?.endsWith(`/${SAMPLE}`) === true;
    const opens = uri && (wasVisible || (isSample && !hasSeenSample));
    hasSeenSample ||= isSample;
    if (!opens) return;
    wasVisible = false;
    await commands.executeCommand('klogLens.findings.focus', { preserveFocus: true });
  });
}

export function showTrees(): void {
  const [findings, processes] = ['klogLens.findings', 'klogLens.processes'].map(createTree);
  keepVisible(findings.view);
  onShown(({ summary, problem }) => {
    findings.setRows(summary?.findings ?? []);
    // With no message and no row, the editor shows the manifest's welcome.
    findings.view.message = problem ?? summary?.note;
    findings.view.title = summary ? `Findings: ${summary.status}` : 'Findings';
    findings.view.description = summary?.name;
  });
  async function updateProcesses(): Promise<void> {
    if (!processes.view.visible) return;
    const asked = shown;
    const rows = asked.uri ? await ask('processes', { uri: asked.uri }).catch(() => []) : [];
    if (asked === shown) processes.setRows(rows);
  }
  subscribe(onShown(updateProcesses), processes.view.onDidChangeVisibility(updateProcesses));
}
