// Calls that failed, in a webhook or otherwise.

import { evenSample, groupBy, largest } from '../../base/lists';
import { CallFailure } from '../../components/terms';
import type { Analysis } from '../analysis';
import type { Course } from '../episodes/course';
import { behind, type Finding, LEVELS, MAX_FINDINGS, Rank } from './finding';
import { isClientsOwn } from './stalls';

const MAX_INTERVALS = 200;

export function failedCallFindings(analysis: Analysis, course: Course): Finding[] {
  const { calls, incident } = analysis;
  const { failure } = calls;
  const isToldByWebhook = analysis.problemsWhere(({ effect }) => effect === 'failedClosed').length > 0;
  const failed = calls.where(
    (call) => failure[call] !== CallFailure.None && !(failure[call] === CallFailure.Webhook && isToldByWebhook),
  );
  return groupBy(
    failed,
    (call) => failure[call] * LEVELS.length + LEVELS.indexOf(analysis.levelOf(call) ?? 'error'),
  ).map((group) => {
    const records = group.map((call) => calls.record[call]);
    const level = group.every((call) => isClientsOwn(analysis, course, call))
      ? 'info'
      : (analysis.levelOf(group[0]) ?? 'error');
    const isOngoing = group.length > 2 && course.isOngoing(records);
    // Every busy server has a stray failure, and clients that leave.
    const isStray =
      !isOngoing &&
      !course.isPaste &&
      group.length < (level === 'error' ? 3 : 5) &&
      !group.some((call) => calls.isSlow(call));
    return {
      ...behind(incident, records),
      code: 'failed-call',
      topic: { kind: 'failedCalls', calls: group },
      severity: isStray ? LEVELS[Math.max(0, LEVELS.indexOf(level) - 1)] : level,
      rank: isStray && level === 'error' ? Rank.Unexplained : undefined,
      isOngoing,
      troubles: ['failedCalls'],
      intervals: evenSample(group, MAX_INTERVALS).map((call) => [calls.end(call), calls.end(call)]),
    };
  });
}

export function webhookFindings(analysis: Analysis, course: Course): Finding[] {
  const { incident } = analysis;
  const { rule, subject } = incident.records;
  const failures = analysis.problemsWhere(({ effect }) => effect === 'failedOpen' || effect === 'failedClosed');
  const groups = groupBy(failures, (record) => rule[record] * 2 ** 16 + subject[record]);
  return largest(groups, MAX_FINDINGS, (records) => records.length).map((records) => ({
    ...behind(incident, records),
    code: 'webhook-failed',
    topic: { kind: 'webhook' },
    severity: incident.ruleOf(records[0]).effect === 'failedOpen' ? 'warning' : 'error',
    about: incident.subjectOf(records[0]),
    isOngoing: course.isOngoing(records),
    troubles: ['webhookFails'],
  }));
}
