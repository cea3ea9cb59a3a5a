// Pods that do not run.

import { bareNameOf } from '../../analysis/state';
import { lastOf } from '../../base/lists';
import { clip, counted, formatCount, joinParts, listed, times } from '../../base/words';
import { podsOf, type Finding, type Observation } from '../../diagnosis/episode';
import { Harm, saysWhy } from '../../knowledge/rule';
import { pairValue } from '../../records/klog/fields';
import { Kind } from '../../records/records';
import { quoteAt } from '../quote';
import { repeated } from './extent';
import { checkFrom, type PartsOf, podValues } from './parts';
import { inPlural, meaningOf, objectsOf, valuesOf } from './rule-words';

const DESCRIBE_POD = '`kubectl describe pod( -n {namespace}) {pod}`';
export const LOGS_OF_POD = '`kubectl logs --previous( -n {namespace}) {pod}`';

function distinctPodsOf(finding: Finding): string[] {
  return [...new Set(podsOf(finding))].filter(Boolean);
}

/** Makes the pods the template's subject. One is named, and several are counted. */
function aboutPods(template: string, pods: readonly string[]): string {
  const who = pods.length === 0 ? 'a pod' : pods.length === 1 ? 'pod {pods}' : `${formatCount(pods.length)} pods`;
  return (pods.length > 1 ? inPlural(template, 'who') : template).replace('{who}', who);
}

export const podParts: PartsOf = (finding, { incident, fill }) => {
  const { record, records, witness, count } = finding;
  const { rule, failure } = finding.observation as Observation;
  const pods = distinctPodsOf(finding);
  const quoted = bareNameOf(incident.podOf(record));
  const values = { ...valuesOf(failure), ...podValues(pods.find((pod) => bareNameOf(pod) === quoted) ?? pods[0]) };
  const object = listed(objectsOf(incident, finding, failure), 1);
  const last = lastOf(records);
  const exitCode =
    incident.records.kind[last] === Kind.State ? pairValue(incident.messageOf(last), 'exitCode') : undefined;
  const isExplained = saysWhy(failure.reason);
  const template = aboutPods(rule?.headline ?? '', pods);
  const checks = [
    ...(isExplained && !failure.reason?.connection ? (failure.reason?.checks ?? []) : []),
    ...(rule?.checks ?? []),
    DESCRIBE_POD,
  ];
  return {
    headline: fill(template, { ...values, object, pods: pods[0] }, !finding.end) || 'a pod cannot run',
    often: count > 1 ? `reported ${times(count)}` : '',
    quote: quoteAt(incident, isExplained ? record : (witness ?? record)),
    means: joinParts(
      ' ',
      meaningOf(failure, values),
      witness !== undefined && !isExplained && "That is its container's last error.",
      exitCode && `Its container ended with exit code ${clip(exitCode, 10)}.`,
    ),
    hit: pods,
    check: finding.harm === Harm.None ? undefined : checkFrom(checks, values),
  };
};

export const idlePodParts: PartsOf = (finding, { course, fill }) => {
  const pods = distinctPodsOf(finding);
  const { status, restarts = 0 } = course.state.podOf(pods[0]) ?? {};
  const template =
    status === 'running' ? '{who} [is|was] exiting again and again' : '{who} [is|was] not running or not ready';
  const after = restarts > 0 && pods.length === 1 ? `, after ${counted(restarts, 'restart')}` : '';
  return {
    headline: fill(aboutPods(template + after, pods), { pods: pods[0] }),
    often: repeated(finding.count),
    hit: pods,
    check: checkFrom([restarts > 0 ? LOGS_OF_POD : DESCRIBE_POD], podValues(pods[0])),
  };
};
