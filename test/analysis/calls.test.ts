import { expect, test } from 'vitest';
import { access, audit, error, line, log, trace } from '../support/logs';
import { recording, report, sample, sentences } from '../support/read';

const stallsOf = (text) => report(text).stalls.map(({ cause, calls, webhook }) => [webhook ?? cause, calls]);
const LEASE = '/apis/coordination.k8s.io/v1/namespaces/shop/leases/leader';

test('a call reads as a sentence', () => {
  expect(sentences(trace(5, 1200))).toEqual(['Get pods shop/cart for kubectl took 1.2 s, waiting for etcd.']);
});

test('a timeout with all its lines is one call', () => {
  const text = log(
    error(5, 'apiserver was unable to write a JSON response: http: Handler timeout'),
    error(5.001, 'apiserver received an error that is not an metav1.Status: context deadline exceeded'),
    trace(5.002, 1000, { id: 'a', steps: [] }),
    error(5.003, 'post-timeout activity - time-elapsed: 1ms, GET "/api/v1/namespaces/shop/pods/cart" result: <nil>'),
    access(5.004, '1s', { id: 'a', status: 504 }),
  );
  expect(sentences(text)).toEqual([
    'Get pods shop/cart for kubectl timed out after 1 s, and the log does not show why (status 504: context deadline exceeded).',
  ]);
});

test('an id that a client sends twice is two calls', () => {
  expect(
    sentences(
      log(
        trace(5, 600, { id: 'a' }),
        access(5, '600ms', { id: 'a' }),
        trace(5.1, 600, { id: 'a' }),
        access(5.1, '600ms', { id: 'a' }),
      ),
    ),
  ).toHaveLength(2);
});

test('calls within a second of each other are one stall', () => {
  expect(stallsOf(log(trace(5, 600), trace(6.5, 600), trace(8.2, 600)))).toEqual([
    ['etcd', 2],
    ['etcd', 1],
  ]);
});

test('a call with no step is blamed on etcd only among calls that wait for it', () => {
  expect(stallsOf(trace(5, 900, { steps: [] }))).toEqual([['unknown', 1]]);
  expect(report(log(trace(5, 1000), trace(5, 900, { steps: [] }))).stalls).toMatchObject([
    { cause: 'etcd', calls: 2, inferred: 1 },
  ]);
});

test('a slow reader is not etcd, though the nested trace counts its time', () => {
  const steps = [
    '["List(recursive=true) etcd3" key:/pods 5000ms (10:00:05.000)]',
    ['Writing http response done', 4400],
  ];
  expect(stallsOf(trace(10, 5000, { verb: 'List', steps }))).toEqual([['response', 1]]);
});

test('a webhook inside an etcd span is to blame, unless the write after it took longer', () => {
  const blame = (webhookMs, webhookEnd) =>
    stallsOf(
      trace(10, 5000, {
        verb: 'Update',
        steps: [
          '["GuaranteedUpdate etcd3" key:/k 5000ms (10:00:05.000)',
          ` ---"About to Encode" ${webhookMs}ms (${webhookEnd})`,
          ` ---"Txn call completed" ${5000 - webhookMs}ms (10:00:10.000)]`,
          '["Call mutating webhook" configuration:c,webhook:w.example.com,UID:1 5000ms (10:00:05.000)',
          ` ---"Request completed" ${webhookMs}ms (${webhookEnd})]`,
        ],
      }),
    );
  expect(blame(4900, '10:00:09.900')).toEqual([['w.example.com', 1]]);
  expect(blame(600, '10:00:05.600')).toEqual([['etcd', 1]]);
});

test('watches and log streams are never slow', () => {
  expect(
    stallsOf(
      log(
        access(500, '5m0s', { uri: '/api/v1/pods?watch=true' }),
        trace(600, 90_000, { url: '/api/v1/namespaces/a/pods/b/log' }),
      ),
    ),
  ).toEqual([]);
});

test("time before the handler is the apiserver's queue", () => {
  expect(stallsOf(access(5, '2s', { extra: ' apf_execution_time="3ms"' }))).toEqual([['apiserver', 1]]);
});

test('an audit log alone gives slow calls, with a cause where it has annotations', () => {
  expect(
    stallsOf(
      log(audit(5, 499), audit(15, 800), audit(25, 800, { annotations: { 'apiserver.latency.k8s.io/etcd': '790ms' } })),
    ),
  ).toEqual([
    ['unknown', 1],
    ['etcd', 1],
  ]);
});

test('a Get and its Update are one renewal, measured against the deadline', () => {
  const text = log(trace(5, 3000, { url: LEASE }), trace(7.51, 2500, { verb: 'Update', url: LEASE }));
  expect(report(text).leases).toMatchObject([{ name: 'shop/leader', slowestRenewalMs: 5510, atRisk: true }]);
  expect(report(text, { renewDeadlineSeconds: 40 }).leases).toMatchObject([{ atRisk: false }]);
  expect(report(trace(9, 8000, { verb: 'Update', url: LEASE.replace('shop', 'kube-node-lease') })).leases).toEqual([]);
});

test('operators that are all called manager are told apart', () => {
  const of = (client, url) => trace(5, 600, { agent: 'manager/v0.0.0', client, url });
  const clients = sentences(
    log(of('10.0.0.1', LEASE), of('10.0.0.2', `${LEASE}2`), of('10.0.0.2', undefined), of('10.0.0.3', undefined)),
  ).map((text) => /for (.*) took/.exec(text)[1]);
  expect(clients).toEqual([
    'manager (shop/leader)',
    'manager (shop/leader2)',
    'manager (shop/leader2)',
    'manager (10.0.0.3)',
  ]);
});

test("the server's heartbeat is a call of its own", () => {
  const beat = line(
    5,
    'Trace[7]: "GuaranteedUpdate etcd3" audit-id:,key:/masterleases/10.0.0.1,type:*v1.Endpoints (02-Jan-2026 10:00:04.200) (total time: 800ms):',
  );
  expect(sentences(log(beat, trace(5, 900)))[0]).toBe("The apiserver's own heartbeat took 800 ms, waiting for etcd.");
});

test.each(['v1.18-mixed', 'v1.23-mixed'])('in %s the blocks of one request are one call', (name) => {
  const text = recording(name);
  const handlers = text.match(/\]: "(?:Get|List|Create|Update|Patch)" /g).length;
  expect(report(text).stalls.reduce((sum, stall) => sum + stall.calls, 0)).toBe(handlers);
  expect(stallsOf(text).filter(([cause]) => cause.includes('.'))).toEqual([
    ['labeler.shop.example.com', 3],
    ['scanner.shop.example.com', 3],
  ]);
});

test('the sample has the faults that were injected, in their order', () => {
  expect(stallsOf(sample('apiserver'))).toEqual([
    ['etcd', 2],
    ['etcd', 6],
    ['labeler.shop.example.com', 3],
    ['scanner.shop.example.com', 3],
    ['response', 1],
    ['etcd', 10],
    ['etcd', 13],
  ]);
});
