import { groupBy } from '../../base/lists';
import { firstWhere } from '../../base/search';
import { RULES } from '../../components/rules';
import type { Component, MessageRule } from '../../components/terms';
import { Role } from '../../incident/classify/columns';
import type { Incident } from '../../incident/incident';
import { Kind, Severity } from '../../records/records';
import { PhaseTracker, startsRun } from './phase-tracker';
import { Run } from './run';

const MAX_RUNS = 20_000;
/** With more records than this still open to change, following them all again is the simpler way. */
const MAX_UNSETTLED = 1000;

/** Several components print a bare "Version:", each from its own file. */
function componentOf(incident: Incident, record: number, rule: MessageRule): Component | undefined {
  if (rule.effect !== 'version' || rule.component) return rule.component;
  if (incident.sites.bytesOf(incident.records.site[record]).startsWith('controllermanager.go'))
    return 'kube-controller-manager';
  return /kubelet/.test(incident.streamOf(record))
    ? 'kubelet'
    : incident.subjectOf(record).startsWith('v1.')
      ? 'kube-apiserver'
      : undefined;
}

/** All that following reads of a range of records. */
function fingerprintOf({ records }: Incident, from: number, to: number): string {
  const { time, process, kind, severity, rule, subject, site } = records;
  return [time, process, kind, severity, rule, subject, site].map((all) => all.subarray(from, to)).join();
}

/** The lives of all processes in a log. */
export class Runs {
  /** In the order of their first records. */
  readonly all: Run[] = [];
  private readonly byProcess: (Run[] | undefined)[] = [];
  private apiservers: Run[] = [];

  /** By topic: the messages that are warnings or errors, or known to mean trouble, less the known noise. */
  readonly problems: number[][] = [];
  private readonly trackers: (PhaseTracker | undefined)[] = [];
  /** The runs that no landmark has named yet. */
  private guessed: Run[] = [];
  private followed = 0;
  /** The followed records that an append reads again. Undefined if the runs cannot be taken further. */
  private unsettled: { from: number; fingerprint: string } | undefined;

  constructor(private readonly incident: Incident) {}

  /** Whether the records that were read again since the last update came out the same. If not, it takes new runs. */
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
    for (const run of this.guessed) run.component = 'unknown';
    this.follow();
    this.followed = incident.records.length;
    const from = incident.sources[0].scanner.settledRecords;
    const isOpen =
      !incident.origins && this.followed - from <= MAX_UNSETTLED && !this.trackers.some((f) => f?.mustFinish);
    this.unsettled = isOpen ? { from, fingerprint: fingerprintOf(incident, from, this.followed) } : undefined;
    for (const tracker of this.trackers) tracker?.finish();
    this.nameComponents();
    for (const peers of groupBy(this.all, (run) => run.component)) {
      const hasPeers = new Set(peers.map((run) => incident.streamOf(run.first))).size > 1;
      for (const run of peers) run.hasPeers = hasPeers;
    }
    this.apiservers = this.all.filter((run) => run.component === 'kube-apiserver');
  }

  /** An audit event belongs to the apiserver that started last before it. */
  of(record: number): Run | undefined {
    const { kind, process } = this.incident.records;
    const runs = (kind[record] === Kind.Audit ? this.apiservers : this.byProcess[process[record]]) ?? [];
    return runs.length === 1 ? runs[0] : runs[Math.max(0, firstWhere(runs.length, (i) => runs[i].first > record) - 1)];
  }

  private follow(): void {
    const { time, process, kind, severity, rule, length } = this.incident.records;
    const { trackers } = this;
    for (let record = this.followed; record < length; record++) {
      if (kind[record] === Kind.Audit) continue;
      let tracker = trackers[process[record]];
      if (tracker === undefined || rule[record] !== 0 || severity[record] !== Severity.Info)
        tracker = this.notable(record);
      else tracker.pass(record, time[record]);
      tracker.run.kinds |= 1 << kind[record];
    }
  }

  private notable(record: number): PhaseTracker {
    const { incident, trackers } = this;
    const { time, process, severity, kind } = incident.records;
    const rule = incident.ruleOf(record);
    const component = componentOf(incident, record, rule);
    let tracker = trackers[process[record]];
    if (
      !tracker ||
      (startsRun(rule) && this.all.length < MAX_RUNS && tracker.isRestartedBy(rule, component, time[record]))
    ) {
      tracker?.finish();
      tracker = trackers[process[record]] = this.begin(record);
    }
    tracker.landmark(record, time[record], rule, component);
    if (severity[record] === Severity.Fatal && tracker.run.crash < 0) tracker.run.crash = record;
    const isProblem =
      rule === RULES[0]
        ? severity[record] !== Severity.Info && kind[record] === Kind.Message
        : rule.class !== undefined && rule.class !== 'noise';
    if (isProblem) (this.problems[incident.records.rule[record]] ??= []).push(record);
    return tracker;
  }

  private begin(record: number): PhaseTracker {
    const { time, process } = this.incident.records;
    const run = new Run(this.all.length, record, time[record]);
    this.all.push(run);
    (this.byProcess[process[record]] ??= []).push(run);
    return new PhaseTracker(this.incident, run);
  }

  /** A run without landmarks is known by its pod or file name, or by serving requests. */
  private nameComponents(): void {
    const { incident } = this;
    const unnamed = new Set<Run | undefined>();
    this.guessed = this.all.filter(({ component }) => component === 'unknown');
    for (const run of this.guessed) {
      const named = /apiserver|controller-manager|scheduler|kubelet\b/.exec(incident.streamOf(run.first))?.[0];
      if (named) run.component = named === 'kubelet' ? named : (`kube-${named}` as Component);
      else unnamed.add(run);
    }
    const { evidence } = incident;
    for (let row = 0; row < evidence.length && unnamed.size > 0; row++) {
      const run =
        evidence.role[row] === Role.Work || evidence.role[row] === Role.Audit
          ? undefined
          : this.of(evidence.record[row]);
      if (run && unnamed.delete(run)) run.component = 'kube-apiserver';
    }
  }
}
