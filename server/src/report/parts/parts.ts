// A finding is worded in parts, which each surface lays out in its own way.

import type { Analysis } from '../../analysis/analysis';
import { processNameOf } from '../../analysis/runs/summary';
import { descendingBy, groupBy } from '../../base/lists';
import { clip, formatCount, listed } from '../../base/words';
import { type Course, isOfCluster } from '../../diagnosis/course';
import { type Finding, lastTimeOf, startOf } from '../../diagnosis/episode';
import type { Incident } from '../../incident/incident';
import type { Process } from '../../incident/process';
import { filled, type Values } from '../../knowledge/template';
import type { Quote } from '../quote';
import { repeated, spanOf } from './extent';

export const MAX_HEADLINE = 110;
export const MAX_LEADS = 100;

export interface Lead {
  record: number;
  label: string;
}

export interface Parts {
  /** The subject and what it cannot do. */
  headline: string;
  /** When, how often, and whether it goes on. By default it is made from the finding's times and `often`. */
  extent?: string;
  /** How often it was seen, if the headline does not say. */
  often?: string;
  quote?: Quote;
  /** What the quote means, where a rule or a measurement adds something to it. */
  means?: string;
  /** The clients, pods or processes that suffered, the worst hit first. */
  hit?: string[];
  /** What came of it that is no finding of its own. */
  then?: string[];
  /** The next step. Commands stand in `backticks`. */
  check?: string;
  /** Further facts, which only a full report gives. */
  detail?: string;
  /** The record to point at, if not that of its weightiest episode. */
  record?: number;
  /** What the headline counts, if that is not all of its records. */
  count?: number;
  /** The records behind it. Lazy, since only an editor asks. Without it, they are listed by their times. */
  leads?: () => Lead[];
  /** Where else it is marked in the log. */
  marks?: Lead[];
}

/** What the parts of one finding are made with. */
export interface Context {
  course: Course;
  analysis: Analysis;
  incident: Incident;
  /** The finding's processes, by name. */
  who: string;
  /** Fills in a headline. Besides `values`, it knows the finding's {who}, {about} and {times}. */
  fill: (template: string, values?: Values, isOngoing?: boolean) => string;
  /** From the finding's start to its last time. */
  span: string;
}

export type PartsOf = (finding: Finding, context: Context) => Parts;

export function contextOf(course: Course, finding: Finding): Context {
  const { analysis } = course;
  const { incident } = analysis;
  const who = listedProcesses(namesOf(analysis, finding.processes), 2);
  const common = { who, about: finding.about, times: repeated(finding.count) };
  const fill: Context['fill'] = (template, values, isOngoing) =>
    headlineFrom(template, { ...common, ...values }, isOngoing);
  return { course, analysis, incident, who, fill, span: spanOf(incident, startOf(finding), lastTimeOf(finding)) };
}

/** A long name loses its middle, since its end often tells it from its neighbours. */
function shortName(name: string, length: number): string {
  return name.length > length
    ? `${name.slice(0, Math.ceil(length * 0.6) - 1)}…${name.slice(-Math.floor(length * 0.4))}`
    : name;
}

/** Shortens the longest names until the headline fits. "cannot …" needs no subject. Empty if a value is not known. */
function headlineFrom(template: string, values: Values, isOngoing = true): string {
  const named = values.who
    ? template
    : template.replace(/^\{who\} (?=\{cannot)/, '').replace(/^\{who\}/, 'the process');
  let headline = '';
  for (let length = 100; length >= 20; length -= 4) {
    const short = Object.entries(values).map(([key, value = '']) => [key, shortName(clip(value, 300), length)]);
    headline = filled(named, Object.fromEntries(short) as Values, isOngoing) ?? '';
    if (headline.length <= MAX_HEADLINE) break;
  }
  return headline;
}

/** The first check whose names are all known. A name from a log goes into a command only as one plain word. */
export function checkFrom(checks: readonly string[], values: Values): string | undefined {
  const plain = (word: RegExp): Values =>
    Object.fromEntries(Object.entries(values).filter(([, value = '']) => word.test(value)));
  const [inCommand, inWords] = [plain(/^[\w/][\w.:@/-]{0,252}$/), plain(/^[\w.:@/-]{1,253}$/)];
  return checks.map((check) => filled(check, check.includes('`') ? inCommand : inWords)).find(Boolean);
}

export function podValues(pod = ''): Values {
  const [name, namespace] = pod.split('/').reverse();
  return { pod: name, namespace };
}

/** The cluster's own processes come first. An unnamed program is left out. */
export function namesOf({ runs }: Analysis, processes: readonly Process[]): string[] {
  const lasts = processes.toSorted(descendingBy(isOfCluster)).flatMap((process) => runs.ofProcess(process).slice(-1));
  return [...new Set(lasts.map((run) => processNameOf(run)))].filter(Boolean);
}

/** Peers share their name: `etcd (a, b) and kubelet`. */
export function listedProcesses(names: readonly string[], limit: number): string {
  const programs = groupBy(names, (name) => name.split(' (')[0]).map((peers) => {
    const places = peers.map((name) => /\((.*)\)$/.exec(name)?.[1] ?? '');
    const program = peers[0].split(' (')[0];
    const where =
      peers.length > 2 || places.join().length > 40 ? `${formatCount(peers.length)} of them` : places.join(', ');
    return peers.length === 1 ? peers[0] : `${program} (${where})`;
  });
  return listed(programs, limit);
}
