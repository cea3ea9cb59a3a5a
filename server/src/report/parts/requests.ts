// Requests that failed, were turned away or fought, and webhooks that could not be called.

import type { Analysis } from '../../analysis/analysis';
import { detailsOf, detailsOfRecord, requestOfRecord } from '../../analysis/calls/details';
import { byFrequency, evenSample } from '../../base/lists';
import { counted, duration, formatCount, listed } from '../../base/words';
import { CallFailure, Cause } from '../../components/terms';
import { toText } from '../../input/source';
import { Kind } from '../../records/records';
import { FAILURE_VERBS, sentenceOf } from '../calls';
import { type Quote, quoteAt } from '../quote';
import { checkFrom, type Lead, MAX_LEADS, type PartsOf } from './parts';

const CONFLICT = 409;

const VERBS: Partial<Record<CallFailure, string>> = {
  ...FAILURE_VERBS,
  [CallFailure.ServerError]: 'failed with a server error',
  [CallFailure.Abandoned]: 'timed out or lost their clients',
  [CallFailure.GaveUp]: 'lost their clients',
  [CallFailure.Panic]: 'made their handlers panic',
  [CallFailure.Webhook]: 'were refused because a webhook failed',
};

/** The commonest error of some calls. Of one call's lines, the last that has an error is preferred. */
function errorOf({ incident, calls }: Analysis, group: readonly number[]): Quote | undefined {
  const quotes = evenSample(group, 20).flatMap((call) => {
    const records = calls.recordsOf(call);
    const record =
      records.findLast((one) => detailsOfRecord(incident, one).error) ??
      records.find((one) => incident.records.kind[one] === Kind.Message);
    return quoteAt(incident, record) ?? [];
  });
  return byFrequency(quotes, ({ text }) => text.replace(/\d+/g, '').slice(-40)).at(0)?.[0];
}

export function leadToCall(analysis: Analysis, call: number): Lead {
  return { record: analysis.calls.record[call], label: sentenceOf(analysis, call) };
}

export const failedCallParts: PartsOf = (finding, { analysis, fill }) => {
  const { calls, incident, clients } = analysis;
  const group = finding.records.map((record) => calls.of(record));
  const failure: CallFailure = calls.failure[group[0]];
  const inEtcd = group.filter((call) => calls.cause[call] === Cause.Etcd && calls.isSlow(call)).length;
  const isCauseTold = inEtcd === 0 || failure === CallFailure.Etcd || finding.cause !== undefined;
  const waited = isCauseTold
    ? ''
    : `, ${inEtcd < group.length ? `${formatCount(inEtcd)} of them ` : ''}waiting for ${analysis.datastore}`;
  const { title, request } = detailsOf(analysis, group[0]);
  const after = calls.isSlow(group[0]) ? ` after ${duration(calls.ms[group[0]])}` : '';
  const template =
    group.length > 1
      ? `${formatCount(group.length)} calls ${VERBS[failure]}`
      : `${request ? '{title}' : 'a call'} ${FAILURE_VERBS[failure]}${after}`;
  const quote = errorOf(analysis, group);
  return {
    headline: fill(template + waited, { title }),
    quote,
    hit: clients.ofCalls(group),
    detail: group.length > 1 && request ? `The first: ${title}.` : undefined,
    check:
      checkFrom(incident.ruleOf(quote?.record ?? finding.record).checks, {}) ??
      '`klog-lens filter is:failed` on these logs, for each call with its lines',
    leads: () => group.slice(0, MAX_LEADS).map((call) => leadToCall(analysis, call)),
  };
};

export const throttledParts: PartsOf = ({ records, about }, { incident, fill }) => {
  const template = `({about}|a client) had ${counted(records.length, 'request')} rejected with 429(, at priority level {level})`;
  return {
    headline: fill(template, { level: incident.subjectOf(records[0]) }),
    hit: about ? [about] : [],
    check: "The client's request rate, against `kubectl get flowschemas,prioritylevelconfigurations`",
  };
};

export const evictionParts: PartsOf = ({ records, about }, { incident, fill }) => {
  const { namespace = '', name = '' } = requestOfRecord(incident, records[0]) ?? {};
  return {
    headline: fill(`a PodDisruptionBudget blocked ${counted(records.length, 'eviction')}( by {about})`),
    quote: quoteAt(incident, records[0]),
    detail: `The first was of the pod ${toText(`${namespace}/${name}`)}.`,
    hit: about ? [about] : [],
    check: checkFrom(['`kubectl get pdb -n {namespace}`', '`kubectl get pdb -A`'], { namespace }),
  };
};

export const refusedParts: PartsOf = ({ records, names }, { incident, fill }) => {
  const titles = evenSample(records, 50).map((record) => detailsOfRecord(incident, record).title);
  const [[title]] = byFrequency(titles, String);
  const template = `${counted(records.length, 'request')} of ({who}|a client) ${records.length > 1 ? 'were' : 'was'} forbidden with 403`;
  // Only an audit event names the user. An access line has just a user agent.
  const { user } = detailsOfRecord(incident, records[0]);
  return {
    headline: fill(template, { who: listed(names, 2) }),
    quote: quoteAt(incident, records[0]),
    means: `The commonest: ${title}.`,
    hit: names,
    check:
      checkFrom(['`kubectl auth can-i --list --as={user}`'], { user }) ??
      "The client's own log, whose error names its user and what RBAC lacks",
  };
};

/** The clients of these requests, the busiest first. */
export function sendersOf({ incident, clients }: Analysis, requests: readonly number[]): string[] {
  const names = byFrequency(requests, (record) => incident.records.client[record]);
  return [...new Set(names.map(([first]) => clients.nameOf(incident.records.client[first])))].filter(Boolean);
}

export const unauthenticatedParts: PartsOf = ({ count, records }, { analysis }) => ({
  headline: `${counted(count, 'request')} could not be authenticated (401)`,
  hit: sendersOf(analysis, records),
  check: '"Unable to authenticate the request" in the apiserver\'s log, which has the reason',
});

export const writeFightParts: PartsOf = ({ records, end }, { analysis, incident, fill }) => {
  const writers = sendersOf(analysis, records);
  const conflicts = records.filter((record) => incident.records.status[record] === CONFLICT).length;
  const { resource, namespace, name } = requestOfRecord(incident, records[0]) ?? {};
  const object = detailsOfRecord(incident, records[0]).title.replace(/^\S+ /, '');
  const history = '`klog-lens history {resource}/{name}( -n {namespace})` on these logs, for the fields that both set';
  return {
    headline: fill('{who} [fight|fought] over {object}', { who: listed(writers), object }, !end),
    often: `${formatCount(records.length)} turns at writing it`,
    then: conflicts > 0 ? [`${counted(conflicts, 'write')} ended in a conflict`] : [],
    hit: writers,
    check: checkFrom([history], { resource, namespace, name }),
  };
};
