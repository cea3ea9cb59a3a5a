// From the paths that a user gave to the inputs of an incident, or of each of many.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UnreadableInputError } from '../base/errors';
import { groupBy } from '../base/lists';
import type { TaskOptions } from '../base/tasks';
import { listed } from '../base/words';
import { IndexedSource } from '../incident/indexed-source';
import { type Contents, Input } from '../service/input';
import { MAX_FILES, tooManyFiles } from '../service/limits';
import type { SurveyRequest } from '../service/operations/survey';
import type { IncidentInputs } from '../service/service';
import { FileInput } from './file-input';
import type { Listing } from './folders';
import { problemOf } from './unpacker';

type Entry = SurveyRequest['entries'][number];

/** A path that is not there is a typing mistake, and is not skipped as a file in a folder would be. */
function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    throw new UnreadableInputError(path, problemOf(error));
  }
}

/** `inputOf` may give an input that it has kept. */
export async function inputsAt(
  paths: readonly string[],
  inputOf = (file: string): Input => new FileInput(file),
): Promise<IncidentInputs> {
  const listings: Listing[] = [];
  for (const path of paths)
    listings.push(isFolder(path) ? await (await import('./folders')).listFolder(path) : { files: [path], skipped: [] });
  const files = [...new Set(listings.flatMap((listing) => listing.files))];
  if (files.length > MAX_FILES) throw tooManyFiles(listed(paths));
  return {
    name: listed(paths),
    inputs: files.map((file) => inputOf(file)),
    skipped: listings.flatMap((listing) => listing.skipped),
  };
}

/** Some members of an archive that has been read. */
class Members extends Input {
  readonly size = 0;

  constructor(
    name: string,
    private readonly members: Contents,
  ) {
    super(name);
  }

  /** All members share the archive's temporary file, which only the archive closes. */
  override reset(): void {}

  protected read(): Promise<Contents> {
    return Promise.resolve(this.members);
  }
}

/** What stands side by side in an archive, below the folders that hold all of it. A plain file is its own one entry. */
async function entriesIn(path: string, options: TaskOptions): Promise<Entry[]> {
  const archive = new FileInput(path);
  const { sources, skipped, isPacked } = await archive.contents(options);
  const partsOf = (name: string): string[] => name.slice(path.length).split('/');
  const [first = [], ...rest] = sources.map(({ name }) => partsOf(name));
  const depth = first.findIndex((part, i) => rest.some((other) => other[i] !== part));
  const entryOf = ({ name }: { name: string }): string =>
    path +
    partsOf(name)
      .slice(0, depth + 1)
      .join('/');
  const entries = groupBy([...sources, ...skipped], entryOf).map((all) => {
    const name = entryOf(all[0]);
    const members = {
      sources: all.filter((member) => member instanceof IndexedSource),
      skipped: all.filter((member) => 'reason' in member),
      isPacked,
    };
    const open = (): Promise<IncidentInputs> =>
      Promise.resolve({ name, inputs: [new Members(name, members)], skipped: [] });
    return { path: name, open, archive };
  });
  return entries.sort((a, b) => byName(a.path, b.path));
}

function byName(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true });
}

/** Each path is an incident, and one folder or archive alone stands for its entries. A link among those is not followed. */
export async function surveyEntries(paths: readonly string[], options: TaskOptions = {}): Promise<Entry[]> {
  const entryAt = (path: string, isLink = false): Entry => ({
    path,
    open: () =>
      isLink
        ? Promise.reject(new UnreadableInputError(path, 'it is a link; give it as a path of its own'))
        : inputsAt([path]),
  });
  if (paths.length > 1) return [...new Set(paths)].map((path) => entryAt(path));
  if (!isFolder(paths[0])) return entriesIn(paths[0], options);
  return readdirSync(paths[0], { withFileTypes: true })
    .filter((entry) => !entry.name.startsWith('.') && (entry.isFile() || entry.isDirectory() || entry.isSymbolicLink()))
    .sort((a, b) => byName(a.name, b.name))
    .map((entry) => entryAt(join(paths[0], entry.name), entry.isSymbolicLink()));
}
