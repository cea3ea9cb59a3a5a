import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { error, log } from '../support/logs';
import { SAMPLE, sample } from '../support/read';

const filter = (query, path) => ['dist/cli.js', 'filter', '--', query, path];

test.concurrent.each(['cause:etcd', 'cause:unknown', '-is:slow'])(
  'a slow pipe gives what its file gives for %s',
  async (query) => {
    const child = spawn(process.execPath, filter(query, '-'));
    const printed = text(child.stdout);
    for (const record of sample('apiserver').split(/^(?=[IWEF]\d{4} )/m)) {
      child.stdin.write(record);
      await sleep(40);
    }
    child.stdin.end();
    expect(await printed).toBe(
      execFileSync(process.execPath, filter(query, `${SAMPLE}/apiserver.log`), { encoding: 'utf8' }),
    );
  },
);

test('an error that waits for its call is printed when the pipe stays silent', async () => {
  const child = spawn(process.execPath, filter('severity:error', '-'));
  child.stdin.write(log(error(1, 'bad')));
  expect(String(await once(child.stdout, 'data'))).toBe(log(error(1, 'bad')));
  child.stdin.end();
});
