import { UNSET_MS } from '../base/time';
import { doubleAt, slots } from './bindings/kernel';
import { Double, Slot } from './kernel/memory';

/** What the kernel notes of an access line and of an audit event. The rest is looked up when it is asked for. */
export class AnswerRow {
  latencyMs = UNSET_MS;
  targetHash = UNSET_MS;
  clientHash = UNSET_MS;
  auditHash = 0;
  status = 0;
  protected row = 0;
  protected from = 0;
  protected to = 0;

  /** Takes the text that the kernel has read into this row. */
  take(row: number, from: number, to: number): this {
    this.row = row;
    this.from = from;
    this.to = to;
    this.latencyMs = doubleAt(row, Double.TotalMs);
    this.targetHash = doubleAt(row, Double.TargetHash);
    this.clientHash = doubleAt(row, Double.ClientHash);
    this.auditHash = slots[row + Slot.AuditHash];
    this.status = slots[row + Slot.Status];
    return this;
  }
}
