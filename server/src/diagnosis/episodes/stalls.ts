// Slow calls, and the client whose lists made them slow.

import type { Analysis } from '../../analysis/analysis';
import { otherCauseOf } from '../../analysis/calls/witnesses';
import { type Interval, united } from '../../analysis/repeats';
import { byFrequency, groupBy, largest, lastOf } from '../../base/lists';
import { UNKNOWN } from '../../components/registry';
import { Cause } from '../../components/terms';
import { Flag } from '../../incident/classify/columns';
import type { Condition } from '../../knowledge/conditions';
import { Harm } from '../../knowledge/rule';
import type { Course } from '../course';
import { Breadth, type Episode, newEpisode } from '../episode';

/**
 * A large log has tens of thousands of stalls. Of each cause, so many of the longest, and of those with failed calls,
 * are episodes that can have a cause of their own. The rest share one.
 */
const LONGEST_APART = 20;
const FAILED_APART = 10;
const MOST_CROWDED = 3;
const MIN_LISTS = 5;
/** A list of so many objects is slow because of its size. */
const HUGE_LIST = 50_000;

function conditionOf(analysis: Analysis, stall: number): Condition {
  const { calls, stalls, runs } = analysis;
  const cause: Cause = stalls.cause[stall];
  if (runs.of(calls.record[stalls.worstCall[stall]])?.servesApi === false && cause === Cause.Unknown)
    return 'clientStall';
  if (otherCauseOf(analysis, stall)) return 'apiserverStall';
  if (cause === Cause.Etcd) return 'etcdStall';
  if (cause === Cause.Webhook) return 'webhookStall';
  return cause === Cause.Unknown ? 'otherStall' : 'ownStall';
}

/** A client's informers trace their own lists, and those wait while a cluster starts. */
export function isClientsOwn(course: Course, call: number): boolean {
  const { runs, calls } = course.analysis;
  const run = runs.of(calls.record[call]);
  if (!run || run.servesApi || run.component === UNKNOWN) return false;
  return (
    course.isInStart([calls.start[call], calls.end(call)], run) ||
    (course.showsCluster && run.component.role === 'workload')
  );
}

function stallEpisode(course: Course, group: number[], waits: Episode['waits']): Episode {
  const { analysis } = course;
  const { incident, calls, stalls } = analysis;
  const [worst] = largest(group, 1, (stall) => stalls.spanMs(stall));
  const record = calls.record[stalls.worstCall[worst]];
  const failed = group.reduce((sum, stall) => sum + stalls.failed[stall], 0);
  const members = group.length === 1 ? stalls.callsOf(worst) : group.map((stall) => stalls.worstCall[stall]);
  const isOverTarget = members.some(
    (call) => calls.ms[call] >= analysis.targetMsOf(call) && !isClientsOwn(course, call),
  );
  const isWide = group.length === 1 && members.length > 2;
  const isOutage = isWide && failed > 0 && stalls.cause[worst] !== Cause.Webhook;
  const hasHurt = isOverTarget || (failed > 0 && !isClientsOwn(course, stalls.worstCall[worst]));
  const about = stalls.webhook[worst] ? incident.subjects.textOf(stalls.webhook[worst]) : undefined;
  const process = incident.processOf(record);
  const condition = conditionOf(analysis, worst);
  return {
    kind: 'stall',
    code: 'slow-call',
    key: `stall ${stalls.cause[worst]} ${about} ${condition}`,
    instance: '',
    stalls: group,
    about,
    breadth: isOutage && hasHurt ? Breadth.Cluster : isWide ? Breadth.Workload : Breadth.Call,
    harm: !hasHurt ? Harm.None : isOutage ? Harm.Critical : Harm.Major,
    record,
    records: members.map((call) => calls.record[call]),
    count: group.reduce((sum, stall) => sum + stalls.size[stall], 0),
    intervals: group.map((stall) => [stalls.start[stall], stalls.end[stall]]),
    end: isOutage && course.endOf(process) - stalls.end[worst] < 100 ? undefined : { by: 'silence' },
    waits: failed > 0 ? undefined : waits,
    processes: [process],
    names: about ? [about] : [],
    conditions: [condition],
  };
}

export function stallEpisodes(course: Course): Episode[] {
  const { stalls } = course.analysis;
  const keyOf = (stall: number): number =>
    (course.bootAt(stalls.start[stall]) * 8 + stalls.cause[stall]) * 2 ** 16 + stalls.webhook[stall];
  return groupBy(stalls.all, keyOf).flatMap((group) => {
    const times = group.map((stall) => stalls.worstMs(stall));
    const waits = { count: times.filter((ms) => ms >= 1000).length, worstMs: times.reduce((a, b) => Math.max(a, b)) };
    const withFailures = group.filter((stall) => stalls.failed[stall] > 0);
    const apart = new Set([
      ...largest(group, LONGEST_APART, (stall) => stalls.spanMs(stall)),
      ...largest(withFailures, FAILED_APART, (stall) => stalls.failed[stall]),
      // The last one decides whether the fault goes on.
      lastOf(group),
    ]);
    const rest = group.filter((stall) => !apart.has(stall));
    const parts = [...Array.from(apart, (stall) => [stall]), ...(rest.length > 0 ? [rest] : [])];
    return parts.map((part) => stallEpisode(course, part, waits));
  });
}

/** How many objects a list had, by its Trace. NaN if that does not say. */
export function itemsListedBy({ incident }: Analysis, record: number): number {
  return Number(/ done"? (?:count:|\()(\d+)/.exec(incident.textOf(record).text)?.[1]);
}

function heavyListEpisode({ incident, calls, clients }: Analysis, lists: number[], victims: number[]): Episode {
  const records = lists.map((call) => calls.record[call]);
  const intervals = lists.map((call): Interval => [calls.start[call], calls.end(call)]);
  return newEpisode(incident, 'heavyLists', records, {
    victims,
    about: clients.ofCall(lists[0]),
    intervals: united(intervals, 1000),
    end: { by: 'silence' },
    conditions: ['heavyLists'],
  });
}

/** Finds lists that are slow because of their own size. Those that wait for a stalled etcd do not count. */
export function heavyListEpisodes({ analysis }: Course): Episode[] {
  const { calls, stalls, clients } = analysis;
  const crowded = stalls.where(
    (stall) =>
      stalls.size[stall] >= MIN_LISTS &&
      (stalls.cause[stall] === Cause.Response || stalls.cause[stall] === Cause.Apiserver),
  );
  const atOnce = largest(crowded, MOST_CROWDED, stalls.weightOf).flatMap((stall) => {
    const all = stalls.callsOf(stall).filter((call) => calls.flags[call] & Flag.List);
    const [lists = []] = byFrequency(all, (call) => clients.ofCall(call));
    const [start, end] = [stalls.start[stall], stalls.end[stall]];
    const totalMs = lists.reduce((sum, call) => sum + calls.ms[call], 0);
    if (lists.length < MIN_LISTS || lists.length * 2 < stalls.size[stall] || totalMs < 2 * (end - start)) return [];
    const client = clients.ofCall(lists[0]);
    const victims = calls.where(
      (call) =>
        calls.start[call] >= start && calls.start[call] <= end && calls.isSlow(call) && clients.ofCall(call) !== client,
    );
    return victims.length < 3 ? [] : heavyListEpisode(analysis, lists, victims);
  });
  const overTarget = calls.where(
    (call) => (calls.flags[call] & Flag.List) !== 0 && calls.ms[call] >= analysis.targetMsOf(call) / 2,
  );
  const huge = largest(overTarget, 1000, (call) => calls.ms[call])
    .filter((call) => itemsListedBy(analysis, calls.record[call]) >= HUGE_LIST)
    .sort((a, b) => a - b);
  return [
    ...atOnce,
    ...groupBy(huge, (call) => clients.ofCall(call)).map((lists) => heavyListEpisode(analysis, lists, [])),
  ];
}
