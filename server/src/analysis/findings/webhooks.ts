import { groupBy, largest } from '../../base/lists';
import { clip, duration } from '../../base/words';
import { toText } from '../../input/source';
import type { Analysis } from '../analysis';
import { MAX_LEADS, type Finding } from './finding';
import { burstsOf, howOften, leadsTo } from './repeats';

interface Reason {
  sign: RegExp;
  text: string;
  check: string;
}

const NOT_READY = "Whether the webhook's pods are running and ready.";

const REASONS: Reason[] = [
  {
    sign: /service \\?"[^"]*" not found/,
    text: 'its Service was not found',
    check: "The order of installation: the webhook's configuration came before its Service.",
  },
  { sign: /no endpoints available/, text: 'its Service had no endpoints', check: NOT_READY },
  { sign: /connection refused/, text: 'the connection was refused', check: NOT_READY },
  {
    sign: /certificate has expired/,
    text: 'its certificate had expired',
    check: "The renewal of the webhook's serving certificate.",
  },
  {
    sign: /x509|tls: /,
    text: 'its certificate was not trusted',
    check: "The caBundle of the webhook's configuration against its serving certificate.",
  },
  {
    sign: /deadline exceeded|[tT]imeout(?!=)/,
    text: 'it did not answer in time',
    check: "The webhook's load, and firewalls or network policies on the way to it.",
  },
  {
    sign: /no such host|no route to host|network is unreachable/,
    text: 'it could not be reached',
    check: 'DNS and the network from the control plane to the webhook.',
  },
];

/** Only so many bursts of one webhook are marked; its finding counts them all. */
const MAX_BURSTS = 20;
const RECENT_MS = 600_000;

function reasonOf(message: string): Omit<Reason, 'sign'> {
  const error = message.replace(/^.*?timeout=\w+\\?"?: /, '');
  return (
    REASONS.find(({ sign }) => sign.test(error)) ?? {
      text: clip(error.replace(/^.*failed calling webhook "[^"]*": /, ''), 120),
      check: "The webhook's own log.",
    }
  );
}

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

function describe(analysis: Analysis, records: number[]): { message: string; nextStep: string } {
  const { incident } = analysis;
  const [first, last] = [records[0], records[records.length - 1]].map((record) =>
    toText(incident.messageOf(record).slice(0, 2000)),
  );
  const [reason, later] = [reasonOf(first), reasonOf(last)];
  const outcome =
    incident.ruleOf(records[0]).effect === 'failedOpen'
      ? 'went on without it'
      : records.length > 1
        ? 'were rejected'
        : 'was rejected';
  const why = `${reason.text}${serviceClause(analysis, records[0], first)}${later.text === reason.text ? '' : `. Later ${later.text}`}`;
  const message = `Webhook ${incident.subjectOf(records[0])} failed ${howOften(incident, records)}, and the request${records.length > 1 ? 's' : ''} ${outcome}: ${why}.`;
  return { message, nextStep: reason.check };
}

export function webhookFindings(analysis: Analysis): Finding[] {
  const { incident } = analysis;
  const { rule, subject } = incident.records;
  const failures = analysis.problemsWhere(({ effect }) => effect === 'failedOpen' || effect === 'failedClosed');
  const groups = groupBy(failures, (record) => rule[record] * 2 ** 16 + subject[record]);
  return largest(groups, MAX_LEADS, (records) => records.length).map((records) => {
    const bursts = burstsOf(incident, records);
    return {
      code: 'webhook-failed',
      severity: incident.ruleOf(records[0]).effect === 'failedOpen' ? 'warning' : 'error',
      count: records.length,
      about: incident.subjectOf(records[0]),
      record: records[0],
      ...describe(analysis, records),
      weight: records.length,
      leads: leadsTo(incident, records),
      marks: largest(bursts, MAX_BURSTS, (burst) => burst.length).map((burst) => ({
        record: burst[0],
        label: describe(analysis, burst).message,
      })),
      onsets: bursts.map(([first]) => first),
    };
  });
}
