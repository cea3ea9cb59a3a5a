// What the extension and the server share beyond the language server protocol: what a view shows, and their messages.
import type { Location, Position, Range } from 'vscode-languageserver';
import type { Step } from '../analysis/calls/details';
import type { Period } from '../analysis/excerpts';
import type { CauseName, TimeWindow, WindowContent } from '../analysis/timeline-types';
import type { Level } from '../components/terms';
import type { IncidentVerdict } from '../report/clusters';
import type { Lead } from '../report/parts/parts';
import type { Table, TableOptions } from './table-types';

export type { TimeWindow, WindowContent } from '../analysis/timeline-types';
export type * from './table-types';

export const VIEW_SCHEME = 'klog-lens';
export const COMPARISON_SCHEME = 'klog-lens-comparison';

/** What a view, a page or a tree is about: an incident, or a range of its time. Record numbers hold within one scope. */
export interface Scope extends Period {
  /** Files, folders and archives. */
  sources: string[];
  /** Growing files, with all that they held since they were first followed. Without a slice, the end of that. */
  follow?: boolean;
  /** A digest of each followed file's first record. After a reload it shows whether the file has started over. */
  began?: string[];
}

/** What a read-only view shows. It is the query of the view's URI, so a view survives a reload. */
export interface ViewSpec extends Scope {
  /** The sources of its scope. Without them, a view of one file belongs to the same incident as that file. */
  within?: string[];
  /** Whether it stands for a timeline or a table, and so has no records. */
  isPage?: boolean;
  query?: string;
  context?: number;
  /** Which slice, from 0. */
  slice?: number;
  /** The name of one packed file among the sources, which is shown as it is. */
  member?: string;
  /** Whether it is analysed by itself, even inside an open incident. */
  alone?: boolean;
  /** What its tab calls it, where that is not its query. */
  title?: string;
}

/** The view of all records of a scope. */
export function wholeOf(scope: Scope): ViewSpec {
  return { ...scope, within: scope.sources };
}

/** Whether it shows all records of its files. */
export function isWhole({ query, since, until, follow, member }: ViewSpec): boolean {
  return !query && !since && !until && !follow && member === undefined;
}

/** Whether it is the moving end of a followed file. */
export function isTail({ follow, slice, isPage }: ViewSpec): boolean {
  return follow === true && slice === undefined && !isPage;
}

export function isWithin(uri: string, root: string): boolean {
  return uri === root || uri.startsWith(root.endsWith('/') ? root : `${root}/`);
}

/** `16:25:09 to 16:25:40`, with the milliseconds or the days where the clock alone would mislead. Empty for all of the time. */
export function rangeText({ since, until }: Period): string {
  if (!since || !until) return '';
  const [from, to] = [since, until].map((stamp) => /^(.*T)?(.*?)(\.\d+)?$/.exec(stamp) ?? []);
  const [hasDay, hasFraction] = [from[1] !== to[1], from[2] === to[2]];
  const textOf = ([, day = '', clock, fraction = '']: string[]): string =>
    `${hasDay ? day.replace('T', ' ') : ''}${clock}${hasFraction ? fraction : ''}`;
  return `${textOf(from)} to ${textOf(to)}`;
}

/** An entry for a site's file of rules. A draft is for the user to write over. */
export interface RuleEntry {
  section: 'rules' | 'ignore';
  fields: { key: string; value: string; isDraft?: boolean }[];
}

/** A row of the tree of findings or of processes. */
export interface TreeRow {
  label: string;
  description?: string;
  /** Where it is not the label and the description. */
  tooltip?: string;
  /** The name of a codicon, in the colour of the severity. */
  icon: string;
  severity?: Level;
  /** A click opens the link, or else goes to the record. */
  record?: number;
  link?: string;
  /** Selects the records behind it. */
  query?: string;
  /** The tree remembers by this whether a row is open. */
  id?: string;
  isOpen?: boolean;
  children?: TreeRow[];
  /** The index of the finding whose `leads` are its children. They are asked for when it opens. */
  leadsOf?: number;
}

export interface Summary {
  name: string;
  status: IncidentVerdict['status'];
  /** The status with what matters most, and the whole verdict. */
  headline: string;
  verdict: string;
  /** What the rows of the findings do not say. */
  note?: string;
  findings: TreeRow[];
  /** Problems that are listed under another document, to be underlined only. */
  marks: { range: Range; severity: Level }[];
  /** The names of runs and phases, each on its first line. */
  headings: { position: Position; label: string }[];
  /** Names the files that are gone from disk, were replaced there, or are damaged. */
  gone?: string;
  /** The URI that a view should have, if its slice is there no longer. */
  movedTo?: string;
  isFlattened: boolean;
  span: [number, number];
}

/** The record under the cursor, with a query for each thing that it can be filtered by. */
export interface Cursor {
  record: number;
  time: number;
  isCall: boolean;
  client?: string;
  object?: string;
  auditId?: string;
  /** The object that it is about, as `history` takes it. */
  objectName?: string;
}

export interface Waterfall {
  record: number;
  sentence: string;
  ms: number;
  steps: (Pick<Step, 'name' | 'depth' | 'startMs' | 'ms' | 'spentOn'> & { took: string; cause: CauseName })[];
}

interface Of {
  uri: string;
}

export interface At extends Of {
  position: Position;
}

/** By method, without the prefix `klogLens/`: the parameters and the result. A record is a number within the document's incident. */
export interface Requests {
  /** The user has trusted the workspace, so its rules may be used. */
  trust: [object, void];
  scope: [Of, Scope];
  summary: [Of, Summary];
  processes: [Of, TreeRow[]];
  /** The incidents that the user has opened, each as its roots, the latest first. A document inside one is analysed as part of it. */
  setIncidents: [{ incidents: string[][] }, void];
  /** The documents that `analysed` is wanted for although they are not open as logs: comparisons, and what pages show. */
  setWatched: [{ uris: string[] }, void];
  /** The document in front. If it is a view of whole logs, their problems are listed under it, so that a click stays in it. */
  setInFront: [Of, void];
  /** While a followed view is held, its text only grows. */
  hold: [Of & { isHeld: boolean }, void];
  leads: [Of & { finding: number }, TreeRow[]];
  /** With `inSource`, a view of the whole incident leads to the record's own file. */
  locate: [Of & { record: number; inSource?: boolean }, Location];
  cursor: [At, Cursor | null];
  original: [At, Location | null];
  related: [At, (Lead & { relation: string; when: string; detail: string })[]];
  adjacentStall: [At & { direction: 1 | -1 }, number | null];
  atTime: [Of & { time: string }, number | { problem: string }];
  timeSpanned: [Of & { range: Range }, string | null];
  report: [Of & { format: 'markdown' | 'html' }, string];
  messages: [Of & { where: string }, Table];
  /** Each source is an incident. One folder alone stands for its entries. */
  survey: [{ sources: string[] }, Table];
  /** Where its Trace blocks can be folded. */
  tracesFold: [Of, 'here' | 'in a clean view' | 'nowhere'];
  /** What is wrong with a query, and what its last word could become. */
  checkQuery: [Of & { query: string }, { problem: string | null; completions: string[] }];
  statistics: [Of & TableOptions, Table];
  /** `object` is `RESOURCE NAMESPACE/NAME`, or as kubectl takes it. */
  history: [Of & { object: string }, Table];
  /** It opens at the record that `near` is on, or at the worst finding. */
  openView: [{ spec: ViewSpec; near?: At; atVerdict?: boolean }, Location];
  /** The text of a view or a comparison. */
  viewText: [Of, string];
  timeline: [Of & TimeWindow, WindowContent];
  waterfall: [Of & { record: number }, Waterfall | null];
}

export interface Notifications {
  /** The document's analysis is new; for a view or a comparison, so may its text be. */
  analysed: Of;
  progress: { done: number };
}
