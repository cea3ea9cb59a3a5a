// An investigation with real clicks and keys: statistics, request lanes, a history, a finding's records and completion.
import assert from 'node:assert/strict';
import { sample } from './support.mjs';

export function questionTests({
  page,
  quickInput,
  timeline: frame,
  command,
  goTo,
  shows,
  openFolder,
  openInFolder,
  reload,
  openRecordsOf,
  drawn,
}) {
  const row = (text) => frame.locator('tbody tr', { hasText: text }).first();

  async function openLog(audit = sample('audit')) {
    await openFolder({ 'a.log': sample('apiserver'), 'audit.log': audit });
    await openInFolder('a.log');
    await shows('.codelens-decoration', 'etcd stalled');
  }

  return {
    async 'statistics group, sort and filter, a row opens its view, and all is kept through a reload'() {
      await openLog(sample('audit').replaceAll('backup-tool', '<img>'));
      await command('Klog Lens: Show Request Statistics');
      await frame.locator('#note', { hasText: 'from the audit log' }).waitFor();
      await frame.getByLabel('resource', { exact: true }).check();
      await frame.getByLabel('Query').fill('verb:list');
      await page.keyboard.press('Enter');
      await frame.getByRole('button', { name: 'Max' }).click();
      await frame.locator('tbody tr:first-child', { hasText: /<img>list.*4\.83 s/ }).waitFor();
      assert.equal(await frame.locator('img').count(), 0);
      await reload();
      await frame.locator('tbody tr:first-child', { hasText: /<img>list.*4\.83 s/ }).waitFor();
      await frame.locator('#note').click();
      await page.keyboard.press('ArrowDown');
      await page.keyboard.press('Enter');
      await shows('.tab.active', '(requests: <img> list configmaps)');
      await drawn(/List configmaps/);
    },

    async 'the context menu shows the history of an object, and a row leads to all its lines'() {
      await openLog();
      await goTo(114, 60);
      await page.keyboard.press('Shift+F10');
      await page.waitForTimeout(500);
      await page.locator('.action-menu-item', { hasText: 'Show History of This Object' }).click();
      await shows('.tab.active', 'History: leases/');
      await row(/update: 200, \d+ times/).click();
      await shows('.codelens-decoration', /^13 records/);
      await row('create: 201').click();
      await shows('.tab.active', 'audit.log');
    },

    async 'the timeline has lanes of request rate and latency'() {
      await openLog();
      await command('Klog Lens: Open Timeline');
      await frame.locator('#chart[aria-label*="Requests, up to"][aria-label*="Latency, up to 1"]').waitFor();
    },

    async "a finding's icon opens its records, and a query is completed from the log"() {
      await openLog();
      await openRecordsOf(/^etcd stalled for 14 s/);
      await shows('.tab.active', '(etcd stalled for 14 s');
      await shows('.codelens-decoration', /^\d+ records/);
      await command('Klog Lens: Filter Log');
      await quickInput.clear();
      // Only real keys send the input's tooltip away, which would cover the list.
      await quickInput.pressSequentially('webh', { delay: 250 });
      const labels = page.locator('.quick-input-list .label-name');
      for (const [typed, completed] of [
        [/^webh$/, /^webhook:$/],
        [/^webhook:$/, /^webhook:policy.shop.example.com$/],
      ]) {
        // The list has caught up when its first row is what was typed.
        await labels.first().filter({ hasText: typed }).waitFor();
        await labels.filter({ hasText: completed }).first().click();
      }
      await shows('.tab.active', '(filtered: webhook:policy');
    },

    async "a header's hover links to the Go source"() {
      await openLog();
      await goTo(114, 35);
      await command('Show or Focus Hover');
      await page.locator('.monaco-hover a[data-href^="https://github.com/"]').waitFor();
    },
  };
}
