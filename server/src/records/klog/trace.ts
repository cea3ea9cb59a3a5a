// A Trace block, as `../kernel/trace.ts` has read it.
import { UNSET_MS } from '../../base/time';
import { Char } from '../../input/char';
import type { Bytes } from '../../input/source';
import { codes, doubleAt, kernel, load, slots, textAt } from '../bindings/kernel';
import { Double, ITEMS, ItemSlot, MAX_BATCH_ITEMS, MAX_ITEMS, NONE, RECORD, Slot } from '../kernel/memory';
import { messageAt } from './header';

export { MAX_ITEMS };

const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const MARKER_BYTES = 'Trace['.length;
/** The last of a webhook's fields, and the only one that is new with each call. */
const UID = /,UID:[^]*/;
const UID_BYTES = ',UID:'.length + 36;

const rows = new Int32Array(codes.buffer, ITEMS, MAX_BATCH_ITEMS * ItemSlot.Count);
const times = new Float64Array(codes.buffer, ITEMS, rows.length / 2);

/** A step, a nested trace, or the block itself. */
export class Item {
  isStep = false;
  depth = 0;
  /** Where its line begins, at `Trace[`. */
  line = 0;
  nameFrom = 0;
  nameTo = 0;
  fieldsFrom = 0;
  fieldsTo = 0;
  /** Since the block began. */
  startMs = UNSET_MS;
  ms = UNSET_MS;
}

function fill(item: Item, row: number, base: number): void {
  item.isStep = rows[row + ItemSlot.IsStep] === 1;
  item.depth = rows[row + ItemSlot.Depth];
  item.line = rows[row + ItemSlot.Line] - base;
  item.nameFrom = rows[row + ItemSlot.NameFrom] - base;
  item.nameTo = rows[row + ItemSlot.NameTo] - base;
  item.fieldsFrom = rows[row + ItemSlot.FieldsFrom] - base;
  item.fieldsTo = rows[row + ItemSlot.FieldsTo] - base;
  item.startMs = times[(row + ItemSlot.StartMs) >> 1];
  item.ms = times[(row + ItemSlot.Ms) >> 1];
}

/** Places count from the record's start. A scan reads into one instance again and again, and so allocates nothing. */
export class TraceBlock {
  /** Empty during a scan, which makes strings only through `slice`. */
  text: Bytes = '';
  readonly head = new Item();
  readonly items: Item[] = [];
  count = 0;
  idFrom = 0;
  idTo = 0;
  /** From END, else from the header. NaN when the block was cut before either. */
  totalMs = UNSET_MS;
  /** Where the header's total and the END line stand. Negative if they do not. */
  totalAt = 0;
  endLine = 0;
  /** 0 if it has no audit-id, or an empty one. */
  auditHash = 0;
  /** It has the key of an audit-id but no value, as the server's own work does. */
  hasEmptyAuditId = false;
  /** Of its name and `stableFields`. */
  headHash = UNSET_MS;
  /** Of its names, nesting and errors. Blocks that share it differ only in their variables and fields. */
  shapeHash = UNSET_MS;
  private base = 0;
  private auditFrom = 0;
  private auditTo = 0;
  private dateAt = 0;
  private startClock = 0;

  /** Of a record's whole text. */
  static of(text: Bytes): TraceBlock {
    const end = load(text, RECORD);
    const block = new TraceBlock().read(RECORD, messageAt(RECORD, end), end);
    block.text = text;
    return block;
  }

  get name(): Bytes {
    return this.slice(this.head.nameFrom, this.head.nameTo);
  }

  /** Empty if its header has none. */
  get auditId(): Bytes {
    return this.auditFrom < 0 ? '' : this.slice(this.auditFrom, this.auditTo);
  }

  /** The start as the header gives it, the one place where a klog text shows the year. NaN if absent. */
  get startTime(): number {
    if (this.dateAt < 0) return NaN;
    const date = this.slice(this.dateAt, this.totalAt);
    const old = /^\(started: (\S+) ([\d:]+(?:\.\d{1,3})?)/.exec(date);
    if (old) return Date.parse(`${old[1]}T${old[2]}Z`);
    return (
      Date.UTC(Number(date.slice(8, 12)), MONTHS.indexOf(date.slice(4, 7)) / 3, Number(date.slice(1, 3))) +
      this.startClock
    );
  }

  /** The header's fields less the audit-id and a webhook's UID. Few distinct requests make these up. */
  get stableFields(): Bytes {
    const { head, auditFrom, auditTo } = this;
    if (auditFrom < 0) return this.stableFieldsOf(head);
    return (this.slice(head.fieldsFrom, auditFrom) + this.slice(auditTo, head.fieldsTo)).replace(UID, '');
  }

  stableFieldsOf({ fieldsFrom, fieldsTo }: Item): Bytes {
    return this.slice(fieldsFrom, fieldsTo).replace(UID, '');
  }

  /** A hash of `stableFieldsOf` that needs no string. Only valid during a scan. */
  fieldsHashOf({ fieldsFrom, fieldsTo }: Item): number {
    const uid = this.base + fieldsTo - UID_BYTES;
    const hasUid = fieldsTo - UID_BYTES > fieldsFrom && codes[uid] === Char.Comma && codes[uid + 1] === Char.UpperU;
    return kernel.hashOf(this.base + fieldsFrom, hasUid ? uid : this.base + fieldsTo, 0);
  }

  slice(from: number, to: number): Bytes {
    return this.text ? this.text.slice(from, to) : textAt(this.base + from, this.base + to);
  }

  /** Reads the record at `base`, whose message must start with `Trace[id]: "`. */
  read(base: number, message: number, to: number): this {
    kernel.readBlock(message, to, 0);
    return this.take(0, base, message);
  }

  /** The same for one that the kernel has read into this row. */
  take(row: number, base: number, message: number): this {
    const { items } = this;
    const first = slots[row + Slot.FirstItem];
    this.base = base;
    this.count = slots[row + Slot.Items];
    this.idFrom = message + MARKER_BYTES - base;
    this.idTo = slots[row + Slot.TraceIdTo] - base;
    this.totalAt = slots[row + Slot.TotalAt] - base;
    this.endLine = slots[row + Slot.EndLine] - base;
    this.dateAt = slots[row + Slot.DateAt] - base;
    this.startClock = slots[row + Slot.StartClock];
    this.auditFrom = slots[row + Slot.AuditFrom] - base;
    this.auditTo = slots[row + Slot.AuditTo] - base;
    this.auditHash = slots[row + Slot.AuditHash];
    this.hasEmptyAuditId = this.auditHash === 0 && slots[row + Slot.AuditFrom] !== NONE;
    this.headHash = doubleAt(row, Double.HeadHash);
    this.shapeHash = doubleAt(row, Double.ShapeHash);
    fill(this.head, first * ItemSlot.Count, base);
    this.head.startMs = 0;
    this.head.ms = this.totalMs = doubleAt(row, Double.TotalMs);
    while (items.length < this.count) items.push(new Item());
    for (let i = 0; i < this.count; i++) fill(items[i], (first + i + 1) * ItemSlot.Count, base);
    return this;
  }
}
