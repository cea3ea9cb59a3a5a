// The editor shows all of it, or says what it leaves out.
import { appendFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { large, numbered, sample } from './support.mjs';

const FOLLOW = '[id$="klogLens.follow"]';

export function omissionTests({
  page,
  timeline: frame,
  command,
  goTo,
  shows,
  openFolder,
  openInFolder,
  fromExplorer,
  reload,
  openRecordsOf,
}) {
  const showsLine = (text) => shows('.editor-instance .view-line', text);

  async function follow(text) {
    const path = join(await openFolder({ 'live.log': text }), 'live.log');
    await fromExplorer('live.log', 'Follow');
    await shows(FOLLOW, 'Following');
    return path;
  }

  return {
    async "a finding's records and a row's requests are found in all of a followed log"() {
      await follow(large(30));
      await openRecordsOf(/^etcd stalled for 14 s/);
      await shows('.tab.active', 'following, etcd stalled');
      await showsLine('Trace[');
      await page.locator('.tab', { hasText: '(following)' }).click();
      await command('Klog Lens: Show Request Statistics');
      const row = frame.locator('tbody tr').first();
      const count = await row.locator('td').nth(2).textContent();
      await row.click();
      await page
        .locator('.codelens-decoration', { hasText: new RegExp(`^${count} latest records`) })
        .waitFor({ state: 'attached' });
    },

    async 'after a rotation and a reload, following says that the earlier lines are gone'() {
      const path = await follow(sample('apiserver'));
      await shows('[id$="klogLens.verdict"]', 'etcd stalled');
      renameSync(path, `${path}.1`);
      writeFileSync(path, numbered(0, 3));
      await showsLine('n2.');
      await reload();
      await showsLine(/live.log.has.started.over,.and.its.earlier.lines.are.gone/);
      await shows('[id$="klogLens.verdict"]', 'live.log has started over');
    },

    async 'a view stays with its finding when the ranking changes'() {
      const lines = sample('apiserver').split('\n');
      const path = await follow(`${lines.slice(0, 200).join('\n')}\n`);
      await openRecordsOf(/^Webhook scanner/);
      await shows('.tab.active', 'following, Webhook scanner');
      // The tab changes before its text does, and the whole log has over a hundred records.
      await shows('.codelens-decoration', /^\d\d? latest records/);
      await showsLine('scanner.shop');
      const before = await page.locator('.codelens-decoration', { hasText: /latest records/ }).textContent();
      appendFileSync(path, lines.slice(200).join('\n'));
      await shows('[id$="klogLens.verdict"]', 'etcd stalled for 14 s');
      await page.waitForTimeout(1500);
      await shows('.codelens-decoration', /\d+ latest records/.exec(before)[0]);
      await showsLine('scanner.shop');
    },

    async 'a deleted gzip keeps what was read, and a replaced file says so and loses its slice'() {
      const folder = await openFolder({ 'big.log': large(6), 'c.log.gz': gzipSync(numbered(0, 2)) });
      await fromExplorer('c.log.gz', 'Open Large Log');
      await showsLine('n1.');
      rmSync(join(folder, 'c.log.gz'));
      await showsLine('gone from disk');
      await showsLine('n1.');
      await fromExplorer('big.log', 'Open Large Log');
      await shows('.codelens-decoration', 'Slice 1 of 2');
      await command('Klog Lens: Next Slice');
      await shows('.codelens-decoration', 'Slice 2 of 2');
      writeFileSync(join(folder, 'big.log'), numbered(7, 9));
      await showsLine('was replaced on disk');
      await page.locator('.tab', { hasText: 'slice 2' }).waitFor({ state: 'detached' });
      await shows('.tab.active', 'big.log (clean view)');
    },

    async 'a history offers the audit log beside its log'() {
      await openFolder({
        'a.log': sample('apiserver'),
        'audit.log': sample('audit').replace(/"auditID":"\w{4}/g, '"auditID":"ffff'),
      });
      await openInFolder('a.log');
      await shows('.codelens-decoration', 'etcd stalled');
      await goTo(114, 60);
      await command('Klog Lens: Show History of This Object');
      await frame.locator('#note', { hasText: 'Without an audit log' }).waitFor();
      await frame.getByRole('button', { name: 'Include audit.log' }).click();
      await shows('.tab', 'a.log + 1 more');
      await page.waitForTimeout(2000);
      await frame
        .locator('tbody tr', { hasText: /update: 200, \d+ times/ })
        .first()
        .waitFor();
    },

    async 'Problems can be searched for a stall'() {
      await openFolder({ 'a.log': sample('apiserver') });
      await openInFolder('a.log');
      await shows('.codelens-decoration', 'etcd stalled');
      await page.keyboard.press('Control+Shift+M');
      await page.getByPlaceholder(/^Filter \(e.g. text/).fill('stalled');
      await page.locator('.markers-panel .monaco-list').press('End');
      await shows('.markers-panel .marker-message-line', /^13.8 s: .* etcd stalled for 14 s/);
    },
  };
}
