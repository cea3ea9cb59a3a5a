import { firstWhere } from '../../input/search';
import { Kind, Severity } from '../../klog/records';
import type { Component, Topic } from '../knowledge/terms';
import { TOPICS } from '../knowledge/topics';
import { groupBy } from '../lists';
import { Role } from '../log/columns';
import type { Log } from '../log/log';
import { Follower, startsRun } from './follower';
import { Run } from './run';

const MAX_RUNS = 20_000;
/** With more records than this still open to change, following them all again is the simpler way. */
const MAX_UNSETTLED = 1000;

/** Several components print a bare "Version:", each from its own file. */
function componentOf(log: Log, record: number, topic: Topic): Component | undefined {
  if (topic.effect !== 'version' || topic.component) return topic.component;
  if (log.sites.bytesOf(log.records.site[record]).startsWith('controllermanager.go')) return 'kube-controller-manager';
  return /kubelet/.test(log.streamOf(record))
    ? 'kubelet'
    : log.subjectOf(record).startsWith('v1.')
      ? 'kube-apiserver'
      : undefined;
}

/** All that following reads of a range of records. */
function fingerprintOf({ records }: Log, from: number, to: number): string {
  const { time, process, kind, severity, topic, subject, site } = records;
  return [time, process, kind, severity, topic, subject, site].map((all) => all.subarray(from, to)).join();
}

/** The lives of all processes in a log. */
export class Runs {
  /** In the order of their first records. */
  readonly all: Run[] = [];
  private readonly byProcess: (Run[] | undefined)[] = [];
  private apiservers: Run[] = [];

  /** By topic: the messages that are warnings or errors, or known to mean trouble, less the known noise. */
  readonly problems: number[][] = [];
  private readonly followers: (Follower | undefined)[] = [];
  /** The runs that no landmark has named yet. */
  private guessed: Run[] = [];
  private followed = 0;
  /** The followed records that an append reads again. Undefined if the runs cannot be taken further. */
  private unsettled: { from: number; fingerprint: string } | undefined;

  constructor(private readonly log: Log) {}

  /** Whether the records that were read again since the last update came out the same. If not, it takes new runs. */
  get canResume(): boolean {
    const { log, unsettled, followed } = this;
    return (
      unsettled !== undefined &&
      log.records.length >= followed &&
      unsettled.fingerprint === fingerprintOf(log, unsettled.from, followed)
    );
  }

  update(): void {
    const { log } = this;
    for (const run of this.guessed) run.component = 'unknown';
    this.follow();
    this.followed = log.records.length;
    const from = log.parts[0].scanner.settledRecords;
    const isOpen = !log.origins && this.followed - from <= MAX_UNSETTLED && !this.followers.some((f) => f?.mustFinish);
    this.unsettled = isOpen ? { from, fingerprint: fingerprintOf(log, from, this.followed) } : undefined;
    for (const follower of this.followers) follower?.finish();
    this.nameComponents();
    for (const peers of groupBy(this.all, (run) => run.component)) {
      const hasPeers = new Set(peers.map((run) => log.streamOf(run.first))).size > 1;
      for (const run of peers) run.hasPeers = hasPeers;
    }
    this.apiservers = this.all.filter((run) => run.component === 'kube-apiserver');
  }

  /** An audit event belongs to the apiserver that started last before it. */
  of(record: number): Run | undefined {
    const { kind, process } = this.log.records;
    const runs = (kind[record] === Kind.Audit ? this.apiservers : this.byProcess[process[record]]) ?? [];
    return runs.length === 1 ? runs[0] : runs[Math.max(0, firstWhere(runs.length, (i) => runs[i].first > record) - 1)];
  }

  private follow(): void {
    const { time, process, kind, severity, topic, length } = this.log.records;
    const { followers } = this;
    for (let record = this.followed; record < length; record++) {
      if (kind[record] === Kind.Audit) continue;
      let follower = followers[process[record]];
      if (follower === undefined || topic[record] !== 0 || severity[record] !== Severity.Info)
        follower = this.notable(record);
      else follower.pass(record, time[record]);
      follower.run.kinds |= 1 << kind[record];
    }
  }

  private notable(record: number): Follower {
    const { log, followers } = this;
    const { time, process, severity, kind } = log.records;
    const topic = log.topicOf(record);
    const component = componentOf(log, record, topic);
    let follower = followers[process[record]];
    if (
      !follower ||
      (startsRun(topic) && this.all.length < MAX_RUNS && follower.isRestartedBy(topic, component, time[record]))
    ) {
      follower?.finish();
      follower = followers[process[record]] = this.begin(record);
    }
    follower.landmark(record, time[record], topic, component);
    if (severity[record] === Severity.Fatal && follower.run.crash < 0) follower.run.crash = record;
    const isProblem =
      topic === TOPICS[0]
        ? severity[record] !== Severity.Info && kind[record] === Kind.Message
        : topic.class !== undefined && topic.class !== 'noise';
    if (isProblem) (this.problems[log.records.topic[record]] ??= []).push(record);
    return follower;
  }

  private begin(record: number): Follower {
    const { time, process } = this.log.records;
    const run = new Run(this.all.length, record, time[record]);
    this.all.push(run);
    (this.byProcess[process[record]] ??= []).push(run);
    return new Follower(this.log, run);
  }

  /** A run without landmarks is known by its pod or file name, or by serving requests. */
  private nameComponents(): void {
    const { log } = this;
    const unnamed = new Set<Run | undefined>();
    this.guessed = this.all.filter(({ component }) => component === 'unknown');
    for (const run of this.guessed) {
      const named = /apiserver|controller-manager|scheduler|kubelet\b/.exec(log.streamOf(run.first))?.[0];
      if (named) run.component = named === 'kubelet' ? named : (`kube-${named}` as Component);
      else unnamed.add(run);
    }
    const { evidence } = log;
    for (let row = 0; row < evidence.length && unnamed.size > 0; row++) {
      const run =
        evidence.role[row] === Role.Work || evidence.role[row] === Role.Audit
          ? undefined
          : this.of(evidence.record[row]);
      if (run && unnamed.delete(run)) run.component = 'kube-apiserver';
    }
  }
}
