// What the reader could not read or had to assume.

import { type Incident, isLoss } from '../../incident/incident';
import { firstRepeatIn } from '../../incident/repetition';
import type { Analysis } from '../analysis';
import { type Code, type Finding, Rank, type SkippedText, type Topic } from './finding';

export function skippedIn(incident: Incident): SkippedText[] {
  return incident.sources.flatMap((source) =>
    source.index.skipped.all.toSorted((a, b) => a.offset - b.offset).map((skip) => ({ source, ...skip })),
  );
}

export function remark(code: Code, topic: Topic, record = 0, count = 1): Finding {
  return { code, topic, severity: 'info', rank: Rank.Remark, weight: 0, count, record, records: [record] };
}

export function readingFindings({ incident }: Analysis): Finding[] {
  const repeat = firstRepeatIn(incident);
  return [
    // Other programs' lines between the records are no damage.
    ...skippedIn(incident)
      .filter(({ reason }) => reason !== 'foreignLines')
      .map((skip) => {
        const { index } = skip.source;
        const local = index.recordsBetween(skip.offset, Infinity, 1).at(0) ?? index.records.length - 1;
        const record = incident.origins?.merged[incident.sources.indexOf(skip.source)][local] ?? local;
        return remark('input-skipped', { kind: 'skippedText', skip }, record, skip.count);
      }),
    ...incident.skippedFiles.filter(isLoss).map((file) => remark('input-skipped', { kind: 'skippedFile', file })),
    ...(repeat === undefined ? [] : [remark('input-repeated', { kind: 'repeated' }, repeat)]),
    ...(incident.isZoneAssumed ? [remark('clock-assumed', { kind: 'zoneAssumed' })] : []),
  ];
}
