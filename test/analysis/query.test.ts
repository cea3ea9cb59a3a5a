import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseQuery } from '../../server/src/analysis/query/query';
import { checkAnyQuery, queries } from '../fuzz/properties';
import { access, error, line, log, trace } from '../support/logs';
import { analysisOf } from '../support/read';

const analysis = analysisOf(
  log(
    line(0, 'Skipping API batch/v1beta1', 'W', 'genericapiserver.go:1'),
    trace(10, 1000, { id: 'a', agent: 'kube-vip/v1', url: '/apis/coordination.k8s.io/v1/namespaces/x/leases/l' }),
    trace(20, 999, { id: 'b', steps: [] }),
    error(20, 'post-timeout activity - time-elapsed: 1ms, GET "/api/v1/namespaces/shop/pods/cart"', 'timeout.go:1'),
    access(30, '3ms', { status: 404 }),
    error(40, `Odd Thing ${'a'.repeat(5000)}!`, 'dispatcher.go:9'),
  ),
);

test.each([
  ['', [0, 1, 2, 3, 4, 5]],
  ['odd', [5]],
  ['"odd thing"', [5]],
  ['"write a response"', [1]],
  ['/Od+ T/', [5]],
  ['/(a+)+$/', []],
  ['/api/v1/namespaces', [2, 3, 4]],
  ['severity:error,warning', [0, 3, 5]],
  ['severity:error -odd', [3]],
  ['took>=1s', [1]],
  ['took>1s', []],
  ['took<1s', [2, 4]],
  ['cause:etcd', [1]],
  ['client:kube-vip', [1]],
  ['client:kubectl', [2, 3, 4]],
  ['resource:leases', [1]],
  ['object:"/api/v1/namespaces/shop/pods/cart"', [2, 3, 4]],
  ['source:dispatcher.go', [5]],
  ['audit-id:b', [2, 3]],
  ['status:4xx', [4]],
  ['after:10:00:20 before:10:00:40', [2, 3, 4]],
  ['after:01-02T10:00:35', [5]],
  ['-is:noise -is:trace', [3, 4, 5]],
  ['is:problem', [1, 2, 3, 5]],
  ['is:failed', [2, 3]],
  ['took >= 1s', [1]],
  ['took:>=1s', [1]],
  ['verb:PUT', []],
  ['cause=etcd', [1]],
  ['cause: etcd', [1]],
  ['status>=400', [4]],
  ['verb="GET"', [1, 2, 3, 4]],
  ['status=Running', []],
  ['odd OR cause:etcd', [1, 5]],
  ['NOT odd AND severity:error', [3]],
  ['dispatcher.go:', [5]],
  ['namespace:shop name:cart', [2, 3, 4]],
  ['name:car', []],
  ['name:/^car/', [2, 3, 4]],
  ['userAgent:kubectl', [4]],
  ['.colour:red', []],
])('%s', (query, records) => {
  expect([0, 1, 2, 3, 4, 5].filter(parseQuery(query)(analysis))).toEqual(records);
});

test.each([
  ['a colour:red', '"colour:red" at column 3: "colour" is no key'],
  ['took>=fast', '"took>=fast" at column 1: compare with a duration'],
  ['x "open', 'at column 3: the quote is not closed'],
  ['/(?=x)/', 'not RE2 syntax'],
  ['after:25:00', 'write a time as'],
  ['cause:', 'a value is missing'],
  ['a OR', 'must stand between terms'],
  ['(a OR b) c', 'leave the brackets out'],
  ['finding:first', "give the finding's number"],
])('%s is refused', (query, message) => {
  expect(() => parseQuery(query)(analysis)).toThrow(message);
});

test('any query runs or is refused', () => {
  fc.assert(fc.property(queries, checkAnyQuery), { numRuns: 500 });
});

test('the length of a stream is no latency', () => {
  const watch = analysisOf(access(30, '20s', { uri: '/api/v1/pods?watch=true' }).replace('"GET"', '"WATCH"'));
  expect(['took>=1s', 'took>=100ms'].map((query) => parseQuery(query)(watch)(0))).toEqual([false, false]);
});

test("HTTP's methods stand for the API's verbs", () => {
  const update = analysisOf(trace(10, 600, { verb: 'Update' }));
  expect(['verb:PUT', 'verb:POST'].map((query) => parseQuery(query)(update)(0))).toEqual([true, false]);
});
