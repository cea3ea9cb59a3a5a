// A fingerprint names a fault and not its run. Baselines store it, so it is a format: see docs/many-runs.md.
import type { Analysis } from '../analysis/analysis';
import { bareNameOf, workloadOf } from '../analysis/state';
import { digestOf } from '../base/words';
import type { Failure } from '../components/failures/read';
import { CallFailure, Cause, CAUSE_NAMES } from '../components/terms';
import { nodeOfStaticPod } from '../incident/layouts';
import type { Finding } from './outcome';

/** A finding on more is known only as a whole. */
const MAX_WORKLOADS = 500;

/** What stays of a name from run to run: no figures, ids, or suffixes that controllers give. */
function steady(name: string): string {
  return workloadOf(name).replace(/[\da-f]{8}-[\da-f-]{27}|[\da-f]{12,}|\d+/g, '');
}

/** A static pod and a lease are named after their node. */
function workloadOfPod(pod: string): string {
  const name = bareNameOf(pod);
  const node = nodeOfStaticPod(name);
  return steady(node ? name.slice(0, -node.length - 1) : name);
}

function partsOf({ incident, stalls, calls }: Analysis, finding: Finding): (string | number | undefined)[] {
  const { topic, about = '', record, records, processes } = finding;
  const program = steady(processes[0].component.name);
  const ofFailure = ({ reason, action, object }: Failure): (string | undefined)[] => [
    reason?.id ?? action?.says ?? steady(object),
  ];
  if (topic.kind === 'stall' || topic.kind === 'stalls') {
    const stall = topic.kind === 'stall' ? topic.stall : topic.stalls[0];
    const cause: Cause = stalls.cause[stall];
    return [CAUSE_NAMES[cause], cause === Cause.Webhook ? incident.subjects.textOf(stalls.webhook[stall]) : ''];
  }
  if (topic.kind === 'failedCalls') return [CallFailure[calls.failure[topic.calls[0]]]];
  if (topic.kind === 'webhook') return [about, webhookReasonOf(incident.failureOf(records[0]))];
  if (topic.kind === 'deaths') return [program, ...ofFailure(incident.failureOf(record))];
  if (topic.kind === 'idlePod') return [];
  if (topic.kind === 'start' || topic.kind === 'refused') return [topic.kind];
  if (topic.kind !== 'logged') return [topic.kind, workloadOfPod(about.split(' ')[0])];
  const { focus, failure } = topic;
  if (focus === 'pod') return ofFailure(failure);
  if (focus === 'story') return ofFailure(failure);
  if (focus === 'rule') return [program, incident.ruleOf(record).texts[0], steady(incident.subjectOf(record))];
  return [
    program,
    failure.peer?.name,
    focus === 'action' ? failure.action?.says : '',
    ...ofFailure(failure),
    focus === 'message' || focus === 'wait' ? about : '',
  ];
}

/** A Service that is missing, has no endpoints or refuses is one fault at three moments of its pods' start. */
function webhookReasonOf({ reason }: Failure): string | undefined {
  return reason?.isEarly && reason.id !== 'no-answer' ? 'not-there' : reason?.id;
}

function workloadsOf({ topic, parts }: Finding): string[] {
  const isOfPods = topic.kind === 'idlePod' || (topic.kind === 'logged' && topic.focus === 'pod');
  return isOfPods
    ? [...new Set(parts.flatMap(({ names, pods = [names[0] ?? ''] }) => pods.map(workloadOfPod)))].sort()
    : [];
}

/** A finding on several workloads also has the fingerprint that each would have alone. */
export function fingerprintsOf(
  analysis: Analysis,
  finding: Finding,
): { fingerprint: string; workloadFingerprints: string[] } {
  const [parts, workloads] = [[finding.code, ...partsOf(analysis, finding)], workloadsOf(finding)];
  const printOf = (own: readonly string[]): string => digestOf([...parts, ...own].join('\n'));
  return {
    fingerprint: printOf(workloads),
    workloadFingerprints:
      workloads.length > 1 && workloads.length <= MAX_WORKLOADS ? workloads.map((own) => printOf([own])) : [],
  };
}
