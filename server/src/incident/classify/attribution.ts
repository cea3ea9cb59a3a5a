// Where the time of one Trace block went. Steps overlap and nested traces overstate their length,
// so each moment goes to the one item that says most about it.
import { UNSET_MS } from '../../base/time';
import { Cause, CAUSE_NAMES } from '../../components/terms';
import { MAX_ITEMS, type Item, type TraceBlock } from '../../records/klog/trace';
import { Rank, type TraceClassification } from './trace-classification';

/** A cause must explain this much of a call. */
export const CAUSE_SHARE = 0.4;

/** Reused from block to block, as `TraceBlock` is. */
export class Attribution {
  /** The time that went to each item and to no other. */
  readonly ownMs = new Float64Array(MAX_ITEMS);
  /** Where each item really ended. */
  readonly endMs = new Float64Array(MAX_ITEMS);
  cause = Cause.Unknown;
  causeMs = UNSET_MS;
  /** The item that names the slowest webhook. */
  webhook: Item | undefined;
  private readonly byCause = new Float64Array(CAUSE_NAMES.length);

  read(trace: TraceBlock, shape: TraceClassification): this {
    const { byCause, endMs, ownMs } = this;
    const { items, count, totalMs } = trace;
    const { meaning, causes } = shape;
    for (let i = 0; i < count; i++) endMs[i] = Math.min(items[i].startMs + items[i].ms, totalMs);
    this.webhook = meaning?.cause === Cause.Webhook ? trace.head : undefined;
    if (shape.hasWebhook) {
      this.endWebhooks(trace, shape);
      this.webhook ??= this.slowestWebhook(trace, shape);
    }
    const unclaimedMs = this.share(trace, shape);
    for (let cause = 0; cause < byCause.length; cause++) byCause[cause] = 0;
    for (let i = 0; i < count; i++) byCause[causes[i]] += ownMs[i];
    if (meaning) byCause[meaning.cause] += unclaimedMs;
    let best = Cause.Etcd;
    for (let cause = best + 1; cause < byCause.length; cause++) if (byCause[cause] > byCause[best]) best = cause;
    this.causeMs = byCause[best];
    this.cause = this.causeMs > 0 && this.causeMs >= totalMs * CAUSE_SHARE ? best : Cause.Unknown;
    return this;
  }

  private endWebhooks({ items, count }: TraceBlock, { causes }: TraceClassification): void {
    const { endMs } = this;
    for (let i = 0, open = -1; i < count; i++) {
      const item = items[i];
      if (open >= 0 && item.depth <= items[open].depth) {
        // Webhooks are called one after another, or all at once: a later one's start ends this one.
        if (!item.isStep && item.startMs > items[open].startMs + 100) endMs[open] = Math.min(endMs[open], item.startMs);
        open = -1;
      }
      if (causes[i] === Cause.Webhook && !item.isStep) open = i;
      else if (causes[i] === Cause.Webhook && open >= 0) endMs[open] = endMs[i];
    }
  }

  private slowestWebhook({ items, count }: TraceBlock, { ranks }: TraceClassification): Item | undefined {
    let slowest: Item | undefined;
    for (let i = 0, slowestMs = -1; i < count; i++) {
      const ms = this.endMs[i] - items[i].startMs;
      if (ranks[i] !== Rank.WebhookSpan || ms <= slowestMs) continue;
      slowest = items[i];
      slowestMs = ms;
    }
    return slowest;
  }

  /** Walks through the block from one item's edge to the next. Returns the time that no item covers. */
  private share({ items, count, totalMs }: TraceBlock, { ranks }: TraceClassification): number {
    const { ownMs, endMs } = this;
    let unclaimed = 0;
    for (let i = 0; i < count; i++) ownMs[i] = 0;
    for (let now = 0; now < totalMs;) {
      let next = totalMs;
      let owner = -1;
      for (let i = 0; i < count; i++) {
        const { startMs } = items[i];
        if (startMs > now) next = Math.min(next, startMs);
        else if (endMs[i] > now) {
          next = Math.min(next, endMs[i]);
          if (owner < 0 || ranks[i] >= ranks[owner]) owner = i;
        }
      }
      if (owner < 0) unclaimed += next - now;
      else ownMs[owner] += next - now;
      now = next;
    }
    return unclaimed;
  }
}
