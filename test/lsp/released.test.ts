// What users stored with the releases 5176364 and 12b9b98, as it stood on their disks.
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import manifest from '../../package.json';
import { zipOf } from '../support/archives';
import { bringUp, line, log, trace } from '../support/logs';
import { startServer, temporaryFolder } from '../support/server';

const SETTINGS = {
  slowCallSeconds: 0.5,
  slowListSeconds: 2,
  renewDeadlineSeconds: 4,
  utcOffset: '+02:00',
  filterContext: 1,
  recognizeByContent: false,
};

const server = await startServer({ settings: SETTINGS });
const files = temporaryFolder();
afterAll(() => [server.stop(), files.remove()]);

const SLOW = trace(5, 600);
const STALL = trace(20, 6000, { verb: 'Update' });
const [A, B] = [log(line(0, 'a'), line(1, 'b'), SLOW), log(line(2, 'c'))];
files.write('a.log', A);
files.write('b.log', B);
files.write('boot.log', log(bringUp()));
files.write('logs.zip', zipOf({ 'a.log': A, 'b.log': B }));
files.write('stall.log', log(line(0, 'a'), STALL));
const stored = (uri) =>
  uri
    .replaceAll('FOLDER', encodeURIComponent(pathToFileURL(files.folder).href))
    .replace('PATH', encodeURIComponent(files.folder));

test.each([
  ['klog-lens:/a.log%20%28clean%29?%7B%22sources%22%3A%5B%22FOLDER%2Fa.log%22%5D%7D', A],
  ['klog-lens:/a.log%20%28slice%201%29?%7B%22sources%22%3A%5B%22FOLDER%2Fa.log%22%5D%2C%22slice%22%3A0%7D', A],
  ['klog-lens:/a.log%20%28following%29?%7B%22sources%22%3A%5B%22FOLDER%2Fa.log%22%5D%2C%22follow%22%3Atrue%7D', A],
  [
    'klog-lens:/a.log%20%28is%3Aslow%29?%7B%22sources%22%3A%5B%22FOLDER%2Fa.log%22%5D%2C%22query%22%3A%22is%3Aslow%22%2C%22context%22%3A1%7D',
    log(line(1, 'b'), SLOW),
  ],
  [
    'klog-lens:/a.log%20%2B%201%20more%20%28merged%29?%7B%22sources%22%3A%5B%22FOLDER%2Fa.log%22%2C%22FOLDER%2Fb.log%22%5D%7D',
    expect.stringContaining(`[a.log] ${line(1, 'b')}\n[b.log] ${line(2, 'c')}\n`),
  ],
  [
    'klog-lens-comparison:/a.log%20%E2%86%94%20boot.log%20%28comparison%29?%7B%22a%22%3A%22FOLDER%2Fa.log%22%2C%22b%22%3A%22FOLDER%2Fboot.log%22%7D',
    expect.stringMatching(/a\.log[^]*boot\.log[^]*v1\.28\.13/),
  ],
  ['klog-lens:/a.log%20%28clean%29?%7B%22sources%22%3A%5B%22FOLDER%2Fa.log%22%5D%2C%22alone%22%3Atrue%7D', A],
  [
    'klog-lens:/logs.zip/b.log?%7B%22sources%22%3A%5B%22FOLDER%2Flogs.zip%22%5D%2C%22member%22%3A%22PATH%2Flogs.zip%2Fb.log%22%7D',
    B,
  ],
  [
    'klog-lens:/logs.zip%20%28clean%29?%7B%22sources%22%3A%5B%22FOLDER%2Flogs.zip%22%5D%7D',
    expect.stringContaining(`[b.log] ${line(2, 'c')}\n`),
  ],
  [
    'klog-lens:/stall.log%20%28finding%3A1%29?%7B%22sources%22%3A%5B%22FOLDER%2Fstall.log%22%5D%2C%22query%22%3A%22finding%3A1%22%7D',
    log(STALL),
  ],
])('%s opens', async (uri, text) => {
  expect(await server.ask('viewText', { uri: stored(uri) })).toEqual(text);
});

test('its settings are still declared with their types, and still apply', async () => {
  for (const [key, value] of Object.entries(SETTINGS))
    expect(manifest.contributes.configuration.properties[`klogLens.${key}`].default).toBeTypeOf(typeof value);
  const list = trace(20, 2500, { verb: 'List', url: '/api/v1/pods' });
  const doc = await server.open(log(SLOW, list));
  expect(doc.diagnostics.filter(({ code }) => code === 'slow-call').map(({ severity }) => severity)).toEqual([2, 2]);
  expect(await server.ask('atTime', { uri: doc.uri, time: '08:00:20Z' })).toBe(1);
});
