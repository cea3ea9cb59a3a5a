// Folds every record into what it says.
import { evenSample, groupBy, sortedTogether } from '../base/lists';
import { clip, digestOf } from '../base/words';
import type { Incident } from '../incident/incident';
import { detached, toText } from '../input/source';
import { messageStartOf } from '../records/klog/header';
import { TraceBlock } from '../records/klog/trace';
import { isRequest, Kind, Severity } from '../records/records';
import type { Analysis } from './analysis';
import { detailsOfRecord } from './calls/details';

/** The records of one program that say the same, but for names and figures. */
export interface Template {
  /** Its name in a query. It stays as the log grows. */
  id: string;
  component: string;
  records: number[];
}

const RECORDS_PER_STEP = 4096;
const HEAD_BYTES = 160;
/** A call site with more different openings than this has a name in them, so fewer of its words are compared. */
const MOST_OPENINGS = 12;
const OPENING_WORDS = [6, 3, 2, 1];
const MAX_SAMPLES = 12;
const MAX_WORDS = 60;
const VARIES = '<*>';
const TOKEN = /(?:[^\s"]|"(?:[^"\\]|\\.)*"?)+/g;

/** A Trace's name, a structured message's title, or else its first words that are neither a name nor a figure. */
function openingOf(incident: Incident, record: number): string {
  const kind: Kind = incident.records.kind[record];
  if (kind !== Kind.Trace && isRequest(kind)) return '';
  const { text } = incident.textOf(record);
  if (kind === Kind.Trace) return TraceBlock.of(text).name.replace(/(?:\/| [a-z]+\/).*|\d+/g, '');
  const from = messageStartOf(text);
  const head = text.slice(from, from + HEAD_BYTES);
  const title = /^"([^"]*)"(?: \w|$)/.exec(head)?.[1];
  const uncut = head.length < HEAD_BYTES ? head : head.slice(0, head.search(/\s\S*$/) + 1);
  const words = (title ?? uncut.replace(/"[^"]*"?/g, '')).match(/(?<![^\s([])[A-Za-z]+(?=[:,.]?(?:\s|$))/g) ?? [];
  const reason = / reason(?:="|: ')(\w+)["']/.exec(text.slice(from, from + 4 * HEAD_BYTES))?.[1];
  return [reason, ...words].filter(Boolean).slice(0, OPENING_WORDS[0]).join(' ');
}

/** A key made of the record's columns, without its text. For access lines and audit events it is the whole template. */
function shapeOf({ incident, runs }: Analysis, record: number): string {
  const { site, severity, kind, status } = incident.records;
  const failure = incident.failureOf(record);
  // Stored views hold these ids, so they must stay as in 0.2, which saw no failure in the middle of an info line.
  const isRead = severity[record] !== Severity.Info || failure.wording === 'opens' || incident.ruleIdOf(record) !== 0;
  const { reason, action } = isRead ? failure : { reason: undefined, action: undefined };
  const { name } = (runs.of(record) ?? incident.processOf(record)).component;
  const verb =
    kind[record] === Kind.Audit
      ? incident.requestNames.bytesOf(incident.requests.verb[incident.requests.rowOf(record)])
      : '';
  return `${name}\n${incident.sites.bytesOf(site[record])} ${kind[record]} ${severity[record]} ${status[record]} ${verb} ${reason?.fingerprint} ${action?.fingerprint}`;
}

function* fold(analysis: Analysis): Generator<number, Template[]> {
  const { incident } = analysis;
  const { length } = incident.records;
  const shapes = new Map<string, Map<string, number[]>>();
  for (let record = 0; record < length; record++) {
    if (record % RECORDS_PER_STEP === 0) yield record / length;
    const shape = shapeOf(analysis, record);
    const opening = openingOf(incident, record);
    const openings = shapes.get(shape) ?? new Map<string, number[]>();
    shapes.set(shape, openings);
    if (!openings.get(opening)?.push(record)) openings.set(detached(opening), [record]);
  }
  return [...shapes].flatMap(([shape, openings]) => {
    const cut = (opening: string, words: number): string => opening.split(' ', words).join(' ');
    const groupsAt = (words: number): string[][] => groupBy(openings.keys(), (opening) => cut(opening, words));
    // Without a call site, the opening is all that tells two messages apart.
    const most = /\n\S*:[1-9]/.test(shape) ? MOST_OPENINGS : 10 * MOST_OPENINGS;
    const words = OPENING_WORDS.find((count) => groupsAt(count).length <= most) ?? 1;
    return groupsAt(words).map((same) => ({
      id: digestOf(`${shape} ${cut(same[0], words)}`).slice(-8),
      component: shape.slice(0, shape.indexOf('\n')),
      records: sortedTogether(same.map((opening) => openings.get(opening) ?? [])),
    }));
  });
}

const known = new WeakMap<Incident, { size: string; templates: Template[] }>();

export function* templatesOf(analysis: Analysis): Generator<number, Template[]> {
  const { incident } = analysis;
  const size = `${incident.records.length} ${analysis.redoneFrom.length}`;
  if (known.get(incident)?.size !== size) known.set(incident, { size, templates: yield* fold(analysis) });
  return known.get(incident)?.templates ?? [];
}

/** One real line, less an audit event's bodies, which may be a Secret's. */
export function exampleOf(incident: Incident, record: number): string {
  const kind: Kind = incident.records.kind[record];
  if (kind !== Kind.Audit) {
    const message = incident.messageOf(record).slice(0, 2000);
    return clip(toText(message.split(kind === Kind.Trace ? '\n' : '\0')[0]), 400);
  }
  const { title, user, status } = detailsOfRecord(incident, record);
  return `${title} by ${user}${status ? `: ${status}` : ''}`;
}

/** The words that all of the records share, with a mark for each part that varies. */
export function wordsOf(incident: Incident, records: readonly number[]): string {
  const samples = [...evenSample(records, MAX_SAMPLES), ...records.slice(-1)];
  const texts = samples.map((record) => exampleOf(incident, record));
  const isShared = (part: string): boolean => texts.every((text) => text.includes(part));
  const varied = (word: string): string => {
    const key = /^["\\]*[\w.-]+[=:](?=.)/.exec(word)?.[0] ?? '';
    return isShared(key) ? key + VARIES : VARIES;
  };
  const plain = (words: string): string => words.replace(/\S+/g, (word) => (isShared(word) ? word : varied(word)));
  const tokens = (texts[0].match(TOKEN) ?? []).slice(0, MAX_WORDS).map((token) => {
    const [, opening, inside] = /^([^"]*")(.* .*)"$/.exec(token) ?? [];
    return isShared(token) ? token : inside ? `${opening}${plain(inside)}"` : plain(token);
  });
  return tokens.join(' ').replace(/<\*>(?: <\*>)+/g, VARIES);
}
