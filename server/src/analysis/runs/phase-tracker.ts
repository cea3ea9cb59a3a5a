import { APISERVER, phaseName, UNKNOWN } from '../../components/registry';
import { type Component, Phase } from '../../components/terms';
import type { Incident } from '../../incident/incident';
import type { Rule } from '../../knowledge/rule';
import type { Run, RunPhase } from './run';

const MAX_MILESTONES = 50;
/** Bring-up's last landmarks come in no fixed order, and so may follow the start of "Running" by this much. */
const STRAGGLER_MS = 5000;

/** Follows one run, record by record. */
export class PhaseTracker {
  /** The phase that the next record begins, after a landmark that closed the one before. */
  private pending: Phase | undefined;
  private readonly seen = new Set<Rule>();
  private readonly groups = new Set<number>();
  private readonly syncedAt = new Map<number, number>();
  private unnamedWaits = 0;
  private current: RunPhase;

  constructor(
    private readonly incident: Incident,
    readonly run: Run,
  ) {
    // Until a landmark says otherwise, the log begins in the middle of the process's life.
    this.current = this.open(Phase.Running, run.first, run.start);
  }

  /** Whether a message that a process prints as it starts belongs to a new run. */
  isRestartedBy(rule: Rule, component: Component | undefined, time: number): boolean {
    const { run } = this;
    const isOther = component !== undefined && run.component !== UNKNOWN && !this.isOwn(component);
    // k3s and its like run the other components inside the apiserver's process.
    if (isOther && run.component.hosts) return false;
    if (run.component === APISERVER && isOther && run.ending === 'open' && time >= run.end - 1000) return false;
    if (isOther || run.ending !== 'open') return true;
    if (!run.hasStart) return run.hasTraces || run.phases.length > 1 || Math.abs(time - run.start) > STRAGGLER_MS;
    // An export sorted by a coarser clock shuffles the records of one moment.
    if (time < run.end && Math.abs(time - run.start) < STRAGGLER_MS && !this.seen.has(rule)) return false;
    if (rule.effect === 'flag') return run.version !== null && time - run.start > STRAGGLER_MS;
    return this.current.phase > Phase.Start || this.seen.has(rule);
  }

  landmark(record: number, time: number, rule: Rule, component: Component | undefined): void {
    const { run, incident } = this;
    const subject = incident.records.subject[record];
    if (run.component === UNKNOWN && component) run.component = component;
    const isOwn = this.isOwn(component);
    if (isOwn && startsRun(rule)) {
      if (!run.hasStart) this.current.phase = Phase.Start;
      run.hasStart = true;
      this.seen.add(rule);
    }
    if (isOwn && rule.opens !== undefined && phaseName(run.component, rule.opens))
      this.advance(record, time, rule, rule.opens);
    else this.pass(record, time);
    const isMilestone = rule.headline && (rule.isLandmark || rule.effect === 'leaseLost');
    if (isMilestone && this.current.milestones.length < MAX_MILESTONES) this.current.milestones.push(record);

    const { effect } = rule;
    if (effect === 'version' && isOwn) run.version ??= incident.subjectOf(record) || null;
    else if (effect === 'namesDatastore') run.hasSqlStore = true;
    else if (effect === 'standsBy') run.standsByFrom = Math.min(run.standsByFrom, record);
    else if (effect === 'leads') run.leadsFrom = Math.min(run.leadsFrom, record);
    else if (effect === 'finishes') run.finish = record;
    else if (effect === 'verbose') run.saysVerbose = true;
    else if (effect === 'serves' && run.hasStart && time >= run.start) run.servingAfterMs ??= time - run.start;
    else if (effect === 'firstBoot') {
      run.firstBoot = true;
      run.bootstrapRecords.push(record);
    } else if (effect === 'bootstrapped') run.firstBoot ??= false;
    else if ((effect === 'cacheWait' || effect === 'cacheSynced') && subject === 0) this.countUnnamed(record, effect);
    else if (effect === 'cacheWait') {
      const isOver = time <= (this.syncedAt.get(subject) ?? -Infinity);
      if (!isOver && !run.waits.has(subject)) run.waits.set(subject, record);
    } else if (effect === 'cacheSynced') {
      run.waits.delete(subject);
      this.syncedAt.set(subject, time);
    } else if (effect === 'service') run.arrivals.push(record);
    else if (effect === 'apiGroup' && !this.groups.has(subject)) {
      this.groups.add(subject);
      if (this.current.phase === Phase.Running) run.arrivals.push(record);
    }
  }

  pass(record: number, time: number): void {
    const { run } = this;
    if (this.pending !== undefined) this.current = this.open(this.pending, record, this.current.end);
    run.last = this.current.last = record;
    if (time > run.end) run.end = time;
    if (time > this.current.end) this.current.end = time;
  }

  /** A run whose last record closes its bring-up has still come up. */
  get mustFinish(): boolean {
    return this.pending === Phase.Running;
  }

  finish(): void {
    if (this.mustFinish) this.open(Phase.Running, this.run.last, this.run.end);
  }

  /** From 1.33 many waits have no name, so only their number shows that one is still open. */
  private countUnnamed(record: number, effect: 'cacheWait' | 'cacheSynced'): void {
    const { waits } = this.run;
    if (effect === 'cacheWait' && ++this.unnamedWaits > 0) waits.set(-this.unnamedWaits, record);
    if (effect === 'cacheSynced' && this.unnamedWaits-- > 0) waits.delete(-this.unnamedWaits - 1);
  }

  private isOwn(component: Component | undefined): boolean {
    return !component || component === this.run.component || component === this.run.component.hosts?.[0];
  }

  private advance(record: number, time: number, rule: Rule, phase: Phase): void {
    const { run } = this;
    const { phases } = run;
    const isUnplaced = !run.hasStart && phases.length === 1 && this.current.phase === Phase.Running;
    if (isUnplaced && phase < Phase.Running && rule.effect !== 'apiGroup' && !run.hasTraces) {
      this.current.phase = record === run.first ? phase : Phase.Start;
    } else if (rule.then === Phase.Running && this.current.phase === Phase.Running && phases.length > 1) {
      const before = phases[phases.length - 2];
      if (time - this.current.start < STRAGGLER_MS && run.arrivals.length === 0 && before.phase <= phase) {
        phases.pop();
        before.milestones.push(...this.current.milestones);
        this.current = before;
      }
    }
    // Goroutines log a phase's landmarks in any order, so one that comes after the closing one keeps the next phase due.
    const due = phase === this.current.phase && this.pending !== Phase.Running ? this.pending : undefined;
    if (phase > this.current.phase) {
      if (this.pending !== undefined && this.pending < phase) this.pass(record, time);
      this.current.end = Math.max(this.current.start, time);
      this.current = this.open(phase, record, this.current.end);
    } else if (phase === this.current.phase) this.pending = undefined;
    this.pass(record, time);
    if (phase === this.current.phase && rule.then !== undefined && phaseName(run.component, rule.then))
      this.pending = rule.then;
    else this.pending ??= due;
  }

  private open(phase: Phase, first: number, start: number): RunPhase {
    const opened = { phase, first, last: first, start, end: start, milestones: [] };
    this.pending = undefined;
    this.run.phases.push(opened);
    return opened;
  }
}

export function startsRun({ effect }: Rule): boolean {
  return effect === 'flag' || effect === 'starts' || effect === 'version';
}
