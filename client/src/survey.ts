// A survey's table. Making one can take minutes, so it is kept, and is redone automatically only if that is quick.
import { Disposable, RelativePattern, Uri, workspace } from 'vscode';
import type { Table } from '../../server/src/lsp/protocol';
import { askWithProgress } from './server';

const QUICK_MS = 5000;
/** Changes within this time count as one, since a file that is being copied changes many times. */
const DEBOUNCE_MS = 1000;

export class Survey {
  private table: Promise<Table> | undefined;
  private tookMs = Infinity;
  private isOutdated = false;
  private timer: NodeJS.Timeout | undefined;
  private readonly watchers: Disposable;

  constructor(
    private readonly sources: string[],
    private readonly onChange: () => void,
  ) {
    const changed = (): void => void (this.timer ??= setTimeout(() => this.outdate(), DEBOUNCE_MS));
    this.watchers = Disposable.from(
      ...sources.flatMap((source) => {
        const watcher = workspace.createFileSystemWatcher(new RelativePattern(Uri.parse(source), '**'));
        return [watcher, watcher.onDidChange(changed), watcher.onDidCreate(changed), watcher.onDidDelete(changed)];
      }),
    );
  }

  async get(): Promise<Table> {
    const table = await (this.table ??= this.make());
    return this.isOutdated ? { ...table, warning: 'Files have changed since this survey' } : table;
  }

  renew(): void {
    [this.table, this.isOutdated] = [undefined, false];
    this.onChange();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.watchers.dispose();
  }

  private outdate(): void {
    [this.timer, this.isOutdated] = [undefined, true];
    if (this.tookMs < QUICK_MS) this.renew();
    else this.onChange();
  }

  private async make(): Promise<Table> {
    const started = Date.now();
    this.tookMs = Infinity;
    const table = await askWithProgress('survey', { sources: this.sources }, 'Klog Lens is surveying');
    if (!table) throw new Error('The survey was cancelled.');
    this.tookMs = Date.now() - started;
    return table;
  }
}
