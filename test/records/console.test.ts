import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { endingOf } from '../../server/src/analysis/runs/summary';
import { detailsOfRecord } from '../../server/src/analysis/calls/details';
import { TextSource } from '../../server/src/disk/sources';
import { IndexedSource } from '../../server/src/incident/indexed-source';
import { error, line, log } from '../support/logs';
import { lastStart } from '../support/minikube';
import { DMESG, KUBEADM_DONE, KUBEADM_REFUSED, MINIKUBE_RETRY, PASTES } from '../support/pastes';
import { analysisOf, partOf, recordsOf } from '../support/read';

const read = (text) => recordsOf(partOf(text)).map((record) => record.replace(/^(.)[^\]]*\] /, '$1 '));
const runsOf = (text) => analysisOf(text).runs.all.map(({ component, ending }) => `${component.name} ${ending}`);
const ofKubeadm = (seconds, pid) => line(seconds, 'could not fetch a version', 'W').replace('      1', `   ${pid}`);

describe('kubeadm', () => {
  test("has a failure's errors in the record of its heading", () => {
    expect(read(KUBEADM_REFUSED).at(-1)).toBe(
      `F ${KUBEADM_REFUSED.slice(KUBEADM_REFUSED.indexOf('error exec')).trim()}`,
    );
  });

  test('has its explanation there too, but not the question below it', () => {
    const failure = [
      'Unfortunately, an error has occurred:',
      '        timed out waiting for the condition',
      '',
      'This error is likely caused by:',
      '        - The kubelet is not running',
      '',
      "error: error execution phase wait-control-plane: couldn't initialize a Kubernetes cluster",
    ];
    expect(read(log('[kubelet-check] Initial timeout of 40s passed.', '', ...failure, '', 'What now?')).at(-1)).toBe(
      `F ${failure.filter(Boolean).join('\n')}`,
    );
  });

  test.each([
    ['alone', KUBEADM_REFUSED + KUBEADM_DONE],
    ['with klog', `${ofKubeadm(0, 2210)}\n${KUBEADM_REFUSED}${ofKubeadm(3, 2290)}\n${KUBEADM_DONE}`],
    ['with klog in the first', `${ofKubeadm(0, 2210)}\n${KUBEADM_REFUSED}$ sudo kubeadm init\n${KUBEADM_DONE}`],
    ['under a prefix', (KUBEADM_REFUSED + KUBEADM_DONE).replace(/^(?=[^]+)/gm, '    cp1: ')],
    ['in a journal', (KUBEADM_REFUSED + KUBEADM_DONE).replace(/^(?=[^]+)/gm, 'Jan 02 10:00:00 cp1 cloud-init[7]: ')],
    [
      'as join',
      log(
        '[preflight] Running pre-flight checks',
        'error execution phase preflight: odd',
        '[preflight] Running pre-flight checks',
        'This node has joined the cluster:',
      ),
    ],
  ])('has a run for each time that it was run: %s', (_, text) => {
    expect(runsOf(text)).toEqual(['kubeadm failed', 'kubeadm shutdown']);
  });

  test('that was interrupted and run again has two', () => {
    expect(runsOf(log('[init] Using Kubernetes version: v1.31.4', '^C') + KUBEADM_DONE)).toEqual([
      'kubeadm open',
      'kubeadm shutdown',
    ]);
  });

  test("does not take a kubelet's lines for its own", () => {
    const kubelet = line(0, '"Kubelet version" kubeletVersion="v1.31.4"', 'I', 'server.go:486').replace(
      '      1',
      '   4000',
    );
    expect(runsOf(`${kubelet}\n${KUBEADM_REFUSED}`)).toEqual(['kubelet open', 'kubeadm failed']);
  });

  test('gives no time that its lines do not have', () => {
    const { incident, runs } = analysisOf(`${ofKubeadm(0, 2210)}\n${KUBEADM_REFUSED}`);
    expect(endingOf(incident, runs.all[0])).toBe('failed');
  });
});

test("a paste of minikube's log keeps a command's output in the record that quotes it, up to a prompt", () => {
  const exit = line(1, 'X Exiting due to GUEST_START: status 1', 'W', 'out.go:239').replace('      1', '   4242');
  const quoted = ['stdout:', '[init] Using Kubernetes version: v1.31.4', 'stderr:', ofKubeadm(0, 2210), 'Error: odd'];
  const text = log(exit, ...quoted.slice(0, 2), '', ...quoted.slice(2), '$ kubectl logs a', error(5, 'other'));
  expect(read(text)).toEqual([`W X Exiting due to GUEST_START: status 1\n${quoted.join('\n')}`, 'E other']);
});

describe('minikube', () => {
  const [done, exit] = ['🏄  Done! kubectl is now configured', '❌  Exiting due to GUEST_START: failed to start node'];

  test('keeps what it quotes of kubeadm in one record, and is done after it', () => {
    expect(read(MINIKUBE_RETRY + done).map((record) => `${record[0]} ${record.split('\n').length}`)).toEqual([
      'I 1',
      'I 2',
      'E 6',
      'I 1',
    ]);
    expect(runsOf(MINIKUBE_RETRY + done)).toEqual(['minikube shutdown']);
  });

  test.each([
    [
      'emoji',
      ['😄  minikube v1.36.0 on Ubuntu', exit, '💡  Suggestion: try again', '😄  minikube v1.36.0 on Ubuntu', done],
    ],
    [
      'plain signs',
      [
        '* minikube v1.36.0 on Microsoft Windows 11',
        'X Exiting due to GUEST_START: no',
        '',
        '* Suggestion: none',
        '* [dev] minikube v1.36.0 on Microsoft Windows 11',
        '* Done! kubectl is now configured',
      ],
    ],
    [
      'German',
      [
        '😄  minikube v1.36.0 auf Ubuntu',
        '❌  Beenden wegen GUEST_START: nein',
        '😄  minikube v1.36.0 auf Ubuntu',
        '🏄  Fertig! kubectl ist jetzt konfiguriert',
      ],
    ],
  ])('has a run for each start, with %s', (_, lines) => {
    expect(runsOf(log(...lines))).toEqual(['minikube failed', 'minikube shutdown']);
  });

  test('has one run in its own log, which repeats what it printed', () => {
    const own = (message) => line(0, message, 'I', 'out.go:177').replace('      1', '   4242');
    expect(
      runsOf(
        log(
          own('* minikube v1.36.0 on Ubuntu'),
          '* minikube v1.36.0 on Ubuntu',
          own('stdout:'),
          KUBEADM_REFUSED.split('\n')[0],
        ),
      ),
    ).toHaveLength(1);
  });

  test.each([
    ['|', '02 Jan 26 17:00 ICT', '02 Jan 26 17:03 ICT', 'shutdown'],
    ['│', '02 Jan 26 17:00 +07', '02 Jan 26 17:03 +07', 'shutdown'],
    ['|', '02 Jan 26 17:00 ICT', '', 'open'],
    ['|', '02 Jan 26 16:00 ICT', '02 Jan 26 16:03 ICT', 'open'],
  ])('with the audit row %s %s %s has the ending %s', (bar, start, end, ending) => {
    const row = ['', 'start', '--force', 'minikube', 'me', 'v1.36.0', start, end, ''].join(` ${bar} `).trim();
    expect(runsOf(log('==> Audit <==', row, '') + lastStart())).toEqual([`minikube ${ending}`]);
  });
});

test("kubectl's own error is no death of the program above it", () => {
  expect(runsOf(log(line(0, 'a'), 'me@desk:~$ kubectl get po', 'error: You must be logged in'))).toEqual([
    'unknown open',
    'kubectl open',
  ]);
});

test('a log without times has not crashed', () => {
  const { incident, runs } = analysisOf(log('[INFO] plugin/reload: Running configuration'));
  expect([runs.all[0].ending, endingOf(incident, runs.all[0])]).toEqual(['open', 'its lines have no times']);
});

describe('dmesg', () => {
  const KILL = 'Out of memory: Killed process 7 (etcd) total-vm:1kB';

  test.each([
    ['[ 8123.400000]', undefined],
    ['<3>[ 8123.400000][ T123]', undefined],
    ['[Fri Jan  2 10:14:03 2026]', '0102 10:14:03'],
    ['kern  :err   : [Fri Jan  2 10:14:03 2026]', '0102 10:14:03'],
    ['2026-01-02T10:14:03,000000+00:00', '0102 10:14:03'],
    ['[Jan 2 10:14] a\n[  +3.000000]', '0102 10:14:03'],
  ])('is read behind %s', (stamp, time) => {
    const { incident } = analysisOf(log(`${stamp} ${KILL}`));
    const last = incident.records.length - 1;
    const { text } = incident.textOf(last);
    expect([text[0], incident.messageOf(last), incident.processOf(last).component.name]).toEqual(['E', KILL, 'kernel']);
    expect(incident.streamOf(last).stream.hasTime ? text.slice(1, 14) : undefined).toBe(time);
  });

  test("has no error for WSL's disks", () => {
    const failed = '[   9.000000] Buffer I/O error on dev sdc, logical block 1';
    expect(
      [log(failed), log('[   1.000000] WSL (1) WARNING: odd', failed)].map((text) => read(text).at(-1)[0]),
    ).toEqual(['E', 'I']);
  });

  test('does not stretch the time of the logs beside it', () => {
    const { span } = analysisOf(
      log('==> dmesg <==') + DMESG.replace('Jan 2', 'Jan 1') + log('==> kubelet <==', line(0, 'a'), line(5, 'b')),
    );
    expect(span[1] - span[0]).toBe(5000);
  });

  test("is not a web server's log", () => {
    expect(read(log('[Fri Jan 02 10:00:00 2026] [error] [client 10.0.0.1] File does not exist'))).toEqual([]);
  });
});

describe("Fluent Bit's stdout", () => {
  const failure = error(0, '"Failed to watch" err="Get \\"https://a\\": connection refused"');
  const head = (pod) =>
    `[0] kube.var.log.containers.${pod}_shop_app-${'a'.repeat(64)}.log: [[1767348000.000000000, {}], {`;

  test.each([
    ['on one line', `${head('a-0')}"stream"=>"stderr", "log"=>"${failure}", "kubernetes"=>{"pod_name"=>"a-0"}}]`],
    ["with Docker's line feed", `${head('a-0')}"log"=>"${failure}\n", "stream"=>"stderr"}]`],
    ['with the escapes kept', `${head('a-0')}"log"=>${JSON.stringify(`${failure}\n`)}}]`],
    [
      'in parts',
      `${head('a-0')}"_p"=>"P", "log"=>"${failure.slice(0, 60)}"}]\n${head('a-0')}"_p"=>"F", "log"=>"${failure.slice(60)}"}]`,
    ],
    ['under any tag', `[0] app: [1767348000.000000000, {"log"=>"${failure}", "pod_name"=>"a-0"}]`],
  ])('keeps the whole line and its pod %s', (_, text) => {
    const { incident } = analysisOf(log(text));
    expect([incident.records.length, incident.textOf(0).text, incident.processOf(0).pod]).toEqual([1, failure, 'a-0']);
    expect(incident.sources[0].index.skipped.all).toEqual([]);
  });
});

test.each([1, 200])('the old access record of a 500 with %i frames is one failed call, with its reason', (frames) => {
  const status = `${JSON.stringify({ kind: 'Status', message: 'quota "a" timed out', details: { causes: [{}] } })}\n`;
  const text = log(
    line(0, 'POST /api/v1/namespaces/shop/pods: (10.002s) 500'),
    'goroutine 88 [running]:',
    ...Array(frames).fill(
      'net/http.HandlerFunc.ServeHTTP(0xc01f3a62a0, 0x1f4)\n\t/go/src/net/http/server.go:204 +0xc8',
    ),
    '',
    `logging error output: ${JSON.stringify(status)}`,
    ' [importer/v1 (linux/amd64) kubernetes/$Format 10.0.0.9:45519]',
    'That is all.',
  );
  const { incident, calls } = analysisOf(text);
  expect(incident.textOf(0).text).toBe(text.replace('\nThat is all.\n', ''));
  expect(detailsOfRecord(incident, 0)).toMatchObject({
    status: 500,
    error: 'quota "a" timed out',
    request: { address: '10.0.0.9' },
  });
  expect([calls.length, calls.failure[0] > 0]).toEqual([1, true]);
});

test('pastes in any order give the same in any chunks, and when they are appended to', () => {
  const start = log(...Array.from({ length: 700 }, (_, i) => line(i, 'a'.repeat(70))));
  const parts = fc.array(
    fc.constantFrom(...Object.values(PASTES), log(error(800, 'odd')), '$ kubectl -n shop get po\n', '\n'),
  );
  fc.assert(
    fc.property(parts, fc.integer({ min: 1, max: 500 }), fc.nat(), (pasted, chunkBytes, cut) => {
      const lines = pasted.join('').split(/(?<=\n)/);
      const whole = recordsOf(partOf(start + lines.join('')));
      const grown = new IndexedSource(
        'a.log',
        new TextSource(start + lines.splice(0, cut % (lines.length + 1)).join('')),
        chunkBytes,
      );
      while (grown.step());
      (grown.bytes as TextSource).append(lines.join(''));
      while (grown.step());
      expect(recordsOf(grown)).toEqual(whole);
    }),
    { numRuns: 60 },
  );
});
