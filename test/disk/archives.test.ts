import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../server/src/base/settings';
import { analyse } from '../../server/src/cli/inputs';
import { checkAnyArchive, damagedArchives } from '../fuzz/properties';
import { tarOf, XZ_LOG, ZIP_WITH_BZIP2, zipOf, ZSTD_LOG } from '../support/archives';
import { error, line, log } from '../support/logs';
import { meaningOf, report, reportFrom, sample } from '../support/read';
import { temporaryFolder } from '../support/server';

const files = temporaryFolder();
afterAll(files.remove);

const reportOn = async (path) => reportFrom((await analyse([path], DEFAULT_SETTINGS)).analysis);
const packed = (bytes) => reportOn(files.write('bundle', bytes));
const LOGS = { 'apiserver.log': sample('apiserver'), 'scheduler.log': sample('scheduler') };

test.each(
  Object.entries({
    tar: tarOf(LOGS),
    'tar.gz': gzipSync(tarOf(LOGS)),
    zip: zipOf(LOGS),
    'a tar.gz in a zip': zipOf({ 'inner.tgz': gzipSync(tarOf(LOGS)) }),
  }),
)('%s gives what its files give', async (_, bytes) => {
  expect(meaningOf(await packed(bytes))).toEqual(meaningOf(report(LOGS)));
});

test('xz and zstd are read, also as members', async () => {
  for (const bytes of [XZ_LOG, ZSTD_LOG, tarOf({ 'a.log.xz': XZ_LOG })])
    expect(await packed(bytes)).toMatchObject({ records: { total: 1 }, skipped: [] });
});

test('many packed logs in a folder take few descriptors, and keep their own text', async () => {
  mkdirSync(`${files.folder}/many`);
  for (let i = 0; i < 50; i++) files.write(`many/${i}.log.gz`, gzipSync(log(line(i, `n${i}`))));
  const before = readdirSync('/dev/fd').length;
  const { incident } = await analyse([`${files.folder}/many`], DEFAULT_SETTINGS);
  expect(readdirSync('/dev/fd').length - before).toBeLessThan(5);
  expect([0, 25, 49].map((record) => incident.messageOf(record))).toEqual(['n0', 'n25', 'n49']);
});

test('xz that lacks its end says so', async () => {
  expect((await packed(XZ_LOG.subarray(0, -20))).skipped).toMatchObject([{ reason: 'cutArchive' }]);
});

test('other members are skipped and listed, and no name leads out of the archive', async () => {
  const others = { empty: '', core: Buffer.of(0, 1, 2), notes: 'We met.', passwords: { link: '/nowhere' } };
  const { files: read, skipped } = await packed(tarOf({ ...others, '../../a.log': sample('scheduler') }));
  expect(read).toEqual([`${files.folder}/bundle/a.log`]);
  expect(skipped.map(({ reason }) => reason)).toEqual(['emptyFile', 'binaryFile', 'otherFile', 'link']);
});

test.each(Object.entries({ tar: tarOf(LOGS), 'tar.gz': gzipSync(tarOf(LOGS)), zip: zipOf(LOGS) }))(
  'a cut %s gives what it holds, and says so',
  async (_, bytes) => {
    const { records, findings } = await packed(bytes.subarray(0, bytes.length / 2));
    expect(records.total).toBeGreaterThan(50);
    expect(findings.map(({ message }) => message).join()).toContain('cut short');
  },
);

test('packing past the limit is refused', async () => {
  const deep = [1, 2, 3, 4, 5].reduce((bytes) => gzipSync(bytes), Buffer.from(sample('scheduler')));
  await expect(packed(deep)).rejects.toThrow('limit of 4 levels');
});

test('a link out of a folder is not followed', async () => {
  mkdirSync(`${files.folder}/logs`);
  files.write('logs/scheduler.log', sample('scheduler'));
  symlinkSync(files.write('outside.log', sample('apiserver')), `${files.folder}/logs/apiserver.log`);
  const { runs, skipped } = await reportOn(`${files.folder}/logs`);
  expect([runs.length, skipped.map(({ reason }) => reason)]).toEqual([1, ['link']]);
});

test('a damaged archive is read or refused', () =>
  fc.assert(fc.asyncProperty(damagedArchives, checkAnyArchive), { numRuns: 150 }));

const FULL_DISK = log(...[1, 60, 120].map((at) => error(at, 'write /var/lib/a: no space left on device')));
const allSaidOf = (bytes) => packed(bytes).then(JSON.stringify, ({ message }) => message);

test("a tar's sparse member is read", async () => {
  expect((await packed(tarOf({ 'kubelet.log': { sparse: FULL_DISK } }))).verdict).toMatch(/full|space/);
});

test.each([
  ['zip', ZIP_WITH_BZIP2],
  ['zstd', ZSTD_LOG],
])("a %s's wrong checksum is noticed", async (_, sound) => {
  expect(await allSaidOf(sound)).not.toMatch(/checksum/);
  expect(await allSaidOf(Buffer.from(sound.toString('latin1').replace('packed', 'picked'), 'latin1'))).toMatch(
    /checksum/,
  );
});

test('a zip that uses bzip2 is not called damaged', async () => {
  const { skipped } = await packed(ZIP_WITH_BZIP2);
  expect(JSON.stringify(skipped)).toMatch(/another method.*b\.log/);
  expect(JSON.stringify(skipped)).not.toMatch(/damaged/);
});

test('the verdict on half a .gz says that it is cut', async () => {
  const whole = gzipSync(sample('apiserver'));
  expect((await packed(whole.subarray(0, whole.length / 2))).verdict).toMatch(/\bcut\b/);
});

test("a packed journal's fault is found behind 70 MB of other lines", async () => {
  const journal = 'Jan 02 09:00:00 node1 systemd[1]: Started Session 42 of user root.\n'.repeat(1_100_000);
  const fault = FULL_DISK.replace(/^(?=.)/gm, 'Jan 02 10:00:00 node1 kubelet[9]: ');
  expect((await packed(gzipSync(journal + fault))).verdict).toMatch(/full|space/);
}, 60_000);
