// What the records of one call say in full. Read on demand, for the few calls that are shown.
import { capitalized, clip } from '../../base/words';
import { Cause } from '../../components/terms';
import { Attribution } from '../../incident/classify/attribution';
import { classifyTrace, errorOf } from '../../incident/classify/trace-classification';
import { webhookOf } from '../../incident/classify/trace-classifier';
import type { Incident } from '../../incident/incident';
import { type Bytes, toText } from '../../input/source';
import { auditIdsIn } from '../../records/audit-id';
import { readAuditEvent } from '../../records/audit/event';
import { readAccess } from '../../records/klog/access';
import { traceFields } from '../../records/klog/fields';
import { messageStartOf } from '../../records/klog/header';
import { TraceBlock } from '../../records/klog/trace';
import { Kind } from '../../records/records';
import { type Request, requestOfError, requestOfTrace } from '../../records/request';
import type { Analysis } from '../analysis';

export interface Details {
  request?: Request;
  /** What was done, on which object: `Update leases kube-system/kube-scheduler`. */
  title: string;
  auditId?: Bytes;
  user?: string;
  status?: number;
  error?: string;
  ms?: number;
}

export interface Step {
  name: string;
  depth: number;
  isStep: boolean;
  startMs: number;
  /** To where it really ended, which may not be what the log says. */
  ms: number;
  /** The part of it that is attributed to no other item. */
  ownMs: number;
  cause: Cause;
  spentOn: string;
  /** Where its line begins in the record's text. */
  at: number;
}

const TITLE_LENGTH = 120;
const attribution = new Attribution();

/** Whole, since its reason is at its end. Whoever shows it shortens it. */
function errorText(error: Bytes | undefined): string | undefined {
  return error && clip(toText(error), 4000);
}

function objectOf({ resource, subresource, namespace, name, path }: Request, length: number): string {
  if (!resource) return clip(toText(path), length);
  const target = name ? [namespace, name].filter(Boolean).join('/') : namespace && `in ${namespace}`;
  return clip(toText(`${resource}${subresource && `/${subresource}`} ${target}`), length);
}

function titleOf(request: Request, length = TITLE_LENGTH): string {
  return `${capitalized(clip(request.verb, 20))} ${objectOf(request, length)}`;
}

function headFieldsOf({ text, head }: TraceBlock): Map<string, Bytes> {
  return traceFields(text.slice(head.fieldsFrom, head.fieldsTo));
}

export function detailsOfTrace(trace: TraceBlock, titleLength = TITLE_LENGTH): Details {
  const fields = headFieldsOf(trace);
  const request = requestOfTrace(trace.name, fields);
  const about = ['key', 'webhook', 'name', 'ID', 'type'].map((key) => fields.get(key)).find(Boolean) ?? '';
  const name = about.startsWith('/masterleases/')
    ? "The apiserver's own heartbeat"
    : clip(toText(trace.name.endsWith(about) ? trace.name : `${trace.name} ${about}`), titleLength);
  const errors = trace.items.slice(0, trace.count).map((item) => errorOf(trace, item));
  const title = request ? titleOf(request, titleLength) : name;
  return { request, title, error: errorText(errors.find(Boolean)), ms: trace.totalMs };
}

/** Only the request of `detailsOfRecord`, which is cheaper for callers that go through every record. */
export function requestOfRecord(incident: Incident, record: number): Request | undefined {
  const kind: Kind = incident.records.kind[record];
  const { text } = incident.textOf(record);
  if (kind === Kind.Audit) return readAuditEvent(text)?.request;
  if (kind === Kind.Access) return readAccess(text.slice(messageStartOf(text)))?.request;
  if (kind !== Kind.Trace) return requestOfError(text.slice(messageStartOf(text)));
  const trace = TraceBlock.of(text);
  return requestOfTrace(trace.name, headFieldsOf(trace));
}

export function detailsOfRecord(incident: Incident, record: number): Details {
  const { text } = incident.textOf(record);
  const kind: Kind = incident.records.kind[record];
  const auditId = auditIdsIn(text).at(0)?.id;
  if (kind === Kind.Trace) return { ...detailsOfTrace(TraceBlock.of(text)), auditId };
  const message = text.slice(messageStartOf(text));
  const event = kind === Kind.Audit ? readAuditEvent(text) : undefined;
  const outcome = event ?? (kind === Kind.Access ? readAccess(message) : undefined);
  const request = outcome?.request ?? requestOfError(message);
  const error = outcome
    ? outcome.message
    : /metav1\.Status: (.*)/.exec(message)?.[1].replace(/^.*\}: |" logger=.*/g, '');
  return {
    request,
    title: request ? titleOf(request) : 'A request',
    auditId,
    user: event && clip(toText(event.user)),
    status: outcome?.status,
    error: errorText(error),
    ms: outcome?.latencyMs,
  };
}

/** The main record's details, filled in from the call's other records. */
export function detailsOf({ incident, calls }: Analysis, call: number): Details {
  const [main, ...others] = calls.recordsOf(call).map((record) => detailsOfRecord(incident, record));
  for (const other of others) {
    main.auditId ??= other.auditId;
    main.user ||= other.user;
    main.status ||= other.status;
    main.error ||= other.error;
  }
  return main;
}

export function stepsOf(trace: TraceBlock, nameLength = 100): Step[] {
  const shape = classifyTrace(trace);
  const { meanings, causes } = shape;
  const { ownMs, endMs } = attribution.read(trace, shape);
  return trace.items.slice(0, trace.count).map((item, i) => {
    const cause = causes[i];
    const webhook =
      cause === Cause.Webhook && !item.isStep ? ` ${webhookOf(trace.text.slice(item.fieldsFrom, item.fieldsTo))}` : '';
    return {
      name: clip(toText(trace.text.slice(item.nameFrom, item.nameTo) + webhook), nameLength),
      depth: item.depth,
      isStep: item.isStep,
      startMs: item.startMs,
      ms: Math.max(0, endMs[i] - item.startMs),
      ownMs: ownMs[i],
      cause,
      spentOn: meanings[i]?.spentOn ?? '',
      at: item.line,
    };
  });
}
