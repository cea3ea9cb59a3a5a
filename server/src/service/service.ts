// Gives the analysis of an incident's inputs as they are now. The questions that can be put to it are in api.ts.
import { Analysis } from '../analysis/analysis';
import { UnreadableInputError } from '../base/errors';
import { runningTotals } from '../base/lists';
import type { Settings } from '../base/settings';
import { runCooperatively, type TaskOptions } from '../base/tasks';
import { utcOffsetMsOf } from '../base/time';
import { clip, formatCount } from '../base/words';
import { assemble } from '../incident/assemble';
import { isLoss, type SkippedFile } from '../incident/incident';
import type { Contents, Input } from './input';
import { MAX_FILES, MAX_RECORDS, tooManyFiles, tooManyRecords } from './limits';
import { AnalysisResult } from './result';
import { isProse, skippedFile } from './scan';

/** What an incident is made of. */
export interface IncidentInputs {
  /** What an error message calls the incident. */
  name: string;
  inputs: readonly Input[];
  /** The files of its folders that are not read at all. */
  skipped: readonly SkippedFile[];
}

interface Entry {
  name: string;
  inputs: readonly Input[];
  stamp: string;
  result: Promise<AnalysisResult>;
  /** The abort signals of the callers who wait for the result. A caller without one keeps the work going. */
  waiters?: Set<AbortSignal | undefined>;
}

class Abandoned extends Error {
  override name = 'AbortError';
}

function refusalOf(name: string, skipped: readonly SkippedFile[]): UnreadableInputError {
  const telling = skipped.find(isLoss) ?? skipped.find(({ reason }) => reason === 'link') ?? skipped.at(0);
  if (!telling) return new UnreadableInputError(name, 'it holds no file');
  if (skipped.every((file) => file.name === telling.name))
    return new UnreadableInputError(telling.name, telling.problem);
  const problem = `none of the ${formatCount(skipped.length)} files is a log that can be read`;
  return new UnreadableInputError(name, `${problem}, such as ${clip(telling.name, 200)}: ${telling.problem}`);
}

export class Service {
  private readonly entries = new Map<string, Entry>();
  private readonly readings = new Set<Set<Input>>();

  constructor(public settings: Settings) {}

  /**
   * Runs `use` on the analysis of the inputs as they are now. No input grows until it has settled, so `use` must not
   * wait for another reading. Rejects with an `UnreadableInputError`, or when the signal is aborted.
   */
  async read<T>(
    incident: IncidentInputs,
    options: TaskOptions,
    use: (result: AnalysisResult) => T | Promise<T>,
  ): Promise<T> {
    const reading = new Set(incident.inputs);
    this.readings.add(reading);
    return this.readUntilCurrent(incident, options, use).finally(() => this.readings.delete(reading));
  }

  isReading(input: Input): boolean {
    return [...this.readings].some((inputs) => inputs.has(input));
  }

  /** Lets go of the results of inputs that are gone. */
  forget(isGone: (input: Input) => boolean): void {
    for (const [key, { inputs }] of this.entries) if (inputs.some(isGone)) this.entries.delete(key);
  }

  private async readUntilCurrent<T>(
    incident: IncidentInputs,
    options: TaskOptions,
    use: (result: AnalysisResult) => T | Promise<T>,
  ): Promise<T> {
    const { inputs } = incident;
    for (;;) {
      options.signal?.throwIfAborted();
      const stamp = this.stampOf(inputs);
      const isCurrent = (): boolean => stamp === this.stampOf(inputs);
      const known = this.entries.get(keyOf(inputs));
      const contents =
        known?.stamp === stamp
          ? []
          : await contentsOf(inputs, options).catch((error: Error) => (isCurrent() ? Promise.reject(error) : []));
      if (!isCurrent()) continue;
      const work = this.resultOf(incident, stamp, contents, options.signal).then(async (result) => {
        options.signal?.throwIfAborted();
        return isCurrent() ? [await use(result)] : [];
      });
      for (const input of inputs) input.hold(work);
      // Earlier callers may have cancelled the shared analysis just as this one joined it.
      const answers = await work.catch((error: Error) =>
        error instanceof Abandoned && !options.signal?.aborted ? [] : Promise.reject(error),
      );
      if (answers.length > 0) return answers[0];
    }
  }

  private stampOf(inputs: readonly Input[]): string {
    return `${inputs.reduce((latest, { version }) => Math.max(latest, version), 0)} ${JSON.stringify(this.settings)}`;
  }

  private resultOf(
    incident: IncidentInputs,
    stamp: string,
    contents: readonly Contents[],
    signal: AbortSignal | undefined,
  ): Promise<AnalysisResult> {
    const key = keyOf(incident.inputs);
    const known = this.entries.get(key);
    known?.waiters?.add(signal);
    if (known?.stamp === stamp) return known.result;
    const waiters = new Set([signal]);
    // It stops at its next pause once all who wait for it have cancelled, and is then begun anew for the next who asks.
    const onProgress = (): void => {
      if (![...waiters].every((waiter) => waiter?.aborted)) return;
      if (this.entries.get(key)?.waiters === waiters) this.entries.delete(key);
      throw new Abandoned();
    };
    const result = this.analyse(incident, contents, { onProgress }, known?.result);
    const entry: Entry = { name: incident.name, inputs: incident.inputs, stamp, result, waiters };
    void result.catch(() => undefined).then(() => delete entry.waiters);
    // A folder that has gained files has another key, and nothing would ask for its earlier result again.
    for (const [other, { name, inputs }] of this.entries)
      if (name === incident.name && inputs.length > 1 && incident.inputs.length > inputs.length)
        this.entries.delete(other);
    this.entries.set(key, entry);
    return result;
  }

  private async analyse(
    { name, inputs, skipped: unread }: IncidentInputs,
    contents: readonly Contents[],
    task: TaskOptions,
    previous?: Promise<AnalysisResult>,
  ): Promise<AnalysisResult> {
    const { settings } = this;
    const all = contents.flatMap(({ sources, isPacked }, i) =>
      sources.map((source) => ({ source, input: inputs[i], isPacked })),
    );
    const skipped = [...unread, ...contents.flatMap((content) => content.skipped)];
    const prose = new Set(all.length + skipped.length > 1 ? all.filter(({ source }) => isProse(source)) : []);
    const found = all.filter((one) => !prose.has(one));
    for (const { source } of prose)
      skipped.push(skippedFile(source.name, 'otherFile', 'it quotes an error, but is no log'));
    if (found.length === 0) throw refusalOf(name, skipped);
    const sources = found.map(({ source }) => source);
    if (sources.length > MAX_FILES) throw tooManyFiles(name);
    if (sources.reduce((sum, { index }) => sum + index.records.length, 0) > MAX_RECORDS) throw tooManyRecords(name);
    const earlier = (await previous?.catch(() => undefined))?.analysis;
    const assembling = assemble(sources, skipped, utcOffsetMsOf(settings.utcOffset), earlier?.incident);
    const incident = await runCooperatively(assembling, task);
    const canResume = earlier?.settings === settings && incident.continues(earlier.incident);
    const analysis = canResume ? earlier : new Analysis(incident, settings);
    return new AnalysisResult(await runCooperatively(analysis.update(), task), found);
  }
}

function keyOf(inputs: readonly Input[]): string {
  return inputs.map(({ id }) => id).join();
}

/** One after another, so that only one scanner's caches are alive at a time. */
async function contentsOf(inputs: readonly Input[], { signal, onProgress }: TaskOptions): Promise<Contents[]> {
  const starts = runningTotals(inputs.map(({ size }) => size + 1));
  const all: Contents[] = [];
  for (const [i, input] of inputs.entries()) {
    const report = (done: number): void =>
      onProgress?.((starts[i] + done * (starts[i + 1] - starts[i])) / starts[inputs.length]);
    all.push(await input.contents({ signal, onProgress: report }));
    signal?.throwIfAborted();
  }
  return all;
}
