import { setTimeout as sleep } from 'node:timers/promises';
import { QueryError, TooLargeError, UnreadableInputError } from '../base/errors';
import { runCooperatively } from '../base/tasks';
import { type Chunks, packingOf, peek } from '../disk/chunks';
import { LiveInput } from '../disk/pipe-input';
import { jsonWithList } from '../print/json';
import { api } from '../service/api';
import type { PipeState } from '../service/operations/live-filter';
import { Service } from '../service/service';
import { analyse, type Options, settingsOf, STANDARD_INPUT, STANDARD_INPUT_NAME } from './inputs';
import { print, printNote } from './output';

export type FilterOptions = Options & { context: number };

/** klog writes a record at once, so after this much silence the last one is whole. */
const PAUSE_MS = 150;
/** A pipe that never pauses is printed this often, up to its last whole record. */
const BUSY_MS = 1000;

/** Prints the records of a pipe as they come. */
async function follow(text: Chunks, query: string, options: FilterOptions): Promise<void> {
  const input = new LiveInput(STANDARD_INPUT_NAME);
  const service = new Service(settingsOf(options));
  const filter = await api.liveFilter({ ...options, query });
  async function catchUp(state: PipeState): Promise<void> {
    input.catchUp();
    await service
      .read({ name: input.name, inputs: [input], skipped: [] }, {}, async (result) => {
        const { lines, hint } = await runCooperatively(filter.linesDue(result, state));
        await print(lines);
        printNote(hint && `No record matches. ${hint}`);
      })
      .catch((error: unknown) => {
        // The first record, or the first with the query's key, may be yet to come.
        const mayPass = error instanceof UnreadableInputError || error instanceof QueryError;
        if (state === 'ended' || !mayPass || error instanceof TooLargeError) throw error;
      });
  }
  const chunks = input.fill(text);
  for (let dueAt = performance.now() + BUSY_MS; ;) {
    const next = chunks.next();
    const isQuietFor = async (ms: number): Promise<boolean> =>
      !(await Promise.race([next, sleep(ms, undefined, { ref: false })]));
    const isPaused = await isQuietFor(PAUSE_MS);
    if (isPaused) await catchUp('paused');
    if (isPaused && (await isQuietFor(filter.settlingMs))) await catchUp('silent');
    if ((await next).done) return catchUp('ended');
    if (!isPaused && performance.now() > dueAt) await catchUp('busy');
    if (isPaused || performance.now() > dueAt) dueAt = performance.now() + BUSY_MS;
  }
}

export async function printFiltered(query: string, paths: string[], options: FilterOptions): Promise<void> {
  const { context, format } = options;
  const isPipe = format === 'text' && paths.length === 1 && paths[0] === STANDARD_INPUT;
  const [head, piped] = isPipe ? await peek(process.stdin) : [];
  if (head && piped && !packingOf(head)) return follow(piped, query, options);
  const found = await api.filter({}, await analyse(paths, options, () => piped ?? process.stdin), { query, context });
  await print(format === 'json' ? jsonWithList({ count: found.count }, 'records', found.records()) : found.lines());
  printNote(found.hint && `No record matches. ${found.hint}`);
}
