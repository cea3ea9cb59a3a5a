// Requests that failed, were turned away, or fought.

import type { Clients } from '../../analysis/calls/clients';
import { detailsOf, detailsOfRecord, requestOfRecord } from '../../analysis/calls/details';
import { evenSample, groupBy, largest } from '../../base/lists';
import { clip, counted, figure, listed } from '../../base/words';
import { CallFailure, Cause } from '../../components/terms';
import type { Incident } from '../../incident/incident';
import { toText } from '../../input/source';
import { sentenceOf, timedSentenceOf } from './calls';
import { MAX_LEADS, type Wording, between, during, safe } from './words';

const VERBS: Partial<Record<CallFailure, string>> = {
  [CallFailure.ServerError]: 'failed with a server error',
  [CallFailure.Abandoned]: 'timed out or lost their clients',
  [CallFailure.GaveUp]: 'lost their clients before they were answered',
  [CallFailure.Timeout]: 'timed out',
  [CallFailure.Etcd]: 'failed in etcd',
  [CallFailure.Panic]: 'made their handlers panic',
  [CallFailure.Webhook]: 'were refused because a webhook failed',
};

export const failedCallWords: Wording<'failedCalls'> = (analysis, { records }, { calls: group }) => {
  const { calls, incident, clients } = analysis;
  const inEtcd = group.filter((call) => calls.cause[call] === Cause.Etcd && calls.isSlow(call)).length;
  const cause =
    inEtcd === 0 || calls.failure[group[0]] === CallFailure.Etcd
      ? ''
      : `, ${inEtcd === group.length ? 'all' : figure(inEtcd)} of them while waiting for ${analysis.datastore}`;
  const victims = clients.ofCalls(group);
  const { title, error, status } = detailsOf(analysis, group[0]);
  const first = `The first: ${[title, status ? `status ${status}` : '', error].filter(Boolean).join(', ')}.`;
  const brief = `${counted(group.length, 'call')} ${(group.length > 1 && VERBS[calls.failure[group[0]] as CallFailure]) || 'failed'}`;
  return {
    message:
      group.length === 1 ? timedSentenceOf(analysis, group[0]) : `${brief} ${between(incident, records)}${cause}.`,
    brief,
    hit: victims,
    detail: group.length === 1 ? undefined : first,
    nextStep: incident.ruleOf(records[0]).nextStep ?? "The apiserver's log and etcd's at that time.",
    leads: () =>
      group.slice(0, MAX_LEADS).map((call) => ({ record: calls.record[call], label: sentenceOf(analysis, call) })),
    marks: [],
  };
};

export const throttledWords: Wording<'throttled'> = ({ incident }, { records, about }) => {
  const level = incident.subjectOf(records[0]);
  return {
    message: `${about || 'A client'} had ${counted(records.length, 'request')} rejected with 429 ${during(incident, records)}${level && `, at priority level ${level}`}.`,
    hit: about ? [about] : [],
    nextStep: "The client's request rate, and the share and queues of its priority level.",
  };
};

function titlesOf(incident: Incident, records: readonly number[]): string[] {
  const titles = evenSample([...records], 50).map((record) => detailsOfRecord(incident, record).title);
  return largest(groupBy(titles, String), 3, ({ length }) => length).map(
    ([title]) => title[0].toLowerCase() + title.slice(1),
  );
}

export const evictionWords: Wording<'evictions'> = ({ incident }, { records, about }) => {
  const { namespace = '', name = '' } = requestOfRecord(incident, records[0]) ?? {};
  return {
    message: `A PodDisruptionBudget blocked ${counted(records.length, 'eviction')} by ${about || 'a client'} ${during(incident, records)}, the first of the pod ${clip(toText(`${namespace}/${name}`))}.`,
    hit: about ? [about] : [],
    nextStep: `The pods that are not ready. Run: kubectl get pdb -n ${safe(namespace)}`,
  };
};

export const refusedWords: Wording<'refused'> = ({ incident }, { records }, { users }) => ({
  message: `${counted(records.length, 'request')} of ${listed(users) || 'a client'} ${records.length > 1 ? 'were' : 'was'} forbidden (403) ${during(incident, records)}, such as to ${titlesOf(incident, records)[0]}.`,
  hit: users,
  nextStep: `That account's roles and bindings. Run: kubectl auth can-i --list --as ${safe(users.at(0))}`,
});

export function sendersOf(incident: Incident, clients: Clients, answered: readonly number[]): string[] {
  const names = groupBy(answered, (record) => incident.records.client[record]).sort((a, b) => b.length - a.length);
  return [...new Set(names.map(([first]) => clients.nameOf(incident.records.client[first])))].filter(Boolean);
}

export const unauthenticatedWords: Wording<'unauthenticated'> = ({ incident, clients }, { records }) => ({
  message: `${counted(records.length, 'request')} could not be authenticated ${during(incident, records)}.`,
  hit: sendersOf(incident, clients, records),
  nextStep: 'Expired certificates, stale service-account tokens, and clock skew.',
});

export const writeFightWords: Wording<'writeFight'> = (
  { incident, clients },
  { records, end },
  { writers, conflicts },
) => ({
  message: `${listed([...new Set(writers.map((writer) => clients.nameOf(writer)))])} ${end ? 'fought' : 'fight'} over ${detailsOfRecord(incident, records[0]).title.replace(/^\S+ /, '')}: they took ${figure(records.length)} turns at writing it ${during(incident, records)}${conflicts > 0 ? `, and ${figure(conflicts)} of those ended in a conflict` : ''}.`,
  hit: writers.map((writer) => clients.nameOf(writer)),
  nextStep: 'Which of them should own the fields that both set: klog-lens history shows their changes.',
});
