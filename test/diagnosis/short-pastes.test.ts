// A few lines from a terminal or a journal, of which the one that says why has no header.
import { describe, expect, test } from 'vitest';
import { findColumns } from '../../server/src/input/columns';
import { ANCHORS } from '../../server/src/records/formats';
import { etcd } from '../support/faults';
import { error, line, log } from '../support/logs';
import { report } from '../support/read';

const at = (second, writer, text) => `Jan 02 10:00:${String(second).padStart(2, '0')} cp1 ${writer}: ${text}`;
const exit = (second, unit) => [
  at(second, 'systemd[1]', `${unit}.service: Main process exited, code=exited, status=1/FAILURE`),
  at(second, 'systemd[1]', `${unit}.service: Failed with result 'exit-code'.`),
];
const k3s = (second, pid, level, text) =>
  at(second, `k3s[${pid}]`, `time="2026-01-02T10:00:${second}Z" level=${level} msg="${text}"`);
const FOOTER = 'To see the stack trace of this error execute with --v=5 or higher';
const WHY = 'the wheel of this file is loose';

describe("a program's plain last words", () => {
  test.each([
    ['in a journal', [at(1, 'kube-scheduler[7]', WHY)], 'kube-scheduler'],
    ['in syslog, without a pid', [at(1, 'kube-apiserver', WHY)], 'kube-apiserver'],
    ['under a Chinese month', [at(1, 'kube-scheduler[7]', WHY).replace('Jan', '1月')], 'kube-scheduler'],
    ["above systemd's", [at(1, 'kube-scheduler[7]', WHY), ...exit(1, 'kube-scheduler')], 'kube-scheduler'],
    [
      'behind its klog',
      [line(1, 'at work'), WHY].map((text) => at(1, 'kube-scheduler[1]', text)).concat(exit(1, 'kube-scheduler')),
      'kube-scheduler',
    ],
    [
      'of etcd, with advice behind them',
      [`error: ${WHY}`.replace(':', ','), 'Tighten it and try once more.']
        .map((text) => at(1, 'etcd[7]', text))
        .concat(exit(1, 'etcd')),
      'etcd',
    ],
    ['of etcd, with no word of failure', [at(1, 'etcd[7]', WHY), ...exit(1, 'etcd')], 'etcd'],
    ['of kubeadm', [WHY, FOOTER], 'kubeadm'],
    ['of kubeadm, behind its klog', [line(1, 'at work'), WHY, FOOTER], 'error'],
    ["of kubeadm's upgrade", [`[upgrade/apply] FATAL: ${WHY}`], 'kubeadm failed'],
    ['of CoreDNS', [`/etc/coredns/Corefile:9 - Error during parsing: ${WHY}`], 'failed to start'],
    ["of CoreDNS's listener", [`Listen: listen tcp :1053: ${WHY}`], 'failed to start'],
  ])('%s', (_, lines, who) => {
    const { status, verdict, findings } = report(log(...lines));
    expect(status).toBe('failing');
    expect(verdict).toContain(who);
    expect(verdict).toContain(WHY);
    expect(findings.filter(({ severity, causedBy }) => severity !== 'info' && causedBy === null)).toHaveLength(1);
  });

  test('the rest of a message in a journal stays with it', () => {
    const lines = [line(1, 'etcd check failed: readyz'), '[-]etcd failed: reason withheld', 'readyz check failed'];
    expect(report(log(...lines.map((text) => at(1, 'kube-apiserver[1]', text)))).records.total).toBe(1);
  });
});

describe('systemd', () => {
  test('its lines on one exit count once', () => {
    expect(report(log(...exit(1, 'kubelet'))).findings[0].message).not.toMatch(/twice|keeps/);
    expect(report(log(...exit(1, 'kubelet'), ...exit(11, 'kubelet'))).findings[0].message).toMatch(/twice/);
  });

  test('a high restart counter is a failure, and a low one is not', () => {
    const statusAt = (count) =>
      report(log(at(1, 'systemd[1]', `kubelet.service: Scheduled restart job, restart counter is at ${count}.`)))
        .status;
    expect([1, 57].map(statusAt)).toEqual(['healthy', 'failing']);
  });
});

test('the first lines of the next process are no recovery', () => {
  const reportUntil = (second) =>
    report(
      log(
        k3s(10, 7, 'info', 'at work'),
        k3s(12, 7, 'fatal', WHY),
        k3s(20, 8, 'info', 'at work'),
        k3s(second, 8, 'info', 'at work'),
      ),
    );
  expect(reportUntil(20).status).toBe('failing');
  expect(reportUntil(59).status).toBe('recovered');
  expect(reportUntil(59).findings[0].message).toContain('up again by 10:00:20');
});

test("crictl's last words are not a kubelet's", () => {
  const why = 'failed to pull and unpack image "shop/cart:9": not found';
  const text = log(
    error(1, `"PullImage from image service failed" err=${JSON.stringify(why)}`, 'remote_image.go:1'),
    `FATA[0002] pulling image: ${why}`,
  );
  expect(report(text).verdict).toMatch(/cannot pull the image shop\/cart:9/);
});

describe('nodes', () => {
  const TITLES = 'NAME   STATUS   ROLES   AGE   VERSION';
  const row = (name, status) => `${name}   ${status}   <none>   9d   v1.30.1`;

  test('`kubectl get nodes` shows which are not ready', () => {
    const { status, verdict } = report(log(TITLES, row('w1', 'Ready'), row('w2', 'NotReady,SchedulingDisabled')));
    expect([status, verdict]).toEqual(['failing', expect.stringMatching(/node w2 is NotReady/)]);
    expect(report(log(TITLES, row('w1', 'Ready'))).status).toBe('healthy');
  });

  test('a Ready row has no time, so it excuses no error', () => {
    const errors = [error(1, WHY)];
    expect(report(log(TITLES, row('w1', 'Ready'), ...errors)).status).toBe(report(log(...errors)).status);
  });

  test('old releases put tabs between the cells of a condition', () => {
    const date = 'Fri, 02 Jan 2026 10:00:00 +0000';
    const cells = ['  Ready', 'Unknown', date, date, 'NodeStatusUnknown', 'It is silent.'];
    expect(report(log('Name:\t\t\tw1', cells.join(' \t'))).verdict).toMatch(/node w1 is NotReady/);
  });
});

test("the apiserver's list of checks is read without a log around it", () => {
  const { status, verdict } = report(log('[+]ping ok', '[-]etcd failed: reason withheld', '[+]log ok'));
  expect([status, verdict]).toEqual(['failing', expect.stringMatching(/fails its health check etcd/)]);
});

test("CoreDNS's probe that gets no answer is a doubt where nothing else is logged", () => {
  const probe = (port) => `[ERROR] plugin/errors: 2 1.2. HINFO: read udp 10.0.0.2:${port}->10.0.0.9:53: i/o timeout`;
  expect(report(log(...[40001, 40002, 40003].map(probe))).status).toBe('unclear');
});

test('a quote goes on to what an error was caused by', () => {
  const chain = 'failed to get a role\ncaused by: BadWheel: the wheel is loose\n\tstatus code: 400';
  const text = log(JSON.stringify({ level: 'error', ts: 1767348000.5, msg: 'Reconciler error', error: chain }));
  expect(report(text).verdict).toContain('the wheel is loose');
});

test('a line that was cut just before a quote is no table with an empty message', () => {
  expect(findColumns(`" level=fatal msg="Failed to turn" error="${WHY}"\n`, ANCHORS)).toBeUndefined();
});

test('an Event of this second is not "0 ms ago"', () => {
  expect(report(log(`0s   Warning   Odd   pod/cart   ${WHY}`)).findings[0].message).toContain('just now');
});

const PODS = ['NAME READY STATUS RESTARTS AGE', 'cart-0 1/1 Running 0 4h'];
const NO_SERVER = 'The connection to the server 10.0.0.1:6443 was refused - did you specify the right host or port?';
const status = (unit, state) => [`● ${unit}.service - A unit`, `     Active: ${state}`];
const slowRead = (took) => etcd(0, 'warn', 'apply request took too long', { took });

test.each([
  ["kubectl's error", ['Error from server (Forbidden): pods is forbidden: no'], /kubectl.*forbidden/],
  [
    'the same behind a table',
    [...PODS, 'Error from server: dial tcp 10.0.0.2:10250: i/o timeout'],
    /kubectl cannot reach/,
  ],
  ['no kubeconfig', [NO_SERVER.replace('10.0.0.1:6443', 'localhost:8080')], /apiserver at localhost:8080/],
  ["crictl's error", ['$ crictl ps', `FATA[0000] ${WHY}`], /crictl.*loose/],
  ['a unit that restarts', status('kubelet', 'activating (auto-restart) (Result: exit-code)'), /kubelet.*auto-restart/],
  ['a kubelet that is off', status('kubelet', 'inactive (dead)'), /kubelet.*inactive/],
  ["systemctl's error", ['Job for k3s.service failed because it did.'], /service k3s/],
  ["nginx's error", ['2026/01/02 10:00:00 [emerg] 7#7: *1 the wheel is loose'], /logged.*“the wheel/],
  ['SERVFAIL', ['[INFO] 10.0.0.2:1 - 1 "A IN a.example. udp 9 false 512" SERVFAIL qr 9 2s'], /answers queries with/],
  ['a silent CSI driver', [1, 11, 21].map((at) => line(at, 'Still connecting to unix:///csi/csi.sock')), /CSI driver/],
  [
    "a probe that prints a log's line",
    [`Warning  Unhealthy  8s (x99 over 21m)  kubelet  Readiness probe failed: ${error(1, WHY)}`],
    /Readiness probe/,
  ],
  ["a child's exit status", [error(1, 'Failed to reload the wheel:'), '', 'Error: exit status 1'], /cannot reload/],
])('%s fails', (_, lines, words) => {
  expect(report(log(...lines))).toMatchObject({ status: 'failing', verdict: expect.stringMatching(words) });
});

test.each([
  ["kubectl's error before a table", [NO_SERVER, ...PODS]],
  ['an object that is not there', [...PODS, 'Error from server (NotFound): pods "crat" not found']],
  [
    'a unit that runs again',
    [...status('kubelet', 'failed (Result: exit-code)'), ...status('kubelet', 'active (running)')],
  ],
  ["a unit that is only named like a node's", [...PODS, ...status('docker-cleanup', 'failed (Result: exit-code)')]],
  ['a runtime that is not in use', status('docker', 'inactive (dead)')],
  ['one short wait of etcd', [slowRead('120ms')]],
])('%s is healthy', (_, lines) => {
  expect(report(log(...lines)).status).toBe('healthy');
});

describe('a table of another kind than pods', () => {
  const RUNS = ['NAME    READY   STATUS    RESTARTS   AGE', 'web-0   1/1     Running   0          2d', ''];
  const deployments = (ready, age = '42m') => [
    'NAME                   READY   UP-TO-DATE   AVAILABLE   AGE',
    `deployment.apps/cart   ${ready}     0            0           ${age}`,
    '',
  ];
  const REPLICA_SETS = [
    'NAME                             DESIRED   CURRENT   READY   AGE',
    'replicaset.apps/cart-5d8c7b9f4   3         0         0       42m',
    'replicaset.apps/cart-6f8c7b9f4   0         0         0       9d',
  ];
  const described = (...conditions) => ['Name:       cart', 'Namespace:  shop', ...conditions];
  const condition = (type, status) => [`    Message:  ${WHY}`, `    Status:   ${status}`, `    Type:     ${type}`];

  test.each([
    [[...deployments('0/3'), ...REPLICA_SETS], 'deployment cart is not ready: “deployment.apps/cart 0/3'],
    [deployments('2/3').map((row) => row.replace(/ +/g, ' ')), 'deployment cart is not ready'],
    [['NAME   SYNC STATUS   HEALTH STATUS', 'cart   Synced        Degraded'], 'cart is listed as failed'],
    [['NAME   INSTANCES   READY', 'db     3           1'], 'db is not ready'],
    [described('  Available    True   Enough', '  Progressing  False  ProgressDeadlineExceeded'), '“Progressing False'],
    [['# etcdctl alarm list', 'memberID:7 alarm:NOSPACE'], 'etcd refuses writes'],
    [['$ kubectl get deploy/logs', 'Error: it broke'], 'kubectl logged an error'],
    [['$ kubectl exec web-0 -- nslookup a', 'command terminated with exit code 1'], 'exit code 1'],
    [
      ['NAME   READY   AGE', 'cart   0/3     42m', '', 'NAME   EXTERNAL-IP   AGE', 'cart   10.0.0.9      42m'],
      'cart is not ready',
    ],
    [described('  ScalingActive  False  FailedGetResourceMetric  no metrics came'), 'no metrics came'],
    [['NAME   STATUS           AGE', 'cart   Upgrade Failed'], 'cart is listed as failed'],
    [REPLICA_SETS, 'replicaset cart-5d8c7b9f4 is not ready'],
    [
      [
        '$ kubectl get pvc -n shop',
        'NAME   STATUS    VOLUME   AGE',
        'a      Lost               1h',
        'b      Lost               2h',
      ],
      'pvc shop/a and pvc shop/b are listed as failed',
    ],
    [
      ['$ kubectl get co', 'NAME   VERSION   AVAILABLE   DEGRADED', 'dns              True        True'],
      'co dns is listed as failed',
    ],
    [
      ['$ kubectl get jobs -A', 'NAMESPACE   NAME   STATUS   AGE', 'shop        sync   Failed   1m'],
      'job shop/sync is listed as failed',
    ],
    [['v1.a.example   shop/a   False (MissingEndpoints)   9d'], 'apiservice v1.a.example is not ready'],
    [
      ['CERTIFICATE   EXPIRES   RESIDUAL TIME', 'apiserver     Jan 01    <invalid>'],
      'apiserver has an expired certificate',
    ],
    [
      described(
        'StrategyType:  Recreate',
        '  Available   False   MinimumReplicasUnavailable',
        '  Progressing   False   ProgressDeadlineExceeded',
      ),
      'deployment shop/cart is not',
    ],
    [
      described('Kind:       Issuer', ...condition('Ready', 'False'), ...condition('Issuing', 'True')),
      `issuer shop/cart is not ready: “${WHY}”`,
    ],
  ])('fails beside a pod that runs: %#', (lines, words) => {
    const { status, verdict, findings } = report(log(...RUNS, ...lines));
    expect([status, findings.filter(({ severity }) => severity !== 'info').length]).toEqual(['failing', 1]);
    expect(verdict).toContain(words);
  });

  test.each([
    ['ready', deployments('3/3'), 'healthy'],
    ['ready when it is listed again', [...deployments('0/3'), ...deployments('3/3')], 'healthy'],
    ['pending', ['NAME   TYPE           EXTERNAL-IP', 'web    LoadBalancer   <pending>'], 'unclear'],
    [
      'an earlier run of a CronJob',
      ['NAME            STATUS', 'sync-28950000   Failed', 'sync-28950060   Complete'],
      'healthy',
    ],
    ['an alarm that was disarmed', ['# etcdctl alarm disarm', 'memberID:7 alarm:NOSPACE'], 'healthy'],
    [
      'a valid certificate',
      [
        '# kubeadm certs check-expiration',
        '[check-expiration] Reading',
        'CERTIFICATE   RESIDUAL TIME',
        'ca            9y',
      ],
      'healthy',
    ],
    ['ready by a short name', [...deployments('0/3'), '$ kubectl get deploy', 'NAME   READY', 'cart   3/3'], 'healthy'],
    ['given its address later', ['NAME   EXTERNAL-IP', 'web    <pending>', 'web    10.0.0.9'], 'healthy'],
    ['named after errors', ['NAME   READY   STATUS', 'web    True    Release error-pages is installed'], 'healthy'],
    ['only prose below a table', ['NAME STATUS AGE', 'data Bound 2d', 'it failed before'], 'healthy'],
    ['free of errors', described('  Degraded  False  NoErrors'), 'healthy'],
    ['terminating', ['NAME   STATUS        AGE', 'shop   Terminating   9d'], 'unclear'],
    ['only just made', deployments('0/3', '40s'), 'unclear'],
    [
      'false in another condition',
      described(...condition('Issuing', 'False'), ...condition('Ready', 'True')),
      'healthy',
    ],
  ])('is no failure if it is %s', (_, lines, status) => {
    expect(report(log(...RUNS, ...lines)).status).toBe(status);
  });

  test('is not hidden by a pod of another namespace', () => {
    const lines = [
      '$ kubectl get pods -n a',
      RUNS[0],
      'cart-0   0/1   CrashLoopBackOff   9   42m',
      '$ kubectl get deploy -n b',
      ...deployments('0/3'),
    ];
    expect(report(log(...lines)).findings.map(({ headline }) => headline)).toContain('deployment b/cart is not ready');
  });

  test('is read below a patch that was cut off', () => {
    const { findings } = report(
      log('Error from server (Invalid): error when applying patch:', '{"spec":', ...deployments('0/3')),
    );
    expect(findings.map(({ headline }) => headline)).toContain('deployment cart is not ready');
  });

  test('leaves the finding to the pods of its workload', () => {
    const pod = 'cart-5d8c7b9f4-x2k4p   0/1   CrashLoopBackOff   9   42m';
    const { findings } = report(log(RUNS[0], pod, '', ...deployments('0/3'), ...REPLICA_SETS));
    expect(findings.map(({ headline }) => headline)).toEqual([expect.stringContaining('pod cart-5d8c7b9f4-x2k4p')]);
  });
});

test.each([
  [['$ helm upgrade cart .', `Error: ${WHY}`, '$ kubectl get pods', ...PODS], 'helm logged an error'],
  [['$ kubectl drain w2', `error when evicting pods/"a": ${WHY}`], 'kubectl cannot evict a pod'],
  [
    ['# ETCDCTL_API=3 etcdctl endpoint health', `10.0.0.3:2379 is unhealthy: ${WHY}`],
    'etcd at 10.0.0.3:2379 is unhealthy',
  ],
])("a client's error is no death, and a table does not end it: %#", (lines, headline) => {
  expect(report(log(...lines))).toMatchObject({ status: 'failing', verdict: expect.stringContaining(headline) });
});

test("the reason below a refused patch is kubectl's", () => {
  const lines = [
    'Error from server (Invalid): error when applying patch:',
    '{"spec":{}}',
    'to:',
    `for: "a": error: ${WHY}`,
  ];
  expect(report(log(...lines)).verdict).toContain(WHY);
});

test('a program that was killed has no last words', () => {
  const kill = at(1, 'systemd[1]', 'etcd.service: Main process exited, code=killed, status=9/KILL');
  expect(report(log(at(1, 'etcd[7]', 'finished a compaction'), kill)).verdict).toContain('status=9/KILL');
});

describe('what ends a failure', () => {
  const logfmt =
    (writer) =>
    (second, level, text, rest = '') =>
      at(
        second,
        `${writer}[7]`,
        `time="2026-01-02T10:00:${second}Z" level=${level} msg=${JSON.stringify(text)} ${rest}`.trim(),
      );
  const [containerd, cilium] = ['containerd', 'cilium-agent'].map(logfmt);
  const noPlugin = containerd(10, 'warning', 'failed to load plugin io.containerd.grpc.v1.cri', `error="${WHY}"`);
  const noPull = (image) => containerd(10, 'error', `PullImage "${image}" failed`, `error="${WHY}"`);
  const pulled = containerd(20, 'info', 'PullImage "a/b:1" returns image reference "sha256:0a"');
  const noCidr = [10, 11, 13].map((second) =>
    cilium(second, 'warning', 'Waiting', 'error="required IPv4 PodCIDR not available"'),
  );
  const alarm = (minute, level, msg) =>
    JSON.stringify({
      level,
      ts: `2026-01-02T10:0${minute}:00.000Z`,
      caller: 'etcdserver/apply.go:7',
      msg,
      alarm: 'NOSPACE',
    });
  const compaction = alarm(9, 'info', 'compact').replace(',"alarm":"NOSPACE"', '');
  const fromServer = (words) => [`Error from server: ${words}`, ...PODS];

  test.each([
    [
      [noPlugin, containerd(59, 'info', 'containerd successfully booted in 1s')],
      'containerd cannot load its CRI plugin',
    ],
    [[noPull('a/b:1'), noPull('a/c:1'), pulled], 'cannot pull'],
    [[10, 25, 40].map((second) => cilium(second, 'info', `Sent a reply, err: ${WHY}`)), 'an error'],
    [fromServer('the server is currently unable to handle the request (get nodes.metrics.k8s.io)'), 'kubectl'],
    [fromServer('the server is currently unable to handle the request'), 'kubectl'],
    [status('etcd-member', 'failed (Result: exit-code)'), 'etcd-member'],
    [status('cri-o', 'failed (Result: exit-code)'), 'cri-o'],
    [['$ kubectl drain w1', `error when evicting pods/"a": ${WHY}`, '$ kubectl drain w2', 'node/w2 drained'], 'evict'],
    [[10, 25, 40].map((second) => cilium(second, 'info', 'Sent a reply, err: 0/3 are free')), 'an error'],
    [noCidr, "cannot use the node's pod CIDR"],
    [[alarm(0, 'warn', 'alarm raised'), compaction], 'etcd refuses writes'],
    [fromServer('Get "https://10.0.0.2:10250/logs": dial tcp 10.0.0.2:10250: connect: no route to host'), 'a kubelet'],
    [['NAME  READY  STATUS   RESTARTS      AGE', 'cart  1/1    Running  70 (20s ago)  9h'], 'exiting again and again'],
    [['$ echo a | helm registry login b', `Error: ${WHY}`], 'helm logged an error'],
    [
      [
        k3s(
          10,
          7,
          'fatal',
          'open mysql://a:b@tcp(10.0.0.3:3306)/c: dial tcp 10.0.0.3:3306: connect: connection refused',
        ),
      ],
      'reach 10.0.0.3:3306',
    ],
  ])('nothing does: %#', (lines, words) => {
    expect(report(log(...lines))).toMatchObject({ status: 'failing', headline: expect.stringContaining(words) });
  });

  test.each([
    ['the CRI plugin serves', [noPlugin, containerd(40, 'info', 'Start event monitor')]],
    ['the image is pulled', [noPull('a/b:1'), pulled]],
    ['the node has its CIDR', [...noCidr, cilium(14, 'info', 'Received own node information from API server')]],
    ['the alarm is disarmed', [alarm(0, 'warn', 'alarm raised'), alarm(1, 'info', 'alarm disarmed'), compaction]],
    ['a table follows crictl', ['$ crictl images', 'FATA[0010] failed to connect: context deadline exceeded', ...PODS]],
    [
      'the process was told to stop',
      [line(1, 'Received SIGTERM, exiting gracefully...'), error(1, 'sync failed: context canceled')],
    ],
    ['a table follows a 503', fromServer('the server is currently unable to handle the request (get pods)')],
    ['a table follows a slip', ['$ kubectl gte pods', 'error: unknown command "gte" for "kubectl"', ...PODS]],
    ['the node is drained', ['$ kubectl drain w2', `error when evicting pods/"a": ${WHY}`, 'node/w2 drained']],
    [
      'no pod waits for a node',
      [...[1, 11, 21].map((second) => line(second, 'No expansion options')), line(31, 'No unschedulable pods')],
    ],
    ['there was no error', [10, 25, 40].map((second) => cilium(second, 'info', 'Sent a reply, err: 0'))],
    ['a table follows a timeout', ['Unable to connect to the server: net/http: TLS handshake timeout', ...PODS]],
    [
      'k3s is up',
      [k3s(10, 7, 'info', 'Waiting to retrieve agent configuration; odd'), k3s(14, 7, 'info', 'k3s is up and running')],
    ],
  ])('%s', (_, lines) => {
    expect(report(log(...lines)).status).toMatch(/healthy|recovered/);
  });
});

test("a described container's last reason is quoted", () => {
  const states = [
    '    State:       Waiting',
    '      Reason:    CrashLoopBackOff',
    '    Last State:  Terminated',
    '      Reason:    OOMKilled',
  ];
  const { verdict } = report(
    log('Name:  cart', 'Namespace:  shop', 'Containers:', '  cart:', '    Image:  a', ...states),
  );
  expect(verdict).toContain('“OOMKilled … CrashLoopBackOff”');
});

test('a success of the next process is a recovery', () => {
  const of = (pid, text) => text.replace('      1 ', `    ${pid} `);
  const lines = [of(700, line(1, WHY, 'F')), of(762, line(9, '"Successfully registered node" node="w1"'))];
  expect(report({ 'kubelet.log': log(...lines) }).status).toBe('recovered');
});

test('a failure that kubeadm gets over does not say that it hangs', () => {
  expect(report(log('[certs] Error reading the wheel. Falling back to the default')).status).toBe('unclear');
});

test.each([
  ['5m0s', 'failing'],
  ['10s', 'unclear'],
])('a back-off of %s beside another pod that starts is %s', (wait, status) => {
  const err = `failed to \\"StartContainer\\" for \\"a\\" with CrashLoopBackOff: \\"back-off ${wait} restarting failed container=a\\"`;
  const loop = [1, 14].map((second) =>
    error(second, `"Error syncing pod, skipping" err="${err}" pod="shop/a-0"`, 'pod_workers.go:7'),
  );
  const started = line(20, '"Observed pod startup duration" pod="shop/b-0"');
  expect(report(log(...loop, started)).status).toBe(status);
});

describe('a readiness probe that fails to the end of a log', () => {
  const probes = (count, period) =>
    Array.from({ length: count }, (_, i) => [
      line(i * period, 'Readiness probe for "cart-0_shop(1a):cart" failed (failure): odd', 'I', 'prober.go:7'),
      ...[1, 2, 3, 4].map((second) => line(i * period + second, 'at work')),
    ]).flat();

  test('is a fault of its pod if every try fails', () => {
    expect(report(log(...probes(40, 10))).headline).toBe('pod shop/cart-0 fails the Readiness probe');
  });

  test('is none if only some do', () => {
    expect(report(log(...probes(40, 60))).status).not.toBe('failing');
  });
});

test('a process that has begun its work is past what killed another at once', () => {
  const of = (pid, text) => text.replace('      1 ', `    ${pid} `);
  const deaths = [700, 720].map((pid, i) => of(pid, line(1 + 10 * i, `failed to run Kubelet: ${WHY}`, 'F')));
  const next = [line(21, '"Kubelet version" kubeletVersion="v1.30.1"'), line(22, '"Started kubelet"')];
  const isOngoing = (lines) =>
    report({ 'kubelet.log': log(...lines, ...next.map((text) => of(762, text))) }).findings[0].ongoing;
  expect([isOngoing(deaths), isOngoing(deaths.slice(1))]).toEqual([false, true]);
});

test('pods that have failed for good are counted, and rank below one that still crashes', () => {
  const rows = ['a-0  0/1  Error  0  2d', 'b-0  0/1  Error  0  2d', 'c-0  0/1  CrashLoopBackOff  70  2d'];
  const { headline, state } = report(log(...rows));
  expect([headline, state[0].text]).toEqual([
    expect.stringContaining('pod c-0'),
    '3 of 3 pods are not running or not ready',
  ]);
});

test.each([
  [['  Warning  NodeNotReady  59s (x31 over 108m)  node-controller  Node is not ready'], 'a node is NotReady'],
  [['Traceback (most recent call last):', '  File "a.py", line 1', `db.errors.WheelError: ${WHY}`], WHY],
  [
    [`  Warning  Failed  1m (x5 over 10m)  kubelet  Failed to pull image "a/b:1": ${WHY}: denied`, 'denied'],
    'denied … denied',
  ],
])('the verdict on a paste has its words: %#', (lines, words) => {
  expect(report(log(...lines))).toMatchObject({ status: 'failing', verdict: expect.stringContaining(words) });
});

test("an Event says why its object is not ready, and a Secret's kind keeps its name", () => {
  const condition = ['    Message:  not synced', '    Status:   False', '    Type:     Ready'];
  const event = ['Events:', `  Warning  UpdateFailed  2m (x31 over 167m)  syncer  ${WHY}`];
  const head = ['Name:       db-sync', 'Namespace:  shop', 'Kind:       ExternalSecret'];
  expect(report(log(...head, ...condition, ...event)).verdict).toBe(
    `externalsecret shop/db-sync is not ready: “${WHY}”`,
  );
  expect(report(log(...head, ...event)).headline).toBe('externalsecret shop/db-sync has a warning');
});

test('a program that adds an API group is no kube-apiserver for that', () => {
  const added = line(1, 'Adding GroupVersion a.example v1 to ResourceManager');
  expect(report(log(added, error(2, 'Failed to find the chart will try again'))).headline).toBe(
    'cannot find the chart',
  );
});

test('a scheduler without leader election is not still starting minutes later', () => {
  const start = line(1, '"Starting Kubernetes Scheduler" version="v1.30.1"');
  const title = (name) => `==> ${name} [0a1b2c3d4e5f] <==`;
  const at = (second) => report(log(title('kube-scheduler'), start, title('kube-proxy'), line(second, 'at work')));
  expect([at(5), at(500)].map(({ status, state }) => [status, state.length])).toEqual([
    ['unclear', 1],
    ['healthy', 0],
  ]);
});

test("logrus's JSON is read whatever keys it sorts before the level", () => {
  const fields = { app: 'a "b"', count: 7, ids: [1], level: 'error', msg: WHY, time: '2026-01-02T10:00:01Z' };
  const { msg, ...rest } = fields;
  for (const text of [JSON.stringify(fields), JSON.stringify({ msg, ...rest }).replace(/([:,])"(?=[a-z])/g, '$1 "')])
    expect(report(log(text))).toMatchObject({ status: 'failing', verdict: expect.stringContaining(WHY) });
});

test('a wrapper with a level and a message of its own still gives its klog', () => {
  const wrapped = { host: 'n1', level: 'info', msg: 'shipped', time: '2026-01-02T10:00:01Z', content: error(1, WHY) };
  expect(report(log(JSON.stringify(wrapped))).verdict).toContain(WHY);
});

describe('an error among lines in no known format', () => {
  const work = Array.from({ length: 300 }, () => '2026-01-02 10:00:09,000 INFO all is well');
  const failure = `2026-01-02 10:00:05,000 ERROR ${WHY} with password=Hunter2xyz`;

  test.each([failure, `{"severity":"ERROR","time":1767348005,"message":"${WHY}"}`])(
    'is a doubt near the end: %s',
    (text) => {
      const { status, doubts } = report(log(line(1, 'at work'), ...work, text));
      expect([status, doubts]).toMatchObject(['unclear', [{ line: 302, quote: expect.stringContaining(WHY) }]]);
      expect(doubts[0].quote).not.toContain('Hunter2');
    },
  );

  test('is none long before it, or where the cluster is seen to work', () => {
    expect(report(log(line(1, 'at work'), failure, ...work)).status).toBe('healthy');
    expect(report(log(failure, ...[...Array(12).keys()].map((i) => line(i, 'at work')))).status).toBe('healthy');
    expect(report(log(line(1, 'at work'), '$ cat a', 'LEVEL ERROR now')).status).toBe('healthy');
    expect(report(log(line(1, 'at work'), failure, ...PODS)).status).toBe('healthy');
  });
});
