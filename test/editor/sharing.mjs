// Many runs, and what is handed on: a survey, messages, a window of time, the page and the MCP server.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { recording, sample } from './support.mjs';

export function sharingTests({ page, timeline: frame, command, type, shows, openFolder, openInFolder, fromExplorer }) {
  const row = (text) => frame.locator('tbody tr', { hasText: text }).first();

  async function openLog() {
    const folder = await openFolder({ 'a.log': sample('apiserver') });
    await openInFolder('a.log');
    await shows('.codelens-decoration', 'etcd stalled');
    return folder;
  }

  return {
    async 'a survey marks its outlier, two rows compare, and a row opens its incident'() {
      const names = ['v1.34-healthy', 'v1.29-restart', 'v1.29-etcd-down', 'v1.34-mixed-default'];
      await openFolder({
        ...Object.fromEntries(names.map((name) => [`runs/${name}.log`, recording(name)])),
        'runs/stall.log': sample('apiserver'),
        'runs/notes.md': 'We met.',
      });
      await fromExplorer('runs', 'Survey Runs');
      await row('stall.log').locator('td.outlier .bar').first().waitFor();
      await frame.locator('#sections', { hasText: /stall\.log waited most on etcd.*notes\.md/ }).waitFor();
      for (const name of ['v1.34-healthy', 'stall.log']) await row(name).getByRole('checkbox').check();
      await frame.getByRole('button', { name: 'Compare the two' }).click();
      await shows('.tab.active', 'v1.34-healthy.log ↔ stall.log');
      await row('v1.29-etcd-down').locator('td').nth(1).click();
      await shows('.tab.active', 'v1.29-etcd-down.log (incident)');
      await shows('.tab.active', 'Survey: runs');
    },

    async "a message's row opens its records, and ticked messages are hidden in a view"() {
      await openLog();
      await command('Klog Lens: Show Messages');
      const skipping = row('Skipping API');
      const count = Number(await skipping.locator('td').nth(2).textContent());
      await skipping.locator('td').nth(1).click();
      await shows('.codelens-decoration', new RegExp(`^${count} records`));
      const total = Number(/^\d+/.exec(await frame.locator('#note').textContent()));
      await skipping.getByRole('checkbox').check();
      await frame.getByRole('button', { name: 'without the ticked' }).click();
      await shows('.tab.active', '(without a message)');
      await shows('.codelens-decoration', new RegExp(`^${total - count} records`));
    },

    async 'a range on the timeline has a verdict of its own'() {
      await openLog();
      await command('Klog Lens: Open Timeline');
      await frame.locator('#legend', { hasText: 'etcd' }).waitFor();
      const { x, y, width } = await frame.locator('#chart').boundingBox();
      await page.keyboard.down('Shift');
      await page.mouse.move(x + 230 + (width - 242) * 0.35, y + 60);
      await page.mouse.down();
      await page.mouse.move(x + 230 + (width - 242) * 0.5, y + 60, { steps: 4 });
      await page.mouse.up();
      await page.keyboard.up('Shift');
      await frame.locator('#open').click();
      await shows('[id$="klogLens.verdict"]', /^\s*Webhook/);
    },

    async 'the report is exported as a page'() {
      const folder = await openLog();
      await command('Klog Lens: Export Report');
      await page.waitForTimeout(1000);
      await type(join(folder, 'out.html'));
      await shows('.explorer-item', 'out.html');
      assert.match(readFileSync(join(folder, 'out.html'), 'utf8'), /^<!doctype html>[^]*<h1>etcd stalled[^]*<svg/);
    },

    async 'the manual shows its pictures, and its links lead to the docs'() {
      await openFolder({ 'notes.txt': '' });
      await command('Klog Lens: Open Manual');
      const picture = frame.getByAltText(/^The sample log/);
      assert.ok(await picture.evaluate((own) => own.decode().then(() => own.naturalWidth > 1000)));
      await frame.getByRole('link', { name: 'Queries' }).click();
      await shows('.tab.active', 'queries.md');
    },

    async 'the editor lists the MCP server, starts it and finds its tools'() {
      await openFolder({
        'a.log': sample('apiserver'),
        '.vscode/settings.json': '{ "chat.disableAIFeatures": false }',
      });
      await command('MCP: List Servers');
      await page.locator('.quick-input-list .monaco-list-row', { hasText: 'Klog Lens' }).click();
      await page.locator('.quick-input-list .monaco-list-row', { hasText: 'Start Server' }).click();
      await shows('.panel .view-line', /Discovered.8.tools/);
    },
  };
}
