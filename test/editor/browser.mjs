// What only real clicks and keys can test, on the packaged extension.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';

const SAMPLE = 'test/samples/etcd-stall/apiserver.log';

export function browserTests({
  page,
  timeline,
  open,
  command,
  type,
  goTo,
  shows,
  folderOf,
  openFolder,
  openInFolder,
  fromExplorer,
  reload,
  drawn,
}) {
  const chart = timeline.locator('#chart');
  const focusLog = () => page.locator('.tab').first().click();
  const shownMs = async () => {
    await page.waitForTimeout(400);
    const [from, to] = (await timeline.locator('#chart[data-window]').getAttribute('data-window')).split(',');
    return to - from;
  };

  return {
    async 'the verdict is in the status bar and on line 1, and a finding leads to its line'() {
      await open(SAMPLE);
      await shows('.codelens-decoration', 'etcd stalled for 14 s');
      await page.locator('[id$="klogLens.verdict"]').click();
      await page
        .getByRole('treeitem', { name: /^etcd stalled for 14 s/, expanded: true })
        .locator('.monaco-tl-twistie')
        .click();
      await page.locator('.monaco-list-row', { hasText: 'Webhook policy.shop.example.com' }).click();
      await shows('[id="status.editor.selection"]', 'Ln 150,');
      await command('View: Toggle Panel Visibility');
    },

    async 'a selection shows the time that it spans'() {
      await goTo(144);
      for (let i = 0; i < 7; i++) await page.keyboard.press('Shift+ArrowDown');
      await shows('[id$="klogLens.span"]', '3.68 s');
    },

    async 'related calls are listed'() {
      await goTo(114);
      await page.keyboard.press('Alt+\\');
      await shows('.quick-input-list .monaco-list-row', 'Update leases shop/cart-leader');
      await page.keyboard.press('Enter');
      await shows('[id="status.editor.selection"]', 'Ln 118,');
    },

    async 'the timeline selects by key and by click, and follows the cursor'() {
      await command('Klog Lens: Open Timeline');
      await timeline.locator('#verdict', { hasText: 'etcd stalled for 14 s' }).waitFor();
      await shownMs();
      await chart.press('ArrowRight');
      await timeline.locator('#call', { hasText: /890 ms.*Txn call completed/ }).waitFor();
      await shows('[id="status.editor.selection"], .breadcrumbs-control', /Ln 114,|etcd stall: 894 ms/);
      const { width } = await chart.boundingBox();
      const lanes = Array.from({ length: 8 }, (_, lane) => ({
        x: 230 + (width - 242) * 0.85,
        y: 227 - lane * 15,
      }));
      for (const position of lanes) await chart.click({ position });
      await timeline.locator('#call h2', { hasText: /after 5|took 1\d/ }).waitFor();
      await focusLog();
      await goTo(192);
      await timeline.locator('#call', { hasText: 'backup-tool took 4.83 s' }).waitFor();
    },

    async 'the timeline zooms down to milliseconds, and a range opens as a view'() {
      const whole = await shownMs();
      await chart.hover();
      await page.mouse.wheel(0, -500);
      assert.ok((await shownMs()) < whole * 0.8);
      for (let i = 0; i < 16; i++) await chart.press('+');
      assert.ok((await shownMs()) < 10);
      await chart.press('0');
      assert.equal(await shownMs(), whole);
      const { x, y, width } = await chart.boundingBox();
      await page.keyboard.down('Shift');
      await page.mouse.move(x + width * 0.8, y + 60);
      await page.mouse.down();
      await page.mouse.move(x + width * 0.95, y + 60, { steps: 4 });
      await page.mouse.up();
      await page.keyboard.up('Shift');
      await timeline.locator('#open').click();
      await shows('.tab', /\(16:26:\d\d to 16:26:\d\d\)/);
      await command('View: Close All Editors');
    },

    async 'a bad query is pointed at, and a good one opens'() {
      await open(SAMPLE);
      await command('Klog Lens: Filter Log');
      await type('colour:red');
      await shows('.quick-input-list', '"colour" is no key');
      await type('client:backup-tool');
      await shows('.codelens-decoration', /^\d records?, lines 192/);
    },

    async 'an archive opens as an incident, and a finding and a process lead to their lines in it, also after a reload'() {
      const logs = ['apiserver', 'scheduler'].map((name) => [
        `cp1/${name}.log`,
        readFileSync(SAMPLE.replace('apiserver', name)),
      ]);
      await openFolder({ 'bundle.zip': zipSync(Object.fromEntries(logs)) });
      await fromExplorer('bundle.zip', 'Open as Incident');
      await page
        .getByRole('treeitem', { name: /^etcd stalled for 14 s/, expanded: true })
        .locator('.monaco-tl-twistie')
        .click();
      await page.locator('.monaco-list-row', { hasText: 'Webhook policy.shop.example.com' }).click();
      await shows('.tab.active', 'apiserver.log');
      await shows('[id="status.editor.selection"]', 'Ln 150,');
      await page.locator('.monaco-list-row[aria-level="2"]', { hasText: /^kube-scheduler(?! \w)/ }).click();
      await shows('.tab.active', 'scheduler.log');
      await shows('[id$="klogLens.verdict"]', 'etcd stalled for 14 s');
      await reload();
      await shows('.monaco-list-row', 'etcd stalled for 14 s');
      await shows('.tab.active', 'scheduler.log');
      await shows('[id$="klogLens.verdict"]', 'etcd stalled for 14 s');
    },

    async 'log text stays text in the hover, the findings and the timeline'() {
      const hostile = '<img>[x](command:workbench.action.quit)$(bug)';
      const folder = folderOf({
        'a.log': readFileSync(SAMPLE, 'utf8')
          .replaceAll('dashboard', hostile)
          .replaceAll('inventory,user', `${hostile},user`),
      });
      await open(join(folder, 'a.log'));
      await command('Klog Lens: Show Findings');
      await shows('.monaco-list-row', hostile);
      await focusLog();
      await goTo(315, 52);
      await command('Show or Focus Hover');
      await shows('.monaco-hover .rendered-markdown', hostile);
      assert.equal(await page.locator('.monaco-hover .rendered-markdown :is(a, img), .codicon-bug').count(), 0);
      await page.keyboard.press('Escape');
      await command('Klog Lens: Open Timeline');
      await shownMs();
      for (let i = 0; i < 4; i++) await chart.press('ArrowRight').then(shownMs);
      await timeline.locator('#call', { hasText: hostile }).waitFor();
      assert.equal(await timeline.locator('img, a').count(), 0);
    },

    async 'going to a time refuses one outside the log, and takes a pasted stamp'() {
      await open(SAMPLE);
      await command('Klog Lens: Go to Time');
      await type('12-26T16:25');
      await shows('.quick-input-message', 'is after this log, which runs from 2026-12-25 16:24');
      await type('I1225 16:24:34.114014');
      await shows('[id="status.editor.selection"]', 'Ln 114,');
      await command('Klog Lens: Go to Time');
      await type('16:25:09Z');
      await shows('[id="status.editor.selection"]', 'Ln 144,');
    },

    async 'folding a flattened log says why it cannot, and offers the clean view'() {
      await open(join(folderOf({ 'flat.log': readFileSync(SAMPLE, 'utf8').replace(/\s+/g, ' ') }), 'flat.log'));
      await command('Klog Lens: Fold All Traces');
      await shows('.notification-toast', 'have no lines of their own');
      await page.locator('.notification-toast .monaco-button', { hasText: 'Open Clean View' }).click();
      await shows('.tab.active', 'flat.log (clean view)');
    },

    async 'a large log under any name, and audit logs in JSON, are taken or offered'() {
      const audit = readFileSync(SAMPLE.replace('apiserver', 'audit'), 'utf8');
      await openFolder({
        'big.txt': readFileSync(SAMPLE, 'utf8').repeat(470),
        'audit.json': audit,
        'audit.jsonl': audit,
        'pretty.json': JSON.stringify(
          audit.split('\n', 5).map((event) => JSON.parse(event)),
          null,
          2,
        ),
        'other.json': '{"name":"shop"}\n',
      });
      await openInFolder('big.txt');
      await page.locator('[id$="klogLens.large"]', { hasText: 'Open Large Log' }).click();
      await shows('.tab.active', 'big.txt (slice 1)');
      for (const name of ['audit.json', 'audit.jsonl']) {
        await openInFolder('other.json');
        await shows('[id="status.editor.mode"]', 'JSON');
        await openInFolder(name);
        await shows('[id="status.editor.mode"]', 'Kubernetes Log');
        await drawn(/\d\d:\d\d:\d\d\.\d{3} \w+ .*· 20\d · [\d.]+ [mµ]?s/);
      }
      await openInFolder('pretty.json');
      await page.locator('[id$="klogLens.large"]', { hasText: 'Open as Kubernetes Log' }).click();
      await shows('[id="status.editor.mode"]', 'Kubernetes Log');
    },

    async 'a slow call leads with its time in Problems'() {
      await open(SAMPLE);
      await page.keyboard.press('Control+Shift+M');
      await page.getByPlaceholder(/^Filter \(e.g. text/).fill('slow-call');
      await shows('.markers-panel .marker-message-line', /^[\d.]+ m?s: \w+ /);
    },

    async 'the walkthrough stays beside the sample and its timeline'() {
      await openFolder({ 'notes.md': '' });
      await command('Welcome: Open Walkthrough');
      await type('Read an apiserver log');
      await page.getByText('Open the sample beside this page').click();
      await shows('.codelens-decoration', 'etcd stalled for 14 s');
      await page.getByText('See it in time').click();
      await page.locator('.monaco-button', { hasText: 'Open Timeline' }).click();
      await shows('.tab.active', 'Timeline');
      assert.equal(await page.locator('.tab.active').count(), 3);
      assert.ok(await page.getByText('Cut it down').isVisible());
    },

    async 'the timeline opens below the log, not in an empty group beside it'() {
      await openFolder({ 'a.log': readFileSync(SAMPLE, 'utf8') });
      await openInFolder('a.log');
      await shows('.codelens-decoration', 'etcd stalled');
      await command('View: New Editor Group to the Right');
      await focusLog();
      await command('Klog Lens: Open Timeline');
      const log = await page.locator('.tab').first().boundingBox();
      const below = await page.locator('.tab', { hasText: 'Timeline' }).boundingBox();
      assert.equal(below.x, log.x);
      assert.ok(below.y > log.y);
    },
  };
}
