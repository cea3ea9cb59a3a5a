import { AnalysisResult } from '../../server/src/service/result';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { completionsOf, whyNoMatch } from '../../server/src/analysis/query/advice';
import { parseQuery } from '../../server/src/analysis/query/query';
import { DIMENSIONS, statisticsOf } from '../../server/src/analysis/requests/statistics';
import { queryOf } from '../../server/src/service/operations/stats';
import { event } from '../support/events';
import { access, error, line, log } from '../support/logs';
import { analysisOf, drain, recording, sample } from '../support/read';

const statistics = (content, by) => drain(statisticsOf(analysisOf(content), { by }));
const counts = ({ groups }) => groups.map(({ key, count }) => [...Object.values(key), count]);
const matching = (analysis, query) =>
  [...Array(analysis.incident.records.length).keys()].filter(
    new AnalysisResult(analysis, []).testOf(parseQuery(query)),
  );
const stall = analysisOf({ 'apiserver.log': sample('apiserver'), 'audit.log': sample('audit') });

test('percentiles are the nearest rank', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 9000 }), { minLength: 1, maxLength: 200 }), (times) => {
      const [group] = statistics(log(...times.map((ms, i) => event(10 + i, 'get', 'shop/pods/cart', { ms }))), [
        'verb',
      ]).groups;
      const sorted = times.toSorted((a, b) => a - b);
      const ranks = [0.5, 0.99, 1].map((share) => sorted[Math.ceil(share * times.length) - 1]);
      expect([group.count, group.p50Ms, group.p99Ms, group.maxMs]).toEqual([times.length, ...ranks]);
    }),
    { numRuns: 30 },
  );
});

test('a request counts once through its stages and its access line, and a watch has no latency', () => {
  const result = statistics(
    {
      'audit.log': log(
        event(1, 'get', 'shop/pods/cart', { id: 'a', stage: 'RequestReceived' }),
        event(2, 'get', 'shop/pods/cart', { id: 'a' }),
        event(3, 'watch', 'shop/pods', { id: 'b', stage: 'RequestReceived' }),
        event(4, 'watch', 'shop/pods', { id: 'b', stage: 'ResponseStarted' }),
      ),
      'apiserver.log': log(access(2, '5ms', { id: 'a', extra: ' apf_pl="batch"' }), access(5, '5ms', { id: 'c' })),
    },
    ['user', 'verb', 'priority'],
  );
  expect(counts(result)).toEqual([
    ['ops', 'get', 'batch', 1],
    ['ops', 'watch', null, 1],
    [null, 'get', null, 1],
  ]);
  expect(result.groups.map(({ maxMs }) => maxMs)).toEqual([5, null, 5]);
});

test('a request that fails authentication ends with its first event', () => {
  const refused = event(1, 'list', 'shop/pods', { ms: 7, code: 401, stage: 'ResponseStarted' });
  expect(statistics(log(refused), ['status']).groups[0]).toMatchObject({ count: 1, maxMs: 7 });
});

test('requests that a client sends with one id all count', () => {
  const events = Array.from({ length: 40 }, (_, i) => event(i / 10, 'get', 'shop/pods/cart', { id: 'same' }));
  expect(counts(statistics(log(...events), ['verb']))).toEqual([['get', 40]]);
});

test('traces alone give no percentiles', () => {
  const { basis, groups } = statistics(sample('apiserver'), ['cause']);
  expect([basis, groups[0].key, groups[0].p99Ms, groups[0].maxMs]).toEqual([
    'traces',
    { cause: 'etcd' },
    null,
    expect.closeTo(13_815, 0),
  ]);
});

test.each([
  ['an audit log', stall],
  ['access lines', analysisOf(recording('v1.29-mixed-v3').slice(0, 300_000))],
  ['traces', analysisOf(sample('apiserver'))],
])("in %s, a group's query selects exactly its requests", (_, analysis) => {
  for (const dimension of DIMENSIONS) {
    const result = drain(statisticsOf(analysis, { by: [dimension] }));
    for (const group of [...result.groups.slice(0, 2), ...result.groups.slice(-1)])
      expect([queryOf(result, group), matching(analysis, queryOf(result, group)).length]).toEqual([
        queryOf(result, group),
        group.count,
      ]);
  }
});

test("a Trace has its audit event's user, and a finding its records", () => {
  expect(matching(stall, 'is:trace user:operator').length).toBeGreaterThan(0);
  expect(matching(stall, 'is:trace user:oper')).toEqual([]);
  expect(matching(stall, 'finding:1 is:request')).toHaveLength(31);
  expect(matching(stall, 'webhook:scanner is:request')).toHaveLength(3);
  expect(matching(stall, 'objectRef.resource:leases stage=ResponseComplete')).toEqual(
    matching(stall, 'is:audit resource:leases -stage:Started'),
  );
});

test('messages are found by their objects, reasons and keys', () => {
  const analysis = analysisOf(
    log(
      line(0, '"Bound" pod="shop/cart" node="n1"'),
      error(1, '"Failed" err="dial tcp 10.0.0.1:1: connect: connection refused" podUID="u1"'),
      line(2, '"Says pod=\\"shop/cart\\" in its text"'),
    ),
  );
  const queries = ['namespace:shop', 'name:n1', 'pod:cart', 'reason:refused', 'podUID:u1'];
  expect(queries.map((query) => matching(analysis, query))).toEqual([[0], [0], [0], [1], [1]]);
  // A record without a reason matches no pattern.
  expect(matching(analysis, 'reason:/^[^x]/')).toEqual([1]);
});

test('keys and values are completed from the log', () => {
  expect(completionsOf(stall, 'is:slow use')).toEqual(expect.arrayContaining(['is:slow user:', 'is:slow userAgent:']));
  expect(completionsOf(stall, '-user:admin,oper')).toEqual(['-user:admin,operator']);
  expect(completionsOf(stall, 'webhook:scan')).toEqual(['webhook:scanner.shop.example.com']);
});

test('an empty result says which term is to blame', () => {
  const why = (query, analysis = stall) => drain(whyNoMatch(analysis, () => [], query));
  expect(why('is:slow user:oper')).toMatch(/^None has user:oper\. The log has user:operator/);
  expect(why('etcd or webhook')).toMatch(/write OR/);
  expect(why('cause:etcd cause:webhook')).toMatch(/put OR between/);
  expect(why('user:x', analysisOf(sample('apiserver')))).toMatch(/Only an audit log/);
});
