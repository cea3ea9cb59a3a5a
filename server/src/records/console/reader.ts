// What people paste from a terminal beside a log: prompts, and the output of kubectl, dmesg, kubeadm and minikube.
// These lines have no header, and what one means depends on those before it.
import { Rewritten, type Mapped } from '../../input/mapped';
import { isOfContainer, LAST_START } from '../../input/sections';
import type { Bytes } from '../../input/source';
import { DmesgReader } from '../dmesg/format';
import type { EntryAssembler } from '../entry-assembler';
import type { Entry, LineText } from '../line-format';
import { Line } from '../lines/line';
import { logrusTerminal } from '../logrus/format';
import type { PendingQueue } from '../pending-queue';
import type { PendingRecord } from '../pending-record';
import type { RecordIndex } from '../record-index';
import { Format, Severity } from '../records';
import { PrintedState } from '../state/printed';
import type { StreamTracker } from '../stream-tracker';
import { CLIENTS, isShellPrompt, promptOf } from './prompt';
import { KUBEADM_FOOTER, TOOL_SITES, toolLineOf, ToolRecord, type ToolLine } from './tools';

/** A command's output is over after this many records of a log. A pod's last message quotes up to 80, and kubeadm's own do not count. */
const MAX_RECORDS_BETWEEN = 100;

/** The commonest lines that continue klog: a list of health checks, the end of a value, and a stack's frames. */
const OF_KLOG = /^(?:\[[-+]\]| >|goroutine |[\w-]+[./]\S*\()/;

/** These print a log, a table, or the alarms that are gone, and no steps or errors of their program. */
const PRINTS_OTHER_TEXT = /^logs\b|certs check-expiration|alarm disarm/;
const SENTENCE = /^[A-Za-z]\S* \S+ \S/;

export class ConsoleReader {
  private readonly printed: PrintedState;
  private dmesg = new DmesgReader();
  /** The program whose output this is, as far as a prompt or its own lines have shown. */
  private running = '';
  /** Its run has a record, and has not ended. */
  private hasBegun = false;
  private latest: { record: number; lines: ToolRecord } | undefined;
  /** The line before, if it is in no record. */
  private loose: Mapped | undefined;
  private recordsBetween = 0;
  private sitesSeen = 0;
  private hasMinikubeLog = false;

  constructor(
    private readonly index: RecordIndex,
    private readonly queue: PendingQueue,
    private readonly streams: StreamTracker,
    private readonly entries: EntryAssembler,
  ) {
    this.printed = new PrintedState(index.state, (fact, line) => entries.fact(fact, line));
  }

  /** Whether the meaning of the next line depends on earlier ones. */
  get isOpen(): boolean {
    return this.running !== '' || this.dmesg.isKernel || this.printed.isOpen || this.loose !== undefined;
  }

  /** The output so far is over. */
  close(): void {
    this.printed.begin();
    this.dmesg = new DmesgReader();
    this.loose = undefined;
    [this.running, this.hasBegun, this.latest, this.recordsBetween] = ['', false, undefined, 0];
  }

  /** Takes a log line that comes in the middle of a command's output. True if a tool only quotes it, and its record got it. */
  takesQuoted(line: Line): boolean {
    this.loose = undefined;
    const open = this.openToolRecord();
    const wasQuoting = this.latest?.lines.isQuoting;
    if (open && this.latest?.lines.opensQuote(line.wrapper)) {
      if (!wasQuoting) line.dropWrapper();
      open.append(line);
      return true;
    }
    this.printed.endEvent();
    const { records, streams } = this.index;
    const isOfTool = streams.programs.has(records.stream[records.length - 1]);
    if (!isOfTool && ++this.recordsBetween > MAX_RECORDS_BETWEEN) this.close();
    return false;
  }

  /** Whether it has dealt with a line that has no header. `open` is the record that the line would otherwise continue. */
  takes(line: Line, whole: LineText, open: PendingRecord | undefined): boolean {
    const { text } = whole;
    const { loose } = this;
    this.loose = undefined;
    if (!this.isOpen && (text === '' || (open && OF_KLOG.test(text)))) return false;
    const { wrapper } = line;
    // What a pod's script printed at some time is not how the cluster stands.
    if (isOfContainer(this.streams.section) || /\bstd(?:out|err)\b/.test(wrapper)) return false;
    const isQuoted = this.isInMinikubeLog;
    const prompt = (isQuoted || this.latest?.lines.isQuoting) && !isShellPrompt(text) ? undefined : promptOf(text);
    if (prompt) {
      this.close();
      this.running = PRINTS_OTHER_TEXT.test(prompt.words.join(' ')) ? '' : prompt.program;
      if (prompt.program === 'kubectl') this.printed.begin(prompt.namespace, prompt.words);
      return this.leaveAsText(line, open);
    }
    if (this.continuesTool(line, text)) return true;
    if (loose && !isQuoted && text.startsWith(KUBEADM_FOOTER)) return this.takeKubeadmError(Line.of(loose));
    if (!isQuoted && (this.takesKernel(line, whole) || this.takesTool(line, text, open))) return true;
    // crictl warns in k3s's own format, and is not k3s.
    if (this.running === 'crictl' && logrusTerminal.claims?.(text, '')) return this.leaveAsText(line, open);
    if (line.name !== '' && wrapper.trim() !== '') return false;
    const found = this.printed.read(text, () => keptText(line, text));
    if (found) this.recordsBetween = 0;
    if (!found && !open && SENTENCE.test(text)) this.loose = keptText(line, text);
    return found === 'text' ? this.leaveAsText(line, open) : found === 'fact';
  }

  /** minikube's own log repeats what it printed, and quotes what kubeadm did. */
  get isInMinikubeLog(): boolean {
    const { sites } = this.index;
    const { section } = this.streams;
    while (this.sitesSeen < sites.size)
      this.hasMinikubeLog = sites.bytesOf(this.sitesSeen++).startsWith('out.go:') || this.hasMinikubeLog;
    return section === LAST_START || (this.hasMinikubeLog && section === '');
  }

  private leaveAsText(line: Line, open: PendingRecord | undefined): true {
    if (open) open.isComplete = true;
    this.index.skipped.note('foreignLines', line.text.toSource(line.from));
    return true;
  }

  private openToolRecord(): PendingRecord | undefined {
    const { queue, latest } = this;
    const last = latest && queue.length > 0 ? queue.at(queue.length - 1) : undefined;
    return last?.record === latest?.record && !last?.isComplete ? last : undefined;
  }

  private continuesTool(line: Line, text: Bytes): boolean {
    const open = this.openToolRecord();
    if (!open) return false;
    if (!this.latest?.lines.takes(text)) open.isComplete = true;
    else if (text !== '') open.append(line);
    return !open.isComplete;
  }

  private takesKernel(line: Line, text: LineText): boolean {
    this.dmesg.isKernel ||= this.running === 'dmesg' || this.streams.section === 'dmesg';
    const entry = this.dmesg.read(text);
    if (!entry) return false;
    this.printed.endEvent();
    this.entries.ofProgram(line, Format.Dmesg, entry, 'kernel');
    this.queue.closeLatest();
    return true;
  }

  private takesTool(line: Line, text: Bytes, open: PendingRecord | undefined): boolean {
    const margin = text.search(/\S|$/);
    // Only the lines of a failure are cut out of an indented text.
    const mayBeIndented = !open || this.running === 'kubeadm';
    const found = margin === 0 || mayBeIndented ? toolLineOf(text.slice(margin), this.running) : undefined;
    // A client's success ends only an error of the same command.
    if (!found || (found.severity === Severity.Info && CLIENTS.includes(found.program) && !this.latest)) return false;
    this.printed.endEvent();
    const { program, severity } = found;
    // A client prints only its errors, so it has no start and adopts no klog.
    if (open && !CLIENTS.includes(program)) this.adopt(open, program);
    const site = TOOL_SITES[this.partOf(found)];
    line.from += margin;
    const message: [number, number] = [0, text.length - margin];
    const { record } = this.entries.ofProgram(line, Format.Tool, { severity, site, message }, program);
    this.latest = { record, lines: new ToolRecord(found, text) };
    this.running = program;
    this.recordsBetween = 0;
    return true;
  }

  private takeKubeadmError(line: Line): true {
    const entry: Entry = { severity: Severity.Fatal, site: TOOL_SITES.goesOn, message: [0, line.to - line.from] };
    // With a command running, a scan never resumes at the footer, where it would miss the error above.
    this.running = 'kubeadm';
    this.entries.ofProgram(line, Format.Tool, entry, this.running).isComplete = true;
    return true;
  }

  /** `kubeadm join` has no first line of its own, and minikube adds its advice after it has given up. */
  private partOf({ program, severity, part }: ToolLine): ToolLine['part'] {
    const isFirst = !CLIENTS.includes(program) && (!this.hasBegun || this.running !== program);
    const ends = part === 'succeeds' || severity === Severity.Fatal;
    this.hasBegun = !ends || program === 'minikube';
    return isFirst && part === 'goesOn' ? 'begins' : part;
  }

  /** klog that stands right above a tool's line is the tool's own, unless it is from a container. */
  private adopt({ record }: PendingRecord, program: string): void {
    const { records, streams } = this.index;
    const stream = records.stream[record];
    if (streams.all[stream].format === Format.Klog && streams.all[stream].pid > 1)
      streams.programs.set(stream, program);
  }
}

function keptText({ text, from, to }: Line, whole: Bytes): Mapped {
  const kept = text.keep(from, to);
  return new Rewritten().copy(kept, whole.search(/\S|$/), kept.text.length);
}
