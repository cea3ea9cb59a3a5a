// Slow calls, and the client whose lists made the others slow.

import { evenSample, groupBy, largest } from '../../base/lists';
import type { Trouble } from '../../components/failures/terms';
import { UNKNOWN } from '../../components/registry';
import { Cause } from '../../components/terms';
import { Flag } from '../../incident/classify/columns';
import type { Analysis } from '../analysis';
import { testimonyOn } from '../calls/witnesses';
import type { Course } from '../episodes/course';
import { type Finding, MAX_FINDINGS, Rank, behind } from './finding';

/** The worst stalls get a finding each, and the rest share one. */
const OWN_FINDINGS = 3;
const LEAST_LISTS = 5;

function troubleOf(analysis: Analysis, stall: number): Trouble {
  const cause: Cause = analysis.stalls.cause[stall];
  const { calls, stalls, runs } = analysis;
  if (runs.of(calls.record[stalls.worstCall[stall]])?.servesApi === false && cause === Cause.Unknown)
    return 'clientStall';
  if (testimonyOn(analysis, stall)) return 'apiserverStall';
  return cause === Cause.Etcd
    ? 'etcdStall'
    : cause === Cause.Webhook
      ? 'webhookStall'
      : cause === Cause.Unknown
        ? 'otherStall'
        : 'ownStall';
}

/** A client's informers trace their own lists, and those wait while a cluster starts. */
export function isClientsOwn({ runs, calls }: Analysis, course: Course, call: number): boolean {
  const run = runs.of(calls.record[call]);
  if (!run || run.servesApi || run.component === UNKNOWN) return false;
  return (
    course.isSettling([calls.start[call], calls.end(call)], run) ||
    (course.showsCluster && run.component.role === 'workload')
  );
}

function common(
  { incident, calls, stalls }: Analysis,
  own: number[],
  worst: number,
): Pick<Finding, 'code' | 'record' | 'about' | 'intervals' | 'processes'> {
  const record = calls.record[stalls.worstCall[worst]];
  return {
    code: 'slow-call',
    record,
    about: stalls.webhook[worst] ? incident.subjects.textOf(stalls.webhook[worst]) : undefined,
    intervals: evenSample(own, 200).map((stall) => [stalls.start[stall], stalls.end[stall]]),
    processes: [incident.processOf(record)],
  };
}

function ownFinding(analysis: Analysis, course: Course, stall: number): Finding {
  const { calls, stalls } = analysis;
  const members = stalls.callsOf(stall);
  const isOverTarget = stalls.failed[stall] > 0 || members.some((call) => calls.ms[call] >= analysis.targetMsOf(call));
  const isOutage = stalls.failed[stall] > 0 && stalls.size[stall] > 2 && stalls.cause[stall] !== Cause.Webhook;
  const severity = isClientsOwn(analysis, course, stalls.worstCall[stall])
    ? 'info'
    : isOutage
      ? 'error'
      : isOverTarget
        ? 'warning'
        : 'info';
  return {
    ...common(analysis, [stall], stall),
    topic: { kind: 'stall', stall },
    severity,
    count: stalls.size[stall],
    records: members.map((call) => calls.record[call]),
    isOngoing: stalls.size[stall] > 2 && stalls.failed[stall] > 0 && course.horizon - stalls.end[stall] < 100,
    rank: { error: Rank.StallWithFailures, warning: Rank.WarningStall, info: Rank.InfoStall }[severity],
    // A stall that shows its cause says more than one that does not.
    weight: stalls.weightOf(stall) / (stalls.cause[stall] === Cause.Unknown ? 2 : 1),
    troubles: [troubleOf(analysis, stall)],
  };
}

function sharedFinding(analysis: Analysis, course: Course, group: number[]): Finding {
  const { calls, stalls } = analysis;
  const [longest] = largest(group, 1, (stall) => stalls.spanMs(stall));
  const isOverTarget = group.some(
    (stall) =>
      stalls.worstMs(stall) >= analysis.targetMsOf(stalls.worstCall[stall]) &&
      !isClientsOwn(analysis, course, stalls.worstCall[stall]),
  );
  return {
    ...common(analysis, group, longest),
    topic: { kind: 'stalls', stalls: group },
    severity: isOverTarget ? 'warning' : 'info',
    count: group.reduce((sum, stall) => sum + stalls.size[stall], 0),
    records: group.map((stall) => calls.record[stalls.firstCall[stall]]),
    weight: group.length,
    isSummary: true,
    troubles: [troubleOf(analysis, longest)],
  };
}

/** Every cause gets at least one finding of its own, so that etcd's many stalls cannot hide a slow webhook. */
export function stallFindings(analysis: Analysis, course: Course): Finding[] {
  const { stalls } = analysis;
  const groups = groupBy(stalls.all, (stall) => stalls.cause[stall] * 2 ** 16 + stalls.webhook[stall]);
  return largest(groups, MAX_FINDINGS, (group) =>
    group.reduce((sum, stall) => sum + stalls.weightOf(stall), 0),
  ).flatMap((group) => {
    const worst = largest(group, group.length <= OWN_FINDINGS + 1 ? group.length : OWN_FINDINGS, stalls.weightOf);
    for (const stall of worst) group.splice(group.indexOf(stall), 1);
    return [
      ...worst.map((stall) => ownFinding(analysis, course, stall)),
      ...(group.length > 0 ? [sharedFinding(analysis, course, group)] : []),
    ];
  });
}

/** Lists that wait for a stalled etcd are victims. Those whose time goes to their own size, several at once, are a load. */
export function heavyListFindings({ incident, calls, stalls, clients }: Analysis): Finding[] {
  const crowded = stalls.where(
    (stall) =>
      stalls.size[stall] >= LEAST_LISTS &&
      (stalls.cause[stall] === Cause.Response || stalls.cause[stall] === Cause.Apiserver),
  );
  return largest(crowded, OWN_FINDINGS, stalls.weightOf).flatMap((stall): Finding[] => {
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
    const about = clients.ofCall(lists[0]);
    const victims = calls.where(
      (call) =>
        calls.start[call] >= start && calls.start[call] <= end && calls.isSlow(call) && clients.ofCall(call) !== about,
    );
    if (victims.length < 3) return [];
    return [
      {
        ...behind(
          incident,
          lists.map((call) => calls.record[call]),
        ),
        code: 'heavy-lists',
        topic: { kind: 'heavyLists', lists, victims },
        about,
        severity: 'warning',
        rank: Rank.WarningStall,
        troubles: ['heavyLists'],
        intervals: [[start, end]],
      },
    ];
  });
}
