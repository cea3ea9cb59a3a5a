// The incidents that the user has opened or merged. Each lasts as long as one of its views or pages is open.
import { EventEmitter, window, type Tab, type Uri, type ViewColumn } from 'vscode';
import { isWithin, VIEW_SCHEME, wholeOf, type Scope, type ViewSpec } from '../../server/src/lsp/protocol';
import { isOurPage, openTabs, uriOfTab } from './places';
import { specOf } from './scope';
import { ask } from './server';
import { openView } from './views';
import { context, subscribe } from './workbench';

interface Incident {
  roots: string[];
  /** The URI of its merged view. */
  view: string;
  /** The titles of its pages. After a reload, the title is all that is known of a page until it is shown. */
  pages?: string[];
}

/** The key of the stored incidents. A file that is in several belongs to the first, which was in front last. */
const STORED = 'incidents';
/** A preview tab closes a moment before the one that takes its place opens. */
const SETTLING_MS = 300;

const changed = new EventEmitter<void>();
export const onIncidentsChange = changed.event;

function stored(): Incident[] {
  return context.workspaceState.get(STORED, []);
}

export function rootsOfIncidents(): string[][] {
  return stored().map(({ roots }) => roots);
}

async function store(incidents: Incident[]): Promise<void> {
  // The list in memory changes at once, so the server is told before it can be asked.
  const update = context.workspaceState.update(STORED, incidents);
  await Promise.all([update, ask('setIncidents', { incidents: incidents.map(({ roots }) => roots) })]);
  changed.fire();
}

function storeFirst(incident: Incident): Promise<void> {
  return store([incident, ...stored().filter((other) => !isOf(other, { sources: incident.roots }))]);
}

function isOf({ roots }: Incident, { sources, within = sources }: ViewSpec): boolean {
  return within.join() === roots.join();
}

function tabsOf(incident: Incident): Tab[] {
  return openTabs().filter((tab) => {
    const uri = uriOfTab(tab);
    if (uri) return uri.scheme === VIEW_SCHEME && isOf(incident, specOf(uri));
    return isOurPage(tab) && incident.pages?.includes(tab.label);
  });
}

async function dropClosed(): Promise<void> {
  const kept = stored().filter((incident) => tabsOf(incident).length > 0);
  if (kept.length < stored().length) await store(kept);
}

export function trackIncidents(): void {
  const dropSoon = (): unknown => setTimeout(() => void dropClosed(), SETTLING_MS);
  subscribe(window.tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && dropSoon()));
}

/** The incident that a view or a page names, or else the one that its file lies in. */
export function incidentAround(uri: Uri): Incident | undefined {
  const spec = specOf(uri);
  if (spec.within || spec.sources.length > 1) return stored().find((incident) => isOf(incident, spec));
  return stored().find(({ roots }) => roots.some((root) => isWithin(spec.sources[0], root)));
}

/** The same files and time as a document shows, for a new view that stays in that document's incident. */
export function partOf(uri: Uri): ViewSpec {
  const { sources, follow, since, until, within = incidentAround(uri)?.roots } = specOf(uri);
  return { sources, follow, since, until, within };
}

/** False if the user cancelled. */
export async function openIncident(spec: ViewSpec, atVerdict = false, viewColumn?: ViewColumn): Promise<boolean> {
  const view = await openView({ spec: wholeOf(spec), atVerdict }, { viewColumn });
  if (view) await storeFirst({ ...stored().find((incident) => isOf(incident, spec)), roots: spec.sources, view });
  return view !== undefined;
}

/** A file that is opened from here on belongs to the incident of this document or page. */
export async function enterIncident(uri: Uri): Promise<void> {
  const incident = incidentAround(uri);
  if (incident && !isOf(stored()[0], { sources: incident.roots })) await storeFirst(incident);
}

export async function addPage(scope: Scope, title: string): Promise<void> {
  const withPage = (incident: Incident): Incident =>
    isOf(incident, scope) ? { ...incident, pages: [...new Set(incident.pages).add(title)] } : incident;
  await context.workspaceState.update(STORED, stored().map(withPage));
}

/** Its logs stay open, each by itself. */
export async function closeIncident(within: Uri): Promise<void> {
  const incident = incidentAround(within);
  if (incident) await window.tabGroups.close(tabsOf(incident));
  await dropClosed();
}
