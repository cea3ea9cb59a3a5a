// The files below a folder. fdir, the walker inside tinyglobby, also lists links and stops at a count.
import { fdir } from 'fdir';
import { accessSync, constants, lstatSync, realpathSync } from 'node:fs';
import { basename, relative, sep } from 'node:path';
import { TooLargeError } from '../base/errors';
import { pauseIfDue } from '../base/tasks';
import { clip } from '../base/words';
import type { SkippedFile } from '../incident/incident';
import { findRecord } from '../input/anchors';
import { HEAD_BYTES } from '../input/limits';
import { ANCHORS } from '../records/formats';
import { MAX_FILES, MAX_FOLDER_DEPTH, tooManyFiles } from '../service/limits';
import { skippedFile, whyNotRead } from '../service/scan';
import { isEncoded } from './chunks';
import { headOf } from './file-input';
import { problemOf } from './unpacker';

export interface Listing {
  files: string[];
  skipped: SkippedFile[];
}

const NEVER_LOGS = new Set(['.git', 'node_modules']);

/** A link that stays in the folder leads to a file that is read anyway. */
function whyNotFollowed(path: string, root: string): SkippedFile | undefined {
  const target = realpathSync(path);
  const isInside = relative(root, target).split(sep)[0] !== '..';
  return isInside
    ? undefined
    : skippedFile(path, 'link', `it is a link to ${clip(target, 200)}, outside the folder; give that folder too`);
}

export async function listFolder(folder: string): Promise<Listing> {
  const listing: Listing = { files: [], skipped: [] };
  const limits = { maxFiles: 2 * MAX_FILES, maxDepth: MAX_FOLDER_DEPTH + 1 };
  const walker = new fdir({
    ...limits,
    includeBasePath: true,
    includeDirs: true,
    exclude: (name) => NEVER_LOGS.has(name),
  });
  const found = await walker.crawl(folder).withPromise();
  const paths = found.filter((path) => !path.endsWith(sep));
  if (paths.length > MAX_FILES || found.length >= 2 * MAX_FILES) throw tooManyFiles(folder);
  const isTooDeep = (path: string): boolean =>
    path.split(sep).length > MAX_FOLDER_DEPTH && relative(folder, path).split(sep).length > MAX_FOLDER_DEPTH;
  if (found.some(isTooDeep))
    throw new TooLargeError(
      folder,
      `its folders go deeper than the limit of ${MAX_FOLDER_DEPTH}; give one further down`,
    );
  const root = realpathSync(folder);
  for (const path of found.sort()) {
    await pauseIfDue();
    try {
      // The walker silently skips a folder that it may not read.
      if (path.endsWith(sep)) {
        accessSync(path, constants.R_OK | constants.X_OK);
        continue;
      }
      const stats = lstatSync(path);
      const skipped = stats.isSymbolicLink() ? whyNotFollowed(path, root) : stats.isFile() && whyNotRead(path);
      if (skipped) listing.skipped.push(skipped);
      else if (stats.isFile()) listing.files.push(path);
    } catch (error) {
      const isDangling = (error as NodeJS.ErrnoException).code === 'ENOENT';
      if (isDangling) listing.skipped.push(skippedFile(path, 'link', 'it leads to no file'));
      else listing.skipped.push(skippedFile(path, 'unreadableFile', problemOf(error)));
    }
  }
  return listing;
}

/** A quick look at a file's start, for choosing among the files beside a log. */
export function looksLikeLog(path: string): boolean {
  const head = headOf(path, HEAD_BYTES);
  if (!head) return false;
  return isEncoded(head) ? /\.log\b|audit/i.test(basename(path)) : findRecord(head.toString('latin1'), ANCHORS) >= 0;
}
