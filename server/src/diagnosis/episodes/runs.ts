// Processes that were killed, were stopped or got stuck, and left no last words.

import { type Interval, recordsDuring } from '../../analysis/repeats';
import type { Run } from '../../analysis/runs/run';
import { listeningAddressOf, portOf } from '../../analysis/runs/summary';
import { groupBy, lastOf } from '../../base/lists';
import { APISERVER, ETCD, UNKNOWN } from '../../components/registry';
import { Phase } from '../../components/terms';
import type { Incident } from '../../incident/incident';
import { Harm, shows } from '../../knowledge/rule';
import { isNamedAfter, mayShareNode } from '../causes';
import { type Course, isOfCluster } from '../course';
import { endOf } from '../ends';
import { Breadth, type Episode, lastTimeOf, lengthMsOf, newEpisode, startOf } from '../episode';
import { lossOf } from './losses';
import { backAt, namesOfRun, newRunEpisode } from './run-facts';

const SYNC_PATIENCE_MS = 60_000;
const BRIEF_LIFE_MS = 360_000;
const MIN_STOPS = 3;
/** systemd says that it will stop a unit before the unit's last lines. */
const HOST_LEAD_MS = 5000;
const MAX_GAPS_READ = 10;
/** The apiserver gives open requests a minute. A shutdown that takes half of that has waited for something. */
const SLOW_SHUTDOWN_MS = 30_000;
/** One host's address, and no wildcard or loopback. */
const REMOTE_ADDRESS = /^(?!127\.|0\.)[\d.]+:|^\[(?!::1?\])/;

/** The line in which systemd or the kernel says how a run ended. */
function endingByHost(incident: Incident, before: Run, next: Run): number | undefined {
  return recordsDuring(incident, [before.end - HOST_LEAD_MS, next.start], (record) => {
    const { reason, values } = incident.failureOf(record);
    return (
      (shows(reason, 'unitFails') || shows(reason, 'outOfMemory')) &&
      isNamedAfter(before.component.name, values.at(0)) &&
      mayShareNode(before.process, incident.processOf(record))
    );
  }).at(0);
}

/** A process that is killed has no last words: only its next start shows it. */
function restartEpisodes(course: Course): Episode[] {
  const { incident, runs } = course.analysis;
  const wasKilled = (before: Run, run: Run): boolean => {
    // A few lines just before a start are those of a script that launches it.
    const hasLived = before.hasStart || run.start - before.start > 5000;
    const isReboot = course.bootAt(before.end) !== course.bootAt(run.start);
    return run.hasStart && hasLived && before.ending === 'open' && run.start >= before.end && !isReboot;
  };
  const gaps = runs.lives.flatMap((lives) => {
    const kills = lives.flatMap((run, i) =>
      i > 0 && wasKilled(lives[i - 1], run) ? [{ run, before: lives[i - 1] }] : [],
    );
    const { component } = lives[0];
    // Only these two always log their shutdown.
    const isSure = component === APISERVER || component === ETCD;
    // An installer restarts the others a few times as it sets them up.
    const isSetUp =
      kills.length < 2 || (kills.length < 4 && kills.every(({ run }) => run.start - lives[0].start < 120_000));
    return component === UNKNOWN || (!isSure && isSetUp) ? [] : kills;
  });
  return groupBy(gaps, ({ run }) => `${run.component.name} ${course.bootAt(run.start)}`).map((kills): Episode => {
    const starts = kills.map(({ run }) => run.first).sort((a, b) => a - b);
    const [{ run }] = kills;
    const isLoop = kills.length > 2 * new Set(kills.map((each) => each.run.process)).size;
    const endings = kills.slice(0, MAX_GAPS_READ).map((kill) => endingByHost(incident, kill.before, kill.run));
    const downtimes = kills.map((kill): Interval => [kill.before.end, backAt(kill.before, kill.run)]);
    return newRunEpisode(incident, 'restarts', run, starts, {
      witness: endings.find((record) => record !== undefined),
      harm: isLoop ? Harm.Critical : Harm.Major,
      intervals: downtimes.sort((a, b) => a[0] - b[0]),
      end: isLoop ? endOf(course, { records: starts }) : { by: 'restart', record: starts.at(-1) },
      names: [...namesOfRun(incident, run), ...kills.flatMap((kill) => listeningAddressOf(incident, kill.run) ?? [])],
      conditions: [...lossOf(run.component.name), isLoop ? 'processDown' : 'killed'],
    });
  });
}

/** A failing liveness probe stops a server in good order, again and again. One orderly stop matters only for what it causes. */
function stopEpisodes(course: Course): Episode[] {
  const { incident, runs } = course.analysis;
  const stopOf = (run: Run): number => run.phaseOf(Phase.Shutdown)?.first ?? run.last;
  return runs.lives.flatMap((lives) => {
    const [{ component, servesApi, process, hasTime }] = lives;
    if (!isOfCluster({ component }) || !hasTime) return [];
    const nexts = new Map(lives.map((run, i) => [run, lives.at(i + 1)]));
    const intervalOf = (run: Run): Interval => [incident.records.time[stopOf(run)], backAt(run, nexts.get(run))];
    const stopped = lives.filter(({ ending }) => ending === 'shutdown');
    const brief = stopped.filter((run) => run.hasStart && run.end - run.start < BRIEF_LIFE_MS);
    if (brief.length >= MIN_STOPS && (servesApi || component === ETCD))
      return newRunEpisode(incident, 'stops', brief[0], brief.map(stopOf), {
        // Runs that each served may have been stopped on purpose.
        harm: brief.every((run) => run.phaseOf(Phase.Running)) ? Harm.None : Harm.Major,
        intervals: brief.map(intervalOf),
        end: course.endOf(process) - lastOf(brief).end < BRIEF_LIFE_MS ? undefined : { by: 'silence' },
        conditions: [...lossOf(component.name), 'killed', 'processDown'],
      });
    return stopped.map((run) =>
      newRunEpisode(incident, 'downtime', run, [stopOf(run)], {
        harm: Harm.None,
        intervals: [intervalOf(run)],
        end: nexts.get(run) && { by: 'restart', record: nexts.get(run)?.first },
        conditions: lossOf(component.name),
        isExplained: true,
      }),
    );
  });
}

/** A server whose log just ends, and whose port refuses connections from then on, has died without a word. */
export function vanishedEpisodes({ analysis: { incident, runs } }: Course, logged: readonly Episode[]): Episode[] {
  const refusals = logged.filter(
    ({ observation, count }) =>
      observation?.failure.peer?.harm && observation.failure.reason?.connection === 'refused' && count > 2,
  );
  const servers = runs.lives.map(lastOf).map((run) => ({ run, listening: listeningAddressOf(incident, run) ?? '' }));
  return groupBy(servers, ({ listening }) => portOf(listening)).flatMap(([{ run, listening }, rival]) => {
    const port = portOf(listening);
    const isAimedAtIt = ({ record }: Episode): boolean => {
      const { address } = incident.failureOf(record);
      const isOtherHost = address !== listening && [address, listening].every((one) => REMOTE_ADDRESS.test(one));
      return portOf(address) === port && !isOtherHost;
    };
    const witness = refusals.find(
      (refusal) => isAimedAtIt(refusal) && startOf(refusal) >= run.end && lengthMsOf(refusal) > 2000,
    );
    if (!port || rival || !witness || run.ending !== 'open') return [];
    return newRunEpisode(incident, 'vanished', run, [run.last], {
      witness: witness.record,
      intervals: [[startOf(witness), lastTimeOf(witness)]],
      conditions: [...lossOf(run.component.name), 'killed'],
    });
  });
}

function slowShutdownEpisodes({ analysis: { incident, runs } }: Course): Episode[] {
  return runs.all.flatMap((run) => {
    const stop = run.servesApi && run.crash < 0 ? run.phaseOf(Phase.Shutdown) : undefined;
    // Before it stops listening, it may wait on purpose for --shutdown-delay-duration.
    const waitsFrom = stop?.milestones.find((record) => shows(incident.ruleOf(record), 'drains'));
    if (waitsFrom === undefined || run.end - incident.records.time[waitsFrom] < SLOW_SHUTDOWN_MS) return [];
    return newRunEpisode(incident, 'slowShutdown', run, [waitsFrom, run.last], {
      key: `slow shutdown ${run.component.name}`,
      witness: stop?.milestones.find((record) => shows(incident.ruleOf(record), 'leavesWatchesOpen')),
      breadth: Breadth.Call,
      count: 1,
      intervals: [[incident.records.time[waitsFrom], run.end]],
      end: { by: 'success', record: run.last },
    });
  });
}

function unsyncedEpisodes({ analysis: { incident, runs } }: Course): Episode[] {
  const { time } = incident.records;
  return runs.all.flatMap((run) => {
    const stuck = [...run.waits.values()].filter((record) => run.end - time[record] > SYNC_PATIENCE_MS);
    if (stuck.length === 0 || run.hasFailedToStart) return [];
    const isLatest = run.ending === 'open' && runs.ofProcess(run.process).at(-1) === run;
    return newEpisode(incident, 'unsynced', stuck, {
      breadth: Breadth.Workload,
      intervals: [[time[stuck[0]], run.end]],
      end: isLatest ? undefined : { by: 'stop', record: run.last },
      conditions: ['cacheStuck'],
    });
  });
}

export function runEpisodes(course: Course): Episode[] {
  return [restartEpisodes, stopEpisodes, slowShutdownEpisodes, unsyncedEpisodes].flatMap((find) => find(course));
}
