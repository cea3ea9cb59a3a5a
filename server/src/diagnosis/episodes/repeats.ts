// What the repeats of one logged failure show together: the line that says most, and when and how often it failed.

import { gapsOf } from '../../analysis/repeats';
import { descendingBy, evenSample, groupBy, largest, lastOf } from '../../base/lists';
import type { Incident } from '../../incident/incident';
import { Harm, shows } from '../../knowledge/rule';
import { pairValue } from '../../records/klog/fields';
import { Kind } from '../../records/records';
import { utcOf } from '../../records/stamp';
import type { Course } from '../course';
import type { Episode } from '../episode';

/** The record to quote: one with the most harmful reason and action, of those the commonest, and then the fullest. */
export function mostInformative(incident: Incident, records: readonly number[]): number {
  if (records.length === 1) return records[0];
  const sample = [...evenSample(records, 300), lastOf(records)].map((record) => ({
    record,
    failure: incident.failureOf(record),
  }));
  const kinds = groupBy(sample, ({ failure }) => failure.reason)
    .flatMap((same) => groupBy(same, ({ failure }) => failure.action))
    .sort((a, b) => a[0].record - b[0].record);
  const order = descendingBy<typeof sample>(
    // A back-off repeats itself far more often than the error that it follows.
    ([{ failure }]) => (shows(failure.reason, 'crashLoop') ? -2 : (failure.reason?.harm ?? -1)),
    ([{ failure }]) => failure.action?.harm ?? Harm.None,
    ({ length }) => length,
  );
  return largest(kinds.sort(order)[0], 1, ({ record, failure: { action, object, address, values } }) => {
    const namesPod = action?.scope === 'pod' && incident.podIdOf(record) !== 0;
    return Number(namesPod) + Number(object !== '') + Number(address !== '') + values.length;
  })[0].record;
}

type Extent = Required<Pick<Episode, 'intervals' | 'count' | 'attempts'>>;

/** An Event or a status gives its own start, and an Event its own count. */
export function extentOf(course: Course, records: readonly number[]): Extent {
  const { incident } = course.analysis;
  const { kind, time } = incident.records;
  const isTimed = (record: number): boolean => kind[record] !== Kind.State && incident.streamOf(record).stream.hasTime;
  const facts = records.filter((record) => kind[record] >= Kind.State);
  const messages = facts.map((record) => incident.messageOf(record));
  const repeats = messages.reduce((sum, message) => sum + (Number(pairValue(message, 'count')) || 1) - 1, 0);
  const times = [
    ...[records.find(isTimed), records.findLast(isTimed)].map((record) => time[record ?? NaN]),
    ...messages.map((message) => utcOf(pairValue(message, 'since') ?? '')),
    facts.some((record) => kind[record] === Kind.State) ? course.takenAt : NaN,
  ].filter(Number.isFinite);
  return {
    intervals:
      times.length > 0 ? [[times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b))]] : [],
    count: records.length + repeats,
    attempts: (times.length > 0 ? gapsOf(incident, records).length + 1 : records.length) + repeats,
  };
}
