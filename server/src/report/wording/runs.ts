// How runs began and ended.

import type { Analysis } from '../../analysis/analysis';
import type { Run } from '../../analysis/runs/run';
import { nameOfRun, processNameOf } from '../../analysis/runs/summary';
import { clip, counted, duration, listed, times } from '../../base/words';
import { PULL } from '../../components/failures/actions';
import { Harm, isStory } from '../../components/failures/terms';
import { EXIT_CODE, MINIKUBE } from '../../components/minikube/component';
import { startOf } from '../../diagnosis/outcome';
import type { Incident } from '../../incident/incident';
import { Format } from '../../records/records';
import { endClause } from './course';
import { podCommand } from './logged';
import { adviceOf, gistOf, peerName, quoteOf, whyOf } from './reasons';
import { during, filled, howOften, MAX_LEADS, sentence, type Wording } from './words';

function deathOf({ incident }: Analysis, deaths: readonly Run[]): string {
  const [run] = deaths;
  const isExit = incident.ruleOf(run.crash).effect === 'electionLost';
  const verb =
    run.component.role === 'tool'
      ? run.component === MINIKUBE
        ? 'start failed'
        : 'failed'
      : run.hasFailedToStart
        ? 'failed to start'
        : isExit
          ? 'lost its election and exited'
          : incident.failureOf(run.crash).reason?.id === 'bug' ||
              /^(?:panic|fatal error|SIG)/.test(incident.messageOf(run.crash))
            ? 'crashed'
            : 'exited';
  // An apiserver holds no election, but k3s and its like run the other components beside it.
  const who = `${isExit && run.servesApi ? 'the process of ' : ''}${nameOfRun(run)}`;
  return `${who} ${verb}${deaths.length > 1 ? ` ${times(deaths.length)}` : ''}`;
}

function deathMessage(analysis: Analysis, deaths: readonly Run[]): string {
  const { incident } = analysis;
  const [run] = deaths;
  const failure = incident.failureOf(run.crash);
  const { reason, action } = failure;
  const when = run.hasTime
    ? `${deaths.length > 1 ? ', first' : ''} at ${incident.clockOf(incident.records.time[run.crash])}`
    : '';
  const doing =
    action && (!action.isForPod || action === PULL) && !isStory(reason)
      ? filled(action.says, [clip(failure.object)], false)
      : undefined;
  const why =
    incident.ruleOf(run.crash).effect === 'electionLost'
      ? ''
      : reason?.form === 'connection' && (failure.peer || failure.address)
        ? `: it could not reach ${peerName(failure)}, as ${whyOf(failure, false)}`
        : reason && reason.harm >= Harm.Plain && !(reason.isCommonplace && failure.values.length === 0 && !doing)
          ? `: ${doing ? `it could not ${doing}, as ` : ''}${whyOf(failure, true)}`
          : doing
            ? `: it could not ${doing}`
            : `, with the last words ${gistOf(incident, run.crash)}`;
  const code = EXIT_CODE.exec(incident.messageOf(run.crash))?.[1];
  return sentence(`${deathOf(analysis, deaths)}${when}${code ? ` (${code})` : ''}${why}`);
}

export const deathWords: Wording<'deaths'> = (analysis, finding, { runs: deaths, backOff }) => {
  const { incident } = analysis;
  const [run] = deaths;
  const rule = incident.ruleOf(run.crash);
  const { reason, action, object } = incident.failureOf(run.crash);
  const pod = backOff?.names[0] ?? (run.process.namespace && `${run.process.namespace}/${run.process.pod}`);
  const lived = duration(incident.records.time[run.crash] - run.start);
  const waits = listed([...run.waits.values()].map((record) => incident.subjectOf(record)));
  const facts = [
    run.hasFailedToStart &&
      run.hasStart &&
      `It died after ${lived}, in the phase "${run.nameOf(run.phases[run.phases.length - 1])}".`,
    run.hasFailedToStart && waits && `These caches never synced: ${waits}.`,
    `The line: ${quoteOf(incident, run.crash)}`,
  ];
  return {
    message: deathMessage(analysis, deaths),
    course:
      run.component.role === 'tool'
        ? undefined
        : finding.end
          ? sentence(endClause(analysis, finding))
          : backOff
            ? `Its pod ${clip(backOff.names[0], 80)} is in a crash loop.`
            : 'Nothing shows it running again after that.',
    hit: [backOff?.names[0] ?? processNameOf(run)],
    brief: `${deathOf(analysis, deaths)}${action && object ? `, unable to ${filled(action.says, [clip(object)], false)}` : ''}`,
    detail: facts.filter(Boolean).join(' '),
    nextStep:
      [
        reason && reason.harm >= Harm.Plain ? adviceOf(incident.failureOf(run.crash)) : rule.nextStep,
        pod && `Run: ${podCommand(pod, true)}`,
      ]
        .filter(Boolean)
        .join(' ') || 'Its last lines.',
    marks:
      deaths.length > 1
        ? deaths.slice(0, MAX_LEADS).map((own) => ({ record: own.crash, label: deathMessage(analysis, [own]) }))
        : undefined,
  };
};

export const restartWords: Wording<'restarts'> = ({ incident }, { records }, { runs }) => {
  const names = [...new Set(runs.map((run) => nameOfRun(run)))];
  const who = listed(names, 2);
  return {
    message: `${who} went down with no shutdown or crash logged, and started again ${(names.length > 1 && names.length === runs.length ? during : howOften)(incident, records)}.`,
    brief: names.length > 1 ? `${who} were restarted` : `${who} was restarted ${times(records.length)}`,
    nextStep: "Whether it was killed: the container's last state, its liveness probe, and the kernel's OOM messages.",
  };
};

export const stopWords: Wording<'stops'> = ({ incident }, { records }, { runs }) => ({
  message: `${nameOfRun(runs[0])} was told to shut down ${howOften(incident, records)}, each time within ${duration(runs.reduce((most, { start, end }) => Math.max(most, end - start), 0))} of its start.`,
  brief: `${processNameOf(runs[0])} was stopped ${times(records.length)}`,
  nextStep:
    "The kubelet's log: a failing liveness or startup probe, a manifest that keeps changing, or a cgroup driver that differs from the runtime's.",
});

export const downtimeWords: Wording<'downtime'> = ({ incident }, { record }, { run, next }) => ({
  message: `${nameOfRun(run)} was told to shut down at ${incident.clockOf(incident.records.time[record])}, and ${next?.hasStart ? `started again ${duration(next.start - incident.records.time[record])} later` : next ? 'ran again later' : 'no later start is logged'}.`,
  nextStep: 'Who stopped it: an upgrade, a changed manifest, a failed liveness probe or a reboot.',
});

export const unsyncedWords: Wording<'unsynced'> = ({ incident }, { records }, { run }) => ({
  message: `${counted(records.length, 'cache')} of ${nameOfRun(run)} had not synced after ${duration(run.end - incident.records.time[records[0]])}: ${listed(records.map((record) => incident.subjectOf(record)))}.`,
  brief: `the caches of ${processNameOf(run)} did not sync`,
  nextStep: 'List and watch errors after this line: etcd, RBAC, or a conversion webhook.',
  leads: () => records.map((record) => ({ record, label: incident.subjectOf(record) })),
});

export const tracesOffWords: Wording<'tracesOff'> = ({ incident }, _, { run }) => {
  const hasAudit = incident.streams.some(({ stream }) => stream.format === Format.Audit);
  return {
    message: `${nameOfRun(run)} logs no traces below -v=2, so ${hasAudit ? 'latency comes from the audit log alone' : 'this log says nothing about latency'}.`,
    nextStep: `Start it with -v=2${hasAudit ? ' to see where the time goes' : ', or read this log together with its audit log'}.`,
  };
};

export const leaseWords: Wording<'lease'> = ({ incident, settings, runs }, { record }, { lease }) => {
  const { name, slowestMs, failures, losses } = lease;
  const deadlineMs = settings.renewDeadlineSeconds * 1000;
  const at = incident.clockOf(incident.records.time[record]);
  const short = name.replace(/^kube-system\//, '');
  if (losses.length > 0) {
    const when =
      losses.length > 1
        ? `${times(losses.length)}, first at ${at}`
        : `at ${at}${failures > 0 ? ` after ${counted(failures, 'failed renewal')}` : ''}`;
    return {
      message: `The leader of ${name} lost its lease ${when}${runs.of(record)?.ending === 'crashed' ? ', and exited' : ''}.`,
      brief: `${short} lost its lease${losses.length > 1 ? ` ${times(losses.length)}` : ''}`,
      nextStep: "The apiserver's stalls in the 15 s before.",
    };
  }
  return {
    message:
      failures > 0
        ? `${counted(failures, 'renewal')} of lease ${name} failed, ${failures > 1 ? 'the first ' : ''}at ${at}. Its leader steps down after ${duration(deadlineMs)} without one.`
        : `Renewing lease ${name} took ${duration(slowestMs)}${slowestMs > deadlineMs ? ', more than' : ' of'} the ${duration(deadlineMs)} allowed, at ${at}.`,
    brief: `the lease ${short} was at risk`,
    nextStep: 'Whether its leader restarted at that time.',
  };
};

function ledEtcd(incident: Incident, { phases }: Run): boolean {
  const messages = phases.flatMap(({ milestones }) => milestones.map((record) => incident.messageOf(record)));
  return /raft\.node: (\w+) elected leader \1/.test(
    messages.findLast((message) => message.includes(' elected leader ')) ?? '',
  );
}

export const vanishedWords: Wording<'vanished'> = ({ incident }, { spells }, { run, address }) => ({
  message: `${nameOfRun(run)}${ledEtcd(incident, run) ? ", etcd's leader," : ''} went down without a word by ${incident.clockOf(spells[0][0])}: its log ends, and ${clip(address)} refuses connections from then on.`,
  brief: `${processNameOf(run)} went down`,
  nextStep: "Whether it was killed: the container's last state, and the kernel's OOM messages.",
});

export const unfinishedWords: Wording<'unfinished'> = ({ incident }, { record }, { run }) => ({
  message: `${run.component.name} start did not finish: its log ends after ${duration(run.end - run.start)} without "Done!", on the line ${gistOf(incident, record)}.`,
  brief: `${run.component.name} start did not finish`,
  detail: 'It was interrupted, it still hangs, or it left without its usual last words.',
  nextStep: 'Run: minikube start --alsologtostderr',
});

export const startWords: Wording<'start'> = ({ incident }, finding) => ({
  message: `A start at about ${incident.clockOf(startOf(finding))} left ${counted(finding.count, 'kind')} of error, as is usual.`,
  leads: () => [],
  marks: [],
});
