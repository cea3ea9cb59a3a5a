// The incidents that the user has opened or merged. A tab inside one is a window on it, until its own tab is closed.
import { EventEmitter, TabInputText, window, type ExtensionContext, type Uri } from 'vscode';
import type { Requests } from '../../server/src/lsp/protocol';
import { VIEW_SCHEME } from './names';
import { openTabUris } from './places';
import type { Server } from './server';
import { openView, specOf } from './views';

interface OpenedIncident {
  roots: string[];
  /** The URI of its merged view. */
  view: string;
}

/** A list of `OpenedIncident`, the latest first. */
const STORED = 'incidents';

/** A preview tab closes a moment before the one that takes its place opens. */
const SETTLING_MS = 300;

function holds({ roots }: OpenedIncident, uri: Uri): boolean {
  return specOf(uri).sources.some((own) => roots.some((root) => own === root || own.startsWith(`${root}/`)));
}

export function storedIncidents({ workspaceState }: ExtensionContext): OpenedIncident[] {
  return workspaceState.get(STORED, []);
}

/** Whether it is a view of all of the incident: its own tab, another slice, or a filtered one. */
function isViewOf({ roots }: OpenedIncident, uri: Uri): boolean {
  return uri.scheme === VIEW_SCHEME && specOf(uri).sources.join() === roots.join();
}

export class Incidents {
  private readonly changed = new EventEmitter<void>();
  readonly onChange = this.changed.event;

  constructor(
    private readonly context: ExtensionContext,
    private readonly server: Server,
  ) {
    context.subscriptions.push(
      this.changed,
      window.tabGroups.onDidChangeTabs(
        ({ closed }) => closed.length > 0 && setTimeout(() => void this.prune(), SETTLING_MS),
      ),
    );
  }

  /** The merged view of the incident that a file is part of. */
  viewAround(uri: Uri): string | undefined {
    return storedIncidents(this.context).find((incident) => holds(incident, uri))?.view;
  }

  /** False if the user cancelled. */
  async open(params: Requests['openView'][0]): Promise<boolean> {
    const roots = params.spec.sources;
    const view = await openView(this.server, params);
    const others = storedIncidents(this.context).filter((own) => own.roots.join() !== roots.join());
    if (view) await this.store([{ roots, view }, ...others]);
    return view !== undefined;
  }

  /** Its logs stay open, each by itself. */
  async close(within: Uri): Promise<void> {
    const incident = storedIncidents(this.context).find((own) => holds(own, within));
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    if (incident)
      await window.tabGroups.close(
        tabs.filter(({ input }) => input instanceof TabInputText && isViewOf(incident, input.uri)),
      );
    await this.prune();
  }

  private async prune(): Promise<void> {
    const uris = openTabUris();
    const all = storedIncidents(this.context);
    const kept = all.filter((incident) => uris.some((uri) => isViewOf(incident, uri)));
    if (kept.length < all.length) await this.store(kept);
  }

  private async store(incidents: OpenedIncident[]): Promise<void> {
    await this.context.workspaceState.update(STORED, incidents);
    await this.server.ask('setIncidents', { incidents: incidents.map(({ roots }) => roots) });
    this.changed.fire();
  }
}
