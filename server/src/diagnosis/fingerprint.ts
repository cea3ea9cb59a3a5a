// A fingerprint names a fault and not its run. Baselines store it, so it is a format: see docs/many-runs.md.
import type { Analysis } from '../analysis/analysis';
import { bareNameOf, workloadOf } from '../analysis/state';
import { cached, getOrSet } from '../base/cached';
import { evenSample } from '../base/lists';
import { digestOf } from '../base/words';
import { CallFailure, Cause, CAUSE_NAMES } from '../components/terms';
import type { Incident } from '../incident/incident';
import { nodeOfStaticPod } from '../incident/layouts';
import { chainOf } from '../knowledge/chain';
import type { Failure } from '../knowledge/failure';
import { podsOf, type Finding } from './episode';

/** A finding on more workloads than this has no fingerprint for each of them. */
const MAX_WORKLOADS = 500;
/** Kubernetes cuts a generated name to this, suffix included, and so may cut into its ReplicaSet's hash. */
const LONGEST_NAME = 63;
const FIRST_EPHEMERAL_PORT = 32_768;
const MAX_RECORDS_READ = 2000;

/** What stays of a name from run to run: no figures, ids, or suffixes that controllers give. */
function stable(name: string): string {
  return workloadOf(name).replace(/[\da-f]{8}-[\da-f-]{27}|[\da-f]{12,}|\d+/g, '');
}

/** A static pod and a lease are named after their node. */
function workloadOfPod(pod: string): string {
  const name = bareNameOf(pod);
  const node = nodeOfStaticPod(name);
  const isCut = name.length === LONGEST_NAME && workloadOf(name) === name;
  return stable(
    node ? name.slice(0, -node.length - 1) : isCut ? name.replace(/-?[b-df-hj-np-tv-xz2-9]{5,}$/, '') : name,
  );
}

function partsOf({ incident, stalls, calls }: Analysis, finding: Finding): (string | undefined)[] {
  const { kind, about = '', record, records, processes, observation } = finding;
  const program = stable(processes[0].component.name);
  const whyOf = ({ reason, action, object }: Failure): string => (reason ?? action)?.fingerprint ?? stable(object);
  if (finding.stalls) {
    const cause: Cause = stalls.cause[finding.stalls[0]];
    return [CAUSE_NAMES[cause], cause === Cause.Webhook ? about : ''];
  }
  if (kind === 'failedCalls') return [CallFailure[calls.failure[calls.of(record)]]];
  if (kind === 'webhook') return [about, webhookReasonOf(incident.failureOf(records[0]))];
  if (kind === 'deaths') return [program, whyOf(incident.failureOf(record))];
  if (kind === 'idlePod') return [];
  if (kind === 'deprecatedApi') return [about];
  if (kind === 'start' || kind === 'refused') return [kind];
  if (!observation) return [kind, workloadOfPod(about.split(' ')[0])];
  const { basis, rule, failure } = observation;
  if (basis === 'site') return [rule?.id];
  if (basis === 'pod' || basis === 'fault') return [whyOf(failure)];
  if (basis === 'message') return [program, rule?.fingerprint, stable(incident.subjectOf(record))];
  const action = basis === 'action' ? rule?.fingerprint : '';
  const site = basis === 'unknown' || basis === 'wait' ? about : '';
  return [program, failure.peer?.fingerprint, action, whyOf(failure), site];
}

/** A Service that is missing, has no endpoints or refuses is one fault at three moments of its pods' start. */
function webhookReasonOf({ reason }: Failure): string | undefined {
  return reason?.transient && reason.connection !== 'timeout' ? 'not-there' : reason?.fingerprint;
}

function failingPodsOf(finding: Finding): string[] {
  return finding.kind === 'pod' || finding.kind === 'idlePod' ? podsOf(finding) : [];
}

/** These are worked out once, since a finding may be on a million pods. */
const fingerprints = new WeakMap<Finding, string>();
const workloadsOf = cached((finding: Finding): string[] =>
  failingPodsOf(finding)
    .map(workloadOfPod)
    .sort()
    .filter((name, i, all) => name !== all[i - 1]),
);

/** A finding on several workloads also has the fingerprint that each would have alone. */
export function fingerprintsOf(
  analysis: Analysis,
  finding: Finding,
): { fingerprint: string; workloadFingerprints: string[] } {
  const parts = [finding.code, ...partsOf(analysis, finding)];
  const workloads = workloadsOf(finding);
  const printOf = (names: readonly string[]): string => digestOf(parts.concat(names).join('\n'));
  return {
    fingerprint: getOrSet(fingerprints, finding, () => printOf(workloads)),
    workloadFingerprints:
      workloads.length > 1 && workloads.length <= MAX_WORKLOADS ? workloads.map((name) => printOf([name])) : [],
  };
}

/** The files, accounts, resources and servers that a failure names, less what differs from run to run. */
function namedBy(incident: Incident, record: number): string[] {
  const { reason, values, peer, address } = incident.failureOf(record);
  if (reason?.scope === 'cluster' || reason?.slowness) return [];
  const { node = '\n' } = incident.processOf(record);
  const [, host = '', port = ''] = (!peer && /^(.*?)(?::(\d+))?$/.exec(address)) || [];
  const server = /^[a-z]/.test(host) ? stable(host) : port && Number(port) < FIRST_EPHEMERAL_PORT ? `port ${port}` : '';
  const names = values.map((value) => stable(value.replace(/^(system:node):.*/, '$1').replaceAll(node, '')));
  return [[...names.filter((name) => /[a-z]{2}/i.test(name)), server].filter(Boolean).join(' ')];
}

/** A panic is told from another by its words, and by the first function on its stack that is not Go's own. */
function panicOf(incident: Incident, record: number): string[] {
  const message = incident.messageOf(record).slice(0, 20_000);
  if (!/^"?(?:panic|fatal error|Observed a panic)/.test(message)) return [];
  const words =
    chainOf(message)
      .replace(/0x[\da-f]+|\[signal.*/g, '')
      .match(/[A-Za-z]{2,}/g) ?? [];
  const frame = /^\s*(?!runtime|panic\(|\S*util\/runtime\.)(?:\S+\/)?([\w.-]+\.\S+)\([^()]*\)$/m.exec(message)?.[1];
  return [[...words.slice(0, 16), frame].filter(Boolean).join(' ')];
}

/** What tells apart the faults that share a fingerprint. A baseline knows a finding only if it knows all of these. */
export function particularsOf({ incident }: Analysis, finding: Finding): string[] {
  const { kind, observation, records, record, episodes, names } = finding;
  const pods =
    kind === 'deaths'
      ? (finding.pods ?? [])
      : workloadsOf(finding).length > MAX_WORKLOADS
        ? []
        : failingPodsOf(finding);
  const isLogged = observation !== undefined && observation.basis !== 'site';
  const sample = isLogged ? [...episodes.map((one) => one.record), ...evenSample(records, MAX_RECORDS_READ)] : [];
  const read = kind === 'deaths' ? [record] : sample;
  const panic = read.length > 0 ? panicOf(incident, record) : [];
  const distinct = new Map(panic.length > 0 ? [] : read.map((one) => [incident.failureOf(one), one]));
  const all = [
    ...pods.map((pod) => stable(pod.slice(0, pod.indexOf('/') + 1)) + workloadOfPod(pod)),
    ...[...distinct.values()].slice(0, MAX_WORKLOADS).flatMap((one) => namedBy(incident, one)),
    ...panic,
    ...(kind === 'refused' || kind === 'deprecatedApi'
      ? names.map((user) => stable(user.replace(/^(system:node):.*/, '$1')))
      : []),
  ];
  return [...new Set(all)].filter(Boolean).sort().slice(0, MAX_WORKLOADS);
}
