// Slow calls, and the client whose lists made them slow.

import type { Analysis } from '../../analysis/analysis';
import { testimonyOn } from '../../analysis/calls/witnesses';
import { united } from '../../analysis/spells';
import { groupBy, largest } from '../../base/lists';
import { Harm, type Trouble } from '../../components/failures/terms';
import { UNKNOWN } from '../../components/registry';
import { Cause } from '../../components/terms';
import { Flag } from '../../incident/classify/columns';
import type { Course } from '../course';
import { Breadth, type Outcome, type Topic, behind } from '../outcome';

/**
 * For each cause: how many of the longest stalls, and of those with failed calls, get their own outcome. The rest share
 * one.
 */
const OWN_OUTCOMES = 3;
const OWN_WITH_FAILURES = 10;
const LEAST_LISTS = 5;
/** A list of so many objects is slow because of its size. */
const HUGE_LIST = 50_000;

function troubleOf(analysis: Analysis, stall: number): Trouble {
  const { calls, stalls, runs } = analysis;
  const cause: Cause = stalls.cause[stall];
  if (runs.of(calls.record[stalls.worstCall[stall]])?.servesApi === false && cause === Cause.Unknown)
    return 'clientStall';
  if (testimonyOn(analysis, stall)) return 'apiserverStall';
  const troubles: Partial<Record<Cause, Trouble>> = {
    [Cause.Etcd]: 'etcdStall',
    [Cause.Webhook]: 'webhookStall',
    [Cause.Unknown]: 'otherStall',
  };
  return troubles[cause] ?? 'ownStall';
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

function stallOutcome(course: Course, own: number[], topic: Topic, waits: Outcome['waits']): Outcome {
  const { analysis } = course;
  const { incident, calls, stalls } = analysis;
  const [worst] = largest(own, 1, (stall) => stalls.spanMs(stall));
  const record = calls.record[stalls.worstCall[worst]];
  const failed = own.reduce((sum, stall) => sum + stalls.failed[stall], 0);
  const members = topic.kind === 'stall' ? stalls.callsOf(worst) : own.map((stall) => stalls.worstCall[stall]);
  const isOverTarget = members.some(
    (call) => calls.ms[call] >= analysis.targetMsOf(call) && !isClientsOwn(course, call),
  );
  const isOutage = topic.kind === 'stall' && failed > 0 && members.length > 2 && stalls.cause[worst] !== Cause.Webhook;
  const hasHurt = isOverTarget || (failed > 0 && !isClientsOwn(course, stalls.worstCall[worst]));
  const about = stalls.webhook[worst] ? incident.subjects.textOf(stalls.webhook[worst]) : undefined;
  const process = incident.processOf(record);
  return {
    code: 'slow-call',
    topic,
    about,
    breadth:
      isOutage && hasHurt
        ? Breadth.Cluster
        : topic.kind === 'stall' && members.length > 2
          ? Breadth.Workload
          : Breadth.Call,
    harm: !hasHurt ? Harm.None : isOutage ? Harm.Grave : Harm.Plain,
    record,
    records: members.map((call) => calls.record[call]),
    count: own.reduce((sum, stall) => sum + stalls.size[stall], 0),
    spells: own.map((stall) => [stalls.start[stall], stalls.end[stall]]),
    end: isOutage && course.endOf(process) - stalls.end[worst] < 100 ? undefined : { by: 'silence' },
    waits: failed > 0 ? undefined : waits,
    processes: [process],
    names: about ? [about] : [],
    troubles: [troubleOf(analysis, worst)],
  };
}

/** Every cause gets at least one outcome of its own, so that etcd's many stalls cannot hide a slow webhook. */
export function stallOutcomes(course: Course): Outcome[] {
  const { stalls } = course.analysis;
  const keyOf = (stall: number): number =>
    (course.bootAt(stalls.start[stall]) * 8 + stalls.cause[stall]) * 2 ** 16 + stalls.webhook[stall];
  return groupBy(stalls.all, keyOf).flatMap((group) => {
    const times = group.map((stall) => stalls.worstMs(stall));
    const waits = { count: times.filter((ms) => ms >= 1000).length, worstMs: times.reduce((a, b) => Math.max(a, b)) };
    const worst = new Set([
      ...largest(group, group.length <= OWN_OUTCOMES + 1 ? group.length : OWN_OUTCOMES, (stall) =>
        stalls.spanMs(stall),
      ),
      ...largest(
        group.filter((stall) => stalls.failed[stall] > 0),
        OWN_WITH_FAILURES,
        (stall) => stalls.failed[stall],
      ),
    ]);
    const rest = group.filter((stall) => !worst.has(stall));
    return [
      ...Array.from(worst, (stall) => stallOutcome(course, [stall], { kind: 'stall', stall }, waits)),
      ...(rest.length > 0 ? [stallOutcome(course, rest, { kind: 'stalls', stalls: rest }, waits)] : []),
    ];
  });
}

function heavyListOutcome(
  { incident, calls, clients }: Analysis,
  lists: number[],
  victims: number[],
  items: number,
): Outcome {
  return {
    ...behind(
      incident,
      lists.map((call) => calls.record[call]),
    ),
    code: 'heavy-lists',
    topic: { kind: 'heavyLists', lists, victims, items },
    about: clients.ofCall(lists[0]),
    breadth: Breadth.Call,
    harm: Harm.Plain,
    spells: united(
      lists.map((call) => [calls.start[call], calls.end(call)]),
      1000,
    ),
    end: { by: 'silence' },
    troubles: ['heavyLists'],
  };
}

/** Lists that wait for a stalled etcd are victims. Those whose time goes to their own size are a load. */
export function heavyListOutcomes({ analysis }: Course): Outcome[] {
  const { incident, calls, stalls, clients } = analysis;
  const crowded = stalls.where(
    (stall) =>
      stalls.size[stall] >= LEAST_LISTS &&
      (stalls.cause[stall] === Cause.Response || stalls.cause[stall] === Cause.Apiserver),
  );
  const atOnce = largest(crowded, OWN_OUTCOMES, stalls.weightOf).flatMap((stall) => {
    const all = stalls.callsOf(stall).filter((call) => calls.flags[call] & Flag.List);
    const lists =
      largest(
        groupBy(all, (call) => clients.ofCall(call)),
        1,
        ({ length }) => length,
      ).at(0) ?? [];
    const [start, end] = [stalls.start[stall], stalls.end[stall]];
    const totalMs = lists.reduce((sum, call) => sum + calls.ms[call], 0);
    if (lists.length < LEAST_LISTS || lists.length * 2 < stalls.size[stall] || totalMs < 2 * (end - start)) return [];
    const client = clients.ofCall(lists[0]);
    const victims = calls.where(
      (call) =>
        calls.start[call] >= start && calls.start[call] <= end && calls.isSlow(call) && clients.ofCall(call) !== client,
    );
    return victims.length < 3 ? [] : heavyListOutcome(analysis, lists, victims, 0);
  });
  const itemsOf = (call: number): number =>
    Number(/ done"? (?:count:|\()(\d+)/.exec(incident.textOf(calls.record[call]).text)?.[1]);
  const overTarget = calls.where(
    (call) => (calls.flags[call] & Flag.List) !== 0 && calls.ms[call] >= analysis.targetMsOf(call) / 2,
  );
  const huge = largest(overTarget, 1000, (call) => calls.ms[call])
    .filter((call) => itemsOf(call) >= HUGE_LIST)
    .sort((a, b) => a - b);
  return [
    ...atOnce,
    ...groupBy(huge, (call) => clients.ofCall(call)).map((lists) =>
      heavyListOutcome(analysis, lists, [], itemsOf(lists[0])),
    ),
  ];
}
