import type { Period } from '../analysis/excerpts';
import { type Settings, settingsFrom } from '../base/settings';
import { runCooperatively } from '../base/tasks';
import { listed } from '../base/words';
import type { Chunks } from '../disk/chunks';
import { inputsAt } from '../disk/incident-inputs';
import { PipeInput } from '../disk/pipe-input';
import type { AnalysisResult } from '../service/result';
import { Service } from '../service/service';
import { progressLine } from './output';

export const STANDARD_INPUT = '-';
export const STANDARD_INPUT_NAME = '(standard input)';

/** The options that several commands take. */
export interface Options extends Settings, Period {
  format: string;
  all?: boolean;
  where?: string;
}

export function settingsOf(options: Partial<Options>): Settings {
  return { ...settingsFrom(options), site: options.site };
}

/** The command line never asks for a file again, so the result may outlive the reading. */
export async function analyse(
  paths: readonly string[],
  options: Partial<Options>,
  standardInput = (): Chunks => process.stdin,
): Promise<AnalysisResult> {
  const { inputs, skipped } = await inputsAt(paths.filter((path) => path !== STANDARD_INPUT));
  const piped = paths.includes(STANDARD_INPUT) ? [new PipeInput(STANDARD_INPUT_NAME, standardInput())] : [];
  const name = listed(paths.map((path) => (path === STANDARD_INPUT ? STANDARD_INPUT_NAME : path)));
  const progress = progressLine(name);
  return new Service(settingsOf(options))
    .read({ name, inputs: [...inputs, ...piped], skipped }, { onProgress: progress.show }, (result) =>
      runCooperatively(result.within(options)),
    )
    .finally(progress.clear);
}
