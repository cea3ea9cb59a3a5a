// How runs began and ended.

import type { Analysis } from '../../analysis/analysis';
import type { Run } from '../../analysis/runs/run';
import { processNameOf } from '../../analysis/runs/summary';
import { lastOf } from '../../base/lists';
import { clip, counted, duration, joinParts, listed } from '../../base/words';
import { MINIKUBE } from '../../components/registry';
import { type Finding, lastTimeOf, startOf } from '../../diagnosis/episode';
import type { Incident } from '../../incident/incident';
import { namesFault, saysWhy, shows } from '../../knowledge/rule';
import { quoteAt, quoteOf } from '../quote';
import { endingOf, repeated, spanOf, timeOf } from './extent';
import { checkFrom, MAX_LEADS, type PartsOf, podValues } from './parts';
import { LOGS_OF_POD } from './pods';
import { checkOf, meaningOf, peerTemplate, valuesOf } from './rule-words';

const WAS_IT_KILLED = [
  '`kubectl describe pod( -n {namespace}) {pod}`, under "Last State"',
  '`dmesg` and `journalctl` on its machine around {time}, for an OOM kill or a failed probe',
];

function runOf({ runs }: Analysis, { record }: Finding): Run {
  return runs.of(record) as Run;
}

function killCheckOf(incident: Incident, { processes: [{ pod, namespace }], record }: Finding): string | undefined {
  return checkFrom(WAS_IT_KILLED, { pod, namespace, time: timeOf(incident, record).slice(-8) });
}

function verbOf(incident: Incident, run: Run): string {
  if (run.component.role === 'tool') return run.component === MINIKUBE ? 'start failed' : 'failed';
  if (run.hasFailedToStart) return 'failed to start';
  if (incident.ruleOf(run.crash).effect === 'electionLost') return 'lost its election and exited';
  return /^(?:panic|fatal error|SIG)|runtime error: /.test(incident.messageOf(run.crash))
    ? 'crashed'
    : 'exited with an error';
}

export const deathParts: PartsOf = (finding, { course, analysis, incident, fill }) => {
  const { pods = [] } = finding;
  const run = runOf(analysis, finding);
  const failure = incident.failureOf(run.crash);
  const { reason, peer, address } = failure;
  const values = { ...valuesOf(failure), ...podValues(pods[0]) };
  const lastWords = incident.ruleOf(run.crash);
  // The reason's headline says what a command waited for. If the reason is only a deadline, the message says it.
  const isNamed = namesFault(reason) || (run.component.role === 'tool' && !reason?.headline?.includes('{who}'));
  const fault =
    (isNamed && reason?.headline?.replace(/^\{nodes\}/, 'the node')) ||
    (lastWords.fatal && !saysWhy(reason) && lastWords.headline);
  const why = reason?.connection && (peer ?? address) ? peerTemplate(failure).replace('{who}', 'it') : fault;
  const died = `({who}|the process) ${verbOf(incident, run)}( {times})`;
  const crashes = finding.records.filter((record) => analysis.runs.of(record)?.crash === record);
  const ifOngoing = shows(finding, 'backsOff')
    ? 'now in CrashLoopBackOff'
    : run.component.role === 'tool'
      ? ''
      : undefined;
  const standing = endingOf(course, finding, ifOngoing);
  const { time } = incident.records;
  const waits = listed([...run.waits.values()].map((record) => incident.subjectOf(record)).filter(Boolean));
  const ofStart = run.hasFailedToStart && run.hasStart && run.hasTime && run.component.role !== 'tool';
  const when = `It died after ${duration(time[run.crash] - run.start)}, in the phase "${run.nameOf(lastOf(run.phases))}".`;
  return {
    headline: (why && fill(`${died}: ${why}`, values, false)) || fill(died, values),
    extent: joinParts('; ', run.hasTime && spanOf(incident, time[run.crash], time[lastOf(crashes)]), standing),
    quote: quoteAt(incident, finding.witness ?? run.crash),
    means: saysWhy(reason) ? meaningOf(failure, values) : undefined,
    hit: pods,
    detail: ofStart ? joinParts(' ', when, waits && `These caches never synced: ${waits}.`) : '',
    check: checkOf(incident, run.crash, failure, values) ?? checkFrom([LOGS_OF_POD], values),
    marks: crashes.slice(1, MAX_LEADS).map((record) => ({
      record,
      label: `${processNameOf(run)} ${verbOf(incident, run)} again: “${quoteOf(incident, record)}”`.trim(),
    })),
  };
};

export const restartParts: PartsOf = (finding, { incident, fill }) => {
  const { witness, processes } = finding;
  const areSeveral = processes.length > 1;
  return {
    headline: fill(areSeveral ? '{who} went down and were restarted' : '({who}|the process) was restarted( {times})'),
    quote: quoteAt(incident, witness),
    means: witness === undefined ? 'The log just breaks off, as when a process is killed.' : undefined,
    check: witness === undefined ? killCheckOf(incident, finding) : undefined,
  };
};

export const stopParts: PartsOf = ({ records }, { analysis, fill }) => {
  const lives = records.flatMap((record) => analysis.runs.of(record) ?? []);
  const longest = duration(lives.reduce((most, { start, end }) => Math.max(most, end - start), 0));
  return {
    headline: fill(`{who} was told to shut down {times}, each within ${longest} of its start`),
    check: '`journalctl -u kubelet` on its node, for a failed probe, a changing manifest or a wrong cgroup driver',
  };
};

export const downtimeParts: PartsOf = (finding, { course, incident, fill }) => ({
  headline: fill('{who} was told to shut down'),
  extent: `at ${timeOf(incident, finding.record)}; ${endingOf(course, finding)}`,
  quote: quoteAt(incident, finding.record),
  check: '`journalctl` on its machine at that time, for an upgrade, a changed manifest, a failed probe or a reboot',
});

export const slowShutdownParts: PartsOf = ({ record, witness = record, episodes }, { incident, fill, span }) => ({
  headline: fill(`{who} took ${duration(lastTimeOf(episodes[0]) - startOf(episodes[0]))} to shut down(, {times})`),
  extent: span,
  quote: quoteAt(incident, witness),
  means: incident.ruleOf(witness).means,
  check: incident.ruleOf(witness).checks.at(0),
});

export const unsyncedParts: PartsOf = (finding, { incident, fill }) => {
  const { records } = finding;
  const names = listed(records.map((record) => incident.subjectOf(record)).filter(Boolean), 2);
  const waited = duration(lastTimeOf(finding) - startOf(finding));
  return {
    headline: fill(`${counted(records.length, 'cache')}( of {who}) did not sync in ${waited}(: {names})`, { names }),
    quote: quoteAt(incident, records[0]),
    check: '`klog-lens filter \'"failed to list"\'` on this log',
    leads: () => records.map((record) => ({ record, label: incident.subjectOf(record) })),
  };
};

export const leaseParts: PartsOf = (finding, { course, analysis, incident, fill, span }) => {
  const { record, about, end } = finding;
  const { slowestMs = 0, failures = 0, losses = [] } = analysis.leases.find(({ name }) => name === about) ?? {};
  const deadline = duration(analysis.settings.renewDeadlineSeconds * 1000);
  const lease = about?.replace(/^kube-system\//, '');
  const hasExited = analysis.runs.of(record)?.ending === 'crashed';
  const template =
    losses.length > 0
      ? `${about === lease ? 'the leader of ' : ''}{lease} lost its lease( {times})${hasExited ? ' and exited' : ''}`
      : failures > 0
        ? `${counted(failures, 'renewal')} of the lease {lease} failed`
        : `renewing the lease {lease} took ${duration(slowestMs)}, where ${deadline} are allowed`;
  // Of failed renewals only the first has its time kept.
  const when = losses.length === 0 && failures > 1 ? span.replace(/^at /, 'from ') : span;
  return {
    headline: fill(template, { lease, times: repeated(losses.length) }),
    extent: joinParts('; ', when, (!end || end.by === 'restart') && endingOf(course, finding)),
    quote: quoteAt(incident, record),
    means: losses.length === 0 && failures > 0 ? `Its leader steps down after ${deadline} without one.` : undefined,
    hit: lease && about !== lease ? [lease] : [],
    check: `The apiserver's log in the 15 s before ${timeOf(incident, record)}`,
  };
};

function ledEtcd(incident: Incident, { phases }: Run): boolean {
  const messages = phases.flatMap(({ milestones }) => milestones.map((record) => incident.messageOf(record)));
  const election = messages.findLast((message) => message.includes(' elected leader '));
  return /raft\.node: (\w+) elected leader \1/.test(election ?? '');
}

export const vanishedParts: PartsOf = (finding, { analysis, incident, who: name, fill }) => {
  const { witness = finding.record } = finding;
  const who = ledEtcd(incident, runOf(analysis, finding)) ? name.replace(/^etcd/, "etcd's leader") : name;
  return {
    headline: fill('{who} went down without a word', { who }),
    extent: `by ${incident.clockOf(startOf(finding))}; not seen running again`,
    quote: quoteAt(incident, witness),
    means: `Its log ends, and ${clip(incident.failureOf(witness).address)} refuses connections from then on.`,
    check: killCheckOf(incident, finding),
  };
};

export const unfinishedParts: PartsOf = (finding, { analysis, incident }) => {
  const run = runOf(analysis, finding);
  const failure = incident.failureOf(finding.record);
  const values = valuesOf(failure);
  const isMinikube = run.component === MINIKUBE;
  return {
    headline: `${run.component.name}${isMinikube ? ' start' : ''} did not finish`,
    extent: run.hasTime ? `its log ends after ${duration(run.end - run.start)}` : '',
    quote: quoteAt(incident, finding.record),
    means:
      (saysWhy(failure.reason) && meaningOf(failure, values)) ||
      'Its log ends there: it was interrupted, or still hangs.',
    check:
      checkOf(incident, finding.record, failure, values) ??
      (isMinikube ? '`minikube start --alsologtostderr`' : 'The same command with `--v=5`'),
  };
};

export const startParts: PartsOf = (finding, { incident }) => ({
  headline: `a start left ${counted(finding.count, 'kind')} of error, as is usual`,
  extent: Number.isNaN(startOf(finding)) ? '' : `at ${incident.clockOf(startOf(finding))}`,
  leads: () => [],
});
