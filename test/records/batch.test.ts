import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { kernel, load } from '../../server/src/records/bindings/kernel';
import { SCRATCH } from '../../server/src/records/kernel/memory';
import { Scanner } from '../../server/src/records/scanner';
import { checkRemembering } from '../fuzz/remembering';
import { line, log } from '../support/logs';
import { partOf, recording, sample } from '../support/read';

const event = (received, reached) =>
  JSON.stringify({
    kind: 'Event',
    auditID: received,
    stage: 'ResponseComplete',
    requestURI: '/api/v1/pods',
    verb: 'list',
    requestReceivedTimestamp: received,
    stageTimestamp: reached,
  });

test.each([
  ['traces', sample('apiserver')],
  ['access lines', recording('v1.29-mixed-v3')],
  ['audit events', sample('audit')],
  ['messages with CRLF', log(...Array.from({ length: 50 }, (_, n) => line(n, 'a'))).replaceAll('\n', '\r\n')],
])('nearly all %s are taken in batches', (_, text) => {
  const alone = vi.spyOn(Scanner.prototype, 'complete');
  const { records } = partOf(text).index;
  expect(alone.mock.calls.length).toBeLessThan(records.length / 5);
  alone.mockRestore();
});

test.each([
  ['2024-02-28T23:59:59.5Z', '2024-03-01T00:00:00Z', 86_400_500],
  ['2100-02-28T23:59:59Z', '2100-03-01T00:00:00Z', 1000],
  ['2025-12-31T23:59:59.750000Z', '2026-01-01T00:00:00.000000Z', 250],
  ['2026-03-29T01:59:59+01:00', '2026-03-29T03:00:01+02:00', 2000],
])('an event from %s to %s took %d ms', (received, reached, ms) => {
  const { requests } = partOf(`${event(received, reached)}\n`.repeat(3));
  expect([...requests.ms.subarray(0, 3)]).toEqual([ms, ms, ms].map(Math.fround));
});

test('a batch ends before each kind of line that needs more than a row', () => {
  const plain = [line(1, 'a'), line(2, 'b'), line(3, 'c')];
  for (const odd of [
    `${line(4, '').trimEnd()}\nTrace[7]: "Get" (02-Jan-2026 10:00:00.000) (total time: 900ms):`,
    `${line(4, '"Failed" err=<')}\n\t${line(5, 'quoted')}\n >`,
    `${line(4, 'a')} ${line(5, 'b')}`,
    line(4, '\x1b[31mred\x1b[0m'),
    line(4, 'GET /api/v1/pods: (1.2s) 200 [kubectl 10.0.0.1:5]'),
    line(4, 'Trace[7]: "Get" (02-Jan-2026 10:00:00.000) (total time: 900ms):'),
    event('2026-01-02T10:00:00Z', '1969-01-02T10:00:01Z'),
    'panic: no',
  ])
    checkRemembering(log(...plain, odd, ...plain));
});

const awkward = fc.string({ unit: fc.constantFrom(...'"\\{}[],: a'), maxLength: 40 });

test('a JSON value ends where it does, whatever its strings hold and wherever they lie', () => {
  const values = fc.array(fc.oneof(awkward, fc.dictionary(awkward, fc.array(awkward, { maxLength: 2 }))));
  fc.assert(
    fc.property(values, (value) => {
      const json = JSON.stringify(value);
      expect(kernel.endOfValue(SCRATCH, load(`${json},"b":[]}`)) - SCRATCH).toBe(json.length);
      expect(kernel.endOfValue(SCRATCH, load(json) - 1) - SCRATCH).toBe(json.length - 1);
    }),
    { numRuns: 500 },
  );
});

describe('an audit event of which only a part is listed', () => {
  const usual = (n) => ({
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    level: 'Request',
    auditID: `id-${n}`,
    stage: 'ResponseComplete',
    requestURI: '/api/v1/pods',
    verb: 'list',
    user: { uid: '"username":"nobody"', username: `user-${n}` },
    impersonatedUser: { username: 'other' },
    sourceIPs: ['10.0.0.1'],
    userAgent: 'kubectl',
    objectRef: { resource: 'pods', namespace: `space-${n}` },
    responseStatus: { metadata: {}, details: { code: 1 }, code: 500 + n },
    requestObject: { stageTimestamp: '2020-01-01T00:00:00Z', note: '}\\' },
    requestReceivedTimestamp: '2026-01-02T10:00:00.000000Z',
    stageTimestamp: `2026-01-02T10:00:0${n}.000000Z`,
    annotations: { reason: '"{"' },
  });
  const eventsOf = (write) => log(...[1, 2, 3, 4].map((n) => write(usual(n))));

  test.each([
    ['as the apiserver writes it', JSON.stringify],
    ['with a member that is not known', ({ annotations, ...rest }) => JSON.stringify({ ...rest, new: 1, annotations })],
    ['in another order', ({ user, ...rest }) => JSON.stringify({ ...rest, user })],
    ['with a space before a value', (event) => JSON.stringify(event).replace('"code":5', '"code": 5')],
    ['with a space before a key', (event) => JSON.stringify(event).replace(',"namespace"', ', "namespace"')],
    ['with a space behind a key', (event) => JSON.stringify(event).replace('"code":5', '"code" :5')],
  ])('has all its columns %s', (_, write) => {
    const { requests, requestNames } = partOf(eventsOf(write));
    const rows = [0, 1, 2, 3].map((row) => [
      requests.status[row],
      requests.ms[row],
      ...[requests.user, requests.namespace].map((names) => requestNames.textOf(names[row])),
    ]);
    expect(rows).toEqual([1, 2, 3, 4].map((n) => [500 + n, n * 1000, `user-${n}`, `space-${n}`]));
  });

  test('is read as it is alone, wherever it was cut or joined to the next', () => {
    const whole = JSON.stringify(usual(1));
    for (let length = 20; length <= whole.length; length += 7)
      for (const rest of ['', whole]) checkRemembering(log(whole, whole, whole.slice(0, length) + rest, whole, whole));
  });
});
