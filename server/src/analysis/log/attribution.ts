// Where the time of one Trace block went. Steps overlap and nested traces overstate their length,
// so each moment goes to the one item that says most about it.
import type { Bytes } from '../../input/source';
import { Memo } from '../../klog/memo';
import { type Item, MAX_ITEMS, type TraceBlock } from '../../klog/trace';
import { HANDLER, type Meaning, partMeaning, stepMeaning } from '../knowledge/steps';
import { Cause, CAUSE_NAMES, Failure } from '../knowledge/terms';

import { Role } from './columns';

/** A cause must explain this much of a call. */
export const CAUSE_SHARE = 0.4;

enum Rank {
  VagueStep = 1,
  VagueSpan,
  OuterStep,
  Span,
  VagueInnerStep,
  WebhookSpan,
  ResponseStep,
  InnerStep,
}

/** What a block's name says about it. */
export interface BlockType {
  role: Role;
  /** If it is a part of a request. */
  meaning: Meaning | undefined;
  isGet: boolean;
}

export function blockTypeOf(name: Bytes): BlockType {
  const meaning = partMeaning(name);
  return {
    role: HANDLER.test(name) ? Role.Handler : meaning ? Role.Part : Role.Work,
    meaning,
    isGet: name.startsWith('Get'),
  };
}

const LOWER_L = 'l'.charCodeAt(0);
const ERROR_FIELD = /(?:^|,)err(?:or)?:(?!<nil>)(.*)/;

export function failureOf(error: Bytes): Failure {
  if (error.includes('failed calling webhook')) return Failure.Webhook;
  if (error.includes('etcdserver: ') && !error.includes('too large')) return Failure.Etcd;
  return /deadline exceeded|Timeout: |context canceled/.test(error) ? Failure.Timeout : Failure.Error;
}

/** The error of a step that failed, which may be empty. */
export function errorOf({ text, codes }: TraceBlock, item: Item): Bytes | undefined {
  const error =
    item.fieldsTo > item.fieldsFrom ? ERROR_FIELD.exec(text.slice(item.fieldsFrom, item.fieldsTo))?.[1] : undefined;
  return (
    error ??
    (item.isStep && codes[item.nameTo - 3] === LOWER_L && text.endsWith(' failed', item.nameTo) ? '' : undefined)
  );
}

export function rankOf({ isStep, depth }: Pick<Item, 'isStep' | 'depth'>, cause: Cause): Rank {
  if (!isStep) return cause === Cause.Webhook ? Rank.WebhookSpan : cause === Cause.Unknown ? Rank.VagueSpan : Rank.Span;
  if (cause === Cause.Unknown) return depth > 0 ? Rank.VagueInnerStep : Rank.VagueStep;
  return depth > 0 ? Rank.InnerStep : cause === Cause.Response ? Rank.ResponseStep : Rank.OuterStep;
}

/** Reused from block to block, as `TraceBlock` is. */
export class Attribution {
  readonly meanings: (Meaning | undefined)[] = [];
  /** The time that went to each item and to no other. */
  readonly ownMs = new Float64Array(MAX_ITEMS);
  /** Where each item really ended. */
  readonly endMs = new Float64Array(MAX_ITEMS);
  cause = Cause.Unknown;
  causeMs = 0.5;
  failure = Failure.None;
  hasOwnStep = false;
  /** The item that names the slowest webhook. */
  webhook: Item | undefined;
  private readonly ranks = new Uint8Array(MAX_ITEMS);
  private readonly byCause = new Float64Array(CAUSE_NAMES.length);
  private readonly parts = new Memo(partMeaning);
  private readonly stepsOfGet = new Memo((name) => stepMeaning(name, 'Get'));
  private readonly otherSteps = new Memo((name) => stepMeaning(name, ''));

  read(trace: TraceBlock, { meaning: own, isGet }: BlockType): this {
    this.describe(trace, isGet);
    const unclaimedMs = this.share(trace);
    const { byCause } = this;
    for (let cause = 0; cause < byCause.length; cause++) byCause[cause] = 0;
    for (let i = 0; i < trace.count; i++) byCause[this.meanings[i]?.cause ?? Cause.Unknown] += this.ownMs[i];
    if (own) byCause[own.cause] += unclaimedMs;
    if (own?.cause === Cause.Webhook) this.webhook = trace.head;
    let best = Cause.Etcd;
    for (let cause = best + 1; cause < byCause.length; cause++) if (byCause[cause] > byCause[best]) best = cause;
    this.causeMs = byCause[best];
    this.cause = this.causeMs > 0 && this.causeMs >= trace.totalMs * CAUSE_SHARE ? best : Cause.Unknown;
    return this;
  }

  private describe(trace: TraceBlock, isGet: boolean): void {
    const { text, codes, items, count } = trace;
    const steps = isGet ? this.stepsOfGet : this.otherSteps;
    let openWebhook = -1;
    let hasWebhook = false;
    this.failure = Failure.None;
    this.hasOwnStep = false;
    this.webhook = undefined;
    for (let i = 0; i < count; i++) {
      const item = items[i];
      const meaning = (item.isStep ? steps : this.parts).get(text, codes, item.nameFrom, item.nameTo);
      const cause = meaning?.cause ?? Cause.Unknown;
      this.meanings[i] = meaning;
      this.ranks[i] = rankOf(item, cause);
      this.endMs[i] = Math.min(item.startMs + item.ms, trace.totalMs);
      this.hasOwnStep ||= item.isStep && item.depth === 0;
      if (openWebhook >= 0 && item.depth <= items[openWebhook].depth) {
        // Webhooks are called one after another, or all at once: a later one's start ends this one.
        if (!item.isStep && item.startMs > items[openWebhook].startMs + 100) {
          this.endMs[openWebhook] = Math.min(this.endMs[openWebhook], item.startMs);
        }
        openWebhook = -1;
      }
      hasWebhook ||= cause === Cause.Webhook;
      if (cause === Cause.Webhook && !item.isStep) openWebhook = i;
      else if (cause === Cause.Webhook && openWebhook >= 0) this.endMs[openWebhook] = this.endMs[i];
      const error = item.isStep ? errorOf(trace, item) : undefined;
      if (error !== undefined) this.failure = Math.max(this.failure, failureOf(error));
    }
    if (hasWebhook) this.findSlowestWebhook(trace);
  }

  private findSlowestWebhook({ items, count }: TraceBlock): void {
    for (let i = 0, webhookMs = -1; i < count; i++) {
      const ms = this.endMs[i] - items[i].startMs;
      if (this.ranks[i] === Rank.WebhookSpan && ms > webhookMs) [webhookMs, this.webhook] = [ms, items[i]];
    }
  }

  /** Walks through the block from one item's edge to the next. Returns the time that no item covers. */
  private share({ items, count, totalMs }: TraceBlock): number {
    const { ownMs, endMs, ranks } = this;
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
