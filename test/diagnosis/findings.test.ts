import { expect, test } from 'vitest';
import { verdictOf } from '../support/read';
import { compare, sideOfComparison } from '../../server/src/diagnosis/compare';
import { duration } from '../../server/src/base/words';
import { access, audit, bringUp, error, line, log, service, trace } from '../support/logs';
import { analysisOf, recording, report, sample } from '../support/read';

const messages = (text, code) =>
  report(text)
    .findings.filter((finding) => finding.code === code)
    .map(({ severity, message }) => `${severity}: ${message}`);
const levels = (text) => report(text).findings.map(({ code, severity }) => `${severity} ${code}`);

test('durations have three significant digits', () => {
  expect([0.0134, 758.2, 999.7, 2958.3, 611_400, 2_112_000].map(duration)).toEqual([
    '13.4 µs',
    '758 ms',
    '1 s',
    '2.96 s',
    '611 s',
    '35.2 min',
  ]);
});

test('bring-up has its phases, and ends with its last landmark', () => {
  const [run] = report(log(bringUp(), service(3.5, 'default/kubernetes'), service(600, 'shop/cart'))).runs;
  expect(run).toMatchObject({ component: 'kube-apiserver', firstBoot: true, servingAfterMs: 2000, ending: 'open' });
  expect(run.phases.map(({ name, durationMs }) => [name, durationMs])).toEqual([
    ['Process start', 500],
    ['Admission and storage', 500],
    ['API installation', 1000],
    ['Listening', 0],
    ['Controllers and cache sync', 1000],
    ['Bootstrap objects', 500],
    ['Running', 596_500],
  ]);
});

test('a restart with the same process id is a new run', () => {
  const text = log(
    bringUp(),
    line(50, 'Shutting down kubernetes service endpoint reconciler'),
    bringUp(60),
    'panic: boom',
    bringUp(120),
  );
  expect(report(text).runs.map(({ ending }) => ending)).toEqual(['shutdown', 'crashed', 'open']);
  expect(levels(text)).toEqual(['error process-crashed']);
});

test('a log that starts in the middle is running', () => {
  const [run] = report(log(line(0, 'Adding GroupVersion a.io v1 to ResourceManager'), trace(5, 600))).runs;
  expect([run.phases.map(({ name }) => name), run.firstBoot, run.servingAfterMs]).toEqual([['Running'], null, null]);
});

test('k3s starts its scheduler inside one run', () => {
  expect(report(log(bringUp(), line(4, '"Starting Kubernetes Scheduler" version="v1.28.13"'))).runs).toHaveLength(1);
});

test('a failed start says where it got to and why', () => {
  expect(report(recording('v1.29-etcd-down')).verdict).toBe(
    'kube-apiserver could not reach etcd at 127.0.0.1:23221: “…grpc: addrConn.createTransport failed to connect to … "transport: Error while dialing: dial tcp 127.0.0.1:23221: connect: connection refused"”; then kube-apiserver failed to start',
  );
  expect(report(recording('v1.29-etcd-down')).findings[0].extent).toBe('16:32:50 until it exited, 18 times');
  expect(report(recording('v1.29-etcd-down')).findings[1]).toMatchObject({
    code: 'startup-failed',
    causedBy: 1,
    detail: expect.stringContaining('It died after 20.2 s, in the phase "Admission and storage"'),
  });
  expect(report(recording('v1.29-etcd-lost-in-boot')).verdict).toMatch(
    /^etcd stalled for 38.7 s.*; then kube-apiserver failed to start/,
  );
});

test.each(['v1.34-healthy', 'v1.29-restart'])('%s raises no warning', (name) => {
  expect(levels(recording(name)).filter((level) => !level.startsWith('info'))).toEqual([]);
});

test('only a cache with no "synced" line is reported', () => {
  expect(levels(log(bringUp(), line(600, 'later')))).toEqual([]);
  expect(
    messages(log(bringUp(), line(4, 'Waiting for caches to sync for pods'), line(600, 'later')), 'cache-not-synced'),
  ).toEqual([
    'warning: 1 cache of kube-apiserver did not sync in 596 s: pods (10:00:04 to the end): “Waiting for caches to sync for pods”',
  ]);
});

test('a quiet modern log is never called fast', () => {
  expect(report(bringUp(0, 'v1.31.0')).verdict).toContain('it logs no traces below -v=2, so latency is unknown');
  expect(levels(recording('v1.34-mixed-default'))).toContain('info traces-off');
  expect(levels(log(line(0, 'FLAG: --v="2"'), bringUp(0, 'v1.31.0')))).toEqual([]);
  expect(levels(bringUp(0, 'v1.30.0'))).toEqual([]);
});

test('a transient is information unless it lasts', () => {
  const lasting = (...seconds) =>
    levels(log(bringUp(), ...seconds.map((at) => error(at, '"Failed to ensure lease exists, will retry"'))));
  expect(lasting(3, 4, 5)).toEqual(['info known-problem']);
  expect(lasting(100, 140, 180)).toEqual(['warning known-problem']);
});

test('unknown errors are grouped by call site', () => {
  expect(
    messages(
      log(error(0, 'odd 1', 'a.go:1'), error(5, 'odd 2', 'a.go:1'), error(6, 'other', 'b.go:2')),
      'unknown-problem',
    ),
  ).toEqual([
    'warning: an error was logged (10:00:00 to the end, twice): “odd 1”',
    'warning: an error was logged (at 10:00:06): “other”',
  ]);
});

test('a failing webhook is tied to its Service, and its two lines count once', () => {
  const failure = (at, reason) => {
    const text = `failed calling webhook "w.io": Post "https://hook.shop.svc:443/x?timeout=10s": ${reason}`;
    return `${line(at, `Failed calling webhook, failing open w.io: ${text}`, 'W')}\n${error(at, text)}`;
  };
  expect(
    report(log(bringUp(), failure(100, 'service "hook" not found'), service(110.2, 'shop/hook'))).findings,
  ).toMatchObject([
    {
      count: 1,
      severity: 'warning',
      message: 'webhook w.io failed open (at 10:01:40): “…service "hook" not found”',
      means: 'It was registered before its Service, which came 10.2 s later.',
      then: [{ text: '1 request went on without it' }],
    },
  ]);
  expect(
    report(log(bringUp(), service(100, 'shop/hook'), failure(100.182, 'connection refused'))).findings[0].means,
  ).toBe('Its Service had been created only 182 ms before.');
});

test('429s are counted by client and priority level', () => {
  const rejected = (at) => access(at, '1ms', { status: 429, agent: 'backup/v1', extra: ' apf_pl="batch"' });
  const text = log(rejected(1), rejected(3), access(4, '1ms'));
  expect(messages(text, 'throttled')).toEqual([
    'warning: backup had 2 requests rejected with 429, at priority level batch (10:00:01 to the end)',
  ]);
  expect(report(text).clients).toEqual([
    { name: 'backup', requests: 2, throttled: 2 },
    { name: 'kubectl', requests: 1, throttled: 0 },
  ]);
});

test('merged logs tell one story', () => {
  const files = Object.fromEntries(
    ['apiserver', 'audit', 'scheduler', 'controller-manager'].map((name) => [`${name}.log`, sample(name)]),
  );
  const merged = report(files);
  expect(merged.verdict).toMatch(
    /^etcd stalled 4 times, for up to 14 s, and held up 31 calls .*the longest at 16:26:21/,
  );
  expect(merged.findings[0].then.map(({ text }) => text)).toEqual([
    'kube-scheduler and kube-controller-manager lost their leases and exited',
    '11 calls timed out',
    'the leases of shop/cart-leader and shop/billing-leader were at risk',
  ]);
  expect(merged.runs.map(({ component, ending }) => [component, ending])).toEqual([
    ['kube-apiserver', 'open'],
    ['kube-scheduler', 'crashed'],
    ['kube-controller-manager', 'crashed'],
  ]);
});

test('rotated files are one run, in whatever order they are named', () => {
  expect(report({ 'a.log': log(trace(100, 600)), 'a.log.1': log(bringUp()) }).runs).toHaveLength(1);
});

test('files of different programs stay apart, although each is process 1', () => {
  expect(report({ 'a.log': log(bringUp()), 'b.log': log(error(100, 'odd', 'b.go:1')) }).runs).toHaveLength(2);
});

test("the start of a long watch does not set klog's zone", () => {
  const files = {
    'a.log': log(access(540, '9m0s', { id: 'watch' }), trace(600, 600, { id: 'a' })),
    'audit.log': log(audit(0, 1, { id: 'watch' }), audit(600, 600, { id: 'a' })),
  };
  expect(report(files).end).toContain('10:10:00');
});

test("klog's zone comes from a shared id, else from the setting, else it is assumed aloud", () => {
  const files = (id) => ({
    'a.log': log(trace(5, 600, { id: 'a' })),
    'audit.log': log(audit(5, 600, { id, hoursBehind: 2 })),
  });
  const summary = ({ stalls, findings }) => [
    stalls.map(({ calls }) => calls),
    findings.some(({ code }) => code === 'clock-assumed'),
  ];
  expect(summary(report(files('a')))).toEqual([[1], false]);
  expect(summary(report(files('b'), { utcOffset: '+02:00' }))).toEqual([[2], false]);
  expect(summary(report(files('b')))).toEqual([[1, 1], true]);
});

test('a comparison finds the wait that differs', () => {
  const run = (wait, ...more) =>
    analysisOf(
      log(
        bringUp(),
        service(10, 'a/db'),
        service(10.01, 'a/db-metrics'),
        service(10 + wait, 'a/web'),
        service(20 + wait, 'a/api'),
        ...more,
      ),
    );
  const { divergences, services } = compare(
    ...[run(200, service(900, 'a/extra')), run(50)].map((own) => sideOfComparison(own, verdictOf(own).findings)),
  );
  expect(divergences).toMatchObject([{ after: 'a/db', before: 'a/web', a: 199_990, b: 49_990 }]);
  expect(services.slice(-2)).toEqual([
    { name: 'a/api', a: 220_000, b: 70_000, mostlyAfter: 'a/db' },
    { name: 'a/extra', a: 900_000, b: null, mostlyAfter: null },
  ]);
});

test('a crash loop without last words is reported', () => {
  expect(messages(log(bringUp(), bringUp(60), bringUp(120), bringUp(180)), 'process-restarted')).toEqual([
    'error: kube-apiserver was restarted 3 times (10:00:03 to the end)',
  ]);
});

test('a lone call that timed out is one finding, with its time', () => {
  const timeout = error(20, 'post-timeout activity - time-elapsed: 1ms, GET "/api/v1/namespaces/shop/pods/cart"');
  expect(report(log(trace(20, 5000), timeout)).findings).toMatchObject([
    {
      code: 'failed-call',
      headline: expect.stringMatching(/^Get pods shop\/cart timed out .* after 5 s/),
      extent: 'at 10:00:20',
    },
  ]);
});

test('a short stall is not blamed for a lease that failed beside it', () => {
  const failure = error(20, 'error retrieving resource lock kube-system/kube-scheduler: connection refused');
  expect(messages(log(trace(20, 600), failure), 'slow-call').join()).not.toContain('lease');
});

test("a client's slow list is not blamed on the apiserver", () => {
  const list = trace(40, 30_000, { steps: [['Objects listed', 30_000]] }).replace(
    /"Get" \S+/,
    '"Reflector ListAndWatch" name:x.go:1',
  );
  expect(report(log(list)).stalls.map(({ cause }) => cause)).toEqual(['unknown']);
});

test('several failed renewals are dated from the first', () => {
  const failure = (at) => error(at, 'error retrieving resource lock kube-system/kube-scheduler: connection refused');
  const leads = line(0, 'successfully acquired lease kube-system/kube-scheduler');
  const extentOf = (...times) =>
    report({ 'kube-scheduler.log': log(leads, ...times.map(failure)) }).findings.find(
      ({ code }) => code === 'lease-at-risk',
    ).extent;
  expect([extentOf(20), extentOf(20, 22)]).toEqual([expect.stringMatching(/^at /), expect.stringMatching(/^from /)]);
});

test('a quote leaves out the frame of k9s', () => {
  expect(report(log(error(0, 'Failed to mix: the bowl is odd │'))).findings[0].quote.text).toBe(
    'Failed to mix: the bowl is odd',
  );
});
