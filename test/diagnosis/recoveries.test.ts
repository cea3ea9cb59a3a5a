// What ends a fault is a success of the same subject, and what explains it is a line about the same subject.
import { expect, test } from 'vitest';
import { again, etcd, journal, request } from '../support/faults';
import { access, bringUp, error, line, log } from '../support/logs';
import { analysisOf, report, reportFrom } from '../support/read';

const alarms = ({ findings }) => findings.filter(({ severity }) => severity !== 'info');
const etcdStart = (at, address = '127.0.0.1:2379') => [
  etcd(at, 'info', 'starting an etcd server'),
  etcd(at + 1, 'info', 'serving client traffic securely', { address }),
  etcd(at + 2, 'info', 'published local member to cluster through raft'),
];
const word = (n) => n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);

test('an OOM line that names no program may stand beside a restart', () => {
  const { findings } = report({
    'kube-apiserver.log': log(bringUp(), line(100, 'at work'), bringUp(110)),
    'kubelet.log': log(error(105, 'System OOM encountered', 'kubelet.go:1')),
  });
  expect(findings.map(({ code }) => code)).toContain('process-restarted');
});

test("one member's restart does not end another's death", () => {
  const dies = (at) => etcd(at, 'fatal', 'failed to save Raft hard state', { error: 'no space left on device' });
  const back = [...etcdStart(5), dies(61), ...etcdStart(100), etcd(300, 'info', 'finished scheduled compaction')];
  expect(report({ 'cp2/etcd.log': log(...back) }).status).toBe('recovered');
  expect(report({ 'cp1/etcd.log': log(...etcdStart(0), dies(60)), 'cp2/etcd.log': log(...back) }).status).toBe(
    'failing',
  );
});

test('writes that succeeded all along do not end a slow disk', () => {
  const slow = again((at) => etcd(at, 'warn', 'slow fdatasync', { took: '1.5s' }), 20, 5, 500);
  const writes = (from) =>
    again(
      (at) => request(at, { verb: 'update', objectRef: { resource: 'pods', namespace: 'shop', name: 'cart' } }),
      (600 - from) * 2,
      0.5,
      from,
    );
  const statusWith = (from) =>
    report({ 'etcd.log': log(...etcdStart(0), ...slow), 'audit.log': log(...writes(from)) }, { utcOffset: '+00:00' })
      .status;
  expect([500, 596].map(statusWith)).toEqual(['failing', 'recovered']);
});

test('a log that ends at a lost lease has not recovered', () => {
  const lost = 'failed to renew lease kube-system/kube-scheduler: timed out waiting for the condition';
  expect(report(log(line(0, lost, 'I', 'leaderelection.go:285'))).status).toBe('failing');
});

test.each([
  ['shop/cart is synced', 'healthy'],
  ['shop/cart is not synced yet', 'failing'],
  ['shop/cart has not been reconciled', 'failing'],
  ['shop/cart is being deleted', 'failing'],
  ['"Checked" object="shop/cart" synced=false', 'failing'],
])('after "%s" a task that failed is %s', (message, status) => {
  const failure = '"Reconciler error" err="the wheel is loose" controller="cart" namespace="shop" name="cart"';
  const failures = again((at) => error(at, failure, 'controller.go:1'), 20, 10);
  expect(report(log(...failures, line(191, message, 'I', 'cart.go:1'))).status).toBe(status);
});

test("a site's rule is resolved for each pod by itself", () => {
  const rule = { id: 'seal', match: 'broken', severity: 'error', headline: 'A seal is broken', resolvedBy: 'sealed' };
  const statusOf = (...ofFirst) => {
    const analysis = analysisOf({
      'pods/shop_ledger-0_3fa9c1d2/app/0.log': log(line(0, 'broken'), ...ofFirst),
      'pods/shop_ledger-1_4fa9c1d2/app/0.log': log(line(5, 'broken'), line(9, 'sealed')),
    });
    analysis.settings.site = { source: 'rules.yaml', rules: [rule], ignores: [] };
    const { status, findings } = reportFrom(analysis);
    return [status, findings.filter(({ siteRule }) => siteRule).length];
  };
  expect([statusOf(), statusOf(line(7, 'sealed'))]).toEqual([
    ['failing', 1],
    ['recovered', 1],
  ]);
});

test('a crash loop does not take the last words of a pod in another namespace', () => {
  const crash = 'failed to \\"StartContainer\\" for \\"db\\" with CrashLoopBackOff';
  const loop = again((at) => error(at, `"Error syncing pod, skipping" err="${crash}" pod="prod/db-0"`), 9, 12);
  const hitsWith = (namespace) =>
    alarms(
      report({
        [`pods/${namespace}_db-0_3fa9c1d2/db/0.log`]: log(line(0, 'up'), 'panic: the wheel is loose'),
        'kubelet.log': log(...loop),
      }),
    ).map(({ code }) => code);
  expect(hitsWith('prod')).toEqual(['process-crashed']);
  expect(hitsWith('staging').sort()).toEqual(['known-problem', 'process-crashed']);
});

test.each([
  ['10.0.0.2:2379', '10.0.0.2:2379', true],
  ['[::]:2379', '127.0.0.1:2379', true],
  ['10.0.0.2:2379', '10.0.0.3:2379', false],
])('an etcd at %s whose log ends went down if %s refuses: %s', (address, refusing, isDown) => {
  const refused = `grpc: addrConn.createTransport failed to connect to {Addr: "${refusing}"}. Err: dial tcp ${refusing}: connect: connection refused`;
  const { findings } = report(
    {
      'etcd.log': log(...etcdStart(0, address)),
      'kube-apiserver.log': log(bringUp(), ...again((at) => line(at, refused, 'W'), 20, 2, 400)),
    },
    { utcOffset: '+00:00' },
  );
  expect(findings.some(({ code }) => code === 'process-stopped')).toBe(isDown);
});

test.each([
  ['n1', 'recovered'],
  ['n2', 'failing'],
])('an apiserver that was killed on n1 and starts on %s is %s', (node, status) => {
  const start = bringUp(20).split('\n');
  const text = log(
    journal(0, 'kernel', 'Out of memory: Killed process 12 (kube-apiserver) total-vm:1kB'),
    ...start.map((one) => journal(20, 'kube-apiserver[30]', one).replace(' n1 ', ` ${node} `)),
  );
  expect(report(text).status).toBe(status);
});

test('a new fault fails the gate behind any number of known ones', () => {
  const fault = (n, count) => again((at) => error(at, `Failed: ${word(n)} is loose`, `${word(n)}.go:1`), count, 30);
  const known = Array.from({ length: 230 }, (_, n) => fault(n, 9)).flat();
  const text = JSON.stringify(report(log(...known.sort())));
  const late = again((at) => error(at, 'Failed: the axle is bent', 'axle.go:1'), 5, 30, 120);
  const { findings } = reportFrom(analysisOf(log(...[...known, ...late].sort())), { baseline: { name: 'a', text } });
  expect(alarms({ findings }).filter(({ baseline }) => baseline === 'new')).toMatchObject([
    { message: expect.stringContaining('the axle is bent') },
  ]);
});

test('a crash does not explain what its process logged before it', () => {
  const failed = [20, 21, 22].map((at) => access(400 + at, '2ms', { status: 500 }));
  const { findings } = report(log(bringUp(), ...failed, 'fatal error: concurrent map writes'));
  expect(alarms({ findings }).map(({ code, causedBy }) => [code, causedBy])).toEqual([
    ['process-crashed', null],
    ['failed-call', null],
  ]);
});

test.each([
  ['[kubelet-check] Initial timeout of 40s passed.', 'unclear', /^the log ends before kubeadm has finished: “.*40s/],
  ['[discovery] Failed to connect: odd\n[discovery] Trying again', 'failing', /^kubeadm did not finish: “.*odd”/],
  ['This node has joined the cluster:', 'healthy', /^no failure/],
])('a command whose output ends in %j is %s', (last, status, verdict) => {
  expect(report(log('[preflight] Running pre-flight checks', last))).toMatchObject({
    status,
    verdict: expect.stringMatching(verdict),
  });
});

test("an excerpt of minikube's log does not show that it finished", () => {
  const text = log(
    line(1, 'Setting OutFile to fd 1 ...', 'I', 'out.go:296'),
    line(2, 'Run: uname', 'I', 'ssh_runner.go:1'),
  );
  expect(report(text).verdict).toMatch(/^the log ends before minikube has finished/);
});

test.each([
  ['  Warning  Odd  19s  some-controller  the wheel "a" is loose', 'an Event gives a warning'],
  [error(1, 'failed to load plugin io.wheels.v1: odd'), 'cannot load plugin'],
])('the headline of %j holds no piece of a name', (text, headline) => {
  expect(report(log(text)).headline).toBe(headline);
});

test("the lines that announce one change of a node's state count once", () => {
  const lines = ['Controller detected that all Nodes are not-Ready.', 'Node is unresponsive. Adding it to the queue'];
  expect(report(log(line(1, lines[0]))).headline).toBe('a node is NotReady');
  expect(report(log(...lines.map((text) => line(1, text)))).findings[0].extent).toBe('at 10:00:01');
});

test('an etcd call that was cancelled is routine, and one that etcd refused is not', () => {
  const statusOf = (why) => report(log(error(1, `"retrying of unary invoker failed" error="${why}"`))).status;
  expect(['context deadline exceeded', 'etcdserver: request is too large'].map(statusOf)).toEqual([
    'healthy',
    'failing',
  ]);
});

test('a leader that gives up its lease as it stops has not died', () => {
  const leader = (...last) => ({
    'kube-controller-manager.log': log(
      line(0, '"Starting" version="v1.36.0"'),
      line(2, '"Started controller" controller="a"'),
      ...last,
    ),
  });
  const stepsDown = error(600.1, '"leaderelection lost/stopped"');
  expect(report(leader(stepsDown)).status).toBe('failing');
  expect(report(leader(line(600, 'Stopped listening on 127.0.0.1:10257'), stepsDown)).status).toBe('healthy');
  const manager = (message) => log(line(0, 'starting manager'), error(600, `"${message}" err="leader election lost"`));
  expect(report(manager('problem running manager')).status).toBe('failing');
  expect(report(manager('error received after stop sequence was engaged')).status).toBe('healthy');
});

test("one pod's rejection does not explain another's mount errors", () => {
  const rejection = error(
    0,
    '"Failed to admit pod" reason="UnexpectedAdmissionError" pod="shop/gpu"',
    'predicate.go:1',
  );
  const chain = JSON.stringify('MountVolume.SetUp failed for volume "a" : object "shop"/"a" not registered');
  const causeWith = (pod) => {
    const failures = again((at) => error(at, `"Error syncing pod, skipping" err=${chain} pod="${pod}"`), 10, 5, 1);
    const { findings } = report({ 'kubelet.log': log(rejection, ...failures) });
    return findings.find(({ headline }) => headline.includes('mount')).causedBy;
  };
  expect(['shop/gpu', 'shop/cart'].map(causeWith)).toEqual([1, null]);
});
