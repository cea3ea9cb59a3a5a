// The processes of an incident by node, with their runs and files.
import type { Analysis } from '../../analysis/analysis';
import type { Run } from '../../analysis/runs/run';
import { bootOf, bringUpOf, endingOf } from '../../analysis/runs/summary';
import { groupBy, shortestTails } from '../../base/lists';
import { capitalized, clip, counted, formatCount } from '../../base/words';
import { UNKNOWN } from '../../components/registry';
import type { Component } from '../../components/terms';
import type { Incident } from '../../incident/incident';
import type { TreeRow } from '../protocol';

const MAX_ROWS = 500;
const ROLES: Component['role'][] = ['control plane', 'node', 'workload', 'host', 'tool'];
const CRASHED = { icon: 'error', severity: 'error' } as const;
const ENDINGS = { open: { icon: 'play' }, shutdown: { icon: 'debug-stop' }, crashed: CRASHED, failed: CRASHED };

function capped<T>(items: readonly T[], noun: string, rowOf: (item: T, i: number) => TreeRow): TreeRow[] {
  const rows = items.slice(0, MAX_ROWS).map(rowOf);
  if (items.length > MAX_ROWS)
    rows.push({ icon: 'file', label: `and ${counted(items.length - MAX_ROWS, `more ${noun}`)}` });
  return rows;
}

function runRow(incident: Incident, run: Run): TreeRow {
  const start = run.hasTime ? `${run.hasStart ? 'Started at' : 'From'} ${incident.clockOf(run.start)}, ` : '';
  return {
    ...ENDINGS[run.ending],
    label: capitalized(`${start}${endingOf(incident, run)}`),
    description: [run.version, bootOf(run), bringUpOf(run)].filter(Boolean).join(', '),
    record: run.crash >= 0 ? run.crash : run.first,
  };
}

function processRow(incident: Incident, runs: Run[]): TreeRow {
  const [{ component, process }] = runs;
  const last = runs[runs.length - 1];
  const deaths = runs.filter(({ crash }) => crash >= 0).length;
  const life =
    runs.length > 1
      ? `${counted(runs.length, 'run')}${deaths > 0 ? `, ${formatCount(deaths)} died` : ''}`
      : endingOf(incident, last);
  const place = process.pod ?? (process.node || component === UNKNOWN ? '' : process.label);
  return {
    ...(last.crash >= 0 ? CRASHED : { icon: 'server-process' }),
    label: component === UNKNOWN ? process.label || 'The process' : clip(component.name, 60),
    description: [last.version, life, place].filter(Boolean).join(' · '),
    record: runs[0].first,
    children: capped(runs, 'run', (run) => runRow(incident, run)),
  };
}

function skippedRows({ skippedFiles: files }: Incident): TreeRow[] {
  const names = shortestTails(files.map(({ name }) => name));
  const children = capped(files, 'file', (file, i) => ({
    icon: 'file',
    label: clip(names[i]),
    description: file.problem,
  }));
  return files.length > 0 ? [{ icon: 'file', label: `${counted(files.length, 'file')} skipped`, children }] : [];
}

export function processesOf({ incident, runs }: Analysis): TreeRow[] {
  const rankOf = ([{ component }]: Run[]): number => ROLES.indexOf(component.role);
  const processes = runs.lives.toSorted((a, b) => rankOf(a) - rankOf(b));
  const byNode = groupBy(processes, ([{ process }]) => process.node).sort(([[a]], [[b]]) =>
    (a.process.node ?? '~').localeCompare(b.process.node ?? '~'),
  );
  const nodes = capped(byNode, 'node', (onNode) => ({
    icon: 'server',
    isOpen: true,
    label: clip(onNode[0][0].process.node ?? 'Node not shown'),
    description: counted(onNode.length, 'process', 'processes'),
    record: onNode[0][0].first,
    children: capped(onNode, 'row', (lives) => processRow(incident, lives)),
  }));
  const hasNoNode = byNode.length === 1 && byNode[0][0][0].process.node === undefined;
  return [...(hasNoNode ? (nodes[0].children ?? []) : nodes), ...skippedRows(incident)];
}
