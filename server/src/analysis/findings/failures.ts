// Requests that failed or were turned away.
import { groupBy, largest, rowsWith } from '../../base/lists';
import { counted, figure, listed } from '../../base/words';
import { CallFailure, Cause, type Level } from '../../components/terms';
import { TOO_MANY_REQUESTS } from '../../incident/classify/record-classifier';
import { Kind } from '../../records/records';
import type { Analysis } from '../analysis';
import { detailsOf, sentenceOf, timedSentenceOf } from '../calls/details';
import { MAX_LEADS, type Finding } from './finding';
import { between, during, leadsTo } from './repeats';

const UNAUTHORIZED = 401;
const LEVELS: (Level | undefined)[] = ['error', 'warning', 'info'];

const VERBS: Partial<Record<CallFailure, string>> = {
  [CallFailure.ServerError]: 'got a server error',
  [CallFailure.GaveUp]: 'lost their clients before they were answered',
  [CallFailure.Timeout]: 'timed out',
  [CallFailure.Etcd]: 'failed in etcd',
  [CallFailure.Panic]: 'made their handlers panic',
  [CallFailure.Webhook]: 'were refused because a webhook failed',
};

/** By kind of failure and level, in the order in which each first occurs. */
function failedCalls(analysis: Analysis): number[][] {
  const { failure } = analysis.calls;
  const isToldByWebhook = analysis.problemsWhere(({ effect }) => effect === 'failedClosed').length > 0;
  const failed = analysis.calls.where(
    (call) => failure[call] !== CallFailure.None && !(failure[call] === CallFailure.Webhook && isToldByWebhook),
  );
  return groupBy(failed, (call) => failure[call] * LEVELS.length + LEVELS.indexOf(analysis.levelOf(call)));
}

export function failedCallFindings(analysis: Analysis): Finding[] {
  const { calls, incident, clients } = analysis;
  return failedCalls(analysis).map((group) => {
    const records = group.map((call) => calls.record[call]);
    const inEtcd = group.filter((call) => calls.cause[call] === Cause.Etcd && calls.isSlow(call)).length;
    const cause =
      inEtcd === 0 || calls.failure[group[0]] === CallFailure.Etcd
        ? ''
        : `, ${inEtcd === group.length ? 'all' : figure(inEtcd)} of them while waiting for etcd`;
    const victims = clients.ofCalls(group);
    const { title, error, status } = detailsOf(analysis, group[0]);
    const first = `The first: ${[title, status ? `status ${status}` : '', error].filter(Boolean).join(', ')}.`;
    const verb = VERBS[calls.failure[group[0]] as CallFailure] ?? 'failed';
    return {
      code: 'failed-call',
      severity: analysis.levelOf(group[0]) ?? 'error',
      count: group.length,
      record: records[0],
      message:
        group.length === 1
          ? timedSentenceOf(analysis, group[0])
          : `${counted(group.length, 'call')} ${verb} ${between(incident, records)}${cause}.`,
      detail:
        group.length === 1 ? undefined : `${victims.length > 0 ? `They came from ${listed(victims)}. ` : ''}${first}`,
      nextStep: incident.ruleOf(records[0]).nextStep,
      weight: group.length,
      leads: () =>
        group.slice(0, MAX_LEADS).map((call) => ({ record: calls.record[call], label: sentenceOf(analysis, call) })),
      marks: [],
    };
  });
}

/** The access lines with this status, or else the audit events: a request that has both counts once. */
function recordsWith({ incident }: Analysis, wanted: number): number[] {
  const found = rowsWith(incident.records.status, [wanted], 0, incident.records.length);
  const accessLines = found.filter((record) => incident.records.kind[record] === Kind.Access);
  return accessLines.length > 0 ? accessLines : found;
}

export function throttledFindings(analysis: Analysis): Finding[] {
  const { incident, clients } = analysis;
  const { client, subject } = incident.records;
  const groups = groupBy(
    recordsWith(analysis, TOO_MANY_REQUESTS),
    (record) => `${clients.nameOf(client[record])}\n${subject[record]}`,
  );
  return largest(groups, MAX_LEADS, (records) => records.length).map((records) => {
    const level = incident.subjectOf(records[0]);
    // A watch cache that is still loading answers 429 too.
    const isEarly = records.every((record) =>
      analysis.runs.of(record)?.isOutOfService(incident.records.time[record], 1000),
    );
    return {
      code: 'throttled',
      about: clients.nameOf(client[records[0]]),
      severity: isEarly ? 'info' : 'warning',
      count: records.length,
      record: records[0],
      message: `${clients.nameOf(client[records[0]]) || 'A client'} had ${counted(records.length, 'request')} rejected with 429 ${during(incident, records)}${level && `, at priority level ${level}`}.`,
      nextStep: "The client's request rate, and the share and queues of its priority level.",
      weight: records.length,
      leads: leadsTo(incident, records),
    };
  });
}

export function authFindings(analysis: Analysis): Finding[] {
  const { incident, clients } = analysis;
  const answered = recordsWith(analysis, UNAUTHORIZED);
  const logged = analysis.problemsWhere(({ effect }) => effect === 'unauthenticated');
  const records = logged.length > 0 ? logged : answered;
  if (records.length === 0) return [];
  const commonest = (all: number[], column: Uint16Array): number[] =>
    largest(
      groupBy(all, (record) => column[record]),
      20,
      (group) => group.length,
    ).map(([first]) => first);
  const reasons = commonest(logged, incident.records.subject)
    .map((record) => incident.subjectOf(record))
    .filter(Boolean);
  const senders = [
    ...new Set(
      commonest(answered, incident.records.client).map((record) => clients.nameOf(incident.records.client[record])),
    ),
  ].filter(Boolean);
  return [
    {
      code: 'auth-failed',
      severity: 'warning',
      count: records.length,
      record: records[0],
      message: `${counted(records.length, 'request')} could not be authenticated ${during(incident, records)}${reasons.length > 0 ? `: ${listed(reasons)}` : ''}.`,
      detail:
        senders.length > 0
          ? `Sent by ${listed(senders)}.`
          : 'These lines do not name the client; an audit log or -v=3 does.',
      nextStep: 'Expired certificates, stale service-account tokens, and clock skew.',
      weight: records.length,
      leads: leadsTo(incident, records),
    },
  ];
}
