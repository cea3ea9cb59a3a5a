import type { AuditEvent } from './audit/event';
import type { AccessLine } from './klog/access';
import type { TraceBlock } from './klog/trace';
import type { Message } from './message';
import type { RecordIndex } from './record-index';

/** Sees each record once while its text is at hand. It must keep none of its arguments. */
export interface RecordSink {
  message(message: Message): void;
  trace(record: number, trace: TraceBlock): void;
  access(record: number, line: AccessLine): void;
  audit(record: number, event: AuditEvent): void;
  /** Takes back everything from this record on. */
  forget(record: number): void;
}

/** A block may show the log's year. One that was cut before its total is only noted as skipped. */
export function handOnTrace(
  index: RecordIndex,
  sink: RecordSink,
  record: number,
  trace: TraceBlock,
  hasHeader = true,
): void {
  if (!index.clock.isDated) index.clock.learn(trace.startTime);
  if (Number.isNaN(trace.totalMs)) return index.skipped.note('untimedTraces', index.startOf(record));
  if (!hasHeader && trace.startTime > 0) index.records.time[record] = trace.startTime + trace.totalMs;
  sink.trace(record, trace);
}
