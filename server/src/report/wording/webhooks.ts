// Admission webhooks that could not be called.

import type { Analysis } from '../../analysis/analysis';
import { burstsOf } from '../../analysis/episodes/bursts';
import { largest } from '../../base/lists';
import { duration } from '../../base/words';
import { Harm } from '../../components/failures/terms';
import { toText } from '../../input/source';
import { gistOf, whyOf } from './reasons';
import { howOften, type Wording } from './words';

/** Only so many bursts of one webhook are marked; its finding counts them all. */
const MAX_BURSTS = 20;
const WEBHOOK_GAP_MS = 60_000;
const RECENT_MS = 600_000;

/** How the failure stands in time to the creation of the webhook's Service. */
function serviceClause({ incident, runs }: Analysis, record: number, message: string): string {
  const [, name, namespace] = /https:\/\/([\w-]+)\.([\w-]+)\.svc\b/.exec(message) ?? [];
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

export const webhookWords: Wording<'webhook'> = (analysis, { records }) => {
  const { incident } = analysis;
  const { reason } = incident.failureOf(records[0]);
  return {
    message: describe(analysis, records),
    nextStep: reason && reason.harm >= Harm.Plain ? reason.nextStep : "The webhook's own log.",
    marks: largest(burstsOf(incident, records, WEBHOOK_GAP_MS), MAX_BURSTS, (burst) => burst.length).map((burst) => ({
      record: burst[0],
      label: describe(analysis, burst),
    })),
  };
};
