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

const replicas = (count) => ({ kind: 'Deployment', metadata: { name: 'cart' }, spec: { replicas: count } });
const CREATED = event(1, 'create', 'shop/deployments/cart', { responseObject: replicas(3) });
const ofPart = (subresource) => ({
  objectRef: { resource: 'deployments', namespace: 'shop', name: 'cart', subresource },
});
/** Who is said to have made each change. */
function credits(...events) {
  let who;
  return history(log(...events), 'deploy/cart').flatMap((row) => {
    if (row.includes(' | ')) [who] = row.replace(' (kubectl)', '').split(' | ');
    return / → |added/.test(row) ? `${who}: ${row}` : [];
  });
}

test('a change is not credited to a dry run, and not missed after one', () => {
  const dryRun = {
    user: 'tester',
    requestURI: '/apis/apps/v1/namespaces/shop/deployments/cart?dryRun=All',
    responseObject: replicas(9),
  };
  const rows = credits(
    CREATED,
    event(2, 'update', 'shop/deployments/cart', dryRun),
    event(3, 'update', 'shop/deployments/cart', { responseObject: replicas(9) }),
  );
  expect(rows).toContain('ops: spec.replicas: 3 → 9');
});

test('a change through scale is credited to the scaler, and not to the next writer', () => {
  const scaled = event(2, 'update', 'shop/deployments/cart/scale', {
    user: 'hpa',
    ...ofPart('scale'),
    responseObject: { kind: 'Scale', spec: { replicas: 5 } },
  });
  expect(
    credits(CREATED, scaled, event(3, 'update', 'shop/deployments/cart', { responseObject: replicas(5) })),
  ).toEqual(['hpa: spec.replicas: 3 → 5']);
});

test('a JSON Patch is applied, and its writer is who it acted as and who acted', () => {
  const patch = {
    impersonatedUser: { username: 'deployer' },
    requestObject: [{ op: 'replace', path: '/spec/replicas', value: 0 }],
  };
  expect(credits(CREATED, event(2, 'patch', 'shop/deployments/cart', patch))).toEqual([
    'ops as deployer: spec.replicas: 3 → 0',
  ]);
});

test('an ephemeral container is credited to who added it', () => {
  const debugged = {
    ...pod('a:1'),
    spec: { ...pod('a:1').spec, ephemeralContainers: [{ name: 'shell', image: 'busybox' }] },
  };
  const objectRef = { resource: 'pods', namespace: 'shop', name: 'cart', subresource: 'ephemeralcontainers' };
  const rows = history(
    log(
      event(1, 'create', 'shop/pods/cart', { responseObject: pod('a:1') }),
      event(2, 'patch', 'shop/pods/cart/ephemeralcontainers', { user: 'ann', objectRef, responseObject: debugged }),
      event(3, 'update', 'shop/pods/cart', { responseObject: debugged }),
    ),
    'pods/cart',
  );
  expect(rows.join('\n')).toMatch(/ann .*\n.*ephemeralContainers.*\n(.*ephemeralContainers.*\n)*ops [^]*$/);
  expect(rows.slice(rows.findLastIndex((row) => row.startsWith('ops '))).join()).not.toMatch(/ephemeral/);
});

test('two API groups with one plural are two objects', () => {
  const of = (at, apiGroup, user) =>
    event(at, 'update', 'shop/gateways/web', {
      user,
      requestURI: `/apis/${apiGroup}/v1/namespaces/shop/gateways/web`,
      objectRef: { resource: 'gateways', namespace: 'shop', name: 'web', apiGroup },
    });
  const text = log(of(1, 'a.example', 'ann'), of(2, 'b.example', 'bob'));
  expect(() => history(text, 'gateways/web')).toThrow(/a\.example.*b\.example/);
  expect(history(text, 'gateways.b.example/web').join()).toMatch(/^bob(?!.*ann)/);
});

test('a name that is encoded in its URL is found', () => {
  const objectRef = { resource: 'roles', namespace: 'shop', name: 'system:reader' };
  expect(
    history(log(event(1, 'delete', 'shop/roles/system%3Areader', { objectRef })), 'roles/system:reader')[0],
  ).toMatch(/delete: 200/);
});

test('writes that change different things are not folded', () => {
  const writes = [5, 0, 8, 3].map((count, i) =>
    event(2 + i, 'update', 'shop/deployments/cart', { responseObject: replicas(count) }),
  );
  expect(credits(CREATED, ...writes).map((row) => row.split(': ')[2])).toEqual(['3 → 5', '5 → 0', '0 → 8', '8 → 3']);
});
