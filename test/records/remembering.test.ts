import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { BUILT_IN } from '../../server/src/knowledge/knowledge';
import { Unwrapper } from '../../server/src/records/lines/unwrapper';
import { Kind } from '../../server/src/records/records';
import { checkRemembering, damagedStretches, FORMS, RECORDINGS } from '../fuzz/remembering';
import { etcd } from '../support/faults';
import { access, error, line, log, trace } from '../support/logs';
import { partOf, recording, recordsOf, sample } from '../support/read';

const linesOf = (text) => text.trimEnd().split('\n');
const spyOnSearch = () => vi.spyOn(Unwrapper.prototype as never, 'unfamiliarLine');

afterEach(() => vi.restoreAllMocks());

test.each(RECORDINGS)('remembering changes nothing in any form of %s', (name) => {
  for (const form of Object.values(FORMS)) checkRemembering(form(linesOf(recording(name))));
});

test('remembering changes nothing in audit logs and JSON logging', () => {
  for (const text of [sample('audit'), recording('v1.29-mixed-json')])
    for (const form of [FORMS.plain, FORMS.cri, FORMS.docker]) checkRemembering(form(linesOf(text)));
});

test('remembering changes nothing in damaged text', () => {
  fc.assert(
    fc.property(damagedStretches, (text) => checkRemembering(text)),
    { numRuns: 400 },
  );
});

test('remembering changes nothing past the number of meanings that are kept', () => {
  checkRemembering(
    log(...Array.from({ length: 36_000 }, (_, i) => trace(i / 20, 600, { agent: `client-${i % 34_000}` }))),
  );
});

test("a message's variables may be its time, its audit-id or part of its meaning", () => {
  const lines = Array.from({ length: 40 }, (_, i) => {
    const [member, took] = [`8e9e05c52164694${i % 3}`, `${100 + 7 * i}.5ms`];
    const stamp = `2026-01-02T10:00:${10 + i}.123456Z`;
    return [
      JSON.stringify({
        level: 'warn',
        ts: stamp,
        msg: 'apply request took too long',
        took,
        'expected-duration': '100.5ms',
      }),
      JSON.stringify({
        level: 'warn',
        ts: stamp,
        msg: 'prober detected unhealthy status',
        'remote-peer-id': member,
        rtt: took,
        error: 'connection refused',
      }),
      error(
        10 + i,
        `timeout or abort while handling: method=GET URI="/api/v1/pods/a-${1e7 + i}" audit-ID="${1e7 + i}-1111-4222-8333-0000000278dc"`,
      ),
    ];
  });
  const text = log(...lines.flat());
  checkRemembering(text);
  const { failures, index } = partOf(text);
  expect(new Set(failures.ms.subarray(0, failures.length)).size).toBeGreaterThanOrEqual(40);
  expect(new Set(index.records.auditHash).size).toBe(41);
});

test("etcd's slow requests are read once for all keys and sizes, and each keeps its time", () => {
  const lines = Array.from({ length: 200 }, (_, i) =>
    etcd(i, 'warn', 'apply request took too long', {
      took: `${100 + i}.5ms`,
      request: `key:"/registry/pods/shop/${(1e6 + 7919 * i).toString(36)}" range_end:"/registry/pods/${(2e6 + 7919 * i).toString(36)}" revision:${i} `,
      response: `range_response_count:${i} size:${7 * i}`,
    }),
  );
  checkRemembering(log(...lines));
  const readings = vi.spyOn(BUILT_IN.failures, 'signatureOf');
  const { failures } = partOf(log(...lines).replaceAll('"response"', '"answer"'));
  expect(new Set(failures.ms.subarray(0, failures.length)).size).toBe(200);
  expect(readings.mock.calls.length).toBeLessThan(20);
});

test("a client's port is a variable, unless it is the address that failed", () => {
  const lines = (message) => log(...Array.from({ length: 200 }, (_, i) => error(i, message(40_000 + 7 * i))));
  checkRemembering(lines((port) => `Failed: dial tcp 10.0.0.1:${port}: connect: connection refused`));
  const readings = vi.spyOn(BUILT_IN.messages, 'indexOf');
  partOf(lines((port) => `http: TLS handshake error from 10.0.0.9:${port}: EOF`));
  expect(readings.mock.calls.length).toBeLessThan(20);
});

test.each(['plain', 'crlf', 'cri', 'docker', 'journal'])(
  'few lines of a %s log are searched for their wrapper',
  (form) => {
    const search = spyOnSearch();
    const { length } = partOf(FORMS[form](linesOf(sample('apiserver') + recording('v1.29-mixed-v3')))).index.records;
    expect(search.mock.calls.length / length).toBeLessThan(0.2);
  },
);

test("a runtime's stamps may lose their trailing zeros, and a client may be on IPv6", () => {
  const search = spyOnSearch();
  const lines = Array.from({ length: 50 }, (_, i) => access(i, '1ms').replace(/srcIP="[^"]*"/, 'srcIP="[::1]:4711"'));
  const text = log(...lines.map((own, i) => `2026-12-25T16:24:21.${'123456789'.slice(i % 9)}Z stderr F ${own}`));
  expect(recordsOf(partOf(text))).toEqual(lines);
  expect(search).toHaveBeenCalledTimes(1);
  checkRemembering(text);
});

test('an access line keeps its own status when a damaged line follows it', () => {
  const damaged = access(2, '1ms', { status: 404 }).replace(/^I\d+ /, 'I01 ');
  const { index } = partOf(log(access(0, '1ms'), access(1, '1ms'), damaged, line(3, 'end')));
  expect([...index.records.status.subarray(0, index.records.length)]).toEqual([200, 200, 0]);
});

test('a message that only begins like an access line is none', () => {
  const { index } = partOf(log(line(0, '"HEAP" size=12'), access(1, '1ms'), line(2, 'end')));
  expect([...index.records.kind.subarray(0, 3)]).toEqual([Kind.Message, Kind.Access, Kind.Message]);
});

test('prefixes that differ only in what looks like a port are of different streams', () => {
  const lines = [0, 1, 2, 0, 1, 2].map((n, at) => `ci:4000${n}-run | ${line(at, 'at work')}`);
  const { records } = partOf(log(...lines));
  expect([...records.stream.subarray(0, records.length)]).toEqual([0, 1, 2, 0, 1, 2]);
});
