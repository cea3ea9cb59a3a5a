// The extension keeps to its own documents, and every step leads somewhere.
import assert from 'node:assert/strict';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { large, numbered, recording, sample } from './support.mjs';

const VERDICT = '[id$="klogLens.verdict"]';
const FOLLOW = '[id$="klogLens.follow"]';

export function mannerTests({
  page,
  timeline,
  command,
  type,
  goTo,
  shows,
  openFolder,
  openInFolder,
  fromExplorer,
  reload,
  openRecordsOf,
  explorerItem,
  drawn,
}) {
  async function openLog(text = sample('apiserver')) {
    await openFolder({ 'a.log': text });
    await openInFolder('a.log');
    await shows('.codelens-decoration', 'etcd stalled');
  }

  async function atSize(size, body) {
    const before = page.viewportSize();
    await page.setViewportSize(size);
    await body().finally(() => page.setViewportSize(before));
  }

  return {
    async "no colour of the editor's own is changed"() {
      const { configurationDefaults } = JSON.parse(readFileSync('package.json', 'utf8')).contributes;
      assert.equal(configurationDefaults['workbench.colorCustomizations'], undefined);
      await openLog();
      await goTo(114);
      await drawn(/890 ms · etcd/);
      const colour = await page
        .locator('.monaco-workbench')
        .evaluate((own) => getComputedStyle(own).getPropertyValue('--vscode-editorInlayHint-foreground'));
      assert.equal(colour, '#969696');
    },

    async 'sticky scroll has its labels after a reload'() {
      await openLog();
      await goTo(250);
      await drawn(/Running/, '.sticky-line-content span');
      await reload();
      await drawn(/Running/, '.sticky-line-content span');
    },

    async 'a log that is made plain text is plain text'() {
      await openLog();
      await drawn(/kube-apiserver v1/);
      await command('Klog Lens: Show Findings');
      await command('View: Focus Active Editor Group');
      await command('Change Language Mode');
      await type('Plain Text');
      await page.locator(VERDICT).waitFor({ state: 'hidden' });
      await shows('.welcome-view-content', 'Open a Kubernetes log');
      await drawn(/^$/);
    },

    async 'an incident is named as one, and is left with its tab or by a command'() {
      await openFolder({ 'logs/apiserver.log': sample('apiserver'), 'logs/other.log': numbered(0, 9) });
      for (const leave of [
        () => page.locator('.tab', { hasText: '(incident)' }).click({ button: 'middle' }),
        () => command('Klog Lens: Close Incident'),
      ]) {
        await fromExplorer('logs', 'Open as Incident');
        await shows('.tab.active', 'logs (incident)');
        if (!(await explorerItem('other.log').isVisible())) await explorerItem('logs').click();
        await openInFolder('other.log');
        await shows('.tab.active', 'other.log');
        await shows('.codelens-decoration', 'etcd stalled');
        await leave();
        await shows(VERDICT, 'No failure is logged');
      }
    },

    async 'a whole workspace is not offered as an incident'() {
      await openFolder({ 'apiserver.log': sample('apiserver'), 'scheduler.log': sample('scheduler') });
      await openInFolder('apiserver.log');
      await shows('.codelens-decoration', 'etcd stalled');
      assert.equal(await page.locator('.codelens-decoration', { hasText: 'as Incident' }).count(), 0);
      await command('Klog Lens: Open as Incident');
      await shows('.quick-input-list', 'A folder…');
      assert.equal(await page.locator('.quick-input-list .monaco-list-row').count(), 2);
      await page.keyboard.press('Escape');
    },

    async 'from a filtered view of a large log, packed or not, the way leads to the line in its slice'() {
      const text = large(22);
      await openFolder({ 'big.log': text, 'big2.log.gz': gzipSync(text) });
      for (const [name, go] of [
        ['big.log', () => page.keyboard.press('F12')],
        ['big2.log.gz', () => command('Klog Lens: Go to Original Line')],
      ]) {
        await fromExplorer(name, 'Open Large Log');
        await shows('.tab.active', `${name} (slice 1)`);
        await shows('.codelens-decoration', 'Slice 1 of');
        await command('Klog Lens: Filter Log');
        await type('n70000.');
        await shows('.codelens-decoration', /^1 record/);
        await goTo(1, 60);
        await go();
        await shows('.tab.active', `${name} (slice 5)`);
        await shows('.view-line', /x{20}/);
      }
    },

    async 'a large log has its button in the findings, which stay as they are while a slice is read'() {
      await openFolder({ 'big.log': large(22) });
      await openInFolder('big.log');
      await shows('[id$="klogLens.large"]', 'Open Large Log');
      await command('Klog Lens: Show Findings');
      await page.locator('.welcome-view-content .monaco-button', { hasText: 'Open Large Log' }).click();
      const finding = page.getByRole('treeitem', { name: /^etcd stalled for 14 s/, level: 1 });
      // A row is drawn closed until its children have come.
      await shows('.monaco-list-row', 'It hit');
      await finding.locator('.monaco-tl-twistie').click();
      await finding.and(page.locator('[aria-expanded=false]')).waitFor();
      await page.evaluate(() => {
        const emptied = () => (window.wasEmptied ||= document.querySelector('.panel .pane-body.welcome') !== null);
        new MutationObserver(emptied).observe(document.body, { subtree: true, childList: true, attributes: true });
      });
      for (let i = 0; i < 2; i++) await command('Klog Lens: Next Slice');
      await shows('.codelens-decoration', 'Slice 3 of');
      assert.equal(await finding.getAttribute('aria-expanded'), 'false');
      assert.ok(!(await page.evaluate(() => window.wasEmptied)));
    },

    async 'following goes on after another tab was in front'() {
      const path = join(await openFolder({ 'live.log': sample('apiserver') }), 'live.log');
      await fromExplorer('live.log', 'Follow');
      await shows(FOLLOW, 'Following');
      await openRecordsOf(/^etcd stalled for 14 s/);
      await shows('.tab.active', 'following, etcd stalled');
      appendFileSync(path, numbered(0, 200));
      await page.waitForTimeout(2000);
      await page.locator('.tab.active').click({ button: 'middle' });
      await shows('.editor-instance .view-line', 'n199.');
      await page.waitForTimeout(1000);
      assert.match(await page.locator(FOLLOW).textContent(), /Following/);
    },

    'the timeline opens with its stalls and calls in sight, and a finding opens beside it': () =>
      atSize({ width: 1440, height: 900 }, async () => {
        await openFolder({
          'logs/apiserver.log': sample('apiserver'),
          'logs/scheduler.log': sample('scheduler'),
          'logs/audit.log': sample('audit'),
        });
        await fromExplorer('logs', 'Open as Incident');
        await shows('.tab.active', '(incident)');
        await command('Klog Lens: Open Timeline');
        await timeline.locator('#chart[aria-label^="Timeline: Failures; Stalls; "]').waitFor();
        assert.ok((await timeline.locator('#lanes').boundingBox()).height > 160);
        await timeline.locator('#verdict').click();
        await page.getByRole('treeitem', { name: /^etcd stalled for 14 s/, level: 1 }).click();
        await shows('.tab.active', /^apiserver\.log/);
        await shows('.tab.active', 'Timeline');
      }),

    'a narrow timeline clips nothing': () =>
      atSize({ width: 800, height: 900 }, async () => {
        await openLog();
        await command('Klog Lens: Open Timeline');
        await timeline.locator('#legend', { hasText: 'etcd' }).waitFor();
        const rights = await timeline
          .locator('#legend li, nav button')
          .evaluateAll((all) => all.map((own) => own.getBoundingClientRect().right - innerWidth));
        assert.ok(Math.max(...rights) <= 0);
      }),

    async "going to a time takes a journal's stamp"() {
      await openLog();
      await command('Klog Lens: Go to Time');
      await type('Dec 25 16:25:09');
      await shows('[id="status.editor.selection"]', 'Ln 144,');
    },

    async 'two folders compare, under names that differ, in lines that stay clear of the minimap'() {
      await openFolder({ 'good/apiserver.log': recording('v1.34-healthy'), 'bad/apiserver.log': sample('apiserver') });
      await fromExplorer(['bad', 'good'], 'Compare with');
      await shows('.tab.active', /(good ↔ bad|bad ↔ good) \(comparison\)/);
      await shows('.view-line', /looks.worse/);
      const lengths = await page
        .locator('.editor-instance .view-line')
        .evaluateAll((all) => all.map((own) => own.textContent.length));
      assert.ok(Math.max(...lengths) <= 100);
    },

    async 'a row of the findings keeps its reason'() {
      const pod = 'a-long-namespace/a-pod-with-a-long-name-5d8f7c9b6d-x2x4z';
      const error = JSON.stringify(
        'failed to "StartContainer" for "app" with ErrImagePull: "failed to pull image \\"registry.example/team/an-image-with-a-long-name:1\\": manifest unknown"',
      );
      const lines = [0, 1, 2, 3, 4].map(
        (i) => `E1225 17:0${i}:00.000000 1 pod_workers.go:1] "Error syncing pod, skipping" err=${error} pod="${pod}"\n`,
      );
      await openFolder({ 'kubelet.log': lines.join('') });
      await openInFolder('kubelet.log');
      await page.locator(VERDICT).click();
      const label = await page
        .getByRole('treeitem', { name: /^The pod/, level: 1 })
        .locator('.label-name')
        .textContent();
      assert.match(label, /^.{1,110}$/);
      assert.match(label, /…: .*regist/);
    },
  };
}
