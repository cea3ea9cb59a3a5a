import { TooLargeError } from '../../base/errors';
import { addTo, groupBy, rowsWith, sortedTogether } from '../../base/lists';
import { firstWhere } from '../../base/search';
import { DAY_MS } from '../../base/time';
import { formatCount } from '../../base/words';
import { APISERVER, componentOfSite, KUBELET, UNKNOWN } from '../../components/registry';
import type { Component } from '../../components/terms';
import type { Incident } from '../../incident/incident';
import type { IncidentStream, Process } from '../../incident/process';
import { printerOf } from '../../knowledge/messages';
import { Harm, type Rule } from '../../knowledge/rule';
import { Format, Kind, Severity } from '../../records/records';
import { auditedEndOf, beginsNextCommand, followCommand, isOfCommand, isPlainOutput } from './commands';
import { PhaseTracker, startsRun } from './phase-tracker';
import { Run } from './run';

const MAX_RUNS = 200_000;
/** Summer time sets a clock back by an hour. A record from further before its run's start is of another log, joined to this one. */
const FURTHEST_BACK_MS = 3_900_000;
/** With more records than this still open to change, following them all again is the simpler way. */
const MAX_UNSETTLED = 1000;

/** A process that has logged its death and is heard from this much later has started again. */
const EXITING_MS = 5000;

/** Whether the rule's message says nothing of how far a run has come. */
function isOrdinary({ isLandmark, fatal, effect }: Rule): boolean {
  return !isLandmark && !fatal && effect !== 'leaseLost' && effect !== 'namesDatastore';
}

/** The component that a record gives away. Several print a bare "Version:", each from its own file. */
function componentOf(incident: Incident, record: number, rule: Rule): Component | undefined {
  if (incident.processOf(record).component !== UNKNOWN) return rule.owner;
  if (rule.effect !== 'version' || rule.owner) return rule.isLandmark ? printerOf(rule) : undefined;
  const named = componentOfSite(incident.sites.bytesOf(incident.records.site[record]));
  return named ?? (incident.subjectOf(record).startsWith('v1.') ? APISERVER : undefined);
}

/** Covers every column that runs are built from, to tell whether records that were read again came out the same. */
function fingerprintOf({ records }: Incident, from: number, to: number): string {
  const { time, stream, kind, severity, rule, subject, site } = records;
  return [time, stream, kind, severity, rule, subject, site].map((all) => all.subarray(from, to)).join();
}

/** No bring-up is silent for a day. */
function isOfOtherLog(run: Run, time: number): boolean {
  if (time >= run.start - FURTHEST_BACK_MS && time <= run.end + DAY_MS) return false;
  return run.hasTime && (time < run.start || (run.servesApi && run.hasStart && run.servingAfterMs === null));
}

/** The lives of all processes in a log. */
export class Runs {
  /** In the order of their first records. */
  readonly all: Run[] = [];
  /** The runs of each process. Where only the banners in a file tell its programs apart, each program has a list. */
  lives: readonly Run[][] = [];
  private readonly byWriter: (Run[] | undefined)[] = [];
  private readonly byProcess = new Map<Process, Run[]>();

  /** By rule: the messages that are warnings or errors, or known to mean trouble, less the known noise. */
  readonly problems: number[][] = [];
  /** The messages that say that something works. */
  readonly successes: number[] = [];
  /** By writer. */
  private readonly trackers: (PhaseTracker | undefined)[] = [];
  private readonly latestWriters = new Map<Process, number>();
  private followed = 0;
  /** The followed records that an append reads again. Undefined if the runs cannot be taken further. */
  private unsettled: { from: number; fingerprint: string } | undefined;

  /** Only floating streams ask for `latestWriters`, which is costly to keep where many streams take turns. */
  private readonly hasFloating: boolean;

  constructor(private readonly incident: Incident) {
    this.hasFloating = incident.streams.some(({ isFloating }) => isFloating);
  }

  /** Whether the records that were read again since the last update came out the same. If not, the runs must be built anew. */
  get canResume(): boolean {
    const { incident, unsettled, followed } = this;
    return (
      unsettled !== undefined &&
      incident.records.length >= followed &&
      unsettled.fingerprint === fingerprintOf(incident, unsettled.from, followed)
    );
  }

  update(): void {
    const { incident } = this;
    this.follow();
    this.followed = incident.records.length;
    const from = incident.settledRecords;
    const isOpen = this.followed - from <= MAX_UNSETTLED && !this.trackers.some((tracker) => tracker?.mustFinish);
    this.unsettled = isOpen ? { from, fingerprint: fingerprintOf(incident, from, this.followed) } : undefined;
    for (const tracker of this.trackers) tracker?.finish();
    this.lives = [...this.byProcess.values()].flatMap((runs) => groupBy(runs, (run) => run.component));
    for (const run of this.all.filter((run) => run.component.role === 'tool' && run.crash < 0 && run.finish < 0))
      run.finish = auditedEndOf(incident, run, rowsWith(incident.records.kind, [Kind.State], 0, this.followed)) ?? -1;
    for (const peers of groupBy(this.all, (run) => run.component.name)) {
      const hasPeers = new Set(peers.map((run) => run.process)).size > 1;
      for (const run of peers) run.hasPeers = hasPeers;
    }
  }

  /** The runs of a process, in order. */
  ofProcess(process: Process): readonly Run[] {
    return this.byProcess.get(process) ?? [];
  }

  /** The problem messages whose rule has one of these effects, in order. */
  problemsWith(...effects: Rule['effect'][]): number[] {
    const rules = this.incident.knowledge.messages.all;
    return sortedTogether(this.problems.filter((_, rule) => effects.includes(rules[rule].effect)));
  }

  /** An audit event belongs to the run of its apiserver that started last before it. */
  of(record: number): Run | undefined {
    const { process, writer, stream } = this.incident.streamOf(record);
    const runs = stream.format === Format.Audit ? this.ofProcess(process) : (this.byWriter[writer] ?? []);
    return runs.length === 1 ? runs[0] : runs[Math.max(0, firstWhere(runs.length, (i) => runs[i].first > record) - 1)];
  }

  private follow(): void {
    const { streams, records } = this.incident;
    const { time, stream, kind, severity, rule, length } = records;
    const areOfCommands = streams.map(isOfCommand);
    let [current, tracker]: [number, PhaseTracker | undefined] = [-1, undefined];
    for (let record = this.followed; record < length; record++) {
      if (kind[record] === Kind.Audit) continue;
      if (kind[record] >= Kind.State) {
        this.noteProblem(record);
        continue;
      }
      if (stream[record] !== current) tracker = this.trackerOf(streams[(current = stream[record])]);
      const isPlain =
        !areOfCommands[current] &&
        severity[record] !== Severity.Fatal &&
        (rule[record] === 0 || isOrdinary(this.incident.ruleOf(record)));
      if (tracker !== undefined && isPlain && tracker.run.crash < 0 && !isOfOtherLog(tracker.run, time[record])) {
        tracker.pass(record, time[record]);
        if (rule[record] !== 0 || severity[record] !== Severity.Info) this.noteProblem(record);
      } else tracker = this.notable(record, tracker);
      tracker.run.kinds |= 1 << kind[record];
      tracker.run.size++;
    }
  }

  private trackerOf({ process, writer, isFloating }: IncidentStream): PhaseTracker | undefined {
    const latest = isFloating ? this.latestWriters.get(process) : undefined;
    const tracker = this.trackers[latest ?? writer];
    if (!isFloating && this.hasFloating) this.latestWriters.set(process, writer);
    else if (isFloating && tracker && this.byWriter[writer]?.at(-1) !== tracker.run)
      (this.byWriter[writer] ??= []).push(tracker.run);
    return tracker;
  }

  private notable(record: number, current: PhaseTracker | undefined): PhaseTracker {
    const { incident } = this;
    const { time, severity, kind } = incident.records;
    const rule = incident.ruleOf(record);
    const component = componentOf(incident, record, rule);
    // A container's log holds one life, so a script's `error:` that is followed by another was no death.
    const isSurvivor =
      current?.run.process.container !== undefined && current.run.diesAtOnce && kind[record] === Kind.Dump;
    if (isSurvivor) current.run.crash = -1;
    const isNew =
      current !== undefined &&
      (isOfOtherLog(current.run, time[record]) ||
        (startsRun(rule) && current.isRestartedBy(rule, component, time[record])) ||
        beginsNextCommand(incident, current.run, record) ||
        this.followsDeath(current.run, record));
    if (isNew) current.finish();
    const tracker = current && !isNew ? current : this.begin(record);
    const { run } = tracker;
    tracker.landmark(record, time[record], rule, component);
    if (incident.records.format[record] === Format.Tool) followCommand(incident, run, record);
    // A tool quotes the last words of the programs that it runs.
    const isQuoted = kind[record] === Kind.Dump && run.component.role === 'tool';
    // crictl shares the kubelet's code and so passes for one, but only crictl exits through logrus.
    const isOfCrictl = run.component === KUBELET && incident.records.format[record] === Format.Logrus;
    // A leader that is stopping gives up its lease, and logs that as it does a loss.
    const stepsDown = rule.effect === 'electionLost' && run.ending === 'shutdown';
    const isDeath = ((severity[record] === Severity.Fatal && !isQuoted && !isOfCrictl) || rule.fatal) && !stepsDown;
    if (isDeath && run.crash < 0 && !isSurvivor) {
      run.crash = record;
      const isOrderly = !/^(?:panic|fatal error|SIG)/.test(incident.messageOf(record));
      run.diesAtOnce =
        isOrderly && ((record === run.first && kind[record] === Kind.Dump) || isPlainOutput(incident, run));
      run.gaveUp = isOrderly && isOfCommand(incident.streamOf(record));
    }
    this.noteProblem(record);
    return tracker;
  }

  /** A program that is given bad flags prints one line for each start. */
  private followsDeath(run: Run, record: number): boolean {
    if (run.crash < 0) return false;
    const { time, kind } = this.incident.records;
    return time[record] - time[run.crash] > EXITING_MS || (kind[record] === Kind.Dump && run.diesAtOnce);
  }

  private noteProblem(record: number): void {
    const { severity, kind } = this.incident.records;
    const id = this.incident.ruleIdOf(record);
    const { harm, resolves } = this.incident.knowledge.messages.all[id];
    if (resolves.length > 0) this.successes.push(record);
    const isUnknown =
      id === 0 && severity[record] !== Severity.Info && (kind[record] === Kind.Message || kind[record] >= Kind.State);
    if (isUnknown || harm > Harm.None) (this.problems[id] ??= []).push(record);
  }

  private begin(record: number): PhaseTracker {
    const { process, writer, stream } = this.incident.streamOf(record);
    if (this.all.length === MAX_RUNS)
      throw new TooLargeError(
        this.incident.sourceOf(record).name,
        `its processes start more than the limit of ${formatCount(MAX_RUNS)} times; split it`,
      );
    const run = new Run(this.all.length, process, record, this.incident.records.time[record]);
    run.hasTime = stream.hasTime;
    this.all.push(run);
    (this.byWriter[writer] ??= []).push(run);
    addTo(this.byProcess, process, run);

    return (this.trackers[writer] = new PhaseTracker(this.incident, run));
  }
}
