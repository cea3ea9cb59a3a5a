// Slow calls.

import type { Analysis } from '../../analysis/analysis';
import { detailsOf } from '../../analysis/calls/details';
import { otherCauseOf } from '../../analysis/calls/witnesses';
import { processNameOf } from '../../analysis/runs/summary';
import { largest } from '../../base/lists';
import { counted, duration, formatCount, joinParts, times } from '../../base/words';
import { Cause } from '../../components/terms';
import { stallsOf } from '../../diagnosis/diagnosis';
import type { Finding } from '../../diagnosis/episode';
import { itemsListedBy } from '../../diagnosis/episodes/stalls';
import { Flag } from '../../incident/classify/columns';
import { causeOf, stallTitle } from '../calls';
import { quoteAt } from '../quote';
import { endingOf } from './extent';
import { MAX_LEADS, type PartsOf } from './parts';
import { leadToCall } from './requests';

/** Calls that end this close together were released by one thing. */
const RELEASE_MS = 100;
const MAX_STALLS_READ = 200;

type Words = { headline: string; means?: string; check: string };

/** `{how}` is how often and for how long, and `{calls}` how many calls. */
const WORDS: Record<Cause | 'stoodStill' | 'cutOff' | 'ofClient', Words> = {
  [Cause.Etcd]: {
    headline: '{store} stalled {how} and held up {calls}',
    check: 'Its log around {time}, for "slow fdatasync" and leader changes',
  },
  [Cause.Webhook]: {
    headline: '(webhook {about}|a webhook) was slow {how} and held up {calls}',
    check: "The webhook's pods around {time}, and whether its rules and timeoutSeconds can be narrower",
  },
  [Cause.Response]: {
    headline: '{calls} were slow to send their responses, {how}',
    check: "The client's network and reading speed, and whether it can list in pages",
  },
  [Cause.Apiserver]: {
    headline: '{calls} waited in the apiserver itself, {how}',
    check: "The apiserver's CPU around {time}, and `klog-lens traces` for the steps of these calls",
  },
  [Cause.Authentication]: {
    headline: 'authentication was slow {how} and held up {calls}',
    check: 'The log of the authentication webhook or OIDC provider around {time}',
  },
  [Cause.Authorization]: {
    headline: 'authorization was slow {how} and held up {calls}',
    check: "The authorization webhook's log around {time}",
  },
  [Cause.Kms]: {
    headline: 'the KMS plugin was slow {how} and held up {calls}',
    check: "The KMS plugin's log around {time}, and the key service behind it",
  },
  [Cause.Unknown]: {
    headline: '{calls} were held up {how}, and the log does not show by what',
    check: "Around {time}: etcd's log, the apiserver's CPU, and any webhook that authenticates or authorizes",
  },
  stoodStill: {
    headline: '({who}|the apiserver) itself stood still {how} and held up {calls}',
    means: 'It logged and accepted nothing while clients were asking.',
    check: "The apiserver's CPU limit, and whether its machine was paused or swapping around {time}",
  },
  cutOff: {
    headline: 'the connection from ({who}|the apiserver) to etcd was stuck {how} and held up {calls}',
    means: 'Another apiserver wrote to etcd at its usual speed meanwhile.',
    check: 'The network between this apiserver and its etcd member around {time}',
  },
  ofClient: {
    headline: '{calls} of ({who}|this client) were slow, {how}',
    check: "The apiserver's log around {time}, and this process's own CPU",
  },
};

/** A lease renewal that came near its deadline in these stalls. One that missed it is a finding of its own. */
function nearMissOf({ leases, stalls, settings }: Analysis, group: readonly number[]): string[] {
  const deadlineMs = settings.renewDeadlineSeconds * 1000;
  const lease = leases.find(({ slowestCall, atRisk }) => !atRisk && group.includes(stalls.of(slowestCall) ?? -1));
  return lease && lease.slowestMs >= deadlineMs / 4
    ? [`renewing the lease ${lease.name} took ${duration(lease.slowestMs)} of the ${duration(deadlineMs)} allowed`]
    : [];
}

function meansOf(analysis: Analysis, { cause }: Finding, stall: number): string | undefined {
  const { calls, clients, stalls } = analysis;
  const released = stalls.callsOf(stall).filter((call) => stalls.end[stall] - calls.end(call) < RELEASE_MS);
  return stalls.cause[stall] === Cause.Unknown && !cause && clients.ofCalls(released).length > 2
    ? `${released.length} calls of different clients ended at one moment, as they do when etcd stalls.`
    : undefined;
}

export const stallParts: PartsOf = (finding, { course, analysis, fill, span }) => {
  const { incident, calls, clients, stalls, runs } = analysis;
  const group = stallsOf(finding);
  const longest = largest(group, MAX_STALLS_READ, (stall) => stalls.spanMs(stall));
  const [worst] = longest;
  const worstCalls = group.map((stall) => stalls.worstCall[stall]);
  const [slowest] = largest(worstCalls, 1, (call) => calls.ms[call]);
  const members = longest.flatMap((stall) => stalls.callsOf(stall));
  const run = runs.of(calls.record[slowest]);
  const other = otherCauseOf(analysis, worst);
  const words =
    WORDS[other ?? (finding.conditions.includes('clientStall') ? 'ofClient' : (stalls.cause[worst] as Cause))];
  const { title } = detailsOf(analysis, slowest);
  const [length, took] = [duration(stalls.spanMs(worst)), duration(calls.ms[slowest])];
  const values = {
    store: analysis.datastore,
    who: run && processNameOf(run),
    title,
    how: group.length > 1 ? `${times(group.length)}, for up to ${length},` : `for ${length}`,
    calls: counted(finding.count, 'call'),
    cause: causeOf(analysis, slowest),
  };
  const areLists =
    stalls.cause[worst] === Cause.Unknown && !other && members.every((call) => calls.flags[call] & Flag.List);
  const headlines = [
    finding.count === 1 && !other && `{title} took ${took}${finding.cause ? '' : ', {cause}'}`,
    // A stall that is listed under its cause names no cause itself.
    finding.cause && `{calls} were held up for ${group.length > 1 ? 'up to ' : ''}${length}`,
    areLists && `${counted(finding.count, 'list')} took up to ${took}, and the log does not show why`,
  ];
  const time = incident.clockOf(stalls.start[worst]);
  const when = group.length > 1 ? `${span}, the longest at ${time}` : `at ${time}`;
  const inferred = group.reduce((sum, stall) => sum + stalls.inferred[stall], 0);
  return {
    headline: fill(headlines.find(Boolean) || words.headline, values).replace(/,(?=,|$)/, ''),
    extent: joinParts('; ', when, endingOf(course, finding, 'nothing shows that it ended')),
    record: calls.record[stalls.worstCall[worst]],
    quote: finding.cause ? undefined : quoteAt(incident, calls.record[slowest]),
    means: words.means ?? meansOf(analysis, finding, worst),
    then: nearMissOf(analysis, group),
    hit: clients.ofCalls(members),
    detail: joinParts(
      ' ',
      finding.count > 1 && `The slowest call: ${title}, ${took}.`,
      inferred > 0 && `For ${counted(inferred, 'call')} the cause is inferred from the others.`,
    ),
    check: words.check.replace('{time}', time).replace(/^Its log/, `${analysis.datastore}'s log`),
    leads: () =>
      group.length > 1
        ? longest.slice(0, MAX_LEADS).map((stall) => ({
            record: calls.record[stalls.firstCall[stall]],
            label: `${incident.clockOf(stalls.start[stall])} ${stallTitle(analysis, stall)}`,
          }))
        : largest(members, MAX_LEADS, (call) => calls.ms[call]).map((call) => leadToCall(analysis, call)),
  };
};

export const heavyListParts: PartsOf = ({ records, victims = [] }, { analysis, fill, span }) => {
  const { calls, clients } = analysis;
  const lists = records.map((record) => calls.of(record));
  const worstOf = (group: readonly number[]): string =>
    duration(calls.ms[largest(group, 1, (call) => calls.ms[call])[0]]);
  const what = detailsOf(analysis, lists[0]).title.replace(/^\S+ /, '');
  const items = victims.length > 0 ? 0 : itemsListedBy(analysis, records[0]);
  const sent = counted(lists.length, 'large list');
  return {
    headline: fill(`({about}|one client) sent ${sent} of {what}, which took up to ${worstOf(lists)}`, { what }),
    extent: span,
    means: items > 0 ? `It lists ${formatCount(items)} objects without paging.` : undefined,
    then:
      victims.length > 0 ? [`${counted(victims.length, 'call')} of other clients took up to ${worstOf(victims)}`] : [],
    hit: clients.ofCalls(victims.length > 0 ? victims : lists),
    check: 'Whether that client can list in pages or through an informer; else give it a priority level of its own',
  };
};
