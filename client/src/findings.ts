// The tree of findings, ranked by impact.
import { ThemeIcon, type ExtensionContext } from 'vscode';
import type { FindingItem } from '../../server/src/lsp/protocol';
import type { CurrentLog } from './current';
import type { Server } from './server';
import { Row, severityIcon, Tree } from './tree';

function findingRow(server: Server, current: CurrentLog, item: FindingItem, finding: number): Row {
  const { message, severity, record, code, detail, check, hasLeads } = item;
  const row = new Row(message, severityIcon(severity), record);
  row.description = code;
  row.tooltip = [message, detail, check && `Check: ${check}`].filter(Boolean).join('\n\n');
  row.id = `${finding} ${code} ${record}`;
  if (!detail && !check && !hasLeads) return row;
  return row.holding(async () => [
    ...(detail ? [new Row(detail, new ThemeIcon('note'), record)] : []),
    ...(check ? [new Row(`Check: ${check}`, new ThemeIcon('lightbulb'), record)] : []),
    ...(hasLeads ? await server.ask('leads', { uri: current.uri, finding }) : []).map(
      (lead) => new Row(lead.label, new ThemeIcon('arrow-small-right'), lead.record),
    ),
  ]);
}

export function showFindings(context: ExtensionContext, server: Server, current: CurrentLog): void {
  const tree = new Tree(context, 'klogLens.findings');
  context.subscriptions.push(
    current.onChange((shown) => {
      const summary = typeof shown?.summary === 'object' ? shown.summary : undefined;
      const findings = summary?.findings ?? [];
      tree.show(findings, () => findings.map((finding, i) => findingRow(server, current, finding, i)));
      const isTold = findings.some(({ message }) => summary?.verdict.startsWith(message));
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
