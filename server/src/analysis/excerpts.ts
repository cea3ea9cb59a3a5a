// The analysis of a part of an incident.
import { UsageError } from '../base/errors';
import { rowsWith } from '../base/lists';
import { clip, dayAndClock } from '../base/words';
import { excerptOf } from '../incident/excerpt';
import type { Incident } from '../incident/incident';
import { pairValue } from '../records/klog/fields';
import { Kind } from '../records/records';
import { utcOf } from '../records/stamp';
import { Analysis } from './analysis';
import { MOMENT_HELP, momentIn } from './query/moment';
import type { Interval } from './repeats';

/** A window of time on the log's clock, in the spellings of `momentOf`. It ends before `until`. */
export interface Period {
  since?: string;
  until?: string;
}

/** Analyses a part of `whole`. Its runs keep their program and version, even where their banners are left out. */
export function* analysisLike(whole: Analysis, incident: Incident, numbers?: Uint32Array): Generator<number, Analysis> {
  const part = yield* new Analysis(incident, whole.settings).update();
  for (const run of part.runs.all) {
    const { component, version } = whole.runs.of(numbers?.[run.first] ?? run.first) ?? run;
    Object.assign(run, { component, version });
  }
  return part;
}

export function analysisOfExcerpt(whole: Analysis, records: Uint32Array): Generator<number, Analysis> {
  return analysisLike(whole, excerptOf(whole.incident, records), records);
}

export function intervalOfWindow(analysis: Analysis, { since, until }: Period): Interval {
  const timeOf = (text: string, from?: string): number => {
    const time = momentIn(analysis, text, from);
    if (time === undefined) throw new UsageError(`"${clip(text, 60)}" is no time: ${MOMENT_HELP}`);
    return time;
  };
  return [since ? timeOf(since) : -Infinity, until ? timeOf(until, since) : Infinity];
}

/** The records outside a window that bear on it: a death with no later start, a dump's state, and calls in flight. */
function standingIn({ incident, runs, calls }: Analysis, [from, to]: Interval): number[] {
  const { time, kind, length } = incident.records;
  const deaths = runs.lives.flatMap((lives) => {
    const run = lives.findLast(({ start }) => start < from);
    return run && run.crash >= 0 && time[run.crash] < to ? [run.crash] : [];
  });
  const hasBegun = (record: number): boolean => utcOf(pairValue(incident.messageOf(record), 'since') ?? '') < to;
  const states = rowsWith(kind, [Kind.State], 0, length).filter((record) => time[record] < to || hasBegun(record));
  const inFlight = calls.where((call) => calls.isSlow(call) && calls.start[call] < to && calls.end(call) >= to);
  return [...deaths, ...states, ...inFlight.flatMap((call) => calls.recordsOf(call))];
}

export function recordsInWindow(analysis: Analysis, interval: Interval): Uint32Array {
  const { incident, span } = analysis;
  const [from, to] = interval;
  if (from >= to) throw new UsageError('that time ends before it begins');
  const { time, length } = incident.records;
  const isKept = Uint8Array.from({ length }, (_, record) => Number(time[record] >= from && time[record] < to));
  if (!isKept.includes(1))
    throw new UsageError(
      `no record lies in that time: the logs run from ${dayAndClock(span[0])} to ${dayAndClock(span[1])}`,
    );
  for (const record of standingIn(analysis, interval)) isKept[record] = 1;
  return new Uint32Array(length).map((_, i) => i).filter((record) => isKept[record]);
}
