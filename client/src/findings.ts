// The tree of findings, ranked by impact, with each root's consequences under it.
import { commands, ThemeIcon, type ExtensionContext } from 'vscode';
import type { FindingItem, Summary } from '../../server/src/lsp/protocol';
import type { CurrentLog } from './current';
import type { Server } from './server';
import { Row, severityIcon, Tree } from './tree';

/** A boolean. */
const IN_SIGHT = 'findingsInSight';

/** The lines of one text, of which only the first has an icon. */
function textRows(lines: string[], icon: string, record: number): Row[] {
  return lines.map((line, i) =>
    Object.assign(new Row(line, new ThemeIcon(i === 0 ? icon : 'blank'), record), { tooltip: lines.join(' ') }),
  );
}

function findingRow(server: Server, current: CurrentLog, item: FindingItem, all: FindingItem[]): Row {
  const consequences = all.filter(({ causedBy }) => causedBy === item.id);
  const { id, name, label, lines, message, severity, record, code, check, hasLeads } = item;
  const row = new Row(label, severityIcon(severity), record);
  // By its id the tree keeps a row open or closed, and two findings can share a name.
  const twins = all.filter((own) => own.name === name && own.id < id).length;
  Object.assign(row, {
    description: code,
    tooltip: message,
    contextValue: 'finding',
    query: `finding:${id}`,
    id: `${name} ${twins}`,
  });
  if (lines.length + check.length + consequences.length === 0 && !hasLeads) return row;
  const leadRows = async (): Promise<Row[]> =>
    (await server.ask('leads', { uri: current.uri, finding: id - 1 })).map(
      (lead) => new Row(lead.label, new ThemeIcon('arrow-small-right'), lead.record),
    );
  return row.holding(
    () => [
      ...textRows(lines, 'note', record),
      ...textRows(check, 'lightbulb', record),
      ...consequences.map((own) => findingRow(server, current, own, all)),
      ...(hasLeads ? [new Row('Its records', new ThemeIcon('list-flat')).holding(leadRows)] : []),
    ],
    id === 1 || (item.causedBy !== null && consequences.length > 0),
  );
}

const TURN_ICONS = { start: 'play', stop: 'debug-stop', fault: 'flame', recovery: 'check' };

/** The faults, then the state at the end and the way there. Remarks wait in a row of their own. */
function rowsOf(server: Server, current: CurrentLog, { findings, state, timeline }: Summary): Row[] {
  const roots = findings.filter(({ causedBy }) => causedBy === null);
  const rowsWhere = (isRemark: boolean): Row[] =>
    roots
      .filter(({ severity }) => (severity === 'info') === isRemark)
      .map((root) => findingRow(server, current, root, findings));
  const group = (label: string, icon: string, rows: Row[], isOpen: boolean): Row[] =>
    rows.length > 0
      ? [
          Object.assign(
            new Row(label, new ThemeIcon(icon)).holding(() => rows, isOpen),
            { id: label },
          ),
        ]
      : [];
  const stateRows = state.map(
    ({ label, record, isWell }) => new Row(label, isWell ? new ThemeIcon('pass') : severityIcon('error'), record),
  );
  const turns = timeline.map(
    ({ label, record, kind, time }) => new Row(`${time} ${label}`, new ThemeIcon(TURN_ICONS[kind]), record),
  );
  return [
    ...rowsWhere(false),
    ...group('At the end', 'pulse', stateRows, true),
    ...group('Timeline', 'history', turns.length > 1 ? turns : [], false),
    ...group('Remarks', 'info', rowsWhere(true), false),
  ];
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
      tree.show([summary?.findings, summary?.state, summary?.timeline], () =>
        summary ? rowsOf(server, current, summary) : [],
      );
      const isTold = summary?.leading === 1 && summary.verdict.startsWith(summary.findings[0].message.slice(0, 20));
      // With no message and no row, the editor shows the manifest's welcome.
      tree.view.message = typeof shown?.summary === 'string' ? shown.summary : isTold ? undefined : summary?.verdict;
      tree.view.description = summary?.name;
    }),
  );
}
