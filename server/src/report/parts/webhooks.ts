// Webhooks that could not be called.

import type { Analysis } from '../../analysis/analysis';
import { burstsOf, recordsDuring } from '../../analysis/repeats';
import { evenSample, largest, lastOf, rowsWith } from '../../base/lists';
import { counted, duration, times } from '../../base/words';
import { Kind } from '../../records/records';
import { quoteAt } from '../quote';
import { repeated, spanOf } from './extent';
import { checkFrom, type PartsOf } from './parts';

/** Only so many bursts of one webhook are marked; its finding counts them all. */
const MAX_BURSTS = 20;
const WEBHOOK_GAP_MS = 60000;
const RECENT_MS = 600000;
const ENDPOINTS = '`kubectl get endpoints -n {namespace} {name}`';
const SERVICE = /https:\/\/([\w-]+)\.([\w-]+)\.svc\b/;

/** How the failure stands in time to the creation of the webhook's Service. */
function serviceTimingOf({ incident, runs }: Analysis, record: number): string | undefined {
  const message = incident.messageOf(record).slice(0, 2000);
  const [, name, namespace] = SERVICE.exec(message) ?? [];
  const { time } = incident.records;
  const gaps = (name ? (runs.of(record)?.arrivals ?? []) : [])
    .filter((arrival) => incident.subjects.bytesOf(incident.records.subject[arrival]) === `${namespace}/${name}`)
    .map((arrival) => time[arrival] - time[record]);
  const [before, after] = [gaps.findLast((gap) => gap <= 0), gaps.find((gap) => gap > 0)];
  if (message.includes('not found') && after !== undefined)
    return `It was registered before its Service, which came ${duration(after)} later.`;
  return before !== undefined && -before < RECENT_MS
    ? `Its Service had been created only ${duration(-before)} before.`
    : undefined;
}

/** A webhook's error lines name no client, so clients come from the calls that waited for it and from audit annotations. */
function victimsOf({ incident, calls, clients }: Analysis, records: readonly number[]): string[] {
  const { subject, time, kind, client } = incident.records;
  const waiting = rowsWith(calls.webhook, [subject[records[0]]], 0, calls.length);
  const name = incident.subjects.bytesOf(subject[records[0]]);
  const namesIt = (text: string): boolean => /failed-open|failed calling/.test(text) && text.includes(name);
  const audited = evenSample(records, 20)
    .flatMap((record) =>
      recordsDuring(incident, [time[record], time[record] + 1000], (near) => kind[near] === Kind.Audit).slice(0, 50),
    )
    .filter((record) => namesIt(incident.textOf(record).text));
  return [...clients.ofCalls(waiting), ...audited.map((record) => clients.nameOf(client[record]))].filter(Boolean);
}

export const webhookParts: PartsOf = ({ records, count, end }, { analysis, incident, fill }) => {
  const [first] = records;
  const { reason } = incident.failureOf(first);
  const [, name, namespace] = SERVICE.exec(incident.messageOf(first)) ?? [];
  const isOpen = incident.ruleOf(first).effect === 'failedOpen';
  const headline = fill(`webhook {about} [fails|failed] ${isOpen ? 'open' : 'closed'}`, {}, !end && count > 1);
  const checks = [...(reason?.transient ? [] : (reason?.checks ?? [])), ENDPOINTS, "The webhook's own log"];
  const bursts = largest(burstsOf(incident, records, WEBHOOK_GAP_MS), MAX_BURSTS, ({ length }) => length);
  const { time } = incident.records;
  return {
    headline,
    often: repeated(count),
    quote: quoteAt(incident, first),
    means: serviceTimingOf(analysis, first) ?? reason?.means,
    then: [`${counted(count, 'request')} ${isOpen ? 'went on without it' : `${count > 1 ? 'were' : 'was'} rejected`}`],
    hit: victimsOf(analysis, records),
    check: checkFrom(checks, { namespace, name }),
    marks: bursts
      .filter(([start]) => start !== first)
      .map((burst) => ({
        record: burst[0],
        label: `${headline} again (${spanOf(incident, time[burst[0]], time[lastOf(burst)])}, ${times(burst.length)}): “${quoteAt(incident, burst[0])?.text}”`,
      })),
  };
};
