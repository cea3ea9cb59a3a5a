import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isKubernetesLog as isSniffed } from '../../client/src/sniff';
import { isKubernetesLog } from '../../server/src/disk/recognition';
import { line } from '../support/logs';
import { recording, sample } from '../support/read';

test('every form that the server reads is recognised', () => {
  const textOf = (name) => readFileSync(`test/samples/forms/${name}`, name.includes('utf16') ? 'utf16le' : 'utf8');
  expect(
    readdirSync('test/samples/forms').filter((name) => name.endsWith('.log') && !isKubernetesLog(textOf(name))),
  ).toEqual([]);
  expect([sample('audit'), recording('v1.29-mixed-json')].map(isKubernetesLog)).toEqual([true, true]);
});

test.each([
  '{"level":"info","ts":"2026-01-02T10:00:00.000Z","caller":"etcdmain/etcd.go:73","msg":"Running"}',
  '2020-01-02 10:00:00.000000 I | etcdmain: etcd Version: 3.3.10',
  '2026-01-02T10:00:00Z\tINFO\tsetup\tstarting manager',
  'NAME     READY   STATUS    RESTARTS   AGE\ncart-0   1/1     Running   0          5m',
  'NAME   READY   UP-TO-DATE   AGE\ncart   0/3     0            42m',
  '[init] Using Kubernetes version: v1.30.8',
  '😄  minikube v1.36.0 on Ubuntu 24.04',
  '[  812.100000] Out of memory: Killed process 7 (kube-apiserver) total-vm:1kB',
  'Jan 02 10:00:00 n1 containerd[7]: time="2026-01-02T10:00:00Z" level=info msg="up"',
])('%s is recognised', async (text) => {
  expect(await isSniffed(text)).toBe(true);
});

test.each([
  ['nginx', '10.0.0.1 - - [02/Jan/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 612'],
  ['zap from any program', '{"level":"info","ts":"2026-01-02T10:00:00.000Z","caller":"shop/main.go:73","msg":"Up"}'],
  ["nginx's errors", '2026/01/02 10:00:00 [error] 7#7: *1 connect() failed (111: Connection refused)'],
  ["Apache's errors", '[Fri Jan 02 10:00:00 2026] [error] [client 10.0.0.1] File does not exist: /var/www/kube'],
  ["a laptop's dmesg", '[    0.100000] usb 1-1: new high-speed USB device number 2'],
  ['a list in notes', '* Milk\n* Done! Bread\n! Eggs\n[init] starting up'],
  ['glog from C++', 'I0102 10:00:00.000000 12345 main.cc:10] started'],
  ['notes that quote one line', `${'We met and talked. '.repeat(50)}\n${line(0, 'a')}`],
])('%s is left alone', (_, text) => {
  expect(isKubernetesLog(text)).toBe(false);
});
