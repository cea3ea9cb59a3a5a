// The analysis of a part of an incident.
import { UsageError } from '../base/errors';
import { clip, dayAndClock } from '../base/words';
import { excerptOf } from '../incident/excerpt';
import { Analysis } from './analysis';
import { clockOffsetMsOf, MOMENT_HELP, momentOf } from './query/moment';

/** A window of time on the log's clock, in the spellings of `momentOf`. It ends before `until`. */
export interface Period {
  since?: string;
  until?: string;
}

/** A run whose banner is left out is still that of the program and the version that the banner named. */
export function* analysisOfExcerpt(whole: Analysis, records: Uint32Array): Generator<number, Analysis> {
  const part = yield* new Analysis(excerptOf(whole.incident, records), whole.settings).update();
  for (const run of part.runs.all) {
    const { component, version } = whole.runs.of(records[run.first]) ?? run;
    Object.assign(run, { component, version });
  }
  return part;
}

export function intervalOfWindow(analysis: Analysis, { since, until }: Period): [from: number, to: number] {
  const timeOf = (text: string): number => {
    const time = momentOf(text, analysis.span, clockOffsetMsOf(analysis));
    if (time === undefined) throw new UsageError(`"${clip(text, 60)}" is no time: ${MOMENT_HELP}`);
    return time;
  };
  return [since ? timeOf(since) : -Infinity, until ? timeOf(until) : Infinity];
}

export function recordsInWindow(analysis: Analysis, window: Period): Uint32Array {
  const { incident, span } = analysis;
  const [from, to] = intervalOfWindow(analysis, window);
  const { time, length } = incident.records;
  const records = new Uint32Array(length)
    .map((_, i) => i)
    .filter((record) => time[record] >= from && time[record] < to);
  if (records.length > 0) return records;
  throw new UsageError(
    `no record lies in that time: the logs run from ${dayAndClock(span[0])} to ${dayAndClock(span[1])}`,
  );
}
