// What the server may read, and the incidents that it keeps.
import { realpathSync } from 'node:fs';
import native, { type PlatformPath } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Period } from '../analysis/excerpts';
import { UnreadableInputError, UsageError } from '../base/errors';
import type { Settings } from '../base/settings';
import { type TaskOptions, runCooperatively } from '../base/tasks';
import { clip, listed } from '../base/words';
import { FileInput, statOf } from '../disk/file-input';
import { inputsAt } from '../disk/incident-inputs';
import { siteRulesAt } from '../disk/site-file';
import type { Input } from '../service/input';
import type { AnalysisResult } from '../service/result';
import { Service } from '../service/service';

const MAX_KEPT = 4;

function isEverything(path: string): boolean {
  return native.join(path, '.').replace(/[\\/]$/, '') === '.';
}

/** By `relative`, since Windows has one drive under both `c:` and `C:`. */
export function isBelow(root: string, path: string, platform: PlatformPath = native): boolean {
  const way = platform.relative(root, path);
  return way.split(platform.sep)[0] !== '..' && !platform.isAbsolute(way);
}

function realPathOf(path: string): string | undefined {
  const stats = statOf(path);
  return stats?.isFile || stats?.isDirectory ? realpathSync(path) : undefined;
}

export class Folders {
  private readonly service: Service;
  /** The files of the latest incidents, the oldest first. */
  private readonly kept = new Map<string, Input[]>();

  /** A workspace may have a folder that is not there now, so one that is there is enough. */
  constructor(
    private readonly folders: readonly string[],
    settings: Settings,
  ) {
    if (this.roots.length === 0) throw new UnreadableInputError(folders[0], 'it is not a folder');
    this.service = new Service({ ...settings, searchesMasked: true });
  }

  get roots(): string[] {
    return this.folders.filter((folder) => statOf(folder)?.isDirectory).map((folder) => realpathSync(folder));
  }

  /**
   * Resolves a path below the roots; "." gives every root. A path outside them and a missing one get the same error, so
   * that it reveals no file.
   */
  allowed(path: string): string[] {
    const { roots } = this;
    const found = [...new Set(roots.flatMap((root) => realPathOf(native.resolve(root, path)) ?? []))].filter((real) =>
      roots.some((root) => isBelow(root, real)),
    );
    if (found.length === 0)
      throw new UsageError(
        `${clip(path, 300)} is no file or folder below ${listed(roots, 10)}. Give a path there, whole or from that folder; "." is all of it.`,
      );
    if (found.length > 1 && !isEverything(path))
      throw new UsageError(`${clip(path, 300)} is in several folders. Choose from ${listed(found, 10)}.`);
    return found;
  }

  /** The site's rules are read again for each question, since their file may change and an ignore may expire. */
  async currentSettings(): Promise<Settings> {
    const { service } = this;
    const site = service.settings.site && (await siteRulesAt(service.settings.site.source));
    if (!isDeepStrictEqual(site, service.settings.site)) service.settings = { ...service.settings, site };
    return service.settings;
  }

  /** An incident is read once, and again only as far as its files have changed. */
  async read<T>(
    paths: readonly string[],
    window: Period,
    task: TaskOptions,
    use: (result: AnalysisResult) => Promise<T>,
  ): Promise<T> {
    const { kept, service } = this;
    await this.currentSettings();
    const known = new Map([...kept.values()].flat().map((input) => [input.name, input]));
    const real = paths.flatMap((path) => this.allowed(path));
    const incident = await inputsAt(real, (file) => known.get(file) ?? new FileInput(file));
    for (const input of incident.inputs) if (!service.isReading(input)) input.refresh();
    kept.delete(real.join());
    kept.set(real.join(), [...incident.inputs]);
    if (kept.size > MAX_KEPT) kept.delete([...kept.keys()][0]);
    const needed = new Set([...kept.values()].flat());
    for (const input of known.values()) if (!needed.has(input) && !service.isReading(input)) input.reset();
    service.forget((input) => !needed.has(input));
    const missing = paths.some(isEverything) ? this.folders.filter((folder) => !statOf(folder)?.isDirectory) : [];
    const skipped = [
      ...incident.skipped,
      ...missing.map((name) => ({ name, reason: 'unreadableFile' as const, problem: 'the folder is missing' })),
    ];
    return service.read({ ...incident, skipped }, task, async (result) =>
      use(await runCooperatively(result.within(window), task)),
    );
  }
}
