import { setTimeout as sleep } from 'node:timers/promises';
import type { Analysis } from '../analysis/analysis';
import { NO_CALL } from '../analysis/calls/calls';
import { whyNoMatch } from '../analysis/query/advice';
import { parseQuery, type Query } from '../analysis/query/query';
import { QueryError } from '../analysis/query/syntax';
import type { Settings } from '../analysis/settings';
import { inTimeOrder, marked, markerOf, select } from '../analysis/view';
import { TooLargeError, UnreadableInputError } from '../base/errors';
import { runCooperatively } from '../base/tasks';
import { printable } from '../base/words';
import { Cause } from '../components/terms';
import { packingOf, peek, type Chunks } from '../disk/chunks';
import { LiveInput } from '../disk/pipe-input';
import type { Incident } from '../incident/incident';
import { toText } from '../input/source';
import { Severity } from '../records/records';
import type { AnalysisResult } from '../service/result';
import { Service } from '../service/service';
import { analyse, STANDARD_INPUT, STANDARD_INPUT_NAME } from './inputs';
import { print } from './output';

/** klog writes a record at once, so after this much silence the last one is whole. */
const PAUSE_MS = 150;
/** A pipe that never pauses is printed this often, up to its last whole record. */
const BUSY_MS = 1000;
const REJUDGED_RECORDS = 2000;
/** The other lines of a call, and the calls that show its cause, come within this time: the log's, or else of silence. */
const SETTLING_MS = 3000;

type PipeState = 'busy' | 'paused' | 'silent' | 'ended';

/** Whether later lines may change what a record means: an error may turn out to be a call's, and a call may get a cause. */
function isOpenToChange({ incident, calls }: Analysis, record: number): boolean {
  const { time, severity, length } = incident.records;
  if (time[length - 1] - time[record] > SETTLING_MS || length - record > REJUDGED_RECORDS) return false;
  const call = calls.of(record);
  if (call === NO_CALL) return severity[record] !== Severity.Info;
  return calls.cause[call] === Cause.Unknown || Boolean(calls.isInferred[call]);
}

async function printRecords(incident: Incident, records: Uint32Array): Promise<void> {
  const markerFor = markerOf(incident);
  function* texts(): Generator<string> {
    for (const record of records)
      yield `${printable(toText(marked(incident.textOf(record).text, markerFor(record))))}\n`;
  }
  await print(texts());
}

async function printHint({ analysis, recordsOfFinding }: AnalysisResult, query: string): Promise<void> {
  const hint = await runCooperatively(whyNoMatch(analysis, recordsOfFinding, query));
  if (hint) process.stderr.write(`No record matches. ${printable(hint)}\n`);
}

/** Prints the records of a pipe as they come. */
class LiveFilter {
  /** By the record's number in its source, which stays as the pipe goes on. */
  private readonly printed = new Set<number>();
  private judged = 0;
  private readonly query: Query;

  constructor(
    private readonly input: LiveInput,
    private readonly text: string,
    private readonly context: number,
    private readonly service: Service,
  ) {
    this.query = parseQuery(text);
  }

  async catchUp(state: PipeState): Promise<void> {
    const { input } = this;
    input.catchUp();
    await this.service
      .read({ name: input.name, inputs: [input], skipped: [] }, {}, (result) => this.printNew(result, state))
      .catch((error: unknown) => {
        // The first record, or the first with the query's key, may be yet to come.
        const mayPass = error instanceof UnreadableInputError || error instanceof QueryError;
        if (state === 'ended' || !mayPass || error instanceof TooLargeError) throw error;
      });
  }

  private async printNew(result: AnalysisResult, state: PipeState): Promise<void> {
    const { analysis, incident } = result;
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
    // What is printed cannot be taken back, so such a record waits, and those behind it keep their order.
    const open =
      state === 'busy' || state === 'paused' ? candidates.findIndex((record) => isOpenToChange(analysis, record)) : -1;
    const due = open < 0 ? candidates : candidates.subarray(0, open);
    const selected = await runCooperatively(select(due, result.testOf(this.query), this.context));
    const fresh = selected.filter((record) => !this.printed.has(incident.localOf(record)));
    for (const record of fresh) this.printed.add(incident.localOf(record));
    this.judged = Math.max(this.judged, first + due.length);
    await printRecords(incident, fresh);
    if (state === 'ended' && this.printed.size === 0) await printHint(result, this.text);
  }
}

async function follow(text: Chunks, query: string, context: number, settings: Settings): Promise<void> {
  const input = new LiveInput(STANDARD_INPUT_NAME);
  const filter = new LiveFilter(input, query, context, new Service(settings));
  const chunks = input.fill(text);
  for (let dueAt = performance.now() + BUSY_MS; ;) {
    const next = chunks.next();
    const isQuietFor = async (ms: number): Promise<boolean> =>
      !(await Promise.race([next, sleep(ms, undefined, { ref: false })]));
    const isPaused = await isQuietFor(PAUSE_MS);
    if (isPaused) await filter.catchUp('paused');
    if (isPaused && (await isQuietFor(SETTLING_MS))) await filter.catchUp('silent');
    if ((await next).done) return filter.catchUp('ended');
    if (!isPaused && performance.now() > dueAt) await filter.catchUp('busy');
    if (isPaused || performance.now() > dueAt) dueAt = performance.now() + BUSY_MS;
  }
}

export async function printFiltered(text: string, paths: string[], context: number, settings: Settings): Promise<void> {
  const query = parseQuery(text);
  const [head, piped] = paths.length === 1 && paths[0] === STANDARD_INPUT ? await peek(process.stdin) : [];
  if (head && piped && !packingOf(head)) return follow(piped, text, context, settings);
  const result = await analyse(paths, settings, () => piped ?? process.stdin);
  const { incident } = result;
  const records = await runCooperatively(select(inTimeOrder(incident), result.testOf(query), context));
  await printRecords(incident, records);
  if (records.length === 0) await printHint(result, text);
}
