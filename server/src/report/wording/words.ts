// What the wordings share.

import type { Analysis } from '../../analysis/analysis';
import { intervalOf, spanMsOf } from '../../analysis/spells';
import { capitalized, duration, times } from '../../base/words';
import type { Finding, Topics } from '../../diagnosis/outcome';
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
  /** The clients, pods or processes that suffered, the worst hit first. */
  hit?: string[];
  /** Facts that the first sentence leaves out. */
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

/** Fills in a row's words, each `%s` with the next value. `( %s)` is left out where there is none. */
export function filled(template: string, values: readonly string[], isOngoing: boolean): string {
  let next = 0;
  return template
    .replace(/\[([^|\]]*)\|([^\]]*)\]/g, (_, now: string, then: string) => (isOngoing ? now : then))
    .replace(/\(([^()]*%s[^()]*)\)|%s/g, (_, optional: string | undefined) => {
      const value = values.at(next++);
      return optional ? (value ? optional.replace('%s', () => value) : '') : value || 'that';
    });
}

/** A name from a log goes into a command only if a shell would take it as one plain word. */
export function safe(name: string | undefined): string {
  return name && /^\w[\w.:@/-]{0,252}$/.test(name) ? name : 'NAME';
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

const ORDINARY_OPENING =
  /^(?:the|an?|at|its?|this|no|one|stored|requests|pods?|calls|memory|swap|what|another|there|nodes|webhook)\b(?!-)/i;

/** A program's name keeps its case at the start of a sentence. */
export function sentence(words: string): string {
  return `${ORDINARY_OPENING.test(words) ? capitalized(words) : words}.`;
}

/** Lowers a sentence's first word so that it can follow a colon. A program's name keeps its case. */
export function clause(words: string): string {
  return words.replace(ORDINARY_OPENING, (word) => word.toLowerCase());
}

export interface WordedFinding extends Finding, Words {
  /** Its place in the list, from 1. */
  id: number;
  /** The id of its cause. */
  causedBy: number | null;
  /** The first sentence of its message. */
  headline: string;
  fingerprint: string;
  workloadFingerprints: string[];
  /** Its code and subject, for a person who lines two reports up. */
  name: string;
  /** How long its longest call took, if it is a stall. */
  worstMs: number | null;
  /** The records that it rests on, with all the records of their calls. */
  behind(): number[];
  /** What its cluster is called, in logs of several. */
  cluster?: string;
}
