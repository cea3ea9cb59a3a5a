// A log as a list of its records, written as clean klog.
import { clip } from '../base/words';
import type { Incident } from '../incident/incident';
import { labelOf } from '../incident/indexed-source';
import { orderBy, sortTimes } from '../incident/order';
import { type Bytes, toBytes } from '../input/source';
import type { Test } from './query/query';

const RECORDS_PER_STEP = 1024;

export function inTimeOrder(incident: Incident): Uint32Array {
  return incident.origins
    ? new Uint32Array(incident.records.length).map((_, i) => i)
    : orderBy(sortTimes(incident.records));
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
export function markerOf(incident: Incident, sources = incident.sources): (record: number) => Bytes {
  const markers = new Map(
    sources.map((source) => {
      const { processes } = source.index;
      const streams = Array.from({ length: processes.size }, (_, id) => processes.textOf(id).replace(/^[^\t]*\t/, ''));
      const hasStreams = new Set(streams.slice(1)).size > 1;
      const names = streams.map((stream) =>
        clip(`${sources.length > 1 ? labelOf(source, sources) : ''} ${hasStreams ? stream : ''}`, 100),
      );
      return [source, names.map((name) => name && `[${toBytes(name)}] `)];
    }),
  );
  return (record) =>
    markers.get(incident.sourceOf(record))?.[
      incident.sourceOf(record).index.records.process[incident.localOf(record)]
    ] ?? '';
}

export function marked(text: Bytes, marker: Bytes): Bytes {
  return marker ? marker + text.replaceAll('\n', () => `\n${marker}`) : text;
}
