// For how long a failure held, and what shows that it is over.

import type { Analysis } from '../../analysis/analysis';
import { counted, duration, times } from '../../base/words';
import { lastTimeOf, startOf, type End, type Finding } from '../../diagnosis/outcome';
import type { Incident } from '../../incident/incident';
import { Kind } from '../../records/records';

function answeredSince({ requests }: Incident, record: number): number {
  let count = 0;
  for (let row = requests.rowFrom(record); row < requests.length; row++)
    if (requests.status[row] >= 200 && requests.status[row] < 300) count++;
  return count;
}

/** What shows that the finding is over, as a clause. Empty while it goes on. */
export function endClause({ incident }: Analysis, { end, topic, parts }: Finding): string {
  if (!end) return '';
  const isOne = parts.every(({ names }) => names[0] === parts[0].names[0]);
  const isOfPod = topic.kind === 'logged' && topic.focus === 'pod';
  const at =
    end.record === undefined || incident.records.kind[end.record] === Kind.State
      ? ''
      : ` at ${incident.clockOf(incident.records.time[end.record])}`;
  const clauses: Record<End['by'], () => string> = {
    success: () => (isOfPod ? `it got further${at}` : `it worked again${at}`),
    requests: () =>
      `${counted(answeredSince(incident, end.record ?? 0), 'request has', 'requests have')} succeeded since`,
    state: () =>
      isOfPod || topic.kind === 'deaths' ? (isOne ? 'it runs now' : 'they run now') : 'the node is Ready now',
    deletion: () => `${isOne ? 'the pod was' : 'the pods were'} deleted or replaced${at}`,
    restart: () => (topic.kind === 'deaths' ? `it was up again${at}` : `it is not logged since the restart${at}`),
    stop: () => `then its process was stopped${at}`,
    cause: () => 'it ended with its cause',
    silence: () => 'it is not logged again',
  };
  return clauses[end.by]();
}

/** Whether all who logged it have exited. */
export function hasDied({ runs }: Analysis, { processes, topic }: Finding): boolean {
  const isOwn = topic.kind === 'logged' && topic.focus !== 'pod';
  return isOwn && processes.every((process) => runs.ofProcess(process).at(-1)?.ending === 'crashed');
}

export function courseOf(analysis: Analysis, finding: Finding): string {
  const { incident } = analysis;
  const { records, count, spells, end, rule } = finding;
  const [start, lengthMs] = [startOf(finding), lastTimeOf(finding) - startOf(finding)];
  const isStated = incident.records.kind[records[0]] === Kind.State;
  const often = isStated ? '' : ` (${times(count)})`;
  const [went, gone] = spells.length > 1 && !finding.pods ? ['came and went', 'come and gone'] : ['went on', 'gone on'];
  if (isStated && !end && !(lengthMs >= 1000 && finding.troubles[0] !== 'overload'))
    return 'That is how things stood when the dump was taken.';
  const when = spells.length === 0 ? '' : incident.clockOf(start);
  const isLong = lengthMs >= 1000 && (count > 1 || isStated);
  const logged = `It was logged ${times(count)}${when && ` at ${when}`}`;
  if (end) {
    const why = rule.name.startsWith('part-of')
      ? 'that is usual around a start or a stop'
      : endClause(analysis, finding);
    return `${isLong ? `That ${went} for ${duration(lengthMs)} from ${when}${often}` : logged}; ${why}.`;
  }
  if (hasDied(analysis, finding))
    return `${isLong ? `That went on for ${duration(lengthMs)} from ${when}${often}` : logged}, up to the exit.`;
  return isLong
    ? `That has ${gone} for ${duration(lengthMs)}, since ${when}${often}.`
    : `${logged}, and nothing shows that it has ended.`;
}
