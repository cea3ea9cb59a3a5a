import { expect, test } from 'vitest';
import { ACTIONS } from '../../server/src/components/failures/actions';
import { PEERS } from '../../server/src/components/failures/peers';
import { failureOfSignature, REASONS, signatureOf } from '../../server/src/components/failures/read';

const read = (message) => failureOfSignature(signatureOf(message).signature);
const quoted = (message) => `"Unhandled Error" err=${JSON.stringify(`a: ${JSON.stringify(message)}`)}`;

// Each example is also one that no earlier row may take.
test.each(REASONS.map((reason) => [reason.id, reason]))(
  'the reason %s wins its example, however deeply quoted',
  (_, reason) => {
    expect(read(reason.example).reason).toBe(reason);
    if (!reason.example.startsWith('"')) expect(read(quoted(reason.example)).reason).toBe(reason);
    expect(reason.sign.test('"Starting controller" name="etcd-certificate-timeout" path="/var/lib/a"')).toBe(false);
  },
);

test('each action and peer wins its example', () => {
  expect(ACTIONS.map(({ example }) => read(example).action)).toEqual(ACTIONS);
  expect(PEERS.map(({ example }) => read(`${example}: connection refused`).peer)).toEqual(PEERS);
});

test("an object that a message dumps is not taken for the message's reason", () => {
  expect(read('Server rejected event &v1.Event{Message:"no space left on device"}: connection refused').reason.id).toBe(
    'refused',
  );
});

test.each([
  [
    'the innermost link wins',
    'failed to authorize: Get "https://auth.io/token": dial tcp 10.0.0.1:443: i/o timeout',
    'no-answer',
  ],
  ['outer words excuse nothing', 'pod "a" already exists: write /var/a: input/output error', 'disk-error'],
  ['an outer excuse hides no unknown error', 'container a1 not found: the wheel is loose', undefined],
  [
    'a vague end leaves the reason before it',
    'apiserver healthz never reported healthy: context deadline exceeded',
    'never-healthy',
  ],
  ['of two that end alike, the longer', 'mkdir /sys/fs/cgroup/memory/a: no space left on device', 'cgroup-limit'],
  [
    'the error counts, wherever its field stands',
    '"Failed" err="connection refused" last="CrashLoopBackOff"',
    'refused',
  ],
  [
    'the misfit of most nodes',
    '0/9 nodes are available: 1 Insufficient cpu, 8 node(s) had untolerated taint {node.kubernetes.io/unreachable: }.',
    'no-ready-node',
  ],
  ["a template's error is no bug", 'executing "": error calling index: reflect: slice index out of range', undefined],
])('%s', (_, message, id) => {
  expect(read(message).reason?.id).toBe(id);
});

test('the peer is the one that was dialled, not one that a command line names', () => {
  const message =
    'kubeadm join --cri-socket /run/cri-dockerd.sock: Get "https://cp:8443/api/v1/namespaces/a": i/o timeout';
  expect(read(message).peer.name).toBe('the apiserver');
  expect(read('Get "http://prometheus:9090/api/v1/series": connection refused').peer).toBeUndefined();
});
