import { expect, test, vi } from 'vitest';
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
