// What Elasticsearch gives of the lines that Filebeat shipped.
import { expect, test } from 'vitest';
import { line } from '../support/logs';
import { report } from '../support/read';

const hit = (message, pod = 'cart-0') => ({
  message,
  kubernetes: { container: { name: 'cart' }, pod: { ip: '10.0.0.1', name: pod } },
});
const FORMS = [
  ['a response', (hits) => JSON.stringify({ hits: { hits: hits.map((_source) => ({ _source })) } }, null, 2)],
  ['JSON lines', (hits) => hits.map((one) => `${JSON.stringify(one)}\n`).join('')],
] as const;

test.each(FORMS)('the pods of %s are told apart', (_, write) => {
  const hits = [1, 2, 3, 4, 5, 6].map((second) => hit(line(second, 'at work'), `cart-${second % 2}`));
  expect(report(write(hits)).runs.map(({ stream }) => stream)).toEqual(['cart-1 cart', 'cart-0 cart']);
});

test.each(FORMS)('%s is newest first, whatever the order within a millisecond', (_, write) => {
  const within = (second) => [1, 2, 3].map((micro) => hit(line(second, 'at work').replace('000 ', `00${micro} `)));
  expect(report(write([90, 60, 30, 0].flatMap(within)))).toMatchObject({
    start: '--01-02T10:00:00.000',
    end: '--01-02T10:01:30.000',
  });
});
