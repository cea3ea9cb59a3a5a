import { describe, expect, test } from 'vitest';
import { ClusterState } from '../../server/src/analysis/state';
import { error, line, log } from '../support/logs';
import { DESCRIBED_POD, PODS } from '../support/pastes';
import { analysisOf, partOf, recordsOf } from '../support/read';

const read = (text) => recordsOf(partOf(text)).map((record) => record.replace(/^(.)[^\]]*\] /, '$1 '));
const stateOf = (text) => new ClusterState(analysisOf(text).incident);
const statuses = (text) => stateOf(text).pods.map(({ name, status }) => `${name} ${status}`);

describe('an Event', () => {
  const WORDS = 'Failed to pull image "a:1":  not found';
  const fact = (rest, object = ' pod="cart-0"') =>
    `W "Event" type="Warning" reason="Failed"${object} message=${JSON.stringify(WORDS)} ${rest}`;
  const [once, often] = ['count=1 age="5m"', 'count=9 age="5m" firstAge="2h"'];

  test.each([
    ['get events', `5m    Warning   Failed   pod/cart-0   ${WORDS}`, fact(once)],
    ['get events -A', `shop   5m    Warning   Failed   pod/cart-0   ${WORDS}`, fact(once, ' pod="shop/cart-0"')],
    [
      'get events -o wide',
      `5m   Warning   Failed   pod/cart-0   spec.containers{app}   kubelet, n1   ${WORDS}   2h   9   cart-0.17a3c9e1b2d4f506`,
      fact(often),
    ],
    ['kubectl events', `5m (x9 over 2h)   Warning   Failed   Pod/cart-0   ${WORDS}`, fact(often)],
    ['get events of 1.13', `5m   Warning   Failed   Pod   ${WORDS}`, fact(once, '')],
    [
      'get events of 1.11',
      `5m   2h   9   cart-0.17a3c9e1b2d4f506   Pod   spec.containers{app}   Warning   Failed   kubelet, n1   ${WORDS}`,
      fact(often),
    ],
    ['get events of 1.4', `5m   2h   9   cart-0   Pod      Warning   Failed   {kubelet n1}   ${WORDS}`, fact(often)],
    ['describe', `  Warning  Failed  5m (x9 over 2h)  kubelet, n1  ${WORDS}`, fact(often, '')],
    ['describe, with no source', `  Warning  Failed  5m           ${WORDS}`, fact(once, '')],
    ['describe, squeezed', `Warning Failed 5m kubelet ${WORDS}`, fact(once, '')],
    [
      'describe of 1.5',
      `  2h\t\t5m\t\t9\t{kubelet n1}\tspec.containers{app}\tWarning\t\tFailed\t\t${WORDS}`,
      fact(often, ''),
    ],
  ])('is read from %s', (_, row, expected) => {
    expect(read(log(row))).toEqual([expected]);
  });

  test.each(['$ kubectl -n shop', 'PS C:\\Users\\me> kubectl.exe --namespace=shop', 'me@desk ~ % k -n shop'])(
    'takes its namespace and its pod from %s',
    (prompt) => {
      const text = log(`${prompt} describe po/cart-0 | tail`, `  Warning  Failed  5m  kubelet  ${WORDS}`);
      expect(read(text)).toEqual([fact(once, ' pod="shop/cart-0"')]);
    },
  );

  test('that a console wrapped is whole, and a sentence below the list is no part of it', () => {
    const row = `5m    Warning   Failed   pod/cart-0   ${'rpc error: '.repeat(15)}no such host`;
    expect(read(log(...row.match(/.{1,80}/g), row, 'Does anyone know why?'))).toEqual([
      ...read(log(row)),
      ...read(log(row)),
    ]);
  });

  test('keeps the end of a long message', () => {
    expect(read(log(`5m  Warning  Failed  pod/cart-0  ${'a: '.repeat(2000)}no such host`))[0]).toContain(
      'no such host"',
    );
  });

  test('is as old as its row says, and counts once if it is listed again', () => {
    const list = log(
      'LAST SEEN  TYPE  REASON  OBJECT  MESSAGE',
      '1m  Warning  B  pod/a  new',
      '9m  Warning  A  pod/a  old',
    );
    const { incident } = analysisOf(`${log(line(0, 'x'), line(600, 'y'))}${list}${list.replace('1m', '2m')}`);
    const { time, length } = incident.records;
    expect(Array.from({ length }, (_, record) => (time[record] - time[0]) / 1000)).toEqual([0, 60, 480, 600]);
  });
});

describe('a described pod', () => {
  const [status, , container, event] = read(DESCRIBED_POD);

  test('gives its status, its containers and its Events', () => {
    const pod = 'pod="shop/cart-6b8d7c5f9-r2w7q"';
    expect(status).toContain(`"Pod status" ${pod} node="n1" phase="Running" ready="False"`);
    expect(container).toBe(
      `W "Container status" ${pod} node="n1" container="app" state="waiting" reason="CrashLoopBackOff" restarts=63 exitCode=137 lastReason="OOMKilled" since="2026-01-02T09:42:36.000Z"`,
    );
    expect(event).toContain(`reason="BackOff" ${pod} message="Back-off restarting failed container app" count=1104`);
  });

  test('has each fact at its own line', () => {
    const { index } = partOf(DESCRIBED_POD);
    expect([0, 1, 2, 3].map((record) => index.positions.positionOf(index.startOf(record)).line + 1)).toEqual([
      5, 10, 18, 36,
    ]);
  });

  test.each([
    ['indented', (text) => text.replace(/^(?=.)/gm, '    ')],
    ['with its spaces squeezed', (text) => text.replace(/^ +/gm, '').replace(/ +/g, ' ')],
    ['padded, with CRLF', (text) => text.replace(/\n/g, '   \r\n')],
    ['without its last line break', (text) => text.trimEnd()],
  ])('is the same %s', (_, change) => {
    expect(read(change(DESCRIBED_POD))).toEqual(read(DESCRIBED_POD));
  });

  test('and the next one are two', () => {
    expect(statuses(`${DESCRIBED_POD}\n\n${DESCRIBED_POD.replace('cart-', 'web-')}`).sort()).toEqual([
      'shop/cart-6b8d7c5f9-r2w7q waiting',
      'shop/web-6b8d7c5f9-r2w7q waiting',
    ]);
  });

  test('is one pod with its row, and says nothing of the pods that the paste lacks', () => {
    const state = stateOf(PODS + DESCRIBED_POD);
    expect(state.pods.map(({ name }) => name).sort()).toEqual(['shop/cart-6b8d7c5f9-r2w7q', 'web-7c87747dfb-t99hl']);
    expect(state.lacks('shop/other-0', true)).toBe(false);
  });
});

test.each([
  ['a-0  1/1  Running  0  5m', 'a-0 running'],
  ['shop  a-0  1/2  Running  0  5m  10.0.0.9  n1  <none>  <none>', 'shop/a-0 waiting'],
  ['pod/a-0  0/1  Completed  0  5m', 'a-0 completed'],
  ['a-0  1/2  NotReady  0  5m', 'a-0 waiting'],
  ['a-0  0/1  Init:CrashLoopBackOff  4 (10s ago)  5m', 'a-0 waiting'],
  ['a-0  0/1  Error  0  5m', 'a-0 failed'],
  ['a-0  0/1  Error  3  5m', 'a-0 waiting'],
  ['a-0  0/1  Evicted  0  5m', 'a-0 failed'],
  ['a-0  0/1  SchedulingGated  0  5m', 'a-0 unknown'],
  ['a-0  1/1  Terminating  0  5m', 'a-0 terminating'],
  ['a-0  0/1  configmaps "settings" not found  0  2d', 'a-0 waiting'],
])('the row %s is %s', (row, status) => {
  expect(statuses(log(row))).toEqual([status]);
});

test('the rows of other kinds are no pods', () => {
  expect(
    read(log('web  2/2  2  2  5m', 'db  1/1  5m', 'job-1  Complete  1/1  9s  5m', 'n1  Ready  <none>  5m  v1.30.0')),
  ).toEqual([expect.stringMatching(/^I "Node condition" node="n1"/)]);
});

test.each([
  ['in a dump', log('==== START logs for container job of pod shop/check-0 ====') + PODS],
  ['under a runtime', PODS.replace(/^(?=.)/gm, '2026-01-02T10:00:00Z stdout F ')],
])('a table that a pod printed is no state of the cluster: %s', (_, text) => {
  expect(read(text)).toEqual([]);
});

test("a pod's last row counts", () => {
  expect(statuses(PODS + log('cart-6b8d7c5f9-r2w7q  2/2  Running  8 (1m ago)  3d')).sort()).toEqual([
    'cart-6b8d7c5f9-r2w7q running',
    'web-7c87747dfb-t99hl running',
  ]);
});

test.each(['', 'Jan 02 10:00:00 n1 kubelet[7]: '])(
  'a table between the lines of a log is no part of them: %s',
  (prefix) => {
    const text = log(prefix + error(0, 'before')) + PODS + log(prefix + line(1, 'after'));
    expect(read(text).map((record) => record.slice(0, 14))).toEqual([
      'E before',
      'W "Pod status"',
      'I "Pod status"',
      'I after',
    ]);
  },
);

describe("a dump's containers", () => {
  const row = (state, container, pod, namespace = '') =>
    `0123456789abc  0123456789abc  9 minutes ago  ${state}  ${container}  0  0123456789abc  ${pod}  ${namespace}`;
  const node = (name, ...pods) => [
    `Name:               ${name}`,
    ...pods.map((pod) => `  ${pod.replace('/', '     ')}     0 (0%)    0 (0%)    0 (0%)    0 (0%)    9m`),
  ];

  test('are those of one node', () => {
    const text = log(row('Running', 'app', 'a-0'), ...node('n1', 'shop/a-0', 'shop/b-0'), ...node('n2', 'shop/c-0'));
    expect(statuses(text)).toEqual(['shop/a-0 running', 'shop/b-0 waiting', 'shop/c-0 unknown']);
  });

  test('are told apart by their namespace', () => {
    const rows = [row('Exited', 'app', 'a-0', 'test'), row('Running', 'app', 'a-0', 'shop')];
    expect(statuses(log(...rows, ...node('n1', 'shop/a-0', 'test/a-0'))).sort()).toEqual([
      'shop/a-0 running',
      'test/a-0 waiting',
    ]);
  });

  test('do not run if only a sidecar does, but do after an init container', () => {
    const rows = [
      row('Exited', 'app', 'a-0'),
      row('Running', 'proxy', 'a-0'),
      row('Running', 'app', 'b-0'),
      row('Exited', 'init', 'b-0'),
    ];
    expect(statuses(log(...rows))).toEqual(['a-0 waiting', 'b-0 running']);
  });
});

test('an evicted pod is replaced by a younger one of its workload, and not by an older', () => {
  const replacementAt = (age) =>
    stateOf(log('web-7c87747dfb-x2k4q  0/1  Evicted  0  5d', `web-7c87747dfb-t99hl  1/1  Running  0  ${age}`)).podAt(0)
      .replacedBy?.name;
  expect(['3d', '9d'].map(replacementAt)).toEqual(['web-7c87747dfb-t99hl', undefined]);
});

test("a long message is masked before it is cut, since the cut may take a credential's name", () => {
  const message = `${'so '.repeat(700)}password=hunter2hunter2 ${'on '.repeat(328)}a`;
  const [record] = read(`5m    Warning   Failed   pod/cart-0   ${message}\n`);
  expect(record).toContain(' … ');
  expect(record).not.toContain('hunter2');
});
