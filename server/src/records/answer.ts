import { UNSET_MS } from '../base/time';
import { doubleAt, slots } from './bindings/kernel';
import { Double, Slot } from './kernel/memory';
import type { Request } from './request';

/** What an access line and an audit event both say. The kernel notes the numbers; text is looked up when asked for. */
export abstract class Answer {
  latencyMs = UNSET_MS;
  /** Answers that share it have the same `request`, but for its agent and address. */
  targetHash = UNSET_MS;
  /** Of the agent and address. */
  clientHash = UNSET_MS;
  auditHash = 0;
  /** 0 where none was recorded. */
  status = 0;
  protected row = 0;
  protected from = 0;
  protected to = 0;

  abstract get request(): Request;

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
