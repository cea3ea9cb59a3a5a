// A failure's reason, in our words where it is known, and else in the log's own.

import { clip, figure } from '../../base/words';
import { chainOf } from '../../components/failures/chain';
import type { Failure } from '../../components/failures/read';
import { EXIT_CODE } from '../../components/minikube/component';
import type { Incident } from '../../incident/incident';
import { toText } from '../../input/source';
import { pairValue } from '../../records/klog/fields';
import { filled, safe } from './words';

const QUOTED_WORDS = 16;
const QUOTED_CHARACTERS = 130;
const LEAST_REASON_WORDS = 4;

/** The record's own words, less the wrapping that 1.31 puts around plain errors. */
export function quoteOf(incident: Incident, record: number): string {
  const message = incident.messageOf(record).slice(0, 2000);
  const error = /^"(?:Unhandled Error|command failed)"/.test(message) ? pairValue(message, 'err') : undefined;
  // A value of several lines starts on the next.
  return clip(toText((error ?? message).replace(/=<\n\s*/, '=<').split('\n')[0]), 200);
}

/** A first line that ends in a colon announces a program's output, as does `stderr:`. Its last error says most. */
function linesOf(message: string): string {
  const [first, ...rest] = message.trim().split(/\r?\n/);
  const output = rest
    .slice(rest.lastIndexOf('stderr:') + 1)
    .filter((line) => /^\s*[^\s[]/.test(line) && !/^(?:See |Run '|To see the stack|stdout:|[IW]\d{4} )/.test(line));
  const last = output.findLast((line) => /error|fail|fatal/i.test(line)) ?? output.at(-1) ?? '';
  return first.endsWith(':') || (rest.includes('stderr:') && last) ? `${first.replace(/:$/, '')}: ${last}` : first;
}

/** The start of a message and the end of its error chain, as plain words. */
export function gistOf(incident: Incident, record: number, isStartTold = false): string {
  const message = incident.messageOf(record).slice(0, 20_000).replace(EXIT_CODE, '');
  const title = /^"((?:[^"\\]|\\.)*)"(?= [\w.-]+=|$)/.exec(message)?.[1];
  const error = title && (pairValue(message, 'err') ?? pairValue(message, 'error') ?? pairValue(message, 'message'));
  const isWrapping = /^(?:Unhandled Error|command failed|Event|Reconciler error|\w+ status)$/.test(title ?? '');
  const links = chainOf(title ? [isWrapping && error ? '' : title, error].join(': ') : linesOf(message))
    .replace(
      /\S+\.(?:go|s):\d+:?|(?:Get|Post|Put|Patch|Delete) "?https?:\S+|rpc error: code = \w+(?: desc =)?|&[\w.]+\{.*\}|^(?:[Ee]rror|panic): |^[\x80-\xff]+ |[:,] (?:error )?exit status \d+|, requeuing$|\\+(?=")|["{}]/g,
      '',
    )
    .split(/:(?: |$)(?![^()]*\))/)
    .map((link) => link.trim())
    .filter(Boolean)
    .map((link) => toText(link).split(' '));
  const cut = (words: string[], most: number): string =>
    `${words.slice(0, most).join(' ')}${words.length > most ? '…' : ''}`;
  // A last link of a word or two is only a value, so the links before it come along.
  let from = links.length - 1;
  while (from > 1 && links.slice(from).flat().length < LEAST_REASON_WORDS) from--;
  while (
    from > 1 &&
    Math.max(links[0].length, LEAST_REASON_WORDS) + links.slice(from - 1).flat().length <= QUOTED_WORDS
  )
    from--;
  const end = links
    .slice(Math.max(1, from))
    .map((words) => words.join(' '))
    .join(': ');
  const endWords = end ? end.split(' ').slice(0, QUOTED_WORDS - LEAST_REASON_WORDS).length : 0;
  const shortened =
    isStartTold && end
      ? [cut(end.split(' '), QUOTED_WORDS)]
      : [cut(links.at(0) ?? [], QUOTED_WORDS - endWords), end && cut(end.split(' '), endWords)].filter(Boolean);
  const whole = shortened.join(': ').replace(/\.$/, '');
  // The reason is at the end, so the links before it make room.
  const [head, ...rest] = whole.split(': ');
  while (rest.length > 2 && head.length + rest.join(': ').length > QUOTED_CHARACTERS - 2) rest.shift();
  return `“${clip([head, ...rest].join(': '), QUOTED_CHARACTERS)}”`;
}

export function peerName({ peer, address }: Failure): string {
  const at = clip(address, 80);
  return peer ? `${peer.name}${at && ` at ${at}`}` : at || 'its peer';
}

/** As the end of a sentence. `others` are further failures with that reason, which may name other things. */
export function whyOf(failure: Failure, isOngoing: boolean, others: readonly Failure[] = []): string | undefined {
  const { reason, values, share } = failure;
  if (!reason) return undefined;
  const shown = values.map((value) => clip(value.replaceAll('"', ''), 100));
  const more =
    new Set(others.filter((own) => own.reason === reason && own.values.length > 0).map((own) => own.values.join()))
      .size - 1;
  const isNamed = more > 0 && shown.length > 0 && reason.says.includes('%s') && reason.form !== 'node';
  const where = share && !share.endsWith(' of 1') ? ` (${share} nodes)` : '';
  return `${filled(reason.says, shown, isOngoing)}${isNamed ? ` (and ${figure(more)} more like it)` : ''}${where}`;
}

/** What to check for its reason, with the names filled in. */
export function adviceOf({ reason, values }: Failure): string | undefined {
  return reason?.nextStep ? filled(reason.nextStep, [safe(values.at(0))], true) : undefined;
}
