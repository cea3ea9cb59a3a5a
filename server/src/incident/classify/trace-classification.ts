// What a Trace block says apart from its figures. Thousands of blocks share one shape.
import { HANDLER, partMeaning, stepMeaning, type Meaning } from '../../components/apiserver/steps';
import { CallFailure, Cause } from '../../components/terms';
import type { Bytes } from '../../input/source';
import type { Item, TraceBlock } from '../../records/klog/trace';
import { Memo } from '../../records/memo';
import { Role } from './columns';

/** How much an item says about the moments that it covers. */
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

const blockTypes = new Memo((name) => {
  const meaning = partMeaning(name);
  const role = HANDLER.test(name) ? Role.Handler : meaning ? Role.Block : Role.Work;
  return { role, meaning, isGet: name.startsWith('Get') };
});
const parts = new Memo(partMeaning);
const stepsOfGet = new Memo((name) => stepMeaning(name, 'Get'));
const otherSteps = new Memo((name) => stepMeaning(name, ''));

export function failureOf(error: Bytes): CallFailure {
  if (error.includes('failed calling webhook')) return CallFailure.Webhook;
  if (error.includes('etcdserver: ') && !error.includes('too large')) return CallFailure.Etcd;
  return /deadline exceeded|Timeout: |context canceled/.test(error) ? CallFailure.Timeout : CallFailure.Error;
}

/** The error of a step that failed, which may be empty. */
export function errorOf(
  trace: TraceBlock,
  { isStep, nameFrom, nameTo, fieldsFrom, fieldsTo }: Item,
): Bytes | undefined {
  const error = fieldsTo > fieldsFrom ? ERROR_FIELD.exec(trace.slice(fieldsFrom, fieldsTo))?.[1] : undefined;
  return error ?? (isStep && trace.slice(nameFrom, nameTo).endsWith(' failed') ? '' : undefined);
}

function rankOf({ isStep, depth }: Item, cause: Cause): Rank {
  if (!isStep) return cause === Cause.Webhook ? Rank.WebhookSpan : cause === Cause.Unknown ? Rank.VagueSpan : Rank.Span;
  if (cause === Cause.Unknown) return depth > 0 ? Rank.VagueInnerStep : Rank.VagueStep;
  return depth > 0 ? Rank.InnerStep : cause === Cause.Response ? Rank.ResponseStep : Rank.OuterStep;
}

export function classifyTrace(trace: TraceBlock): TraceClassification {
  const { codes, head, items, count } = trace;
  const { role, meaning, isGet } = blockTypes.get(trace, codes, head.nameFrom, head.nameTo);
  const steps = isGet ? stepsOfGet : otherSteps;
  const shape: TraceClassification = {
    role,
    meaning,
    meanings: [],
    causes: [],
    ranks: [],
    failure: CallFailure.None,
    hasOwnStep: false,
    hasWebhook: false,
  };
  for (let i = 0; i < count; i++) {
    const item = items[i];
    const own = (item.isStep ? steps : parts).get(trace, codes, item.nameFrom, item.nameTo);
    const cause = own?.cause ?? Cause.Unknown;
    shape.meanings.push(own);
    shape.causes.push(cause);
    shape.ranks.push(rankOf(item, cause));
    shape.hasOwnStep ||= item.isStep && item.depth === 0;
    shape.hasWebhook ||= cause === Cause.Webhook;
    const error = item.isStep ? errorOf(trace, item) : undefined;
    if (error !== undefined) shape.failure = Math.max(shape.failure, failureOf(error));
  }
  return shape;
}
