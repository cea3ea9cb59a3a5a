import { Cause } from '../../components/terms';
import type { Bytes } from '../../input/source';
import { HashCache } from '../../records/bindings/hash-cache';
import { traceFields } from '../../records/klog/fields';
import type { Item, TraceBlock } from '../../records/klog/trace';
import { hashOf } from '../../records/names';
import { requestOfTrace } from '../../records/request';
import { Attribution } from './attribution';
import { Flag, Role } from './columns';
import { familyOf, type RequestKey, requestKeyOf } from './request-key';
import type { Tables } from './tables';
import { classifyTrace } from './trace-classification';

export function webhookOf(fields: Bytes): Bytes {
  const values = traceFields(fields);
  return values.get('webhook') ?? values.get('custom-resource-definition') ?? '';
}

/** All sources share it, since it holds only the Trace that was read last. */
const attribution = new Attribution();

/** Notes what a Trace block says about its call. */
export class TraceClassifier {
  private readonly targets = new HashCache<RequestKey>();
  private readonly webhooks = new HashCache<number>();

  constructor(private readonly tables: Tables) {}

  /** Fills the block's evidence row, and returns its request. */
  mark(record: number, row: number, trace: TraceBlock): RequestKey {
    const { records, evidence } = this.tables;
    const shape = classifyTrace(trace);
    const found = attribution.read(trace, shape);
    const isInternal = shape.role === Role.Block && trace.hasEmptyAuditId;
    records.auditHash[record] = trace.auditHash;
    evidence.role[row] = isInternal ? Role.Work : shape.role;
    evidence.ms[row] = trace.totalMs;
    evidence.cause[row] = found.cause;
    evidence.causeMs[row] = found.causeMs;
    evidence.failure[row] = shape.failure;
    if (!shape.hasOwnStep) evidence.flags[row] = Flag.Stepless;
    if (found.cause === Cause.Webhook && found.webhook) evidence.webhook[row] = this.webhookIdOf(trace, found.webhook);
    return this.targets.get(trace.headHash) ?? this.targets.set(trace.headHash, this.requestKeyOf(trace));
  }

  private webhookIdOf(trace: TraceBlock, item: Item): number {
    const { webhooks, tables } = this;
    const hash = trace.fieldsHashOf(item);
    return webhooks.get(hash) ?? webhooks.set(hash, tables.subjects.idOf(webhookOf(trace.stableFieldsOf(item))));
  }

  private requestKeyOf({ name, stableFields }: TraceBlock): RequestKey {
    const fields = traceFields(stableFields);
    const request = requestOfTrace(name, fields);
    if (request) return requestKeyOf(request, this.tables);
    const resource = /(?:^|[.=])(\w+)$/.exec(fields.get('type') ?? fields.get('resource') ?? name)?.[1];
    const flags = /List|Reflector/i.test(name) ? Flag.List : 0;
    const key = fields.get('key') ?? '';
    return { client: 0, flags, lease: 0, object: hashOf(key), family: familyOf(resource ?? key.slice(1)) };
  }
}
