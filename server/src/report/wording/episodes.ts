// The failures that processes logged.

import type { Analysis } from '../../analysis/analysis';
import { isOfCluster } from '../../analysis/episodes/course';
import type { Episode } from '../../analysis/episodes/episodes';
import type { Finding } from '../../analysis/findings/finding';
import { recordsWith } from '../../analysis/findings/requests';
import { listeningAddressOf, portOf, processNameOf } from '../../analysis/runs/summary';
import { evenSample, largest } from '../../base/lists';
import { clip, duration, figure, listed } from '../../base/words';
import { ETCD } from '../../components/etcd/component';
import { ACCEPT } from '../../components/failures/actions';
import type { Failure } from '../../components/failures/read';
import { Harm } from '../../components/failures/terms';
import { CLUSTER_STATE } from '../../components/host/component';
import { UNKNOWN } from '../../components/registry';
import { titleOf } from '../../components/rules';
import { Kind } from '../../records/records';
import { gistOf, peerName, quoteOf, whyOf } from './reasons';
import { sendersOf } from './requests';
import { filled, howOften, sentence, type Wording } from './words';

const MAX_SAMPLED = 500;

function whoOf({ runs }: Analysis, episodes: readonly Episode[]): string {
  const ranked = episodes.toSorted((a, b) => Number(isOfCluster(b.process)) - Number(isOfCluster(a.process)));
  const names = ranked.map(({ records, process }) => {
    const run = runs.of(records[0]);
    return process.component === CLUSTER_STATE || !run
      ? 'the cluster'
      : run.component === UNKNOWN && !process.label
        ? 'the process'
        : processNameOf(run);
  });
  return listed([...new Set(names)], 2);
}

/** Where the etcd of the incident listens, if that is not where its client looks for it. */
function otherPortOf({ incident, runs }: Analysis, { failure: { peer, address, reason }, interval }: Episode): string {
  if (peer?.trouble !== 'etcdUnreachable' || reason?.id !== 'refused') return '';
  const addresses = runs.all
    .filter((run) => run.component === ETCD && run.start < interval[1])
    .flatMap((run) => listeningAddressOf(incident, run) ?? []);
  return addresses.length > 0 && !addresses.some((own) => portOf(own) === portOf(address))
    ? `, while etcd listens on ${addresses[0]}`
    : '';
}

function headlineOf(analysis: Analysis, { records, isOngoing = false }: Finding, episodes: readonly Episode[]): string {
  const { incident } = analysis;
  const [main] = episodes;
  const { failure, group, telling } = main;
  const { reason, action } = failure;
  const all = evenSample([...records], MAX_SAMPLED).map((record) => incident.failureOf(record));
  const distinct = (of: (own: Failure) => string | false): string[] =>
    [...new Set([failure, ...all].map(of))].filter((name): name is string => Boolean(name));
  const why = whyOf(
    failure,
    isOngoing,
    distinct((own) => own.reason === reason && own.detail),
  );
  const [who, cannot] = [whoOf(analysis, episodes), isOngoing ? 'cannot' : 'could not'];
  const objects = listed(
    distinct((own) => own.action === action && clip(own.object, 80)),
    action?.isForPod ? 1 : 2,
  );
  const doing = action && filled(action.says, objects, isOngoing);
  if (group.focus === 'story') {
    const worstMs = largest(records, 1, (record) => incident.tookMsOf(record)).map((record) =>
      incident.tookMsOf(record),
    )[0];
    const nodes = distinct(({ node }) => node).concat(episodes.flatMap(({ process }) => process.node ?? []));
    const where =
      /\bnode\b|\bdisk\b/.test(reason?.says ?? '') && nodes.length > 0
        ? ` on ${listed(
            [...new Set(nodes)].map((node) => clip(node, 50)),
            2,
          )}`
        : '';
    const what =
      /^(?:the|a) node /.test(why ?? '') && where
        ? why?.replace(/^\w+ node/, `the node${where.slice(3)}`)
        : `${why}${where}`;
    return `${what}${worstMs > 0 ? `, with waits of up to ${duration(worstMs)}` : ''}`;
  }
  if (group.focus === 'peer')
    return `${who} ${cannot} reach ${peerName(failure)}: ${why}${otherPortOf(analysis, main)}`;
  if (group.focus === 'rule' && !(doing && incident.ruleOf(telling).class === 'transient'))
    return titleOf(incident.ruleOf(telling), incident.subjectOf(telling));
  if (group.focus === 'message')
    return `${who} logged ${main.harm === Harm.None ? 'a warning' : 'an error'} for which no reason is known: ${gistOf(incident, telling)}`;
  if (!doing)
    return !reason || (main.harm < Harm.Plain && (reason.trouble ?? 'vague') === 'vague')
      ? `${who} logged ${gistOf(incident, telling)}`
      : `${who} ${isOngoing ? 'reports' : 'reported'} that ${why}`;
  const pods = distinct(({ pod }) => clip(pod, 70));
  const subject = !action.isForPod
    ? who
    : pods.length > 2
      ? `${records.length > MAX_SAMPLED && pods.length > 20 ? 'at least ' : ''}${figure(pods.length)} pods, such as ${pods[0]},`
      : `${pods.length > 1 ? 'the pods' : pods.length > 0 ? 'the pod' : 'a pod'} ${listed(pods)}`.trim();
  const isAboutPeer =
    reason?.form === 'connection' &&
    failure.address !== '' &&
    reason.isEarly &&
    reason.id !== 'dns' &&
    action !== ACCEPT;
  return `${subject} ${cannot} ${doing}: ${why ?? gistOf(incident, telling, true)}${isAboutPeer ? ` (${clip(failure.address, 60)})` : ''}`;
}

function courseOf(analysis: Analysis, { records, isOngoing, severity }: Finding, episodes: readonly Episode[]): string {
  const { incident } = analysis;
  const [{ group, isExpected, interval, failure, telling }] = episodes;
  if (records.every((record) => incident.records.kind[record] === Kind.State))
    return 'That is how things stood when the dump was taken.';
  const isNamed = episodes.some(({ process }) => process.component !== UNKNOWN);
  const isWhoTold =
    group.focus === 'rule' ? failure.action && incident.ruleOf(telling).class === 'transient' : group.focus !== 'story';
  const by = isNamed && !isWhoTold ? ` by ${whoOf(analysis, episodes)}` : '';
  const hasDied = episodes.every((own) => analysis.runs.of(own.records[own.records.length - 1])?.ending === 'crashed');
  const ending =
    isExpected && severity === 'info'
      ? ', as is usual around a start or a shutdown'
      : !isOngoing
        ? `, and then ${records.length > 1 ? 'it stopped' : 'not again'}`
        : hasDied
          ? ', up to the exit'
          : ', and nothing shows that it has ended';
  const since =
    incident.records.kind[records[0]] === Kind.Event && interval[0] < incident.records.time[records[0]] - 1000;
  return `It was logged${by} ${since ? `from ${incident.clockOf(interval[0])} on` : howOften(incident, records)}${ending}.`;
}

export const episodeWords: Wording<'episodes'> = (analysis, finding, { episodes }) => {
  const { incident, clients } = analysis;
  const [{ failure, telling, group, harm }] = episodes;
  const rule = incident.ruleOf(telling);
  const brief = headlineOf(analysis, finding, episodes);
  const senders = finding.code === 'auth-failed' ? sendersOf(incident, clients, recordsWith(incident, 401)) : '';
  const ofReason = failure.reason && failure.reason.harm >= Harm.Plain ? failure.reason.nextStep : undefined;
  const ofAction =
    group.focus === 'action' && (!ofReason || failure.reason?.form === 'connection')
      ? failure.action?.nextStep
      : undefined;
  return {
    message: sentence(brief),
    course: courseOf(analysis, finding, episodes),
    brief: group.focus === 'action' || group.focus === 'peer' ? brief.replace(/: .*/, '') : brief,
    detail: [group.focus === 'rule' && rule.meaning, senders, `The line: ${quoteOf(incident, telling)}`]
      .filter(Boolean)
      .join(' '),
    nextStep:
      harm === Harm.None
        ? undefined
        : (ofAction ?? ofReason ?? rule.nextStep ?? failure.reason?.nextStep ?? 'The lines around it.'),
  };
};
