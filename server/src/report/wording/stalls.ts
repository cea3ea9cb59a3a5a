// Slow calls.

import type { Analysis } from '../../analysis/analysis';
import { detailsOf } from '../../analysis/calls/details';
import { testimonyOn } from '../../analysis/calls/witnesses';
import { processNameOf } from '../../analysis/runs/summary';
import { largest } from '../../base/lists';
import { capitalized, counted, duration, figure, listed } from '../../base/words';
import { UNKNOWN } from '../../components/registry';
import { Cause, CAUSE_NAMES } from '../../components/terms';
import { Flag } from '../../incident/classify/columns';
import { sentenceOf, stallTitle, timedSentenceOf, webhookName } from './calls';
import { clause, MAX_LEADS, type Wording } from './words';

/** Calls that end this close together were released by one thing. */
const RELEASE_MS = 100;

const CHECKS: Record<Cause, string> = {
  [Cause.Etcd]: "etcd's log and disk latency (wal_fsync) at that time, its leader changes, and the network to it.",
  [Cause.Webhook]: "The webhook's pods, and whether its rules and timeoutSeconds can be narrower.",
  [Cause.Response]: "The client's network and reading speed, and whether it can list in pages.",
  [Cause.Apiserver]: "The apiserver's CPU, its watch caches and its priority-and-fairness queues.",
  [Cause.Authentication]: 'The authentication webhook or OIDC provider, and the network to it.',
  [Cause.Authorization]: 'The authorization webhook, and the network to it.',
  [Cause.Kms]: 'The KMS plugin, and the key service behind it.',
  [Cause.Unknown]:
    "At that time: etcd's log, the apiserver's CPU and network, and any webhook that it asks to authenticate or authorize.",
};

const TESTIMONY_CHECKS = {
  stoodStill: "The apiserver's CPU limit and memory, and whether its machine was paused or swapping.",
  cutOff: 'The network between this apiserver and etcd, and the member that it talks to.',
};

function headline(analysis: Analysis, stall: number): string {
  const { stalls } = analysis;
  const testimony = testimonyOn(analysis, stall)?.kind;
  if (stalls.size[stall] === 1 && !testimony) return timedSentenceOf(analysis, stalls.worstCall[stall]).slice(0, -1);
  const when = `for ${duration(stalls.spanMs(stall))} at ${analysis.incident.clockOf(stalls.start[stall])}`;
  const calls = counted(stalls.size[stall], 'call');
  const areLists = stalls.callsOf(stall).every((call) => analysis.calls.flags[call] & Flag.List);
  const headlines: Record<Cause, string> = {
    [Cause.Etcd]: `${analysis.datastore} stalled ${when} and held up ${calls}`,
    [Cause.Webhook]: `${capitalized(webhookName(analysis.incident, stalls.webhook[stall]))} was slow ${when} and held up ${calls}`,
    [Cause.Response]: `${calls} were slow to send their responses ${when}`,
    [Cause.Apiserver]: `${calls} waited inside the apiserver ${when}`,
    [Cause.Authentication]: `Authentication was slow ${when} and held up ${calls}`,
    [Cause.Authorization]: `Authorization was slow ${when} and held up ${calls}`,
    [Cause.Kms]: `The KMS plugin was slow ${when} and held up ${calls}`,
    [Cause.Unknown]: areLists
      ? `${counted(stalls.size[stall], 'list')} took up to ${duration(stalls.worstMs(stall))} from ${analysis.incident.clockOf(stalls.start[stall])}, and the log does not show why`
      : `${calls} were held up ${when}, and the log does not show by what`,
  };
  const run = analysis.runs.of(analysis.calls.record[stalls.worstCall[stall]]);
  const server = run && run.component !== UNKNOWN ? processNameOf(run) : 'The apiserver';
  const testimonies = {
    stoodStill: `${server} itself stood still ${when}: it logged and accepted nothing while clients were asking. That held up ${calls}`,
    cutOff: `The connection from ${server} to etcd was stuck ${when} and held up ${calls}, while another apiserver wrote to etcd at its usual speed`,
  };
  return (
    (testimony ? testimonies[testimony] : headlines[stalls.cause[stall] as Cause]) +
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
  const lost = leases.filter((lease) => lease.losses.some(isIn));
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

export const stallWords: Wording<'stall'> = (analysis, { cause }, { stall }) => {
  const { calls, clients, stalls } = analysis;
  const members = stalls.callsOf(stall);
  const victims = clients.ofCalls(members);
  const released = members.filter((call) => stalls.end[stall] - calls.end(call) < RELEASE_MS);
  const testimony = testimonyOn(analysis, stall);
  const facts = [
    `Slowest call: ${detailsOf(analysis, stalls.worstCall[stall]).title}, ${duration(calls.ms[stalls.worstCall[stall]])}.`,
    stalls.inferred[stall] > 0 &&
      `For ${counted(stalls.inferred[stall], 'call')} the cause is inferred from the others.`,
    stalls.cause[stall] === Cause.Unknown &&
      !cause &&
      !testimony &&
      clients.ofCalls(released).length > 2 &&
      `${released.length} calls of different clients ended at the same moment, as they do when etcd stalls.`,
  ];
  const brief = `${counted(stalls.size[stall], 'call was', 'calls were')} held up for ${duration(stalls.spanMs(stall))}${stalls.failed[stall] > 0 ? ` (${figure(stalls.failed[stall])} failed)` : ''}`;
  const isRenamed = cause && stalls.cause[stall] !== Cause.Webhook;
  return {
    // Under its cause it blames nothing itself.
    message: isRenamed
      ? `${brief} at ${analysis.incident.clockOf(stalls.start[stall])}${leaseClause(analysis, stall)}.`
      : stallSentence(analysis, stall),
    brief:
      isRenamed || stalls.size[stall] === 1
        ? brief
        : clause(headline(analysis, stall)).replace(/ at [\d :-]+\d| and held up.*/g, ''),
    hit: victims,
    detail: stalls.size[stall] > 1 || isRenamed ? facts.filter(Boolean).join(' ') : undefined,
    nextStep: testimony ? TESTIMONY_CHECKS[testimony.kind] : CHECKS[stalls.cause[stall] as Cause],
    leads: () =>
      largest(members, MAX_LEADS, (call) => calls.ms[call]).map((call) => ({
        record: calls.record[call],
        label: sentenceOf(analysis, call),
      })),
    marks: [],
  };
};

export const stallsWords: Wording<'stalls'> = (analysis, { count }, { stalls: group }) => {
  const { calls, stalls, incident } = analysis;
  const [longest] = largest(group, 1, (stall) => stalls.spanMs(stall));
  const cause: Cause = stalls.cause[longest];
  const kinds: Partial<Record<Cause, string>> = {
    [Cause.Unknown]: 'of unknown cause',
    [Cause.Response]: 'in sending responses',
    [Cause.Webhook]: `in ${webhookName(incident, stalls.webhook[longest])}`,
    [Cause.Etcd]: `in ${analysis.datastore}`,
  };
  return {
    message: `${counted(group.length, 'shorter stall')} ${kinds[cause] ?? `in ${CAUSE_NAMES[cause]}`} held up ${counted(count, 'call')}. The longest of them lasted ${duration(stalls.spanMs(longest))}, at ${incident.clockOf(stalls.start[longest])}.`,
    leads: () =>
      group.slice(0, MAX_LEADS).map((stall) => ({
        record: calls.record[stalls.firstCall[stall]],
        label: `${incident.clockOf(stalls.start[stall])} ${stallTitle(analysis, stall)}`,
      })),
    marks: [],
  };
};

export const heavyListWords: Wording<'heavyLists'> = (analysis, { about }, { lists, victims, items }) => {
  const { calls, clients, incident } = analysis;
  const worstOf = (own: number[]): string => duration(calls.ms[largest(own, 1, (call) => calls.ms[call])[0]]);
  const [earliest] = largest(lists, 1, (call) => -calls.start[call]);
  const what = detailsOf(analysis, lists[0]).title.replace(/^\S+ /, '');
  return {
    message: [
      `${about || 'One client'} sent ${counted(lists.length, 'large list')} of ${what}${items > 0 ? `, ${figure(items)} objects without paging,` : ''} from ${incident.clockOf(calls.start[earliest])} on, which took up to ${worstOf(lists)}.`,
      ...(victims.length > 0
        ? [
            `They slowed ${counted(victims.length, 'call')} of ${listed(clients.ofCalls(victims), 2) || 'others'} to as much as ${worstOf(victims)}.`,
          ]
        : []),
    ].join(' '),
    hit: clients.ofCalls(victims.length > 0 ? victims : lists),
    nextStep:
      'Whether that client can list in pages, from the cache or through an informer; else give it a priority level of its own.',
    marks: [],
  };
};
