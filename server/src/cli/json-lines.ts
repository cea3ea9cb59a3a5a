import { json } from './output';

const BATCH = 200;

/** One call of a serializer for many rows costs far less than one for each. */
export function* batchesOf<T>(items: Iterable<T>): Generator<T[]> {
  let batch: T[] = [];
  for (const item of items) {
    if (batch.push(item) < BATCH) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

/** The inside of an array with one object on each line. They must all begin with one key, which none has deeper inside. */
export function* jsonLines(objects: Iterable<object>): Generator<string> {
  let separator = '\n';
  for (const batch of batchesOf(objects)) {
    // A string cannot hold this, since its quotes would be escaped.
    const start = `{"${Object.keys(batch[0])[0]}":`;
    yield separator + json(batch).slice(1, -1).replaceAll(`},${start}`, `},\n${start}`);
    separator = ',\n';
  }
}
