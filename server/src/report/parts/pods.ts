// Pods that do not run.

import { bareNameOf } from '../../analysis/state';
import { concatenated } from '../../base/lists';
import { formatCount, listed, clip, times, counted } from '../../base/words';
import type { Finding, Observation } from '../../diagnosis/episode';
import { saysWhy, Harm } from '../../knowledge/rule';
import { type Values, filled } from '../../knowledge/template';
import { pairValue } from '../../records/klog/fields';
import { Kind } from '../../records/records';
import { quoteAt } from '../quote';
import { extentOf } from './extent';
import { headlineFrom, type PartsOf, podValues, checkFrom } from './parts';
import { inPlural, valuesOf, objectsOf } from './rule-words';

const DESCRIBE_POD = '`kubectl describe pod( -n {namespace}) {pod}`';
export const LOGS_OF_POD = '`kubectl logs --previous( -n {namespace}) {pod}`';
function podsOf({ episodes }: Finding): string[] {
  return [...new Set(concatenated(episodes.map(({ pods = [] }) => pods)))].filter(Boolean);
}
/** The first pod is the subject. The others are named among those that were hit. */
function podsHeadline(
  template: string,
  pods: readonly string[],
  values: Values,
  isOngoing: boolean,
): string | undefined {
  const who = pods.length === 0 ? 'a pod' : pods.length === 1 ? 'pod {pods}' : `${formatCount(pods.length)} pods`;
  const agreeing = pods.length > 1 ? inPlural(template, 'who') : template;
  return headlineFrom(agreeing.replace('{who}', who), { ...values, pods: pods[0] }, isOngoing);
}

export const podParts: PartsOf = (course, finding) => {
  const { incident } = course.analysis;
  const { record, records, witness, count } = finding;
  const { rule, failure } = finding.observation as Observation;
  const pods = podsOf(finding);
  const quoted = bareNameOf(incident.podOf(record));
  const values = {
    ...valuesOf(failure),
    ...podValues(pods.find((pod) => bareNameOf(pod) === quoted) ?? pods[0]),
  };
  const object = listed(objectsOf(incident, finding, failure), 1);
  const last = records[records.length - 1];
  const exitCode =
    incident.records.kind[last] === Kind.State ? pairValue(incident.messageOf(last), 'exitCode') : undefined;
  const isExplained = saysWhy(failure.reason);
  const means = [
    failure.reason?.means && filled(failure.reason.means, values),
    witness !== undefined && !isExplained && "That is its container's last error.",
    exitCode && `Its container ended with exit code ${clip(exitCode, 10)}.`,
  ];
  const checks = [
    ...(isExplained && !failure.reason?.connection ? (failure.reason?.checks ?? []) : []),
    ...(rule?.checks ?? []),
    DESCRIBE_POD,
  ];
  return {
    headline: podsHeadline(rule?.headline ?? '', pods, { ...values, object }, !finding.end) ?? 'a pod cannot run',
    extent: extentOf(course, finding, count > 1 ? `reported ${times(count)}` : ''),
    quote: quoteAt(incident, isExplained ? record : (witness ?? record)),
    means: means.filter(Boolean).join(' ') || undefined,
    hit: pods,
    check: finding.harm === Harm.None ? undefined : checkFrom(checks, values),
  };
};

export const idlePodParts: PartsOf = (course, finding) => {
  const pods = podsOf(finding);
  const { status, restarts = 0 } = course.state.podOf(pods[0]) ?? {};
  const template =
    status === 'running' ? '{who} [is|was] exiting again and again' : '{who} [is|was] not running or not ready';
  return {
    headline:
      podsHeadline(
        template + (restarts > 0 && pods.length === 1 ? `, after ${counted(restarts, 'restart')}` : ''),
        pods,
        {},
        true,
      ) ?? '',
    extent: extentOf(course, finding),
    hit: pods,
    check: checkFrom([restarts > 0 ? LOGS_OF_POD : DESCRIBE_POD], podValues(pods[0])),
  };
};
