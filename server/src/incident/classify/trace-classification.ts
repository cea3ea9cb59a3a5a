// What a Trace block says apart from its variables. Thousands of blocks share one shape.
import { HANDLER, partMeaning, stepMeaning, type Meaning } from '../../components/steps';
import { CallFailure, Cause } from '../../components/terms';
import type { Bytes } from '../../input/source';
import { HashCache } from '../../records/bindings/hash-cache';
import type { Item, TraceBlock } from '../../records/klog/trace';
import { Role } from './columns';

/** Where items overlap, the time goes to the one with the highest rank. */
export enum Rank {
  VagueStep = 1,
  VagueSpan,
  OuterStep,
  Span,
  VagueInnerStep,
  WebhookSpan,
  ResponseStep,
  InnerStep,
}

export interface TraceClassification {
  role: Role;
  /** If the block is a part of a request. */
  meaning: Meaning | undefined;
  /** By item. */
  meanings: (Meaning | undefined)[];
  causes: Cause[];
  ranks: Rank[];
  failure: CallFailure;
  hasOwnStep: boolean;
  hasWebhook: boolean;
}

const ERROR_FIELD = /(?:^|,)err(?:or)?:(?!<nil>)(.*)/;

const byShape = new HashCache<TraceClassification>();

export function failureOf(error: Bytes): CallFailure {
  if (error.includes('failed calling webhook')) return CallFailure.Webhook;
  if (error.includes('etcdserver: ') && !error.includes('too large')) return CallFailure.Etcd;
  return /deadline exceeded|Timeout: |context canceled/.test(error) ? CallFailure.Timeout : CallFailure.Error;
}

/** The error of a step that failed, which may be empty. */
export function errorOf(trace: TraceBlock, item: Item): Bytes | undefined {
  const { isStep, nameFrom, nameTo, fieldsFrom, fieldsTo } = item;
  const error = fieldsTo > fieldsFrom ? ERROR_FIELD.exec(trace.slice(fieldsFrom, fieldsTo))?.[1] : undefined;
  return error ?? (isStep && trace.slice(nameFrom, nameTo).endsWith(' failed') ? '' : undefined);
}

function rankOf({ isStep, depth }: Item, cause: Cause): Rank {
  if (!isStep) return cause === Cause.Webhook ? Rank.WebhookSpan : cause === Cause.Unknown ? Rank.VagueSpan : Rank.Span;
  if (cause === Cause.Unknown) return depth > 0 ? Rank.VagueInnerStep : Rank.VagueStep;
  return depth > 0 ? Rank.InnerStep : cause === Cause.Response ? Rank.ResponseStep : Rank.OuterStep;
}

export function classifyTrace(trace: TraceBlock): TraceClassification {
  return byShape.get(trace.shapeHash) ?? byShape.set(trace.shapeHash, classificationOf(trace));
}

function classificationOf(trace: TraceBlock): TraceClassification {
  const { name } = trace;
  const items = trace.items.slice(0, trace.count);
  const meaning = partMeaning(name);
  const meanings = items.map(({ isStep, nameFrom, nameTo }) => {
    const text = trace.slice(nameFrom, nameTo);
    return isStep ? stepMeaning(text, name.startsWith('Get') ? 'Get' : '') : partMeaning(text);
  });
  const causes = meanings.map((ofItem) => ofItem?.cause ?? Cause.Unknown);
  const errors = items.flatMap((item) => (item.isStep ? (errorOf(trace, item) ?? []) : []));
  return {
    role: HANDLER.test(name) ? Role.Handler : meaning ? Role.Block : Role.Work,
    meaning,
    meanings,
    causes,
    ranks: items.map((item, i) => rankOf(item, causes[i])),
    failure: Math.max(CallFailure.None, ...errors.map(failureOf)),
    hasOwnStep: items.some(({ isStep, depth }) => isStep && depth === 0),
    hasWebhook: causes.includes(Cause.Webhook),
  };
}
