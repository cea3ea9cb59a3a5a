// What is known of the request that a record tells of, from all of its records. Queries and statistics share it.
import { remembered } from '../../base/cached';
import { baseName } from '../../base/words';
import { CAUSE_NAMES } from '../../components/terms';
import type { Incident } from '../../incident/incident';
import { toText } from '../../input/source';
import { readAuditEvent } from '../../records/audit/event';
import { pairValue } from '../../records/klog/fields';
import { isRequest, Kind, SEVERITY_NAMES } from '../../records/records';
import type { Request } from '../../records/request';
import type { Analysis } from '../analysis';
import { NO_CALL } from '../calls/calls';
import { detailsOfRecord, requestOfRecord } from '../calls/details';
import { fieldsOf, maskedValueOf } from '../query/fields';
import { Ledger } from './ledger';

/** Empty where the request has none, or the log does not show it. `row` is the record's in `incident.requests`, or -1. */
export type Fact = (record: number, row: number) => string;

type FactMaker = (analysis: Analysis) => Fact;

/** The request's audit event or access line, reached through the record's call if need be. -1 if there is none. */
function twinFinder({ incident, calls }: Analysis, kind: Kind): (record: number, row: number) => number {
  const ledger = Ledger.of(incident);
  if (!(kind === Kind.Audit ? ledger.hasAudit : ledger.hasAccess)) return () => -1;
  return (record, row) => {
    if (row >= 0) return ledger.twinOf(row, kind);
    const call = calls.of(record);
    const rows = call === NO_CALL ? [] : calls.recordsOf(call).map((part) => incident.requests.rowOf(part));
    const found = rows.find((candidate) => candidate >= 0);
    return found === undefined ? -1 : ledger.twinOf(found, kind);
  };
}

let latest: { incident: WeakRef<Incident>; record: number; request: Request | undefined } | undefined;

/** It is read from the record's call, so that its error lines and storage blocks have it too. */
export function requestOf({ incident, calls }: Analysis, record: number): Request | undefined {
  const call = calls.of(record);
  if (call === NO_CALL && !isRequest(incident.records.kind[record])) return undefined;
  const main = call === NO_CALL ? record : calls.record[call];
  // Several facts are asked of one record in a row. The last record may still grow.
  if (latest?.record !== main || latest.incident.deref() !== incident || main === incident.records.length - 1)
    latest = { incident: new WeakRef(incident), record: main, request: requestOfRecord(incident, main) };
  return latest.request;
}

/** A fact that needs nothing prepared. */
function plain(valueOf: (analysis: Analysis, record: number, row: number) => string): FactMaker {
  return (analysis) => (record, row) => valueOf(analysis, record, row);
}

/** An audit event's facts are in its columns. Those of other records are read from their text. */
function ofAuditEvent(
  column: 'user' | 'verb' | 'resource' | 'namespace',
  part: keyof Omit<Request, 'isStream'> | undefined,
  cut = (name: string): string => name,
): FactMaker {
  return (analysis) => {
    const { requests, requestNames } = analysis.incident;
    const eventOf = twinFinder(analysis, Kind.Audit);
    const nameOf = remembered((id) => cut(requestNames.textOf(id)));
    return (record, row) => {
      const event = eventOf(record, row);
      if (event >= 0) return nameOf(requests[column][event]);
      return part ? toText(requestOf(analysis, record)?.[part] ?? '') : '';
    };
  };
}

export const FACTS = {
  user: ofAuditEvent('user', undefined),
  client: ({ incident, clients, calls }): Fact => {
    const nameOf = remembered((client) => clients.nameOf(client));
    const { client } = incident.records;
    return (record) => nameOf(client[record] || (calls.of(record) === NO_CALL ? 0 : calls.client[calls.of(record)]));
  },
  verb: ofAuditEvent('verb', 'verb'),
  resource: ofAuditEvent('resource', 'resource', (name) => name.split('/')[0]),
  subresource: ofAuditEvent('resource', 'subresource', (name) => name.split('/').at(1) ?? ''),
  namespace: ofAuditEvent('namespace', 'namespace'),
  name: (analysis): Fact => {
    const { incident } = analysis;
    const eventOf = twinFinder(analysis, Kind.Audit);
    return (record, row) => {
      const request = requestOf(analysis, record);
      // The path of a create does not have the name.
      const event = request?.verb === 'create' && !request.name ? eventOf(record, row) : -1;
      return event < 0 ? decoded(toText(request?.name ?? '')) : createdNameOf(incident, event);
    };
  },
  status: plain(({ incident }, _, row) => String((row >= 0 && incident.requests.status[row]) || '')),
  priority: (analysis): Fact => {
    const { incident } = analysis;
    const lineOf = twinFinder(analysis, Kind.Access);
    return (record, row) => {
      const line = lineOf(record, row);
      return line < 0 ? '' : toText(pairValue(incident.messageOf(incident.requests.record[line]), 'apf_pl') ?? '');
    };
  },
  cause: plain(({ calls }, record) => {
    const call = calls.of(record);
    return call !== NO_CALL && calls.isSlow(call) ? CAUSE_NAMES[calls.cause[call]] : '';
  }),
  node: plain(({ incident }, record) => incident.processOf(record).node ?? ''),
} satisfies Record<string, FactMaker>;

export type FactName = keyof typeof FACTS;

/** With the other keys of a query that have one value for a request. */
const ALL_FACTS: Record<string, FactMaker> = {
  ...FACTS,
  severity: plain(({ incident }, record) => SEVERITY_NAMES[incident.records.severity[record]]),
  source: plain(({ incident }, record) => incident.sites.textOf(incident.records.site[record])),
  from: plain(({ incident }, record) => baseName(incident.sourceOf(record).name)),
  component: plain(({ incident, runs }, record) => (runs.of(record) ?? incident.processOf(record)).component.name),
  webhook: plain(({ incident, calls }, record) =>
    calls.of(record) === NO_CALL ? '' : incident.subjects.textOf(calls.webhook[calls.of(record)]),
  ),
  object: plain((analysis, record) => toText(requestOf(analysis, record)?.path ?? '')),
  'audit-id': plain(({ incident }, record) => toText(detailsOfRecord(incident, record).auditId ?? '')),
};

export function isFact(name: string): boolean {
  return Object.hasOwn(ALL_FACTS, name);
}

/** Any other name is that of a field, in the request's record or in its access line. */
export function factOf(name: string, analysis: Analysis): Fact {
  if (isFact(name)) return ALL_FACTS[name](analysis);
  const { incident } = analysis;
  const [key, lineOf] = [name.replace(/^\./, ''), twinFinder(analysis, Kind.Access)];
  return (record, row) => {
    const value = maskedValueOf(incident, record, key);
    const line = value === undefined ? lineOf(record, row) : -1;
    return (line < 0 ? value : maskedValueOf(incident, incident.requests.record[line], key)) ?? '';
  };
}

/** A name stands percent-encoded in a path. */
function decoded(name: string): string {
  return name.replace(/%([2-7][\da-f])/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

function createdNameOf(incident: Incident, row: number): string {
  const record = incident.requests.record[row];
  const name = readAuditEvent(incident.textOf(record).text)?.name;
  return name ? toText(name) : (fieldsOf(incident, record).get('responseObject.metadata.name') ?? '');
}
