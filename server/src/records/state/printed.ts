// The facts in what kubectl, crictl and minikube print for people.
import { Rewritten, type Mapped } from '../../input/mapped';
import { columnsIn, toText, type Bytes } from '../../input/source';
import { isForeign } from '../foreign';
import { Description } from './descriptions';
import type { DumpState, Fact } from './facts';
import { ResourceTable } from './resources';
import { eventOfRow, eventRowOf, podOfRow, type EventRow } from './rows';
import { TableReader } from './tables';

const TITLES =
  /^[*>]?\s*(?:(?:NAMESPACE\s+)?(?:LAST ?SEEN\s+(?:TYPE|FIRST)|NAME\s+READY\s)|Type\s+Reason\s+Age\s|FirstSeen\s+LastSeen\s|(?:-{4,}\s+){4})/;
/** The kubelet gives a failed mount's command and output on lines without a margin. */
const OWN_LINE = /^(?:\s|Mounting (?:command|arguments): |Output: )/;
const NARROWEST_TERMINAL = 80;
const MAX_MESSAGE_LINES = 100;

export class PrintedState {
  private readonly tables: TableReader;
  private readonly description: Description;
  private readonly resources = new ResourceTable();
  /** The namespace and the one kind that the command gave. */
  private namespace = '';
  private kind = '';
  /** The latest Event, whose message may go on in further lines. */
  private event: { row: EventRow; text: Rewritten; width: number; lines: number } | undefined;
  /** The width of this list's longest line so far. */
  private widest = 0;
  /** How often this list has had each Event. A later list has them again, and takes the place of this one. */
  private readonly counts = new Map<string, number>();

  constructor(
    state: DumpState,
    private readonly emit: (fact: Fact, line: Mapped) => void,
  ) {
    this.tables = new TableReader(state);
    this.description = new Description(emit);
  }

  /** Whether the meaning of the next line depends on earlier ones. */
  get isOpen(): boolean {
    return (
      this.description.isOpen ||
      this.resources.isOpen ||
      this.kind !== '' ||
      this.counts.size > 0 ||
      this.event !== undefined ||
      this.namespace !== '' ||
      this.tables.unit !== ''
    );
  }

  /** Another command's output begins. `words` are those of kubectl's command line. */
  begin(namespace = '', [verb, typed = '', name = '']: readonly string[] = []): void {
    this.endList();
    this.namespace = namespace;
    this.tables.unit = '';
    this.resources.end();
    this.kind = verb === 'get' ? (/^([a-z]{2,}?[^s])s?(?:\.|$)|^[a-z]+$/.exec(typed)?.findLast(Boolean) ?? '') : '';
    const kind = /^(?:po|pods?)$/.test(typed) ? 'pod' : /^(?:no|nodes?)$/.test(typed) ? 'node' : '';
    if (verb === 'describe') this.description.begin(kind, /^[a-z\d][a-z\d.-]*$/.test(name) ? name : '', namespace);
    else this.description.begin();
  }

  endEvent(): void {
    const { event, counts } = this;
    if (!event) return;
    this.event = undefined;
    const { reason, kind, name, namespace, message, count } = event.row;
    const key = [reason, kind, namespace, name, message, count === undefined].join('\n');
    counts.set(key, (counts.get(key) ?? 0) + 1);
    this.emit({ ...eventOfRow(event.row), key: `${counts.get(key)} ${key}` }, event.text);
  }

  /** `fact` if the line became part of a record, and `text` if it is other known output. `keep` copies it without its margin. */
  read(line: Bytes, keep: () => Mapped): 'fact' | 'text' | undefined {
    const { description } = this;
    const text = toText(line);
    const width = columnsIn(line, 0, line.length);
    const row = eventRowOf(text);
    const fact = row || text.length > 1000 ? undefined : this.factOfRow(text);
    const isTitles = TITLES.test(text);
    if (!row && !fact && !isTitles && this.continuesEvent(text, width, keep)) return 'fact';
    if (isTitles) this.endList();
    else this.endEvent();
    if (row) this.beginEvent(row, width, keep());
    else if (fact) this.emit(fact, keep());
    else return description.takes(text, keep) || isTitles ? 'text' : undefined;
    return 'fact';
  }

  private factOfRow(text: string): Fact | undefined {
    const { kind, namespace } = this;
    return this.tables.read(text) ?? podOfRow(text, namespace) ?? this.resources.read(text, kind, namespace);
  }

  private endList(): void {
    this.endEvent();
    this.counts.clear();
    this.widest = 0;
  }

  private beginEvent(row: EventRow, width: number, line: Mapped): void {
    const { kind, name, namespace } = row.kind
      ? { ...row, namespace: row.namespace || this.namespace }
      : this.description;
    const text = new Rewritten().copy(line, 0, line.text.length);
    this.event = { row: { ...row, kind, name, namespace }, text, width, lines: 1 };
    this.widest = Math.max(this.widest, width);
  }

  /** A message may have lines of its own, and a console breaks it at its width. A sentence below the list is the user's. */
  private continuesEvent(text: string, width: number, keep: () => Mapped): boolean {
    const { event } = this;
    if (!event || text === '' || event.lines === MAX_MESSAGE_LINES || /^[*>]?\s*Name:\s/.test(text)) return false;
    // A console's line may have ended in a space, which is gone.
    const isFull = event.width >= NARROWEST_TERMINAL - 1 && event.width >= this.widest - 1 && width <= this.widest + 1;
    const isSentence = /^[A-Z][a-z]*,? [a-zA-Z]/.test(text) || isForeign(text);
    const isOwnLine = OWN_LINE.test(text) || event.row.message.endsWith(':');
    if (!isOwnLine && (!isFull || isSentence)) return false;
    // Docker ends a registry's error with its code, on a line of its own.
    const isRepeat = event.row.message.endsWith(` ${text}`);
    const joint = !isFull || isRepeat ? '\n' : event.width < this.widest || /^\s/.test(text) ? ' ' : '';
    const line = keep();
    event.row.message += joint + text.trim();
    event.text.copy(line, 0, line.text.length);
    event.width = width;
    event.lines++;
    return true;
  }
}
