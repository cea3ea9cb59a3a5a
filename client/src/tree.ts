// What the trees of findings and processes share.
import {
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  window,
  type ExtensionContext,
  type TreeView,
} from 'vscode';
import type { Severity } from '../../server/src/lsp/protocol';

export function severityIcon(severity: Severity, shape: string = severity): ThemeIcon {
  const name = { error: 'Error', warning: 'Warning', info: 'Info' }[severity];
  return new ThemeIcon(shape, new ThemeColor(`problems${name}Icon.foreground`));
}

export class Row extends TreeItem {
  children: (() => Row[] | Promise<Row[]>) | undefined;
  /** Selects the records behind it. */
  query: string | undefined;

  /** A click leads to the record, in the incident that is in front. */
  constructor(label: string, icon: ThemeIcon, record?: number) {
    super(label);
    this.iconPath = icon;
    this.tooltip = label;
    if (record !== undefined)
      this.command = { title: 'Go to its line', command: 'klogLens.revealInIncident', arguments: [record] };
  }

  holding(children: NonNullable<Row['children']>, isOpen = false): this {
    this.children = children;
    this.collapsibleState = isOpen ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed;
    return this;
  }
}

export class Tree {
  readonly view: TreeView<Row>;
  private readonly changed = new EventEmitter<undefined>();
  private roots: Row[] = [];
  private drawn = '';

  constructor(context: ExtensionContext, id: string) {
    this.view = window.createTreeView<Row>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getTreeItem: (row) => row,
        getChildren: (row) => (row ? row.children?.() : this.roots),
      },
    });
    context.subscriptions.push(this.changed, this.view);
  }

  /** The tree stays as the user left it while what it is made from is the same. */
  show(content: unknown, rows: () => Row[]): void {
    const state = JSON.stringify(content);
    if (state === this.drawn) return;
    [this.drawn, this.roots] = [state, rows()];
    this.changed.fire(undefined);
  }
}
