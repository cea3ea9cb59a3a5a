import { firstWhere } from '../../input/search';
import { Kind, Severity } from '../../klog/records';
import type { Component, Topic } from '../knowledge/terms';

import { groupBy } from '../lists';
import { Role } from '../log/columns';
import type { Log } from '../log/log';
import { Follower, startsRun } from './follower';
import { Run } from './run';

const MAX_RUNS = 20_000;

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

/** The lives of all processes in a log. */
export class Runs {
  /** In the order of their first records. */
  readonly all: Run[] = [];
  private readonly byProcess: (Run[] | undefined)[] = [];
  private readonly apiservers: Run[];

  /** The records above info or with a message class, noted in passing. */
  readonly flagged: number[] = [];
  private readonly followers: (Follower | undefined)[] = [];

  constructor(private readonly log: Log) {
    this.follow();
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
    for (let record = 0; record < length; record++) {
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
    const { time, process, severity } = log.records;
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
    if (topic.class || severity[record] !== Severity.Info) this.flagged.push(record);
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
    for (const run of this.all.filter(({ component }) => component === 'unknown')) {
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
