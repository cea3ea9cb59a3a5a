import { statSync } from 'node:fs';
import type { Settings } from '../analysis/settings';
import { UnreadableInputError } from '../base/errors';
import { listed } from '../base/words';
import type { Chunks } from '../disk/chunks';
import { FileInput } from '../disk/file-input';
import type { Listing } from '../disk/folders';
import { PipeInput } from '../disk/pipe-input';
import { problemOf } from '../disk/unpacker';
import { MAX_FILES, tooManyFiles } from '../service/limits';
import type { AnalysisResult } from '../service/result';
import { Service, type IncidentInputs } from '../service/service';
import { progressLine } from './output';

export const STANDARD_INPUT = '-';
export const STANDARD_INPUT_NAME = '(standard input)';

/** A path that is not there is a typing mistake, and is not skipped as a file in a folder would be. */
function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    throw new UnreadableInputError(path, problemOf(error));
  }
}

async function inputsOf(paths: readonly string[], standardInput: () => Chunks): Promise<IncidentInputs> {
  const listings: Listing[] = [];
  for (const path of paths) {
    const isWalked = path !== STANDARD_INPUT && isFolder(path);
    listings.push(isWalked ? await (await import('../disk/folders')).listFolder(path) : { files: [path], skipped: [] });
  }
  const files = [...new Set(listings.flatMap((listing) => listing.files))];
  const name = listed(paths.map((path) => (path === STANDARD_INPUT ? STANDARD_INPUT_NAME : path)));
  if (files.length > MAX_FILES) throw tooManyFiles(name);
  return {
    name,
    inputs: files.map((file) =>
      file === STANDARD_INPUT ? new PipeInput(STANDARD_INPUT_NAME, standardInput()) : new FileInput(file),
    ),
    skipped: listings.flatMap((listing) => listing.skipped),
  };
}

/** The command line never asks for a file again, so the result may outlive the reading. */
export async function analyse(
  paths: readonly string[],
  settings: Settings,
  standardInput = (): Chunks => process.stdin,
): Promise<AnalysisResult> {
  const incident = await inputsOf(paths, standardInput);
  const progress = progressLine(incident.name);
  return new Service(settings)
    .read(incident, { onProgress: progress.show }, (result) => result)
    .finally(progress.clear);
}
