// Which inputs and logs the server holds, and for how long.
import { URI } from 'vscode-uri';
import { Analysis } from '../analysis/analysis';
import { type Verdict, verdictOf } from '../analysis/findings/verdict';
import { DEFAULT_SETTINGS, type Settings, utcOffsetMsOf } from '../analysis/settings';
import { laneNames } from '../analysis/timeline';
import { runCooperatively } from '../disk/tasks';
import { UnreadableInputError } from '../disk/unreadable';
import { merge } from '../incident/merge';
import { BufferInput, FileInput, type Input } from './inputs';

/** A file that no document needs any more is let go after this long. */
const KEEP_MS = 60_000;

/** One finished analysis of some inputs, in the order of the log's parts. */
export class AnalysisResult {
  readonly verdict: Verdict;
  private knownLanes: ReturnType<typeof laneNames> | undefined;

  constructor(
    readonly analysis: Analysis,
    readonly inputs: readonly Input[],
    readonly stamp: string,
  ) {
    this.verdict = verdictOf(analysis);
  }

  get lanes(): ReturnType<typeof laneNames> {
    return (this.knownLanes ??= laneNames(this.analysis));
  }

  inputOf(record: number): Input {
    return this.inputs[this.analysis.incident.origins?.source[record] ?? 0];
  }
}

export class AnalysisCache {
  readonly buffers = new Map<string, BufferInput>();
  readonly files = new Map<string, FileInput>();
  settings: Settings = DEFAULT_SETTINGS;
  private readonly logs = new Map<string, { stamp: string; inputs: Input[]; reading: Promise<AnalysisResult> }>();
  /** Buffers that exist nowhere else and that a view may still show. */
  private readonly closed = new Map<string, BufferInput>();

  open(uri: string, text: string): void {
    this.buffers.set(normalized(uri), new BufferInput(uri, text));
  }

  close(uri: string): void {
    const key = normalized(uri);
    const buffer = this.buffers.get(key);
    this.buffers.delete(key);
    if (buffer && !key.startsWith('file:')) this.closed.set(key, buffer);
    else buffer?.reset();
  }

  /** What the editor holds of a URI, or else the file. */
  input(uri: string, isFromDisk = false): Input {
    const key = normalized(uri);
    const buffer = (isFromDisk && key.startsWith('file:') ? undefined : this.buffers.get(key)) ?? this.closed.get(key);
    if (buffer) return buffer;
    if (!key.startsWith('file:'))
      throw new UnreadableInputError(
        URI.parse(uri).path,
        'it is not open as a Kubernetes log, and is not a file on disk',
      );
    const file = this.files.get(key) ?? new FileInput(uri);
    this.files.set(key, file);
    return file;
  }

  stampOf(inputs: readonly Input[]): string {
    return `${inputs.map((input) => input.version).join()} ${JSON.stringify(this.settings)}`;
  }

  /** The analysis of the inputs as they are when it is given. Rejects with a `Refusal`, or when `signal` is aborted. */
  async read(inputs: Input[], signal?: AbortSignal): Promise<AnalysisResult> {
    const key = inputs.map((input) => `${input instanceof FileInput} ${input.uri}`).join('\n');
    for (;;) {
      signal?.throwIfAborted();
      if (!inputs.every((input) => this.holds(input))) throw new UnreadableInputError(inputs[0].name, 'it was closed');
      const stamp = this.stampOf(inputs);
      let incident = this.logs.get(key);
      if (incident?.stamp !== stamp)
        this.logs.set(key, (incident = { stamp, inputs, reading: this.analyse(inputs, stamp, incident?.reading) }));
      for (const input of inputs) input.usedAt = Date.now();
      await Promise.allSettled([incident.reading]);
      if (stamp === this.stampOf(inputs)) return incident.reading;
    }
  }

  isOpen(uri: string): boolean {
    return this.buffers.has(normalized(uri));
  }

  /** Keeps the inputs while the work runs. Cancelling it stops the first reading of a file that nothing else waits for. */
  async holding<T>(inputs: readonly Input[], signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    const claim = Symbol();
    const release = (): void => {
      for (const input of inputs) {
        if (!input.claims.delete(claim)) continue;
        input.usedAt = Date.now();
        const isAbandoned = signal?.aborted && input.claims.size === 0 && input instanceof FileInput && !input.isRead;
        if (isAbandoned && this.holds(input)) this.drop(input.uri);
      }
    };
    for (const input of inputs) input.claims.add(claim);
    signal?.addEventListener('abort', release);
    try {
      return await work();
    } finally {
      signal?.removeEventListener('abort', release);
      release();
    }
  }

  /** Lets go of all that the open documents do not need. */
  collect(needed: ReadonlySet<Input>): void {
    for (const held of [this.files, this.closed]) {
      for (const [key, input] of held)
        if (!needed.has(input) && input.claims.size === 0 && Date.now() - input.usedAt > KEEP_MS) this.drop(key);
    }
    for (const [key, { inputs }] of this.logs) if (!inputs.every((input) => this.holds(input))) this.logs.delete(key);
  }

  private drop(uri: string): void {
    for (const held of [this.files, this.closed]) {
      held.get(normalized(uri))?.reset();
      held.delete(normalized(uri));
    }
  }

  private holds(input: Input): boolean {
    return [this.buffers, this.files, this.closed].some((held) => held.get(normalized(input.uri)) === input);
  }

  private async analyse(
    inputs: Input[],
    stamp: string,
    previous: Promise<AnalysisResult> | undefined,
  ): Promise<AnalysisResult> {
    const [known, parts] = await Promise.all([
      previous?.catch(() => undefined),
      Promise.all(inputs.map((input) => input.part())),
    ]);
    const { settings } = this;
    const isResumable =
      known?.analysis.settings === settings && parts.length === 1 && known.analysis.incident.sources[0] === parts[0];
    const analysis = isResumable
      ? known.analysis
      : new Analysis(merge(parts, utcOffsetMsOf(settings.utcOffset)), settings);
    return new AnalysisResult(await runCooperatively(analysis.update()), inputs, stamp);
  }
}

/** Clients spell one file's URI in several ways, above all on Windows. */
export function normalized(uri: string): string {
  return URI.parse(uri).toString();
}
