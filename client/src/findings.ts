// The tree of findings, ranked by impact.
import {
  EventEmitter,
  type ExtensionContext,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  window,
} from 'vscode';
import type { FindingItem, Severity } from '../../server/src/lsp/protocol';
import type { CurrentLog } from './current';
import type { Server } from './server';

const ICON_COLOURS: Record<Severity, string> = {
  error: 'problemsErrorIcon.foreground',
  warning: 'problemsWarningIcon.foreground',
  info: 'problemsInfoIcon.foreground',
};

class Node extends TreeItem {
  children: (() => Promise<Node[]>) | undefined;

  constructor(label: string, icon: ThemeIcon, uri: string, record: number) {
    super(label);
    this.iconPath = icon;
    this.tooltip = label;
    this.command = { title: 'Go to its line', command: 'klogLens.revealRecord', arguments: [uri, record] };
  }
}

function findingNode(
  server: Server,
  uri: string,
  { message, severity, record, code, detail, check, hasLeads }: FindingItem,
  finding: number,
): Node {
  const node = new Node(message, new ThemeIcon(severity, new ThemeColor(ICON_COLOURS[severity])), uri, record);
  node.description = code;
  node.tooltip = [message, detail, check && `Check: ${check}`].filter(Boolean).join('\n\n');
  node.id = `${finding} ${code} ${record}`;
  if (!detail && !check && !hasLeads) return node;
  node.collapsibleState = TreeItemCollapsibleState.Collapsed;
  node.children = async (): Promise<Node[]> => [
    ...(detail ? [new Node(detail, new ThemeIcon('note'), uri, record)] : []),
    ...(check ? [new Node(`Check: ${check}`, new ThemeIcon('lightbulb'), uri, record)] : []),
    ...(hasLeads ? await server.ask('leads', { uri, finding }) : []).map(
      (lead) => new Node(lead.label, new ThemeIcon('arrow-small-right'), uri, lead.record),
    ),
  ];
  return node;
}

export function showFindings(context: ExtensionContext, server: Server, current: CurrentLog): void {
  const changed = new EventEmitter<undefined>();
  let [roots, drawn]: [Node[], string] = [[], ''];
  const view = window.createTreeView<Node>('klogLens.findings', {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (node) => node,
      getChildren: (node) => (node ? node.children?.() : roots),
    },
  });
  context.subscriptions.push(
    changed,
    view,
    current.onChange((shown) => {
      const summary = typeof shown?.summary === 'object' ? shown.summary : undefined;
      const uri = shown?.document.uri.toString() ?? '';
      const state = JSON.stringify([uri, summary?.findings ?? shown?.summary]);
      if (state === drawn) return;
      drawn = state;
      roots = summary?.findings.map((finding, i) => findingNode(server, uri, finding, i)) ?? [];
      const isTold = summary?.findings.some(({ message }) => summary.verdict.startsWith(message));
      view.message = !shown
        ? 'Open a Kubernetes log to see its findings.'
        : typeof shown.summary === 'string'
          ? shown.summary
          : isTold
            ? undefined
            : shown.summary.verdict;
      view.description = summary?.name;
      changed.fire(undefined);
    }),
  );
}
