// How things stand at the end of the logs. A line that reports a failure names only what fails.
import type { Analysis } from '../analysis/analysis';
import type { Run } from '../analysis/runs/run';
import { processNameOf } from '../analysis/runs/summary';
import type { ClusterState } from '../analysis/state';
import { groupBy } from '../base/lists';
import { clip, counted, formatCount, listed } from '../base/words';
import { MINIKUBE } from '../components/registry';
import { isNotUp } from '../diagnosis/doubts';
import type { Course } from '../diagnosis/course';
import { Breadth, type Finding, isAlarm, podsOf } from '../diagnosis/episode';
import { Harm } from '../knowledge/rule';
import type { ReportedFinding } from './findings';
import { listedProcesses } from './parts/parts';

/** A failed request that is older than this no longer counts against the state at the end. */
const RECENT_MS = 10_000;

export interface StateLine {
  subject: 'command' | 'nodes' | 'control plane' | 'pods' | 'requests';
  isWell: boolean;
  text: string;
  record: number;
}

const SUBJECTS: Partial<Record<Breadth, StateLine['subject']>> = {
  [Breadth.Node]: 'nodes',
  [Breadth.Call]: 'requests',
  [Breadth.Workload]: 'pods',
};

function isOrAre({ length }: readonly unknown[]): string {
  return length > 1 ? 'are' : 'is';
}

function commandLine({ runs }: Analysis): StateLine[] {
  const run = runs.all.findLast(
    ({ finish, crash, component }) => component.role === 'tool' && Math.max(finish, crash) >= 0,
  );
  if (!run) return [];
  const isWell = run.crash < 0;
  const text = `${run.component.name} ${isWell ? `${run.component === MINIKUBE ? 'start ' : ''}finished` : 'gave up'}`;
  return [{ subject: 'command', isWell, text, record: Math.max(run.finish, run.crash) }];
}

function nodeLine({ nodes }: ClusterState): StateLine[] {
  if (nodes.length === 0) return [];
  const down = nodes.filter(({ isReady }) => !isReady);
  const named = down.length > 0 ? down : nodes;
  const line = (text: string): StateLine[] => [
    { subject: 'nodes', isWell: down.length === 0, text, record: named[0].record },
  ];
  const [names, count] = [named.map(({ name }) => clip(name, 50)), formatCount(nodes.length)];
  if (down.length > 0)
    return line(`${listed(names, 2)} ${isOrAre(down)} NotReady${nodes.length > 1 ? `, of ${count} nodes` : ''}`);
  if (nodes.length === 1) return line(`the node ${names[0]} is Ready`);
  return line(`${nodes.length > 2 ? `all ${count}` : 'both'} nodes are Ready`);
}

function podLine({ pods }: ClusterState, findings: readonly Finding[]): StateLine[] {
  const looping = new Set(findings.filter(({ end, severity }) => !end && severity !== 'info').flatMap(podsOf));
  const due = pods.filter(
    ({ status, name }) => /running|waiting/.test(status) || (status === 'failed' && looping.has(name)),
  );
  // An old table names containers, and not their pods.
  const noun = pods.some(({ status }) => status === 'unknown') ? 'container' : 'pod';
  const down = due.filter(({ status, name }) => status === 'waiting' || looping.has(name));
  const text =
    down.length > 0
      ? `${formatCount(down.length)} of ${counted(due.length, noun)} ${isOrAre(down)} not running or not ready`
      : due.length > 1
        ? `${noun === 'pod' ? 'all ' : ''}${counted(due.length, noun)} run`
        : `one ${noun} runs`;
  // A dump may list only some namespaces, and then those that run say nothing of the pods that fail.
  return due.length > 0 && (down.length > 0 || looping.size === 0)
    ? [{ subject: 'pods', isWell: down.length === 0, text, record: (down.at(0) ?? due[0]).record }]
    : [];
}

/** Only a process whose start, end or status is shown has a state. Lines from the middle of a log show none. */
function controlPlaneLine(course: Course, findings: readonly Finding[], isFailing: boolean): StateLine[] {
  const vanished = new Set(
    findings.flatMap(({ kind, record }) => (kind === 'vanished' ? [course.analysis.runs.of(record)] : [])),
  );
  const failing = new Set(findings.flatMap(({ end, harm, processes }) => (end || harm < Harm.Major ? [] : processes)));
  const stateOf = (run: Run): string => {
    const status = course.podOf(run.process)?.status;
    if (status === 'running' || status === 'waiting') return status === 'running' ? 'up' : 'down';
    if (run.ending === 'crashed' || vanished.has(run)) return 'down';
    if (run.ending === 'shutdown') return 'stopped';
    if (!run.hasStart) return '';
    if (run.hasComeUp) return 'up';
    // A long run whose landmarks are missing may well be up.
    if (run.standsByFrom === Infinity && !failing.has(run.process) && !isNotUp(course, run)) return '';
    // A process that cannot reach the apiserver also waits for its lease, and is no standby.
    return run.standsByFrom < Infinity && run.leadsFrom === Infinity && !failing.has(run.process)
      ? 'standing by'
      : 'starting';
  };
  const lasts = course.analysis.runs.lives.map((lives) => lives[lives.length - 1]);
  const runs = lasts.filter((run) => run.component.role === 'control plane' && stateOf(run));
  return groupBy(runs, stateOf).map((alike) => {
    const state = stateOf(alike[0]);
    const names = alike.map((run) => processNameOf(run));
    const text = `${listedProcesses(names, 4)} ${isOrAre(alike)} ${state}`;
    const isWell = state !== 'down' && !(state === 'starting' && isFailing);
    return { subject: 'control plane', isWell, text, record: alike[0].last };
  });
}

function requestLine({ incident: { requests, records } }: Analysis, findings: readonly Finding[]): StateLine[] {
  const answered: number[] = [];
  for (let row = requests.length - 1; row >= 0 && answered.length < 100; row--)
    if (records.status[requests.record[row]] !== 0) answered.push(requests.record[row]);
  const failing = findings.some((finding) => finding.kind === 'failedCalls' && isAlarm(finding) && !finding.end);
  const hasFailed = (record: number): boolean => records.status[record] >= 500;
  const line = (isWell: boolean, text: string): StateLine[] => [
    { subject: 'requests', isWell, text, record: answered[0] },
  ];
  const failed = answered.filter(hasFailed);
  if (failing && failed.length > 0)
    return line(false, `${formatCount(failed.length)} of the last ${counted(answered.length, 'request')} failed`);
  const since = failed.length > 0 ? answered.indexOf(failed[0]) : answered.length;
  const isSettled = failed.length === 0 || records.time[answered[0]] - records.time[failed[0]] > RECENT_MS;
  return since >= 10 && isSettled ? line(true, `the last ${counted(since, 'request')} had no server error`) : [];
}

/** Where no process, node or pod is down, the fault that goes on is what fails. */
function faultLine({ kind, breadth, headline, record }: ReportedFinding): StateLine {
  const subject = kind === 'webhook' ? 'requests' : (SUBJECTS[breadth] ?? 'control plane');
  return { subject, isWell: false, text: headline, record };
}

/** What fails comes first. */
export function stateOf(course: Course, findings: readonly ReportedFinding[]): StateLine[] {
  const { analysis, state } = course;
  const standing = findings.find((finding) => isAlarm(finding) && !finding.end);
  const lines = [
    commandLine(analysis),
    nodeLine(state),
    controlPlaneLine(course, findings, standing !== undefined),
    podLine(state, findings),
    requestLine(analysis, findings),
  ].flat();
  const failing = lines.filter(({ isWell }) => !isWell);
  const fault = standing && failing.length === 0 && lines.length > 0 ? [faultLine(standing)] : [];
  return [...fault, ...failing, ...lines.filter(({ isWell }) => isWell)];
}
