// The incidents that the user has opened or merged. A tab inside one is a window on it, for as long as one is open.
import { window, type ExtensionContext, type Uri } from 'vscode';
import type { Requests } from '../../server/src/lsp/protocol';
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

function holds({ roots }: OpenedIncident, uri: Uri): boolean {
  return specOf(uri).sources.some((own) => roots.some((root) => own === root || own.startsWith(`${root}/`)));
}

export function storedIncidents({ workspaceState }: ExtensionContext): OpenedIncident[] {
  return workspaceState.get(STORED, []);
}

export class Incidents {
  constructor(
    private readonly context: ExtensionContext,
    private readonly server: Server,
  ) {
    context.subscriptions.push(window.tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && this.prune()));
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

  private async prune(): Promise<void> {
    const uris = openTabUris();
    const all = storedIncidents(this.context);
    const kept = all.filter((incident) => uris.some((uri) => holds(incident, uri)));
    if (kept.length < all.length) await this.store(kept);
  }

  private async store(incidents: OpenedIncident[]): Promise<void> {
    await this.context.workspaceState.update(STORED, incidents);
    await this.server.ask('setIncidents', { incidents: incidents.map(({ roots }) => roots) });
  }
}
