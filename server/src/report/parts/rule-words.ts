// Fills in the words of a rule from the failure that it matched.

import { evenSample } from '../../base/lists';
import type { Finding } from '../../diagnosis/episode';
import type { Incident } from '../../incident/incident';
import type { Failure } from '../../knowledge/failure';
import { saysWhy } from '../../knowledge/rule';
import { filled, type Values } from '../../knowledge/template';
import { checkFrom } from './parts';

const MAX_SAMPLED = 500;

/** The names that a rule's words can use. */
export function valuesOf({ values, object, address, node, peer }: Failure): Values {
  const [, host, port] = /^(.*):(\d+)$/.exec(address) ?? [];
  const numbered = Object.fromEntries(values.map((value, i) => [i + 1, value.replaceAll('"', '')]));
  return { ...numbered, object, address, host, port, node, peer: peer?.name };
}

/** What the reason's words mean, if a rule says. */
export function meaningOf({ reason }: Failure, values: Values): string | undefined {
  return filled(reason?.means ?? '', values);
}

/** It says "reach" only for a network error, since a server that rejects a certificate was reached. */
export function peerTemplate({ reason }: Failure): string {
  return `{who} {cannot} ${reason?.transient ? 'reach' : 'connect to'} ({peer} at {address}|{peer}|{address}|its peer)`;
}

/** The most specific check: for the reason, the peer, what was tried, or the message. */
export function checkOf(incident: Incident, record: number, failure: Failure, values: Values): string | undefined {
  const { reason, action, peer } = failure;
  const isOfNetwork = reason?.connection && reason.transient;
  const rules = [
    saysWhy(reason) && !isOfNetwork && reason,
    isOfNetwork && !action?.checks.length && peer,
    action,
    peer,
    saysWhy(reason) && reason,
    incident.ruleOf(record),
    reason,
  ];
  const checks = rules.flatMap((rule) => (rule ? rule.checks : []));
  return checkFrom(checks, values);
}

/** The objects that the action was tried on, starting with that of the main record. */
export function objectsOf(incident: Incident, { records }: Finding, { action, object }: Failure): string[] {
  const alike = evenSample(records, MAX_SAMPLED)
    .map((one) => incident.failureOf(one))
    .filter((other) => other.action === action);
  const objects = new Set([object, ...alike.map((other) => other.object)]);
  return [...objects].filter((name) => name && !objects.has(`${name}:latest`));
}

const PLURALS: Values = { '[is|was]': '[are|were]', '[has|had]': '[have|had]', '[fails|failed]': '[fail|failed]' };

/** Puts the verb after the template's opening `{subject}` in the plural. */
export function inPlural(template: string, subject: string): string {
  return template.replace(new RegExp(`(?<=^\\{${subject}\\} )\\[.*?\\]`), (verb) => PLURALS[verb] ?? verb);
}
