// Processes that died with last words, and commands that gave up or never finished.

import { recordsDuring } from '../../analysis/repeats';
import type { Run } from '../../analysis/runs/run';
import type { Runs } from '../../analysis/runs/runs';
import { workloadOf } from '../../analysis/state';
import { groupBy, lastOf } from '../../base/lists';
import { Phase } from '../../components/terms';
import type { Incident } from '../../incident/incident';
import { LAST_START, TABLE_COMMANDS } from '../../input/sections';
import { FAILURE_WORDS } from '../../knowledge/failure';
import { Harm, namesFault, saysWhy } from '../../knowledge/rule';
import { Format, Kind, Severity } from '../../records/records';
import { type Course, ORDINARY_LINES, podNameOf } from '../course';
import type { End, Episode } from '../episode';
import { lossOf } from './losses';
import { backAt, newRunEpisode, RECOVERED_MS } from './run-facts';

/** All of its life is seen, and it was over before any work began. */
function diedAtOnce(runs: Runs, run: Run): boolean {
  const isWhole = run.hasStart || run !== runs.ofProcess(run.process)[0];
  return isWhole && run.hasTime && run.end - run.start < 1000 && !run.phaseOf(Phase.Controllers);
}

function hasComeUp(runs: Runs, run: Run, dead: Run): boolean {
  if (run.crash >= 0) return false;
  if (run.end - run.start > RECOVERED_MS) return true;
  if (run.phaseOf(Phase.Controllers) && diedAtOnce(runs, dead)) return true;
  if (run.hasStart) return run.phaseOf(Phase.Running) !== undefined;
  // Without its start, a few lines may be those that every attempt logs before it dies.
  return !run.hasTime || run.size >= ORDINARY_LINES || runs.successes.some((record) => runs.of(record) === run);
}

/** What shows that a process that died runs again. */
function recoveryOf(course: Course, dead: Run): End | undefined {
  const { runs } = course.analysis;
  if (dead.component.role === 'tool') {
    const again = runs.all.find(({ component, finish }) => component === dead.component && finish > dead.crash);
    return again && { by: 'success', record: again.finish };
  }
  const lives = runs.ofProcess(dead.process);

  const next = lives.slice(lives.indexOf(dead) + 1).find((run) => hasComeUp(runs, run, dead));
  const pod = course.podOf(dead.process);
  if (pod?.status === 'waiting') return undefined;
  if (next) return { by: 'restart', record: next.phaseOf(Phase.Running)?.first ?? next.first };
  return pod?.status === 'running' || pod?.status === 'completed' ? { by: 'state', record: pod.record } : undefined;
}

/** The last record that passes a test, among those up to `ms` before a time. */
function lastBefore(incident: Incident, at: number, ms: number, fits: (record: number) => boolean): number | undefined {
  return recordsDuring(incident, [at - ms, at + 1], fits).at(-1);
}

/** With `--v=5` kubeadm's last words name only its phase, and the reason is in what it logged just before. */
function reasonBefore(incident: Incident, { crash, component }: Run): number | undefined {
  if (/: |:$/.test(incident.messageOf(crash).split('\n', 1)[0])) return undefined;
  const hasReason = (record: number): boolean =>
    record < crash && incident.processOf(record).component === component && saysWhy(incident.failureOf(record).reason);
  return lastBefore(incident, incident.records.time[crash], RECOVERED_MS, hasReason);
}

function deathEpisode(course: Course, deaths: Run[]): Episode {
  const { incident, runs } = course.analysis;
  const [run, last] = [deaths[0], lastOf(deaths)];
  const { reason, values, action } = incident.failureOf(run.crash);
  const isCommand = run.component.role === 'tool';
  // One replica's restart does not end another's death.
  const latest = groupBy(deaths, ({ process }) => process).map(lastOf);
  const end = latest.every((dead) => recoveryOf(course, dead)) ? recoveryOf(course, last) : undefined;
  const isMinor = run.component.role === 'workload' && course.showsCluster;
  const isWaiting = reason
    ? !saysWhy(reason) ||
      (reason.connection && reason.transient) ||
      (reason.conditions.length > 0 && (isCommand || !namesFault(reason)))
    : isCommand || action;
  const crashes = deaths.map(({ crash }) => crash);
  const died = incident.records.time[run.crash];
  const back = backAt(last, end?.by === 'restart' ? runs.of(end.record ?? 0) : undefined);
  return newRunEpisode(incident, 'deaths', run, crashes, {
    ...(isCommand && { names: values }),
    witness: isCommand && !reason ? reasonBefore(incident, run) : undefined,
    code: run.hasFailedToStart ? 'startup-failed' : 'process-crashed',
    pods: run.process.pod ? latest.map(({ process }) => podNameOf(process)) : undefined,
    harm: isMinor ? Harm.Major : Harm.Critical,
    intervals: run.hasTime ? [[died, Math.max(died, back)]] : [],
    end,
    // A workload may crash and restart until its dependencies are up, so a few deaths that ended do not count.
    attempts: isMinor && end ? deaths.length : undefined,
    isTransient: end !== undefined && (run.hasFailedToStart || isMinor) && (!reason || reason.transient),
    conditions: [
      ...lossOf(run.component.name),
      isCommand ? 'commandFails' : 'processDown',
      ...(reason?.conditions ?? []),
    ],
    // The fatal line is the reason, known to a rule or not, unless it points to another fault.
    isExplained: !isWaiting && incident.ruleOf(run.crash).effect !== 'electionLost',
  });
}

export function deathEpisodes(course: Course): Episode[] {
  const { incident, runs, leases } = course.analysis;
  // A crash loop is one episode, and so is a lost election with its lost lease.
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
  return groupBy(runs.all.filter(hasDied), keyOf).map((deaths) => deathEpisode(course, deaths));
}

/** A tool's start is recognised by a line among this many of its first. */
const FIRST_LINES = 30;
/** A step that is retried prints a few lines for each attempt. */
const LAST_LINES = 4;

/** The failure among the last lines of a command's plain output. */
function lastFailureOf(incident: Incident, { first, last, process }: Run): number | undefined {
  const { format, severity } = incident.records;
  for (let record = last; record >= Math.max(first, last - LAST_LINES + 1); record--) {
    if (format[record] !== Format.Tool || incident.processOf(record) !== process) continue;
    if (incident.failureOf(record).wording === 'tolerates') continue;
    if (severity[record] >= Severity.Error || FAILURE_WORDS.test(incident.messageOf(record).split('\n', 1)[0]))
      return record;
  }
  return undefined;
}

/** A start whose log just ends was interrupted, or still hangs. Plain output may be a cut paste, so it must end in a failure. */
export function unfinishedEpisodes({ analysis: { incident, runs }, hasReadyNode }: Course): Episode[] {
  const isOwnLog = (run: Run): boolean =>
    incident.streamOf(run.first).stream.section === LAST_START ||
    Array.from({ length: Math.min(FIRST_LINES, run.last - run.first + 1) }).some(
      (_, i) => incident.ruleOf(run.first + i).effect === 'begins',
    );
  const last = runs.all.findLast(
    (run) => run.component.role === 'tool' && (isOwnLog(run) || incident.records.format[run.last] === Format.Tool),
  );
  if (!last || last.crash >= 0 || last.finish >= 0) return [];
  const failure = lastFailureOf(incident, last);
  if (failure === undefined && !isOwnLog(last)) return [];
  const lastOwn = (ms: number, fits: (record: number) => boolean): number | undefined =>
    lastBefore(incident, last.end, ms, (record) => incident.processOf(record) === last.process && fits(record));
  // If a node is Ready, an unfinished start matters only if the tool was still failing to reach a peer.
  const attempt = lastOwn(RECOVERED_MS, (record) => incident.failureOf(record).peer !== undefined);
  if (hasReadyNode && attempt === undefined) return [];
  const record = failure ?? lastOwn(1000, (one) => incident.messageOf(one).trim() !== '') ?? last.last;
  return [
    newRunEpisode(incident, 'unfinished', last, [record], { conditions: ['commandFails', 'awaitsControlPlane'] }),
  ];
}
