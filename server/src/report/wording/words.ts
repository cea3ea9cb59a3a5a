// What the wordings share.

import type { Analysis } from '../../analysis/analysis';
import { intervalOf, spanMsOf } from '../../analysis/episodes/bursts';
import type { Finding, Topics } from '../../analysis/findings/finding';
import { capitalized, duration, times } from '../../base/words';
import type { Incident } from '../../incident/incident';

export interface Lead {
  record: number;
  label: string;
}

export interface Words {
  message: string;
  /** A second sentence of the message: how often, and whether it has ended. */
  course?: string;
  /** The same as a short clause, for the verdict to name it as a consequence. */
  brief?: string;
  /** Who was hit, and other facts that the first sentence leaves out. */
  detail?: string;
  /** What to look at next. */
  nextStep?: string;
  /** The records behind it. Lazy, since only an editor asks. Without it, they are listed by their times. */
  leads?: () => Lead[];
  /** Where it is marked in the log, if not once at its record. */
  marks?: Lead[];
}

export type Wording<Kind extends keyof Topics> = (analysis: Analysis, finding: Finding, topic: Topics[Kind]) => Words;

export const MAX_LEADS = 100;

/** Fills in a row's words. `( %s)` is left out where nothing is named. */
export function filled(template: string, name: string, isOngoing: boolean): string {
  return template
    .replace(/\[([^|\]]*)\|([^\]]*)\]/g, (_, now: string, then: string) => (isOngoing ? now : then))
    .replace(/\(([^()]*%s)\)/, (_, part: string) => (name ? part : ''))
    .replace('%s', () => name || 'that');
}

/** `at 01:15:23`, or `in 4.2 s from 01:15:23`. */
export function during(incident: Incident, records: readonly number[]): string {
  const [span, start] = [spanMsOf(incident, records), incident.clockOf(incident.records.time[records[0]])];
  return span < 1000 ? `at ${start}` : `in ${duration(span)} from ${start}`;
}

/** For calls, where a length of time would be read as theirs: `between 01:15:23 and 01:16:40`. */
export function between(incident: Incident, records: readonly number[]): string {
  const [first, last] = intervalOf(incident, records).map((time) => incident.clockOf(time));
  return first === last ? `at ${first}` : `between ${first} and ${last}`;
}

export function howOften(incident: Incident, records: readonly number[]): string {
  return incident.streamOf(records[0]).stream.hasTime
    ? `${times(records.length)} ${during(incident, records)}`
    : times(records.length);
}

/** A program's name keeps its case at the start of a sentence. */
export function sentence(clause: string): string {
  return `${/^(?:the|an?|its?|this|no|one|stored|requests|pods?|calls|memory|swap|what|another)\b(?!-)/.test(clause) ? capitalized(clause) : clause}.`;
}
