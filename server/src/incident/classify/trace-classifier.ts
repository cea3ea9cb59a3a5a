import { Cause } from '../../components/terms';
import { Char } from '../../input/char';
import type { Bytes } from '../../input/source';
import { auditHashIn, isUuidAt } from '../../records/audit-id';
import { HashCache } from '../../records/fast/hash-cache';
import { NONE, Slot } from '../../records/kernel/memory';
import { traceFields } from '../../records/klog/fields';
import { UID_KEY, UUID_BYTES } from '../../records/klog/syntax';
import type { Item, TraceBlock } from '../../records/klog/trace';
import { Memo } from '../../records/memo';
import { hashOf } from '../../records/names';
import { requestOfTrace } from '../../records/request';
import { Attribution } from './attribution';
import { type ClassifiedRecords, type Evidence, Flag, Role } from './columns';
import { familyOf, type NameTables, type RequestKey, requestKeyOf } from './request-key';
import { classifyTrace, type TraceClassification } from './trace-classification';

/** The fields less the audit-id and a webhook's UID. Few distinct requests make these up. */
function lastingFieldsOf(trace: TraceBlock): Bytes {
  const { head, auditFrom, auditTo } = trace;
  const fields = trace.slice(head.fieldsFrom, head.fieldsTo).split(UID_KEY, 1)[0];
  return auditFrom === NONE
    ? fields
    : fields.slice(0, auditFrom - head.fieldsFrom) + fields.slice(auditTo - head.fieldsFrom);
}

export function webhookOf(fields: Bytes): Bytes {
  const values = traceFields(fields);
  return values.get('webhook') ?? values.get('custom-resource-definition') ?? '';
}

/** Notes what a Trace block says about its call. */
export class TraceClassifier {
  private readonly attribution = new Attribution();
  private readonly shapes = new HashCache<TraceClassification>(Slot.ShapeHash);
  private readonly targets = new HashCache<RequestKey>(Slot.HeadHash);
  /** For the blocks that were read in full. */
  private readonly targetsByText = new Memo((key) => this.requestKeyOf(...(key.split('\n', 2) as [Bytes, Bytes])));
  private readonly webhooks = new Memo((fields) => this.names.subjects.idOf(webhookOf(fields)));

  constructor(
    private readonly records: ClassifiedRecords,
    private readonly evidence: Evidence,
    private readonly names: NameTables,
  ) {}

  /** Returns the target of the row that was added. */
  mark(record: number, row: number, trace: TraceBlock): RequestKey {
    const { evidence, shapes, targets } = this;
    const { auditFrom, auditTo, isFromKernel } = trace;
    const shape = isFromKernel ? (shapes.get() ?? shapes.set(classifyTrace(trace))) : classifyTrace(trace);
    const found = this.attribution.read(trace, shape);
    const isInternal = shape.role === Role.Block && auditFrom !== NONE && auditFrom === auditTo;
    this.records.auditHash[record] = auditHashIn(trace.codes, auditFrom, auditTo);
    evidence.role[row] = isInternal ? Role.Work : shape.role;
    evidence.ms[row] = trace.totalMs;
    evidence.cause[row] = found.cause;
    evidence.causeMs[row] = found.causeMs;
    evidence.failure[row] = shape.failure;
    if (!shape.hasOwnStep) evidence.flags[row] = Flag.Stepless;
    if (found.cause === Cause.Webhook && found.webhook) evidence.webhook[row] = this.webhookIdOf(trace, found.webhook);
    if (!isFromKernel) return this.targetsByText.ofText(`${trace.name}\n${lastingFieldsOf(trace)}`);
    return targets.get() ?? targets.set(this.requestKeyOf(trace.name, lastingFieldsOf(trace)));
  }

  private webhookIdOf(trace: TraceBlock, { fieldsFrom, fieldsTo }: Item): number {
    const uid = fieldsTo - UID_KEY.length - UUID_BYTES;
    const hasUid = uid > fieldsFrom && trace.codes[uid] === Char.Comma && isUuidAt(trace.codes, fieldsTo - UUID_BYTES);
    return this.webhooks.get(trace, trace.codes, fieldsFrom, hasUid ? uid : fieldsTo);
  }

  private requestKeyOf(name: Bytes, text: Bytes): RequestKey {
    const fields = traceFields(text);
    const request = requestOfTrace(name, fields);
    if (request) return requestKeyOf(request, this.names);
    const resource = /(?:^|[.=])(\w+)$/.exec(fields.get('type') ?? fields.get('resource') ?? name)?.[1];
    const flags = /List|Reflector/i.test(name) ? Flag.List : 0;
    const key = fields.get('key') ?? '';
    return { client: 0, flags, lease: 0, object: hashOf(key), family: familyOf(resource ?? key.slice(1)) };
  }
}
