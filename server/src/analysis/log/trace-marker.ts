import { type Bytes, Char, type Chunk } from '../../input/source';
import { auditHashIn, isUuidAt, UUID_BYTES } from '../../klog/audit-id';
import { traceFields } from '../../klog/fields';
import { Memo } from '../../klog/memo';
import { hashOf } from '../../klog/names';
import { requestOfTrace } from '../../klog/request';
import type { TraceBlock } from '../../klog/trace';

import type { TraceGlance } from '../../klog/trace-glance';
import { Cause } from '../knowledge/terms';
import { Attribution, blockTypeOf } from './attribution';
import { type Evidence, Flag, type MarkedRecords, Role } from './columns';
import { dominantCause, Shapes } from './shapes';
import { familyOf, type Target, targetOf, type Vocabulary } from './target';

/** From 1.26 a handler's fields begin with `accept`. */
const LOWER_A = 'a'.charCodeAt(0);
const ID_KEY = 'audit-id:';
/** The last of a webhook's fields, and the only one that is new with each call. */
const UID_KEY = ',UID:';

export function webhookOf(fields: Bytes): Bytes {
  const values = traceFields(fields);
  return values.get('webhook') ?? values.get('custom-resource-definition') ?? '';
}

/** Notes what a Trace block says about its call. */
export class TraceMarker {
  private readonly attribution = new Attribution();
  private readonly shapes = new Shapes();
  private glancedCause = Cause.Unknown;
  private glancedFlags = 0;
  private readonly types = new Memo(blockTypeOf);
  private readonly webhooks = new Memo((fields) => this.vocabulary.subjects.idOf(webhookOf(fields)));
  /** By the block's name and its fields less the audit-id, which few distinct requests make up. */
  private readonly targets = new Memo((key) => this.targetOf(...(key.split('\n', 2) as [Bytes, Bytes])));
  /** From 1.26 the fields after the audit-id say everything, so no key has to be put together. */
  private readonly modernTargets = new Memo((fields) => this.targetOf('', fields));

  constructor(
    private readonly records: MarkedRecords,
    private readonly evidence: Evidence,
    private readonly vocabulary: Vocabulary,
  ) {}

  suffices(chunk: Chunk, glance: TraceGlance): boolean {
    const shape = this.shapes.of(chunk, glance);
    this.glancedFlags = shape.flags;
    this.glancedCause = dominantCause(shape, glance);
    return this.glancedCause !== Cause.Unknown;
  }

  /** As `mark`, for the glance that has just sufficed. */
  markGlance(record: number, row: number, { text, codes }: Chunk, glance: TraceGlance): Target {
    const { evidence } = this;
    this.records.auditHash[record] = glance.auditHash;
    evidence.ms[row] = glance.totalMs;
    evidence.cause[row] = this.glancedCause;
    evidence.flags[row] = this.glancedFlags;
    return this.modernTargets.get(text, codes, glance.fieldsFrom, glance.fieldsTo);
  }

  /** Returns the target of the row that was added. */
  mark(record: number, row: number, trace: TraceBlock): Target {
    const { text, codes, head } = trace;
    const { fieldsFrom, fieldsTo } = head;
    const { evidence } = this;
    const type = this.types.get(text, codes, head.nameFrom, head.nameTo);
    const key = text.slice(fieldsFrom, fieldsTo).indexOf(ID_KEY);
    const idFrom = key < 0 ? fieldsTo : fieldsFrom + key + ID_KEY.length;
    let idTo = key >= 0 && isUuidAt(codes, idFrom) ? Math.min(idFrom + UUID_BYTES, fieldsTo) : idFrom;
    while (idTo < fieldsTo && codes[idTo] !== Char.Comma) idTo++;
    this.records.auditHash[record] = auditHashIn(codes, idFrom, idTo);

    const found = this.attribution.read(trace, type);
    const isInternal = type.role === Role.Part && key >= 0 && idTo === idFrom;
    evidence.role[row] = isInternal ? Role.Work : type.role;
    evidence.ms[row] = trace.totalMs;
    evidence.cause[row] = found.cause;
    evidence.causeMs[row] = found.causeMs;
    evidence.failure[row] = found.failure;
    if (!found.hasOwnStep) evidence.flags[row] = Flag.Stepless;
    if (found.cause === Cause.Webhook && found.webhook) {
      const { fieldsFrom: from, fieldsTo: to } = found.webhook;
      const uid = text.slice(from, to).indexOf(UID_KEY);
      evidence.webhook[row] = this.webhooks.get(text, codes, from, uid < 0 ? to : from + uid);
    }
    if (type.role === Role.Handler && key >= 0 && codes[fieldsFrom] === LOWER_A)
      return this.modernTargets.get(text, codes, idTo, fieldsTo);
    const whole = `${trace.name}\n${text.slice(fieldsFrom, idFrom)}${text.slice(idTo, fieldsTo).split(UID_KEY, 1)[0]}`;
    return this.targets.ofText(whole);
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
