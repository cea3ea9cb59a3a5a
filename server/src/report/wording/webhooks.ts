// Admission webhooks that could not be called.

import type { Analysis } from '../../analysis/analysis';
import { burstsOf, recordsDuring } from '../../analysis/spells';
import { evenSample, largest } from '../../base/lists';
import { duration, times } from '../../base/words';
import { Harm } from '../../components/failures/terms';
import { toText } from '../../input/source';
import { Kind } from '../../records/records';
import { adviceOf, gistOf, whyOf } from './reasons';
import { howOften, safe, type Wording } from './words';

/** Only so many bursts of one webhook are marked; its finding counts them all. */
const MAX_BURSTS = 20;
const WEBHOOK_GAP_MS = 60_000;
const RECENT_MS = 600_000;
const SERVICE = /https:\/\/([\w-]+)\.([\w-]+)\.svc\b/;

/** How the failure stands in time to the creation of the webhook's Service. */
function serviceClause({ incident, runs }: Analysis, record: number, message: string): string {
  const [, name, namespace] = SERVICE.exec(message) ?? [];
  const { time } = incident.records;
  const gaps = (name ? (runs.of(record)?.arrivals ?? []) : [])
    .filter((arrival) => incident.subjects.bytesOf(incident.records.subject[arrival]) === `${namespace}/${name}`)
    .map((arrival) => time[arrival] - time[record]);
  const [before, after] = [gaps.findLast((gap) => gap <= 0), gaps.find((gap) => gap > 0)];
  if (message.includes('not found') && after !== undefined)
    return `; the Service ${namespace}/${name} was created ${duration(after)} later`;
  return before !== undefined && -before < RECENT_MS
    ? `, ${duration(-before)} after the Service ${namespace}/${name} was created`
    : '';
}

function describe(analysis: Analysis, records: readonly number[]): string {
  const { incident } = analysis;
  const [reason, later] = [records[0], records[records.length - 1]].map(
    (record) => whyOf(incident.failureOf(record), false) ?? gistOf(incident, record),
  );
  const outcome =
    incident.ruleOf(records[0]).effect === 'failedOpen'
      ? 'went on without it'
      : records.length > 1
        ? 'were rejected'
        : 'was rejected';
  const why = `${reason}${serviceClause(analysis, records[0], toText(incident.messageOf(records[0]).slice(0, 2000)))}${later === reason ? '' : `. Later ${later}`}`;
  return `Webhook ${incident.subjectOf(records[0])} failed ${howOften(incident, records)}, and the request${records.length > 1 ? 's' : ''} ${outcome}: ${why}.`;
}

/** Its own lines name no client. A slow or failed call that waited for it does, and so does an audit event's annotation. */
function victimsOf({ incident, calls, clients }: Analysis, records: readonly number[]): string[] {
  const { subject, time, kind, client } = incident.records;
  const own = calls.where((call) => calls.webhook[call] === subject[records[0]]);
  const name = incident.subjects.bytesOf(subject[records[0]]);
  const audited = evenSample(records, 20)
    .flatMap((record) =>
      recordsDuring(incident, [time[record], time[record] + 1000])
        .filter((near) => kind[near] === Kind.Audit)
        .slice(0, 50),
    )
    .filter(
      (record) =>
        /failed-open|failed calling/.test(incident.textOf(record).text) && incident.textOf(record).text.includes(name),
    );
  return [...clients.ofCalls(own), ...audited.map((record) => clients.nameOf(client[record]))].filter(Boolean);
}

export const webhookWords: Wording<'webhook'> = (analysis, { records }) => {
  const { incident } = analysis;
  const failure = incident.failureOf(records[0]);
  const [, name, namespace] = SERVICE.exec(incident.messageOf(records[0])) ?? [];
  const hit = victimsOf(analysis, records);
  const advice = failure.reason && failure.reason.harm >= Harm.Plain ? adviceOf(failure) : "The webhook's own log.";
  return {
    message: describe(analysis, records),
    brief: `webhook ${incident.subjectOf(records[0])} failed ${times(records.length)}`,
    hit,
    detail:
      hit.length > 0
        ? undefined
        : 'Its lines do not name the clients whose requests it was called for; an audit log does.',
    nextStep: `${advice}${name ? ` Run: kubectl get endpoints -n ${safe(namespace)} ${safe(name)}` : ''}`,
    marks: largest(burstsOf(incident, records, WEBHOOK_GAP_MS), MAX_BURSTS, (burst) => burst.length).map((burst) => ({
      record: burst[0],
      label: describe(analysis, burst),
    })),
  };
};
