// The tree of findings, ranked by impact, with each root's consequences under it.
import { commands, ThemeIcon, type ExtensionContext } from 'vscode';
import type { FindingItem } from '../../server/src/lsp/protocol';
import type { CurrentLog } from './current';
import type { Server } from './server';
import { Row, severityIcon, Tree } from './tree';

/** A boolean. */
const IN_SIGHT = 'findingsInSight';

function findingRow(server: Server, current: CurrentLog, item: FindingItem, all: FindingItem[]): Row {
  const consequences = all.filter(({ causedBy }) => causedBy === item.id);
  const finding = item.id - 1;
  const { message, severity, record, code, detail, check, hasLeads } = item;
  const row = new Row(message, severityIcon(severity), record);
  row.description = code;
  row.tooltip = [message, detail, check && `Check: ${check}`].filter(Boolean).join('\n\n');
  row.contextValue = 'finding';
  row.query = `finding:${item.id}`;
  row.id = `${finding} ${code} ${record}`;
  if (!detail && !check && !hasLeads && consequences.length === 0) return row;
  const leadRows = async (): Promise<Row[]> =>
    (await server.ask('leads', { uri: current.uri, finding })).map(
      (lead) => new Row(lead.label, new ThemeIcon('arrow-small-right'), lead.record),
    );
  return row.holding(
    () => [
      ...(detail ? [new Row(detail, new ThemeIcon('note'), record)] : []),
      ...(check ? [new Row(`Check: ${check}`, new ThemeIcon('lightbulb'), record)] : []),
      ...consequences.map((own) => findingRow(server, current, own, all)),
      ...(hasLeads ? [new Row('Its records', new ThemeIcon('list-flat')).holding(leadRows)] : []),
    ],
    item.id === 1 || (item.causedBy !== null && consequences.length > 0),
  );
}

/** The tree does not exist until a log is seen, so after a reload the editor shows another panel in its place. */
function keepInSight(context: ExtensionContext, current: CurrentLog, { view }: Tree): void {
  let wasInSight = context.workspaceState.get(IN_SIGHT, false);
  context.subscriptions.push(
    view.onDidChangeVisibility(({ visible }) => context.workspaceState.update(IN_SIGHT, visible)),
    current.onChange(async (shown) => {
      if (!shown || !wasInSight) return;
      wasInSight = false;
      await commands.executeCommand('klogLens.findings.focus', { preserveFocus: true });
    }),
  );
}

export function showFindings(context: ExtensionContext, server: Server, current: CurrentLog): void {
  const tree = new Tree(context, 'klogLens.findings');
  keepInSight(context, current, tree);
  context.subscriptions.push(
    current.onChange((shown) => {
      const summary = typeof shown?.summary === 'object' ? shown.summary : undefined;
      const findings = summary?.findings ?? [];
      tree.show(findings, () =>
        findings.filter(({ causedBy }) => causedBy === null).map((root) => findingRow(server, current, root, findings)),
      );
      const isTold = summary?.leading === 1;
      tree.view.message = !shown
        ? 'Open a Kubernetes log to see its findings.'
        : typeof shown.summary === 'string'
          ? shown.summary
          : isTold
            ? undefined
            : shown.summary.verdict;
      tree.view.description = summary?.name;
    }),
  );
}
