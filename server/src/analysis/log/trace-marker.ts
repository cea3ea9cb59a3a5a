import { Char } from '../../input/char';
import type { Bytes } from '../../input/source';
import { auditHashIn, isUuidAt } from '../../klog/audit-id';
import { ByHash } from '../../klog/by-hash';
import { traceFields } from '../../klog/fields';
import { NONE, Slot } from '../../klog/kernel/memory';
import { Memo } from '../../klog/memo';
import { hashOf } from '../../klog/names';
import { requestOfTrace } from '../../klog/request';
import { UID_KEY, UUID_BYTES } from '../../klog/syntax';
import type { Item, TraceBlock } from '../../klog/trace';
import { Cause } from '../knowledge/terms';
import { Attribution } from './attribution';
import { type Evidence, Flag, type MarkedRecords, Role } from './columns';
import { type Shape, shapeOf } from './shape';
import { familyOf, type Target, targetOf, type Vocabulary } from './target';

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
export class TraceMarker {
  private readonly attribution = new Attribution();
  private readonly shapes = new ByHash<Shape>(Slot.ShapeHash);
  private readonly targets = new ByHash<Target>(Slot.HeadHash);
  /** For the blocks that were read in full. */
  private readonly targetsByText = new Memo((key) => this.targetOf(...(key.split('\n', 2) as [Bytes, Bytes])));
  private readonly webhooks = new Memo((fields) => this.vocabulary.subjects.idOf(webhookOf(fields)));

  constructor(
    private readonly records: MarkedRecords,
    private readonly evidence: Evidence,
    private readonly vocabulary: Vocabulary,
  ) {}

  /** Returns the target of the row that was added. */
  mark(record: number, row: number, trace: TraceBlock): Target {
    const { evidence, shapes, targets } = this;
    const { auditFrom, auditTo, isGlanced } = trace;
    const shape = isGlanced ? (shapes.get() ?? shapes.set(shapeOf(trace))) : shapeOf(trace);
    const found = this.attribution.read(trace, shape);
    const isInternal = shape.role === Role.Part && auditFrom !== NONE && auditFrom === auditTo;
    this.records.auditHash[record] = auditHashIn(trace.codes, auditFrom, auditTo);
    evidence.role[row] = isInternal ? Role.Work : shape.role;
    evidence.ms[row] = trace.totalMs;
    evidence.cause[row] = found.cause;
    evidence.causeMs[row] = found.causeMs;
    evidence.failure[row] = shape.failure;
    if (!shape.hasOwnStep) evidence.flags[row] = Flag.Stepless;
    if (found.cause === Cause.Webhook && found.webhook) evidence.webhook[row] = this.webhookIdOf(trace, found.webhook);
    if (!isGlanced) return this.targetsByText.ofText(`${trace.name}\n${lastingFieldsOf(trace)}`);
    return targets.get() ?? targets.set(this.targetOf(trace.name, lastingFieldsOf(trace)));
  }

  private webhookIdOf(trace: TraceBlock, { fieldsFrom, fieldsTo }: Item): number {
    const uid = fieldsTo - UID_KEY.length - UUID_BYTES;
    const hasUid = uid > fieldsFrom && trace.codes[uid] === Char.Comma && isUuidAt(trace.codes, fieldsTo - UUID_BYTES);
    return this.webhooks.get(trace, trace.codes, fieldsFrom, hasUid ? uid : fieldsTo);
  }

  private targetOf(name: Bytes, text: Bytes): Target {
    const fields = traceFields(text);
    const request = requestOfTrace(name, fields);
    if (request) return targetOf(request, this.vocabulary);
    const resource = /(?:^|[.=])(\w+)$/.exec(fields.get('type') ?? fields.get('resource') ?? name)?.[1];
    const flags = /List|Reflector/i.test(name) ? Flag.List : 0;
    const key = fields.get('key') ?? '';
    return { client: 0, flags, lease: 0, object: hashOf(key), family: familyOf(resource ?? key.slice(1)) };
  }
}
