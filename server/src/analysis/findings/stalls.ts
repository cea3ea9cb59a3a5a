import { groupBy, largest } from '../../base/lists';
import { capitalized, counted, duration, figure, listed } from '../../base/words';
import { Cause, CAUSE_NAMES } from '../../components/terms';
import type { Analysis } from '../analysis';
import { detailsOf, sentenceOf, timedSentenceOf, webhookName } from '../calls/details';
import { type Finding, MAX_LEADS, Rank } from './finding';

/** The worst stalls get a finding each, and the rest share one. */
const OWN_FINDINGS = 3;
/** Calls that end this close together were released by one thing. */
const RELEASE_MS = 100;

export const CHECKS: Record<Cause, string> = {
  [Cause.Etcd]: "etcd's log and disk latency (wal_fsync) at that time, its leader changes, and the network to it.",
  [Cause.Webhook]: "The webhook's pods, and whether its rules and timeoutSeconds can be narrower.",
  [Cause.Response]: "The client's network and reading speed, and whether it can list in pages.",
  [Cause.Apiserver]: "The apiserver's CPU, its watch caches and its priority-and-fairness queues.",
  [Cause.Unknown]: "etcd's log, and the apiserver's CPU and network, at that time.",
};

/** A few words, for the outline, a CodeLens or the timeline. */
export function stallTitle({ incident, stalls }: Analysis, stall: number): string {
  const who =
    stalls.cause[stall] === Cause.Webhook
      ? webhookName(incident, stalls.webhook[stall])
      : CAUSE_NAMES[stalls.cause[stall]];
  const what =
    stalls.cause[stall] === Cause.Unknown
      ? 'Stall of unknown cause'
      : stalls.cause[stall] === Cause.Response
        ? 'Slow response'
        : `${who} stall`;
  return `${what}: ${duration(stalls.spanMs(stall))}, ${counted(stalls.size[stall], 'call')}${stalls.failed[stall] ? `, ${figure(stalls.failed[stall])} failed` : ''}`;
}

function headline(analysis: Analysis, stall: number): string {
  const { stalls } = analysis;
  if (stalls.size[stall] === 1) return timedSentenceOf(analysis, stalls.worstCall[stall]).slice(0, -1);
  const when = `for ${duration(stalls.spanMs(stall))} at ${analysis.incident.clockOf(stalls.start[stall])}`;
  const calls = counted(stalls.size[stall], 'call');
  const headlines: Record<Cause, string> = {
    [Cause.Etcd]: `etcd stalled ${when} and held up ${calls}`,
    [Cause.Webhook]: `${capitalized(webhookName(analysis.incident, stalls.webhook[stall]))} was slow ${when} and held up ${calls}`,
    [Cause.Response]: `${calls} were slow to send their responses ${when}`,
    [Cause.Apiserver]: `${calls} waited inside the apiserver ${when}`,
    [Cause.Unknown]: `${calls} were held up ${when}, and the log does not show by what`,
  };
  return (
    headlines[stalls.cause[stall] as Cause] +
    (stalls.failed[stall] > 0
      ? `; ${stalls.failed[stall] === stalls.size[stall] ? 'all' : figure(stalls.failed[stall])} of them failed`
      : '')
  );
}

/** What the stall did to leaders, as the end of a sentence. */
function leaseClause({ leases, stalls, incident, settings }: Analysis, stall: number): string {
  const deadlineMs = settings.renewDeadlineSeconds * 1000;
  if (stalls.failed[stall] === 0 && stalls.spanMs(stall) < deadlineMs / 4) return '';
  const isIn = (record: number): boolean =>
    record >= 0 &&
    incident.records.time[record] >= stalls.start[stall] &&
    incident.records.time[record] <= stalls.end[stall] + 1000;
  const nameOf = ({ name }: { name: string }): string => name.replace(/^kube-system\//, '');
  const lost = leases.filter((lease) => isIn(lease.loss));
  if (lost.length > 0)
    return `, and ${listed(lost.map(nameOf))} lost ${lost.length > 1 ? 'their leases' : 'its lease'}`;
  const failed = leases.filter((lease) => isIn(lease.firstFailure));
  if (failed.length > 0)
    return `, and ${counted(failed.length, 'leader')} could not renew ${failed.length > 1 ? 'their leases' : 'its lease'}`;
  const slowest = leases.find((lease) => stalls.of(lease.slowestCall) === stall);
  if (!slowest || stalls.size[stall] === 1 || slowest.slowestMs < deadlineMs / 4) return '';
  return `, and one leader took ${duration(slowest.slowestMs)}${slowest.slowestMs > deadlineMs ? ', more than' : ' of'} its ${duration(deadlineMs)}${slowest.slowestMs > deadlineMs ? ',' : ''} to renew its lease`;
}

export function stallSentence(analysis: Analysis, stall: number): string {
  return `${headline(analysis, stall)}${leaseClause(analysis, stall)}.`;
}

function ownFinding(analysis: Analysis, stall: number): Finding {
  const { calls, clients, stalls } = analysis;
  const members = stalls.callsOf(stall);
  const victims = clients.ofCalls(members);
  const isOverTarget = stalls.failed[stall] > 0 || members.some((call) => calls.ms[call] >= analysis.targetMsOf(call));
  const isOutage = stalls.failed[stall] > 0 && stalls.size[stall] > 2 && stalls.cause[stall] !== Cause.Webhook;
  const worst = `Worst: ${detailsOf(analysis, stalls.worstCall[stall]).title}, ${duration(calls.ms[stalls.worstCall[stall]])}.`;
  const facts = [
    victims.length > 0 ? `It hit ${listed(victims)}.` : '',
    worst,
    stalls.inferred[stall] > 0
      ? `For ${counted(stalls.inferred[stall], 'call')} the cause is inferred from the others.`
      : '',
  ];
  const released = members.filter((call) => stalls.end[stall] - calls.end(call) < RELEASE_MS);
  if (stalls.cause[stall] === Cause.Unknown && clients.ofCalls(released).length > 2) {
    facts.push(`${released.length} calls of different clients ended at the same moment, as they do when etcd stalls.`);
  }
  return {
    code: 'slow-call',
    severity: isOutage ? 'error' : isOverTarget ? 'warning' : 'info',
    count: stalls.size[stall],
    record: calls.record[stalls.worstCall[stall]],
    message: stallSentence(analysis, stall),
    detail: stalls.size[stall] > 1 ? facts.filter(Boolean).join(' ') : undefined,
    nextStep: CHECKS[stalls.cause[stall] as Cause],
    rank: isOutage ? Rank.StallWithFailures : isOverTarget ? Rank.WarningStall : Rank.InfoStall,
    weight: stalls.weightOf(stall),
    leads: () =>
      members
        .toSorted((a, b) => calls.ms[b] - calls.ms[a])
        .slice(0, MAX_LEADS)
        .map((call) => ({ record: calls.record[call], label: sentenceOf(analysis, call) })),
    marks: [],
  };
}

function sharedFinding(analysis: Analysis, group: number[]): Finding {
  const { calls, stalls } = analysis;
  let [count, longest, isOverTarget] = [0, group[0], false];
  group.forEach((stall) => {
    count += stalls.size[stall];
    if (stalls.spanMs(stall) > stalls.spanMs(longest)) longest = stall;
    isOverTarget ||= stalls.worstMs(stall) >= analysis.targetMsOf(stalls.worstCall[stall]);
  });
  const [cause, webhook] = [stalls.cause[longest] as Cause, stalls.webhook[longest]];
  const kind =
    cause === Cause.Unknown
      ? 'of unknown cause'
      : cause === Cause.Response
        ? 'in sending responses'
        : `in ${cause === Cause.Webhook ? webhookName(analysis.incident, webhook) : CAUSE_NAMES[cause]}`;
  return {
    code: 'slow-call',
    severity: isOverTarget ? 'warning' : 'info',
    count,
    record: calls.record[stalls.worstCall[longest]],
    message: `${counted(group.length, 'more stall')} ${kind} held up ${counted(count, 'call')}. The longest lasted ${duration(stalls.spanMs(longest))}, at ${analysis.incident.clockOf(stalls.start[longest])}.`,
    weight: group.length,
    leads: () =>
      group.slice(0, MAX_LEADS).map((stall) => ({
        record: calls.record[stalls.firstCall[stall]],
        label: `${analysis.incident.clockOf(stalls.start[stall])} ${stallTitle(analysis, stall)}`,
      })),
    marks: [],
  };
}

/** Every cause gets at least one finding of its own, so that etcd's many stalls cannot hide a slow webhook. */
export function stallFindings(analysis: Analysis): Finding[] {
  const { stalls } = analysis;
  return groupBy(stalls.all, (stall) => stalls.cause[stall] * 2 ** 16 + stalls.webhook[stall])
    .slice(0, MAX_LEADS)
    .flatMap((group) => {
      const worst = largest(group, group.length <= OWN_FINDINGS + 1 ? group.length : OWN_FINDINGS, stalls.weightOf);
      for (const stall of worst) group.splice(group.indexOf(stall), 1);
      return [
        ...worst.map((stall) => ownFinding(analysis, stall)),
        ...(group.length > 0 ? [sharedFinding(analysis, group)] : []),
      ];
    });
}
