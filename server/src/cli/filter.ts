import { setTimeout as sleep } from 'node:timers/promises';
import { Analysis } from '../analysis/analysis';
import { parseQuery, type Query } from '../analysis/query/query';
import type { Settings } from '../analysis/settings';
import { inTimeOrder, marked, markerOf, select } from '../analysis/view';
import { printable } from '../base/words';
import { scan, STANDARD_INPUT } from '../disk/files';
import { Spool } from '../disk/spool';
import { runCooperatively } from '../disk/tasks';
import { noRecordsIn, UnreadableInputError } from '../disk/unreadable';
import { Incident } from '../incident/incident';
import { IndexedSource } from '../incident/indexed-source';
import { toText } from '../input/source';
import { analyse, STANDARD_INPUT_NAME } from './inputs';
import { print } from './output';

/** klog writes a record at once, so after this much silence the last one is whole. */
const PAUSE_MS = 150;
/** A pipe that never pauses is printed this often, up to its last whole record. */
const BUSY_MS = 1000;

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
  private analysis: Analysis | undefined;
  /** The records before `judged` have been tested, and those before `printed` cannot be printed any more. */
  private judged = 0;
  private printed = 0;
  private part: IndexedSource;

  constructor(
    private readonly spool: Spool,
    private readonly query: Query,
    private readonly context: number,
    private readonly settings: Settings,
  ) {
    this.part = new IndexedSource(STANDARD_INPUT_NAME, spool);
  }

  async catchUp(state: 'busy' | 'paused' | 'ended'): Promise<void> {
    if (!this.analysis || !this.part.scanner.canResume)
      [this.part, this.analysis] = [new IndexedSource(STANDARD_INPUT_NAME, this.spool), undefined];
    const { part, context } = this;
    // An export that is newest first can be put in order only once it is whole.
    if (state !== 'ended' && part.scanner.isNewestFirst) return;
    await runCooperatively(scan(part));
    if (part.index.records.length === 0 && state === 'ended') throw noRecordsIn(part);
    if (part.index.records.length === 0) return;
    this.analysis ??= new Analysis(new Incident([part]), this.settings);
    const { incident } = await runCooperatively(this.analysis.update());
    const end = state === 'busy' ? part.scanner.settledRecords : incident.records.length;
    const first = Math.max(0, this.judged - context);
    const isWhole = state === 'ended' && this.judged === 0;
    const candidates = isWhole
      ? inTimeOrder(incident)
      : Uint32Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i);
    const selected = (await runCooperatively(select(candidates, this.query(this.analysis), context))).filter(
      (record) => record >= this.printed,
    );
    this.judged = Math.max(this.judged, end);
    this.printed = Math.max(this.printed, (selected.at(-1) ?? -1) + 1);
    await printRecords(incident, selected);
  }
}

async function follow(query: Query, context: number, settings: Settings): Promise<void> {
  const spool = new Spool();
  const filter = new LiveFilter(spool, query, context, settings);
  const chunks = spool.fill(process.stdin);
  for (let dueAt = performance.now() + BUSY_MS; ;) {
    const next = chunks
      .next()
      .catch((error: unknown) => Promise.reject(new UnreadableInputError(STANDARD_INPUT_NAME, error)));
    const isPaused = !(await Promise.race([next, sleep(PAUSE_MS, undefined, { ref: false })]));
    if (isPaused) await filter.catchUp('paused');
    if ((await next).done) return filter.catchUp('ended');
    if (!isPaused && performance.now() > dueAt) await filter.catchUp('busy');
    if (isPaused || performance.now() > dueAt) dueAt = performance.now() + BUSY_MS;
  }
}

export async function printFiltered(text: string, files: string[], context: number, settings: Settings): Promise<void> {
  const query = parseQuery(text);
  if (files.length === 1 && files[0] === STANDARD_INPUT) return follow(query, context, settings);
  const analysis = await analyse(files, settings);
  await printRecords(
    analysis.incident,
    await runCooperatively(select(inTimeOrder(analysis.incident), query(analysis), context)),
  );
}
