import type { Bytes } from '../../input/source';
import { AUDIT_ID_BYTES } from '../../klog/audit-id';
import { traceFields } from '../../klog/fields';
import { Memo } from '../../klog/memo';
import { hashOf } from '../../klog/names';
import { requestOfTrace } from '../../klog/request';
import type { TraceBlock } from '../../klog/trace';
import { HANDLER, type Meaning, partMeaning } from '../knowledge/steps';
import { Cause } from '../knowledge/terms';
import { Attribution } from './attribution';
import { type Evidence, Flag, type MarkedRecords, Role } from './columns';
import { familyOf, type Target, targetOf, type Vocabulary } from './target';

const ID_KEY = 'audit-id:';

interface BlockType {
  role: Role;
  meaning: Meaning | undefined;
}

export function webhookOf(fields: Bytes): Bytes {
  const values = traceFields(fields);
  return values.get('webhook') ?? values.get('custom-resource-definition') ?? '';
}

function typeOf(name: Bytes): BlockType {
  const meaning = partMeaning(name);
  return { role: HANDLER.test(name) ? Role.Handler : meaning ? Role.Part : Role.Work, meaning };
}

/** Notes what a Trace block says about its call. This is the hot path of a log full of traces. */
export class TraceMarker {
  private readonly attribution = new Attribution();
  private readonly types = new Memo(typeOf);
  /** By the block's name and its fields less the audit-id, which few distinct requests make up. */
  private readonly targets = new Memo((key) => this.targetOf(...(key.split('\n', 2) as [Bytes, Bytes])));
  /** From 1.26 the fields after the audit-id say everything, so no key has to be put together. */
  private readonly modernTargets = new Memo((fields) => this.targetOf('', fields));

  constructor(
    private readonly records: MarkedRecords,
    private readonly evidence: Evidence,
    private readonly vocabulary: Vocabulary,
  ) {}

  /** Returns the target of the row that was added. */
  mark(record: number, row: number, trace: TraceBlock): Target {
    const { text, head } = trace;
    const { evidence } = this;
    const type = this.types.get(text, head.nameFrom, head.nameTo);
    const fields = text.slice(head.fieldsFrom, head.fieldsTo);
    const key = fields.indexOf(ID_KEY);
    const idFrom = key < 0 ? fields.length : key + ID_KEY.length;
    const idTo = (fields.indexOf(',', idFrom) + 1 || fields.length + 1) - 1;
    this.records.auditHash[record] = hashOf(
      text,
      head.fieldsFrom + idFrom,
      head.fieldsFrom + Math.min(idTo, idFrom + AUDIT_ID_BYTES),
    );

    const found = this.attribution.read(trace, type.meaning);
    const isInternal = type.role === Role.Part && key >= 0 && idTo === idFrom;
    evidence.role[row] = isInternal ? Role.Work : type.role;
    evidence.ms[row] = trace.totalMs;
    evidence.cause[row] = found.cause;
    evidence.causeMs[row] = found.causeMs;
    evidence.failure[row] = found.failure;
    if (!found.hasOwnStep) evidence.flags[row] = Flag.Stepless;
    if (found.cause === Cause.Webhook && found.webhook) {
      evidence.webhook[row] = this.vocabulary.subjects.idOf(
        webhookOf(text.slice(found.webhook.fieldsFrom, found.webhook.fieldsTo)),
      );
    }
    if (type.role === Role.Handler && key >= 0 && fields[0] === 'a')
      return this.modernTargets.get(text, head.fieldsFrom + idTo, head.fieldsTo);
    const whole = `${trace.name}\n${fields.slice(0, idFrom)}${fields.slice(idTo).replace(/,UID:.*/, '')}`;
    return this.targets.get(whole, 0, whole.length);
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
