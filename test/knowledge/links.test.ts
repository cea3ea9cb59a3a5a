// Each link of server/rules/links.yaml, with a small incident in which nothing else gives that effect that cause.
import { expect, test } from 'vitest';
import { TextSource } from '../../server/src/disk/sources';
import { IndexedSource } from '../../server/src/incident/indexed-source';
import { BUILT_IN } from '../../server/src/knowledge/knowledge';
import { access, bringUp, error, line, log, trace } from '../support/logs';
import { kubelet, lastStart, tables } from '../support/minikube';
import { described } from '../support/pastes';
import { analysisOfParts, reportFrom } from '../support/read';

const T = 400;
const stamp = (at) => new Date(Date.UTC(2026, 0, 2, 10) + at * 1000).toISOString();
const json = (at, msg, fields = {}, level = 'warn') =>
  JSON.stringify({ level, ts: stamp(at), caller: 'etcdserver/server.go:1', msg, ...fields });
const journal = (at, program, text) => `Jan 02 ${stamp(at).slice(11, 19)} n1 ${program}: ${text}`;
/** Every 5 s for most of a minute. */
const lasting = (make, start = T) => Array.from({ length: 10 }, (_, i) => make(start + i * 5));
const errors = (message, start = T, site = 'x.go:1') => lasting((at) => error(at, message, site), start);
const inOrder = (...records) => log(...records.flat().sort((a, b) => a.slice(1, 21).localeCompare(b.slice(1, 21))));
const apiserver = (...records) => ({ 'apiserver.log': log(bringUp()) + inOrder(...records) });
const etcd = (...records) => ({ 'etcd.log': log(json(0, 'starting an etcd server', {}, 'info'), ...records.flat()) });
const dies = (at, why) => error(at, `"command failed" err=${JSON.stringify(why)}`, 'run.go:74');
const podErrors = (pod, chain, start = T) =>
  errors(`"Error syncing pod, skipping" err=${JSON.stringify(chain)} pod="${pod}"`, start, 'pod_workers.go:1');
const unit = (name, start) =>
  lasting((at) => journal(at, 'systemd[1]', `${name}.service: Failed with result 'exit-code'.`), start);
const minikube = (why, ...before) => lastStart(...before, [T + 50, `X Exiting due to GUEST_START: ${why}`, 'W']);

const API = 'Get "https://10.0.0.1:6443/api/v1/pods"';
const NO_API = errors(`Failed: ${API}: connection refused`, T + 1);
const SILENT_API = errors(`Failed: ${API}: i/o timeout`, T + 1);
const NO_ETCD = errors('Failed: dial tcp 10.0.0.2:2379: connect: connection refused', T + 1);
const NO_RUNTIME = errors('Failed: dial unix /run/containerd/containerd.sock: connection refused', T + 1);
const STALL = [9000, 8000].map((ms) => trace(T + 20, ms, { verb: 'Update' }));
const FAILED = [20, 21, 22].map((at) => access(T + at, '2ms', { status: 500 }));
const ELECTIONS = lasting((at) => json(at + 1, 'a1b2c3d4e5f60718 is starting a new election at term 4', {}, 'info'));
const SLOW_DISK = lasting((at) => json(at, 'slow fdatasync', { took: '6s' }));
const SLOW_ETCD = lasting((at) => json(at, 'apply request took too long', { took: '6s' }));
const FULL_ETCD = errors('Failed: etcdserver: mvcc: database space exceeded');
const LOST_LEASE = line(
  T + 25,
  'failed to renew lease kube-system/kube-scheduler: timed out waiting for the condition',
);
const NOT_READY = line(T, '"Event occurred" object="n1" type="Normal" message="Node n1 status is now: NodeNotReady"');
const CRASH_LOOP = 'failed to "StartContainer" for "a" with CrashLoopBackOff: "back-off 5m0s restarting failed"';
const HUNG_WEBHOOK = lasting((at) =>
  line(
    at,
    'Failed calling webhook, failing closed w.io: failed calling webhook "w.io": Post "https://w.a.svc:443/x?timeout=5s": context deadline exceeded',
    'W',
  ),
);
const inWebhook = (at) =>
  trace(at, 5000, {
    verb: 'Create',
    steps: [
      `["Call validating webhook" configuration:w,webhook:w.io,resource:/v1, Resource=pods 5000ms (${stamp(at - 5).slice(11, 23)})]`,
    ],
  });
const largeList = (at) =>
  trace(at, 15_000, {
    verb: 'List',
    url: '/api/v1/secrets',
    agent: 'syncer/v1',
    steps: [`---"Writing http response done" count:200000 15000ms (${stamp(at).slice(11, 23)})`],
  });

const FAILING_DISK = log(
  journal(T, 'kernel', 'blk_update_request: I/O error, dev sda, sector 2048 op 0x1:(WRITE) flags 0x0'),
  journal(T + 1, 'kernel', 'EXT4-fs (sda1): Remounting filesystem read-only'),
  journal(T + 3000, 'kernel', 'eth0: renamed from veth1'),
);

const CASES = {
  'rejected-pod-gets-no-volumes': [
    {
      'kubelet.log': inOrder(
        error(T, '"Failed to admit pod" reason="UnexpectedAdmissionError" pod="shop/gpu"', 'predicate.go:1'),
        podErrors('shop/gpu', 'MountVolume.SetUp failed for volume "a" : object "shop"/"a" not registered'),
      ),
    },
    /admitted/,
    /mount/,
  ],
  'lists-load-the-server': [
    apiserver(
      [15, 18, 22].map((at) => largeList(T + at)),
      STALL,
    ),
    /large lists/,
    /held up/,
  ],
  'oom-kills-process': [
    log(
      journal(T, 'kernel', 'Out of memory: Killed process 12 (kube-scheduler) total-vm:1kB'),
      journal(T + 1, 'kube-scheduler[7]', 'panic: context deadline exceeded'),
    ),
    /OOM-killed/,
    /crashed/,
  ],
  'disk-errors-stop-filesystem': [FAILING_DISK, /I\/O errors/, /read-only/],
  'disk-fails-node': [
    {
      'kubelet.log': inOrder(
        errors('write /var/a: no space left on device'),
        errors('failed to garbage collect required amount of images', T + 1, 'y.go:1'),
      ),
    },
    /disk is full/,
    /disk.*full|short of disk/,
  ],
  'member-down': [
    {
      'a/etcd.log': log(json(0, 'starting an etcd server', {}, 'info'), json(T, 'failed', { error: 'odd' }, 'fatal')),
      'b/etcd.log': log(...ELECTIONS),
    },
    /exited|failed to start/,
    /no quorum/,
  ],
  'member-rejects-peers': [
    etcd(
      lasting((at) => [
        json(at, 'rejected connection', { 'remote-addr': '10.0.0.3:1', error: 'x509: certificate has expired' }),
        ELECTIONS[(at - T) / 5],
      ]).flat(),
    ),
    /TLS/,
    /no quorum/,
  ],
  'peers-lost': [
    etcd(
      lasting((at) => [
        json(at, 'prober detected unhealthy status', {
          'remote-peer-id': 'b2',
          error: 'dial tcp 10.0.0.3:2380: connection refused',
        }),
        ELECTIONS[(at - T) / 5],
      ]).flat(),
    ),
    /etcd peer/,
    /no quorum/,
  ],
  'no-quorum-no-leader': [
    { ...etcd(ELECTIONS), ...apiserver(errors('watch chan error: etcdserver: no leader', T + 2)) },
    /no quorum/,
    /no leader/,
  ],
  'slow-disk-stalls-etcd': [{ ...etcd(SLOW_DISK), ...apiserver(STALL) }, /disk/, /held up/],
  'no-leader-stalls-etcd': [{ ...etcd(ELECTIONS), ...apiserver(STALL) }, /no quorum/, /held up/],
  'etcd-rejects-client': [
    {
      ...etcd(
        lasting((at) =>
          json(at, 'rejected connection', { 'remote-addr': '10.0.0.1:1', error: 'x509: certificate has expired' }),
        ),
      ),
      ...apiserver(NO_ETCD),
    },
    /TLS/,
    /reach etcd/,
  ],
  'etcd-down': [
    { ...etcd(json(T, 'failed', { error: 'odd' }, 'fatal')), ...apiserver(NO_ETCD) },
    /^etcd (exited|failed)/,
    /reach etcd/,
  ],
  'no-quorum-no-clients': [{ ...etcd(ELECTIONS), ...apiserver(NO_ETCD) }, /no quorum/, /reach etcd/],
  'datastore-refuses': [apiserver(FULL_ETCD, STALL), /refuses writes/, /held up/],
  'storage-unreachable-stalls': [apiserver(NO_ETCD, STALL), /reach etcd/, /held up/],
  'stall-seen-by-etcd': [
    apiserver(
      [96_000, 95_000].map((ms) => trace(T + 96, ms, { verb: 'Update' })),
      ...[1, 51].map((at) => errors('Failed: etcdserver: request timed out', T + at)),
    ),
    /stalled/,
    /to etcd time/,
  ],
  'slow-etcd-stalls-calls': [
    { ...etcd(SLOW_ETCD), ...apiserver(errors('Failed: etcdserver: request timed out', T + 1)) },
    /slow to answer/,
    /to etcd time/,
  ],
  'webhook-holds-calls': [apiserver(HUNG_WEBHOOK, inWebhook(T + 10), inWebhook(T + 11)), /fail\w+ closed/, /held up/],
  'process-lacks-dependency': [
    log(
      ...errors('"No source" err="no matches for kind \\"Widget\\""'),
      dies(T + 47, 'failed to wait for widget caches to sync'),
    ),
    /kind Widget/,
    /exited/,
  ],
  'death-fails-its-unit': [
    log(journal(T, 'kubelet[7]', dies(T, 'the wheel is loose')), ...unit('kubelet', T)),
    /^kubelet exited/,
    /under systemd/,
  ],
  'probe-kills-container': [described(20, 160), /Liveness probe/, /CrashLoopBackOff/],
  'lease-loss-fails-unit': [
    log(
      journal(T + 25, 'k3s[7]', LOST_LEASE),
      journal(T + 25, 'k3s[7]', line(T + 25, 'leaderelection lost', 'F')),
      ...unit('k3s', T + 26),
    ),
    /lost its lease/,
    /under systemd/,
  ],
  'runtime-down': [
    {
      'containerd.log': log(journal(T, 'containerd[7]', 'panic: the wheel is loose')),
      'kubelet.log': log(...NO_RUNTIME),
    },
    /^containerd/,
    /reach the container runtime/,
  ],
  'apiserver-down': [
    { ...apiserver(dies(T, 'the wheel is loose')), 'kubelet.log': log(...NO_API) },
    /^kube-apiserver exited/,
    /reach the apiserver/,
  ],
  'apiserver-going-down': [
    apiserver(dies(T + 18, 'the wheel is loose'), bringUp(T + 19).split('\n')[0], FAILED),
    /exited/,
    /3 calls failed/,
  ],
  'in-stall': [{ ...apiserver(STALL), 'scheduler.log': log(LOST_LEASE) }, /stalled/, /lost its lease/],
  'error-fails-calls': [
    apiserver(
      errors('apiserver received an error that is not an metav1.Status: open /etc/a.key: permission denied'),
      FAILED,
    ),
    /a.key|logging an error/,
    /calls failed/,
  ],
  'unreadable-objects-fail-calls': [
    apiserver(errors('unable to transform key "/registry/secrets/a/b": no matching prefix found'), FAILED),
    /decrypted/,
    /3 calls failed/,
  ],
  'stall-fails-calls': [apiserver(HUNG_WEBHOOK, FAILED), /fail\w+ closed/, /3 calls failed/],
  'storage-fails-api': [
    { ...apiserver(FULL_ETCD), 'scheduler.log': log(LOST_LEASE) },
    /refuses writes/,
    /lost its lease/,
  ],
  'slow-disk-slows-api': [{ ...etcd(SLOW_DISK), 'kubelet.log': log(...SILENT_API) }, /disk/, /reach the apiserver/],
  'webhook-outlasts-clients': [
    { ...apiserver(HUNG_WEBHOOK), 'scheduler.log': log(LOST_LEASE) },
    /fail\w+ closed/,
    /lost its lease/,
  ],
  'static-pod-down': [
    { 'kubelet.log': inOrder(podErrors('kube-system/kube-apiserver-n1', CRASH_LOOP), NO_API) },
    /CrashLoopBackOff/,
    /reach the apiserver/,
  ],
  'apiserver-rejects-credentials': [
    {
      ...apiserver(errors('"Unable to authenticate the request" err="x509: certificate has expired"')),
      'kubelet.log': log(...errors('failed to list *v1.Node: Unauthorized', T + 1)),
    },
    /authenticate/,
    /list Node/,
  ],
  'process-lacks-apiserver': [
    { 'scheduler.log': inOrder(NO_API, LOST_LEASE) },
    /reach the apiserver/,
    /lost its lease/,
  ],
  'same-process-same-time': [
    { 'kubelet.log': log(...NO_RUNTIME, dies(T + 47, 'context deadline exceeded')) },
    /container runtime/,
    /exited/,
  ],
  'node-lacks-dependency': [
    {
      'kubelet.log': inOrder(
        errors('Network plugin returns error: cni plugin not initialized'),
        podErrors('a/b', 'failed to "CreatePodSandbox": context deadline exceeded', T + 1),
      ),
    },
    /no network plugin/,
    /sandbox/,
  ],
  'pods-wait-for-node': [
    log(
      NOT_READY,
      ...lasting((at) =>
        line(
          at + 1,
          '"Unable to schedule pod; no fit; waiting" pod="a/b" err="0/1 nodes are available: 1 node(s) had untolerated taint {node.kubernetes.io/not-ready: }."',
        ),
      ),
    ),
    /NotReady/,
    /scheduled/,
  ],
  'node-loss-evicts': [
    log(NOT_READY, line(T + 300, '"Event occurred" object="a/b" type="Normal" message="Marking for deletion Pod a/b"')),
    /NotReady/,
    /evicted/,
  ],
  'discovery-needs-api': [
    {
      ...apiserver(errors('v1beta1.metrics.k8s.io failed with: failing or missing response')),
      'controller-manager.log': log(
        ...errors('unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: odd', T + 1),
      ),
    },
    /cannot use the aggregated/,
    /cannot discover/,
  ],
  'command-needs-control-plane': [
    minikube('wait for apiserver proc: apiserver process never appeared') + kubelet(dies(T, 'the wheel is loose')),
    /^kubelet exited/,
    /start failed/,
  ],
  'command-needs-kubelet': [
    minikube('The kubelet is not healthy after 4m0s') + kubelet(dies(T, 'the wheel is loose')),
    /^kubelet exited/,
    /start failed/,
  ],
  'command-kept-trying': [
    minikube(
      'apiserver healthz never reported healthy',
      ...lasting((at) => [at, `stopped: https://10.0.0.1:8443/healthz: ${API}: connection refused`]),
    ),
    /reach the apiserver/,
    /start failed/,
  ],
  'command-needs-runtime': [
    minikube(
      'exit status 1',
      ...lasting((at) => [at, 'Failed: Cannot connect to the Docker daemon at unix:///var/run/docker.sock', 'W']),
    ),
    /reach the container runtime/,
    /start failed/,
  ],
  'oidc-needs-issuer': [
    apiserver(
      errors('oidc authenticator: initializing plugin: 404 Not Found'),
      errors('"Unable to authenticate the request" err="oidc: authenticator not initialized"', T + 1),
    ),
    /set up OIDC/,
    /authenticate requests/,
  ],
  'stuck-cpu-stalls-all': [
    {
      ...etcd(SLOW_ETCD),
      'kernel.log': log(...lasting((at) => journal(at, 'kernel', 'watchdog: BUG: soft lockup - CPU#1 stuck for 22s!'))),
    },
    /CPU .*stuck/,
    /slow to answer/,
  ],
  'overload-slows-all': [
    tables(T + 50, ['kube-system/dns']) +
      log('==> kernel <==', ' 10:07:30 up 1:00,  0 users,  load average: 40.00, 38.00, 30.00', '') +
      log('==> etcd [0123456789ab] <==', ...SLOW_ETCD),
    /overloaded/,
    /slow to answer/,
  ],
};

function causeIn(content, effect, links) {
  const files = typeof content === 'string' ? { 'a.log': content } : content;
  const sources = Object.entries(files).map(([name, text]) => {
    const source = new IndexedSource(name, new TextSource(text), undefined, { ...BUILT_IN, links });
    while (source.step());
    return source;
  });
  const { findings } = reportFrom(analysisOfParts(sources));
  const caused = findings.find(({ headline, causedBy }) => causedBy !== null && effect.test(headline));
  return caused
    ? findings[caused.causedBy - 1].headline
    : `none, among: ${findings.map(({ headline }) => headline).join('; ')}`;
}

test.each(BUILT_IN.links.map(({ id }) => id))('%s', (id) => {
  const [content, cause, effect] = CASES[id];
  const others = BUILT_IN.links.filter((link) => link.id !== id);
  const isCause = (headline) => !headline.startsWith('none') && cause.test(headline);
  expect(causeIn(content, effect, BUILT_IN.links)).toSatisfy(isCause);
  expect(causeIn(content, effect, others)).not.toSatisfy(isCause);
});
