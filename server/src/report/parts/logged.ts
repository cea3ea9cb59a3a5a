// The failures that processes logged, and those that a site's rules match.

import { objectOfEvent } from '../../analysis/state';
import type { Analysis } from '../../analysis/analysis';
import { gapsOf } from '../../analysis/repeats';
import { listeningAddressOf, portOf } from '../../analysis/runs/summary';
import { largest } from '../../base/lists';
import { clip, counted, duration, listed } from '../../base/words';
import { ETCD } from '../../components/registry';
import { Breadth, breadthOf, type Finding, lastTimeOf, type Observation } from '../../diagnosis/episode';
import { worstMsOf } from '../../diagnosis/episodes/logged';
import { recordsWith } from '../../diagnosis/episodes/requests';
import type { Incident } from '../../incident/incident';
import type { Failure } from '../../knowledge/failure';
import { Harm, saysWhy, shows } from '../../knowledge/rule';
import type { Values } from '../../knowledge/template';
import { Kind, Severity } from '../../records/records';
import { quoteAt } from '../quote';
import { hasDied, repeated } from './extent';
import { type Context, namesOf, type PartsOf, podValues } from './parts';
import { sendersOf } from './requests';
import { checkOf, inPlural, meaningOf, objectsOf, peerTemplate, valuesOf } from './rule-words';

/** The words with which a message says what it tried, up to its first value. */
const TRIED =
  /^"?(?:Unhandled Error" err=")?(?:[Ff]ailed to|[Uu]nable to|[Cc]ould(?: not|n't)|[Cc]annot|[Cc]an't) ([a-z]+(?: (?!(?:with|for|from|in|on|at|to|of|due|because|err|will)\b)[A-Za-z-]+(?=[ :",]|\.(?!\w)|$)){1,4})/;

/** The nodes that its lines name, or else those that logged them. A controller's own node is not the one it speaks of. */
function nodesOf({ episodes, processes }: Finding): string[] {
  const named = episodes.flatMap(({ observation }) => observation?.failure.node || []);
  const logging = processes
    .filter(({ component }) => breadthOf(component) !== Breadth.Controller)
    .flatMap(({ node }) => node ?? []);
  return [...new Set(named.length > 0 ? named : logging)];
}

/** A leader without a majority steps down. So if the same term goes on afterwards, only this member was cut off. */
function wasCutOff(incident: Incident, { records, end }: Finding): boolean {
  const termOf = (record: number): string | undefined => / at term (\d+)/.exec(incident.messageOf(record))?.[1];
  return (
    end?.by === 'success' && termOf(records[0]) !== undefined && termOf(records[0]) === termOf(end.record ?? records[0])
  );
}

function faultHeadline(finding: Finding, { incident, fill }: Context, values: Values, isOngoing: boolean): string {
  if (wasCutOff(incident, finding))
    return finding.cause ? 'that member lost its leader' : 'an etcd member was cut off from its leader';
  const nodes = nodesOf(finding);
  const noun = nodes.length > 1 ? 'nodes' : 'node';
  const named = nodes.length > 2 ? counted(nodes.length, 'node') : nodes[0] && `${noun} ${listed(nodes)}`;
  const worstMs = worstMsOf(incident, finding.records);
  const wait = worstMs > 0 ? duration(worstMs) : '';
  const written = finding.observation?.rule?.headline ?? '';
  const template = (nodes.length > 1 ? inPlural(written, 'nodes') : written).replace(/^\{nodes\}/, '({nodes}|a node)');
  return fill(`${template}(, with waits of up to {wait})`, { ...values, nodes: named, wait }, isOngoing);
}

/** Where no rule has words for it, the message's own opening says what failed. */
function plainTemplate(incident: Incident, { record, count }: Finding, { basis, harm }: Observation): string {
  const tried = TRIED.exec(incident.messageOf(record))?.[1];
  if (basis === 'wait') return '{who} [is|was] stuck waiting';
  if (tried) return `{who} {cannot} ${tried.replace(/ (?:the|an?|its)$/, '')}`;
  if (incident.records.kind[record] >= Kind.State) return '({who} [has|had] a warning|an Event gives a warning)';
  const isWarning = harm === Harm.None && incident.records.severity[record] < Severity.Error;
  const what = isWarning ? 'a warning' : 'an error';
  return count > 2
    ? `({who} [keeps|kept] logging ${what}|${what} [repeats|repeated])`
    : `({who} logged ${what}|${what} was logged)`;
}

/** Where the etcd of the incident listens, if that is not where its client looks for it. */
function otherPortOf({ incident, runs }: Analysis, finding: Finding, { peer, address, reason }: Failure): string {
  if (!shows(peer, 'etcdUnreachable') || reason?.connection !== 'refused') return '';
  const addresses = runs.all
    .filter((run) => run.component === ETCD && run.start < lastTimeOf(finding))
    .flatMap((run) => listeningAddressOf(incident, run) ?? []);
  const isElsewhere = addresses.length > 0 && !addresses.some((other) => portOf(other) === portOf(address));
  return isElsewhere ? `etcd listens on ${addresses[0]}.` : '';
}

function victimsOf(analysis: Analysis, finding: Finding, { basis }: Observation): string[] {
  if (finding.code === 'auth-failed') return sendersOf(analysis, recordsWith(analysis.incident, 401));
  // A process that logs a fault of etcd or a node need not suffer from it.
  return basis === 'fault' ? [] : namesOf(analysis, finding.processes);
}

/** Several lines announce one change of a node's state, and one exit of a unit. Undefined where each line counts. */
function timesOf(incident: Incident, { intervals, records }: Finding, reason: Failure['reason']): number | undefined {
  if (shows(reason, 'nodeNotReady')) return intervals.length;
  return shows(reason, 'unitFails') ? gapsOf(incident, records).length + 1 : undefined;
}

export const loggedParts: PartsOf = (finding, context) => {
  const { course, analysis, incident, who, fill } = context;
  const { records, count, waits } = finding;
  // The headline gives the longest wait, so that is the line to show.
  const record = waits?.worstMs ? largest(records, 1, (one) => incident.tookMsOf(one))[0] : finding.record;
  const observation = finding.observation as Observation;
  const { basis, failure } = observation;
  const { reason, action } = failure;
  const message = incident.ruleOf(record);
  const isOngoing = !finding.end && !hasDied(course, finding);

  const values = {
    ...valuesOf(failure),
    ...podValues(incident.podOf(record)),
    subject: incident.subjectOf(record),
    node: failure.node || finding.processes[0].node,
  };
  const objects = objectsOf(incident, finding, failure);
  const shown = {
    ...values,
    who: who || objectOfEvent(incident, record),
    object: listed(objects, action?.scope ? 1 : 2),
  };
  const ofMessage = basis === 'message' && !(action && message.transient) ? message.headline : undefined;
  const template =
    basis === 'peer'
      ? peerTemplate(failure)
      : (ofMessage ?? action?.headline ?? reason?.headline ?? (message.transient ? undefined : message.headline));
  const headline =
    basis === 'fault'
      ? faultHeadline(finding, context, values, isOngoing)
      : template && fill(objects.length > 1 ? inPlural(template, 'object') : template, shown, isOngoing);
  // The records of one reason can be of many actions, and the headline names one.
  const isOfAction = action && template === action.headline && basis !== 'fault' && count === records.length;
  const named = isOfAction ? records.filter((one) => incident.failureOf(one).action === action).length : count;
  const means = [
    wasCutOff(incident, finding) && 'It came back in the same term, so the others kept their leader.',
    otherPortOf(analysis, finding, failure),
    meaningOf(failure, values),
    action?.means,
    (basis === 'message' || !saysWhy(reason)) && message.means,
  ];
  return {
    headline: headline || fill(plainTemplate(incident, finding, observation), shown, isOngoing),
    often: repeated(timesOf(incident, finding, reason) ?? named),
    count: named,
    record,
    quote: quoteAt(incident, finding.witness ?? record),
    means: means.find(Boolean) || undefined,
    hit: victimsOf(analysis, finding, observation),
    check:
      finding.harm === Harm.None || finding.witness !== undefined
        ? undefined
        : checkOf(incident, record, failure, values),
  };
};

export const siteParts: PartsOf = ({ observation, count, record }, { incident }) => {
  const { headline = '', means, checks } = observation?.rule ?? {};
  return {
    headline: clip(headline),
    often: repeated(count),
    quote: quoteAt(incident, record),
    means: means && clip(means, 600),
    check: checks?.[0] && clip(checks[0], 600),
  };
};
