// A log as a list of its records, written as clean klog.
import { type Bytes, toBytes } from '../input/source';
import type { Log } from './log/log';
import { orderBy, sortTimes } from './log/order';
import { labelOf } from './log/part';
import type { Test } from './query/query';
import { clip } from './words';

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

/** Where these parts hold several files or streams, each line of a view says whose it is. */
export function markerOf(log: Log, parts = log.parts): (record: number) => Bytes {
  const markers = new Map(
    parts.map((part) => {
      const { processes } = part.index;
      const streams = Array.from({ length: processes.size }, (_, id) => processes.textOf(id).replace(/^[^\t]*\t/, ''));
      const hasStreams = new Set(streams.slice(1)).size > 1;
      const names = streams.map((stream) =>
        clip(`${parts.length > 1 ? labelOf(part, parts) : ''} ${hasStreams ? stream : ''}`, 100),
      );
      return [part, names.map((name) => name && `[${toBytes(name)}] `)];
    }),
  );
  return (record) =>
    markers.get(log.partOf(record))?.[log.partOf(record).index.records.process[log.localOf(record)]] ?? '';
}

export function marked(text: Bytes, marker: Bytes): Bytes {
  return marker ? marker + text.replaceAll('\n', () => `\n${marker}`) : text;
}
