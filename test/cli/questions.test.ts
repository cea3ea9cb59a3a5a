import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { event } from '../support/events';
import { log } from '../support/logs';
import { SAMPLE, sample } from '../support/read';

const run = (args, input?) => spawnSync(process.execPath, ['dist/cli.js', ...args], { input, encoding: 'utf8' });
const HEALTHY = 'test/samples/recordings/v1.34-healthy.log';

test('stats prints log text as text, in a table and in CSV', () => {
  const input = log(event(1, 'get', 'shop/pods/a', { user: '=cmd\x1b[2J' }));
  expect(run(['stats', '-', '--by', 'user', '--format', 'csv'], input).stdout).toBe(
    "user,count,failed,rejected,p50Ms,p99Ms,maxMs,totalMs\n'=cmd\\x1b[2J,1,0,0,5,5,5,5\n",
  );
  expect(run(['stats', '-', '--by', 'user'], input).stdout).toMatch(/^=cmd\\x1b\[2J +1 /m);
});

test('stats says when it has only the slow tail', () => {
  expect(run(['stats', `${SAMPLE}/apiserver.log`]).stdout).toMatch(/slow tail/);
});

test('explain tells the same of an audit-id, a Trace id and a line', () => {
  const lines = sample('apiserver').split('\n');
  const at = lines.findLastIndex((line) => /Trace\[\d+\]: "Update".*audit-id/.test(line));
  const [, trace, id] = /Trace\[(\d+)\].*audit-id:([\w-]+)/.exec(lines[at]);
  const [first, ...others] = [id, trace, `apiserver.log:${at + 2}`].map(
    (what) => run(['explain', what, SAMPLE]).stdout,
  );
  expect(others).toEqual([first, first]);
  for (const part of [
    /waiting for etcd/,
    /█/,
    /Part of a stall/,
    /Evidence:/,
    /finding 1 \(error\)/,
    /audit\.log:\d+ +audit event/,
    /trace\.go#L/,
  ])
    expect(first).toMatch(part);
});

test.each([
  [['explain', 'nothing', SAMPLE], /no record has the audit-id/],
  [['explain', 'other.log:3', SAMPLE], /no log is called other\.log/],
  [['explain', 'scheduler.log:999', SAMPLE], /line 999 of scheduler\.log is in no record/],
  [['history', 'cart', SAMPLE], /write RESOURCE\/NAME/],
  [['history', 'pods/a', '-'], /namespaces one and two: choose one with -n/],
  [['stats', SAMPLE, '--by', 'colour'], /Choose from user/],
  [['stats', SAMPLE, '--where', 'colour:red'], /"colour" is no key/],
])('%j is refused', (args, message) => {
  const { status, stderr } = run(args, log(event(1, 'delete', 'one/pods/a'), event(2, 'delete', 'two/pods/a')));
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test('compare leads with what is new, and calls nothing gone that the other log is too short to show', () => {
  expect(run(['compare', HEALTHY, SAMPLE]).stdout).toMatch(
    /^B looks worse: etcd stalled[^]*?\n\nA: .*\nB: .*\n\nNew in B, at a time .*\n +error +etcd stalled/,
  );
  const { changes, clients } = JSON.parse(run(['compare', SAMPLE, HEALTHY, '--format', 'json']).stdout);
  expect(changes[0]).toMatchObject({ change: 'unknown', name: 'slow-call: etcd', b: null });
  expect(clients.map(({ name }) => name)).toContain('kube-scheduler');
  expect(
    JSON.parse(run(['compare', SAMPLE, SAMPLE, '--format', 'json']).stdout).changes.filter(
      ({ change }) => change !== 'same',
    ),
  ).toEqual([]);
});
