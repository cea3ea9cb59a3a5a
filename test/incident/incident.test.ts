import { expect, test } from 'vitest';
import { PATH_LAYOUTS, SECTION_LAYOUTS } from '../../server/src/incident/layouts';
import { access, audit, bringUp, error, line, log } from '../support/logs';
import { report } from '../support/read';

const processes = (files) => report(files).runs.map(({ component, node }) => `${component} ${node}`);

test.each([PATH_LAYOUTS, SECTION_LAYOUTS].map((rows) => [rows]))('each layout wins its own example', (rows) => {
  expect(rows.map(({ example }) => rows.find(({ pattern }) => pattern.test(example))?.name)).toEqual(
    rows.map(({ name }) => name),
  );
});

test('the logs of two nodes are two processes, and no restart', () => {
  const files = { 'cp1/apiserver.log': log(bringUp(0)), 'cp2/apiserver.log': log(bringUp(60)) };
  expect(processes(files)).toEqual(['kube-apiserver cp1', 'kube-apiserver cp2']);
  expect(report(files).findings.map(({ code }) => code)).not.toContain('process-restarted');
});

test('a rotated file joins its process', () => {
  expect(processes({ 'apiserver.log': log(line(90, 'b')), 'apiserver.log.1': log(bringUp(0)) })).toEqual([
    'kube-apiserver null',
  ]);
});

test('a path names the process before its content does', () => {
  const path = 'out/kind-worker/pods/shop_cart-0_3fa9c1d2/app/0.log';
  expect(report({ [path]: log(line(0, 'a')) }).runs).toMatchObject([
    { component: 'app', node: 'kind-worker', pod: 'cart-0' },
  ]);
});

test('sections are processes', () => {
  const text = log('==> kube-scheduler [6d9c89c82e47] <==', line(0, 'a'), '', '==> kubelet <==', line(1, 'b'));
  expect(processes(text)).toEqual(['kube-scheduler null', 'kubelet null']);
});

test("a kubelet is not judged by the apiserver's rules", () => {
  const text = log(
    line(0, '"Kubelet version" kubeletVersion="v1.33.0"'),
    error(50, 'watch chan error: no leader', 'kubelet.go:1'),
  );
  expect(JSON.stringify(report(text).findings)).not.toMatch(/etcd|traces-off/);
});

test('a change of daylight saving time keeps the calls joined', () => {
  const later = 5 * 3600;
  const { stalls } = report({
    'apiserver.log': log(access(10, '2s', { id: 'a' }), access(later, '2s', { id: 'b' })),
    'audit.log': log(audit(10, 2000, { id: 'a', hoursBehind: 1 }), audit(later, 2000, { id: 'b', hoursBehind: 2 })),
  });
  expect(stalls.map(({ calls }) => calls)).toEqual([1, 1]);
});
