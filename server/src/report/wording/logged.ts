// The failures that processes logged, and pods that do not run.

import type { Analysis } from '../../analysis/analysis';
import { listeningAddressOf, portOf, processNameOf } from '../../analysis/runs/summary';
import { descendingBy, evenSample } from '../../base/lists';
import { clip, counted, duration, figure, listed } from '../../base/words';
import { ETCD } from '../../components/etcd/component';
import { ACCEPT, PULL } from '../../components/failures/actions';
import type { Failure } from '../../components/failures/read';
import { Harm } from '../../components/failures/terms';
import { titleOf } from '../../components/rules';
import { isOfCluster } from '../../diagnosis/course';
import { Breadth, breadthOf, type Finding, lastTimeOf, type Topics } from '../../diagnosis/outcome';
import { recordsWith } from '../../diagnosis/outcomes/requests';
import type { Incident } from '../../incident/incident';
import { toText } from '../../input/source';
import { pairValue } from '../../records/klog/fields';
import { Kind, Severity } from '../../records/records';
import { courseOf, hasDied } from './course';
import { adviceOf, gistOf, peerName, quoteOf, whyOf } from './reasons';
import { sendersOf } from './requests';
import { filled, safe, sentence, type Wording } from './words';

const MAX_SAMPLED = 500;

function whoOf({ incident, runs }: Analysis, { processes, record }: Finding): string {
  const [, kind, name] =
    (incident.records.kind[record] === Kind.Event && / reason="\w*" (\w+)="([^"]+)/.exec(incident.messageOf(record))) ||
    [];
  const names = processes
    .toSorted(descendingBy(isOfCluster))
    .map((process) => runs.ofProcess(process).at(-1))
    .flatMap((run) => (run ? processNameOf(run) : []));
  return (
    listed([...new Set(names)], 2) ||
    (name ? `the controller of the ${clip(kind, 40)} ${clip(toText(name), 80)}` : 'the cluster')
  );
}

/** Where the etcd of the incident listens, if that is not where its client looks for it. */
function otherPortOf({ incident, runs }: Analysis, finding: Finding, { peer, address, reason }: Failure): string {
  if (peer?.trouble !== 'etcdUnreachable' || reason?.id !== 'refused') return '';
  const addresses = runs.all
    .filter((run) => run.component === ETCD && run.start < lastTimeOf(finding))
    .flatMap((run) => listeningAddressOf(incident, run) ?? []);
  return addresses.length > 0 && !addresses.some((own) => portOf(own) === portOf(address))
    ? `, while etcd listens on ${addresses[0]}`
    : '';
}

function podsOf({ parts }: Finding): string[] {
  return [...new Set(parts.flatMap(({ names, pods }) => pods ?? names[0]))].filter(Boolean);
}

function podsText(pods: readonly string[]): string {
  const names = pods.slice(0, 2).map((pod) => clip(pod, 120));
  if (pods.length > 2 || (pods.length > 1 && names.join().length > 100))
    return `${figure(pods.length)} pods, such as ${names[0]},`;
  return pods.length === 0 ? 'a pod' : `the pod${pods.length > 1 ? 's' : ''} ${listed(names)}`;
}

/**
 * The nodes that its lines name, or else those that logged them. A controller's own node is not the one it speaks of.
 */
function nodesOf({ parts, processes }: Finding): string[] {
  const named = parts.flatMap(({ topic }) => (topic.kind === 'logged' && topic.failure.node) || []);
  const own = processes
    .filter(({ component }) => breadthOf(component) !== Breadth.Controller)
    .flatMap(({ node }) => node ?? []);
  return [...new Set(named.length > 0 ? named : own)];
}

function storyOf({ incident }: Analysis, finding: Finding, why: string): string {
  const worstMs = finding.records.reduce((most, record) => Math.max(most, incident.tookMsOf(record)), 0);
  const nodes = nodesOf(finding);
  const names = listed(
    nodes.map((node) => clip(node, 50)),
    2,
  );
  const placed = !names
    ? why
    : /\b(?:the|a) node\b/.test(why)
      ? why.replace(/\b(?:the|a) node('s)?( is| was| has)?/, (_, owns = '', verb: string = '') =>
          nodes.length > 1 && !owns
            ? `the nodes ${names}${{ ' is': ' are', ' was': ' were', ' has': ' have' }[verb] ?? ''}`
            : `the node ${names}${owns}${verb}`,
        )
      : /\bdisk\b/.test(why)
        ? `${why} on ${names}`
        : why;
  return `${placed}${worstMs > 0 ? `, with waits of up to ${duration(worstMs)}` : ''}`;
}

/** What failed, and why if that is a clause of its own. */
function headlineOf(
  analysis: Analysis,
  finding: Finding,
  { focus, failure, isCutOff, lastWords }: Topics['logged'],
): [what: string, why?: string] {
  const { incident } = analysis;
  const { record, records, parts, harm } = finding;
  const end = finding.end !== undefined || hasDied(analysis, finding);
  const { reason, action, address } = failure;
  const own = parts.flatMap(({ topic }) => (topic.kind === 'logged' ? topic.failure : []));
  const failures =
    focus === 'pod' ? own : [...own, ...evenSample(records, MAX_SAMPLED).map((one) => incident.failureOf(one))];
  const why = whyOf(failure, !end, failures);
  const [who, cannot] = [whoOf(analysis, finding), end ? 'could not' : 'cannot'];
  const objects = [
    ...new Set(failures.flatMap((one) => (one.action === action && one.object ? clip(one.object, 100) : []))),
  ];
  const doing = action && filled(action.says, [listed(objects, action.isForPod || action.isTask ? 1 : 2)], !end);
  const rule = incident.ruleOf(record);

  if (focus === 'story')
    return [
      isCutOff
        ? 'one etcd member was cut off from its leader, and came back in the same term'
        : storyOf(analysis, finding, why ?? ''),
    ];
  if (focus === 'wait') return [`${who} is stuck`, gistOf(incident, record)];
  if (focus === 'peer')
    return [`${who} ${cannot} reach ${peerName(failure)}`, `${why}${otherPortOf(analysis, finding, failure)}`];
  if (focus === 'rule' && !(doing && rule.class === 'transient')) return [titleOf(rule, incident.subjectOf(record))];
  if (!doing) {
    const isQuoted =
      !reason ||
      (reason.isCommonplace && failure.values.length === 0) ||
      (reason.harm < Harm.Plain && (reason.trouble ?? 'vague') === 'vague');
    const what = harm === Harm.None && incident.records.severity[record] < Severity.Error ? 'warning' : 'error';
    return [
      isQuoted
        ? `${who} ${end ? 'logged' : 'logs'} the ${what} ${gistOf(incident, record)}`
        : `${who} ${end ? 'reported' : 'reports'} that ${why}`,
    ];
  }
  const isAboutPeer =
    reason?.form === 'connection' && address !== '' && reason.id !== 'dns' && action !== ACCEPT && reason.isEarly;
  const isQuotedToo = reason && reason.harm < Harm.Plain && focus !== 'pod';
  if (
    !reason &&
    /^"?Back-off|BackOff/.test(incident.messageOf(record).replace(/^.* (?:err|message)=/, '')) &&
    action === PULL
  )
    return [
      `${podsText(podsOf(finding))} ${cannot} ${doing}`,
      'the kubelet backs off, and the first error is not in the log',
    ];
  const exit = focus === 'pod' ? exitOf(incident, records) : '';
  const because = isAboutPeer
    ? `${why} (${clip(address, 60)})`
    : isQuotedToo || !why
      ? exit || gistOf(incident, record, true)
      : `${why}${exit && `, and ${exit}`}`;
  const last = lastWords === undefined ? '' : `; its last error is ${gistOf(incident, lastWords)}`;
  return [`${focus === 'pod' ? podsText(podsOf(finding)) : who} ${cannot} ${doing}`, because + last];
}

/** How a pod's container last ended, if its status says. */
function exitOf(incident: Incident, records: readonly number[]): string {
  const last = records[records.length - 1];
  const code = incident.records.kind[last] === Kind.State ? pairValue(incident.messageOf(last), 'exitCode') : undefined;
  return code ? `it ended with exit code ${clip(code, 10)}` : '';
}

export function podCommand(pod: string | undefined, isCrashing: boolean): string {
  const [name, namespace] = (pod ?? '').split('/').reverse();
  const target = `${namespace ? `-n ${safe(namespace)} ` : ''}${safe(name)}`;
  return isCrashing ? `kubectl logs --previous ${target}` : `kubectl describe pod ${target}`;
}

function nextStepOf({ incident }: Analysis, finding: Finding, { focus, failure }: Topics['logged']): string {
  const { reason, action, node } = failure;
  const ofReason = reason && reason.harm >= Harm.Plain ? adviceOf(failure) : undefined;
  const ofAction = focus !== 'peer' && (!ofReason || reason?.form === 'connection') ? action?.nextStep : undefined;
  const advice =
    ofAction ??
    ofReason ??
    (focus === 'pod' ? undefined : (incident.ruleOf(finding.record).nextStep ?? reason?.nextStep));
  const name = node || finding.processes[0].node;
  const command =
    focus === 'pod'
      ? podCommand(podsOf(finding).at(0), action?.trouble === 'crashLoop')
      : reason?.form === 'node' && name
        ? `kubectl describe node ${safe(name)}`
        : '';
  return [advice, command && `Run: ${command}`].filter(Boolean).join(' ') || 'The lines around it.';
}

export const loggedWords: Wording<'logged'> = (analysis, finding, topic) => {
  const { incident, clients } = analysis;
  const [what, why] = headlineOf(analysis, finding, topic);
  const isAuth = finding.code === 'auth-failed';
  const witnesses = topic.focus === 'story' ? whoOf(analysis, finding) : 'the cluster';
  return {
    message: sentence(why ? `${what}: ${why}` : what),
    course: courseOf(analysis, finding),
    brief: what,
    hit:
      topic.focus === 'pod'
        ? podsOf(finding)
        : isAuth
          ? sendersOf(incident, clients, recordsWith(incident, 401))
          : topic.failure.reason?.form === 'node'
            ? nodesOf(finding)
            : finding.processes.flatMap((process) =>
                analysis.runs
                  .ofProcess(process)
                  .slice(-1)
                  .map((run) => processNameOf(run)),
              ),
    detail: [
      topic.focus === 'rule' && incident.ruleOf(finding.record).meaning,
      `The line${witnesses === 'the cluster' ? '' : ` from ${witnesses}`}: ${quoteOf(incident, finding.record)}`,
    ]
      .filter(Boolean)
      .join(' '),
    nextStep: finding.harm === Harm.None ? undefined : nextStepOf(analysis, finding, topic),
  };
};

export const idlePodWords: Wording<'idlePod'> = (analysis, finding, { pod }) => {
  const pods = podsOf(finding);
  const brief = `${podsText(pods)} ${pods.length > 1 ? 'are' : 'is'} ${pod.status === 'running' ? 'exiting again and again' : 'not running or not ready'}`;
  return {
    message: sentence(
      `${brief}${pod.restarts > 0 ? `, after ${counted(pod.restarts, 'restart')}` : ''}, and no line says why`,
    ),
    course: courseOf(analysis, finding),
    brief,
    hit: pods,
    nextStep: `Run: ${podCommand(pod.name, pod.restarts > 0)}`,
  };
};
