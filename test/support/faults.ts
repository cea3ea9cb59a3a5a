// Small logs in the shapes that people report, each with what its verdict must say.
import { access, audit, error, line } from './logs';

export const again = (make, count = 6, gap = 5, start = 0) =>
  Array.from({ length: count }, (_, i) => make(start + i * gap, i));
export const errors = (message, site = 'x.go:1') => again((at) => error(at, message, site));
export const kubelet = (message) => errors(message, 'kubelet.go:1');
const podError = (pod, chain) => kubelet(`"Error syncing pod, skipping" err=${JSON.stringify(chain)} pod="${pod}"`);
const stamp = (at) => new Date(Date.UTC(2026, 0, 2, 10) + at * 1000).toISOString();
export const etcd = (at, level, msg, fields = {}) =>
  JSON.stringify({ level, ts: stamp(at), caller: 'etcdserver/server.go:1', msg, ...fields });
export const journal = (at, program, text) => `Jan 02 ${stamp(at).slice(11, 19)} n1 ${program}: ${text}`;
const dies = (chain) => [error(0, `"command failed" err=${JSON.stringify(chain)}`, 'run.go:74')];
export const API = 'Get "https://10.0.0.1:6443/api/v1/pods?limit=500"';
export const request = (at, fields) => JSON.stringify({ ...JSON.parse(audit(at, 5)), ...fields });

/** No rule knows a next step, and none is made up. */
const NO_CHECK = false;

export const FAULTS = {
  'a network plugin that cannot reach the apiserver': [
    podError('a/b', `failed to destroy network for sandbox "1": ${API}: i/o timeout`),
    /pod a\/b cannot be taken off the network/,
  ],
  'a proxy that refuses': [errors(`Failed: ${API}: Forbidden`), /apiserver.*: Forbidden”.*HTTP proxy/],
  'a pod that the node refuses, logged as info': [
    again((at) => line(at, '"Pod admission denied" pod="a/b" message="cannot allocate unhealthy devices a.io/gpu"')),
    /a\/b cannot be admitted.*cannot allocate unhealthy devices a.io\/gpu”/,
  ],
  "a program's output behind a colon": [
    errors('Reload failed:\nexit status 1\nthe line is there twice'),
    /“Reload failed: … the line is there twice”/,
    NO_CHECK,
  ],
  'a runtime that hangs, logged as info': [
    again((at) => line(at, 'skipping pod synchronization - [PLEG is not healthy: pleg was last seen active 4m ago]')),
    /runtime does not answer the kubelet/,
  ],
  'an etcd that is stopped again and again': [
    [0, 100, 200].flatMap((at) => [
      etcd(at, 'info', 'starting an etcd server'),
      etcd(at + 80, 'info', 'received signal; shutting down'),
    ]),
    /etcd.* was told to shut down 3 times.*within 1 min 20 s|etcd.* was told to shut down 3 times.*within 80 s/,
  ],
  "minikube's last line alone": [
    ['X Exiting due to GUEST_START: wait: apiserver process never appeared'],
    /^minikube start failed: the apiserver never came up: “.*GUEST_START.*apiserver process never appeared”/,
  ],
  'a controller whose kind is not served': [
    [
      ...errors('"No source" err="no matches for kind \\"Widget\\" in version \\"a.io/v1\\""'),
      error(28, '"command failed" err="failed to wait for widget caches to sync"', 'run.go:74'),
    ],
    /could not find the kind Widget.*no matches for kind.*; then the process exited/,
  ],
  'a kernel without conntrack': [
    dies('open /proc/sys/net/netfilter/nf_conntrack_max: no such file or directory'),
    /nf_conntrack_max: no such file or directory”.*kernel module/,
  ],
  'a DNS server whose upstream is away': [
    again((_, i) => `[ERROR] plugin/errors: 2 a${i}.example. A: read udp 10.1.0.2:400${i}->10.0.0.9:53: i/o timeout`),
    /cannot reach its upstream DNS server at 10.0.0.9:53/,
  ],
  'a DNS loop': [
    ['[FATAL] plugin/loop: Loop (127.0.0.1:1 -> :53) detected for zone "."'],
    /Loop .* detected.*back to itself/,
  ],
  'two Calico nodes with one address': [
    [
      "2026-01-02 10:00:01.000 [WARNING][9] startup.go 10: Calico node 'n1' is already using the IPv4 address 10.0.0.1.",
    ],
    /address on node n1 too: “.*already using the IPv4 address 10.0.0.1/,
  ],
  'refusals that only the audit log has, beside an access line': [
    [access(0, '1ms', { status: 403 }), ...again((at) => request(at, { responseStatus: { code: 403 } }), 9, 5, 1)],
    /9 requests of ops were forbidden/,
  ],
  'two faults that have nothing to do with each other': [
    [
      ...kubelet(`Failed: ${API}: no route to host`),
      ...kubelet('"Failed" err="write /var/a: no space left on device"'),
    ].sort(),
    /^a disk is full: “.*no space left on device”.*\nkubelet cannot reach the apiserver/s,
  ],
  'a failure that is logged as info': [
    again((at) => line(at, `Could not update the status: ${API}: no route to host`)),
    /cannot reach the apiserver/,
  ],
  'an agent whose server is not ready': [
    again((at) => `time="${stamp(at)}" level=info msg="Waiting to retrieve kube-proxy configuration; status 500"`),
    /waits for its server/,
  ],
  'an agent with the name of another node': [
    again(
      (at) => `time="${stamp(at)}" level=info msg="Waiting to retrieve agent configuration; Node password rejected"`,
    ),
    /rejects a node's password: “.*Node password rejected”/,
  ],
  'an apiserver that the kernel killed': [
    [
      journal(0, 'kernel', 'Out of memory: Killed process 12 (kube-apiserver) total-vm:1kB'),
      ...again((at) => journal(at, 'kubelet[7]', error(at, `Failed: ${API}: connection refused`)), 6, 5, 1),
    ],
    /^kube-apiserver was OOM-killed as node n1 ran out of memory: “.*Killed process 12.*”; then kubelet cannot reach the apiserver/,
  ],
  'a proxy that is down': [
    errors(`Failed: ${API}: proxyconnect tcp: dial tcp 10.9.9.9:3128: connect: connection refused`),
    /cannot reach its HTTP proxy at 10.9.9.9:3128/,
  ],
  'a network plugin whose token is refused': [
    kubelet(
      '"Failed to create sandbox for pod" err="plugin failed: connection is unauthorized: Unauthorized" pod="a/b"',
    ),
    /cannot get a sandbox: “.*connection is unauthorized: Unauthorized”/,
  ],
  'a node that only an Event tells of': [
    [line(0, '"Event occurred" object="n2" type="Normal" message="Node n2 status is now: NodeNotReady"')],
    /^node n2 is NotReady/,
  ],

  'a reason whose last link is only a value': [
    dies('starting: opening the store: no such shard: 7 (hint: none)'),
    /“starting: opening the store: no such shard: 7 \(hint: none\)”/,
    NO_CHECK,
  ],
  'a list whose reason was cut off': [
    errors('Failed to list *v1.Service: Get http://10.0.0.1:8080/api', 'reflector.go:1'),
    /cannot list Service/,
    NO_CHECK,
  ],
  'a read from a peer that times out': [
    errors('Lost: read tcp 10.0.0.1:1->10.0.0.2:9200: connection timed out'),
    /cannot reach 10.0.0.2:9200/,
  ],

  'a unit that cannot be executed': [
    again((at) => journal(at, 'systemd[1]', 'kubelet.service: Main process exited, code=exited, status=203/EXEC')),
    /service kubelet is failing/,
  ],
  'an argument that is no flag': [
    [journal(0, 'kubelet[7]', line(0, 'unknown command: /etc/a.conf', 'F'))],
    /kubelet exited.*unknown command/,
    NO_CHECK,
  ],
  'a missing configuration': [
    dies('failed to load kubelet config file, error: open /var/lib/kubelet/config.yaml: no such file or directory'),
    /config.yaml: no such file or directory”/,
  ],
  'an expired bootstrap certificate': [
    [
      error(
        0,
        'part of the existing bootstrap client certificate in /etc/kubelet.conf is expired: 2025-01-01',
        'bootstrap.go:2',
      ),
      ...dies(
        'failed to run Kubelet: unable to load bootstrap kubeconfig: stat /etc/bootstrap.conf: no such file or directory',
      ),
    ],
    /certificate has expired/,
  ],
  'an old runtime': [
    dies(
      'validate service connection: rpc error: code = Unimplemented desc = unknown service runtime.v1.RuntimeService',
    ),
    /unknown service runtime.v1.RuntimeService”.*too old for this CRI/,
  ],
  'a removed flag': [
    ['Error: unknown flag: --network-plugin', 'Usage:', '  --timeout   when timed out, permission denied'],
    /failed to start: “Error: unknown flag: --network-plugin”/,
  ],
  'a bug': [
    [line(0, 'up'), 'panic: runtime error: index out of range [1]', '', 'goroutine 1 [running]:'],
    /crashed: “panic: runtime error: index out of range \[1\]”.*bug/,
  ],
  'only a node that is not found': [
    kubelet('node "n1" not found'),
    /^kubelet finds no Node of its name: “node "n1" not found”/,
  ],
  'a runtime that hangs': [
    kubelet('"Skipping pod synchronization" err="PLEG is not healthy: pleg was last seen active 3m5s ago"'),
    /runtime does not answer/,
  ],
  'a full disk': [kubelet('"Failed to write" err="write /var/lib/kubelet/a: no space left on device"'), /disk is full/],
  'too few inotify watches': [
    kubelet('"Failed to watch" err="inotify_add_watch /sys/fs: no space left on device"'),
    /inotify/,
  ],
  'disk pressure': [
    again((at) =>
      line(
        at,
        '"Eviction manager: attempting to reclaim" resourceName="ephemeral-storage"',
        'I',
        'eviction_manager.go:1',
      ),
    ),
    /short of disk/,
  ],
  'a controller in a crash loop': [
    podError(
      'kube-system/kube-controller-manager-cp1',
      'failed to "StartContainer" for "a" with CrashLoopBackOff: "back-off 5m0s restarting failed container=a"',
    ),
    /kube-controller-manager-cp1 is in CrashLoopBackOff/,
  ],
  'a private image': [
    podError(
      'shop/cart',
      'failed to "StartContainer" with ErrImagePull: "failed to pull and unpack image \\"r.io/cart:1\\": pull access denied"',
    ),
    /shop\/cart cannot pull the image r.io\/cart:1: “.*pull access denied/,
  ],
  'no addresses for pods': [
    podError(
      'shop/cart',
      'failed to "CreatePodSandbox": plugin type="bridge" failed (add): no IP addresses available in range set',
    ),
    /cannot get a sandbox: “.*no IP addresses available in range set”/,
  ],
  'a volume without its ConfigMap': [
    kubelet(
      'Operation for "v" failed. Error: MountVolume.SetUp failed for volume "v" pod "cart" : configmap "conf" not found',
    ),
    /mount a volume: “.*configmap "conf" not found”/,
  ],
  'a name that does not resolve': [
    errors(`failed to list *v1.Pod: ${API}: dial tcp: lookup api.example on 10.0.0.2:53: no such host`),
    /cannot reach the apiserver.*lookup api.example on 10.0.0.2:53: no such host”/,
  ],
  'a certificate for another address': [
    errors(`failed to list *v1.Pod: ${API}: x509: certificate is valid for 10.0.0.2, not 10.0.0.1`),
    /cannot connect to the apiserver.*valid for 10.0.0.2, not 10.0.0.1”.*does not cover/,
  ],
  'a clock that is behind': [
    errors(
      `${API}: x509: certificate has expired or is not yet valid: current time 2020-01-01T00:00:00Z is before 2026-01-01`,
    ),
    /is before 2026-01-01”.*clock/,
  ],
  'a webhook that blocks pods': [
    errors(
      'sync "shop/cart" failed with Internal error occurred: failed calling webhook "a.io": Post "https://a.b.svc:443/x": no endpoints available for service "a"',
    ),
    /webhook a.io: “.*no endpoints available for service "a"”/,
  ],
  'a quota': [
    errors('sync "shop/cart" failed with pods "cart-" is forbidden: exceeded quota: small'),
    /cannot create pods: “.*exceeded quota: small”/,
  ],
  'a kubelet that the apiserver cannot reach': [
    errors(
      'apiserver received an error that is not an metav1.Status: &url.Error{Op:"Get"}: Get "https://10.0.0.5:10250/logs": dial tcp 10.0.0.5:10250: connect: no route to host',
    ),
    /a kubelet at 10.0.0.5:10250.*no route/,
  ],
  'a missing CRD': [
    [
      `${stamp(0)}\tERROR\tsetup\tunable to create controller\t{"error": "no matches for kind \\"Widget\\" in version \\"a.io/v1\\""}`,
    ],
    /no matches for kind "Widget".*a CRD is missing/,
  ],
  'a member that was set up before': [
    [etcd(0, 'fatal', 'discovery failed', { error: 'member a1 has already been bootstrapped' })],
    /list of members/,
  ],
  'a damaged write-ahead log': [[etcd(0, 'fatal', 'discovery failed', { error: 'walpb: crc mismatch' })], /corrupt/],
  'a data directory that may not be opened': [
    [
      etcd(0, 'fatal', 'failed to start etcd', {
        error: 'cannot access data directory: open /data/.touch: permission denied',
      }),
    ],
    /^etcd exited.*open \/data\/.touch: permission denied”/,
  ],
  'clocks that differ': [
    again((at) => etcd(at, 'warn', 'prober found high clock drift', { 'clock-drift': '4s' })),
    /clocks/,
  ],
  'a process that the kernel killed': [
    [journal(0, 'kernel', 'Out of memory: Killed process 7 (kube-apiserver) total-vm:9kB')],
    /^kube-apiserver was OOM-killed/,
  ],
  'a node that stopped reporting': [
    [line(0, '"Node is unresponsive. Adding it to the Taint queue" node="n1"', 'I', 'node_lifecycle_controller.go:1')],
    /^node n1 is NotReady/,
  ],
  'a pod that fits nowhere': [
    again((at) =>
      line(
        at,
        '"Unable to schedule pod; no fit; waiting" pod="shop/cart" err="0/3 nodes are available: 3 Insufficient memory."',
        'I',
        'schedule_one.go:1',
      ),
    ),
    /cannot be scheduled: “.*3 Insufficient memory.”/,
  ],
  'requests that are cut off': [
    errors('apiserver was unable to write a JSON response: http: Handler timeout'),
    /timed out or lost their clients/,
  ],
  'an error that nobody knows': [
    errors('"Failed to frob" err="rpc error: code = Unknown desc = a: b: the frobnicator is \\"upside down\\"" id="7"'),
    /“Failed to frob … .*a: b: the frobnicator is "upside down"”/,
    NO_CHECK,
  ],
  'a controller manager that cannot start': [
    [
      line(0, '"Starting" version="v1.31.1"'),
      error(9, `"Error starting controllers" err=${JSON.stringify(`${API}: connect: connection refused`)}`),
    ],
    /failed to start.*could not reach the apiserver/,
  ],
  'a slow authenticator': [
    again((at) => access(at, '4s', { extra: ' fl_authentication="3.9s" apf_execution_time="2ms"' }), 3, 1),
    /^authentication was slow/,
  ],
  'a budget that blocks a drain': [
    again((at) => access(at, '2ms', { status: 429, uri: '/api/v1/namespaces/shop/pods/cart/eviction' })),
    /PodDisruptionBudget/,
  ],
  'a client that is refused': [again((at) => audit(at, 1, { code: 403 })), /6 requests of ops were forbidden/],
  'two clients that fight': [
    again((at, i) => request(at, { verb: 'patch', userAgent: i % 2 ? 'a/1' : 'b/1' }), 80, 0.2),
    /a and b fight over pods shop\/cart/,
  ],
};
