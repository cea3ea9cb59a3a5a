// Commands that gave up, and processes that died, were killed or were stopped.

import type { Run } from '../../analysis/runs/run';
import { listeningAddressOf, portOf } from '../../analysis/runs/summary';
import { type Interval, recordsDuring } from '../../analysis/spells';
import { workloadOf } from '../../analysis/state';
import { groupBy } from '../../base/lists';
import { APISERVER } from '../../components/apiserver/component';
import { ETCD } from '../../components/etcd/component';
import { Harm, isStory, type Trouble } from '../../components/failures/terms';
import { KUBELET } from '../../components/kubelet/component';
import { isOrHosts, UNKNOWN } from '../../components/registry';
import { CONTAINERD, CRI_DOCKERD, CRI_O, DOCKER } from '../../components/runtimes/component';
import { type Component, Phase } from '../../components/terms';
import type { Incident } from '../../incident/incident';
import { LAST_START, TABLE_COMMANDS } from '../../input/sections';
import { Kind } from '../../records/records';
import { type Course, isOfCluster } from '../course';
import { endOf } from '../ends';
import { behind, Breadth, breadthOf, type End, lastTimeOf, lengthMsOf, type Outcome, startOf } from '../outcome';

const SYNC_PATIENCE_MS = 60_000;
/** A run that lasts this long after others died has got past what killed them. */
const RECOVERED_MS = 30_000;
const BRIEF_LIFE_MS = 360_000;
const LEAST_STOPS = 3;

/** The troubles that other processes can have while this component is down. */
function lossOf(component: Component): Trouble[] {
  if (isOrHosts(component, APISERVER)) return ['apiserverDown'];
  if (component === ETCD) return ['etcdDown'];
  if (component === KUBELET) return ['kubeletDown'];
  return [CONTAINERD, DOCKER, CRI_O, CRI_DOCKERD].includes(component) ? ['runtimeDown'] : [];
}

function ofRuns(incident: Incident, run: Run, records: number[]): Omit<Outcome, 'code' | 'topic' | 'harm' | 'end'> {
  const { name } = run.component;
  const address = listeningAddressOf(incident, run);
  return {
    ...behind(incident, records),
    about: name,
    breadth: breadthOf(run.component),
    // Docker's units are named without the d of its programs.
    names: [name, name.replace(/dockerd$/, 'docker'), ...(address ? [address] : [])],
  };
}

/** What shows that a process that died runs again. */
function recoveryOf(course: Course, dead: Run): End | undefined {
  const lives = course.analysis.runs.ofProcess(dead.process);
  const hasComeUp = (run: Run): boolean =>
    run.crash < 0 && (!run.hasStart || run.phaseOf(Phase.Running) !== undefined || run.end - run.start > RECOVERED_MS);
  const next = lives.slice(lives.indexOf(dead) + 1).find(hasComeUp);
  const pod = course.podOf(dead.process);
  if (dead.component.role === 'tool' || pod?.status === 'waiting') return undefined;
  if (next) return { by: 'restart', record: next.phaseOf(Phase.Running)?.first ?? next.first };
  return pod?.status === 'running' || pod?.status === 'completed' ? { by: 'state', record: pod.record } : undefined;
}

/** When it served again. A log that lacks the start does not show how long it was away. */
function backAt(run: Run, next: Run | undefined): number {
  if (!next) return run.end;
  return next.hasStart
    ? (next.phaseOf(Phase.Running)?.start ?? next.end)
    : Math.min(next.start, run.end + RECOVERED_MS);
}

function deathOutcome(course: Course, deaths: Run[]): Outcome {
  const { incident, runs } = course.analysis;
  const [run, last] = [deaths[0], deaths[deaths.length - 1]];
  const { reason, values, action } = incident.failureOf(run.crash);
  const end = recoveryOf(course, last);
  const isCommand = run.component.role === 'tool';
  const isMinor = run.component.role === 'workload' && course.showsCluster;
  const isWaiting = reason
    ? reason.harm < Harm.Plain ||
      (reason.form === 'connection' && reason.isEarly) ||
      (reason.trouble && (isCommand || !isStory(reason)))
    : isCommand || action;

  const facts = ofRuns(
    incident,
    run,
    deaths.map(({ crash }) => crash),
  );
  const died = incident.records.time[run.crash];
  return {
    ...facts,
    names: isCommand ? values : facts.names,
    code: run.hasFailedToStart ? 'startup-failed' : 'process-crashed',
    topic: { kind: 'deaths', runs: deaths },
    harm: isMinor ? Harm.Plain : Harm.Grave,
    spells: run.hasTime
      ? [[died, Math.max(died, backAt(last, end?.by === 'restart' ? runs.of(end.record ?? 0) : undefined))]]
      : [],
    end,
    // Pods crash until what they need is there, and are started again. That is how they are meant to wait.
    attempts: isMinor && end ? deaths.length : undefined,
    isEarly: end !== undefined && (run.hasFailedToStart || isMinor) && (reason?.isEarly ?? true),
    troubles: [
      ...lossOf(run.component),
      isCommand ? 'commandFails' : 'processDown',
      ...(reason?.trouble ? [reason.trouble] : []),
    ],
    // Last words that do not point to something else are the reason, known or not.
    isExplained: !isWaiting && incident.ruleOf(run.crash).effect !== 'electionLost',
  };
}

function deathOutcomes(course: Course): Outcome[] {
  const { incident, runs, leases } = course.analysis;
  // A crash loop is one outcome, and so is a lost election with its lost lease.
  const losers = new Set(leases.flatMap(({ losses }) => losses.map((record) => runs.of(record))));
  const hasDied = (run: Run): boolean => {
    if (run.crash < 0 || (incident.ruleOf(run.crash).effect === 'electionLost' && losers.has(run))) return false;
    if (TABLE_COMMANDS.has(incident.streamOf(run.crash).stream.section)) return false;
    // A script's "Error:" is no death if its container ran on, or ended well.
    const pod = incident.records.kind[run.crash] === Kind.Dump ? course.podOf(run.process) : undefined;
    return !(pod?.status === 'completed' || (pod?.status === 'running' && pod.restarts === 0));
  };
  const keyOf = ({ component, crash, hasFailedToStart, process, end }: Run): string => {
    const { reason, values } = incident.failureOf(crash);
    const how = reason ? `${reason.id} ${values[0]}` : `${hasFailedToStart} ${incident.records.site[crash]}`;
    return `${component.name} ${component.role === 'workload' && workloadOf(process.pod ?? '')} ${course.bootAt(end)} ${how}`;
  };
  return groupBy(runs.all.filter(hasDied), keyOf).map((deaths) => deathOutcome(course, deaths));
}

/** A tool's start is recognised by a line among this many of its first. */
const FIRST_LINES = 30;

/** A start whose log just ends was interrupted, or still hangs. */
function unfinishedOutcomes({ analysis: { incident, runs }, state }: Course): Outcome[] {
  const isBegun = (run: Run): boolean =>
    run.component.role === 'tool' &&
    (incident.streamOf(run.first).stream.section === LAST_START ||
      Array.from({ length: Math.min(FIRST_LINES, run.last - run.first + 1) }).some(
        (_, i) => incident.ruleOf(run.first + i).effect === 'begins',
      ));
  const last = runs.all.findLast(isBegun);
  if (!last || last.crash >= 0 || last.finish >= 0) return [];
  // If a node is Ready, an unfinished start matters only if the tool was still failing to reach a peer.
  const isTrying = recordsDuring(incident, [last.end - RECOVERED_MS, last.end + 1]).some(
    (record) => incident.processOf(record) === last.process && incident.failureOf(record).peer !== undefined,
  );
  if (state.nodes.some(({ isReady }) => isReady) && !isTrying) return [];
  const said = recordsDuring(incident, [last.end - 1000, last.end + 1]).findLast(
    (record) => incident.processOf(record) === last.process && incident.messageOf(record).trim() !== '',
  );
  return [
    {
      ...ofRuns(incident, last, [said ?? last.last]),
      code: 'startup-failed',
      topic: { kind: 'unfinished', run: last },
      harm: Harm.Plain,
      end: undefined,
      troubles: ['commandFails', 'awaitsControlPlane'],
    },
  ];
}

/** A process that is killed has no last words: only its next start shows it. */
function restartOutcomes(course: Course): Outcome[] {
  const { incident, runs } = course.analysis;
  const wasKilled = (before: Run, run: Run): boolean => {
    // A few lines just before a start are those of a script that launches it.
    const hasLived = before.hasStart || run.start - before.start > 5000;
    const isReboot = course.bootAt(before.end) !== course.bootAt(run.start);
    return run.hasStart && hasLived && before.ending === 'open' && run.start >= before.end && !isReboot;
  };
  const gaps = runs.lives.flatMap((lives) => {
    const own = lives.flatMap((run, i) =>
      i > 0 && wasKilled(lives[i - 1], run) ? [{ run, before: lives[i - 1] }] : [],
    );
    const { component } = lives[0];
    // Only these two always log their shutdown.
    const isSure = component === APISERVER || component === ETCD;
    const isTeething =
      own.length < 2 || (own.length < 4 && own.every(({ run }) => run.start - lives[0].start < 120_000));
    return component === UNKNOWN || (!isSure && isTeething) ? [] : own;
  });
  return groupBy(gaps, ({ run }) => `${run.component.name} ${course.bootAt(run.start)}`).map((own): Outcome => {
    const starts = own.map(({ run }) => run.first).sort((a, b) => a - b);
    const [{ run }] = own;
    const isLoop = own.length > 2 * new Set(own.map((each) => each.run.process)).size;
    const facts = ofRuns(incident, run, starts);
    return {
      ...facts,
      code: 'process-restarted',
      topic: { kind: 'restarts', runs: own.map((each) => each.run) },
      harm: isLoop ? Harm.Grave : Harm.Plain,
      spells: own
        .map(({ run: next, before }): Interval => [before.end, backAt(before, next)])
        .sort((a, b) => a[0] - b[0]),
      end: isLoop ? endOf(course, { records: starts }) : { by: 'restart', record: starts.at(-1) },
      names: [...facts.names, ...own.flatMap((each) => listeningAddressOf(incident, each.run) ?? [])],
      troubles: [...lossOf(run.component), isLoop ? 'processDown' : 'killed'],
    };
  });
}

/** A failing liveness probe stops a server in good order, again and again. One orderly stop matters only for what it causes. */
function stopOutcomes(course: Course): Outcome[] {
  const { incident, runs } = course.analysis;
  const stopOf = (run: Run): number => run.phaseOf(Phase.Shutdown)?.first ?? run.last;
  return runs.lives
    .filter(([first]) => isOfCluster(first) && first.hasTime)
    .flatMap((lives): Outcome[] => {
      const nexts = new Map(lives.map((run, i) => [run, lives.at(i + 1)]));
      const spellOf = (run: Run): Interval => [incident.records.time[stopOf(run)], backAt(run, nexts.get(run))];
      const stopped = lives.filter(({ ending }) => ending === 'shutdown');
      const brief = stopped.filter((run) => run.hasStart && run.end - run.start < BRIEF_LIFE_MS);
      const [{ component, servesApi, process }] = lives;
      if (brief.length >= LEAST_STOPS && (servesApi || component === ETCD))
        return [
          {
            ...ofRuns(incident, brief[0], brief.map(stopOf)),
            code: 'process-restarted',
            topic: { kind: 'stops', runs: brief },
            harm: Harm.Plain,
            spells: brief.map(spellOf),
            end: course.endOf(process) - brief[brief.length - 1].end < BRIEF_LIFE_MS ? undefined : { by: 'silence' },
            troubles: [...lossOf(component), 'killed'],
          },
        ];
      return stopped.map((run) => ({
        ...ofRuns(incident, run, [stopOf(run)]),
        code: 'process-stopped',
        topic: { kind: 'downtime', run, next: nexts.get(run) },
        harm: Harm.None,
        spells: [spellOf(run)],
        end: nexts.get(run) && { by: 'restart', record: nexts.get(run)?.first },
        troubles: lossOf(component),
        isExplained: true,
      }));
    });
}

/** A server whose log just ends, and whose port refuses connections from then on, has died without a word. */
export function vanishedOutcomes({ analysis: { incident, runs } }: Course, logged: readonly Outcome[]): Outcome[] {
  const refusals = logged.filter(
    ({ topic, count, spells }) =>
      topic.kind === 'logged' &&
      topic.failure.peer?.trouble &&
      topic.failure.reason?.id === 'refused' &&
      count > 2 &&
      spells.length > 0,
  );
  const servers = runs.lives
    .map((lives) => lives[lives.length - 1])
    .map((run) => ({ run, port: portOf(listeningAddressOf(incident, run) ?? '') }));
  return groupBy(servers, ({ port }) => port).flatMap(([{ run, port }, rival]): Outcome[] => {
    const addressOf = ({ record }: Outcome): string => incident.failureOf(record).address;
    const witness = refusals.find(
      (own) => portOf(addressOf(own)) === port && startOf(own) >= run.end && lengthMsOf(own) > 2000,
    );
    if (!port || rival || !witness || run.ending !== 'open') return [];
    return [
      {
        ...ofRuns(incident, run, [run.last]),
        code: 'process-stopped',
        topic: { kind: 'vanished', run, address: addressOf(witness) },
        harm: Harm.Plain,
        spells: [[startOf(witness), lastTimeOf(witness)]],
        end: undefined,
        troubles: [...lossOf(run.component), 'killed'],
      },
    ];
  });
}

function unsyncedOutcomes(course: Course): Outcome[] {
  const { incident, runs } = course.analysis;
  return runs.all.flatMap((run): Outcome[] => {
    const stuck = [...run.waits.values()].filter(
      (record) => run.end - incident.records.time[record] > SYNC_PATIENCE_MS,
    );
    if (stuck.length === 0 || run.hasFailedToStart) return [];
    const isLatest = run.ending === 'open' && runs.ofProcess(run.process).at(-1) === run;
    return [
      {
        ...behind(incident, stuck),
        code: 'cache-not-synced',
        topic: { kind: 'unsynced', run },
        breadth: Breadth.Workload,
        harm: Harm.Plain,
        spells: [[incident.records.time[stuck[0]], run.end]],
        end: isLatest ? undefined : { by: 'stop', record: run.last },
        troubles: ['cacheStuck'],
      },
    ];
  });
}

export function runOutcomes(course: Course): Outcome[] {
  return [deathOutcomes, unfinishedOutcomes, restartOutcomes, stopOutcomes, unsyncedOutcomes].flatMap((find) =>
    find(course),
  );
}
