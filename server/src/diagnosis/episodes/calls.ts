// Calls that failed, webhooks that could not be called, and leases that could not be renewed.

import type { Lease } from '../../analysis/calls/leases';
import { burstsOf } from '../../analysis/repeats';
import { groupBy, lastOf } from '../../base/lists';
import { CallFailure, type Level } from '../../components/terms';
import { Harm } from '../../knowledge/rule';
import { durationOf } from '../../records/duration';
import type { Course } from '../course';
import { endOf } from '../ends';
import { Breadth, breadthOf, type End, type Episode, HARM_BY_LEVEL, LEVELS, newEpisode } from '../episode';
import { isClientsOwn } from './stalls';

const IN_STALL = { because: 'These calls failed in that stall.' };
/** Calls that fail alike and at most this far apart are one series. */
const SERIES_GAP_MS = 60_000;
/** A call that fails this soon after a stall's end was held by that stall. */
const STALL_SLACK_MS = 1000;

/** The calls that failed in one way in one stall are one episode, so that they can hang under it. */
export function failedCallEpisodes(course: Course, stalls: readonly Episode[]): Episode[] {
  const { analysis } = course;
  const { calls, incident } = analysis;
  const { failure } = calls;
  const hasWebhookFinding = analysis.runs.problemsWith('failedClosed').length > 0;
  const failed = calls.where(
    (call) => failure[call] !== CallFailure.None && !(failure[call] === CallFailure.Webhook && hasWebhookFinding),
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
    ((course.bootAt(calls.end(call)) * (stalls.length + 1) + stallOf(call)) * 4 + HARM_BY_LEVEL[levelOf(call)]) * 256 +
    failure[call];
  const recordsOf = (group: number[]): number[] => group.map((call) => calls.record[call]);
  const latestSeries = groupBy(failed, (call) => failure[call]).map((alike) =>
    lastOf(burstsOf(incident, recordsOf(alike), SERIES_GAP_MS)),
  );
  return groupBy(failed, keyOf).map((group): Episode => {
    const records = recordsOf(group);
    const [level, stall] = [levelOf(group[0]), stalls[stallOf(group[0])] as Episode | undefined];
    // Calls that fail one by one, each in a stall of its own, still have a rhythm.
    const series = latestSeries.find((latest) => lastOf(latest) === lastOf(records)) ?? [];
    const repeats = group.length > 2 ? records : series;
    const end = repeats.length > 2 ? endOf(course, { records: repeats }) : { by: 'silence' as const };
    // Every busy server has a stray failure, and clients that leave.
    const isStray =
      end !== undefined &&
      course.isSeenToWork(incident.processOf(records[0])) &&
      group.length < (level === 'error' ? 3 : 5) &&
      !group.some((call) => calls.isSlow(call));
    return newEpisode(incident, 'failedCalls', records, {
      key: `failed ${failure[group[0]]}`,
      harm: HARM_BY_LEVEL[isStray ? LEVELS[Math.max(0, LEVELS.indexOf(level) - 1)] : level],
      end,
      waits: isStray ? { count: 0, worstMs: 0 } : undefined,
      conditions: ['failedCalls'],
      cause: stall && { episode: stall, link: IN_STALL },
    });
  });
}

function webhookEpisode(course: Course, records: number[]): Episode {
  const { incident } = course.analysis;
  const [first] = records;
  const isOpen = incident.ruleOf(first).effect === 'failedOpen';
  const hasTimedOut = incident.failureOf(first).reason?.connection === 'timeout';
  const timeout = hasTimedOut ? /timeout=(\d+s)/.exec(incident.messageOf(first)) : null;
  const episode = newEpisode(incident, 'webhook', records, {
    about: incident.subjectOf(first),
    breadth: isOpen ? Breadth.Call : Breadth.Workload,
    harm: isOpen ? Harm.Major : Harm.Critical,
    end: endOf(course, { records }),
    names: [incident.subjectOf(first)],
    conditions: timeout ? ['webhookFails', 'webhookHangs'] : ['webhookFails'],
  });
  // A call that timed out began that long before it was logged.
  for (const interval of episode.intervals) interval[0] -= durationOf(timeout?.[1] ?? '') || 0;
  return episode;
}

export function webhookEpisodes(course: Course): Episode[] {
  const { incident, runs } = course.analysis;
  const { rule, subject } = incident.records;
  return groupBy(runs.problemsWith('failedOpen', 'failedClosed'), (record) => rule[record] * 2 ** 32 + subject[record])
    .flatMap((records) => course.byBoot(records))
    .map((records) => webhookEpisode(course, records));
}

function leaseEpisode(course: Course, { name, slowestCall, failures, firstFailure, losses }: Lease): Episode {
  const { calls, incident, runs } = course.analysis;
  const { time } = incident.records;
  const isLost = losses.length > 0;
  const records = isLost ? losses : [firstFailure >= 0 ? firstFailure : calls.record[slowestCall]];
  const run = runs.of(lastOf(records));
  const latest = run && runs.ofProcess(run.process).at(-1);
  const isMinor = run?.component.role === 'workload' && course.showsCluster;
  const mayBeDown = isLost && run && latest === run && course.podOf(run.process)?.status !== 'running';
  // An orderly restart of the apiserver costs its leaders a renewal or two.
  const isExpected = !isLost && slowestCall < 0 && course.isRestarting(time[records[0]]);
  const passed: End = latest === run ? { by: 'silence' } : { by: 'restart', record: latest?.first };
  return newEpisode(incident, 'lease', records, {
    about: name,
    breadth: isLost && run ? Math.min(Breadth.Controller, breadthOf(run.component)) : Breadth.Call,
    harm: isLost && !isMinor ? Harm.Critical : isExpected ? Harm.None : Harm.Major,
    count: Math.max(1, failures),
    intervals: records.map((record) => [time[record], time[record]]),
    end: mayBeDown ? endOf(course, { records }) : passed,
    isTransient: !isLost && slowestCall < 0,
    conditions: isLost ? ['lease', 'leaseLost'] : ['lease'],
  });
}

export function leaseEpisodes(course: Course): Episode[] {
  return course.analysis.leases.filter(({ atRisk }) => atRisk).map((lease) => leaseEpisode(course, lease));
}
