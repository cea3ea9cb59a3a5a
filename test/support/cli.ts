import { spawnSync } from 'node:child_process';

export const run = (args, input?) =>
  spawnSync(process.execPath, ['dist/cli.js', ...args], { input, encoding: 'utf8', maxBuffer: 2 ** 28 });

export const json = (args, input?) => JSON.parse(run([...args, '--format', 'json'], input).stdout);
