import { largest } from '../../base/lists';
import type { Analysis } from '../analysis';
import type { Course } from '../episodes/course';
import { behind, type Finding, MAX_FINDINGS, Rank } from './finding';

export function leaseFindings({ leases, calls, incident, runs }: Analysis, course: Course): Finding[] {
  const { time } = incident.records;
  const atRisk = leases.filter((lease) => lease.atRisk);
  return largest(atRisk, MAX_FINDINGS, ({ losses, failures }) => losses.length * 1e6 + failures).map(
    (lease): Finding => {
      const { name, slowestMs, slowestCall, failures, firstFailure, losses } = lease;
      const records = losses.length > 0 ? losses : [firstFailure >= 0 ? firstFailure : calls.record[slowestCall]];
      const isLost = losses.length > 0;
      const run = runs.of(records[records.length - 1]);
      // An orderly restart of the apiserver costs its leaders a renewal or two.
      const isExpected = !isLost && slowestCall < 0 && course.isRestarting(time[records[0]]);
      return {
        ...behind(incident, records),
        code: 'lease-at-risk',
        topic: { kind: 'lease', lease },
        severity: isLost
          ? run?.component.role === 'workload' && course.showsCluster
            ? 'warning'
            : 'error'
          : isExpected
            ? 'info'
            : 'warning',
        count: Math.max(1, failures),
        about: name,
        isOngoing: isLost && run?.ending === 'crashed' && runs.ofProcess(run.process).at(-1) === run,
        rank: isLost ? Rank.LeaseLost : undefined,
        weight: slowestMs,
        troubles: isLost ? ['lease', 'leaseLost'] : ['lease'],
        intervals: records.map((record) => [time[record] - (isLost ? 10_000 : 0), time[record]]),
      };
    },
  );
}
