// Calls that failed, webhooks that could not be called, and leases that could not be renewed.

import { groupBy } from '../../base/lists';
import { IN_STALL } from '../../components/failures/links';
import { Harm } from '../../components/failures/terms';
import { CallFailure, type Level } from '../../components/terms';
import type { Course } from '../course';
import { endOf } from '../ends';
import { Breadth, LEVELS, type Outcome, behind, breadthOf } from '../outcome';
import { isClientsOwn } from './stalls';

const HARMS: Record<Level, Harm> = { error: Harm.Grave, warning: Harm.Plain, info: Harm.None };
/** A client gives up on a call that a stall holds within this of the stall's end. */
const STALL_SLACK_MS = 1000;

/** The calls that failed in one way in one stall are one outcome, so that they can hang under it. */
export function failedCallOutcomes(course: Course, stalls: readonly Outcome[]): Outcome[] {
  const { analysis } = course;
  const { calls, incident } = analysis;
  const { failure } = calls;
  const isToldByWebhook = analysis.problemsWhere(({ effect }) => effect === 'failedClosed').length > 0;
  const failed = calls.where(
    (call) => failure[call] !== CallFailure.None && !(failure[call] === CallFailure.Webhook && isToldByWebhook),
  );
  const own = stalls.filter(({ topic }) => topic.kind === 'stall');
  const byStall = new Map(own.map((outcome, i) => [outcome.topic.kind === 'stall' && outcome.topic.stall, i]));
  const stallOf = (call: number): number => {
    const stall = analysis.stalls.of(call);
    if (stall !== undefined) return byStall.get(stall) ?? -1;
    const end = calls.end(call);
    return own.findIndex(
      ({ spells: [[from, to]], harm }) => harm > Harm.None && end >= from && end <= to + STALL_SLACK_MS,
    );
  };
  const levelOf = (call: number): Level => (isClientsOwn(course, call) ? 'info' : (analysis.levelOf(call) ?? 'error'));
  const keyOf = (call: number): string =>
    `${failure[call]} ${levelOf(call)} ${stallOf(call)} ${course.bootAt(calls.end(call))}`;
  return groupBy(failed, keyOf).map((group): Outcome => {
    const records = group.map((call) => calls.record[call]);
    const [level, stall] = [levelOf(group[0]), own[stallOf(group[0])] as Outcome | undefined];
    const end = group.length > 2 ? endOf(course, { records }) : { by: 'silence' as const };
    // Every busy server has a stray failure, and clients that leave.
    const isStray =
      end !== undefined &&
      course.isSeenToWork(incident.processOf(records[0])) &&
      group.length < (level === 'error' ? 3 : 5) &&
      !group.some((call) => calls.isSlow(call));
    return {
      ...behind(incident, records),
      code: 'failed-call',
      topic: { kind: 'failedCalls', calls: group },
      breadth: Breadth.Call,
      harm: isStray ? HARMS[LEVELS[Math.max(0, LEVELS.indexOf(level) - 1)]] : HARMS[level],
      end,
      waits: isStray ? { count: 0, worstMs: 0 } : undefined,
      troubles: ['failedCalls'],
      cause: stall && { outcome: stall, link: IN_STALL },
    };
  });
}

export function webhookOutcomes(course: Course): Outcome[] {
  const { incident } = course.analysis;
  const { rule, subject } = incident.records;
  const failures = course.analysis.problemsWhere(({ effect }) => effect === 'failedOpen' || effect === 'failedClosed');
  return groupBy(failures, (record) => rule[record] * 2 ** 32 + subject[record])
    .flatMap((records) => course.byBoot(records))
    .map((records) => {
      const isOpen = incident.ruleOf(records[0]).effect === 'failedOpen';
      const facts = behind(incident, records);
      // A call that timed out began that long before it was logged.
      const timeout =
        incident.failureOf(records[0]).reason?.id === 'no-answer'
          ? /timeout=(\d+)s/.exec(incident.messageOf(records[0]))
          : null;
      return {
        ...facts,
        code: 'webhook-failed',
        topic: { kind: 'webhook' },
        about: incident.subjectOf(records[0]),
        breadth: isOpen ? Breadth.Call : Breadth.Workload,
        harm: isOpen ? Harm.Plain : Harm.Grave,
        spells: facts.spells.map(([start, end]) => [start - Number(timeout?.[1] ?? 0) * 1000, end]),
        end: endOf(course, { records }),
        names: [incident.subjectOf(records[0])],
        troubles: timeout ? ['webhookFails', 'webhookHangs'] : ['webhookFails'],
      };
    });
}

export function leaseOutcomes(course: Course): Outcome[] {
  const { leases, calls, incident, runs } = course.analysis;
  const { time } = incident.records;
  return leases
    .filter(({ atRisk }) => atRisk)
    .map((lease): Outcome => {
      const { name, slowestCall, failures, firstFailure, losses } = lease;
      const isLost = losses.length > 0;
      const records = isLost ? losses : [firstFailure >= 0 ? firstFailure : calls.record[slowestCall]];
      const run = runs.of(records[records.length - 1]);
      const latest = run && runs.ofProcess(run.process).at(-1);
      const isMinor = run?.component.role === 'workload' && course.showsCluster;
      const isDown =
        isLost && run?.ending === 'crashed' && latest === run && course.podOf(run.process)?.status !== 'running';
      return {
        ...behind(incident, records),
        code: 'lease-at-risk',
        topic: { kind: 'lease', lease },
        about: name,
        breadth: isLost && run ? Math.min(Breadth.Controller, breadthOf(run.component)) : Breadth.Call,
        // An orderly restart of the apiserver costs its leaders a renewal or two.
        harm: isLost
          ? isMinor
            ? Harm.Plain
            : Harm.Grave
          : slowestCall < 0 && course.isRestarting(time[records[0]])
            ? Harm.None
            : Harm.Plain,
        count: Math.max(1, failures),
        spells: records.map((record) => [time[record], time[record]]),
        end: isDown ? undefined : latest === run ? { by: 'silence' } : { by: 'restart', record: latest?.first },
        isEarly: !isLost && slowestCall < 0,
        troubles: isLost ? ['lease', 'leaseLost'] : ['lease'],
      };
    });
}
