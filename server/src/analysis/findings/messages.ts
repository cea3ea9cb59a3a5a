// Warnings and errors that no other finding speaks for.
import { toText } from '../../input/source';
import { pairValue } from '../../klog/fields';
import { Severity } from '../../klog/records';
import type { Analysis } from '../analysis';
import type { Level } from '../knowledge/terms';
import { titleOf } from '../knowledge/topics';
import { groupBy, largest } from '../lists';
import type { Log } from '../log/log';
import { clip } from '../words';
import type { Finding } from './finding';
import { burstsOf, howOften, leadsTo, spanMsOf } from './repeats';

/** Errors are expected for this long after bring-up. */
const SETTLING_MS = 30_000;
/** A transient that repeats for this long has lasted: in a running server, and in any. */
const LASTING_MS = 10_000;
const LASTING_ANYWHERE_MS = 60_000;
/** One more than the findings that are kept, so that the cut is noticed. */
const MAX_GROUPS = 201;

/** The record's own words, less the wrapping that 1.31 puts around plain errors. */
export function quoteOf(log: Log, record: number): string {
  const message = log.messageOf(record).slice(0, 2000);
  const error = /^"(?:Unhandled Error|command failed)"/.test(message) ? pairValue(message, 'err') : undefined;
  return clip(toText((error ?? message).split('\n')[0]), 200);
}

function levelOf({ log, runs }: Analysis, records: number[]): Level {
  const topic = log.topicOf(records[0]);
  const inService = records.filter((record) => !runs.of(record)?.isOutOfService(log.records.time[record], SETTLING_MS));
  const lasts = (all: number[], ms: number): boolean =>
    burstsOf(log, all).some((burst) => burst.length > 2 && spanMsOf(log, burst) >= ms);
  if (topic.level) return topic.level;
  if (topic.class === 'failed') return 'error';
  if (!topic.class && records.every((record) => log.records.severity[record] < Severity.Error)) return 'info';
  const matters = topic.class === 'transient' ? lasts(inService, LASTING_MS) : inService.length > 0;
  return matters || lasts(records, LASTING_ANYWHERE_MS) ? 'warning' : 'info';
}

export function messageFindings(analysis: Analysis): Finding[] {
  const { log } = analysis;
  const { topic: topics, subject, site, severity: severities } = log.records;
  const untold = analysis
    .problemsWhere(
      ({ effect, failure, class: kind }) => (!effect || effect === 'leaseFailed') && !failure && kind !== 'fatal',
    )
    .filter((record) => {
      const isOfLease = log.topicOf(record).effect === 'leaseFailed' && subject[record] !== 0;
      return !isOfLease && severities[record] !== Severity.Fatal;
    });
  const groups = groupBy(
    untold,
    (record) => topics[record] * 2 ** 16 + (topics[record] === 0 ? site[record] : subject[record]),
  );
  const weightOf = (records: number[]): number =>
    records.length + (severities[records[0]] === Severity.Error ? 1e9 : 0);
  return largest(groups, MAX_GROUPS, weightOf).map((records): Finding => {
    const [record] = records;
    const topic = log.topicOf(record);
    const severity = levelOf(analysis, records);
    const common = { severity, count: records.length, record, weight: records.length, leads: leadsTo(log, records) };
    if (!topic.title) {
      const source = clip(log.sites.textOf(site[record]));
      return {
        ...common,
        code: 'unknown-problem',
        about: source.replace(/:\d+$/, ''),
        message: `${source} logged ${howOften(log, records)}: ${quoteOf(log, record)}`,
      };
    }
    const isExpected = severity === 'info' && topic.class === 'transient';
    return {
      ...common,
      code: 'known-problem',
      about: titleOf(topic, log.subjectOf(record)),
      message: `${titleOf(topic, log.subjectOf(record))}, ${howOften(log, records)}.`,
      detail: isExpected ? topic.meaning : `${topic.meaning} The line: ${quoteOf(log, record)}`,
      check: isExpected ? undefined : topic.check,
    };
  });
}
