// Calls that failed, webhooks that could not be called, and leases that could not be renewed.

import { burstsOf } from '../../analysis/repeats';
import { groupBy } from '../../base/lists';
import { Harm } from '../../knowledge/rule';
import { CallFailure, type Level } from '../../components/terms';
import type { Course } from '../course';
import { endOf } from '../ends';
import { Breadth, LEVELS, type Episode, factsOf, breadthOf } from '../episode';
import { isClientsOwn } from './stalls';

const HARMS: Record<Level, Harm> = { error: Harm.Critical, warning: Harm.Major, info: Harm.None };
const IN_STALL = { because: 'These calls failed in that stall.' };
/** A client gives up on a call that a stall holds within this of the stall's end. */
const SERIES_GAP_MS = 60_000;
const STALL_SLACK_MS = 1000;

/** The calls that failed in one way in one stall are one episode, so that they can hang under it. */
export function failedCallEpisodes(course: Course, stalls: readonly Episode[]): Episode[] {
  const { analysis } = course;
  const { calls, incident } = analysis;
  const { failure } = calls;
  const isToldByWebhook = analysis.problemsWhere(({ effect }) => effect === 'failedClosed').length > 0;
  const failed = calls.where(
    (call) => failure[call] !== CallFailure.None && !(failure[call] === CallFailure.Webhook && isToldByWebhook),
  );
  const single = stalls.flatMap(({ stalls: held, harm, intervals: [[from, to]] }, index) =>
    held?.length === 1 && harm > Harm.None ? { index, from, to: to + STALL_SLACK_MS } : [],
  );
  const byStall = new Int32Array(analysis.stalls.length).fill(-1);
  stalls.forEach((episode, i) => episode.stalls?.forEach((stall) => (byStall[stall] = i)));
  const stallOf = (call: number): number => {
    const stall = analysis.stalls.of(call);
    if (stall !== undefined) return byStall[stall];
    const end = calls.end(call);
    return single.find(({ from, to }) => end >= from && end <= to)?.index ?? -1;
  };
  const levelOf = (call: number): Level => (isClientsOwn(course, call) ? 'info' : (analysis.levelOf(call) ?? 'error'));
  const keyOf = (call: number): number =>
    ((course.bootAt(calls.end(call)) * (stalls.length + 1) + stallOf(call)) * 4 + HARMS[levelOf(call)]) * 256 +
    failure[call];
  const latestSeries = new Map(
    groupBy(failed, (call) => failure[call]).map((alike) => {
      const series =
        burstsOf(
          incident,
          alike.map((call) => calls.record[call]),
          SERIES_GAP_MS,
        ).at(-1) ?? [];
      return [series.at(-1), series];
    }),
  );
  return groupBy(failed, keyOf).map((group): Episode => {
    const records = group.map((call) => calls.record[call]);
    const [level, stall] = [levelOf(group[0]), stalls[stallOf(group[0])] as Episode | undefined];
    // Calls that fail one by one, each in a stall of its own, still have a rhythm.
    const series = latestSeries.get(records[records.length - 1]) ?? [];
    const repeats = group.length > 2 ? records : series;
    const end = repeats.length > 2 ? endOf(course, { records: repeats }) : { by: 'silence' as const };
    // Every busy server has a stray failure, and clients that leave.
    const isStray =
      end !== undefined &&
      course.isSeenToWork(incident.processOf(records[0])) &&
      group.length < (level === 'error' ? 3 : 5) &&
      !group.some((call) => calls.isSlow(call));
    return {
      ...factsOf(incident, records),
      code: 'failed-call',
      kind: 'failedCalls',
      key: `failed ${failure[group[0]]}`,
      victims: group,
      breadth: Breadth.Call,
      harm: isStray ? HARMS[LEVELS[Math.max(0, LEVELS.indexOf(level) - 1)]] : HARMS[level],
      end,
      waits: isStray ? { count: 0, worstMs: 0 } : undefined,
      conditions: ['failedCalls'],
      cause: stall && { episode: stall, link: IN_STALL },
    };
  });
}

export function webhookEpisodes(course: Course): Episode[] {
  const { incident } = course.analysis;
  const { rule, subject } = incident.records;
  const failures = course.analysis.problemsWhere(({ effect }) => effect === 'failedOpen' || effect === 'failedClosed');
  return groupBy(failures, (record) => rule[record] * 2 ** 32 + subject[record])
    .flatMap((records) => course.byBoot(records))
    .map((records) => {
      const isOpen = incident.ruleOf(records[0]).effect === 'failedOpen';
      const facts = factsOf(incident, records);
      // A call that timed out began that long before it was logged.
      const timeout =
        incident.failureOf(records[0]).reason?.connection === 'timeout'
          ? /timeout=(\d+)s/.exec(incident.messageOf(records[0]))
          : null;
      return {
        ...facts,
        code: 'webhook-failed',
        kind: 'webhook',
        about: incident.subjectOf(records[0]),
        breadth: isOpen ? Breadth.Call : Breadth.Workload,
        harm: isOpen ? Harm.Major : Harm.Critical,
        intervals: facts.intervals.map(([start, end]) => [start - Number(timeout?.[1] ?? 0) * 1000, end]),
        end: endOf(course, { records }),
        names: [incident.subjectOf(records[0])],
        conditions: timeout ? ['webhookFails', 'webhookHangs'] : ['webhookFails'],
      };
    });
}

export function leaseEpisodes(course: Course): Episode[] {
  const { leases, calls, incident, runs } = course.analysis;
  const { time } = incident.records;
  return leases
    .filter(({ atRisk }) => atRisk)
    .map((lease): Episode => {
      const { name, slowestCall, failures, firstFailure, losses } = lease;
      const isLost = losses.length > 0;
      const records = isLost ? losses : [firstFailure >= 0 ? firstFailure : calls.record[slowestCall]];
      const run = runs.of(records[records.length - 1]);
      const latest = run && runs.ofProcess(run.process).at(-1);
      const isMinor = run?.component.role === 'workload' && course.showsCluster;
      const mayBeDown = isLost && run && latest === run && course.podOf(run.process)?.status !== 'running';
      return {
        ...factsOf(incident, records),
        code: 'lease-at-risk',
        kind: 'lease',
        about: name,
        breadth: isLost && run ? Math.min(Breadth.Controller, breadthOf(run.component)) : Breadth.Call,
        // An orderly restart of the apiserver costs its leaders a renewal or two.
        harm: isLost
          ? isMinor
            ? Harm.Major
            : Harm.Critical
          : slowestCall < 0 && course.isRestarting(time[records[0]])
            ? Harm.None
            : Harm.Major,
        count: Math.max(1, failures),
        intervals: records.map((record) => [time[record], time[record]]),
        end: mayBeDown
          ? endOf(course, { records })
          : latest === run
            ? { by: 'silence' }
            : { by: 'restart', record: latest?.first },
        isTransient: !isLost && slowestCall < 0,
        conditions: isLost ? ['lease', 'leaseLost'] : ['lease'],
      };
    });
}
