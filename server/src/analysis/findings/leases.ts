import { counted, duration } from '../../base/words';
import type { Analysis } from '../analysis';
import { type Finding, MAX_LEADS, Rank } from './finding';

export function leaseFindings({ leases, calls, incident, settings, runs }: Analysis): Finding[] {
  const deadline = duration(settings.renewDeadlineSeconds * 1000);
  return leases
    .filter((lease) => lease.atRisk)
    .slice(0, MAX_LEADS)
    .map(({ name, slowestMs, slowestCall, failures, firstFailure, loss }): Finding => {
      const record = [loss, firstFailure, calls.record[slowestCall]].find((candidate) => candidate >= 0) ?? 0;
      const at = incident.clockOf(incident.records.time[record]);
      const failed = counted(failures, 'renewal');
      const exit = loss >= 0 && runs.of(loss)?.ending === 'crashed' ? ', and exited' : '';
      const message =
        loss >= 0
          ? `The leader of ${name} lost its lease at ${at}${failures > 0 ? ` after ${counted(failures, 'failed renewal')}` : ''}${exit}.`
          : failures > 0
            ? `${failed} of lease ${name} failed, ${failures > 1 ? 'the first ' : ''}at ${at}. Its leader steps down after ${deadline} without one.`
            : `Renewing lease ${name} took ${duration(slowestMs)}${slowestMs > settings.renewDeadlineSeconds * 1000 ? ', more than' : ' of'} the ${deadline} allowed, at ${at}.`;
      return {
        code: 'lease-at-risk',
        severity: loss >= 0 ? 'error' : 'warning',
        count: Math.max(1, failures),
        about: name,
        record,
        message,
        nextStep:
          loss >= 0 ? "The apiserver's stalls in the 15 s before." : 'Whether its leader restarted at that time.',
        rank: loss >= 0 ? Rank.LeaseLost : undefined,
        weight: slowestMs,
      };
    });
}
