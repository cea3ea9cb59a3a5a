// Requests that failed or were turned away.
import { Kind } from '../../klog/records';
import type { Analysis } from '../analysis';
import { detailsOf, sentenceOf, timedSentenceOf } from '../calls/details';
import { Cause, Failure, type Level } from '../knowledge/terms';
import { groupBy, largest, rowsWith } from '../lists';
import { TOO_MANY_REQUESTS } from '../log/marker';
import { counted, figure, listed } from '../words';
import { type Finding, MAX_LEADS } from './finding';
import { between, during, leadsTo } from './repeats';

const UNAUTHORIZED = 401;
const LEVELS: (Level | undefined)[] = ['error', 'warning', 'info'];

const VERBS: Partial<Record<Failure, string>> = {
  [Failure.ServerError]: 'got a server error',
  [Failure.GaveUp]: 'lost their clients before they were answered',
  [Failure.Timeout]: 'timed out',
  [Failure.Etcd]: 'failed in etcd',
  [Failure.Panic]: 'made their handlers panic',
  [Failure.Webhook]: 'were refused because a webhook failed',
};

/** By kind of failure and level, in the order in which each first occurs. */
function failedCalls(analysis: Analysis): number[][] {
  const { failure } = analysis.calls;
  const isToldByWebhook = analysis.problemsWhere(({ effect }) => effect === 'failedClosed').length > 0;
  const failed = analysis.calls.where(
    (call) => failure[call] !== Failure.None && !(failure[call] === Failure.Webhook && isToldByWebhook),
  );
  return groupBy(failed, (call) => failure[call] * LEVELS.length + LEVELS.indexOf(analysis.levelOf(call)));
}

export function failedCallFindings(analysis: Analysis): Finding[] {
  const { calls, log, clients } = analysis;
  return failedCalls(analysis).map((group) => {
    const records = group.map((call) => calls.record[call]);
    const inEtcd = group.filter((call) => calls.cause[call] === Cause.Etcd && calls.isSlow(call)).length;
    const cause =
      inEtcd === 0 || calls.failure[group[0]] === Failure.Etcd
        ? ''
        : `, ${inEtcd === group.length ? 'all' : figure(inEtcd)} of them while waiting for etcd`;
    const victims = clients.ofCalls(group);
    const { title, error, status } = detailsOf(analysis, group[0]);
    const first = `The first: ${[title, status ? `status ${status}` : '', error].filter(Boolean).join(', ')}.`;
    const verb = VERBS[calls.failure[group[0]] as Failure] ?? 'failed';
    return {
      code: 'failed-call',
      severity: analysis.levelOf(group[0]) ?? 'error',
      count: group.length,
      record: records[0],
      message:
        group.length === 1
          ? timedSentenceOf(analysis, group[0])
          : `${counted(group.length, 'call')} ${verb} ${between(log, records)}${cause}.`,
      detail:
        group.length === 1 ? undefined : `${victims.length > 0 ? `They came from ${listed(victims)}. ` : ''}${first}`,
      check: log.topicOf(records[0]).check,
      weight: group.length,
      leads: () =>
        group.slice(0, MAX_LEADS).map((call) => ({ record: calls.record[call], label: sentenceOf(analysis, call) })),
      marks: [],
    };
  });
}

/** The access lines with this status, or else the audit events: a request that has both counts once. */
function recordsWith({ log }: Analysis, wanted: number): number[] {
  const found = rowsWith(log.records.status, [wanted], 0, log.records.length);
  const accessLines = found.filter((record) => log.records.kind[record] === Kind.Access);
  return accessLines.length > 0 ? accessLines : found;
}

export function throttledFindings(analysis: Analysis): Finding[] {
  const { log, clients } = analysis;
  const { client, subject } = log.records;
  const groups = groupBy(
    recordsWith(analysis, TOO_MANY_REQUESTS),
    (record) => `${clients.nameOf(client[record])}\n${subject[record]}`,
  );
  return largest(groups, MAX_LEADS, (records) => records.length).map((records) => {
    const level = log.subjectOf(records[0]);
    // A watch cache that is still loading answers 429 too.
    const isEarly = records.every((record) => analysis.runs.of(record)?.isOutOfService(log.records.time[record], 1000));
    return {
      code: 'throttled',
      about: clients.nameOf(client[records[0]]),
      severity: isEarly ? 'info' : 'warning',
      count: records.length,
      record: records[0],
      message: `${clients.nameOf(client[records[0]]) || 'A client'} had ${counted(records.length, 'request')} rejected with 429 ${during(log, records)}${level && `, at priority level ${level}`}.`,
      check: "The client's request rate, and the share and queues of its priority level.",
      weight: records.length,
      leads: leadsTo(log, records),
    };
  });
}

export function authFindings(analysis: Analysis): Finding[] {
  const { log, clients } = analysis;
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
  const reasons = commonest(logged, log.records.subject)
    .map((record) => log.subjectOf(record))
    .filter(Boolean);
  const senders = [
    ...new Set(commonest(answered, log.records.client).map((record) => clients.nameOf(log.records.client[record]))),
  ].filter(Boolean);
  return [
    {
      code: 'auth-failed',
      severity: 'warning',
      count: records.length,
      record: records[0],
      message: `${counted(records.length, 'request')} could not be authenticated ${during(log, records)}${reasons.length > 0 ? `: ${listed(reasons)}` : ''}.`,
      detail:
        senders.length > 0
          ? `Sent by ${listed(senders)}.`
          : 'These lines do not name the client; an audit log or -v=3 does.',
      check: 'Expired certificates, stale service-account tokens, and clock skew.',
      weight: records.length,
      leads: leadsTo(log, records),
    },
  ];
}
