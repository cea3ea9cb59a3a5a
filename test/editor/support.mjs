// Logs that several editor tests use.
import { readFileSync } from 'node:fs';

export const sample = (name) => readFileSync(`test/samples/etcd-stall/${name}.log`, 'utf8');
export const recording = (name) => readFileSync(`test/samples/recordings/${name}.log`, 'utf8');

/** One record a second from 17:00, or as many as `perSecond` says. */
export function numbered(from, to, perSecond = 1, padding = '') {
  const clock = (i) => new Date((17 * 3600 + i / perSecond) * 1000).toISOString().slice(11, 23);
  return Array.from(
    { length: to - from },
    (_, i) => `I1225 ${clock(from + i)}000   21110 x.go:1] ${padding}n${from + i}.\n`,
  ).join('');
}

/** The sample, and then this many megabytes of ordinary lines. */
export const large = (megabytes) => sample('apiserver') + numbered(0, megabytes * 4000, 100, 'x'.repeat(220) + ' ');
