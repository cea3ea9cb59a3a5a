// Warnings and errors that no other finding speaks for.
import { groupBy, largest } from '../../base/lists';
import { clip } from '../../base/words';
import { titleOf } from '../../components/rules';
import type { Level } from '../../components/terms';
import type { Incident } from '../../incident/incident';
import { toText } from '../../input/source';
import { pairValue } from '../../records/klog/fields';
import { Severity } from '../../records/records';
import type { Analysis } from '../analysis';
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
export function quoteOf(incident: Incident, record: number): string {
  const message = incident.messageOf(record).slice(0, 2000);
  const error = /^"(?:Unhandled Error|command failed)"/.test(message) ? pairValue(message, 'err') : undefined;
  return clip(toText((error ?? message).split('\n')[0]), 200);
}

function levelOf({ incident, runs }: Analysis, records: number[]): Level {
  const rule = incident.ruleOf(records[0]);
  const inService = records.filter(
    (record) => !runs.of(record)?.isOutOfService(incident.records.time[record], SETTLING_MS),
  );
  const lasts = (all: number[], ms: number): boolean =>
    burstsOf(incident, all).some((burst) => burst.length > 2 && spanMsOf(incident, burst) >= ms);
  if (rule.level) return rule.level;
  if (rule.class === 'failed') return 'error';
  if (!rule.class && records.every((record) => incident.records.severity[record] < Severity.Error)) return 'info';
  const matters = rule.class === 'transient' ? lasts(inService, LASTING_MS) : inService.length > 0;
  return matters || lasts(records, LASTING_ANYWHERE_MS) ? 'warning' : 'info';
}

export function messageFindings(analysis: Analysis): Finding[] {
  const { incident } = analysis;
  const { subject, site, severity: severities } = incident.records;
  const untold = analysis
    .problemsWhere(
      ({ effect, failure, class: kind }) => (!effect || effect === 'leaseFailed') && !failure && kind !== 'fatal',
    )
    .filter((record) => {
      const isOfLease = incident.ruleOf(record).effect === 'leaseFailed' && subject[record] !== 0;
      return !isOfLease && severities[record] !== Severity.Fatal;
    });
  const groups = groupBy(
    untold,
    (record) =>
      incident.ruleIdOf(record) * 2 ** 16 + (incident.ruleIdOf(record) === 0 ? site[record] : subject[record]),
  );
  const weightOf = (records: number[]): number =>
    records.length + (severities[records[0]] === Severity.Error ? 1e9 : 0);
  return largest(groups, MAX_GROUPS, weightOf).map((records): Finding => {
    const [record] = records;
    const rule = incident.ruleOf(record);
    const severity = levelOf(analysis, records);
    const common = {
      severity,
      count: records.length,
      record,
      weight: records.length,
      leads: leadsTo(incident, records),
    };
    if (!rule.title) {
      const source = clip(incident.sites.textOf(site[record]));
      return {
        ...common,
        code: 'unknown-problem',
        about: source.replace(/:\d+$/, ''),
        message: `${source} logged ${howOften(incident, records)}: ${quoteOf(incident, record)}`,
      };
    }
    const isExpected = severity === 'info' && rule.class === 'transient';
    return {
      ...common,
      code: 'known-problem',
      about: titleOf(rule, incident.subjectOf(record)),
      message: `${titleOf(rule, incident.subjectOf(record))}, ${howOften(incident, records)}.`,
      detail: isExpected ? rule.meaning : `${rule.meaning} The line: ${quoteOf(incident, record)}`,
      nextStep: isExpected ? undefined : rule.nextStep,
    };
  });
}
