// The parts of a `minikube logs` file. The cluster's clock is that of logs.ts; the host's is seven hours ahead.
import { line, log } from './logs';

const host = (seconds, message, severity = 'I', site = 'out.go:177') =>
  line(seconds + 7 * 3600, message, severity, site).replace('       1 ', '    4242 ');
const date = (seconds) => new Date(Date.UTC(2026, 0, 2, 10) + seconds * 1000).toUTCString().replace('GMT', '+0000');

export const lastStart = (...ending) =>
  log(
    '==> Last Start <==',
    host(0, 'Setting OutFile to fd 1 ...'),
    host(1, 'docker info: {ID:a SystemTime:2026-01-02 10:00:01.1 +0000 UTC}', 'I', 'info.go:266'),
    host(2, 'Run: cat /etc/os-release', 'I', 'ssh_runner.go:195'),
    ...ending.map((own) => (typeof own === 'string' ? own : host(...own))),
    '',
  );
export const DONE = [30, '🏄  Done! kubectl is now configured to use "minikube" cluster'];

/** `pods` are `namespace/name` for one that runs, and `[namespace/name, age]` for one that does not. */
export function tables(takenAt, pods) {
  const running = pods.filter((pod) => typeof pod === 'string').map((pod) => pod.split('/')[1]);
  const row = ([pod, age]) => `  ${pod.replace('/', '     ')}     0 (0%)    0 (0%)    0 (0%)    0 (0%)    ${age}`;
  return log(
    '==> container status <==',
    ...running.map(
      (pod) => `0123456789abc   0123456789abc   9 minutes ago   Running   app   0   0123456789abc   ${pod}`,
    ),
    '',
    '==> describe nodes <==',
    'Name:               minikube',
    `  RenewTime:       ${date(takenAt)}`,
    `  Ready            True    ${date(takenAt - 5)}   ${date(20)}   KubeletReady   kubelet is posting ready status`,
    ...pods.map((pod) => row(typeof pod === 'string' ? [pod, '9m'] : pod)),
    '',
  );
}

export const kubelet = (...lines) => log('==> kubelet <==', ...lines, '');
