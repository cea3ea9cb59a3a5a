// What people paste from a terminal must lead with its own reason, and blame nobody else.
import { expect, test } from 'vitest';
import { line, log } from '../support/logs';
import { report } from '../support/read';

const event = (age, reason, message, object = 'pod/cart-0') => `${age}   Warning   ${reason}   ${object}   ${message}`;
const K3S = 'INFO[0000] Starting k3s v1.31.4+k3s1 (a1b2c3d4)';
const ofKubeadm = (message) => line(1, message, 'I', 'token.go:78').replace('      1', '   2210');

test.each([
  [
    'an old Event that no success followed',
    [event('25m', 'FailedCreate', 'Error creating: pods "a" is forbidden: exceeded quota: small', 'replicaset/cart')],
    /^unclear: replicaset cart could not create pods/,
  ],
  [
    'a back-off long after its reason',
    [
      event('42m', 'Failed', 'Failed to pull image "a:1": manifest unknown'),
      event('99s', 'Failed', 'Error: ImagePullBackOff'),
    ],
    /^failing: pod cart-0 cannot pull the image a:1: .*manifest unknown/,
  ],
  [
    'a pod that the kubelet rejected once',
    [line(1, 'at work'), event('73s', 'UnexpectedAdmissionError', 'Allocate failed due to odd')],
    /^failing: pod cart-0 cannot be admitted/,
  ],
  [
    "a mount's output",
    [
      event('9s', 'FailedMount', 'MountVolume.SetUp failed: exit status 32'),
      'Output: mount.nfs: access denied by server',
    ],
    /access denied by server/,
  ],
  ['k3s in a terminal', [K3S, 'FATA[0003] the wheel is loose'], /^failing: k3s failed to start: “the wheel is loose”/],
  [
    "crictl's failure below k3s's log",
    [K3S, '$ sudo k3s crictl ps', 'FATA[0010] failed to connect'],
    /^failing: crictl (?!.*k3s)/,
  ],
  [
    "systemd's bare line below a panic",
    ['panic: the wheel is loose', 'kubelet.service: Main process exited, code=exited, status=2/INVALIDARGUMENT'],
    /^failing: the process crashed: “panic: the wheel is loose”/,
  ],
  [
    "an old kubeadm's failed check, above an empty prompt",
    [
      '[preflight] Some fatal errors occurred:',
      '\tswap is on',
      '[preflight] If you know what you are doing, you can skip them',
      '[root@n1 ~]#',
    ],
    /^failing: kubeadm failed: “.*swap is on”$/,
  ],
  [
    'kubeadm at --v=5, whose last words name only the phase',
    [
      '[preflight] Running pre-flight checks',
      ofKubeadm('[discovery] Failed to request cluster info: open /a: permission denied'),
      '[preflight] Retrying',
      'error execution phase preflight',
    ],
    /^failing: kubeadm failed: “.*permission denied”/,
  ],
  [
    'an old access line, whose user agent has brackets of its own',
    [line(1, 'GET /api/v1/pods: (1ms) 429 [[kube-proxy/v1.11.0 (linux/amd64)] 10.0.0.2:1]', 'I', 'wrap.go:42')],
    /^failing: kube-proxy had/,
  ],
])('%s', (_, lines, expected) => {
  const { status, verdict } = report(log(...lines));
  expect(`${status}: ${verdict}`).toMatch(expected);
});

test('a controller manager that cannot reach its lease is not standing by', () => {
  const stateAfter = (...lines) =>
    report({
      'kube-controller-manager.log': log(
        line(0, '"Starting" version="v1.29.4"'),
        line(1, 'attempting to acquire leader lease kube-system/kube-controller-manager...'),
        ...lines,
      ),
    }).state[0].text;
  const refused = 'error retrieving resource lock a/b: dial tcp 10.0.0.1:6443: connect: connection refused';
  expect([stateAfter(), stateAfter(line(2, refused, 'E'))]).toEqual([
    'kube-controller-manager is standing by',
    'kube-controller-manager is starting',
  ]);
});
