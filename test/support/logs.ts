// Small logs for tests. Times are seconds after 10:00:00 on 2 January.

const clock = (seconds) => new Date(Date.UTC(2026, 0, 2, 10) + Math.round(seconds * 1000)).toISOString().slice(11, 23);

export const log = (...records) => `${records.join('\n')}\n`;

export function line(seconds, message, severity = 'I', site = 'x.go:1') {
  return `${severity}0102 ${clock(seconds)}000       1 ${site}] ${message}`;
}

export const error = (seconds, message, site?) => line(seconds, message, 'E', site);

let nextId = 1000;

/** A 1.28 handler block that ends at `end`. Each step is `[name, ms]` and ends with the block. */
export function trace(
  end,
  ms,
  {
    verb = 'Get',
    url = '/api/v1/namespaces/shop/pods/cart',
    agent = 'kubectl/v1',
    client = '10.0.0.1',
    id = `id-${nextId}`,
    steps = undefined,
  } = {},
) {
  const marker = `Trace[${nextId++}]:`;
  const method = { Get: 'GET', List: 'LIST', Update: 'PUT', Create: 'POST' }[verb];
  const fields = `accept:*/*,audit-id:${id},client:${client},protocol:HTTP/2.0,url:${url},user-agent:${agent},verb:${method}`;
  const start = clock(end - ms / 1000);
  const usual =
    verb === 'Get'
      ? [`---"About to write a response" ${ms}ms (${clock(end)})`]
      : [
          `["GuaranteedUpdate etcd3" audit-id:${id},key:/k ${ms}ms (${start})`,
          ` ---"Txn call completed" ${ms}ms (${clock(end)})]`,
        ];
  const own = steps?.map((step) => (typeof step === 'string' ? step : `---"${step[0]}" ${step[1]}ms (${clock(end)})`));
  return [
    line(end, `${marker} "${verb}" ${fields} (02-Jan-2026 ${start}) (total time: ${ms}ms):`, 'I', 'trace.go:236'),
    ...(own ?? usual).map((step) => `${marker} ${step}`),
    `${marker} [${ms}ms] [${ms}ms] END`,
  ].join('\n');
}

export function access(
  end,
  latency,
  {
    status = 200,
    uri = '/api/v1/namespaces/shop/pods/cart',
    id = `id-${nextId++}`,
    agent = 'kubectl/v1',
    extra = '',
  } = {},
) {
  return line(
    end,
    `"HTTP" verb="GET" URI="${uri}" latency="${latency}" userAgent="${agent}" audit-ID="${id}" srcIP="10.0.0.1:4321"${extra} resp=${status}`,
    'I',
    'httplog.go:132',
  );
}

export function audit(end, ms, { id = `id-${nextId++}`, code = 200, annotations = {}, hoursBehind = 0 } = {}) {
  const stamp = (seconds) => `2026-01-02T${clock(seconds - hoursBehind * 3600)}000Z`;
  return JSON.stringify({
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    auditID: id,
    stage: 'ResponseComplete',
    requestURI: '/api/v1/namespaces/shop/pods/cart',
    verb: 'get',
    user: { username: 'ops' },
    sourceIPs: ['10.0.0.1'],
    userAgent: 'kubectl/v1',
    responseStatus: { code },
    requestReceivedTimestamp: stamp(end - ms / 1000),
    stageTimestamp: stamp(end),
    annotations,
  });
}

export function bringUp(start = 0, version = 'v1.28.13') {
  return [
    line(start, `Version: ${version}`, 'I', 'server.go:148'),
    line(start + 0.5, 'Loaded 12 mutating admission controller(s) successfully in the following order: A'),
    line(start + 1, 'Skipping API batch/v1beta1 because it has no resources.', 'W'),
    line(start + 2, 'Serving securely on [::]:6443'),
    line(start + 2.1, 'Waiting for caches to sync for configmaps'),
    line(start + 2.2, 'Caches are synced for configmaps'),
    line(start + 3, 'all system priority classes are created successfully or already exist.'),
  ].join('\n');
}

export const service = (seconds, name) =>
  line(seconds, `"allocated clusterIPs" service="${name}" clusterIPs={"IPv4":"10.96.0.7"}`);

export const flatten = (text) => text.replace(/\s+/g, ' ').trim();
