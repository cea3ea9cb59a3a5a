// One call or one stall, in a sentence or a title.
import type { Analysis } from '../analysis/analysis';
import { detailsOf } from '../analysis/calls/details';
import { clip, counted, duration, formatCount } from '../base/words';
import { CallFailure, Cause, CAUSE_NAMES } from '../components/terms';
import type { Incident } from '../incident/incident';
import { MAX_QUOTE, shortened } from './quote';

function webhookName(incident: Incident, webhook: number): string {
  return webhook === 0 ? 'a webhook' : `webhook ${clip(incident.subjects.textOf(webhook), 100)}`;
}

/** Where a slow call's time went, as the end of a sentence. */
export function causeOf({ incident, calls, datastore }: Analysis, call: number): string {
  if (calls.isInferred[call]) return `probably waiting for ${datastore}, as the calls around it were`;
  const phrases: Record<Cause, string> = {
    [Cause.Etcd]: `waiting for ${datastore}`,
    [Cause.Authentication]: 'in authentication',
    [Cause.Authorization]: 'in authorization',
    [Cause.Kms]: 'waiting for the KMS plugin',
    [Cause.Webhook]: `waiting for ${webhookName(incident, calls.webhook[call])}`,
    [Cause.Response]: 'sending the response to a slow reader or encoding it',
    [Cause.Apiserver]: 'in the apiserver itself',
    [Cause.Unknown]: 'and the log does not show why',
  };
  return phrases[calls.cause[call] as Cause];
}

export const FAILURE_VERBS: Record<CallFailure, string> = {
  [CallFailure.None]: 'took',
  [CallFailure.ServerError]: 'got a server error',
  [CallFailure.Abandoned]: 'timed out or lost its client',
  [CallFailure.GaveUp]: 'lost its client',
  [CallFailure.Error]: 'failed',
  [CallFailure.Timeout]: 'timed out',
  [CallFailure.Etcd]: 'failed in etcd',
  [CallFailure.Panic]: 'made its handler panic',
  [CallFailure.Webhook]: 'was refused because a webhook failed',
};

/** What, on which object, for which client, how long, and why. */
export function sentenceOf(analysis: Analysis, call: number): string {
  const details = detailsOf(analysis, call);
  return `${details.title} ${outcomeOfCall(analysis, call, details)}`;
}

/** What follows a call's title: its client, its time and its cause. */
export function outcomeOfCall(
  analysis: Analysis,
  call: number,
  { user, status, error } = detailsOf(analysis, call),
): string {
  const { calls } = analysis;
  const failure: CallFailure = calls.failure[call];
  const client = analysis.clients.ofCall(call) || user;
  const took = calls.ms[call] > 0 ? `${failure === CallFailure.None ? '' : ' after'} ${duration(calls.ms[call])}` : '';
  const isCauseTold = failure === CallFailure.Etcd && calls.cause[call] === Cause.Etcd;
  const cause = calls.isSlow(call) && !isCauseTold ? `, ${causeOf(analysis, call)}` : '';
  const why = failure === CallFailure.None ? '' : shortened(error ?? '', undefined, MAX_QUOTE);
  const outcome = [status && status >= 400 && `status ${status}`, why].filter(Boolean).join(': ');
  return `${client ? `for ${client} ` : ''}${FAILURE_VERBS[failure]}${took}${cause}${outcome && ` (${outcome})`}.`;
}

/** A few words, for the outline, a CodeLens or the timeline. */
export function stallTitle(analysis: Analysis, stall: number): string {
  const { incident, stalls } = analysis;
  const cause: Cause = stalls.cause[stall];
  const names: Partial<Record<Cause, string>> = {
    [Cause.Unknown]: 'Stall of unknown cause',
    [Cause.Response]: 'Slow response',
    [Cause.Etcd]: `${analysis.datastore} stall`,
  };
  const who = cause === Cause.Webhook ? webhookName(incident, stalls.webhook[stall]) : CAUSE_NAMES[cause];
  const failed = stalls.failed[stall] ? `, ${formatCount(stalls.failed[stall])} failed` : '';
  return `${names[cause] ?? `${who} stall`}: ${duration(stalls.spanMs(stall))}, ${counted(stalls.size[stall], 'call')}${failed}`;
}
