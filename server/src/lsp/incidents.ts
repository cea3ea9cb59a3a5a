// Which incident a document belongs to.
import { URI } from 'vscode-uri';
import type { TaskOptions } from '../base/tasks';
import { listed } from '../base/words';
import { statOf } from '../disk/file-input';
import { listFolder, type Listing } from '../disk/folders';
import type { SkippedFile } from '../incident/incident';
import type { Input } from '../service/input';
import type { IncidentInputs } from '../service/service';
import { isFileUri, nameOfUri, normalized, type Inputs } from './inputs';
import { companionsOf, type Companions } from './neighbours';
import { isWithin, type ViewSpec } from './protocol';

/** The inputs of a document's incident, and the files, folders or archives that they are from. */
export interface ResolvedIncident extends IncidentInputs {
  roots: string[];
  offeredAuditLogs: string[];
}

function incidentOf(roots: string[], inputs: Input[], skipped: SkippedFile[]): ResolvedIncident {
  return { name: listed(roots.map(nameOfUri)), roots, inputs, skipped, offeredAuditLogs: [] };
}

interface Folder {
  listing: Promise<Listing>;
  uris?: string[];
}

export class Incidents {
  /** The incidents that the user has opened or merged, each as its roots, the latest first. */
  private opened: string[][] = [];
  private readonly folders = new Map<string, Folder>();
  private readonly companions = new Map<string, { generation: string; found: Promise<Companions> }>();

  constructor(private readonly inputs: Inputs) {}

  setOpened(incidents: readonly string[][]): void {
    this.opened = incidents.map((roots) => roots.map(normalized));
  }

  openedAround(uri: string): string[] | undefined {
    return this.opened.find((roots) => roots.some((root) => isWithin(uri, root)));
  }

  async resolve({ sources, follow, alone, within }: ViewSpec, options: TaskOptions): Promise<ResolvedIncident> {
    const roots = sources.map(normalized);
    const followed = follow && roots.map((uri) => this.inputs.followed(uri));
    if (followed) return incidentOf(roots, followed, []);
    if (roots.length > 1 || this.isFolder(roots[0])) return this.expand(roots);
    const around = within?.map(normalized) ?? (alone ? undefined : this.openedAround(roots[0]));
    const isByItself = around?.join() === roots[0];
    const whole = around && !isByItself ? await this.expand(around).catch(() => undefined) : undefined;
    if (whole?.inputs.includes(this.inputs.get(roots[0]))) return whole;
    const { joined, offered } = await this.companionsOf(roots[0], options);
    return { ...(await this.expand(isByItself ? roots : joined)), offeredAuditLogs: offered };
  }

  /** Lists the folders among the roots again. True if any has other files than before. */
  async relist(roots: readonly string[]): Promise<boolean> {
    const changes = await Promise.all(
      roots.map(async (root) => {
        const known = this.folders.get(root);
        // A folder that is gone keeps its listing, so that its files are still shown, marked as gone.
        if (!known || !statOf(nameOfUri(root))) return false;
        const listing = listFolder(nameOfUri(root));
        const [before, now] = await Promise.all(
          [known.listing, listing].map((found) => found.then(({ files }) => files.join('\n'), String)),
        );
        if (before !== now) this.folders.set(root, { listing });
        return before !== now;
      }),
    );
    return changes.includes(true);
  }

  /** Drops the listings and companions of all other roots. */
  keepOnly(roots: ReadonlySet<string>): void {
    for (const known of [this.folders, this.companions])
      for (const uri of known.keys()) if (!roots.has(uri)) known.delete(uri);
  }

  private isFolder(uri: string): boolean {
    if (this.folders.has(uri)) return true;
    return isFileUri(uri) && !this.inputs.buffers.has(uri) && statOf(nameOfUri(uri))?.isDirectory === true;
  }

  private async expand(roots: string[]): Promise<ResolvedIncident> {
    const listings = [];
    for (const root of roots)
      listings.push(this.isFolder(root) ? await this.list(root) : { uris: [root], skipped: [] });
    const inputs = Array.from(new Set(listings.flatMap(({ uris }) => uris)), (uri) => this.inputs.get(uri));
    const skipped = listings.flatMap((listing) => listing.skipped);
    return incidentOf(roots, inputs, skipped);
  }

  private async list(root: string): Promise<{ uris: string[]; skipped: SkippedFile[] }> {
    const folder = this.folders.get(root) ?? { listing: listFolder(nameOfUri(root)) };
    this.folders.set(root, folder);
    const { files, skipped } = await folder.listing;
    return { uris: (folder.uris ??= files.map((file) => URI.file(file).toString())), skipped };
  }

  /** Companions are looked for again when the input is replaced, but not when it grows. */
  private async companionsOf(uri: string, options: TaskOptions): Promise<Companions> {
    const input = this.inputs.get(uri);
    // This is the reading that takes long, so it is the one that a cancel must reach.
    const contents = await input.contents(options).catch(() => undefined);
    options.signal?.throwIfAborted();
    if (contents?.sources.length !== 1) return { joined: [uri], offered: [] };
    const generation = `${input.id} ${input.resets} ${contents.sources[0].canResume || input.version}`;
    let known = this.companions.get(uri);
    if (known?.generation !== generation)
      this.companions.set(uri, (known = { generation, found: companionsOf(this.inputs, uri) }));
    return known.found;
  }
}
