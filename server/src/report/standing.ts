// How things stand at the end of the logs, and the few events that led there.

import type { Analysis } from '../analysis/analysis';
import type { Run } from '../analysis/runs/run';
import { processNameOf } from '../analysis/runs/summary';
import type { ClusterState, NodeState } from '../analysis/state';
import { descendingBy, groupBy } from '../base/lists';
import { clip, counted, figure, listed } from '../base/words';
import { ETCD } from '../components/etcd/component';
import { KUBELET } from '../components/kubelet/component';
import { Phase } from '../components/terms';
import type { Course } from '../diagnosis/course';
import type { Diagnosis } from '../diagnosis/diagnosis';
import { type Finding, lastTimeOf, startOf } from '../diagnosis/outcome';
import { Kind } from '../records/records';

const MAX_EVENTS = 8;

export interface StateLine {
  subject: 'command' | 'nodes' | 'control plane' | 'pods' | 'requests';
  isWell: boolean;
  text: string;
  record: number;
}

export interface Turn {
  time: number;
  kind: 'start' | 'stop' | 'fault' | 'recovery';
  text: string;
  record: number;
}

function commandLine({ runs }: Analysis): StateLine[] {
  const run = runs.all.findLast(
    ({ finish, crash, component }) => component.role === 'tool' && Math.max(finish, crash) >= 0,
  );
  if (!run) return [];
  const isWell = run.crash < 0;
  return [
    {
      subject: 'command',
      isWell,
      text: `${run.component.name} ${isWell ? 'start finished' : 'gave up'}`,
      record: Math.max(run.finish, run.crash),
    },
  ];
}

function nodeLine({ nodes }: ClusterState): StateLine[] {
  const down = nodes.filter(({ isReady }) => !isReady);
  const names = (own: readonly NodeState[]): string =>
    listed(
      own.map(({ name }) => clip(name, 50)),
      2,
    );
  const text =
    down.length > 0
      ? `${names(down)} ${down.length > 1 ? 'are' : 'is'} not Ready${nodes.length > 1 ? `, of ${figure(nodes.length)} nodes` : ''}`
      : nodes.length > 1
        ? `${nodes.length > 2 ? `all ${figure(nodes.length)}` : 'both'} nodes are Ready`
        : `the node ${names(nodes)} is Ready`;
  return nodes.length > 0
    ? [{ subject: 'nodes', isWell: down.length === 0, text, record: (down.at(0) ?? nodes[0]).record }]
    : [];
}

function podLine({ pods }: ClusterState, findings: readonly Finding[]): StateLine[] {
  const looping = new Set(
    findings
      .filter(({ end, severity }) => !end && severity !== 'info')
      .flatMap(({ parts }) => parts.flatMap(({ names }) => names)),
  );
  const due = pods.filter(({ status }) => status === 'running' || status === 'waiting');
  // An old table names containers, and not their pods.
  const noun = pods.some(({ status }) => status === 'unknown') ? 'container' : 'pod';
  const down = due.filter(({ status, name }) => status === 'waiting' || looping.has(name));
  const text =
    down.length > 0
      ? `${figure(due.length - down.length)} of ${counted(due.length, noun)} run, but not ${listed(
          down.map(({ name }) => clip(name, 70)),
          2,
        )}`
      : due.length > 1
        ? `${noun === 'pod' ? 'all ' : ''}${counted(due.length, noun)} run`
        : `one ${noun} runs`;
  return due.length > 0
    ? [{ subject: 'pods', isWell: down.length === 0, text, record: (down.at(0) ?? due[0]).record }]
    : [];
}

/** Only a process whose start, end or status is shown has a state. Lines from the middle of a log show none. */
function controlPlaneLine(course: Course, findings: readonly Finding[]): StateLine[] {
  const vanished = new Set(findings.flatMap(({ topic }) => (topic.kind === 'vanished' ? topic.run : [])));
  const stateOf = (run: Run): string => {
    const status = course.podOf(run.process)?.status;
    if (status === 'running' || status === 'waiting') return status === 'running' ? 'up' : 'down';
    if (run.ending === 'crashed' || vanished.has(run)) return 'down';
    if (run.ending === 'shutdown') return 'stopped';
    if (!run.hasStart) return '';
    return run.phaseOf(Phase.Running)
      ? 'up'
      : run.standsByFrom < Infinity && run.leadsFrom === Infinity
        ? 'standing by'
        : 'starting';
  };
  const lasts = course.analysis.runs.lives.map((lives) => lives[lives.length - 1]);
  const runs = lasts.filter((run) => run.component.role === 'control plane' && stateOf(run));
  const down = runs.find((run) => stateOf(run) === 'down');
  const text = groupBy(runs, stateOf)
    .sort(descendingBy(([first]) => stateOf(first) === 'down'))
    .map(
      (own) =>
        `${
          own.length > 4
            ? `${figure(own.length)} control-plane processes`
            : listed(
                own.map((run) => processNameOf(run)),
                4,
              )
        } ${own.length > 1 ? 'are' : 'is'} ${stateOf(own[0])}`,
    )
    .join('; ');
  return runs.length > 0 ? [{ subject: 'control plane', isWell: !down, text, record: (down ?? runs[0]).last }] : [];
}

function requestLine({ incident: { requests, records } }: Analysis): StateLine[] {
  const last = requests.record[requests.length - 1];
  let [answered, failed] = [0, 0];
  for (let row = requests.length - 1; row >= 0 && answered < 100; row--) {
    if (requests.status[row] === 0) continue;
    answered++;
    if (requests.status[row] >= 500 && records.status[requests.record[row]] !== 0) failed++;
  }
  const text = `${failed > 0 ? figure(failed) : 'none'} of the last ${counted(answered, 'request')} got a server error`;
  return answered >= 10 ? [{ subject: 'requests', isWell: failed === 0, text, record: last }] : [];
}

export function stateOf({ course, findings }: Diagnosis): StateLine[] {
  const { analysis, state } = course;
  return [
    commandLine(analysis),
    nodeLine(state),
    controlPlaneLine(course, findings),
    podLine(state, findings),
    requestLine(analysis),
  ].flat();
}

/** Starts and stops of the servers, and when the weightiest roots began and ended. `briefs` are by finding. */
export function turnsOf({ course, findings }: Diagnosis, briefs: readonly string[]): Turn[] {
  const { incident, runs } = course.analysis;
  const { time, kind } = incident.records;
  const faults = findings.flatMap((finding, i): Turn[] => {
    const { cause, severity, spells, end, record, records } = finding;
    if (cause || severity === 'info' || spells.length === 0) return [];
    const fault: Turn = { time: startOf(finding), kind: 'fault', text: briefs[i], record };
    const at = end?.record !== undefined && kind[end.record] !== Kind.State ? time[end.record] : lastTimeOf(finding);
    if (!end || at - fault.time < 1000) return [fault];
    return [
      fault,
      {
        time: at,
        kind: 'recovery',
        text: `${end.by === 'silence' && finding.topic.kind === 'logged' ? 'last logged' : 'ended'}: ${briefs[i]}`,
        record: end.record ?? records[records.length - 1],
      },
    ];
  });
  const lives = runs.all
    .filter(
      (run) =>
        run.hasTime &&
        (run.servesApi || run.component === ETCD || run.component === KUBELET || run.component.role === 'tool') &&
        course.isOnOurClock(run.process),
    )
    .flatMap((run): Turn[] => {
      const [name, stop] = [processNameOf(run), run.phaseOf(Phase.Shutdown)];
      return [
        ...(run.hasStart
          ? [{ time: run.start, kind: 'start' as const, text: `${name} started`, record: run.first }]
          : []),
        ...(run.finish >= 0
          ? [{ time: time[run.finish], kind: 'start' as const, text: `${name} start finished`, record: run.finish }]
          : []),
        ...(stop ? [{ time: stop.start, kind: 'stop' as const, text: `${name} was stopped`, record: stop.first }] : []),
      ];
    });
  const kept = faults.slice(0, Math.max(MAX_EVENTS - 3, MAX_EVENTS - lives.length));
  return [...lives.slice(kept.length - MAX_EVENTS), ...kept].sort((a, b) => a.time - b.time);
}
