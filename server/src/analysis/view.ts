// A log as a list of its records, written as clean klog.
import { type Bytes, toBytes } from '../input/source';
import type { Log } from './log/log';
import { orderBy, sortTimes } from './log/order';
import type { Test } from './query/query';

const RECORDS_PER_STEP = 1024;

export function inTimeOrder(log: Log): Uint32Array {
  return log.origins ? new Uint32Array(log.records.length).map((_, i) => i) : orderBy(sortTimes(log.records));
}

/** The records that pass, with `context` more to either side of each. Yields between batches. */
export function* select(records: Uint32Array, passes: Test, context: number): Generator<number, Uint32Array> {
  const selected = new Uint32Array(records.length);
  let [count, next, until] = [0, 0, -1];
  for (let i = 0; i < records.length; i++) {
    if (i % RECORDS_PER_STEP === 0) yield i / records.length;
    if (passes(records[i])) {
      next = Math.max(next, i - context);
      until = i + context;
    }
    for (; i <= until && next <= i; next++) selected[count++] = records[next];
  }
  return selected.slice(0, count);
}

/** Where a log holds several files or streams, each line of a view says whose it is. */
export function markerOf(log: Log): (record: number) => Bytes {
  const streams = new Set(
    Array.from({ length: log.processes.size - 1 }, (_, id) => log.processes.bytesOf(id + 1).replace(/^[^\t]*\t/, '')),
  );
  if (streams.size < 2 && log.parts.length < 2) return () => '';
  return (record) => `[${toBytes(log.streamOf(record) || log.partOf(record).label)}] `;
}

export function marked(text: Bytes, marker: Bytes): Bytes {
  return marker ? marker + text.replaceAll('\n', () => `\n${marker}`) : text;
}
