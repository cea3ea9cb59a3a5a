// What the server may read, and the incidents that it keeps.
import { realpathSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import type { Period } from '../analysis/excerpts';
import { UnreadableInputError, UsageError } from '../base/errors';
import type { Settings } from '../base/settings';
import { type TaskOptions, runCooperatively } from '../base/tasks';
import { clip, listed } from '../base/words';
import { FileInput, statOf } from '../disk/file-input';
import { inputsAt } from '../disk/incident-inputs';
import type { Input } from '../service/input';
import type { AnalysisResult } from '../service/result';
import { Service } from '../service/service';

const MAX_KEPT = 4;

export class Folders {
  readonly roots: string[];
  private readonly service: Service;
  /** The files of the latest incidents, the oldest first. */
  private readonly kept = new Map<string, Input[]>();

  constructor(folders: readonly string[], settings: Settings) {
    this.roots = folders.map((folder) => {
      if (!statOf(folder)?.isDirectory()) throw new UnreadableInputError(folder, 'it is not a folder');
      return realpathSync(folder);
    });
    this.service = new Service({ ...settings, searchesMasked: true });
  }

  /**
   * The real path, if it lies below a root. A path outside and a missing one get the same error, so it reveals no file.
   */
  allowed(path: string): string {
    for (const root of this.roots) {
      const real = statOf(resolve(root, path)) && realpathSync(resolve(root, path));
      const isInside = real && this.roots.some((own) => join(real, sep).startsWith(join(own, sep)));
      if (isInside && (statSync(real).isFile() || statSync(real).isDirectory())) return real;
    }
    throw new UsageError(
      `${clip(path, 300)} is no file or folder below ${listed(this.roots, 10)}. Give a path there, whole or from that folder; "." is all of it.`,
    );
  }

  /** An incident is read once, and again only as far as its files have changed. */
  async read<T>(
    paths: readonly string[],
    window: Period,
    task: TaskOptions,
    use: (result: AnalysisResult) => Promise<T>,
  ): Promise<T> {
    const { kept, service } = this;
    const known = new Map([...kept.values()].flat().map((input) => [input.name, input]));
    const real = paths.map((path) => this.allowed(path));
    const incident = await inputsAt(real, (file) => known.get(file) ?? new FileInput(file));
    for (const input of incident.inputs) if (!service.isReading(input)) input.refresh();
    kept.delete(real.join());
    kept.set(real.join(), [...incident.inputs]);
    if (kept.size > MAX_KEPT) kept.delete([...kept.keys()][0]);
    const needed = new Set([...kept.values()].flat());
    for (const input of known.values()) if (!needed.has(input) && !service.isReading(input)) input.reset();
    service.forget((input) => !needed.has(input));
    return service.read(incident, task, async (result) => use(await runCooperatively(result.within(window), task)));
  }
}
