import type { Analysis } from '../analysis';
import { detailsOf, sentenceOf, timedSentenceOf, webhookName } from '../calls/details';
import { callsOf, type Stall } from '../calls/stalls';
import { Cause, CAUSE_NAMES } from '../knowledge/terms';
import { groupBy, largest } from '../lists';
import { capitalized, counted, duration, figure, listed } from '../words';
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

export function weightOf(stall: Stall): number {
  return stall.end - stall.start + 2 * stall.worstMs + 50 * stall.calls + 2000 * stall.failed;
}

/** A few words, for the outline, a CodeLens or the timeline. */
export function stallTitle({ log }: Analysis, stall: Stall): string {
  const who = stall.cause === Cause.Webhook ? webhookName(log, stall.webhook) : CAUSE_NAMES[stall.cause];
  const what =
    stall.cause === Cause.Unknown
      ? 'Stall of unknown cause'
      : stall.cause === Cause.Response
        ? 'Slow response'
        : `${who} stall`;
  return `${what}: ${duration(stall.end - stall.start)}, ${counted(stall.calls, 'call')}${stall.failed ? `, ${figure(stall.failed)} failed` : ''}`;
}

function headline(analysis: Analysis, stall: Stall): string {
  if (stall.calls === 1) return timedSentenceOf(analysis, stall.worstCall).slice(0, -1);
  const when = `for ${duration(stall.end - stall.start)} at ${analysis.log.clockOf(stall.start)}`;
  const calls = counted(stall.calls, 'call');
  const headlines: Record<Cause, string> = {
    [Cause.Etcd]: `etcd stalled ${when} and held up ${calls}`,
    [Cause.Webhook]: `${capitalized(webhookName(analysis.log, stall.webhook))} was slow ${when} and held up ${calls}`,
    [Cause.Response]: `${calls} were slow to send their responses ${when}`,
    [Cause.Apiserver]: `${calls} waited inside the apiserver ${when}`,
    [Cause.Unknown]: `${calls} were held up ${when}, and the log does not show by what`,
  };
  return (
    headlines[stall.cause] +
    (stall.failed > 0 ? `; ${stall.failed === stall.calls ? 'all' : figure(stall.failed)} of them failed` : '')
  );
}

/** What the stall did to leaders, as the end of a sentence. */
function leaseClause({ leases, calls, log, settings }: Analysis, stall: Stall): string {
  const deadlineMs = settings.renewDeadlineSeconds * 1000;
  if (stall.failed === 0 && stall.end - stall.start < deadlineMs / 4) return '';
  const isIn = (record: number): boolean =>
    record >= 0 && log.records.time[record] >= stall.start && log.records.time[record] <= stall.end + 1000;
  const nameOf = ({ name }: { name: string }): string => name.replace(/^kube-system\//, '');
  const lost = leases.filter((lease) => isIn(lease.loss));
  if (lost.length > 0)
    return `, and ${listed(lost.map(nameOf))} lost ${lost.length > 1 ? 'their leases' : 'its lease'}`;
  const failed = leases.filter((lease) => isIn(lease.firstFailure));
  if (failed.length > 0)
    return `, and ${counted(failed.length, 'leader')} could not renew ${failed.length > 1 ? 'their leases' : 'its lease'}`;
  const slowest = leases.find((lease) => lease.slowestCall >= 0 && calls.stall[lease.slowestCall] === stall.index + 1);
  if (!slowest || stall.calls === 1 || slowest.slowestMs < deadlineMs / 4) return '';
  return `, and one leader took ${duration(slowest.slowestMs)}${slowest.slowestMs > deadlineMs ? ', more than' : ' of'} its ${duration(deadlineMs)}${slowest.slowestMs > deadlineMs ? ',' : ''} to renew its lease`;
}

export function stallSentence(analysis: Analysis, stall: Stall): string {
  return `${headline(analysis, stall)}${leaseClause(analysis, stall)}.`;
}

function ownFinding(analysis: Analysis, stall: Stall): Finding {
  const { calls, clients } = analysis;
  const members = callsOf(stall, calls);
  const victims = clients.ofCalls(members);
  const isOverTarget = stall.failed > 0 || members.some((call) => calls.ms[call] >= analysis.targetMsOf(call));
  const isOutage = stall.failed > 0 && stall.calls > 2 && stall.cause !== Cause.Webhook;
  const worst = `Worst: ${detailsOf(analysis, stall.worstCall).title}, ${duration(calls.ms[stall.worstCall])}.`;
  const facts = [
    victims.length > 0 ? `It hit ${listed(victims)}.` : '',
    worst,
    stall.inferred > 0 ? `For ${counted(stall.inferred, 'call')} the cause is inferred from the others.` : '',
  ];
  const released = members.filter((call) => stall.end - calls.end(call) < RELEASE_MS);
  if (stall.cause === Cause.Unknown && clients.ofCalls(released).length > 2) {
    facts.push(`${released.length} calls of different clients ended at the same moment, as they do when etcd stalls.`);
  }
  return {
    code: 'slow-call',
    severity: isOutage ? 'error' : isOverTarget ? 'warning' : 'info',
    count: stall.calls,
    record: calls.record[stall.worstCall],
    message: stallSentence(analysis, stall),
    detail: stall.calls > 1 ? facts.filter(Boolean).join(' ') : undefined,
    check: CHECKS[stall.cause],
    rank: isOutage ? Rank.StallWithFailures : isOverTarget ? Rank.WarningStall : Rank.InfoStall,
    weight: weightOf(stall),
    leads: () =>
      members
        .toSorted((a, b) => calls.ms[b] - calls.ms[a])
        .slice(0, MAX_LEADS)
        .map((call) => ({ record: calls.record[call], label: sentenceOf(analysis, call) })),
    marks: [],
  };
}

function sharedFinding(analysis: Analysis, stalls: Stall[]): Finding {
  const { calls } = analysis;
  let [count, longest, isOverTarget] = [0, stalls[0], false];
  for (const stall of stalls) {
    count += stall.calls;
    if (stall.end - stall.start > longest.end - longest.start) longest = stall;
    isOverTarget ||= stall.worstMs >= analysis.targetMsOf(stall.worstCall);
  }
  const { cause, webhook } = stalls[0];
  const kind =
    cause === Cause.Unknown
      ? 'of unknown cause'
      : cause === Cause.Response
        ? 'in sending responses'
        : `in ${cause === Cause.Webhook ? webhookName(analysis.log, webhook) : CAUSE_NAMES[cause]}`;
  return {
    code: 'slow-call',
    severity: isOverTarget ? 'warning' : 'info',
    count,
    record: calls.record[longest.worstCall],
    message: `${counted(stalls.length, 'more stall')} ${kind} held up ${counted(count, 'call')}. The longest lasted ${duration(longest.end - longest.start)}, at ${analysis.log.clockOf(longest.start)}.`,
    weight: stalls.length,
    leads: () =>
      stalls.slice(0, MAX_LEADS).map((stall) => ({
        record: calls.record[stall.firstCall],
        label: `${analysis.log.clockOf(stall.start)} ${stallTitle(analysis, stall)}`,
      })),
    marks: [],
  };
}

/** Every cause gets at least one finding of its own, so that etcd's many stalls cannot hide a slow webhook. */
export function stallFindings(analysis: Analysis): Finding[] {
  return groupBy(analysis.stalls, (stall) => stall.cause * 2 ** 16 + stall.webhook)
    .slice(0, MAX_LEADS)
    .flatMap((stalls) => {
      const worst = largest(stalls, stalls.length <= OWN_FINDINGS + 1 ? stalls.length : OWN_FINDINGS, weightOf);
      const rest = stalls.filter((stall) => !worst.includes(stall));
      return [
        ...worst.map((stall) => ownFinding(analysis, stall)),
        ...(rest.length > 0 ? [sharedFinding(analysis, rest)] : []),
      ];
    });
}
