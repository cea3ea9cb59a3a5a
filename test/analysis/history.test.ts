import { expect, test } from 'vitest';
import { objectNameOf, objectOfRecord } from '../../server/src/analysis/history/history';
import { historyText } from '../../server/src/print/history';
import { history as historyOn } from '../../server/src/service/operations/history';
import { event } from '../support/events';
import { line, log } from '../support/logs';
import { analysisOf, drain, resultOf } from '../support/read';

function history(content, typed, namespace?) {
  const text = historyText(drain(historyOn(resultOf(content), typed, namespace)));
  return text
    .split('\n')
    .slice(2)
    .filter((row) => row && !row.includes(' with: filter '))
    .map((row) =>
      row
        .replace(/^\S+ +\S+:\d+/, '')
        .trim()
        .replace(/ {2,}/g, ' | '),
    );
}

const pod = (image, labels = {}) => ({
  kind: 'Pod',
  metadata: { name: 'cart', labels, resourceVersion: image },
  spec: { containers: [{ name: 'app', image }] },
});

test("a pod's life, with what the components said of it", () => {
  const files = {
    'audit.log': log(
      event(1, 'create', 'shop/pods/cart', { code: 201, responseObject: pod('a:1', { tier: 'web' }) }),
      event(2, 'create', 'shop/pods/cart/binding', {
        code: 201,
        user: 'scheduler',
        requestObject: { target: { name: 'n1' } },
      }),
      event(4, 'get', 'shop/pods/cart'),
      event(5, 'update', 'shop/pods/cart-2'),
      event(6, 'update', 'test/pods/cart'),
      event(7, 'update', 'shop/pods/cart', {
        responseObject: { ...pod('a:2'), spec: { ...pod('a:2').spec, nodeName: 'n1' } },
      }),
      event(8, 'delete', 'shop/pods/cart', { code: 403, user: 'intern' }),
      event(9, 'delete', 'shop/pods/cart', { user: 'admin' }),
      event(10, 'deletecollection', 'shop/pods'),
    ),
    'kubelet.log': log(
      line(3, '"SyncLoop ADD" pods=["shop/cart"]'),
      line(3, '"SyncLoop ADD" pods=["shop/cart-2"]'),
      line(3, '"Updated" service="shop/cart"'),
    ),
  };
  expect(history(files, 'po/cart', 'shop')).toEqual([
    'ops (kubectl) | create: 201',
    'scheduler (kubectl) | create binding: 201',
    'spec.nodeName: n1',
    'kubelet | "SyncLoop ADD" pods=["shop/cart"]',
    'ops (kubectl) | update: 200',
    'metadata.labels.tier removed, was web',
    'spec.containers[app].image: a:1 → a:2',
    'intern (kubectl) | delete: 403 forbidden',
    'admin (kubectl) | delete: 200',
    'Not shown: 1 read.',
  ]);
});

test('renewals are one row, and what interrupts them keeps its place', () => {
  const renewals = (start) => [0, 1, 2, 3, 4].map((i) => event(start + i, 'update', 'shop/leases/a'));
  const rows = history(
    log(...renewals(1), event(8, 'update', 'shop/leases/a', { code: 504 }), ...renewals(10)),
    'lease/a',
  );
  expect(rows.slice(0, 3).map((row) => row.split(' | ')[1])).toEqual([
    'update: 200, 5 times until 10:00:05.000',
    'update: 504 timed out',
    'update: 200, 5 times until 10:00:14.000',
  ]);
});

test("a Secret's data is never shown, wherever it stands", () => {
  const secret = (value) => ({ data: { key: value }, metadata: { annotations: { copy: value } } });
  const files = {
    'audit.log': log(
      event(1, 'create', 'shop/secrets/db', { requestObject: secret('hunter1') }),
      event(2, 'update', 'shop/secrets/db', { requestObject: secret('hunter2') }),
      event(3, 'patch', 'shop/secrets/db', { requestObject: [{ op: 'replace', path: '/data/key', value: 'hunter3' }] }),
    ),
    'b.log': log(line(4, 'secret shop/db is {"data":{"key":"hunter4"}}')),
  };
  const rows = history(files, 'secret/db');
  expect(rows.filter((row) => row === 'data.key changed')).toHaveLength(2);
  expect(rows.join()).toMatch(/secret shop\/db is …/);
  expect(rows.join()).not.toMatch(/hunter/);
});

test('a dry run changes nothing, and a sweep may have deleted it', () => {
  const rows = history(
    log(
      event(1, 'delete', 'shop/pods/cart', { requestURI: '/api/v1/namespaces/shop/pods/cart?dryRun=All' }),
      event(2, 'deletecollection', 'shop/pods'),
    ),
    'pods/cart',
  );
  expect(rows.map((row) => row.split(' | ')[1])).toEqual([
    'delete (dry run): 200',
    'deletecollection (may include it): 200',
  ]);
});

test('a record gives its object', () => {
  const analysis = analysisOf({
    'a.log': log(event(1, 'create', 'shop/pods/cart')),
    'b.log': log(line(2, '"Scaled" deployment="shop/web"'), line(3, 'nothing')),
  });
  expect([0, 1, 2].map((record) => objectOfRecord(analysis, record))).toEqual([
    { resource: 'pods', name: 'cart', namespace: 'shop' },
    { resource: 'deployments', name: 'web', namespace: 'shop' },
    undefined,
  ]);
});

test.each([
  ['deploy', 'deployments'],
  ['Ingress', 'ingresses'],
  ['networkpolicy', 'networkpolicies'],
  ['gateway', 'gateways'],
  ['endpoints', 'endpoints'],
  ['jobs.batch', 'jobs'],
])('%s is %s', (typed, plural) => {
  expect(objectNameOf(`${typed}/a`).resource).toBe(plural);
});
