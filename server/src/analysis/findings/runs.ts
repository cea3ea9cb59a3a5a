// How runs began and ended.

import { groupBy, largest } from '../../base/lists';
import { APISERVER } from '../../components/apiserver/component';
import { ETCD } from '../../components/etcd/component';
import { Harm, type Trouble } from '../../components/failures/terms';
import { KUBELET } from '../../components/kubelet/component';
import { isOrHosts, UNKNOWN } from '../../components/registry';
import { CONTAINERD, CRI_DOCKERD, CRI_O, DOCKER } from '../../components/runtimes/component';
import { type Component, Phase } from '../../components/terms';
import type { Analysis } from '../analysis';
import { type Course, isOfCluster } from '../episodes/course';
import type { Run } from '../runs/run';
import { listeningAddressOf, portOf } from '../runs/summary';
import { behind, type Finding, MAX_FINDINGS, momentsOf, Rank } from './finding';

const FIRST_QUIET_MINOR = 31;
const SYNC_PATIENCE_MS = 60_000;
/** A run that lasts this long after others died has got past what killed them. */
const RECOVERED_MS = 30_000;
const BRIEF_LIFE_MS = 360_000;
const LEAST_STOPS = 3;

function downTroubles(component: Component): Trouble[] {
  if (isOrHosts(component, APISERVER)) return ['apiserverDown', 'processDown'];
  if (component === ETCD) return ['etcdDown', 'processDown'];
  if (component === KUBELET) return ['kubeletDown', 'processDown'];
  if ([CONTAINERD, DOCKER, CRI_O, CRI_DOCKERD].includes(component)) return ['runtimeDown', 'processDown'];
  return [component.role === 'tool' ? 'toolFails' : 'processDown'];
}

/** The later run of the same process that got past its start. */
function recoveryOf({ runs }: Analysis, dead: Run): Run | undefined {
  const lives = runs.ofProcess(dead.process);
  const hasComeUp = (run: Run): boolean =>
    run.crash < 0 &&
    ((run.hasStart && run.phaseOf(Phase.Running) !== undefined) || run.end - run.start > RECOVERED_MS || !run.hasStart);
  return dead.component.role === 'tool' ? undefined : lives.slice(lives.indexOf(dead) + 1).find(hasComeUp);
}

/** When it served again. A log that lacks the start does not show how long it was away. */
function backAt(run: Run, next: Run | undefined): number {
  if (!next) return Infinity;
  return next.hasStart
    ? (next.phaseOf(Phase.Running)?.start ?? next.end)
    : Math.min(next.start, run.end + RECOVERED_MS);
}

function deathFinding(analysis: Analysis, course: Course, deaths: Run[]): Finding {
  const { incident } = analysis;
  const [run, last] = [deaths[0], deaths[deaths.length - 1]];
  const { reason } = incident.failureOf(run.crash);
  const recovery = recoveryOf(analysis, last);
  const isFinal =
    reason !== undefined &&
    reason.harm >= Harm.Plain &&
    reason.form !== 'connection' &&
    (!reason.trouble || reason.form === 'story');
  const isMinor = run.component.role === 'workload' && course.showsCluster;
  const isTeething =
    recovery !== undefined &&
    (run.hasFailedToStart || isMinor) &&
    (reason?.isEarly ?? true) &&
    course.isSettling([run.start, last.end], run);
  const severity = isTeething ? 'info' : isMinor ? 'warning' : 'error';
  const hasLostElection = incident.ruleOf(run.crash).effect === 'electionLost';
  return {
    ...behind(
      incident,
      deaths.map(({ crash }) => crash),
    ),
    code: run.hasFailedToStart ? 'startup-failed' : 'process-crashed',
    topic: { kind: 'deaths', runs: deaths },
    about: run.component.name,
    severity,
    isOngoing: !recovery,
    rank: severity !== 'error' ? undefined : recovery || hasLostElection ? Rank.LeaseLost : Rank.Death,
    weight: deaths.length + (run.servesApi || run.component === ETCD ? 1e6 : 0) + (isFinal ? 1e5 : 0),
    troubles: [...downTroubles(run.component), ...(reason?.trouble ? [reason.trouble] : [])],
    intervals: [
      [run.hasTime ? (run.hasFailedToStart ? run.start : run.end - 1000) : -Infinity, backAt(last, recovery)],
    ],
    // A tool quotes lines from another clock.
    moments:
      run.component.role === 'tool' || !run.hasTime
        ? [[-Infinity, Infinity]]
        : momentsOf(
            incident,
            deaths.map(({ crash }) => crash),
            RECOVERED_MS,
          ),
    isFinal,
  };
}

/** A few lines just before a start are those of a script that launches it. */
function isRestart(before: Run, run: Run): boolean {
  const hasLived = before.hasStart || run.start - before.start > 5000;
  return run.hasStart && hasLived && before.ending === 'open' && run.start >= before.end;
}

/** A process that is killed has no last words: only its next start shows it. */
function restartFindings({ incident, runs }: Analysis, course: Course): Finding[] {
  const gaps = runs.lives.flatMap((lives) => {
    const own = lives.flatMap((run, i) =>
      i > 0 && isRestart(lives[i - 1], run) ? [{ run, since: lives[i - 1].end }] : [],
    );
    const { component } = lives[0];
    // Only these two always log their shutdown.
    const isSure = component === APISERVER || component === ETCD;
    const isTeething = !isSure && own.every(({ run }) => run.start - lives[0].start < 120_000) && own.length < 4;
    return component === UNKNOWN || (!isSure && own.length < 2) || isTeething ? [] : own;
  });
  return groupBy(gaps, ({ run }) => run.component.name).map((own): Finding => {
    const starts = own.map(({ run }) => run.first).sort((a, b) => a - b);
    const { component } = own[0].run;
    const isLoop = own.length > 2 * new Set(own.map(({ run }) => run.process)).size;
    return {
      ...behind(incident, starts),
      code: 'process-restarted',
      topic: { kind: 'restarts', runs: own.map(({ run }) => run) },
      about: component.name,
      severity: isLoop ? 'error' : 'warning',
      isOngoing: isLoop && course.isOngoing(starts),
      troubles: isLoop ? downTroubles(component) : [...downTroubles(component).slice(0, -1), 'killed'],
      intervals: own.map(({ run, since }) => [since, run.start + 5000]),
    };
  });
}

/** A failing liveness probe stops a server in good order, again and again. */
function stopLoopFindings({ incident, runs }: Analysis, course: Course): Finding[] {
  return runs.lives.flatMap((lives): Finding[] => {
    const brief = lives.filter(
      (run) => run.hasStart && run.ending === 'shutdown' && run.end - run.start < BRIEF_LIFE_MS,
    );
    const { component, servesApi } = lives[0];
    if (brief.length < LEAST_STOPS || !(servesApi || component === ETCD)) return [];
    const stops = brief.map((run) => run.phaseOf(Phase.Shutdown)?.first ?? run.last);
    return [
      {
        ...behind(incident, stops),
        code: 'process-restarted',
        topic: { kind: 'stops', runs: brief },
        about: component.name,
        severity: 'warning',
        isOngoing: course.horizon - brief[brief.length - 1].end < BRIEF_LIFE_MS,
        troubles: [...downTroubles(component).slice(0, -1), 'killed'],
        intervals: brief.map((run, i) => [incident.records.time[stops[i]], backAt(run, lives[lives.indexOf(run) + 1])]),
      },
    ];
  });
}

/** An orderly shutdown is told only if something came of it. */
function downtimeFindings({ incident, runs }: Analysis): Finding[] {
  return runs.lives.flatMap((lives) =>
    lives.slice(0, MAX_FINDINGS).flatMap((run, i): Finding[] => {
      const shutdown = run.ending === 'shutdown' && isOfCluster(run) ? run.phaseOf(Phase.Shutdown) : undefined;
      const next = lives.at(i + 1);
      if (!shutdown) return [];
      return [
        {
          ...behind(incident, [shutdown.first]),
          code: 'process-stopped',
          topic: { kind: 'downtime', run, next },
          about: run.component.name,
          severity: 'info',
          isOngoing: !next,
          troubles: downTroubles(run.component).slice(0, -1),
          intervals: [[shutdown.start, backAt(run, next)]],
          isFinal: true,
        },
      ];
    }),
  );
}

/** A server whose log just ends, and whose port refuses connections from then on, has died without a word. */
export function vanishedFindings({ incident, runs }: Analysis, others: readonly Finding[]): Finding[] {
  const refusals = others
    .flatMap(({ topic }) => (topic.kind === 'episodes' ? topic.episodes : []))
    .filter(
      ({ failure, level, records }) =>
        failure.peer?.trouble && failure.reason?.id === 'refused' && level !== 'info' && records.length > 2,
    );
  const servers = runs.lives
    .map((lives) => lives[lives.length - 1])
    .map((run) => ({ run, address: listeningAddressOf(incident, run) }));
  return refusals.flatMap(({ failure: { address }, interval: [start] }, i): Finding[] => {
    const owners = servers.filter((own) => own.address !== undefined && portOf(own.address) === portOf(address));
    const run = owners.length === 1 ? owners[0].run : undefined;
    const isFirst = refusals.findIndex(({ failure }) => failure.address === address) === i;
    if (run?.ending !== 'open' || run.end > start || !isFirst) return [];
    return [
      {
        ...behind(incident, [run.last]),
        code: 'process-stopped',
        topic: { kind: 'vanished', run, address },
        about: run.component.name,
        severity: 'warning',
        isOngoing: true,
        troubles: [...downTroubles(run.component).slice(0, -1), 'killed'],
        intervals: [[start, Infinity]],
      },
    ];
  });
}

function unsyncedFindings({ incident, runs }: Analysis): Finding[] {
  return runs.all.flatMap((run): Finding[] => {
    const stuck = [...run.waits.values()].filter(
      (record) => run.end - incident.records.time[record] > SYNC_PATIENCE_MS,
    );
    if (stuck.length === 0 || run.hasFailedToStart) return [];
    return [
      {
        ...behind(incident, stuck),
        code: 'cache-not-synced',
        topic: { kind: 'unsynced', run },
        severity: 'warning',
        isOngoing: run.ending === 'open',
        troubles: ['cacheStuck'],
        intervals: [[incident.records.time[stuck[0]], run.end]],
      },
    ];
  });
}

function hasTracesOff(run: Run): boolean {
  return run.servesApi && run.minor >= FIRST_QUIET_MINOR && !run.isVerbose && !run.hasTraces && !run.hasFailedToStart;
}

export function runFindings(analysis: Analysis, course: Course): Finding[] {
  const { incident, runs, leases } = analysis;
  // A crash loop is one finding, and so is a lost election with its lost lease.
  const losers = new Set(leases.flatMap(({ losses }) => losses.map((record) => runs.of(record))));
  const crashed = runs.all.filter(
    (run) => run.crash >= 0 && !(incident.ruleOf(run.crash).effect === 'electionLost' && losers.has(run)),
  );
  const keyOf = ({ component, crash, hasFailedToStart }: Run): string => {
    const { reason, detail } = incident.failureOf(crash);
    return `${component.name} ${reason ? `${reason.id} ${detail}` : `${hasFailedToStart} ${incident.records.site[crash]}`}`;
  };
  const quiet = runs.all.filter(hasTracesOff);
  return [
    ...largest(groupBy(crashed, keyOf), MAX_FINDINGS, (own) => Number(isOfCluster(own[0])) * 1e6 + own.length).map(
      (group) => deathFinding(analysis, course, group),
    ),
    ...restartFindings(analysis, course),
    ...stopLoopFindings(analysis, course),
    ...downtimeFindings(analysis),
    ...unsyncedFindings(analysis),
    ...quiet.slice(0, 1).map((run): Finding => ({
      ...behind(
        incident,
        quiet.map(({ first }) => first),
      ),
      code: 'traces-off',
      topic: { kind: 'tracesOff', run },
      severity: 'info',
      rank: Rank.InfoStall,
      weight: 0,
    })),
  ];
}
