// From the paths that a user gave to the inputs of an incident, or of each of many.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UnreadableInputError } from '../base/errors';
import { listed } from '../base/words';
import type { Input } from '../service/input';
import { MAX_FILES, tooManyFiles } from '../service/limits';
import type { SurveyRequest } from '../service/operations/survey';
import type { IncidentInputs } from '../service/service';
import { FileInput } from './file-input';
import type { Listing } from './folders';
import { problemOf } from './unpacker';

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

/** Each path is an incident, and one folder alone stands for its entries. A link among those is not followed. */
export function surveyEntries(paths: readonly string[]): SurveyRequest['entries'] {
  const entryAt = (path: string, isLink = false): SurveyRequest['entries'][number] => ({
    path,
    open: () =>
      isLink
        ? Promise.reject(new UnreadableInputError(path, 'it is a link; give it as a path of its own'))
        : inputsAt([path]),
  });
  if (paths.length > 1 || !isFolder(paths[0])) return [...new Set(paths)].map((path) => entryAt(path));
  return readdirSync(paths[0], { withFileTypes: true })
    .filter((entry) => !entry.name.startsWith('.') && (entry.isFile() || entry.isDirectory() || entry.isSymbolicLink()))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
    .map((entry) => entryAt(join(paths[0], entry.name), entry.isSymbolicLink()));
}
