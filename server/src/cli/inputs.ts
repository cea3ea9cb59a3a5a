import { Analysis } from '../analysis/analysis';
import { type Settings, utcOffsetMsOf } from '../analysis/settings';
import { readFile, STANDARD_INPUT } from '../disk/files';
import { runCooperatively } from '../disk/tasks';
import type { IndexedSource } from '../incident/indexed-source';
import { merge } from '../incident/merge';
import { progressLine } from './output';

export const STANDARD_INPUT_NAME = '(standard input)';

export async function analyse(files: readonly string[], settings: Settings): Promise<Analysis> {
  const parts: IndexedSource[] = [];
  for (const file of new Set(files)) {
    const name = file === STANDARD_INPUT ? STANDARD_INPUT_NAME : file;
    const progress = progressLine(name);
    parts.push(await readFile(file, { onProgress: progress.show }, name).finally(progress.clear));
  }
  return runCooperatively(new Analysis(merge(parts, utcOffsetMsOf(settings.utcOffset)), settings).update());
}
