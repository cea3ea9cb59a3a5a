import { setTimeout as sleep } from 'node:timers/promises';
import type { Analysis } from '../analysis/analysis';
import { parseQuery, type Query } from '../analysis/query/query';
import type { Settings } from '../analysis/settings';
import { inTimeOrder, marked, markerOf, select } from '../analysis/view';
import { TooLargeError, UnreadableInputError } from '../base/errors';
import { runCooperatively } from '../base/tasks';
import { printable } from '../base/words';
import { packingOf, peek, type Chunks } from '../disk/chunks';
import { LiveInput } from '../disk/pipe-input';
import type { Incident } from '../incident/incident';
import { toText } from '../input/source';
import { Service } from '../service/service';
import { analyse, STANDARD_INPUT, STANDARD_INPUT_NAME } from './inputs';
import { print } from './output';

/** klog writes a record at once, so after this much silence the last one is whole. */
const PAUSE_MS = 150;
/** A pipe that never pauses is printed this often, up to its last whole record. */
const BUSY_MS = 1000;
const REJUDGED_RECORDS = 2000;

async function printRecords(incident: Incident, records: Uint32Array): Promise<void> {
  const markerFor = markerOf(incident);
  function* texts(): Generator<string> {
    for (const record of records)
      yield `${printable(toText(marked(incident.textOf(record).text, markerFor(record))))}\n`;
  }
  await print(texts());
}

/** Prints the records of a pipe as they come. */
class LiveFilter {
  /** By the record's number in its source, which stays as the pipe goes on. */
  private readonly printed = new Set<number>();
  private judged = 0;

  constructor(
    private readonly input: LiveInput,
    private readonly query: Query,
    private readonly context: number,
    private readonly service: Service,
  ) {}

  async catchUp(state: 'busy' | 'paused' | 'ended'): Promise<void> {
    const { input } = this;
    input.catchUp();
    await this.service
      .read({ name: input.name, inputs: [input], skipped: [] }, {}, (result) => this.printNew(result.analysis, state))
      .catch((error: unknown) => {
        if (state === 'ended' || !(error instanceof UnreadableInputError) || error instanceof TooLargeError)
          throw error;
      });
  }

  private async printNew(analysis: Analysis, state: 'busy' | 'paused' | 'ended'): Promise<void> {
    const { incident } = analysis;
    const [source] = incident.sources;
    // An export that is newest first can be put in order only once it is whole.
    if (state !== 'ended' && source.isNewestFirst) return;
    const { length } = source.index.records;
    const end = state === 'busy' ? source.settledRecords : length;
    // A later line can make an earlier one match, as a Trace does the error lines of its call. So the latest are judged again.
    const first = state === 'ended' ? 0 : Math.max(0, this.judged - REJUDGED_RECORDS - this.context);
    const candidates =
      state === 'ended'
        ? inTimeOrder(incident)
        : Uint32Array.from(
            { length: Math.max(0, end - first) },
            (_, i) => incident.origins?.merged[0][first + i] ?? first + i,
          );
    const selected = await runCooperatively(select(candidates, this.query(analysis), this.context));
    const fresh = selected.filter((record) => !this.printed.has(incident.localOf(record)));
    for (const record of fresh) this.printed.add(incident.localOf(record));
    this.judged = Math.max(this.judged, end);
    await printRecords(incident, fresh);
  }
}

async function follow(text: Chunks, query: Query, context: number, settings: Settings): Promise<void> {
  const input = new LiveInput(STANDARD_INPUT_NAME);
  const filter = new LiveFilter(input, query, context, new Service(settings));
  const chunks = input.fill(text);
  for (let dueAt = performance.now() + BUSY_MS; ;) {
    const next = chunks.next();
    const isPaused = !(await Promise.race([next, sleep(PAUSE_MS, undefined, { ref: false })]));
    if (isPaused) await filter.catchUp('paused');
    if ((await next).done) return filter.catchUp('ended');
    if (!isPaused && performance.now() > dueAt) await filter.catchUp('busy');
    if (isPaused || performance.now() > dueAt) dueAt = performance.now() + BUSY_MS;
  }
}

export async function printFiltered(text: string, paths: string[], context: number, settings: Settings): Promise<void> {
  const query = parseQuery(text);
  const [head, piped] = paths.length === 1 && paths[0] === STANDARD_INPUT ? await peek(process.stdin) : [];
  if (head && piped && !packingOf(head)) return follow(piped, query, context, settings);
  const { analysis, incident } = await analyse(paths, settings, () => piped ?? process.stdin);
  await printRecords(incident, await runCooperatively(select(inTimeOrder(incident), query(analysis), context)));
}
