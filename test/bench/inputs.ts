// The large inputs of the benchmark. Each function writes one of about this many bytes, and returns its path.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generate, grow, growStamped } from '../support/grow.mjs';
import { again } from '../support/faults';
import { error, flatten, log } from '../support/logs';
import { SAMPLE } from '../support/read';

const RECORDINGS = 'test/samples/recordings';
const STAMP = '2025-03-01T10:00:00.123456789Z';

const onlyTraces = { keep: (record) => record.includes('Trace[') };
const eachLine = (wrap) => (text) => text.replace(/^.+$/gm, wrap);
/** A number that looks random, so that figures differ from line to line as real ones do. */
const scattered = (n, below) => (Math.imul(n + 1, 0x9e3779b1) >>> 4) % below;
const hex = (n, digits) =>
  scattered(n, 2 ** 28)
    .toString(16)
    .padStart(7, 'a')
    .repeat(10)
    .slice(0, digits);
const headerAt = (letter, time, site) =>
  `${letter}${time.slice(5, 7)}${time.slice(8, 10)} ${time.slice(11, 23)}417     812 ${site}]`;

export const PLAIN = {
  'mostly traces': (file, bytes, wrap?) => grow(`${SAMPLE}/apiserver.log`, file, bytes, { ...onlyTraces, wrap }),
  'mostly access lines': (file, bytes) => grow(`${RECORDINGS}/v1.29-mixed-v3.log`, file, bytes),
  'traces and failures': (file, bytes) => grow(`${SAMPLE}/apiserver.log`, file, bytes),
};

export const auditLog = (file, bytes) => growStamped(`${SAMPLE}/audit.log`, file, bytes);

const wrapped = (wrap) => (file, bytes) => PLAIN['mostly traces'](file, bytes, wrap);

/** A member on a slow disk: most lines are warnings, each with its own figures. */
function etcdLine(n, time) {
  const took = `${100 + scattered(n, 900)}.${scattered(n + 1, 999_999)}ms`;
  const key = `/registry/pods/shop/cart-${scattered(scattered(n, 3000), 2 ** 26).toString(36)}`;
  const trace = scattered(n, 2 ** 28) + 2 ** 28;
  const lines = [
    {
      level: 'warn',
      caller: 'etcdserver/util.go:170',
      msg: 'apply request took too long',
      took,
      'expected-duration': '100ms',
      prefix: 'read-only range ',
      request: `key:"${key}" `,
      response: `range_response_count:1 size:${scattered(n, 9000)}`,
    },
    {
      level: 'info',
      caller: 'traceutil/trace.go:171',
      msg: `trace[${trace}] range`,
      detail: `{range_begin:${key}; range_end:; response_count:1; response_revision:${1e6 + n}; }`,
      duration: took,
      start: time,
      end: time,
      steps: [`trace[${trace}] 'agreement among raft nodes before linearized reading'  (duration: ${took})`],
      step_count: 1,
    },
    { level: 'warn', caller: 'wal/wal.go:805', msg: 'slow fdatasync', took, 'expected-duration': '1s' },
    {
      level: 'info',
      caller: 'mvcc/kvstore_compaction.go:66',
      msg: 'finished scheduled compaction',
      'compact-revision': 1e6 + n,
      took,
      hash: trace,
    },
  ];
  const { level, ...rest } = lines[[0, 1, 0, 1, 1, 2, 0, 3][n % 8]];
  return JSON.stringify({ level, ts: time, ...rest });
}

/** A node with 110 pods, some of which crash, among the lines of containerd and systemd. */
function journalLine(n, time) {
  const pod = scattered(n, 110);
  const [name, uid] = [`shop/cart-${hex(pod, 5)}`, `${hex(pod, 8)}-4d55-4acc-8985-${hex(pod + 1, 12)}`];
  const kubelet = (letter, site, message) => `kubelet[812]: ${headerAt(letter, time, site)} ${message}`;
  const lines = [
    kubelet('I', 'scope.go:117', `"RemoveContainer" containerID="${hex(n, 64)}"`),
    kubelet(
      'E',
      'pod_workers.go:1298',
      `"Error syncing pod, skipping" err="failed to \\"StartContainer\\" for \\"app\\" with CrashLoopBackOff: \\"back-off 5m0s restarting failed container=app pod=${name.slice(5)}_shop(${uid})\\"" pod="${name}" podUID="${uid}"`,
    ),
    kubelet(
      'I',
      'kubelet.go:2453',
      `"SyncLoop (PLEG): event for pod" pod="${name}" event={"ID":"${uid}","Type":"ContainerDied","Data":"${hex(n, 64)}"}`,
    ),
    kubelet(
      'I',
      'reconciler_common.go:258',
      `"operationExecutor.VerifyControllerAttachedVolume started for volume \\"config\\" (UniqueName: \\"kubernetes.io/configmap/${uid}-config\\") pod \\"${name.slice(5)}\\" (UID: \\"${uid}\\") " pod="${name}"`,
    ),
    `containerd[640]: time="${time}" level=info msg="StartContainer for \\"${hex(n, 64)}\\" returns successfully"`,
    `systemd[1]: cri-containerd-${hex(n, 64)}.scope: Deactivated successfully.`,
  ];
  const day = new Date(time).toUTCString();
  return `${day.slice(8, 11)} ${day.slice(5, 7)} ${time.slice(11, 19)} worker-1 ${lines[[0, 1, 2, 3, 2, 3, 1, 4, 0, 5][n % 10]]}`;
}

/** The logs of so many pods over the same hours. */
function bundle(folder, bytes, pods = 100) {
  mkdirSync(folder);
  const samples = [`${SAMPLE}/apiserver.log`, `${RECORDINGS}/v1.29-mixed-v3.log`];
  for (let i = 0; i < pods; i++) {
    const file = join(folder, `${i % 4 === 3 ? 'etcd' : 'kube-apiserver'}-cp${i}.log`);
    // Logs with the same microseconds would be taken for copies.
    const own = (digits) => String((Number(digits) + 7 * i) % 1000).padStart(3, '0');
    // They are of one cluster, which has only one first boot.
    const wrap = (text) =>
      text
        .replace(/^.*(?:created PriorityClass|allocated clusterIPs).*\n/gm, '')
        .replace(/(?<=^[IWEF]\d{4} [\d:]{8}\.\d{3})\d{3}/gm, own);
    if (i % 4 === 3) generate(file, bytes / pods, (n, time) => etcdLine(n + i, time.replace('Z', `${own(0)}Z`)));
    else grow(samples[i % 2], file, bytes / pods, { wrap, ...(i % 4 === 0 && onlyTraces) });
  }
  return folder;
}

export const OTHER_FORMS = {
  'Docker JSON': wrapped(eachLine((line) => JSON.stringify({ log: `${line}\n`, stream: 'stderr', time: STAMP }))),
  'journal JSON': wrapped(
    eachLine((line) =>
      JSON.stringify({
        __REALTIME_TIMESTAMP: '1740823200123456',
        _HOSTNAME: 'cp1',
        SYSLOG_IDENTIFIER: 'kube-apiserver',
        _PID: '812',
        MESSAGE: line,
      }),
    ),
  ),
  'a CRI prefix': wrapped(eachLine((line) => `${STAMP} stderr F ${line}`)),
  'a flattened log': wrapped((text) => `${flatten(text)} `),
  "etcd's JSON": (file, bytes) => generate(file, bytes, etcdLine),
  "a kubelet's journal": (file, bytes) => generate(file, bytes, journalLine),
  'a bundle of 100 files': bundle,
};

export function manyPods(file, bytes) {
  return generate(file, bytes, (n, time) => {
    const pod = scattered(n, 5000);
    return `[pod/cart-${hex(pod, 9)}-${pod.toString(36)}/app] ${headerAt('I', time, 'main.go:88')} "Reconciled the object" name="shop/cart-${n}" took="${scattered(n, 900)}ms"`;
  });
}

const failingPods = (file, bytes) =>
  generate(
    file,
    bytes,
    (n, time) =>
      `${headerAt('E', time, 'pod_workers.go:1298')} "Error syncing pod, skipping" err="failed to \\"StartContainer\\" for \\"app\\" with CrashLoopBackOff" pod="shop/job-${n}"`,
  );

/** As in a large must-gather. */
export function podFolders(folder, count) {
  const refused = 'Get "https://10.0.0.1:6443/api/v1/pods": dial tcp 10.0.0.1:6443: connect: connection refused';
  for (let n = 0; n < count; n++) {
    const container = join(folder, `pods/shop_app${n.toString(36)}x_${hex(n, 8)}/app`);
    mkdirSync(container, { recursive: true });
    writeFileSync(join(container, '0.log'), log(...again((at) => error(at, refused), 10, 9, n / 1000)));
  }
  return folder;
}

export const siteRules = (count) =>
  `version: 1\nrules:\n${Array.from({ length: count }, (_, n) => `  - { id: r${n}, match: '"seal ${n} broken"', severity: error, headline: a }\n`).join('')}`;

const manyObjects = (file, bytes) =>
  generate(file, bytes, (n, time) =>
    JSON.stringify({
      kind: 'Event',
      auditID: `${hex(n, 8)}-${n}`,
      stage: 'ResponseComplete',
      requestURI: `/api/v1/namespaces/shop/configmaps/settings-${n}`,
      verb: 'get',
      user: { username: 'operator' },
      objectRef: { resource: 'configmaps', namespace: 'shop', name: `settings-${n}` },
      responseStatus: { code: 200 },
      requestReceivedTimestamp: time,
      stageTimestamp: time,
    }),
  );

/** Each has its input, and the command that is run on it. */
export const CROWDED = {
  '500 files that overlap': [(folder, bytes) => bundle(folder, bytes, 500), 'report'],
  'history on them': [(folder, bytes) => bundle(folder, bytes, 500), 'history', 'configmaps/inventory'],
  'each line names another failing pod': [failingPods, 'report'],
  'stats by name, each request for another object': [manyObjects, 'stats', '--by', 'name'],
};
